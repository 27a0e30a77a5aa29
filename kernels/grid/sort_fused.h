// The scan and the scatter in one, for layers so small that launches cost more than the work. Each work-group scans all
// the cells of its layer for itself, and so waits for no other. Since others still read the counts, it clears a spare
// copy, which the next step counts into.
#ifndef KERNELS_SORT_FUSED_H
#define KERNELS_SORT_FUSED_H

#include "kernels/grid/grid.h"
#include "kernels/grid/group_scan.h"

enum { RUNS_IN_FLIGHT = 4 };

typedef struct {
    __global const Agent *moved;
    __global const int *moved_columns, *moved_ids;
    __global Agent *agents;
    __global int *columns, *ids;
    __global uint8 *starts;
    __global uint *counts, *spare_counts;
    long taken_at; // the counts are followed, this many words on, by the slots that have been taken in each cell
} FusedSort;

// The running totals of SCAN_CELLS counts.
INLINE uint8 run_ends(uint8 sums) {
    sums.odd += sums.even;
    sums.s2367 += sums.s1155;
    sums.hi += sums.s3;
    return sums;
}

// Sums each run of SCAN_CELLS counts.
INLINE void total_runs(__global const uint8 *runs, int count, __local uint *totals) {
    for (int first = get_local_id(0); first < count; first += RUNS_IN_FLIGHT * SCAN_GROUP) {
        uint sums[RUNS_IN_FLIGHT];
        UNROLL for (int k = 0; k < RUNS_IN_FLIGHT; k++) sums[k] =
            first + k * SCAN_GROUP < count ? run_ends(runs[first + k * SCAN_GROUP]).s7 : 0;
        UNROLL for (int k = 0; k < RUNS_IN_FLIGHT; k++) {
            if (first + k * SCAN_GROUP < count) totals[first + k * SCAN_GROUP] = sums[k];
        }
    }
}

// Turns those totals into the runs' starts.
INLINE void scan_runs(__local uint *run_starts, int count, uint first_agent, ScanBoard board) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int each = (count / SCAN_GROUP + 1) | 1; // odd, so that work-items use different banks
    int first = get_local_id(0) * each, end = min(first + each, count);
    uint sum = 0, total;
    for (int run = first; run < end; run++) sum += run_starts[run];
    uint start = first_agent + group_scan(sum, board, &total);
    for (int run = first; run < end; run++) {
        uint agents = run_starts[run];
        run_starts[run] = start;
        start += agents;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// `run_starts` has a word for each SCAN_CELLS of the layer's cells, and a task has at most SCAN_GROUP agents.
INLINE void sort_task(FusedSort sort, WordLayout layout, IN_WORLD const Layer *layer, Task task,
                      __local uint *run_starts, ScanBoard board) {
    int item = get_local_id(0), own = task.first + min(item, task.count - 1), id = sort.moved_ids[own];
    int first_run = layer->first_cell / SCAN_CELLS, run_count = grid_padded_cells(layer) / SCAN_CELLS;
    Agent agent = sort.moved[own];
    __global const uint8 *runs = (__global const uint8 *)sort.counts;
    total_runs(runs + first_run, run_count, run_starts);

    int cell = grid_cell_or_end(layer, agent.x, agent.y);
    uint8 own_run = runs[cell / SCAN_CELLS];
    uint slot = item < task.count ? atomic_inc(&sort.counts[sort.taken_at + cell]) : 0;
    scan_runs(run_starts, run_count, layer->first, board);
    if (item >= task.count) return;

    for (int run = own - layer->first; run < run_count; run += layer->count) {
        uint8 cells = runs[first_run + run];
        sort.starts[first_run + run] = run_ends(cells) - cells + run_starts[run];
        ((__global uint8 *)sort.spare_counts)[first_run + run] = 0;
        ((__global uint8 *)(sort.spare_counts + sort.taken_at))[first_run + run] = 0;
    }
    int8 places = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    slot += run_starts[cell / SCAN_CELLS - first_run] + run_ends(own_run & as_uint8(places < cell % SCAN_CELLS)).s7;
    sort.agents[slot] = agent;
    sort.ids[slot] = id;
    columns_move(layout, sort.moved_columns, own, sort.columns, slot);
}

#endif
