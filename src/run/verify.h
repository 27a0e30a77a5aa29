// Runs one scenario on many devices and walks side by side, and finds where any parts from the host's grid walk.
#ifndef RUN_VERIFY_H
#define RUN_VERIFY_H

#include "base/progress.h"
#include "engine/engine.h"

typedef enum { VERDICT_SAME, VERDICT_DIFFERS, VERDICT_SKIPPED, VERDICT_FAILED } Verdict;

typedef struct {
    const Device *device;
    EngineOptions options;
    bool is_batched;  // with a second world beside it
    char search[128]; // what the engine says it ran at the end; empty if it ran nothing
    Verdict verdict;
    size_t agents; // that it stepped; a part of the scenario's where a way holds no more
    int64_t steps; // that were compared; fewer than the scenario's where all pairs cost too much
    uint64_t hash; // of its state after those steps
    int64_t step;  // the first at which it differs
    int64_t agent; // the first that differs there, or -1 if only an observable does
    Error note;    // for any verdict but the same: what happened, in words
} Trial;

enum { VERIFY_MOST_TRIALS = 19 * DEVICE_LIST_MOST };

typedef struct {
    size_t agents;
    Trial trials[VERIFY_MOST_TRIALS]; // the first is the reference
    size_t trial_count;
} Verification;

// The last device is the host, as in device_list; the trials point at them. Fails only if there is nothing to compare
// with: a trial that differs, does not fit or fails says so in its verdict. A step of the rules that fails
// alike in every trial is such a failure.
bool verify_scenario(const Scenario *scenario, const Device *devices, size_t device_count, Progress *progress,
                     const Warner *warner, Verification *verification, Error *error);

#endif
