// What a model calls: gathers over the agents within reach, and the move that ends a step. nearest.h and scene.h have
// the other sources. A gather never includes the focal agent.
#ifndef KERNELS_GATHER_H
#define KERNELS_GATHER_H

#include "kernels/search/search.h"

#ifdef GROUP_SIZE
#include "kernels/search/quick_gpu.h"
#else
#include "kernels/search/quick_cpu.h"
#endif

#ifndef MODEL_WORDS
#define MODEL_WORDS AGENT_WORDS
#endif

enum { EVERY_GROUP = 0x7fffffff }; // as an end_group

// The agents of one group.
INLINE Gather gather_of(int group, int kinds, int pass, int terms) {
    Gather gather = {.kinds = kinds, .pass = pass, .terms = terms, .first_group = group, .end_group = group + 1};
    return gather;
}

#ifdef GROUP_SIZE
// A team adds up its members' shares, which every work-item of the group must come to do. A lean gather is not shared.
INLINE Totals search_together(Searcher searcher) {
    if (searcher.gather.is_lean && searcher.mode.in_team) {
        SearchMode alone = {.team = 1};
        searcher.mode = alone;
    }
    Totals totals = search(searcher);
    if (!searcher.mode.in_team) return totals;
    EACH_SUM(i) {
        if (!sum_is_kept(searcher.gather, i)) continue;
        totals.exact[i] = team_total(totals.exact[i], searcher.mode.team, searcher.focal->scratch);
        totals.of[i] = CONVERT(real, totals.exact[i]);
    }
    return totals;
}
#else
#define search_together search
#endif

// Takes the quick search where there is one for the gather, and says whether that gave its totals.
INLINE bool gather_quickly(Searcher *searcher, Reach near, Totals *totals) {
    IN_WORLD const World *world = searcher->focal->world;
    Gather gather = searcher->gather;
    if (!gather_meets_itself(gather) || gather.is_lean || gather.may_pass_plan || searcher->mode.in_team) return false;
#ifdef FLOCK_IS_LOCAL
    if (gather.kinds & SUMS_NEAR_TERMS) return false; // the world has taken the room for their lists
#endif
#ifdef GROUP_SIZE
    searcher->gather.is_lean = true;
#endif
    return !(world->wrap_width | world->wrap_height) && search_quickly(*searcher, near, totals);
}

INLINE Totals gather_within(const Focal *focal, Gather gather, Reach reach, void *locals) {
    Searcher searcher = searcher_for(focal, gather, reach, locals);
#ifdef GROUP_SIZE
    Totals totals;
    if (gather_quickly(&searcher, reach, &totals)) return totals;
#endif
    return search_together(searcher);
}

// Plain sums within one reach, and terms within another that read nothing of the other agent but its offset.
INLINE Totals gather_with_near_terms(const Focal *focal, Gather gather, Reach reach, Reach near, void *locals) {
    gather.kinds |= SUMS_NEAR_TERMS;
    Reach wider = reach;
    wider.outer = HIGHER(reach.outer, near.outer);
    Searcher both = searcher_for(focal, gather, wider, locals);
    Totals totals;
    if (gather_quickly(&both, near, &totals)) return totals;
    gather = both.gather;
    gather.kinds &= SUMS_PLAIN;
    totals = search_together(searcher_for(focal, gather, reach, 0));
    gather.kinds = gather.terms_vanish ? SUMS_NEAR_TERMS : SUMS_TERMS;
    Totals terms = search_together(searcher_for(focal, gather, near, locals));
    UNROLL for (int i = SUM_TERM; i < SUM_END; i++) {
        totals.of[i] = terms.of[i];
        totals.exact[i] = terms.exact[i];
    }
    return totals;
}

// An agent's state after a step. Its words are in the order of their slots.
typedef struct {
    whole x, y;
    whole word[MODEL_WORDS];
} Next;

// For a model that keeps nothing but a velocity in quanta: stores that, and moves by `travel`.
INLINE Next next_by(const Focal *focal, Vector velocity, Vector travel) {
    Mover mover = {focal->own->x, focal->own->y, velocity};
    mover = boundary_move(focal->world, mover, vector_times(travel, focal->world->travel_scale));
    Next next = {mover.x, mover.y, {to_whole(mover.velocity.x), to_whole(mover.velocity.y)}};
    return next;
}

#endif
