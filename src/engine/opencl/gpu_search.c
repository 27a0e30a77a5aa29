// Launches kernels/search/step_gpu.cl and the sorts of kernels/grid/.
#include "base/memory.h"
#include "engine/opencl/state.h"

enum {
    BLOCKS_MOST = 2048,
    BLOCK_ROUNDS = 2, // of a work-group of the scan; a block is a multiple of this
};

static size_t fused_sort_bytes(const OpenCl *cl) {
    const Batch *batch = cl->batch;
    int largest = 0;
    for (size_t w = 0; w < batch->world_count; w++) {
        for (int group = 0; group < batch->groups; group++)
            largest = GREATER(largest, world_layer(batch_world(batch, w), group)->count);
    }
    bool pays = batch->agent_count <= FUSED_SORT_AGENTS_MOST;
    Choice asked = cl->options.persistent == CHOICE_ON ? CHOICE_ON : cl->options.fused_sort;
    int cells = plan_cell_capacity(largest);
    if (cells > FUSED_CELLS_MOST || !opencl_takes(cl, cl->held_fused_sort, asked, pays)) return 0;
    return (size_t)cells / SCAN_CELLS * sizeof(cl_int);
}

// The most that any grids of the batch can make.
static int most_blocks(const OpenCl *cl) {
    return LESSER(cl->batch->cell_capacity / 4 / (BLOCK_ROUNDS * cl->programs.shape.scan_group) + 1, BLOCKS_MOST);
}

static CellBlocks blocks_of(const OpenCl *cl) {
    int least = BLOCK_ROUNDS * cl->programs.shape.scan_group, quads = cl->batch->cell_count / 4;
    uint32_t posts_at = (uint32_t)cl->batch->cell_capacity;
    return (CellBlocks){(quads / least / BLOCKS_MOST + 1) * least, quads, posts_at,
                        posts_at + (uint32_t)most_blocks(cl)};
}

static bool clear_counts(OpenCl *cl, BufferName name, Error *error) {
    size_t cells = (size_t)cl->batch->cell_capacity;
    size_t words = cells + (cl->fused_sort_bytes > 0 ? cells : 2 * (size_t)most_blocks(cl));
    return opencl_reserve(cl, name, words, sizeof(cl_int), error) &&
           opencl_clear(cl, name, 0, words * sizeof(cl_int), error);
}

static bool reset(OpenCl *cl, Error *error) {
    cl->fused_sort_bytes = fused_sort_bytes(cl);
    return clear_counts(cl, BUFFER_COUNTS, error) &&
           (cl->fused_sort_bytes == 0 ||
            opencl_upload_tasks(cl, BUFFER_SORT_TASKS, cl->programs.shape.scan_group, &cl->sort_task_count, error));
}

// A sort clears the spare counts, or the spare posts, only as far as its own grids go, and the new ones may go farther.
static bool find_cells(OpenCl *cl, Error *error) {
    bool is_fused = cl->fused_sort_bytes > 0;
    cl->blocks = blocks_of(cl);
    Launch launch = {KERNEL_COUNT_AGENTS, cl->batch->task_count, cl->batch->task_size, NULL};
    return clear_counts(cl, is_fused ? BUFFER_SPARE_COUNTS : BUFFER_COUNTS, error) &&
           opencl_launch(cl, launch, ARGUMENTS(BUFFER(WORLDS), BUFFER(TASKS), BUFFER(MOVED), BUFFER(COUNTS)), error);
}

static bool flock(OpenCl *cl, cl_event *event, Error *error) {
    Argument arguments[] = {FOCAL_ARGUMENTS, BUFFER(MOVED), BUFFER(MOVED_COLUMNS), BUFFER(COUNTS)};
    size_t world_bytes = programs_world_bytes(&cl->programs, PROGRAM_STEP);
    if (world_bytes > 0) arguments[0] = (Argument){.value = cl->batch->worlds, .size = world_bytes};
    Launch launch =
        opencl_over_tasks(cl, cl->batch->uses_prefix_sums ? KERNEL_STEP_BY_PREFIX_SUMS : KERNEL_STEP_AGENTS);
    launch.event = event;
    return opencl_launch(cl, launch, arguments, COUNT_OF(arguments), error);
}

#define SCATTER_ARGUMENTS(tasks)                                                                                       \
    BUFFER(WORLDS), BUFFER(tasks), BUFFER(MOVED), BUFFER(MOVED_COLUMNS), BUFFER(MOVED_IDS), BUFFER(AGENTS),            \
        BUFFER(COLUMNS), BUFFER(IDS), LAYOUT_ARGUMENT, BUFFER(STARTS)

static bool sort_fused(OpenCl *cl, cl_event *event, Error *error) {
    Launch launch = {KERNEL_SORT_FUSED, cl->sort_task_count, cl->programs.shape.scan_group, event};
    bool ok = opencl_launch(cl, launch,
                            ARGUMENTS(SCATTER_ARGUMENTS(SORT_TASKS), BUFFER(COUNTS), BUFFER(SPARE_COUNTS),
                                      WHOLE(cl->batch->cell_capacity), LOCAL(cl->fused_sort_bytes)),
                            error);
    opencl_swap(cl, BUFFER_COUNTS, BUFFER_SPARE_COUNTS);
    return ok;
}

static bool scan_cells(OpenCl *cl, bool only_posts, Error *error) {
    Launch launch = {KERNEL_SCAN_CELLS, (size_t)((cl->blocks.quads - 1) / cl->blocks.size) + 1,
                     cl->programs.shape.scan_group, NULL};
    return opencl_launch(
        cl, launch,
        ARGUMENTS(BUFFER(COUNTS), BUFFER(STARTS), {.value = &cl->blocks, .size = sizeof cl->blocks}, WHOLE(only_posts)),
        error);
}

static bool sort(OpenCl *cl, cl_event *event, Error *error) {
    if (cl->fused_sort_bytes > 0) return sort_fused(cl, event, error);
    CellBlocks blocks = cl->blocks;
    Launch scatter = {KERNEL_SCATTER_AGENTS, cl->batch->task_count, cl->batch->task_size, event};
    bool ok = (cl->lets_groups_wait || scan_cells(cl, true, error)) && scan_cells(cl, false, error) &&
              opencl_launch(cl, scatter, ARGUMENTS(SCATTER_ARGUMENTS(TASKS)), error);
    cl->blocks.posts_at = blocks.spare_at;
    cl->blocks.spare_at = blocks.posts_at;
    return ok;
}

const SearchKernels GPU_SEARCH = {reset, find_cells, flock, sort};
