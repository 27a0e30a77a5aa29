#include "store/sweep_log.h"
#include "support/program.h"

#include <math.h>

enum {
    BASE_KEY = 77,
    BATCHES = 3,
    RUNS_IN_BATCH = 2,
    ROWS = 2,
    KEPT = 1 << OBSERVABLE_MILLING | 1 << OBSERVABLE_CLUSTERS
};

typedef struct {
    char *bytes;
    size_t size;
    size_t batch_ends[BATCHES];
} Sample;

static Sample write_sample(void) {
    Sample sample = {0};
    Error error = {0};
    bool taken = false;
    const char *path = scratch_path("sample.bin");
    SweepLog *log = sweep_log_create(path, BASE_KEY, &taken, &error);
    cr_assert_not_null(log, "%s", error.message);
    for (uint32_t batch = 0; batch < BATCHES; batch++) {
        SweepRecord records[RUNS_IN_BATCH];
        Observation series[RUNS_IN_BATCH * ROWS] = {0};
        for (uint32_t i = 0; i < RUNS_IN_BATCH; i++) {
            uint32_t run = batch * RUNS_IN_BATCH + i;
            records[i] = (SweepRecord){.replicate = run, .observables = KEPT, .state_hash = 100 + run, .rows = ROWS};
            series[i * ROWS].value[OBSERVABLE_MILLING] = run + 0.5;
            series[i * ROWS + 1].value[OBSERVABLE_CLUSTERS] = run + 1;
        }
        cr_assert(sweep_log_append(log, records, RUNS_IN_BATCH, series, &error), "%s", error.message);
        sample.bytes = scratch_read(path, &sample.size);
        sample.batch_ends[batch] = sample.size;
    }
    sweep_log_close(log);
    return sample;
}

typedef struct {
    SweepLog *log;
    int runs;
} Reading;

static bool read_run(void *context, const SweepRecord *listed, uint64_t offset, Error *error) {
    Reading *reading = context;
    SweepRecord record;
    Observation series[ROWS];
    if (!sweep_log_read(reading->log, offset, ROWS, &record, series, error)) return false;
    int run = reading->runs++;
    bool right = listed->replicate == (uint32_t)run && record.state_hash == 100U + run &&
                 series[0].value[OBSERVABLE_MILLING] == run + 0.5 && series[1].value[OBSERVABLE_CLUSTERS] == run + 1 &&
                 isnan(series[1].value[OBSERVABLE_POLARISATION]);
    if (!right) cr_assert_fail("run %d was misread", run);
    return true;
}

// How many runs a log with these bytes holds, each of them checked; -1 if it is refused.
static int count_runs(const char *bytes, size_t size) {
    const char *path = scratch_write_bytes("changed.bin", bytes, size);
    Error error = {0};
    Reading reading = {.log = sweep_log_open(path, &error)};
    bool ok = sweep_log_scan(path, BASE_KEY, read_run, &reading, &error);
    sweep_log_close(reading.log);
    cr_assert(ok || (error.kind == ERROR_INPUT && strstr(error.message, path)), "%s", error.message);
    return ok ? reading.runs : -1;
}

Test(sweep_log, cut_at_any_byte_it_keeps_every_sealed_batch) {
    Sample sample = write_sample();
    for (size_t size = 0; size <= sample.size; size++) {
        int sealed = 0;
        while (sealed < BATCHES && sample.batch_ends[sealed] <= size) sealed++;
        cr_assert_eq(count_runs(sample.bytes, size), sealed * RUNS_IN_BATCH, "at %zu bytes", size);
    }
}

Test(sweep_log, a_last_batch_that_a_power_cut_left_as_zeros_is_passed_over) {
    Sample sample = write_sample();
    for (size_t start = sample.size - 8; start >= sample.batch_ends[BATCHES - 2]; start -= 8) {
        memset(sample.bytes + start, 0, 8);
        cr_assert_eq(count_runs(sample.bytes, sample.size), (BATCHES - 1) * RUNS_IN_BATCH, "from byte %zu", start);
    }
}

Test(sweep_log, a_change_to_any_byte_is_an_error) {
    Sample sample = write_sample();
    for (size_t place = 0; place < sample.size; place++) {
        sample.bytes[place] ^= 0x04;
        cr_assert_eq(count_runs(sample.bytes, sample.size), -1, "at byte %zu", place);
        sample.bytes[place] ^= 0x04;
    }
}

Test(sweep_log, an_existing_log_is_never_written_again) {
    Sample sample = write_sample();
    Error error = {0};
    bool taken = false;
    cr_assert_null(sweep_log_create(scratch_path("sample.bin"), BASE_KEY, &taken, &error));
    cr_assert(taken);
    cr_assert_arr_eq(scratch_read(scratch_path("sample.bin"), NULL), sample.bytes, sample.size);
}
