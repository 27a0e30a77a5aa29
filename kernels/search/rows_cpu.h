// Lists the spans of a layer that a bundle must search, some rows at a time. This is the part of a search on a CPU that
// is the same for every gather.
#ifndef KERNELS_ROWS_CPU_H
#define KERNELS_ROWS_CPU_H

#include "kernels/grid/grid.h"

enum { ROWS_MOST = 16 }; // a multiple of LANES

#define TALL_ROW_REACH 1.1f // in rows

typedef struct {
    // What is asked for.
    Box box;
    float outer, inner; // of the reach
    bool may_pass_plan, uses_prefix_sums;

    // The present rows, which lie in one window.
    bool takes_everyone; // one span is the whole layer, and its offsets must be wrapped
    Window window;       // from these rows on
    int tested_count, whole_count;
    Span tested[2 * ROWS_MOST]; // one for each row, unless there are prefix sums
    Span whole[ROWS_MOST];      // within reach of all the bundle

    bool has_begun, has_more;
    CellBox cells;
    WindowCursor cursor;
} Rows;

INLINE void rows_ask(Rows *rows, Box box, Reach reach, bool may_pass_plan, bool uses_prefix_sums) {
    rows->box = box;
    rows->outer = reach.outer, rows->inner = reach.inner;
    rows->may_pass_plan = may_pass_plan, rows->uses_prefix_sums = uses_prefix_sums;
    rows->has_begun = false;
}

// Takes each row's middle out of its span, where that is wholly within reach.
INLINE void rows_cut(Rows *rows, IN_WORLD const Layer *layer, GLOBAL const int *starts, GLOBAL const PrefixSum *sums,
                     int first, int count) {
    const Window *window = &rows->window;
    real row = to_real(window->rows.first + first + lane_numbers());
    Columns columns = window_inner_columns(layer, window, rows->cells, row, rows->inner);
    Lanes left = {columns.first}, right = {columns.last};
    NO_UNROLL for (int lane = 0; lane < count; lane++) {
        Span *span = &rows->tested[first + lane];
        Span middle =
            window_span(layer, starts, window, window->rows.first + first + lane, left.lane[lane], right.lane[lane]);
        PREFETCH(sums + middle.end + LANES, LANES); // no processor foresees these loads, so this is for the next bundle
        if (middle.begin >= middle.end) continue;
        Span after = {middle.end, span->end};
        span->end = middle.begin;
        rows->tested[rows->tested_count++] = after;
        rows->whole[rows->whole_count++] = middle;
    }
    (void)sums;
}

// Call it once, and then while `has_more`.
COMPILED_ONCE void rows_next(Rows *restrict rows, IN_WORLD const Layer *layer, GLOBAL const int *starts,
                             GLOBAL const PrefixSum *sums) {
    rows->whole_count = 0;
    if (!rows->has_begun) {
        rows->takes_everyone = rows->may_pass_plan && !grid_can_search(layer, rows->outer);
        if (RARELY(rows->takes_everyone)) {
            Span living = {starts[layer->first_cell], starts[grid_end(layer)]};
            rows->tested[0] = living;
            rows->tested_count = 1;
            rows->has_more = false;
            return;
        }
        rows->cells = grid_box(layer, rows->box);
        rows->cursor = grid_windows(layer, rows->cells, rows->outer);
    }
    Window *window = &rows->window;
    if (rows->has_begun && window->rows.last - window->rows.first >= ROWS_MOST) {
        window->rows.first += ROWS_MOST;
    } else {
        *window = windows_take(layer, &rows->cursor);
    }
    int left = window->rows.last - window->rows.first + 1, count = rows->tested_count = LESSER(left, ROWS_MOST);
    rows->has_begun = true;
    rows->has_more = left > count || !windows_are_done(&rows->cursor);

    // In rows about as tall as the reach, a chord is nearly as long as the window, and not worth finding.
    if (rows->outer < TALL_ROW_REACH * layer->row_height && !rows->uses_prefix_sums) {
        NO_UNROLL for (int i = 0; i < count; i++) rows->tested[i] =
            window_span(layer, starts, window, window->rows.first + i, window->columns.first, window->columns.last);
        return;
    }
    NO_UNROLL for (int first = 0; first < count; first += LANES) {
        // The lanes find the columns of that many rows.
        int first_row = window->rows.first + first, lanes = LESSER(count - first, LANES);
        Columns columns = window_columns(layer, window, rows->cells, to_real(first_row + lane_numbers()), rows->outer);
        Lanes low = {columns.first}, high = {columns.last};
        NO_UNROLL for (int lane = 0; lane < lanes; lane++) rows->tested[first + lane] =
            window_span(layer, starts, window, first_row + lane, low.lane[lane], high.lane[lane]);
        if (rows->uses_prefix_sums && !grid_is_folded(layer)) rows_cut(rows, layer, starts, sums, first, lanes);
    }
}

#endif
