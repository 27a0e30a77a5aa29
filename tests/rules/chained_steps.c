// Worlds of a rules file that take many steps in one launch.
#include "rules/stepping.h"
#include "support/devices.h"
#include "support/program.h"

static void expect_groups_state_and_removal_exact(EngineOptions options, const char *way) {
    if (!stepping_is_thorough() && !getenv("BOIDS_TEST_DEVICE"))
        cr_skip_test("it compiles the rules; set BOIDS_SLOW_TESTS");
    Stepped start = stepping_start_from(
        "{'world': {'width': 12, 'height': 9, 'boundary': 'channel'}, 'model': {'rules': 'sketch.rules'},"
        " 'agents': {'groups': [{'name': 'slow', 'count': 170}, {'name': 'fast', 'count': 33, 'model': {'pace': "
        "0.4}}]}}",
        "pace = param(0.1)\n"
        "load = state(0)\n"
        "next.load = load + 0.1 * mean(o.load + 1 for o in within(1))\n"
        "next.velocity = pace * unit(velocity + sum(o.velocity for o in within(1)) + polar(uniform(0, 7)))\n"
        "next.alive = load < uniform(1, 30)\n");
    Engine *reference = stepping_engine(WAY_ALL_PAIRS, (EngineOptions){0});
    Engine *chained = stepping_engine(WAY_GPU, options);
    Stepped expected = stepping_run(reference, &start, 20), found = stepping_run(chained, &start, 20);
    char description[128];
    engine_describe(chained, description, sizeof description);
    ASSERT_CONTAINS(description, way);
    cr_assert(expected.means[0].alive > 20 && expected.means[0].alive < 200, "%g live", expected.means[0].alive);
    const char *difference = stepping_difference(&expected, &found);
    cr_assert_null(difference, "%s", difference);
    engine_close(reference);
    engine_close(chained);
}

Test(rules_chained_steps, a_resident_world_equals_all_pairs) {
    expect_groups_state_and_removal_exact((EngineOptions){.resident = CHOICE_ON, .rim = CHOICE_OFF}, "in local memory");
}

Test(rules_chained_steps, the_persistent_kernel_equals_all_pairs) {
    if (!device_under_test_can_persist()) cr_skip_test("this GPU takes no persistent kernel");
    expect_groups_state_and_removal_exact(
        (EngineOptions){.resident = CHOICE_OFF, .persistent = CHOICE_ON, .rim = CHOICE_OFF}, "persistent");
}
