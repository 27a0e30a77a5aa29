// Hashes that every device, thread count and later release must give. Speed work never changes one.
#include "base/memory.h"
#include "engine/trial.h"
#include "support/devices.h"
#include "support/program.h"

#define DEMO_HASH "25f7d94d00e449ff"

static const struct {
    const char *hash, *scenario;
} PINNED[] = {
    {"9f38b2d56fd76427",
     "{'steps': 200, 'world': {'width': 701, 'height': 433, 'boundary': 'walls'}, 'agents': {'prey': 900, "
     "'predators': 9}, 'obstacles': [{'shape': 'box', 'size': [90, 40], 'path': [{'step': 0, 'position': [0, 0]}, "
     "{'step': 150, 'position': [700, 400]}]}], 'goals': [{'position': [600, 50], 'from_step': 50}], "
     "'timeline': [{'step': 20, 'over': 90, 'set': {'model.perception': 90}}]}"},
    {"30cbd9eaa9a7f0c3", "{'steps': 200, 'agents': {'prey': 800}, 'model': {'name': 'reynolds'}}"},
    {"76103e1a4e08e36f", "{'steps': 200, 'world': {'width': 7, 'height': 7}, 'agents': {'prey': 300}, "
                         "'model': {'name': 'vicsek', 'noise': 2}}"},
    {"7154c92a9ce130b8",
     "{'steps': 200, 'world': {'width': 32, 'height': 32}, 'agents': {'prey': 2048}, 'model': {'name': 'vicsek', "
     "'speed': 0.5, 'noise': 0.6, 'noise_type': 'vectorial', 'update': 'backward'}}"},
    {"01d3338923f3a00c", "{'steps': 200, 'dt': 0.1, 'world': {'width': 90, 'height': 90}, 'agents': {'prey': 300}, "
                         "'model': {'name': 'couzin', 'noise': 0.1}}"},
};

static void expect_hash(const char *path, const char *hash, const char *device, const char *setting) {
    const char *const *arguments = WORDS("run", path, "--no-output", "--json", "--device", device);
    Outcome outcome = program_run((Launch){.arguments = arguments, .environment = WORDS(setting)});
    cr_expect_str_eq(outcome_text(outcome_expect_success(outcome), "state_hash"), hash, "%s on %s with %s gave\n%s",
                     path, device, setting, outcome.out);
}

Test(pinned, the_demo_has_one_hash_on_opencl_with_one_thread_or_two) {
    expect_hash("configs/demo.json", DEMO_HASH, device_under_test(), "POCL_MAX_PTHREAD_COUNT=1");
    expect_hash("configs/demo.json", DEMO_HASH, device_under_test(), "POCL_MAX_PTHREAD_COUNT=2");
}

Test(pinned, the_demo_has_that_hash_on_the_host) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("it takes a minute under the sanitizers, and the next test covers the same code");
#endif
    expect_hash("configs/demo.json", DEMO_HASH, "host", "BOIDS_THREADS=3");
}

Test(pinned, each_model_has_one_hash_on_opencl_and_on_the_host) {
    for (size_t i = 0; i < COUNT_OF(PINNED); i++) {
        const char *path = scratch_write_json(scratch_format("%zu.json", i), PINNED[i].scenario);
        expect_hash(path, PINNED[i].hash, "host", "BOIDS_THREADS=1");
        expect_hash(path, PINNED[i].hash, device_under_test(), "BOIDS_THREADS=2");
    }
}
