#include "engine/host/lanes.h"
#include "support/devices.h"
#include "support/planted.h"
#include "support/scenarios.h"

#include <stdlib.h>

// The tests that try every walk use the default model, whose variants the suite "walks" compiles in any case.
Test(verify_command, every_walk_agrees_and_ends_on_the_hash_of_a_run) {
    scratch_write_json("flock.json", "{'world': {'width': 400, 'height': 400}, 'agents': {'prey': 90, 'predators': 3},"
                                     " 'timeline': [{'step': 5, 'over': 50, 'set': {'model.alignment': 0}}]}");
    Outcome outcome = SUCCEEDS("verify", "flock.json", "--steps", "40", "--device", "cpu", "--json");
    const char *hash = hash_of(SUCCEEDS("run", "flock.json", "--steps", "40", "--no-output", "--json"));
    const struct {
        const char *walk, *search;
    } ways[] = {{"auto", "host walk"},
                {"all-pairs", "all pairs"},
                {"auto", "vector walk"},
                {"gpu", "gpu walk,"},
                {"vector", "vector walk,"},
                {"gpu", "gpu walk with rim"},
                {"gpu", "gpu walk in teams"},
                {"vector", "vector walk with rim"},
                {"gpu", "gpu walk of a batch,"},
                {"gpu", "gpu walk of a batch with rim"},
                {"auto", "host walk,"},
                {"auto", host_widest_lanes() >= 8 ? "in 8 lanes" : NULL},
                {"auto", host_widest_lanes() >= 16 ? "in 16 lanes" : NULL},
                {"auto", "with rim"},
                {"gpu", "in local memory,"},
                {"gpu", "in local memory of a batch"},
                {"gpu", "(fused sort)"},
                {"gpu", "gpu walk (persistent)"},
                {"gpu", "gpu walk in teams of a batch (persistent)"}};
    for (int i = 0; i < (int)(sizeof ways / sizeof *ways); i++) {
        cr_assert_str_eq(outcome_text(outcome, scratch_format("trials.%d.walk", i)), ways[i].walk);
        cr_assert_str_eq(outcome_text(outcome, scratch_format("trials.%d.verdict", i)),
                         ways[i].search ? "same" : "skipped");
        if (!ways[i].search) continue;
        ASSERT_CONTAINS(outcome_text(outcome, scratch_format("trials.%d.search", i)), ways[i].search);
        cr_assert_str_eq(outcome_text(outcome, scratch_format("trials.%d.state_hash", i)), hash);
    }
}

// The seed says which variant has the fault: 100, and 1 more with prefix sums, 2 more by value, and 4, 8 or 12 more in
// the GPU search alone, in teams or in local memory; and 16 more in the persistent kernel.
static const char PLANT_BY_VARIANT[] = "own.x += focal.world->seed == 100 + focal.world->uses_prefix_sums\n"
                                       "#ifdef WORLD_BY_VALUE\n + 2\n#endif\n"
                                       "#ifdef SCAN_GROUP\n + 16\n#endif\n"
                                       "#if defined(FLOCK_IS_LOCAL)\n + 12\n"
                                       "#elif defined(TEAM_BITS)\n + 8\n"
                                       "#elif defined(GROUP_SIZE)\n + 4\n#endif\n ? 1 : 0";

Test(verify_command, a_fault_in_any_one_variant_is_exit_3_on_the_demo) {
    if (!getenv("BOIDS_SLOW_TESTS")) cr_skip_test("it compiles every variant anew; set BOIDS_SLOW_TESTS");
    const struct {
        const char *seed, *search;
    } faults[] = {{"100", "vector walk,"},
                  {"101", "vector walk with rim"},
                  {"104", "gpu walk of a batch,"},
                  {"105", "gpu walk of a batch with rim"},
                  {"106", "gpu walk,"},
                  {"107", "gpu walk with rim"},
                  {"108", "gpu walk in teams"},
                  {"112", "gpu walk in local memory of a batch"},
                  {"114", "gpu walk in local memory,"},
                  {"122", "gpu walk (persistent)"},
                  {"124", "gpu walk in teams of a batch (persistent)"},
                  {"99", NULL}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        Launch launch = planted_launch(PLANT_BY_VARIANT, NULL,
                                       WORDS("verify", "configs/demo.json", "--steps", "2", "--seed", faults[i].seed,
                                             "--device", device_under_test()));
        launch.folder = NULL;
        Outcome outcome = program_run(launch);
        outcome_expect_error(outcome, faults[i].search ? 3 : 0, faults[i].search ? faults[i].search : "");
    }
}

Test(verify_command, names_the_first_step_and_agent_that_differ) {
    // Lone agents that coast along x: the second passes 2.8 at step 12, in the middle of a stride.
    scratch_write("lone.csv", "x,y,vx,vy,species\n100,100,0.25,0,prey\n1,200,0.25,0,prey\n300,10,0,0,predator\n");
    const char *text = "{'steps': 20, 'world': {'width': 400, 'height': 400}, 'agents': {'file': 'lone.csv'},"
                       " 'model': {'max_speed': 0.25}}";
    scratch_write_json("lone.json", text);
    const char *skew = scratch_format("OPENCL_SKEW=1:%.0f", 2.8 / scenario_from(text)->quanta.position);
    Outcome outcome =
        run_with_tool("opencl_faults", skew, NULL, WORDS("verify", "lone.json", "--device", "cpu", "--json"));
    outcome_expect_error(outcome, 3, "at step 12, agent 1 ");
    cr_assert(outcome_number(outcome, "trials.4.step") == 12 && outcome_number(outcome, "trials.4.agent") == 1);
    cr_assert_str_eq(outcome_text(outcome, "trials.1.verdict"), "same");
    cr_assert_eq(outcome_number(outcome, "trials.1.steps"), 20);
}

Test(verify_command, a_device_that_fails_is_exit_1) {
    write_noisy_scenario("noisy.json", "{'prey': 10}", 40);
    Outcome outcome = run_with_tool("opencl_faults", "OPENCL_FAIL=clEnqueueNDRangeKernel:1", NULL,
                                    WORDS("verify", "noisy.json", "--device", "cpu"));
    outcome_expect_error(outcome, 1, "failed: ");
    ASSERT_CONTAINS(outcome.out, "all-pairs");
}

Test(verify_command, says_when_all_pairs_cost_too_much) {
    scratch_write_json("many.json", "{'steps': 1, 'agents': {'prey': 70000}, 'world': {'width': 2e4, 'height': 2e4}}");
    ASSERT_CONTAINS(SUCCEEDS("verify", "many.json", "--device", "host").out, "too many agents for all pairs");
}

static void write_failing_at_step_7(void) {
    scratch_write_json("s.json", "{'steps': 9, 'agents': {'count': 4}, 'model': {'source': ['age = state(0)',"
                                 "'next.age = age + 0.5', 'next.velocity = velocity * sqrt(6 - step)']}}");
}

Test(verify_command, a_fault_that_every_walk_meets_is_exit_1) {
    write_failing_at_step_7();
    Outcome outcome = IN_SCRATCH("verify", "s.json", "--device", "host");
    outcome_expect_error(outcome, 1, "No device differs up to that step");
    ASSERT_CONTAINS(outcome.err, "step 7");
}

Test(verify_command, names_a_state_variable_that_differs) {
    if (!getenv("BOIDS_SLOW_TESTS")) cr_skip_test("it compiles the rules for every walk; set BOIDS_SLOW_TESTS");
    write_failing_at_step_7();
    // No x is as large as the bits of 2.0f, which the first age reaches at step 4. The tool then changes the fourth.
    Outcome outcome =
        run_with_tool("opencl_faults", "OPENCL_SKEW=0:1073741824", NULL, WORDS("verify", "s.json", "--device", "cpu"));
    outcome_expect_error(outcome, 3, "at step 4, agent 3 has age = 2.00000024, not 2 ");
}
