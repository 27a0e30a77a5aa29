// All that the header of a rules file calls. src/rules/emit.c writes that header, and defines its sizes first.
#ifndef KERNELS_FORMULAS_H
#define KERNELS_FORMULAS_H

#include "kernels/core/status.h"
#include "kernels/search/everyone.h"
#include "kernels/search/nearest.h"
#include "kernels/search/scene.h"

INLINE whole focal_word(const Focal *focal, int slot) {
    return bundle_word(focal->own, focal->flock, slot);
}

INLINE Random focal_draw(const Focal *focal, uint32_t stream) {
    return formula_draw(focal->world->seed, CONVERT(bits, focal_ids(focal)), focal_step(focal), stream);
}

INLINE whole pair_word(const Focal *focal, Pair pair, int slot) {
    if (slot < AGENT_WORDS) return slot == 0 ? pair.vx : pair.vy;
    return SPLAT(whole, (focal->flock->columns + column_start(focal->flock->layout, slot))[pair.index]);
}

INLINE whole pair_id(const Focal *focal, Pair pair) {
    return numbered_in(focal->world, SPLAT(whole, focal->flock->ids[pair.index]));
}

INLINE real pair_distance(Pair pair) {
    return CHOOSE(pair.distance2 == 0.0f, 0.0f, bounded_root(HIGHER(pair.distance2, 0x1p-100f)));
}

#define EACH_OBSTACLE(focal, listing)                                                                                  \
    for (int listing = obstacles_of(focal).begin, end = obstacles_of(focal).end; listing < end; listing++)

INLINE Span obstacles_of(const Focal *focal) {
    return obstacles_near(focal->world, focal->flock, focal->own->first_x, focal->own->first_y);
}

INLINE Surface focal_surface(const Focal *focal, int listing) {
    return obstacle_surface(focal->world, obstacle_at(focal->world, focal->flock, listing), focal->own->x,
                            focal->own->y);
}

// Obstacles and goals rank by distance, and then by their place in the scenario.
INLINE Rank landmark_rank(real distance, int number) {
    Rank rank = {CONVERT(wide, ordered_bits(distance)), SPLAT(whole, number)};
    return rank;
}

// A stored term that has more bits than this is no use to 32-bit sums. Its world then works out every term for each
// pair.
#define STORED_BITS_MOST 26

INLINE whole stored_term(real value, whole *largest) {
    real scaled = value * PER_RESOLUTION;
    mask fits = ABSOLUTE(scaled) < (float)(1 << STORED_BITS_MOST);
    whole term = to_whole(CHOOSE(fits, scaled, 0.0f));
    *largest = GREATER(*largest, CHOOSE(fits, GREATER(term, -term), 1 << STORED_BITS_MOST));
    return term;
}

INLINE int stored_bits(const Focal *focal, uint64_t steps_taken) {
    GLOBAL int *word = &focal->status[STATUS_STORED_BITS + steps_taken % 2];
#ifdef FLOCK_IS_LOCAL
    return SHARED_READ(word); // an earlier step of this launch has raised it, behind the cache
#else
    return *word; // in the persistent kernel, taking a ticket has emptied the cache
#endif
}

// Raises the bits of the state after so many steps. They are never fewer than in the state before, so it is enough if
// those who have more say so, and the first agent of each group carries the old number over.
INLINE void note_stored(const Focal *focal, whole largest, uint64_t steps_taken) {
    int before = stored_bits(focal, steps_taken + 1), bits = 32 - clz(lanes_most(largest));
    if (bits > before || focal->own->first == world_layer(focal->world, focal->group)->first)
        SHARED_RAISE(&focal->status[STATUS_STORED_BITS + steps_taken % 2], max(bits, before));
}

// The stored terms that a 32-bit sum can take, or 0 if some could not be stored.
INLINE int stored_room(const Focal *focal) {
    int bits = stored_bits(focal, focal->steps_taken);
    return bits > STORED_BITS_MOST ? 0 : (INT_MAX >> bits) - 1;
}

// Returns where there is none.
INLINE mask note_faults(const Focal *focal, real fault) {
    mask has_fault = bundle_filled(focal->own) & (fault != 0.0f);
    if (RARELY(any_lane(has_fault))) {
        Lanes faults = {to_whole(CHOOSE(has_fault, fault, 0.0f))}, ids = {focal_ids(focal)};
        NO_UNROLL for (int lane = 0; lane < LANES; lane++) {
            if (faults.lane[lane])
                status_note_fault(focal->status, focal->steps_taken, faults.lane[lane], ids.lane[lane]);
        }
    }
    return fault == 0.0f;
}

// An agent that does not go on may have any values. It stays where it is, at rest.
INLINE Mover move_by(const Focal *focal, mask goes_on, Vector velocity, Vector move) {
    Vector rest = vector_splat(0.0f, 0.0f);
    Mover mover = {focal->own->x, focal->own->y, vector_choose(goes_on, velocity, rest)};
    return boundary_move(focal->world, mover,
                         vector_times(vector_choose(goes_on, move, rest), focal->world->travel_scale));
}

#endif
