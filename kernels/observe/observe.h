// The built-in observables: what each bundle adds to its group's tallies. To the search this is one more model.
#ifndef KERNELS_OBSERVE_H
#define KERNELS_OBSERVE_H

#define MODEL_TERMS 0
#define TALLY_SLOTS TALLY_CLUSTERS
#define TALLY_LIST TALLIES_OF_OBSERVABLES
#include "kernels/observe/tallies.h"
#include "kernels/search/gather.h"

typedef struct {
    int x, y;
} Centre;

INLINE int pass_first_tally(int pass) {
    return pass == PASS_NEIGHBOURS ? 0
           : pass == PASS_CENTRE   ? TALLY_FINE_CENTRE
           : pass == PASS_MILLING  ? TALLY_MILLING
                                   : TALLY_CLUSTERS;
}

// Keeps the least squared distance.
INLINE void model_pair(const Focal *focal, int pass, void *locals, Pair pair, whole *term) {
    (void)focal, (void)pass, (void)term;
    real *nearest2 = (real *)locals;
    real least = *nearest2;
    *nearest2 = CHOOSE(pair.seen & (pair.distance2 < least), pair.distance2, least);
}

INLINE void tally_add_vector(Tallies *tallies, int tally, mask counts, Vector unit) {
    tally_add(tallies, tally, counts, to_whole(unit.x * TALLY_UNIT));
    tally_add(tallies, tally + 1, counts, to_whole(unit.y * TALLY_UNIT));
}

// Adds what gives the mean position along an axis, relative to `origin`: if it wraps, its direction round the circle.
INLINE void tally_add_position(Tallies *tallies, int tally, mask counts, whole position, int origin, int torus_side) {
    whole offset = wrapped(position - origin, torus_side);
    if (torus_side > 0)
        tally_add_vector(tallies, tally, counts, direction_at(to_real(offset) / (float)torus_side));
    else
        tally_add(tallies, tally, counts, offset);
}

INLINE int64_t observed_total(IN_WORLD const World *world, ObservePass pass, int tally) {
    int64_t total = 0;
    for (int group = 0; group < world->observed_groups; group++) total += pass.totals[group * pass.stride + tally];
    return total;
}

INLINE int mean_position(IN_WORLD const World *world, ObservePass pass, int tally, int origin, int torus_side) {
    int64_t first = observed_total(world, pass, tally), count = observed_total(world, pass, TALLY_AGENTS);
    if (torus_side == 0) return origin + (int)(first / GREATER(count, 1));
    Vector sum = vector_splat((float)first, (float)observed_total(world, pass, tally + 1));
    Lanes offset = {to_whole(angle_of(sum) * (float)torus_side)};
    int position = origin + offset.lane[0];
    return position < 0 ? position + torus_side : position >= torus_side ? position - torus_side : position;
}

// The centre of mass, as far as the earlier passes have found it.
INLINE Centre centre_before(IN_WORLD const World *world, ObservePass pass) {
    Centre centre = {0, 0};
    for (int done = 0; done < pass.pass; done++) {
        int tally = done == PASS_NEIGHBOURS ? TALLY_ROUGH_CENTRE : TALLY_FINE_CENTRE;
        centre.x = mean_position(world, pass, tally, centre.x, world->torus_width);
        centre.y = mean_position(world, pass, tally + 2, centre.y, world->torus_height);
    }
    return centre;
}

typedef struct {
    Vector heading;
    real speed; // in velocity quanta, or in the user's units where velocities are floats
} Motion;

INLINE Motion motion_of(const Focal *focal) {
    WordLayout layout = focal->flock->layout;
    whole x = bundle_word(focal->own, focal->flock, word_slot(layout, 0));
    whole y = bundle_word(focal->own, focal->flock, word_slot(layout, 1));
    Vector velocity = vector_from(x, y);
    real unscale = SPLAT(real, 1.0f);
    if (focal->world->has_float_velocity) {
        // A power of two brings any float to where its square neither overflows nor vanishes.
        whole exponent = LESSER(GREATER(GREATER(x & 0x7fffffff, y & 0x7fffffff) >> 23, 1), 253);
        velocity = vector_scaled(vector_of(float_of(x), float_of(y)), float_of((254 - exponent) << 23));
        unscale = float_of(exponent << 23);
    }
    Motion motion = {vector_unit(velocity), LESSER(vector_length(velocity) * unscale, 0x1.fffffep127f)};
    return motion;
}

INLINE void observe_neighbours(const Focal *focal, bool is_sample, Tallies *tallies) {
    IN_WORLD const World *world = focal->world;
    mask filled = bundle_filled(focal->own);
    Gather observed = {SUMS_COUNT | SUMS_TERMS, .end_group = world->observed_groups, .may_pass_plan = true};
    real nearest2 = SPLAT(real, INFINITY);
    // A copy, because NVIDIA's compiler never finishes if a struct goes straight from global memory into the search.
    Reach reach = is_sample ? world->planned : world->sight;
    Totals totals = gather_within(focal, observed, reach, &nearest2);
    whole neighbours = CONVERT(whole, totals.exact[SUM_COUNT]);
    mask has_nearest = filled & (neighbours > 0);
    tally_add(tallies, TALLY_NEIGHBOURS, filled, neighbours);
    tally_raise(tallies, TALLY_MOST_NEIGHBOURS, filled, neighbours);
    tally_add(tallies, TALLY_NEAREST, has_nearest, to_whole(ROOT(CHOOSE(has_nearest, nearest2, 0.0f))));
    tally_count(tallies, TALLY_HAVE_NEAREST, has_nearest);
    if (is_sample || focal->group >= world->observed_groups || world_groups(world) == world->observed_groups) return;
    Gather others = {SUMS_COUNT, .first_group = world->observed_groups, .end_group = EVERY_GROUP, .is_lean = true,
                     .may_pass_plan = true};
    tally_count(tallies, TALLY_NEAR_UNOBSERVED, filled & (gather_within(focal, others, reach, 0).of[SUM_COUNT] > 0.0f));
}

INLINE void observe_first(const Focal *focal, bool is_sample, Tallies *tallies) {
    IN_WORLD const World *world = focal->world;
    mask filled = bundle_filled(focal->own);
    observe_neighbours(focal, is_sample, tallies);
    Motion motion = motion_of(focal);
    tally_count(tallies, TALLY_AGENTS, filled);
    tally_add_vector(tallies, TALLY_HEADING_X, filled, motion.heading);
    if (world->has_float_velocity) tally_raise(tallies, TALLY_FASTEST, filled, word_of(motion.speed));
    if (!world->has_float_velocity) tally_add(tallies, TALLY_SPEED, filled, to_whole(motion.speed));
    tally_add_position(tallies, TALLY_ROUGH_CENTRE, filled, focal->own->x, 0, world->torus_width);
    tally_add_position(tallies, TALLY_ROUGH_CENTRE + 2, filled, focal->own->y, 0, world->torus_height);
}

INLINE void observe_about_centre(const Focal *focal, ObservePass pass, Centre centre, Tallies *tallies) {
    IN_WORLD const World *world = focal->world;
    const Bundle *own = focal->own;
    mask filled = bundle_filled(own);
    if (pass.pass == PASS_CENTRE) {
        int fastest = (int)pass.totals[focal->group * pass.stride + TALLY_FASTEST];
        if (world->has_float_velocity)
            tally_add(tallies, TALLY_FLOAT_SPEED, filled, scaled_to(fastest, motion_of(focal).speed));
        tally_add_position(tallies, TALLY_FINE_CENTRE, filled, own->x, centre.x, world->torus_width);
        tally_add_position(tallies, TALLY_FINE_CENTRE + 2, filled, own->y, centre.y, world->torus_height);
    } else {
        Vector radius = vector_from(wrapped(own->x - centre.x, world->torus_width),
                                    wrapped(own->y - centre.y, world->torus_height));
        real turning = vector_cross(vector_unit(radius), motion_of(focal).heading);
        tally_add(tallies, TALLY_MILLING, filled, to_whole(turning * TALLY_UNIT));
    }
}

// Tallies a share of one group's agents. `focal` lacks only its bundle.
INLINE void observe_agents(Focal focal, Span share, ObservePass pass, Tallies *tallies) {
    Centre centre = centre_before(focal.world, pass);
    Bundle own;
    focal.own = &own;
    for (int first = share.begin; first < share.end; first = bundle_after(&own, share)) {
        own = bundle_take(focal.world, focal.flock->agents, first, share.end);
        if (pass.pass == PASS_NEIGHBOURS)
            observe_first(&focal, pass.is_sample, tallies);
        else
            observe_about_centre(&focal, pass, centre, tallies);
    }
}

#endif
