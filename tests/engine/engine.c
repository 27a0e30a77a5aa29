// The engine's contract: what it reports, what it costs in memory, and what it refuses.
#include "engine/trial.h"
#include "support/devices.h"
#include "support/program.h"

static Engine *open_on(const char *request, EngineOptions options, Error *error) {
    Device device;
    cr_assert(device_choose(request, &device, error), "%s", error->message);
    return engine_open(&device, &options, NULL, error);
}

typedef struct {
    int timings, observations;
    int64_t observed_at[4];
} Heard;

static void hear_timing(void *context, StepTiming timing) {
    cr_assert(timing.bin_ms >= 0 && timing.flock_ms >= 0 && timing.step_ms == timing.bin_ms + timing.flock_ms);
    ((Heard *)context)->timings++;
}

static void hear_observation(void *context, int64_t steps_taken, const Observation *worlds) {
    (void)worlds;
    Heard *heard = context;
    cr_assert_geq(heard->timings, steps_taken, "the steps before an observation are timed before it arrives");
    heard->observed_at[heard->observations++] = steps_taken;
}

// More steps than the queue has places, with and without agents.
Test(engine, every_step_is_timed_once_and_results_arrive_in_order) {
    for (int i = 0; i < 4; i++) {
        WorldStart world = trial_world(scratch_format("{'agents': {'prey': %d}}", i % 2 * 9));
        Heard heard = {0};
        EngineSink sink = {hear_timing, hear_observation, &heard};
        Error error = {0};
        Engine *engine = open_on(i < 2 ? "host" : device_under_test(), (EngineOptions){0}, &error);
        cr_assert(engine && engine_load(engine, &world, 1, &sink, &error) && engine_observe(engine, &error) &&
                      engine_step(engine, 1100, &error) && engine_observe(engine, &error) &&
                      engine_step(engine, 3, &error) && engine_finish(engine, &error),
                  "%s", error.message);
        cr_expect(heard.timings == 1103 && heard.observations == 2);
        cr_expect(heard.observed_at[0] == 0 && heard.observed_at[1] == 1100);
        engine_close(engine);
    }
}

Test(engine, memory_follows_the_agents_and_not_the_area) {
    for (int i = 0; i < 6; i++) {
        EngineOptions options = i < 4 ? (EngineOptions){0}
                                      : (EngineOptions){.walk = WALK_GPU, .fused_sort = CHOICE_ON, .never_steps = true};
        int prey = i % 2 ? 20000 : 100;
        WorldStart world =
            trial_world(scratch_format("{'world': {'width': 1e6, 'height': 1e6}, 'agents': {'prey': %d}}", prey));
        Error error = {0};
        Engine *engine = open_on(i < 2 ? "host" : device_under_test(), options, &error);
        cr_assert(engine && engine_load(engine, &world, 1, NULL, &error), "%s", error.message);
        cr_expect_geq(engine_bytes(engine), 2 * sizeof(Agent) * (size_t)prey);
        cr_expect_leq(engine_bytes(engine), engine_estimate_bytes((uint64_t)prey, 0));
        engine_close(engine);
    }
}

Test(engine, a_batch_of_two_models_is_refused) {
    WorldStart worlds[] = {trial_world("{}"), trial_world("{'model': {'name': 'reynolds'}}")};
    Error error = {0};
    Engine *engine = open_on("host", (EngineOptions){0}, &error);
    cr_assert_not(engine_load(engine, worlds, 2, NULL, &error));
    ASSERT_CONTAINS(error.message, "share a model");
    engine_close(engine);
}

Test(engine, options_that_make_no_sense_are_refused) {
    Error error = {0};
    cr_assert_null(open_on("host", (EngineOptions){.walk = WALK_GPU}, &error));
    ASSERT_CONTAINS(error.message, "OpenCL device");
    cr_assert_null(open_on("host", (EngineOptions){.group_size = 48}, &error));
    ASSERT_CONTAINS(error.message, "power of two");
    cr_assert_null(open_on("host", (EngineOptions){.persistent = CHOICE_ON, .fused_sort = CHOICE_OFF}, &error));
    ASSERT_CONTAINS(error.message, "needs the fused sort");
    cr_assert_null(open_on("host", (EngineOptions){.team_size = 16}, &error));
    cr_assert_eq(error.kind, ERROR_INPUT);
}
