#include "sweep/packer.h"

#include "base/memory.h"
#include "engine/engine.h"

#include <math.h>
#include <stdlib.h>

static const double BATCH_SECONDS = 2;

enum {
    WORLD_COST_AGENTS = 4, // what a world costs at each step besides its agents
    MOST_GROWTH = 4,       // of the speed that is expected, from one batch to the next
    MOST_HOST_BYTES = 256 << 20,
};

// For each compute unit of a device.
typedef struct {
    uint64_t filling_agents; // fewer leave it idle
    uint64_t most_agents;
    size_t most_runs;
    uint64_t most_host_bytes; // for series and scenes
    double work_per_second;   // a guess, for the first batch
} Appetite;

static const Appetite GPU_APPETITE = {8192, 32768, 64, 2 << 20, 4e7};
static const Appetite CPU_APPETITE = {1024, 32768, 256, 4 << 20, 2e6};

struct Packer {
    const SweepPlan *plan;
    const Folder *folder;
    Shard shard;
    const Device *device;
    Appetite appetite; // of the whole device
    uint32_t *order;   // of the points
    size_t position;   // among the runs of the points in that order
    size_t *runs;
    double work; // of the last batch
};

typedef struct {
    size_t runs;
    uint64_t agents, host_bytes;
    double work;
} Load;

static int compare_wholes(int64_t first, int64_t second) {
    return (first > second) - (first < second);
}

// 0 for points that may share a batch.
static int compare_groups(const PointPlan *first, const PointPlan *second) {
    int order = compare_wholes(first->model, second->model);
    if (!order) order = compare_wholes(first->series.first, second->series.first);
    if (!order) order = compare_wholes(first->series.last, second->series.last);
    return order ? order : compare_wholes(first->series.every, second->series.every);
}

// Worlds of like size are stepped best together. The largest go first, so that one that is too large shows early.
static int compare_points(const void *first, const void *second, void *context) {
    const PointPlan *points = context;
    const PointPlan *a = &points[*(const uint32_t *)first];
    const PointPlan *b = &points[*(const uint32_t *)second];
    int order = compare_groups(a, b);
    if (!order) order = compare_wholes((int64_t)point_plan_agents(b), (int64_t)point_plan_agents(a));
    return order ? order : compare_wholes(a - points, b - points);
}

static Appetite appetite_of(const Device *device, size_t most_runs) {
    Appetite unit = device_is_processor(device) ? CPU_APPETITE : GPU_APPETITE;
    size_t units = device->compute_units > 0 ? (size_t)device->compute_units : 1;
    Appetite whole = {unit.filling_agents * units, unit.most_agents * units, unit.most_runs * units,
                      unit.most_host_bytes * units, unit.work_per_second * (double)units};
    if (most_runs > 0 && most_runs < whole.most_runs) whole.most_runs = most_runs;
    if (whole.most_host_bytes > MOST_HOST_BYTES) whole.most_host_bytes = MOST_HOST_BYTES;
    return whole;
}

Packer *packer_create(const SweepPlan *plan, const Folder *folder, Shard shard, const Device *device, size_t most_runs,
                      Error *error) {
    Packer *packer = memory_allocate(1, sizeof *packer, error);
    if (!packer) return NULL;
    *packer = (Packer){.plan = plan, .folder = folder, .shard = shard, .device = device};
    packer->appetite = appetite_of(device, most_runs);
    size_t points = plan->sweep->point_count;
    packer->order = memory_allocate(points, sizeof *packer->order, error);
    packer->runs = memory_allocate(packer->appetite.most_runs, sizeof *packer->runs, error);
    if (!packer->order || !packer->runs) {
        packer_free(packer);
        return NULL;
    }
    for (size_t i = 0; i < points; i++) packer->order[i] = (uint32_t)i;
    qsort_r(packer->order, points, sizeof *packer->order, compare_points, plan->points);
    return packer;
}

void packer_free(Packer *packer) {
    if (!packer) return;
    free(packer->order);
    free(packer->runs);
    free(packer);
}

double packer_work_of_run(const SweepPlan *plan, size_t run) {
    const PointPlan *point = sweep_plan_point_of_run(plan, run);
    return (double)(point_plan_agents(point) + WORLD_COST_AGENTS) * (double)(point_plan_steps(point) + 1);
}

static Load load_with(Load load, const SweepPlan *plan, size_t run) {
    const PointPlan *point = sweep_plan_point_of_run(plan, run);
    load.runs++;
    load.agents += point_plan_agents(point);
    load.host_bytes += point_plan_rows(point) * sizeof(Observation) + point->scene_items * sizeof(SceneItem);
    load.work += packer_work_of_run(plan, run);
    return load;
}

static bool is_bearable(const Packer *packer, Load load) {
    const Appetite *appetite = &packer->appetite;
    bool too_long = load.work > appetite->work_per_second * BATCH_SECONDS && load.agents > appetite->filling_agents;
    Error ignored;
    return !too_long && load.runs <= appetite->most_runs && load.agents <= appetite->most_agents &&
           load.host_bytes <= appetite->most_host_bytes &&
           engine_check_fits(packer->device, load.agents, load.runs, &ignored);
}

static bool may_join(const Packer *packer, size_t run, Load load) {
    const SweepPlan *plan = packer->plan;
    return compare_groups(sweep_plan_point_of_run(plan, packer->runs[0]), sweep_plan_point_of_run(plan, run)) == 0 &&
           is_bearable(packer, load_with(load, plan, run));
}

const size_t *packer_next(Packer *packer, size_t *count) {
    const Sweep *sweep = packer->plan->sweep;
    Load load = {0};
    for (; packer->position < sweep_run_count(sweep); packer->position++) {
        size_t point = packer->order[packer->position / sweep->replicates];
        size_t run = point * sweep->replicates + packer->position % sweep->replicates;
        if (!shard_has(packer->shard, run) || folder_has_run(packer->folder, run)) continue;
        if (load.runs > 0 && !may_join(packer, run, load)) break;
        packer->runs[load.runs] = run;
        load = load_with(load, packer->plan, run);
    }
    packer->work = load.work;
    *count = load.runs;
    return packer->runs;
}

void packer_learn(Packer *packer, double seconds) {
    double *speed = &packer->appetite.work_per_second;
    *speed = fmin(packer->work / seconds, *speed * MOST_GROWTH);
}
