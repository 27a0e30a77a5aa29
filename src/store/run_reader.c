#include "store/run_reader.h"

#include "base/files.h"
#include "base/memory.h"
#include "store/hdf_bytes.h"
#include "store/run_contents.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CHECKPOINT_BLOCK_AGENTS = 1 << 16 };

bool run_reader_recognises(const char *path) {
    return strcasecmp(path_extension(path), ".h5") == 0 || hdf_bytes_have_signature(path);
}

RunReader *run_reader_open(const char *path, Error *error) {
    RunReader *reader = memory_allocate(1, sizeof *reader, error);
    if (!reader || run_contents_load(reader, path, error)) return reader;
    run_reader_close(reader);
    return NULL;
}

void run_reader_close(RunReader *reader) {
    if (!reader) return;
    run_contents_free(reader);
    free(reader);
}

const RunInfo *run_reader_info(const RunReader *reader) {
    return &reader->info;
}

static bool check_range(const RunReader *reader, const char *what, int64_t first, size_t count, int64_t held,
                        Error *error) {
    if (first >= 0 && first <= held && count <= (size_t)(held - first)) return true;
    return error_set(error, ERROR_INPUT, "%s holds %" PRId64 " %s, so it has no %zu from number %" PRId64 " on",
                     reader->path, held, what, count, first);
}

static bool read_rows(RunReader *reader, size_t dataset, hid_t type, int64_t first, size_t count, void *values,
                      Error *error) {
    return count == 0 || hdf_read_rows(reader->datasets[dataset], type, (uint64_t)first, count, values, error) ||
           run_contents_blame(reader, error);
}

bool run_reader_frame_step(RunReader *reader, int64_t frame, int64_t *step, double *time, Error *error) {
    int64_t stored = 0;
    if (!check_range(reader, "frames", frame, 1, reader->info.progress.frames_written, error) ||
        !read_rows(reader, DATASET_FRAME_STEP, H5T_NATIVE_INT64, frame, 1, &stored, error))
        return false;
    Schedule schedule = run_plan_frames(&reader->info.plan);
    if (!schedule_has(schedule, stored) || schedule_count_before(schedule, stored) != frame) {
        error_format(error, ERROR_INPUT, "frame %" PRId64 " cannot be of step %" PRId64, frame, stored);
        return run_contents_blame(reader, error);
    }
    if (step) *step = stored;
    return !time || read_rows(reader, DATASET_FRAME_TIME, H5T_NATIVE_DOUBLE, frame, 1, time, error);
}

static bool read_vectors(RunReader *reader, size_t dataset, int64_t frame, size_t first, size_t count, float *values,
                         Error *error) {
    hsize_t start[] = {(hsize_t)frame, first, 0}, size[] = {1, count, 2};
    return !values || hdf_read_box(reader->datasets[dataset], H5T_NATIVE_FLOAT, start, size, values, error) ||
           run_contents_blame(reader, error);
}

bool run_reader_frame(RunReader *reader, int64_t frame, size_t first, size_t count, float *position, float *velocity,
                      Error *error) {
    const RunInfo *info = &reader->info;
    return check_range(reader, "frames", frame, 1, info->progress.frames_written, error) &&
           check_range(reader, "agents", (int64_t)first, count, (int64_t)run_plan_agents(&info->plan), error) &&
           read_vectors(reader, DATASET_POSITION, frame, first, count, position, error) &&
           read_vectors(reader, DATASET_VELOCITY, frame, first, count, velocity, error);
}

bool run_reader_timing(RunReader *reader, TimingColumn column, int64_t first, size_t count, float *ms, Error *error) {
    int64_t held = reader->scenario->output.timing ? reader->info.progress.steps_done : 0;
    return check_range(reader, "timings", first, count, held, error) &&
           read_rows(reader, DATASET_FIRST_TIMING + (size_t)column, H5T_NATIVE_FLOAT, first, count, ms, error);
}

bool run_reader_series_steps(RunReader *reader, int64_t first, size_t count, int64_t *steps, Error *error) {
    return check_range(reader, "series rows", first, count, reader->info.progress.series_written, error) &&
           read_rows(reader, DATASET_SERIES_STEP, H5T_NATIVE_INT64, first, count, steps, error);
}

bool run_reader_series(RunReader *reader, size_t column, int64_t first, size_t count, double *values, Error *error) {
    return check_range(reader, "series", (int64_t)column, 1, (int64_t)reader->info.plan.column_count, error) &&
           check_range(reader, "series rows", first, count, reader->info.progress.series_written, error) &&
           read_rows(reader, DATASET_FIRST_COLUMN + column, H5T_NATIVE_DOUBLE, first, count, values, error);
}

int run_reader_find_column(const RunReader *reader, const char *name) {
    for (size_t i = 0; i < reader->info.plan.column_count; i++)
        if (strcmp(reader->columns[i], name) == 0) return (int)i;
    return -1;
}

// The checksum does not cover the scenario, and the engine trusts that agents lie inside its world.
static bool lie_in_world(const Agent *agents, size_t count, const Quanta *quanta) {
    bool inside = true;
    for (size_t i = 0; i < count; i++)
        inside &= (unsigned)agents[i].x < (unsigned)quanta->width && (unsigned)agents[i].y < (unsigned)quanta->height;
    return inside;
}

// Reads a slot into `agents`, or else block by block into `block`, and tells whether it is sound.
static bool read_slot(RunReader *reader, int slot, int64_t step, Agent *agents, Agent *block, Error *error) {
    uint32_t stored = 0, checksum = checkpoint_checksum_begin(step);
    if (!hdf_read_rows(reader->datasets[DATASET_CHECKPOINT_CHECKSUM], H5T_NATIVE_UINT32, (uint64_t)slot, 1, &stored,
                       error))
        return false;
    size_t total = run_plan_agents(&reader->info.plan);
    for (size_t first = 0; first < total; first += CHECKPOINT_BLOCK_AGENTS) {
        size_t count = total - first < CHECKPOINT_BLOCK_AGENTS ? total - first : CHECKPOINT_BLOCK_AGENTS;
        Agent *target = agents ? agents + first : block;
        hsize_t start[] = {(hsize_t)slot, first, 0}, size[] = {1, count, AGENT_WORDS};
        if (!hdf_read_box(reader->datasets[DATASET_CHECKPOINT_STATE], H5T_NATIVE_INT32, start, size, target, error))
            return false;
        if (!lie_in_world(target, count, &reader->scenario->quanta))
            return error_set(error, ERROR_INPUT, "the checkpoint of step %" PRId64 " has agents outside the world",
                             step);
        checksum = checkpoint_checksum_add(checksum, target, count);
    }
    return checksum == stored ||
           error_set(error, ERROR_INPUT, "the checkpoint of step %" PRId64 " fails its checksum", step);
}

static bool read_newest(RunReader *reader, Agent *agents, Agent *block, int64_t *step, Error *error) {
    int64_t steps[CHECKPOINT_SLOTS];
    if (!hdf_read_rows(reader->datasets[DATASET_CHECKPOINT_STEP], H5T_NATIVE_INT64, 0, CHECKPOINT_SLOTS, steps, error))
        return false;
    int64_t last = run_plan_last_step(&reader->info.plan);
    int64_t earliest = reader->info.status == RUN_COMPLETE ? last : reader->info.plan.first_step;
    error_format(error, ERROR_INPUT, "it holds no checkpoint of %s", earliest == last ? "its last step" : "this run");
    int newest = steps[1] > steps[0];
    for (int i = 0; i < CHECKPOINT_SLOTS; i++) {
        int slot = (newest + i) % CHECKPOINT_SLOTS;
        if (steps[slot] < earliest || steps[slot] > last) continue;
        if (!read_slot(reader, slot, steps[slot], agents, block, error)) continue;
        reader->slot = slot;
        *step = steps[slot];
        return true;
    }
    return false;
}

bool run_reader_checkpoint(RunReader *reader, Agent *agents, int64_t *step, Error *error) {
    Agent *block = memory_allocate(agents ? 0 : CHECKPOINT_BLOCK_AGENTS, sizeof(Agent), error);
    if (!block) return false;
    Error fault;
    bool ok = read_newest(reader, agents, block, step, &fault);
    free(block);
    if (ok) return true;
    *error = fault;
    return run_contents_blame(reader, error);
}
