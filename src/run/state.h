// The exact state of one world, its hash, and its values in the user's units.
//
// The engine wants prey first, while a user's file may mix the species. An agent's place in the user's order is its
// row; within a species the two orders agree. Everything that leaves the program is in rows.
#ifndef RUN_STATE_H
#define RUN_STATE_H

#include "scenario/scenario.h"

typedef struct {
    Agent *agents; // prey, then predators
    uint32_t prey, predators;
    uint32_t *rows; // the row of each of `agents`, or NULL when that is its index
    int64_t step;
    Quanta quanta;
} State;

void state_free(State *state);

static inline size_t state_count(const State *state) {
    return (size_t)state->prey + state->predators;
}

static inline size_t state_row(const State *state, size_t index) {
    return state->rows ? state->rows[index] : index;
}

// Covers the quanta and each row's species, position and velocity. It is the same on every machine.
uint64_t state_hash(const State *state);

// The speed that one stored unit of velocity stands for. For a heading, that follows the speed at the state's step.
double state_velocity_unit(const State *state, const Scenario *scenario);

// Fills two [rows][2] arrays in the user's units. Positions stay below the sides.
void state_to_frame(const State *state, const Scenario *scenario, float *positions, float *velocities);

// Fills one byte for each row: 0 for prey, 1 for a predator.
void state_to_species(const State *state, uint8_t *species);

// Copies the agents out in rows.
void state_to_rows(const State *state, Agent *rows);

// Makes a state of `count` agents that are in rows. It takes over `rows`, also on failure. NULL species means all prey.
bool state_from_rows(State *state, Agent *rows, const uint8_t *species, size_t count, Error *error);

#endif
