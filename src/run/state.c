#include "run/state.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

void state_free(State *state) {
    free(state->agents);
    free(state->rows);
    *state = (State){0};
}

// A bijection in which every input bit reaches every output bit: the finaliser of SplitMix64.
static uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31);
}

static uint64_t joined(int low, int high) {
    return (uint64_t)(uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

// A sum of one term for each agent, so the order of visiting does not matter and the terms do not wait for each other.
uint64_t state_hash(const State *state) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t sum = 0;
    for (size_t i = 0; i < state_count(state); i++) {
        Agent agent = state->agents[i];
        uint64_t identity = 2 * (uint64_t)state_row(state, i) + (i < state->prey ? 1 : 2);
        sum += scramble(scramble(identity * golden_ratio + joined(agent.x, agent.y)) + joined(agent.vx, agent.vy));
    }
    uint64_t scale = joined(ilogb(state->quanta.position), ilogb(state->quanta.velocity));
    return scramble(sum + scramble(scale + golden_ratio));
}

// The largest float that is below the side, both as written and as a reader would round it to float32.
static float last_inside(double side) {
    return nextafterf((float)side, 0);
}

static float held_to(double value, float most) {
    return (float)value < most ? (float)value : most;
}

double state_velocity_unit(const State *state, const Scenario *scenario) {
    bool stores_heading = model_has_constant_speed(scenario->model.kind);
    return state->quanta.velocity * (stores_heading ? scenario_model_at(scenario, state->step).speed : 1);
}

void state_to_frame(const State *state, const Scenario *scenario, float *positions, float *velocities) {
    double length = state->quanta.position, speed = state_velocity_unit(state, scenario);
    float most_x = last_inside(scenario->width), most_y = last_inside(scenario->height);
    for (size_t i = 0; i < state_count(state); i++) {
        Agent agent = state->agents[i];
        size_t at = 2 * state_row(state, i);
        positions[at] = held_to(agent.x * length, most_x);
        positions[at + 1] = held_to(agent.y * length, most_y);
        velocities[at] = (float)(agent.vx * speed);
        velocities[at + 1] = (float)(agent.vy * speed);
    }
}

void state_to_species(const State *state, uint8_t *species) {
    for (size_t i = 0; i < state_count(state); i++) species[state_row(state, i)] = i < state->prey ? 0 : 1;
}

void state_to_rows(const State *state, Agent *rows) {
    for (size_t i = 0; i < state_count(state); i++) rows[state_row(state, i)] = state->agents[i];
}

static bool put_prey_first(State *state, const uint8_t *species, Error *error) {
    size_t count = state_count(state);
    state->rows = memory_allocate(count, sizeof *state->rows, error);
    Agent *sorted = state->rows ? memory_allocate(count, sizeof *sorted, error) : NULL;
    if (!sorted) {
        state_free(state);
        return false;
    }
    size_t next_prey = 0, next_predator = state->prey;
    for (size_t row = 0; row < count; row++) {
        size_t index = species[row] ? next_predator++ : next_prey++;
        sorted[index] = state->agents[row];
        state->rows[index] = (uint32_t)row;
    }
    free(state->agents);
    state->agents = sorted;
    return true;
}

bool state_from_rows(State *state, Agent *rows, const uint8_t *species, size_t count, Error *error) {
    *state = (State){.agents = rows};
    bool mixed = false;
    for (size_t row = 0; row < count; row++) {
        if (species && species[row]) {
            state->predators++;
        } else {
            state->prey++;
            mixed = mixed || state->predators > 0;
        }
    }
    return !species || !mixed || put_prey_first(state, species, error);
}
