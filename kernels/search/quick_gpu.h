// The usual case on a GPU, pared down to the fewest instructions for each candidate: one agent for each work-item,
// plain sums in 32 bits, and no pair to wrap. It finds out afterwards whether 32 bits were enough.
//
// Few candidates are near enough for a near term, and a warp pays for a branch that any of its lanes takes. So those
// offsets go on a list in local memory, and all lanes work through their lists together when one is full.
#ifndef KERNELS_QUICK_GPU_H
#define KERNELS_QUICK_GPU_H

#include "kernels/search/search.h"

#define NEAR_MOST 16 // entries in a list

// Entries that are taken off it together. Crowds have long lists, and often too few agents to hide a term's latency.
#ifdef USES_PREFIX_SUMS
enum { NEAR_TOGETHER = 4 };
#else
enum { NEAR_TOGETHER = 1 };
#endif

typedef struct {
    Sums sums;
    Spill *spill;
    Reach near;
    ListPlace first, next; // of this work-item's list
    ListPlace full;        // from here on, no list has room for another load
    int near_count;        // that have been taken off it since the last spill
    int has_overflowed;
    int meets_itself; // the focal agent's own offset is still to come off the list
} Quick;

INLINE void empty_list(const Searcher *searcher, Quick *quick) {
    quick->near_count += (uint)(quick->next - quick->first) / LIST_STRIDE;
    NO_UNROLL while (quick->next != quick->first) {
        UNROLL for (int k = 0; k < NEAR_TOGETHER; k++) {
            bool is_listed = k == 0 || quick->next != quick->first;
            quick->next -= is_listed ? LIST_STRIDE : 0;
            int2 offset = list_entry(quick->next);
            Candidate other = {offset.x, offset.y, 0, 0};
            Pair pair = pair_with(other, 0, 0, 0.0f);
            bool is_itself = quick->meets_itself & ((offset.x | offset.y) == 0);
            pair.seen = is_listed & !is_itself;
            quick->meets_itself &= !is_itself;
            add_terms(searcher, quick->sums.narrow, pair);
        }
    }
}

// Loads several candidates together, and takes those that are among the `left` that the span still has: at least one.
INLINE void quick_take(const Searcher *searcher, int kinds, int loads, Quick *quick, Image own,
                       IN_FLOCK const Agent *agents, int left) {
    Candidate next[LOADS_MOST];
    EACH_LOAD(k, loads) next[k] = candidate_at(own, agents + k);
    EACH_LOAD(k, loads) {
        Test seen = {k, k == 0 ? 1 : left, squared_distance(next[k].dx, next[k].dy), searcher->reach.square};
        int value[SUM_TERM] = {1, next[k].dx, next[k].dy, next[k].vx, next[k].vy};
        UNROLL for (int i = 0; i < SUM_TERM && (kinds & SUMS_PLAIN); i++)
            add_if(seen, &quick->sums.narrow[i], value[i]);
        seen.reach2 = quick->near.square;
        if (kinds & SUMS_NEAR_TERMS) list_if(seen, &quick->next, next[k].dx, next[k].dy);
    }
}

// `kinds` is SUMS_PLAIN, SUMS_NEAR_TERMS or both. The list has room when this begins, and when it ends.
INLINE void quick_pairs(const Searcher *searcher, int kinds, int loads, Quick *quick, Image own, Span span) {
    IN_FLOCK const Agent *agents = searcher->focal->flock->agents + span.begin;
    NO_UNROLL for (int left = span.end - span.begin; left > 0; left -= loads) {
        quick_take(searcher, kinds, loads, quick, own, agents, left);
        agents += loads;
        if ((kinds & SUMS_NEAR_TERMS) && RARELY(alongside(quick->next >= quick->full))) empty_list(searcher, quick);
    }
}

INLINE Span quick_span(const Searcher *searcher, const Window *window, int row, Columns columns) {
    return window_span(searched_layer(searcher), searcher->focal->flock->starts, window, row, columns.first,
                       columns.last);
}

// Plain sums over one row, with its middle taken from the prefix sums.
INLINE void quick_ends(const Searcher *searcher, Quick *quick, CellBox box, const Window *window, int row, Span span) {
    Image own = image_in(searcher, window);
    Columns columns = window_inner_columns(searched_layer(searcher), window, box, (float)row, searcher->reach.inner);
    Span inner = quick_span(searcher, window, row, columns);
    if (inner.begin < inner.end && !grid_is_folded(searched_layer(searcher))) {
        Span left = {span.begin, inner.begin};
        add_prefix_sums(searcher->focal->flock, quick->sums.narrow, own, inner);
        quick_pairs(searcher, SUMS_PLAIN, LOADS_USUAL, quick, own, left);
        span.begin = inner.end;
    }
    quick_pairs(searcher, SUMS_PLAIN, LOADS_USUAL, quick, own, span);
}

INLINE bool quick_has_room(const Searcher *searcher, const Quick *quick, int halves) {
    return quick->sums.narrow[SUM_COUNT] <= searcher->reach.room >> halves &&
           quick->near_count <= quick->near.room >> halves;
}

// Crowds that take prefix sums may outgrow 32 bits, though seldom within one row.
INLINE void quick_spill(const Searcher *searcher, Quick *quick) {
    if (!RARELY(!quick_has_room(searcher, quick, 1))) return;
    quick->has_overflowed |= !quick_has_room(searcher, quick, 0);
    quick->near_count = 0;
    Gather counted = searcher->gather;
    counted.kinds |= SUMS_COUNT;
    sums_spill(&quick->sums, quick->spill, counted, searcher->reach.room);
}

// How many rows away from an agent's own there may be anyone within reach.
INLINE int rows_within(IN_WORLD const Layer *layer, Reach reach) {
    return (int)fmin(reach.outer * layer->y.cells_per_quantum, (float)layer->y.cells) + 1;
}

INLINE void quick_layer(const Searcher *searcher, int kinds, bool uses_prefix_sums, Quick *quick) {
    IN_WORLD const Layer *layer = searched_layer(searcher);
    Reach reach = kinds == SUMS_NEAR_TERMS ? quick->near : searcher->reach;
    bool has_both = kinds == (SUMS_PLAIN | SUMS_NEAR_TERMS);
    CellBox box = grid_box(layer, searcher->focal->own->box);
    WindowCursor cursor = grid_windows(layer, box, reach.outer);
    int own_row = (int)box.top, near_rows = rows_within(layer, quick->near);
    // Every lane starts as many rows above its own, so that they all reach the rows with near candidates together.
    if (has_both) cursor.rows.first = max(own_row - rows_within(layer, reach), (int)layer->y.lowest);
    do {
        Window window = windows_take(layer, &cursor);
        NO_UNROLL for (int row = window.rows.first; row <= window.rows.last; row++) {
            Span span =
                quick_span(searcher, &window, row, window_columns(layer, &window, box, (float)row, reach.outer));
            if (uses_prefix_sums)
                quick_ends(searcher, quick, box, &window, row, span);
            else if (has_both && abs(row - own_row) > near_rows)
                quick_pairs(searcher, SUMS_PLAIN, LOADS_QUICK, quick, image_in(searcher, &window), span);
            else
                quick_pairs(searcher, kinds, LOADS_QUICK, quick, image_in(searcher, &window), span);
            if (uses_prefix_sums || kinds == SUMS_NEAR_TERMS) quick_spill(searcher, quick);
        }
    } while (!windows_are_done(&cursor));
}

// The plain sums, and any near terms. False if the general search must do it.
INLINE bool search_quickly(Searcher searcher, Reach near, Totals *totals) {
    int terms = searcher.gather.kinds & SUMS_NEAR_TERMS;
    ListPlace lists = list_place(searcher.focal->scratch), first = lists + get_local_id(0) * sizeof(int2);
    Spill spill;
    Quick quick = {sums_empty(0), &spill, near, first, first, lists + (NEAR_MOST - LOADS_QUICK + 1) * LIST_STRIDE};
    quick.meets_itself = !searcher.gather.terms_vanish && gather_sees(searcher.gather, searcher.focal->group);
    EACH_SEEN_GROUP(searcher) {
        if (searcher.focal->mode.uses_prefix_sums) {
            quick_layer(&searcher, SUMS_PLAIN, true, &quick);
            if (terms) quick_layer(&searcher, terms, false, &quick);
        } else {
            quick_layer(&searcher, SUMS_PLAIN | terms, false, &quick);
        }
    }
    if (terms) empty_list(&searcher, &quick);
    if (quick.has_overflowed || !quick_has_room(&searcher, &quick, 0)) return false;
    subtract_itself(&searcher, quick.sums.narrow);
    *totals = totals_of(&quick.sums, &spill, searcher.gather);
    return true;
}

#endif
