#include "scenario/timeline.h"

#include "base/memory.h"
#include "scenario/field.h"

#include <math.h>
#include <stdlib.h>

double timeline_blend(double from, double to, int64_t done, int64_t total) {
    if (done >= total) return to;
    double value = from + (to - from) * (double)done / (double)total;
    return fmin(fmax(value, fmin(from, to)), fmax(from, to)); // rounding must not carry it past an end
}

size_t timeline_count_until(const void *records, size_t count, size_t record_bytes, int64_t step) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const void *record = (const char *)records + middle * record_bytes;
        if (*(const int64_t *)record <= step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t ramps_begun(const TimelineValue *value, int64_t step) {
    return timeline_count_until(value->ramps, value->ramp_count, sizeof *value->ramps, step);
}

ModelSettings scenario_model_at(const Scenario *scenario, int64_t step) {
    ModelSettings settings = scenario->model;
    bool records_separation_radius = false;
    for (size_t i = 0; i < scenario->timeline_value_count; i++) {
        const TimelineValue *value = &scenario->timeline_values[i];
        records_separation_radius |= value->offset == offsetof(ModelSettings, separation_radius);
        size_t begun = ramps_begun(value, step);
        if (begun == 0) continue;
        const Ramp *ramp = &value->ramps[begun - 1];
        field_set_number(&settings, value->offset, timeline_blend(ramp->from, ramp->to, step - ramp->step, ramp->over));
    }
    if (records_separation_radius && isnan(settings.separation_radius))
        settings.separation_radius = BOIDS_SEPARATION_SHARE * settings.perception;
    return settings;
}

double timeline_value_in(const ModelSettings *model, const TimelineValue *value) {
    return field_number(model, value->offset);
}

int64_t timeline_next_change(const Scenario *scenario, int64_t step) {
    int64_t next = STEP_NEVER;
    for (size_t i = 0; i < scenario->timeline_value_count; i++) {
        const TimelineValue *value = &scenario->timeline_values[i];
        size_t begun = ramps_begun(value, step);
        if (begun > 0 && step - value->ramps[begun - 1].step < value->ramps[begun - 1].over) return step + 1;
        if (begun < value->ramp_count && value->ramps[begun].step < next) next = value->ramps[begun].step;
    }
    return next;
}

static int compare_turns(const void *first, const void *second) {
    const TimelineTurn *a = first;
    const TimelineTurn *b = second;
    if (a->step != b->step) return a->step < b->step ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

TimelineTurn *timeline_order(const Scenario *scenario, Error *error) {
    TimelineTurn *order = memory_allocate(scenario->timeline_count, sizeof *order, error);
    if (!order) return NULL;
    for (size_t i = 0; i < scenario->timeline_count; i++) order[i] = (TimelineTurn){scenario->timeline[i].step, i};
    qsort(order, scenario->timeline_count, sizeof *order, compare_turns);
    return order;
}

// Lists the values that some entry changes, each with room for its ramps.
static bool list_values(Scenario *scenario, Error *error) {
    FieldList numbers = fields_of_timeline(scenario->model.kind);
    scenario->timeline_values = memory_allocate(numbers.count, sizeof *scenario->timeline_values, error);
    if (!scenario->timeline_values) return false;
    for (size_t i = 0; i < numbers.count; i++) {
        const Field *field = numbers.at[i];
        size_t count = 0;
        for (size_t entry = 0; entry < scenario->timeline_count; entry++)
            count += field_is_set(field, &scenario->timeline[entry].set);
        if (count == 0) continue;
        Ramp *ramps = memory_allocate(count, sizeof *ramps, error);
        if (!ramps) return false;
        scenario->timeline_values[scenario->timeline_value_count++] =
            (TimelineValue){field->path, field->offset, ramps, 0};
    }
    return true;
}

bool timeline_build(Scenario *scenario, const TimelineTurn *order, Error *error) {
    if (scenario->timeline_count == 0) return true;
    if (!list_values(scenario, error)) return false;
    for (size_t turn = 0; turn < scenario->timeline_count; turn++) {
        const TimelineEntry *entry = &scenario->timeline[order[turn].index];
        ModelSettings in_force = scenario_model_at(scenario, entry->step);
        for (size_t i = 0; i < scenario->timeline_value_count; i++) {
            TimelineValue *value = &scenario->timeline_values[i];
            double to = field_number(&entry->set, value->offset);
            if (isnan(to)) continue;
            value->ramps[value->ramp_count++] =
                (Ramp){entry->step, entry->over, field_number(&in_force, value->offset), to};
        }
    }
    return true;
}
