// Binning for CPUs, in OpenCL or on the host, with no atomics.
//
// It is a counting sort in bands of cells. A step leaves the agents nearly in order, so each band looks only at
// the few tasks whose agents landed in it, and counts the other tasks whole to learn where its own agents start.
#ifndef KERNELS_SORT_H
#define KERNELS_SORT_H

#include "kernels/grid/bundle.h"

enum {
    SCATTER_AGENTS = 16, // that are moved together
    READ_AHEAD = 128,    // agents
};

// What a step leaves for binning.
typedef struct {
    GLOBAL Agent *agents;
    GLOBAL int *columns;
    GLOBAL int *cells;         // of each agent
    GLOBAL CellRange *extents; // of each task's cells
} Moved;

// And where binning puts it.
typedef struct {
    GLOBAL Agent *agents;
    GLOBAL int *columns, *ids, *starts;
    WordLayout layout;
} Sorted;

// The least and the greatest cell that each lane has met.
typedef struct {
    whole least, most;
} Extent;

INLINE Extent extent_empty(void) {
    Extent extent = {SPLAT(whole, 0x7fffffff), SPLAT(whole, 0)};
    return extent;
}

// Notes the cells of a bundle. Its spare lanes may overwrite those that follow, but not past `end`.
INLINE void note_cells(const Bundle *bundle, whole cell, int end, Moved moved, Extent *extent) {
    mask filled = bundle_filled(bundle);
    extent->least = CHOOSE(filled, LESSER(extent->least, cell), extent->least);
    extent->most = CHOOSE(filled, GREATER(extent->most, cell), extent->most);
    bundle_store_words(bundle, cell, moved.cells, end);
}

// Carries over the removed agents at the end of a task.
INLINE void note_removed(IN_WORLD const Layer *layer, int first, int end, Moved moved, Extent *extent) {
    for (int i = first; i < end; i++) {
        Agent removed = {AGENT_REMOVED, 0, 0, 0};
        moved.agents[i] = removed;
        moved.cells[i] = grid_end(layer);
        extent->least = LESSER(extent->least, grid_end(layer));
        extent->most = SPLAT(whole, grid_end(layer));
    }
}

INLINE void note_extent(Extent extent, int task, Moved moved) {
    CellRange range = {lanes_least(extent.least), lanes_most(extent.most)};
    moved.extents[task] = range;
}

// Finds the cells of agents that have not moved, for a new grid.
INLINE void tile_find_cells(GLOBAL const World *worlds, Task task, int index, Moved moved) {
    GLOBAL const Layer *layer = world_layer(world_at(worlds, task.world), task.group);
    Extent extent = extent_empty();
    for (int first = task.first, end = first + task.count; first < end; first += LANES) {
        Bundle bundle = bundle_load(moved.agents, first);
        bundle.count = LESSER(end - first, LANES);
        note_cells(&bundle, grid_cell_or_end(layer, bundle.x, bundle.y), end, moved, &extent);
    }
    note_extent(extent, index, moved);
}

INLINE bool range_holds(CellRange range, int cell) {
    return (uint32_t)(cell - range.first) <= (uint32_t)(range.last - range.first);
}

INLINE bool ranges_meet(CellRange a, CellRange b) {
    return a.first <= b.last && b.first <= a.last;
}

// Leaves in `starts` the end of each of the band's cells.
INLINE void band_count(CellRange band, GLOBAL const Task *tasks, int task_count, Moved moved, GLOBAL int *starts) {
    for (int cell = band.first; cell <= band.last; cell++) starts[cell] = 0;
    int before = 0;
    for (int t = 0; t < task_count; t++) {
        Task task = tasks[t];
        if (moved.extents[t].last < band.first) before += task.count;
        if (!ranges_meet(moved.extents[t], band)) continue;
        for (int i = task.first; i < task.first + task.count; i++) {
            int cell = moved.cells[i];
            if (range_holds(band, cell))
                starts[cell]++;
            else
                before += cell < band.first;
        }
    }
    for (int cell = band.first; cell <= band.last; cell++) {
        before += starts[cell];
        starts[cell] = before;
    }
}

// One of `bands` equal shares of the cells.
INLINE CellRange band_of(int index, int bands, int cell_count) {
    CellRange band = {(int)((int64_t)cell_count * index / bands), (int)((int64_t)cell_count * (index + 1) / bands) - 1};
    return band;
}

// Moves those of a few agents that lie in the band. It finds all their places first, because a processor holds back
// the load of a cell's start until it knows where the earlier stores go.
INLINE void band_scatter(CellRange band, int first, int count, Moved moved, GLOBAL const int *moved_ids,
                         Sorted sorted) {
    int slots[SCATTER_AGENTS];
    NO_UNROLL for (int k = 0; k < count; k++) {
        int cell = moved.cells[first + k];
        slots[k] = range_holds(band, cell) ? --sorted.starts[cell] : -1;
    }
    NO_UNROLL for (int k = 0; k < count; k++) {
        if (slots[k] < 0) continue;
        sorted.agents[slots[k]] = moved.agents[first + k];
        sorted.ids[slots[k]] = moved_ids[first + k];
        columns_move(sorted.layout, moved.columns, first + k, sorted.columns, slots[k]);
    }
}

// Sorts the agents that lie in a band.
INLINE void band_sort(CellRange band, GLOBAL const Task *tasks, int task_count, Moved moved,
                      GLOBAL const int *moved_ids, Sorted sorted) {
    if (band.first > band.last) return;
    band_count(band, tasks, task_count, moved, sorted.starts);
    for (int t = 0; t < task_count; t++) {
        if (!ranges_meet(moved.extents[t], band)) continue;
        // The agents that change rows are the first to touch their new places, in no order that a processor foresees.
        // So a task asks for the places after its last cell, which the next task will touch.
        int ahead = sorted.starts[LESSER(moved.extents[t].last, band.last)] - tasks[t].first;
        for (int first = tasks[t].first, end = first + tasks[t].count; first < end; first += SCATTER_AGENTS) {
            PREFETCH(sorted.agents + first + ahead, SCATTER_AGENTS);
            PREFETCH(sorted.ids + first + ahead, SCATTER_AGENTS);
            PREFETCH(moved.agents + first + READ_AHEAD, SCATTER_AGENTS);
            band_scatter(band, first, LESSER(end - first, SCATTER_AGENTS), moved, moved_ids, sorted);
        }
    }
}

#endif
