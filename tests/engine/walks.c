// Every fast path equals all-pairs, bit for bit, in state and in observables.
#include "base/memory.h"
#include "engine/host/lanes.h"
#include "engine/plan.h"
#include "engine/trial.h"
#include "support/devices.h"
#include "support/program.h"

#include <stdlib.h>

#define RIM .rim = CHOICE_ON, .rows_per_radius = 5, .columns_per_radius = 9

// Each name is how the engine's description of that way begins.
static const Way HOST_WAYS[] = {
    {"host walk", {0}},
    {"host walk", {.threads = 3, RIM}},
    {"host walk", {.threads = 1, .rows_per_radius = 0.3, .columns_per_radius = 0.7}},
    {"host walk", {.lanes = 1}},
    {"host walk", {.lanes = 1, RIM}},
    {"host walk in 8 lanes", {.lanes = 8}},
    {"host walk in 8 lanes", {.lanes = 8, RIM}},
    {"host walk in 16 lanes", {.lanes = 16}},
};

static const Way OPENCL_WAYS[] = {
    {"vector walk", {.walk = WALK_VECTOR}},
    {"vector walk", {.walk = WALK_VECTOR, RIM}},
    {"gpu walk", {.walk = WALK_GPU, .team_size = 1}},
    {"gpu walk", {.walk = WALK_GPU, .team_size = 1, .fused_sort = CHOICE_ON}},
};

static const Way MORE_GPU_WAYS[] = {
    {"gpu walk", {.walk = WALK_GPU, RIM}},
    {"gpu walk in teams", {.walk = WALK_GPU, .team_size = 4}},
};

static const Way RESIDENT_WAY = {"gpu walk in local memory",
                                 {.walk = WALK_GPU, .rim = CHOICE_OFF, .resident = CHOICE_ON}};

static const Way PERSISTENT_WAYS[] = {
    {"gpu walk in teams", {.walk = WALK_GPU, .team_size = 2, .rim = CHOICE_OFF, .persistent = CHOICE_ON}},
    {"gpu walk", {.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_OFF, .persistent = CHOICE_ON}},
};

// Whether the ways that ask for prefix sums must get them. A folded grid and some models allow none.
typedef enum { RIM_RUNS, RIM_IS_DECLINED, RIM_MAY_RUN } Rim;

static void expect_way(Trial trial, Ending expected, Way way, Rim rim) {
    if (way.options.lanes > host_widest_lanes()) return;
    if (way.options.persistent == CHOICE_ON && !device_under_test_can_persist()) return;
    Ending found = trial_run(trial, way);
    const char *ran = found.description;
    cr_assert(strstr(ran, way.name) == ran, "%s ran in place of %s", ran, way.name);
    const char *variant = ran + strlen(way.name);
    bool has_lanes_of_choice = way.options.walk == WALK_AUTO && !way.options.lanes;
    cr_assert(has_lanes_of_choice || !strstr(variant, " in "), "%s ran in place of %s", ran, way.name);
    if (way.options.rim == CHOICE_ON && rim != RIM_MAY_RUN)
        cr_assert_eq(strstr(variant, "with rim") != NULL, rim == RIM_RUNS, "%s", ran);
    bool is_small = plan_cell_capacity((int)trial.worlds->counts.all) <= FUSED_CELLS_MOST;
    bool is_fused = way.options.fused_sort == CHOICE_ON && is_small;
    cr_assert_eq(strstr(variant, "fused sort") != NULL, is_fused, "%s", ran);
    bool is_persistent = way.options.persistent == CHOICE_ON && is_small;
    cr_assert_eq(strstr(variant, "persistent") != NULL, is_persistent, "%s", ran);
    trial_expect_same(trial, expected, found, ran);
}

#define EXPECT_WAYS(trial, ways, rim) expect_ways(trial, ways, COUNT_OF(ways), rim)

static void expect_ways(Trial trial, const Way *ways, size_t count, Rim rim) {
    Ending expected = trial_run(trial, ALL_PAIRS);
    cr_assert_str_eq(expected.description, "all pairs");
    for (size_t i = 0; i < count; i++) expect_way(trial, expected, ways[i], rim);
}

// Each of these, and each size of resident world, is a program of its own, which takes seconds to compile.
static void expect_chained_steps_if_thorough(Trial trial) {
    if (!getenv("BOIDS_SLOW_TESTS")) return;
    expect_ways(trial, &RESIDENT_WAY, 1, RIM_IS_DECLINED);
    EXPECT_WAYS(trial, PERSISTENT_WAYS, RIM_IS_DECLINED);
}

static Trial usual_trial(ModelKind model) {
    return trial_random(model, 40, 500, 5);
}

static Rim rim_of(ModelKind model) {
    return model == MODEL_BOIDS || model == MODEL_VICSEK ? RIM_RUNS : RIM_IS_DECLINED;
}

Test(walks, the_host_equals_all_pairs_in_every_model) {
    for (ModelKind model = 0; model < MODEL_COUNT; model++) EXPECT_WAYS(usual_trial(model), HOST_WAYS, rim_of(model));
}

static void expect_opencl_ways(ModelKind model) {
    EXPECT_WAYS(usual_trial(model), OPENCL_WAYS, rim_of(model));
    expect_chained_steps_if_thorough(usual_trial(model));
}

Test(walks, opencl_equals_all_pairs_in_boids) {
    EXPECT_WAYS(usual_trial(MODEL_BOIDS), OPENCL_WAYS, RIM_RUNS);
    EXPECT_WAYS(usual_trial(MODEL_BOIDS), MORE_GPU_WAYS, RIM_RUNS);
}

Test(walks, resident_worlds_equal_all_pairs_in_boids) {
    expect_ways(usual_trial(MODEL_BOIDS), &RESIDENT_WAY, 1, RIM_IS_DECLINED);
}

Test(walks, the_persistent_kernel_equals_all_pairs_in_boids) {
    if (!device_under_test_can_persist()) cr_skip_test("this GPU takes no persistent kernel");
    expect_ways(usual_trial(MODEL_BOIDS), PERSISTENT_WAYS, 1, RIM_IS_DECLINED);
}

Test(walks, opencl_equals_all_pairs_in_reynolds) {
    expect_opencl_ways(MODEL_REYNOLDS);
}

Test(walks, opencl_equals_all_pairs_in_vicsek) {
    expect_opencl_ways(MODEL_VICSEK);
}

Test(walks, opencl_equals_all_pairs_in_couzin) {
    expect_opencl_ways(MODEL_COUZIN);
}

static void expect_every_way(Trial trial, Rim rim) {
    EXPECT_WAYS(trial, HOST_WAYS, rim);
    EXPECT_WAYS(trial, OPENCL_WAYS, rim);
    EXPECT_WAYS(trial, MORE_GPU_WAYS, rim);
    expect_chained_steps_if_thorough(trial);
}

// At 64 times the first radius and speed, 32-bit sums hold only a few dozen neighbours.
Test(walks, sums_that_outgrow_32_bits_stay_exact) {
    WorldStart world =
        trial_world("{'world': {'width': 1000, 'height': 1000}, 'agents': {'prey': 900, 'predators': 90, "
                    "'heading': 0}, 'model': {'perception': 3.99, 'max_speed': 0.99, 'alignment': 0}, "
                    "'goals': [{'position': [0, 0], 'strength': 1000}], "
                    "'timeline': [{'step': 0, 'set': {'model.perception': 255, 'model.max_speed': 63}}]}");
    expect_every_way((Trial){&world, 1, 4}, RIM_RUNS);
}

Test(walks, a_flock_in_a_huge_world_folds_the_grid) {
    WorldStart world = trial_crowd_on_seam(
        trial_world("{'world': {'width': 1e6, 'height': 7e5}, 'agents': {'prey': 1500, 'predators': 40}}"), 1500);
    Trial trial = {&world, 1, 3};
    expect_every_way(trial, RIM_IS_DECLINED);
    ASSERT_CONTAINS(trial_run(trial, HOST_WAYS[0]).description, "folded");
}

Test(walks, the_grid_is_planned_again_as_a_flock_condenses) {
    WorldStart world = trial_world("{'world': {'width': 1300, 'height': 1300}, 'agents': {'prey': 400}, "
                                   "'model': {'max_speed': 12}, 'goals': [{'position': [5, 5], 'strength': 9}]}");
    Trial trial = {&world, 1, 140};
    expect_every_way(trial, RIM_RUNS);
    cr_assert(strcmp(trial_run((Trial){&world, 1, 0}, HOST_WAYS[0]).description,
                     trial_run(trial, HOST_WAYS[0]).description) != 0);
}

Test(walks, many_agents_sort_alike_in_bands_and_blocks) {
    WorldStart world =
        trial_world("{'world': {'width': 3001, 'height': 2999}, 'agents': {'prey': 50000, 'predators': 300}}");
    Trial trial = {&world, 1, 3};
    Ending expected = trial_run(trial, HOST_WAYS[2]);
    expect_way(trial, expected, HOST_WAYS[1], RIM_RUNS);
    for (size_t i = 0; i < COUNT_OF(OPENCL_WAYS); i++) expect_way(trial, expected, OPENCL_WAYS[i], RIM_RUNS);
}

Test(walks, each_world_of_a_batch_ends_as_it_does_alone) {
    Trial batch = trial_random(MODEL_VICSEK, 12, 300, 5);
    Ending together = trial_run(batch, OPENCL_WAYS[0]);
    for (size_t w = 0; w < batch.count; w++, together.observations++) {
        Trial alone = {&batch.worlds[w], 1, batch.steps};
        trial_expect_same(alone, trial_run(alone, HOST_WAYS[0]), together, "in a batch");
        together.agents += batch.worlds[w].counts.all;
    }
}

Test(walks, obstacles_around_the_seam_of_a_huge_world_are_all_felt) {
    const char *obstacles = "{'radius': 15, 'position': [0, 0]}";
    for (int i = 0; i < 60; i++)
        obstacles = scratch_format("%s, {'radius': 15, 'position': [%d, %d]}", obstacles, i * 97 % 900 - 450,
                                   i * 53 % 700 - 350);
    WorldStart world = trial_world(scratch_format(
        "{'world': {'width': 1e6, 'height': 1e6}, 'agents': {'prey': 900}, 'obstacles': [%s]}", obstacles));
    world = trial_crowd_on_seam(world, 1200);
    expect_every_way((Trial){&world, 1, 2}, RIM_IS_DECLINED);
}

Test(walks, a_long_narrow_flock_gets_a_long_narrow_fold) {
    WorldStart world = trial_world(
        "{'world': {'width': 1e6, 'height': 1e6}, 'agents': {'prey': 4000, 'region': {'size': [8000, 100]}}}");
    Trial trial = {&world, 1, 1};
    EXPECT_WAYS(trial, HOST_WAYS, RIM_IS_DECLINED);
    ASSERT_CONTAINS(trial_run(trial, HOST_WAYS[0]).description, " x 16 cells, folded");
}

Test(walks, a_batch_may_begin_with_an_empty_world) {
    WorldStart worlds[] = {
        trial_world("{'world': {'width': 2e5, 'height': 1e6}, 'agents': {'prey': 0}, 'model': {'perception': 1}}"),
        trial_world("{'world': {'width': 1e6, 'height': 1000}, 'model': {'perception': 1}, "
                    "'agents': {'prey': 10, 'region': {'size': [3, 3], 'position': [9e5, 500]}}}")};
    expect_every_way((Trial){worlds, 2, 2}, RIM_MAY_RUN);
}

// Agents that slide along the wall, bounce once, or cross the world many times in a step; for long enough to drift.
Test(walks, a_circle_and_a_channel_hold_their_agents_at_any_speed) {
    const double speeds[] = {0.3, 9.99, 47, 1e9}, sides[] = {10, 16, 15.999};
    WorldStart worlds[2 * COUNT_OF(speeds) * COUNT_OF(sides)];
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        double side = sides[i / 2 % COUNT_OF(sides)];
        worlds[i] = trial_world(scratch_format(
            "{'world': {'width': %g, 'height': %g, 'boundary': '%s'}, 'agents': {'prey': 60}, 'model': {'perception': "
            "%g, 'max_speed': %g}, 'goals': [{'position': [-5, -9], 'strength': %d}]}",
            side, side, i % 2 ? "channel" : "circle", i % 3 ? 2.0 : 40.0, speeds[i / 2 / COUNT_OF(sides)],
            i % 4 < 2 ? 0 : 9));
    }
    expect_every_way((Trial){worlds, COUNT_OF(worlds), 70}, RIM_RUNS);
}
