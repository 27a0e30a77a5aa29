#include "bench/measure.h"

#include "base/clock.h"
#include "base/memory.h"
#include "run/needs.h"
#include "run/pace.h"
#include "run/start.h"

#include <stdlib.h>
#include <string.h>

// A long warm-up is run once. Each pass repeats only its end, which lets the engine settle on a plan for the flocks.
enum { MOST_REPEATED_WARM_UP = 64 };

struct Trial {
    const Workload *workload;
    const Device *device;
    const Warner *warner;
    Progress *progress;
    Scenario *scenarios; // shallow copies of the workload's, each with its own seed
    State *states;       // where each pass starts
    WorldStart *worlds;
    size_t agents;        // in one world
    Agent *read_back;     // the whole batch
    int64_t warm_up_left; // from `states`
    Pace pace;            // kept from pass to pass, as it would be through a long run
    HashText hash;        // of the first pass; empty before it
};

typedef struct {
    size_t worlds;
    double bin_ms, flock_ms, neighbours; // sums
} Totals;

static bool check_room(const Trial *trial, Error *error) {
    size_t runs = trial->workload->runs;
    uint64_t agents = (uint64_t)trial->agents * runs;
    uint64_t own_bytes = 2 * agents * sizeof(Agent); // the states, and their copy as read back
    return engine_check_fits(trial->device, agents, runs, error) &&
           needs_check_host(agents, own_bytes + needs_engine_host_bytes(trial->device, agents), error);
}

static bool build_state(Trial *trial, size_t run, Pool *pool, Error *error) {
    Scenario *scenario = &trial->scenarios[run];
    *scenario = *trial->workload->scenario;
    scenario->seed += run;
    scenario->output.clusters = false;
    if (!start_prepare(scenario, run == 0 ? trial->warner : NULL, &trial->states[run], error)) return false;
    trial->agents = state_count(&trial->states[run]);
    return (run > 0 || check_room(trial, error)) && start_complete(scenario, pool, &trial->states[run], error);
}

static bool prepare(Trial *trial, Error *error) {
    size_t runs = trial->workload->runs;
    trial->scenarios = memory_allocate(runs, sizeof *trial->scenarios, error);
    trial->states = memory_allocate(runs, sizeof *trial->states, error);
    trial->worlds = memory_allocate(runs, sizeof *trial->worlds, error);
    Pool *pool = trial->scenarios && trial->states && trial->worlds ? pool_create(0, error) : NULL;
    if (!pool) return false;
    bool ok = true;
    for (size_t run = 0; ok && run < runs; run++) ok = build_state(trial, run, pool, error);
    pool_destroy(pool);
    trial->read_back = ok ? memory_allocate(runs * trial->agents, sizeof(Agent), error) : NULL;
    return trial->read_back != NULL;
}

Trial *trial_open(const Workload *workload, const Device *device, const Warner *warner, Progress *progress,
                  Error *error) {
    Trial *trial = memory_allocate(1, sizeof *trial, error);
    if (!trial) return NULL;
    *trial = (Trial){workload, device, warner, progress, .warm_up_left = workload->warm_up};
    if (prepare(trial, error)) return trial;
    trial_close(trial);
    return NULL;
}

void trial_close(Trial *trial) {
    for (size_t run = 0; trial->states && run < trial->workload->runs; run++) state_free(&trial->states[run]);
    free(trial->scenarios);
    free(trial->states);
    free(trial->worlds);
    free(trial->read_back);
    free(trial);
}

static bool load(Trial *trial, Engine *engine, const EngineSink *sink, Error *error) {
    for (size_t run = 0; run < trial->workload->runs; run++)
        trial->worlds[run] = start_world(&trial->scenarios[run], &trial->states[run]);
    return engine_load(engine, trial->worlds, trial->workload->runs, sink, error);
}

static bool advance(Trial *trial, Engine *engine, int64_t steps, Error *error) {
    for (int64_t done = 0; done < steps;)
        if (!pace_step(&trial->pace, engine, steps - done, &done, error)) return false;
    return engine_finish(engine, error);
}

static bool shorten_warm_up(Trial *trial, Engine *engine, Error *error) {
    int64_t steps = trial->warm_up_left - MOST_REPEATED_WARM_UP;
    if (steps <= 0) return true;
    if (!load(trial, engine, NULL, error) || !advance(trial, engine, steps, error)) return false;
    if (!engine_read(engine, trial->read_back, error)) return false;
    for (size_t run = 0; run < trial->workload->runs; run++) {
        memcpy(trial->states[run].agents, trial->read_back + run * trial->agents, trial->agents * sizeof(Agent));
        trial->states[run].step += steps;
    }
    trial->warm_up_left -= steps;
    return true;
}

// The hash of a batch is the sum of its runs' hashes, so a lone run keeps the one that `boids run` prints.
static bool check_hash(Trial *trial, Engine *engine, Error *error) {
    if (!engine_read(engine, trial->read_back, error)) return false;
    uint64_t sum = 0;
    for (size_t run = 0; run < trial->workload->runs; run++) {
        State last = trial->states[run];
        last.agents = trial->read_back + run * trial->agents;
        sum += state_hash(&last);
    }
    HashText hash = hash_text(sum);
    if (!*trial->hash.text) trial->hash = hash;
    if (strcmp(hash.text, trial->hash.text) == 0) return true;
    return error_set(error, ERROR_MISMATCH, "rejected: its hash is %s, but the workload's first pass gave %s",
                     hash.text, trial->hash.text);
}

static void add_timing(void *context, StepTiming timing) {
    Totals *totals = context;
    totals->bin_ms += timing.bin_ms;
    totals->flock_ms += timing.flock_ms;
}

static void add_observation(void *context, int64_t steps_taken, const Observation *worlds) {
    (void)steps_taken;
    Totals *totals = context;
    for (size_t i = 0; i < totals->worlds; i++) totals->neighbours += worlds[i].value[OBSERVABLE_MEAN_NEIGHBOURS];
}

// Runs first, so that it also compiles the kernels and wakes the device.
static bool profile_pass(Trial *trial, Engine *engine, Result *result, Error *error) {
    Totals totals = {.worlds = result->runs};
    EngineSink sink = {add_timing, add_observation, &totals};
    if (!load(trial, engine, &sink, error) || !advance(trial, engine, trial->warm_up_left, error)) return false;
    totals.bin_ms = totals.flock_ms = 0;
    if (!advance(trial, engine, result->steps, error)) return false;
    engine_describe(engine, result->plan, sizeof result->plan);
    result->device_bytes = engine_bytes(engine);
    result->bin_ms = totals.bin_ms / (double)result->steps;
    result->flock_ms = totals.flock_ms / (double)result->steps;
    if (!engine_observe(engine, error) || !check_hash(trial, engine, error)) return false;
    result->mean_neighbours = totals.neighbours / (double)result->runs;
    return true;
}

static bool timed_pass(Trial *trial, Engine *engine, Result *result, Error *error) {
    double began = clock_seconds();
    if (!load(trial, engine, NULL, error) || !engine_finish(engine, error)) return false;
    double loaded = clock_seconds();
    if (!advance(trial, engine, trial->warm_up_left, error)) return false;
    double warmed = clock_seconds();
    if (!advance(trial, engine, result->steps, error)) return false;
    bool whole = result->runs > 1;
    if (whole && !engine_read(engine, trial->read_back, error)) return false;
    double seconds = clock_seconds() - warmed + (whole ? loaded - began : 0);
    result->ms_per_step.value[result->ms_per_step.count++] = seconds * 1e3 / (double)result->steps;
    return true;
}

static bool run_passes(Trial *trial, Engine *engine, size_t repeats, Result *result, Error *error) {
    if (!shorten_warm_up(trial, engine, error) || !profile_pass(trial, engine, result, error)) return false;
    ResultLabel label = result_label(result);
    progress_begin(trial->progress, "repeats", 0, repeats, label.text);
    bool ok = true;
    for (size_t repeat = 0; ok && repeat < repeats; repeat++) {
        ok = timed_pass(trial, engine, result, error);
        progress_update(trial->progress, repeat + 1);
    }
    progress_end(trial->progress);
    return ok && check_hash(trial, engine, error);
}

bool trial_measure(Trial *trial, const Variant *variant, size_t repeats, Result *result, Error *error) {
    const Workload *workload = trial->workload;
    *result = (Result){.scaling = workload->scaling,
                       .agents = trial->agents * workload->runs,
                       .runs = workload->runs,
                       .warm_up = workload->warm_up,
                       .steps = workload->scenario->steps,
                       .perception = model_perception(&workload->scenario->model)};
    memcpy(result->workload, workload->name, sizeof result->workload);
    memcpy(result->variant, variant->text, sizeof result->variant);

    trial->pace = (Pace){0};
    Engine *engine = engine_open(trial->device, &variant->options, trial->warner, error);
    bool ok = engine && run_passes(trial, engine, repeats, result, error);
    if (engine) engine_close(engine);
    result->hash = trial->hash;
    return ok || error_prefix(error, "%s", result_label(result).text);
}
