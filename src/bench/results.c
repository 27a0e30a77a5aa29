#include "bench/results.h"

#include "base/json_writer.h"
#include "base/memory.h"
#include "base/version.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MOST_RESULTS = 10000 };

static const double LEAST_MS = 1e-9, MOST_MS = 1e12;

const char RESULTS_COMMIT[] = BOIDS_COMMIT;

// The host has one name on every machine, which would let their times be compared.
static void name_processor(Device *host) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file) return;
    char line[256], model[96];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) found = sscanf(line, "model name : %95[^\n]", model) == 1;
    fclose(file);
    if (found) snprintf(host->name, sizeof host->name, "host on %s", model);
}

Results results_start(const Device *device) {
    Results results = {.device = *device};
    if (device->kind == DEVICE_HOST) name_processor(&results.device);
    return results;
}

bool results_add(Results *results, const Result *result, Error *error) {
    Result *items = memory_reserve(results->items, &results->capacity, results->count + 1, sizeof *items, error);
    if (!items) return false;
    results->items = items;
    items[results->count++] = *result;
    return true;
}

void results_free(Results *results) {
    free(results->overrides);
    free(results->items);
    *results = (Results){0};
}

ResultLabel result_label(const Result *result) {
    ResultLabel label;
    snprintf(label.text, sizeof label.text, "%s%s%s", result->workload, *result->variant ? " " : "", result->variant);
    return label;
}

const Result *results_find(const Results *results, const Result *result) {
    for (size_t i = 0; i < results->count; i++) {
        const Result *other = &results->items[i];
        if (strcmp(other->workload, result->workload) == 0 && strcmp(other->variant, result->variant) == 0)
            return other;
    }
    return NULL;
}

bool results_have_same_options(const Results *first, const Results *second) {
    for (const Result *result = first->items; result < first->items + first->count; result++) {
        const Result *match = results_find(second, result);
        if (match && (match->warm_up != result->warm_up || match->runs != result->runs)) return false;
    }
    return !first->overrides || !second->overrides || strcmp(first->overrides, second->overrides) == 0;
}

double result_agent_steps_per_second(const Result *result) {
    return (double)result->agents * 1e3 / samples_median(&result->ms_per_step);
}

static void write_device(JsonWriter *writer, const Device *device) {
    json_open_object(writer, "device", JSON_LINES);
    json_write_string(writer, "name", device->name);
    json_write_string(writer, "kind", device_kind_name(device->kind));
    json_write_string(writer, "platform", device->platform);
    json_write_string(writer, "driver", device->driver);
    json_write_whole(writer, "compute_units", device->compute_units);
    json_close(writer);
}

static void write_result(JsonWriter *writer, const Result *result) {
    const Samples *samples = &result->ms_per_step;
    json_open_object(writer, NULL, JSON_LINES);
    json_write_string(writer, "workload", result->workload);
    json_write_string(writer, "engine", result->variant);
    if (result->scaling) json_write_string(writer, "scaling", result->scaling);
    json_write_whole(writer, "agents", (int64_t)result->agents);
    json_write_whole(writer, "runs", (int64_t)result->runs);
    json_write_whole(writer, "warm_up", result->warm_up);
    json_write_whole(writer, "steps", result->steps);
    json_write_number(writer, "perception", result->perception);
    json_write_number(writer, "ms_per_step", samples_median(samples));
    json_write_number(writer, "best_ms_per_step", samples_least(samples));
    json_write_number(writer, "spread", samples_spread(samples));
    json_open_array(writer, "samples_ms_per_step", JSON_ONE_LINE);
    for (size_t i = 0; i < samples->count; i++) json_write_number(writer, NULL, samples->value[i]);
    json_close(writer);
    json_write_number(writer, "bin_ms", result->bin_ms);
    json_write_number(writer, "flock_ms", result->flock_ms);
    json_write_number(writer, "agent_steps_per_second", result_agent_steps_per_second(result));
    json_write_number(writer, "mean_neighbours", result->mean_neighbours);
    json_write_whole(writer, "device_bytes", (int64_t)result->device_bytes);
    json_write_string(writer, "state_hash", result->hash.text);
    json_write_string(writer, "plan", result->plan);
    json_close(writer);
}

char *results_to_json(const Results *results, const Override *overrides, size_t override_count, Error *error) {
    JsonWriter writer = {0};
    json_open_object(&writer, NULL, JSON_LINES);
    json_write_whole(&writer, "format_version", FORMAT_VERSION);
    json_write_string(&writer, "version", BOIDS_VERSION);
    json_write_string(&writer, "commit", RESULTS_COMMIT);
    write_device(&writer, &results->device);
    json_open_array(&writer, "set", JSON_ONE_LINE);
    for (size_t i = 0; i < override_count; i++) {
        json_open_object(&writer, NULL, JSON_ONE_LINE);
        json_write_string(&writer, "path", overrides[i].path);
        json_write_string(&writer, "value", overrides[i].value);
        json_close(&writer);
    }
    json_close(&writer);
    json_open_array(&writer, "results", JSON_LINES);
    for (size_t i = 0; i < results->count; i++) write_result(&writer, &results->items[i]);
    json_close(&writer);
    json_close(&writer);
    return json_finish(&writer, error);
}

// Keys that are not asked for are passed over, so that a later release may add some.
static const Json *require(const Json *object, const char *key, JsonType type, Error *error) {
    const Json *member = json_member(object, key);
    if (member) return json_expect(member, key, type, error) ? member : NULL;
    json_error_format(error, object->place, "there is no \"%s\" here; expected the output of `boids bench --json`",
                      key);
    return NULL;
}

static bool read_text(const Json *object, const char *key, char *text, size_t size, Error *error) {
    const Json *member = require(object, key, JSON_STRING, error);
    if (!member) return false;
    if (strlen(member->string) >= size)
        return json_error(error, member->place, "\"%s\" is longer than %zu bytes", key, size - 1);
    snprintf(text, size, "%s", member->string);
    return true;
}

static const Json *require_list(const Json *object, const char *key, size_t most, Error *error) {
    const Json *list = require(object, key, JSON_ARRAY, error);
    if (!list || (list->count >= 1 && list->count <= most)) return list;
    json_error_format(error, list->place, "\"%s\" must have from 1 to %zu items, not %zu", key, most, list->count);
    return NULL;
}

// Leaves `count` as it is if the key is absent.
static bool read_count(const Json *object, const char *key, int64_t *count, Error *error) {
    const Json *member = json_member(object, key);
    return !member || json_to_whole(member, key, 0, JSON_MOST_WHOLE, count, error);
}

static bool read_result(const Json *object, Result *result, Error *error) {
    const Json *samples = require_list(object, "samples_ms_per_step", SAMPLES_MOST, error);
    if (!samples) return false;
    result->ms_per_step.count = samples->count;
    for (size_t i = 0; i < samples->count; i++)
        if (!json_to_number(&samples->items[i], samples->key, LEAST_MS, MOST_MS, &result->ms_per_step.value[i], error))
            return false;
    int64_t runs = 1;
    if (!read_count(object, "warm_up", &result->warm_up, error) || !read_count(object, "runs", &runs, error))
        return false;
    result->runs = (size_t)runs;
    return read_text(object, "workload", result->workload, sizeof result->workload, error) &&
           read_text(object, "engine", result->variant, sizeof result->variant, error) &&
           read_text(object, "state_hash", result->hash.text, sizeof result->hash.text, error);
}

static bool read_device(const Json *top, Device *device, Error *error) {
    const Json *object = require(top, "device", JSON_OBJECT, error);
    const Json *units = object ? require(object, "compute_units", JSON_NUMBER, error) : NULL;
    int64_t count = 0;
    if (!units || !json_to_whole(units, units->key, 0, INT32_MAX, &count, error)) return false;
    device->compute_units = (int)count;
    return read_text(object, "name", device->name, sizeof device->name, error) &&
           read_text(object, "driver", device->driver, sizeof device->driver, error);
}

static bool read_overrides(const Json *top, char **overrides, Error *error) {
    const Json *list = json_member(top, "set");
    if (!list) return true;
    JsonWriter writer = {0};
    json_write_value(&writer, NULL, list, JSON_ONE_LINE);
    *overrides = json_finish(&writer, error);
    return *overrides != NULL;
}

static bool read_results(const Json *top, Results *results, Error *error) {
    const Json *version = require(top, "format_version", JSON_NUMBER, error);
    if (!version) return false;
    if (version->number != FORMAT_VERSION)
        return json_error(error, version->place, "this release reads results of format %d, not %g; use a newer boids",
                          FORMAT_VERSION, version->number);
    const Json *list = require_list(top, "results", MOST_RESULTS, error);
    if (!list) return false;
    for (size_t i = 0; i < list->count; i++) {
        Result result = {0};
        if (!read_result(&list->items[i], &result, error) || !results_add(results, &result, error)) return false;
    }
    return read_device(top, &results->device, error) && read_overrides(top, &results->overrides, error);
}

bool results_from_json(Json *top, Results *results, Error *error) {
    *results = (Results){0};
    if (!top) return false;
    bool ok = read_results(top, results, error);
    json_free(top);
    return ok;
}
