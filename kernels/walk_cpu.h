// The usual case on a CPU, in a vector or on the host: plain sums and near terms from one pass, in 32 bits, with no
// pair to wrap. It gives up as soon as 32 bits might not be enough.
//
// Few candidates are near enough for a pair term, and a branch on that would mispredict. So each leaves a bit, and the
// terms follow in a loop over the bits that are set.
#ifndef KERNELS_WALK_CPU_H
#define KERNELS_WALK_CPU_H

#include "walk.h"

enum { NEAR_BITS = 32 };

// Adds the plain sums of a span. Returns a bit for each of its last NEAR_BITS candidates, the lowest for the very last,
// which is set if that one is near any lane.
INLINE uint32_t quick_plain(const Walker *walker, Sums *sums, Place own, Span span) {
    float sight2 = walker->world->sight.square, near2 = walker->world->terms.square;
    GLOBAL const Agent *end = walker->flock->agents + span.end;
    bits near = 0;
    NO_UNROLL for (GLOBAL const Agent *agent = walker->flock->agents + span.begin; agent < end; agent++) {
        Other other = other_at(own, agent);
        sums_add_pair(sums, SUMS_COUNT | SUMS_PLAIN, walker->world->rule, walker->own, other, sight2);
        near += near + CONVERT(bits, ONE_IF(squared_distance(other.dx, other.dy) < near2));
    }
    Lanes each = {CONVERT(whole, near)};
    int in_any_lane = 0;
    UNROLL for (int lane = 0; lane < LANES; lane++) in_any_lane |= each.lane[lane];
    return (uint32_t)in_any_lane;
}

INLINE void quick_plain_and_terms(const Walker *walker, Sums *sums, Place own, Span span) {
    NO_UNROLL for (Span part = span; part.begin < span.end; part.begin = part.end) {
        part.end = part.begin + LESSER(span.end - part.begin, NEAR_BITS);
        NO_UNROLL for (uint32_t near = quick_plain(walker, sums, own, part); near; near &= near - 1) {
            Other other = other_at(own, &walker->flock->agents[part.end - 1 - TRAILING_ZEROS(near)]);
            sums_add_pair(sums, SUMS_TERMS, walker->world->rule, walker->own, other, walker->world->terms.square);
        }
    }
}

INLINE bool quick_window(const Walker *walker, Sums *sums, CellBox box, const Window *window) {
    IN_WORLD const World *world = walker->world;
    IN_WORLD const Layer *layer = &world->layers[PREY];
    Place own = place_in(walker, window);
    float near_rows = world->terms.outer * layer->y.cells_per_quantum;
    NO_UNROLL for (int first_row = window->rows.first; first_row <= window->rows.last; first_row += LANES) {
        int rows = LESSER(window->rows.last - first_row + 1, LANES);
        Columns columns = window_columns(layer, window, box, to_real(first_row + lane_numbers()), world->sight.outer);
        Span spans[LANES];
        find_spans(walker, layer, window, columns, first_row, rows, spans);
        NO_UNROLL for (int lane = 0; lane < rows; lane++) {
            float row = (float)(first_row + lane);
            sums->room -= spans[lane].end - spans[lane].begin;
            if (RARELY(sums->room < 0)) return false;
            if (row + 1.0f >= box.top - near_rows && row <= box.bottom + near_rows)
                quick_plain_and_terms(walker, sums, own, spans[lane]);
            else
                quick_plain(walker, sums, own, spans[lane]);
        }
    }
    return true;
}

// Sums over the prey in sight, the agent itself among them, and the near terms. False if the general walk must do it.
INLINE bool walk_quick(const Walker *walker, void *no_board, whole sum[SUM_END]) {
    (void)no_board;
    IN_WORLD const World *world = walker->world;
    if (walker->manner.rim || world->uses_all_pairs) return false;
    Sums sums = sums_empty(LESSER(world->sight.room, world->terms.room));
    CellBox box = grid_box(&world->layers[PREY], walker->own->box);
    Search search = grid_search(&world->layers[PREY], box, world->sight.outer);
    do {
        Window window = search_take(&world->layers[PREY], &search);
        if (!quick_window(walker, &sums, box, &window)) return false;
    } while (!search_is_done(&search));
    UNROLL for (int i = 0; i < SUM_END; i++) sum[i] = sums.narrow[i];
    return true;
}

#endif
