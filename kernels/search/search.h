// The neighbour search: a gather's sums over every agent within reach of a bundle. It knows no model.
//
// Three shapes of it share this text. A bundle may be one agent. In the vector search it is several, and each
// candidate is broadcast to all. In the GPU search it is one agent, which a team of work-items may share.
#ifndef KERNELS_SEARCH_H
#define KERNELS_SEARCH_H

#include "kernels/search/ranking.h"

#ifdef GROUP_SIZE
// Candidates that are loaded together, as measured on an H100. The less there is to do for each, the more pay.
enum { LOADS_USUAL = 3, LOADS_MOST = 6 };
#ifdef FLOCK_IS_LOCAL
enum { LOADS_QUICK = LOADS_USUAL };
#else
enum { LOADS_QUICK = 4 };
#endif
#define EACH_LOAD(k, loads) UNROLL for (int k = 0; k < LOADS_MOST; k++) if (k < (loads))
#else
#include "kernels/search/rows_cpu.h"
#endif

typedef struct {
    const Focal *focal;
    Gather gather;
    Reach reach;
    SearchMode mode;
    void *locals;         // the model's, or a ranking
    const Cutoff *cutoff; // with TAKES_NEAREST
    int group;            // that is being searched
} Searcher;

INLINE Searcher searcher_for(const Focal *focal, Gather gather, Reach reach, void *locals) {
    Searcher searcher = {.focal = focal, .gather = gather, .reach = reach, .mode = focal->mode, .locals = locals};
    searcher.mode.uses_prefix_sums = focal->mode.uses_prefix_sums && (gather.kinds & ~SUMS_PLAIN) == 0;
    return searcher;
}

INLINE IN_WORLD const Layer *searched_layer(const Searcher *searcher) {
    return world_layer(searcher->focal->world, searcher->group);
}

INLINE bool gather_sees(Gather gather, int group) {
    return group >= gather.first_group && group < gather.end_group;
}

// Most gathers pass over the focal agent by its index. Sums that are known for it take it along, and subtract it.
INLINE bool gather_meets_itself(Gather gather) {
    return (gather.kinds & ~(SUMS_PLAIN | SUMS_NEAR_TERMS)) == 0;
}

INLINE void subtract_itself(const Searcher *searcher, whole sum[SUM_END]) {
    if (!gather_sees(searcher->gather, searcher->focal->group) || searcher->reach.square == 0.0f) return;
    sum[SUM_COUNT] -= 1;
    sum[SUM_VX] = wrapping_sum(sum[SUM_VX], -searcher->focal->own->vx);
    sum[SUM_VY] = wrapping_sum(sum[SUM_VY], -searcher->focal->own->vy);
}

// The bundle's positions in one image of the world, and the sides across which each offset must still be wrapped.
typedef struct {
    whole x, y;
    int wrap_width, wrap_height;
} Image;

INLINE Image image_in(const Searcher *searcher, const Window *window) {
    const Focal *focal = searcher->focal;
    Image image = {focal->own->x + window->shift_x, focal->own->y + window->shift_y, focal->world->wrap_width,
                   focal->world->wrap_height};
    return image;
}

// An agent that may be within reach: its offset from each lane's own, and its words.
typedef struct {
    whole dx, dy, vx, vy;
} Candidate;

INLINE Candidate candidate_at(Image own, IN_FLOCK const Agent *agent) {
    Candidate candidate = {agent->x - own.x, agent->y - own.y, SPLAT(whole, agent->vx), SPLAT(whole, agent->vy)};
    return candidate;
}

INLINE Candidate candidate_wrapped(Candidate candidate, Image own) {
    candidate.dx = wrapped(candidate.dx, own.wrap_width);
    candidate.dy = wrapped(candidate.dy, own.wrap_height);
    return candidate;
}

INLINE Pair pair_with(Candidate other, int index, int group, float reach2) {
    real distance2 = squared_distance(other.dx, other.dy);
    Pair pair = {distance2 < reach2, other.dx, other.dy, vector_from(other.dx, other.dy), distance2, other.vx,
                 other.vy,           index,    group};
    return pair;
}

INLINE void add_plain(int kinds, whole sum[SUM_END], Pair pair) {
    if (kinds & SUMS_COUNT) COUNT_IF(pair.seen, sum[SUM_COUNT]);
    if (kinds & SUMS_OFFSETS) {
        ADD_IF(pair.seen, sum[SUM_X], pair.dx);
        ADD_IF(pair.seen, sum[SUM_Y], pair.dy);
    }
    if (kinds & SUMS_VELOCITIES) {
        ADD_IF(pair.seen, sum[SUM_VX], pair.vx);
        ADD_IF(pair.seen, sum[SUM_VY], pair.vy);
    }
}

#ifndef GROUP_SIZE
// The same where the distance alone decides, which it returns squared.
INLINE real add_plain_within(const Searcher *searcher, whole sum[SUM_END], Candidate other) {
    int kinds = searcher->gather.kinds;
    float reach2 = searcher->reach.square;
#if defined(ADD_IF_LESS) && !defined(__clang__)
    real distance2 = squared_distance(other.dx, other.dy);
    if (kinds & SUMS_COUNT) ADD_IF_LESS(distance2, reach2, sum[SUM_COUNT], 1);
    if (kinds & SUMS_OFFSETS) {
        ADD_IF_LESS(distance2, reach2, sum[SUM_X], other.dx);
        ADD_IF_LESS(distance2, reach2, sum[SUM_Y], other.dy);
    }
    if (kinds & SUMS_VELOCITIES) {
        ADD_IF_LESS(distance2, reach2, sum[SUM_VX], other.vx);
        ADD_IF_LESS(distance2, reach2, sum[SUM_VY], other.vy);
    }
    return distance2;
#else
    // LLVM makes masked additions only from a mask that they share.
    Pair pair = pair_with(other, 0, 0, reach2);
    add_plain(kinds, sum, pair);
    return pair.distance2;
#endif
}
#endif

INLINE void add_terms(const Searcher *searcher, whole sum[SUM_END], Pair pair) {
#ifdef MODEL_TERMS
#if LANES == 1 && !defined(GROUP_SIZE)
    if (!pair.seen) return;
#endif
    model_pair(searcher->focal, searcher->gather.pass, searcher->locals, pair, sum + SUM_TERM);
#else
    (void)searcher, (void)sum, (void)pair;
#endif
}

INLINE void add_pair(const Searcher *searcher, whole sum[SUM_END], Pair pair) {
    add_plain(searcher->gather.kinds, sum, pair);
    if (searcher->gather.kinds & (SUMS_TERMS | SUMS_NEAR_TERMS)) add_terms(searcher, sum, pair);
}

INLINE void search_visit(const Searcher *searcher, Sums *sums, Candidate other, int index, bool is_in_span) {
    int kinds = searcher->gather.kinds;
    const Focal *focal = searcher->focal;
    Pair pair = pair_with(other, index, searcher->group, searcher->reach.square);
    pair.seen &= SPLAT(mask, -(int)is_in_span);
    if (!gather_meets_itself(searcher->gather)) pair.seen &= focal->own->first + lane_numbers() != index;
    if (kinds & RANKS_ROUGHLY) rank_roughly((RoughRanking *)searcher->locals, pair.seen, pair.distance2);
    if (kinds & RANKS_EXACTLY) rank_exactly((ExactRanking *)searcher->locals, focal->flock, pair);
    if (kinds & TAKES_NEAREST) pair.seen = cutoff_admits(searcher->cutoff, focal->flock, pair);
#ifdef SHORTLIST_MOST
    if (kinds & SHORTLISTS) shortlist_add((Shortlist *)searcher->locals, pair);
#endif
    add_pair(searcher, sums->narrow, pair);
}

// The plain loop, which can wrap each pair and empty the 32-bit sums when they are full.
INLINE void search_span_with_care(const Searcher *searcher, Sums *sums, Spill *spill, Image own, Span span) {
    NO_UNROLL while (span.begin < span.end) {
        if (RARELY(sums->room == 0)) sums_spill(sums, spill, searcher->gather, searcher->reach.room);
        int end = span.begin + LESSER(span.end - span.begin, sums->room);
        NO_UNROLL for (int i = span.begin + searcher->mode.member; i < end; i += searcher->mode.team) {
            Candidate other = candidate_at(own, &searcher->focal->flock->agents[i]);
            if (own.wrap_width | own.wrap_height) other = candidate_wrapped(other, own);
            search_visit(searcher, sums, other, i, true);
        }
        sums->room -= end - span.begin;
        span.begin = end;
    }
}

INLINE void search_span(const Searcher *searcher, Sums *sums, Spill *spill, Image own, Span span) {
    IN_FLOCK const Agent *agents = searcher->focal->flock->agents;
    int team = searcher->mode.team, first = span.begin + searcher->mode.member;
    if (searcher->gather.is_lean || RARELY(span.end - span.begin > sums->room || (own.wrap_width | own.wrap_height))) {
        search_span_with_care(searcher, sums, spill, own, span);
        return;
    }
    sums->room -= span.end - span.begin;
#ifdef GROUP_SIZE
    // A GPU wants several loads under way and no remainder loop, so it reads past the end and sees nothing there.
    int loads = searcher->gather.kinds == SHORTLISTS ? LOADS_MOST : LOADS_USUAL;
    NO_UNROLL for (int i = first; i < span.end; i += loads * team) {
        Candidate next[LOADS_MOST];
        EACH_LOAD(k, loads) next[k] = candidate_at(own, agents + i + k * team);
        EACH_LOAD(k, loads)
        search_visit(searcher, sums, next[k], i + k * team, k == 0 || k * team < span.end - i);
    }
#else
    NO_UNROLL for (int i = first; i < span.end; i += team) {
        if (searcher->gather.kinds & ~SUMS_PLAIN)
            search_visit(searcher, sums, candidate_at(own, &agents[i]), i, true);
        else
            add_plain_within(searcher, sums->narrow, candidate_at(own, &agents[i]));
    }
#endif
}

// Adds a span that is wholly within reach. The differences are right modulo 2^32, so right if the true sums fit.
INLINE void add_prefix_sums(const Flock *flock, whole sum[SUM_END], Image own, Span span) {
    PrefixSum before = flock->prefix_sums[span.begin], after = flock->prefix_sums[span.end];
    uint32_t count = (uint32_t)(span.end - span.begin);
    sum[SUM_COUNT] += (int)count;
    sum[SUM_X] = wrapping_sum(sum[SUM_X], CONVERT(whole, after.x - before.x - count * CONVERT(bits, own.x)));
    sum[SUM_Y] = wrapping_sum(sum[SUM_Y], CONVERT(whole, after.y - before.y - count * CONVERT(bits, own.y)));
    sum[SUM_VX] = wrapping_sum(sum[SUM_VX], SPLAT(whole, (int)(after.vx - before.vx)));
    sum[SUM_VY] = wrapping_sum(sum[SUM_VY], SPLAT(whole, (int)(after.vy - before.vy)));
}

INLINE void take_whole_span(const Searcher *searcher, Sums *sums, Spill *spill, Image own, Span span) {
    NO_UNROLL while (RARELY(span.end - span.begin > sums->room)) {
        Span part = {span.begin, span.begin + sums->room};
        add_prefix_sums(searcher->focal->flock, sums->narrow, own, part);
        sums_spill(sums, spill, searcher->gather, searcher->reach.room);
        span.begin = part.end;
    }
    sums->room -= span.end - span.begin;
    add_prefix_sums(searcher->focal->flock, sums->narrow, own, span);
}

// The whole layer as one span, whose offsets are wrapped one by one.
INLINE Image image_of_everyone(const Focal *focal) {
    Image image = {focal->own->x, focal->own->y, focal->world->torus_width, focal->world->torus_height};
    return image;
}

#ifdef GROUP_SIZE
// With `takes_everyone` the window has one row, which stands for the whole layer.
INLINE void search_window(const Searcher *searcher, Sums *sums, Spill *spill, CellBox box, const Window *window,
                          bool takes_everyone) {
    IN_WORLD const Layer *layer = searched_layer(searcher);
    const Flock *flock = searcher->focal->flock;
    Image own = image_in(searcher, window);
    if (takes_everyone) own = image_of_everyone(searcher->focal);
    bool uses_prefix_sums = searcher->mode.uses_prefix_sums && !takes_everyone && !grid_is_folded(layer);
    NO_UNROLL for (int row = window->rows.first; row <= window->rows.last; row++) {
        Columns columns = window_columns(layer, window, box, (float)row, searcher->reach.outer);
        Span span = window_span(layer, flock->starts, window, row, columns.first, columns.last);
        if (takes_everyone) span = layer_living(layer, flock);
        if (uses_prefix_sums) {
            columns = window_inner_columns(layer, window, box, (float)row, searcher->reach.inner);
            Span inner = window_span(layer, flock->starts, window, row, columns.first, columns.last);
            if (inner.begin < inner.end) {
                Span left = {span.begin, inner.begin};
                take_whole_span(searcher, sums, spill, own, inner);
                search_span(searcher, sums, spill, own, left);
                span.begin = inner.end;
            }
        }
        search_span(searcher, sums, spill, own, span);
    }
}

INLINE void search_layer(const Searcher *searcher, Sums *sums, Spill *spill) {
    IN_WORLD const Layer *layer = searched_layer(searcher);
    float reach = searcher->reach.outer;
    bool takes_everyone = searcher->gather.may_pass_plan && !grid_can_search(layer, reach);
    CellBox box = grid_box(layer, searcher->focal->own->box);
    WindowCursor cursor = grid_windows(layer, box, takes_everyone ? 0.0f : reach);
    do {
        Window window = windows_take(layer, &cursor);
        if (takes_everyone) window.rows.last = window.rows.first;
        search_window(searcher, sums, spill, box, &window, takes_everyone);
    } while (!takes_everyone && !windows_are_done(&cursor));
}
#else
INLINE void search_layer(const Searcher *searcher, Sums *sums, Spill *spill) {
    const Focal *focal = searcher->focal;
    Rows rows;
    rows_ask(&rows, focal->own->box, searcher->reach, searcher->gather.may_pass_plan, searcher->mode.uses_prefix_sums);
    do {
        rows_next(&rows, searched_layer(searcher), focal->flock->starts, focal->flock->prefix_sums);
        bool takes_everyone = searcher->gather.may_pass_plan && rows.takes_everyone;
        Image own = takes_everyone ? image_of_everyone(focal) : image_in(searcher, &rows.window);
        NO_UNROLL for (int i = 0; searcher->mode.uses_prefix_sums && i < rows.whole_count; i++)
            take_whole_span(searcher, sums, spill, own, rows.whole[i]);
        NO_UNROLL for (int i = 0; i < rows.tested_count; i++) search_span(searcher, sums, spill, own, rows.tested[i]);
    } while (rows.has_more);
}
#endif

#if LANES == 1 && !defined(__OPENCL_VERSION__)
#define HAS_ALL_PAIRS

// The reference: no grid, no images and no 32-bit sums.
INLINE void search_all_pairs(const Searcher *searcher, Sums *sums, Spill *spill) {
    const Layer *layer = searched_layer(searcher);
    Image own = image_of_everyone(searcher->focal);
    for (int i = layer->first; i < layer->first + layer->count; i++) {
        const Agent *agent = &searcher->focal->flock->agents[i];
        Candidate other = candidate_wrapped(candidate_at(own, agent), own);
        if (agent->x == AGENT_REMOVED || squared_distance(other.dx, other.dy) >= searcher->reach.square) continue;
        search_visit(searcher, sums, other, i, true);
        sums_spill(sums, spill, searcher->gather, 0);
    }
}
#endif

// Loops over the groups that a searcher sees and that have agents.
#define EACH_SEEN_GROUP(searcher)                                                                                      \
    EACH_GROUP for ((searcher).group = (searcher).gather.first_group;                                                  \
                    (searcher).group < LESSER((searcher).gather.end_group, world_groups((searcher).focal->world));     \
                    (searcher).group++) if (searched_layer(&(searcher))->count > 0)

// In a team, each member gets the totals of its own share.
INLINE Totals search(Searcher searcher) {
    Spill spill;
    Sums sums = sums_empty(searcher.reach.room);
    if (gather_meets_itself(searcher.gather) && searcher.mode.member == 0) subtract_itself(&searcher, sums.narrow);
    if (searcher.reach.square == 0.0f) return totals_of_narrow(sums.narrow);
    EACH_SEEN_GROUP(searcher) {
#ifdef HAS_ALL_PAIRS
        if (searcher.focal->world->uses_all_pairs) {
            search_all_pairs(&searcher, &sums, &spill);
            continue;
        }
#endif
        search_layer(&searcher, &sums, &spill);
    }
    return totals_of(&sums, &spill, searcher.gather);
}

#endif
