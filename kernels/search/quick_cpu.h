// The usual case on a CPU, with lanes or without: plain sums and near terms from one pass, in 32 bits, with no pair to
// wrap. It gives up as soon as 32 bits might not be enough.
//
// Few candidates are near enough for a near term, and a branch on that would mispredict. So each is written to a list,
// which grows only if it is near, and the terms follow in one loop over that.
#ifndef KERNELS_QUICK_CPU_H
#define KERNELS_QUICK_CPU_H

#include "kernels/search/search.h"

enum { NEAR_MOST = 256 };

typedef struct {
    IN_FLOCK const Agent **agents; // NEAR_MOST of them
    int64_t count;
    float reach2;
} NearList;

// Adds the plain sums of a span. With a list, which must have room for them all, it notes those that are near any lane.
INLINE void quick_plain(const Searcher *searcher, Sums *sums, NearList *near, Image own, Span span) {
    IN_FLOCK const Agent *agents = searcher->focal->flock->agents, *end = agents + span.end;
    NO_UNROLL for (IN_FLOCK const Agent *agent = agents + span.begin; agent < end; agent++) {
        real distance2 = add_plain_within(searcher, sums->narrow, candidate_at(own, agent));
        if (!near) continue;
        near->agents[near->count] = agent;
        near->count += any_lane(distance2 < near->reach2);
    }
}

INLINE void quick_terms(const Searcher *searcher, Sums *sums, const NearList *near, Image own) {
    const Focal *focal = searcher->focal;
    NO_UNROLL for (int64_t i = 0; i < near->count; i++) {
        int index = (int)(near->agents[i] - focal->flock->agents);
        Pair pair = pair_with(candidate_at(own, near->agents[i]), index, 0, near->reach2);
        if (!searcher->gather.terms_vanish) pair.seen &= focal->own->first + lane_numbers() != index;
        add_terms(searcher, sums->narrow, pair);
    }
}

// Those of the rows that may hold a near agent, counted from the first.
INLINE CellRange rows_near(const Rows *rows, IN_WORLD const Axis *y, Reach near) {
    float down = near.outer * y->cells_per_quantum;
    CellRange range = axis_range(y, rows->cells.top - down, rows->cells.bottom + down);
    range.first -= rows->window.rows.first, range.last -= rows->window.rows.first;
    return range;
}

// A span that might not fit the list is cut, and its rest waits for the next round.
INLINE bool quick_rows(const Searcher *searcher, Sums *sums, Reach near_reach, Rows *rows) {
    Image own = image_in(searcher, &rows->window);
    IN_FLOCK const Agent *listed[NEAR_MOST];
    CellRange near_rows = rows_near(rows, &searched_layer(searcher)->y, near_reach);
    int row = 0;
    do {
        NearList near = {listed, 0, near_reach.square};
        NO_UNROLL for (; row < rows->tested_count; row++) {
            Span span = rows->tested[row];
            Span part = {span.begin, span.begin + LESSER(span.end - span.begin, NEAR_MOST - (int)near.count)};
            sums->room -= part.end - part.begin;
            if (RARELY(sums->room < 0)) return false;
            if (row >= near_rows.first && row <= near_rows.last)
                quick_plain(searcher, sums, &near, own, part);
            else
                quick_plain(searcher, sums, 0, own, part);
            if (RARELY(part.end < span.end)) {
                rows->tested[row].begin = part.end;
                break;
            }
        }
        Sums terms = sums_empty(0); // with 16 registers, a compiler would add to the search's own in memory
        quick_terms(searcher, &terms, &near, own);
        UNROLL for (int i = SUM_TERM; i < SUM_END; i++) sums->narrow[i] =
            wrapping_sum(sums->narrow[i], terms.narrow[i]);
    } while (row < rows->tested_count);
    return true;
}

// The plain sums and the near terms. False if the general search must do it.
INLINE bool search_quickly(Searcher searcher, Reach near, Totals *totals) {
    const Focal *focal = searcher.focal;
    if (!(searcher.gather.kinds & SUMS_NEAR_TERMS) || focal->mode.uses_prefix_sums || focal->world->uses_all_pairs)
        return false;
    Sums sums = sums_empty(LESSER(searcher.reach.room, near.room));
    EACH_SEEN_GROUP(searcher) {
        Rows rows;
        rows_ask(&rows, focal->own->box, searcher.reach, false, false);
        do {
            rows_next(&rows, searched_layer(&searcher), focal->flock->starts, 0);
            if (!quick_rows(&searcher, &sums, near, &rows)) return false;
        } while (rows.has_more);
    }
    subtract_itself(&searcher, sums.narrow);
    *totals = totals_of_narrow(sums.narrow);
    return true;
}

#endif
