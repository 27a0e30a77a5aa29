// One step of one task with the GPU search, by a work-group with a work-item for each agent. With TEAM_BITS each agent
// has a team of work-items, and with USES_PREFIX_SUMS the worlds that plan for those take them.
#ifndef KERNELS_STEP_GPU_H
#define KERNELS_STEP_GPU_H

#include "kernels/search/step.h"

// Of a long for each work-item.
#if defined(TEAM_BITS)
#define SCRATCH_ROWS 1
#elif defined(SHORTLIST_MOST)
#define SCRATCH_ROWS (SHORTLIST_MOST + 1)
#elif defined(MODEL_NEAR_TERMS)
#define SCRATCH_ROWS NEAR_MOST
#else
#define SCRATCH_ROWS 1
#endif

// `focal` lacks only its bundle and its mode.
INLINE void step_task(Focal focal, Task task, __global Agent *moved, __global int *moved_columns,
                      __global int *counts) {
    int item = get_local_id(0);
#ifdef TEAM_BITS
    int place = item >> TEAM_BITS;
    SearchMode mode = {.in_team = true, .member = item - (place << TEAM_BITS), .team = 1 << TEAM_BITS};
    // A spare team repeats the task's first agent, because team_total needs every work-item.
    bool keeps = mode.member == 0 && place < task.count;
    int first = task.first + (place < task.count ? place : 0);
#else
    if (item >= task.count) return;
    SearchMode mode = {.team = 1};
#ifdef USES_PREFIX_SUMS
    mode.uses_prefix_sums = focal.world->uses_prefix_sums != 0;
#endif
    bool keeps = true;
    int first = task.first + item;
#endif
    Bundle own = bundle_take(focal.world, focal.flock->agents, first, first + 1);
    focal.own = &own;
    focal.mode = mode;
    Next next = step_if_living(&focal);
    if (!keeps) return;
    next_store(&focal, &next, moved, moved_columns, first + 1);
    atomic_inc(&counts[next_cell(&focal, &next)]);
}

#endif
