#include "engine/opencl/persistent.h"

#include "base/memory.h"

enum {
    TICKETS_MOST = (1 << TICKET_BITS) - 1,
    LARGE_GROUP = 256,
    GROUPS_PER_UNIT = 3,   // that run side by side, at the registers that the built-in models take
    LAUNCHED_PER_UNIT = 8, // more than ever do; the rest find no ticket left
    AGENTS_PER_UNIT = 384, // beyond which a step takes longer than its launches
};

// Larger work-groups share more of the sort, but have no room for shortlists, or on other devices for near pairs.
static PersistentShape shape_for(const OpenCl *cl) {
    const Batch *batch = cl->batch;
    bool is_large =
        cl->lets_groups_wait && !cl->options.group_size && !rules_steps_over(batch->model->program, SOURCE_NEAREST);
    int size = is_large ? LESSER(LARGE_GROUP, cl->largest_group) : cl->programs.shape.group_size;
    int team = programs_team(&cl->programs);
    if (cl->options.team_size || !batch->model->code) return (PersistentShape){size, team};
    for (team = TEAM_MOST; team > 1 && batch->agent_count * team > GROUPS_PER_UNIT * size * cl->compute_units;)
        team /= 2;
    return (PersistentShape){size, team};
}

static bool is_wanted(const OpenCl *cl) {
    const Batch *batch = cl->batch;
    if (!(cl->lets_groups_wait || cl->runs_on_cpu) || cl->fused_sort_bytes == 0 || !opencl_can_chain_steps(cl))
        return false;
    bool pays = batch->agent_count <= AGENTS_PER_UNIT * cl->compute_units &&
                batch->world_count <= (size_t)cl->compute_units && cl->options.fused_sort == CHOICE_AUTO;
    return opencl_takes(cl, cl->held_persistent, cl->options.persistent, pays);
}

bool persistent_reserve(OpenCl *cl, Error *error) {
    cl->persistent_task_count = 0;
    cl->ticket_turn = 0;
    if (!is_wanted(cl)) return true;
    if (cl->held_persistent == CHOICE_AUTO) cl->programs.persistent = shape_for(cl);
    PersistentShape shape = cl->programs.persistent;
    return opencl_upload_tasks(cl, BUFFER_PERSISTENT_TASKS, shape.group_size / shape.team, &cl->persistent_task_count,
                               error) &&
           opencl_reserve(cl, BUFFER_TICKETS, 2, sizeof(cl_uint), error) &&
           opencl_clear(cl, BUFFER_TICKETS, 0, 2 * sizeof(cl_uint), error);
}

// Each work-group also takes a ticket that it does not use.
int persistent_most_steps(const OpenCl *cl) {
    return ((int)(TICKETS_MOST / cl->persistent_task_count) - 1) / 2;
}

void persistent_choose(OpenCl *cl) {
    cl->is_persistent = cl->persistent_task_count > 0 && persistent_most_steps(cl) > 0 && cl->resident_bytes == 0 &&
                        !cl->batch->uses_prefix_sums;
}

bool persistent_step(OpenCl *cl, int steps, cl_event *event, Error *error) {
    Argument arguments[] = {BUFFER(WORLDS),
                            BUFFER(PERSISTENT_TASKS),
                            BUFFER(AGENTS),
                            BUFFER(COLUMNS),
                            BUFFER(IDS),
                            BUFFER(STARTS),
                            BUFFER(LANDMARKS),
                            BUFFER(INDEX),
                            LAYOUT_ARGUMENT,
                            BUFFER(STATUS),
                            WIDE(cl->batch->steps_taken),
                            BUFFER(MOVED),
                            BUFFER(MOVED_COLUMNS),
                            BUFFER(MOVED_IDS),
                            BUFFER(COUNTS),
                            BUFFER(SPARE_COUNTS),
                            WHOLE(cl->batch->cell_capacity),
                            BUFFER(TICKETS),
                            WHOLE(cl->ticket_turn),
                            WHOLE(cl->persistent_task_count),
                            WHOLE(steps)};
    size_t world_bytes = programs_world_bytes(&cl->programs, PROGRAM_STEP_PERSISTENT);
    if (world_bytes > 0) arguments[0] = (Argument){.value = cl->batch->worlds, .size = world_bytes};
    size_t groups =
        LESSER(cl->persistent_task_count, (size_t)cl->compute_units * (cl->runs_on_cpu ? 1 : LAUNCHED_PER_UNIT));
    Launch launch = {KERNEL_STEP_PERSISTENT, groups, cl->programs.persistent.group_size, event};
    bool ok = opencl_launch(cl, launch, arguments, COUNT_OF(arguments), error);
    cl->ticket_turn = !cl->ticket_turn;
    if (steps % 2 != 0) {
        opencl_swap(cl, BUFFER_IDS, BUFFER_MOVED_IDS);
        opencl_swap(cl, BUFFER_COUNTS, BUFFER_SPARE_COUNTS);
    }
    return ok;
}
