// Binning for the GPU search, by a counting sort. The step counts each agent into its new cell, scan.cl turns the
// counts into the cells' ends, and the scatter takes slots from the end downwards, which leaves the starts.
// sort_fused does both for small layers.
#include "kernels/core/device.cl"
#include "kernels/grid/scan.cl"
#include "kernels/grid/sort_fused.h"

INLINE int cell_of(__global const World *worlds, Task task, Agent agent) {
    return grid_cell_or_end(world_layer(world_at(worlds, task.world), task.group), agent.x, agent.y);
}

// Counts without a step, for a new grid.
__kernel void count_agents(__global const World *restrict worlds, __global const Task *restrict tasks,
                           __global const Agent *restrict moved, __global int *restrict counts) {
    Task task = tasks[get_group_id(0)];
    if (get_local_id(0) < task.count) atomic_inc(&counts[cell_of(worlds, task, moved[task.first + get_local_id(0)])]);
}

#define SCATTER_PARAMETERS                                                                                             \
    __global const World *restrict worlds, __global const Task *restrict tasks, __global const Agent *restrict moved,  \
        __global const int *restrict moved_columns, __global const int *restrict moved_ids,                            \
        __global Agent *restrict agents, __global int *restrict columns, __global int *restrict ids,                   \
        const WordLayout layout

// It goes backwards, to begin with the agents that are still in the cache and end with those that a step reads first.
__kernel void scatter_agents(SCATTER_PARAMETERS, __global int *restrict ends) {
    Task task = tasks[get_num_groups(0) - 1 - get_group_id(0)];
    if (get_local_id(0) >= task.count) return;
    int i = task.first + get_local_id(0), id = word_read_last(moved_ids + i);
    int4 words = quad_read_last((__global const int4 *)(moved + i));
    Agent agent = {words.x, words.y, words.z, words.w};
    int slot = atomic_dec(&ends[cell_of(worlds, task, agent)]) - 1;
    agents[slot] = agent;
    ids[slot] = id;
    columns_move(layout, moved_columns, i, columns, slot);
}

__kernel void sort_fused(SCATTER_PARAMETERS, __global uint8 *restrict starts, __global uint *counts,
                         __global uint *restrict spare_counts, int taken_at, __local uint *run_starts) {
    __local uint board[2][SCAN_GROUP];
    Task task = tasks[get_group_id(0)];
    FusedSort sort = {moved, moved_columns, moved_ids, agents, columns, ids, starts, counts, spare_counts, taken_at};
    sort_task(sort, layout, world_layer(world_at(worlds, task.world), task.group), task, run_starts, board);
}
