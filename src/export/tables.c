// The timings and the series as CSV.
#include "export/job.h"

#include "base/cell.h"
#include "base/memory.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 4096 };

static size_t rows_in_block(int64_t first, int64_t total) {
    return total - first < BLOCK_ROWS ? (size_t)(total - first) : BLOCK_ROWS;
}

// A row bears the step that it led to, as the frames and the series do.
static bool write_timing_block(const ExportJob *job, int64_t first, size_t count, Error *error) {
    float ms[TIMING_COUNT][BLOCK_ROWS];
    for (TimingColumn column = 0; column < TIMING_COUNT; column++)
        if (!run_reader_timing(job->reader, column, first, count, ms[column], error)) return false;
    for (size_t row = 0; row < count; row++) {
        fprintf(job->stream, "%" PRId64, job->plan->first_step + first + (int64_t)row + 1);
        for (TimingColumn column = 0; column < TIMING_COUNT; column++) {
            char text[CELL_FLOAT_BYTES];
            int length = (int)cell_format_float(text, ms[column][row]);
            fprintf(job->stream, ",%.*s", length, text);
        }
        fputc('\n', job->stream);
    }
    return export_continue(job, (uint64_t)first + count, error);
}

bool export_timings(const ExportJob *job, Error *error) {
    fputs("step", job->stream);
    for (TimingColumn column = 0; column < TIMING_COUNT; column++)
        fprintf(job->stream, ",%s", timing_column_name(column));
    fputc('\n', job->stream);

    int64_t total = run_reader_info(job->reader)->progress.steps_done;
    progress_begin(job->request->progress, "rows", 0, (uint64_t)total, NULL);
    for (int64_t first = 0; first < total; first += BLOCK_ROWS)
        if (!write_timing_block(job, first, rows_in_block(first, total), error)) return false;
    return true;
}

// `values` has room for a block of each column.
static bool write_series_block(const ExportJob *job, int64_t first, size_t count, double *values, Error *error) {
    size_t columns = job->plan->column_count;
    int64_t steps[BLOCK_ROWS];
    if (!run_reader_series_steps(job->reader, first, count, steps, error)) return false;
    for (size_t column = 0; column < columns; column++)
        if (!run_reader_series(job->reader, column, first, count, values + column * BLOCK_ROWS, error)) return false;
    for (size_t row = 0; row < count; row++) {
        double time = run_step_time(steps[row], job->plan->scenario->dt);
        fprintf(job->stream, "%" PRId64 ",%s", steps[row], text_from_number(time).text);
        for (size_t column = 0; column < columns; column++) {
            fputc(',', job->stream);
            cell_write_number(job->stream, values[column * BLOCK_ROWS + row]);
        }
        fputc('\n', job->stream);
    }
    return export_continue(job, (uint64_t)first + count, error);
}

bool export_series(const ExportJob *job, Error *error) {
    double *values = memory_allocate(job->plan->column_count, BLOCK_ROWS * sizeof(double), error);
    if (!values) return false;
    fputs("step,time", job->stream);
    for (size_t column = 0; column < job->plan->column_count; column++) {
        fputc(',', job->stream);
        cell_write_text(job->stream, job->plan->columns[column]);
    }
    fputc('\n', job->stream);

    int64_t total = run_reader_info(job->reader)->progress.series_written;
    progress_begin(job->request->progress, "rows", 0, (uint64_t)total, NULL);
    bool ok = true;
    for (int64_t first = 0; ok && first < total; first += BLOCK_ROWS)
        ok = write_series_block(job, first, rows_in_block(first, total), values, error);
    free(values);
    return ok;
}
