// What a benchmark found, and its form as a JSON file.
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "base/hash_text.h"
#include "base/json.h"
#include "bench/statistics.h"
#include "bench/variant.h"
#include "bench/workload.h"

// One workload under one variant. A step advances the whole batch.
typedef struct {
    char workload[WORKLOAD_NAME_BYTES], variant[VARIANT_TEXT_BYTES];
    Samples ms_per_step; // one for each repeat
    HashText hash;
    int64_t warm_up;
    size_t runs;

    // The rest is written, but not read back.
    const char *scaling;
    uint64_t agents; // in the batch
    int64_t steps;
    double perception, mean_neighbours;
    double bin_ms, flock_ms; // for a step, by the engine's clock
    uint64_t device_bytes;
    char plan[256];
} Result;

typedef struct {
    Device device;   // read back: name, driver and compute_units
    char *overrides; // the "set" of results that were read, as JSON; NULL if they have none
    Result *items;
    size_t count, capacity;
} Results;

// No results yet, from this device.
Results results_start(const Device *device);
bool results_add(Results *results, const Result *result, Error *error);
void results_free(Results *results);

typedef struct {
    char text[WORKLOAD_NAME_BYTES + VARIANT_TEXT_BYTES];
} ResultLabel;

// The workload and the variant, which together identify a result.
ResultLabel result_label(const Result *result);

// The result with the same label, or NULL.
const Result *results_find(const Results *results, const Result *result);

// Whether two files were measured with the same overrides, and the workloads that they share with the same warm-up and
// batch.
bool results_have_same_options(const Results *first, const Results *second);

// The commit that this build was made from.
extern const char RESULTS_COMMIT[];

double result_agent_steps_per_second(const Result *result);

// The caller frees the text. The overrides are recorded, for whoever reads the file.
char *results_to_json(const Results *results, const Override *overrides, size_t override_count, Error *error);

// Takes over `top`, which is NULL if parsing it failed. Call results_free whatever the outcome.
bool results_from_json(Json *top, Results *results, Error *error);

#endif
