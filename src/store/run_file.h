// What the writer and the reader of run files share: a file's plan, its size and its progress.
#ifndef STORE_RUN_FILE_H
#define STORE_RUN_FILE_H

#include "scenario/scenario.h"
#include "store/schedule.h"

enum { RUN_FORMAT_VERSION = 1 };

// All that fixes the shape of a run file.
typedef struct {
    const Scenario *scenario;
    int64_t first_step; // of the start state; the last is first_step + scenario->steps
    uint32_t prey, predators;
    const uint8_t *species;     // of each agent, 0 or 1; NULL when the prey come first
    const char *const *columns; // the names in /series, without "step"
    size_t column_count;
} RunPlan;

typedef enum { RUN_RUNNING, RUN_INTERRUPTED, RUN_COMPLETE } RunStatus;

typedef struct {
    int64_t steps_done; // counted from first_step; also the rows of /timing that hold data
    int64_t frames_written, series_written;
} RunProgress;

// What an open file says about itself. Its reader owns all of this.
typedef struct {
    const char *path;
    int64_t format_version;
    RunPlan plan; // with the parsed scenario
    RunStatus status;
    bool being_written; // a live process holds the file; "running" without this means that it was killed
    RunProgress progress;
    uint64_t state_hash; // of a complete run
    const char *scenario_text, *device, *version;
    uint64_t file_bytes;
} RunInfo;

typedef enum { TIMING_BIN, TIMING_FLOCK, TIMING_STEP, TIMING_COUNT } TimingColumn;

const char *run_status_name(RunStatus status);
const char *timing_column_name(TimingColumn column); // "bin_ms", "flock_ms" or "step_ms"

// The simulated time of a step, in frames and in the series alike.
double run_step_time(int64_t step, double dt);

size_t run_plan_agents(const RunPlan *plan);
bool run_plan_is_predator(const RunPlan *plan, size_t agent);
int64_t run_plan_last_step(const RunPlan *plan);
Schedule run_plan_frames(const RunPlan *plan);
Schedule run_plan_series(const RunPlan *plan);

// The size of the finished file, without compression.
double run_plan_bytes(const RunPlan *plan);

#endif
