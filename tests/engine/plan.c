// What the planner chooses, where a poor choice would seldom or never change a result, and so fail no other test.
#include "base/memory.h"
#include "engine/batch_build.h"
#include "engine/trial.h"
#include "kernels/search/rows_cpu.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static Batch planned(WorldStart start, BatchShape shape) {
    Batch batch;
    Error error = {0};
    cr_assert(batch_describe(&batch, &start, 1, shape, &(EngineOptions){0}, &error), "%s", error.message);
    return batch;
}

static Batch planned_for_vectors(WorldStart start) {
    return planned(start, (BatchShape){STYLE_VECTOR, .task_size = 1024});
}

static void expect_whole_bundles(int width, int height, int predators) {
    const char *text = scratch_format("{'world': {'width': %d, 'height': %d}, 'agents': {'prey': 60000, "
                                      "'predators': %d}, 'model': {'perception': 50}}",
                                      width, height, predators);
    WorldStart start = trial_world(text);
    Batch batch = planned_for_vectors(start);
    const World *world = batch.worlds;
    cr_expect_geq(world->bundle_width, 15.9 * world->sight.outer, "%s", text);
    cr_expect_eq(world->bundle_height, (int)world_layer(world, 0)->row_height, "%s", text);
    batch_release(&batch);
}

Test(plan, a_few_predators_or_none_do_not_narrow_the_bundles) {
    const int predators[] = {0, 3, 200};
    for (size_t i = 0; i < COUNT_OF(predators); i++) {
        expect_whole_bundles(4000, 9000, predators[i]);
        expect_whole_bundles(9000, 4000, predators[i]);
    }
}

static void expect_search_fits(const Axis *axis, int bundle, float reach) {
    double cells = 2 * ((double)bundle + reach) * axis->cells_per_quantum + 2;
    cr_expect(axis->fold < 0 || cells <= axis->stored, "a search of %g cells in a fold of %d", cells, axis->stored);
}

Test(plan, no_search_of_a_bundle_meets_a_folded_cell_twice) {
    WorldStart start = trial_world("{'world': {'width': 1e6, 'height': 1e6}, 'agents': {'prey': 20000, "
                                   "'predators': 3, 'region': {'size': [5000, 50000]}}}");
    Batch batch = planned_for_vectors(start);
    const World *world = batch.worlds;
    for (const Layer *layer = world_layer(world, 0); layer < world_layer(world, 2); layer++) {
        cr_expect(grid_is_folded(layer));
        expect_search_fits(&layer->x, world->bundle_width, world->sight.outer);
        expect_search_fits(&layer->y, world->bundle_height, world->sight.outer);
    }
    batch_release(&batch);
}

static void expect_unfolded_strip(const char *size) {
    WorldStart start = trial_world(scratch_format(
        "{'world': {'width': 1e5, 'height': 1e5}, 'agents': {'prey': 50000, 'region': {'size': [%s]}}}", size));
    Batch batch = planned_for_vectors(start);
    batch_note_crowding(&batch, 0, 31);
    cr_expect_eq(batch_replan(&batch), CHANGE_GRIDS);
    const Layer *layer = world_layer(batch.worlds, 0);
    const Axis *along = batch.notes->crowd.width > batch.notes->crowd.height ? &layer->x : &layer->y;
    cr_expect_geq(along->stored, 0.9 * along->cells, "%s", size);
    cr_expect_geq(along->cells, 1000, "%s", size);
    batch_release(&batch);
}

Test(plan, a_long_thin_crowd_is_not_folded_onto_itself) {
    expect_unfolded_strip("1e5, 100");
    expect_unfolded_strip("100, 1e5");
}

Test(plan, a_crowd_that_fills_its_world_is_not_folded_for_vectors) {
    Batch batch =
        planned_for_vectors(trial_world("{'world': {'width': 6000, 'height': 6000}, 'agents': {'prey': 10000}}"));
    batch_note_crowding(&batch, 0, 44);
    batch_replan(&batch);
    cr_expect_not(grid_is_folded(world_layer(batch.worlds, 0)));
    batch_release(&batch);
}

static double row_radii(int side, int agents) {
    Batch batch = planned_for_vectors(trial_world(
        scratch_format("{'world': {'width': %d, 'height': %d}, 'agents': {'prey': %d}, 'model': {'name': 'vicsek'}}",
                       side, side, agents)));
    double radii = world_layer(batch.worlds, 0)->row_height / batch.worlds->planned.outer;
    batch_release(&batch);
    return radii;
}

Test(plan, only_a_small_sparse_world_has_taller_rows) {
    cr_expect_gt(row_radii(12, 300), 1.5);
    cr_expect_lt(row_radii(7, 300), 1.5);
    cr_expect_lt(row_radii(120, 30000), 1.5);
}

// The rows that a search near the top of a row lists in part, if each cell holds one agent.
static int rows_cut_to_a_chord(int agents) {
    Batch batch = planned_for_vectors(
        trial_world(scratch_format("{'world': {'width': 1350, 'height': 1350}, 'agents': {'prey': %d}}", agents)));
    const Layer *layer = world_layer(batch.worlds, 0);
    int *starts = calloc((size_t)grid_end(layer) + 1, sizeof *starts);
    cr_assert(starts);
    for (int cell = 0; cell <= grid_end(layer); cell++) starts[cell] = cell;
    int x = layer->x.side / 2, y = (int)(10.1f * layer->row_height), cut = 0;
    Rows rows;
    rows_ask(&rows, (Box){x, x, y, y}, batch.worlds->planned, false, false);
    rows_next(&rows, layer, starts, NULL);
    cr_expect_geq(rows.tested_count, 3);
    for (int i = 0; i < rows.tested_count; i++)
        cut += rows.tested[i].end - rows.tested[i].begin <= rows.window.columns.last - rows.window.columns.first;
    free(starts);
    batch_release(&batch);
    return cut;
}

Test(plan, the_usual_density_has_rows_that_are_searched_without_chords) {
    cr_expect_eq(rows_cut_to_a_chord(10000), 0);
    cr_expect_gt(rows_cut_to_a_chord(40000), 0);
}

Test(plan, only_what_changes_in_a_scene_is_built_again) {
    Batch batch = planned_for_vectors(trial_world(
        "{'timeline': [{'step': 0, 'over': 9, 'set': {'model.cohesion': 2}}, {'step': 5, 'set': {'model.perception': "
        "55}}],"
        "'obstacles': [{'position': [9, 9], 'radius': 1}, {'position': [90, 9], 'radius': 1, 'until_step': 4}],"
        "'goals': [{'position': [1, 1], 'from_step': 3}, {'position': [2, 2], 'from_step': 2, 'until_step': 3}]}"));
    const ChangedRange landmarks[] = {[2] = {2, 3}, [3] = {2, 3}, [4] = {0, 1}, [6] = {0, 0}};
    for (batch.steps_taken = 1; batch.steps_taken <= 6; batch.steps_taken++) {
        cr_assert_eq(batch_update(&batch), CHANGE_NUMBERS);
        cr_expect_arr_eq(&batch.scenes.changed_landmarks, &landmarks[batch.steps_taken], sizeof *landmarks);
        cr_expect_eq(batch.scenes.changed_index.end > 0, batch.steps_taken == 4 || batch.steps_taken == 5);
    }
    batch_release(&batch);
}

// `cells_per_agent` is 0 for a world that does not stay in local memory.
static Batch planned_for_a_gpu(int side, double cells_per_agent) {
    WorldStart start = trial_world(
        scratch_format("{'world': {'width': %d, 'height': %d}, 'agents': {'prey': 2000, 'predators': 1}}", side, side));
    return planned(start, (BatchShape){STYLE_GPU, .task_size = 128, .cells_per_agent = cells_per_agent});
}

Test(plan, all_layers_together_fit_local_memory) {
    const double cells_per_agent = 0.935;
    for (int side = 1105; side < 2400; side += 10) {
        Batch batch = planned_for_a_gpu(side, cells_per_agent);
        int cells = grid_padded_cells(world_layer(batch.worlds, 0)) + grid_padded_cells(world_layer(batch.worlds, 1));
        cr_expect_leq(cells, cells_per_agent * 2001, "%d cells at a side of %d", cells, side);
        batch_release(&batch);
    }
}

Test(plan, a_sparse_world_has_narrower_cells_in_local_memory) {
    Batch resident = planned_for_a_gpu(1605, 4), other = planned_for_a_gpu(1605, 0);
    cr_expect_gt(world_layer(resident.worlds, 0)->x.cells, 1.5 * world_layer(other.worlds, 0)->x.cells);
    batch_release(&resident);
    batch_release(&other);
}
