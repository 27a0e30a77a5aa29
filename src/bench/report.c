#include "bench/report.h"

#include "base/json_writer.h"
#include "base/quantity.h"
#include "base/version.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void add_row(Text *text, int label_width, const Result *result) {
    const Samples *samples = &result->ms_per_step;
    text_add_format(text, "%-*s %13s %9.4g %6.1f%% %9.4g %8.3g %8.3g %13s %10.1f %8s  %s\n", label_width,
                    result_label(result).text, quantity_count(result->agents).text, samples_median(samples),
                    100 * samples_spread(samples), samples_least(samples), result->bin_ms, result->flock_ms,
                    quantity_rounded(result_agent_steps_per_second(result)).text, result->mean_neighbours,
                    quantity_bytes((double)result->device_bytes).text, result->hash.text);
}

char *report_table(const Results *results, Error *error) {
    int width = (int)strlen("workload");
    for (size_t i = 0; i < results->count; i++)
        width = (int)fmax(width, (double)strlen(result_label(&results->items[i]).text));

    Text text = {0};
    text_add_format(&text, "%-*s %13s %9s %7s %9s %8s %8s %13s %10s %8s  %s\n", width, "workload", "agents", "ms/step",
                    "spread", "best", "bin", "flock", "agent-steps/s", "neighbours", "memory", "hash");
    for (size_t i = 0; i < results->count; i++) add_row(&text, width, &results->items[i]);
    text_add(&text, "\n");
    for (size_t i = 0; i < results->count; i++)
        text_add_format(&text, "%-*s  %s\n", width, result_label(&results->items[i]).text, results->items[i].plan);
    const Device *device = &results->device;
    text_add_format(&text, "\n%s (%s, %d compute units), driver %s; boids " BOIDS_VERSION ", commit %s", device->name,
                    device_kind_name(device->kind), device->compute_units, device->driver, RESULTS_COMMIT);
    return text_finish(&text, error);
}

char *report_github(const Results *results, Error *error) {
    JsonWriter writer = {0};
    json_open_array(&writer, NULL, JSON_LINES);
    for (size_t i = 0; i < results->count; i++) {
        const Result *result = &results->items[i];
        double median = samples_median(&result->ms_per_step);
        char range[32], extra[256];
        snprintf(range, sizeof range, "± %.2g", median * samples_spread(&result->ms_per_step));
        snprintf(extra, sizeof extra, "%s\nhash %s", results->device.name, result->hash.text);
        json_open_object(&writer, NULL, JSON_LINES);
        json_write_string(&writer, "name", result_label(result).text);
        json_write_string(&writer, "unit", "ms/step");
        json_write_number(&writer, "value", median);
        json_write_string(&writer, "range", range);
        json_write_string(&writer, "extra", extra);
        json_close(&writer);
    }
    json_close(&writer);
    return json_finish(&writer, error);
}
