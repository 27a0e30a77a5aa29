// The host engine against the float64 reference. Every other walk is held to the host's bits in tests/engine/.
#include "random_specimen.h"
#include "reference.h"

#include <criterion/criterion.h>

enum { WORLDS = 200 };

static void check_steps(ModelKind kind) {
    Engine *engine = specimen_engine("host", (EngineOptions){.threads = 1});
    Tally tally = {0};
    for (uint32_t seed = 0; seed < WORLDS; seed++) {
        Specimen specimen = random_specimen(kind, seed);
        reference_follow(engine, &specimen, RANDOM_SPECIMEN_STEPS, &tally);
        specimen_free(&specimen);
    }
    engine_close(engine);
    cr_expect_gt(tally.compared, (size_t)100 * WORLDS);
    cr_expect_leq(100 * tally.doubtful, tally.compared, "%zu of %zu agents were skipped", tally.doubtful,
                  tally.compared);
}

Test(random_worlds, boids_steps_as_the_reference_does) {
    check_steps(MODEL_BOIDS);
}

Test(random_worlds, reynolds_steps_as_the_reference_does) {
    check_steps(MODEL_REYNOLDS);
}

Test(random_worlds, vicsek_steps_as_the_reference_does) {
    check_steps(MODEL_VICSEK);
}

Test(random_worlds, couzin_steps_as_the_reference_does) {
    check_steps(MODEL_COUZIN);
}

Test(random_worlds, observables_match_their_definitions) {
    Engine *engine = specimen_engine("host", (EngineOptions){.threads = 1});
    Tally tally = {0};
    for (uint32_t seed = 0; seed < 2 * WORLDS; seed++) {
        Specimen specimen = random_specimen((ModelKind)(seed % MODEL_COUNT), seed);
        specimen.step += seed % RANDOM_SPECIMEN_STEPS;
        reference_expect_observed(engine, &specimen, &tally);
        specimen_free(&specimen);
    }
    engine_close(engine);
    cr_expect_leq(50 * tally.doubtful, tally.compared, "%zu of %zu worlds were skipped", tally.doubtful,
                  tally.compared);
}
