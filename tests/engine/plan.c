// What the planner chooses, where a poor choice would change no result and so fail no other test.
#include "base/memory.h"
#include "engine/batch.h"
#include "engine/trial.h"
#include "support/scratch.h"

#include <criterion/criterion.h>

static void expect_whole_bundles(int width, int height, int predators) {
    const char *text = scratch_format("{'world': {'width': %d, 'height': %d}, 'agents': {'prey': 60000, "
                                      "'predators': %d}, 'model': {'perception': 50}}",
                                      width, height, predators);
    WorldStart start = trial_world(text);
    Batch batch;
    Error error = {0};
    cr_assert(batch_describe(&batch, &start, 1, (Planner){.style = STYLE_VECTOR}, 1024, &error), "%s", error.message);
    const World *world = batch.worlds;
    cr_expect_geq(world->bundle_width, 7.9 * world->sight.outer, "%s", text);
    cr_expect_eq(world->bundle_height, (int)world->layers[PREY].row_height, "%s", text);
    batch_release(&batch);
}

Test(plan, a_few_predators_or_none_do_not_narrow_the_bundles) {
    const int predators[] = {0, 3, 200};
    for (size_t i = 0; i < COUNT_OF(predators); i++) {
        expect_whole_bundles(4000, 9000, predators[i]);
        expect_whole_bundles(9000, 4000, predators[i]);
    }
}
