#include "bench/duel.h"

#include "bench/contender.h"

#include <string.h>

enum { OLD, NEW, SIDES };

typedef struct {
    Result tallies[SIDES];
    Device device;
} Score;

// Adds one sample to each tally.
static bool play_round(const Duel *duel, const char *workload, const Gate *gate, Score *score, Error *error) {
    Result *tallies = score->tallies;
    Results results[SIDES] = {0};
    size_t round = tallies[OLD].ms_per_step.count;
    bool ok = true;
    for (size_t turn = 0; ok && turn < SIDES; turn++) {
        size_t side = (round + turn) % SIDES; // each goes first in every other round
        ok = contender_bench(duel->programs[side], duel->options, workload, &results[side], error);
    }
    ok = ok && gate_check_devices(gate, &results[OLD], &results[NEW], error);
    for (size_t side = 0; ok && side < SIDES; side++) {
        const Result *result = &results[side].items[0];
        Samples samples = tallies[side].ms_per_step;
        samples.value[samples.count++] = samples_least(&result->ms_per_step);
        tallies[side] = *result;
        tallies[side].ms_per_step = samples;
    }
    score->device = results[NEW].device;
    for (size_t side = 0; side < SIDES; side++) results_free(&results[side]);
    return ok;
}

static bool play(const Duel *duel, const char *workload, const Gate *gate, Score *score, Error *error) {
    const Result *tallies = score->tallies;
    for (size_t round = 1; round <= duel->most_rounds; round++) {
        if (!play_round(duel, workload, gate, score, error)) return false;
        if (gate->hash_only || strcmp(tallies[OLD].hash.text, tallies[NEW].hash.text) != 0) break;
        Ratio ratio;
        if (!ratio_of_paired(&tallies[OLD].ms_per_step, &tallies[NEW].ms_per_step, &ratio, error)) return false;
        if (gate_is_settled(ratio, gate->threshold)) break;
        progress_update(duel->progress, round);
    }
    return true;
}

bool duel_run(const Duel *duel, const char *workload, Gate *gate, Device *device, Error *error) {
    Score score = {0};
    progress_begin(duel->progress, "rounds", 0, duel->most_rounds, workload);
    bool ok = play(duel, workload, gate, &score, error);
    progress_end(duel->progress);
    *device = score.device;
    return ok && gate_add(gate, &score.tallies[OLD], &score.tallies[NEW], true, error);
}
