#include "engine/opencl/resident.h"

#include "base/memory.h"

enum {
    SPARE_BYTES = 1024, // for the agents that a search reads past the last, and for the compiler
    ITEM_STEP = 128,    // work-groups come in powers of two from this, so that few programs serve all sizes
    HELD_MOST = 8,
    // One compute unit gets through this many pairs in the time that the launches of a step would take.
    PAIRS_ALONE = 32000,
    AGENT_PAIRS = 12, // that an agent's own work is worth
};

#define CELL_BYTES (2 * sizeof(int) + (double)sizeof(int) / RESIDENT_BLOCK)
#define CELLS_PER_AGENT_LEAST 0.4

double resident_cells_per_agent(const OpenCl *cl, uint64_t agents) {
    if (cl->programs.shape.lanes > 1 || cl->options.resident == CHOICE_OFF) return 0;
    double bytes = (double)cl->local_bytes - 2 * SPARE_BYTES - (double)(agents * sizeof(Agent));
    double cells = bytes / CELL_BYTES / fmax((double)agents, 1);
    return cells < CELLS_PER_AGENT_LEAST ? 0 : cells;
}

typedef struct {
    int agents;
    double bytes, pairs;
} Largest;

static Largest largest_world(const Batch *batch) {
    Largest largest = {0};
    bool is_all_pairs = rules_steps_over(batch->model->program, SOURCE_EVERYONE);
    for (size_t w = 0; w < batch->world_count; w++) {
        const World *world = batch_world(batch, w);
        int agents = 0, cells = 0;
        for (int group = 0; group < world->groups; group++) {
            agents += world_layer(world, group)->count;
            cells += grid_padded_cells(world_layer(world, group));
        }
        double seen = is_all_pairs ? agents : batch->notes[w].crowd.neighbours;
        largest.agents = GREATER(largest.agents, agents);
        largest.bytes = fmax(largest.bytes, agents * (double)sizeof(Agent) + cells * CELL_BYTES);
        largest.pairs = fmax(largest.pairs, agents * (seen + AGENT_PAIRS));
    }
    return largest;
}

static bool pays(const OpenCl *cl, Largest largest) {
    bool is_quickest = cl->batch->world_count >= (size_t)cl->compute_units || largest.pairs <= PAIRS_ALONE;
    return opencl_takes(cl, cl->held_resident, cl->options.resident,
                        is_quickest && cl->options.persistent != CHOICE_ON);
}

void resident_choose(OpenCl *cl) {
    const Batch *batch = cl->batch;
    cl->resident_bytes = 0;
    if (batch->planner.cells_per_agent == 0 || batch->uses_prefix_sums || !opencl_can_chain_steps(cl)) return;
    Largest largest = largest_world(batch);
    int items = LESSER(ITEM_STEP, cl->largest_group);
    while (items < largest.agents && 2 * items <= cl->largest_group) items *= 2;
    // A unit with one work-group idles at its barriers. Two of half the size fit, if they take no more registers each.
    bool is_halved = items == RESIDENT_GROUP_MOST && cl->programs.shape.can_limit_registers &&
                     batch->world_count >= 2 * (size_t)cl->compute_units;
    if (is_halved) items /= 2;
    int held = (largest.agents + items - 1) / items;
    if (held > HELD_MOST || largest.bytes + 2 * SPARE_BYTES > (double)cl->local_bytes || !pays(cl, largest)) return;
    if (cl->held_resident == CHOICE_AUTO) cl->programs.resident = (ResidentShape){items, held, is_halved};
    cl->resident_bytes = (size_t)largest.bytes + SPARE_BYTES;
}

bool resident_step(OpenCl *cl, int steps, cl_event *event, Error *error) {
    Argument arguments[] = {BUFFER(WORLDS),  BUFFER(AGENTS),
                            BUFFER(COLUMNS), BUFFER(IDS),
                            BUFFER(STARTS),  BUFFER(LANDMARKS),
                            BUFFER(INDEX),   LAYOUT_ARGUMENT,
                            BUFFER(STATUS),  WIDE(cl->batch->steps_taken),
                            WHOLE(steps),    LOCAL(cl->resident_bytes)};
    size_t world_bytes = programs_world_bytes(&cl->programs, PROGRAM_STEP_RESIDENT);
    if (world_bytes > 0) arguments[0] = (Argument){.value = cl->batch->worlds, .size = world_bytes};
    Launch launch = {KERNEL_STEP_RESIDENT, cl->batch->world_count, cl->programs.resident.group_size, event};
    return opencl_launch(cl, launch, arguments, COUNT_OF(arguments), error);
}
