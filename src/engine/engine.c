#include "engine/engine.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/quantity.h"
#include "engine/backend.h"
#include "engine/observation.h"
#include "engine/opencl/variant.h"
#include "engine/pairs.h"
#include "engine/trust.h"
#include "kernels/core/status.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLE_STEPS = 64,     // between looks at how crowded the flocks are
    SAMPLE_TASKS = 64,     // that such a look takes, and two more for each world
    WORLDS_PER_TASK = 256, // whose tallies a thread turns into observations
    AGENTS_MOST = 2000000000,
    BYTES_PER_AGENT = 51,            // two states, two ids, up to 1.25 cells of 8 bytes, and a share of a task
    FUSED_SORT_BYTES_PER_AGENT = 16, // three more words for each cell, and more tasks
    BYTES_PER_WORLD = 8000,
    WAITING_BYTES_PER_WORLD = 26000, // for the tallies that a device holds back
    BYTES_PER_COLUMN = 2 * sizeof(int),
};

const char *const WALK_NAMES[WALK_COUNT] = {
    [WALK_AUTO] = "auto", [WALK_GPU] = "gpu", [WALK_VECTOR] = "vector", [WALK_ALL_PAIRS] = "all-pairs"};

typedef struct {
    int fault, agent; // the fault is 0 while there is none
    int64_t step;
} WorldFault;

struct Engine {
    Device device;
    EngineOptions options;
    Backend *backend;
    Trust trust;
    BatchShape shape;
    Batch batch;
    EngineSink sink;
    Observation *observations;
    GroupMeans *means;
    size_t means_per_world;
    WorldFault *faults;
    Pool *pool; // made for the first batch of more than a task of worlds
    bool has_new_sample;
};

static bool is_power_of_two_within(int value, int low, int high) {
    return value >= low && value <= high && (value & (value - 1)) == 0;
}

static bool check_options(const Device *device, const EngineOptions *options, Error *error) {
    if (options->walk != WALK_AUTO && (options->walk == WALK_ALL_PAIRS) != (device->kind == DEVICE_HOST))
        return error_set(error, ERROR_INPUT, "the gpu and vector walks need an OpenCL device, and all-pairs the host");
    if (options->group_size && !is_power_of_two_within(options->group_size, 8, 256))
        return error_set(error, ERROR_INPUT, "group_size must be a power of two from 8 to 256");
    if (options->lanes && options->lanes != 8 && options->lanes != 16 &&
        (options->lanes != 1 || device->kind != DEVICE_HOST))
        return error_set(error, ERROR_INPUT, "lanes must be 8 or 16, or on the host 1");
    if (options->team_size && !is_power_of_two_within(options->team_size, 1, 8))
        return error_set(error, ERROR_INPUT, "team_size must be 1, 2, 4 or 8");
    if (options->persistent == CHOICE_ON && options->fused_sort == CHOICE_OFF)
        return error_set(error, ERROR_INPUT, "persistent=on needs the fused sort; leave out fused_sort=off");
    if (!(options->rows_per_radius <= 1000 && options->columns_per_radius <= 1000))
        return error_set(error, ERROR_INPUT, "rows_per_radius and columns_per_radius must be at most 1,000");
    return true;
}

// Leaves the engine as it was on failure.
static bool take_device(Engine *engine, Device device, const Warner *warner, Error *error) {
    bool is_host = device.kind == DEVICE_HOST;
    Backend *backend = is_host ? host_open(&engine->options, error) : opencl_open(&device, &engine->options, error);
    if (!backend) return false;
    if (engine->backend) engine->backend->close(engine->backend);
    engine->backend = backend;
    engine->device = device;
    engine->trust =
        (Trust){&engine->device, warner, .backend = engine->options.tries_driver && !is_host ? backend : NULL};
    return true;
}

Engine *engine_open(const Device *device, const EngineOptions *options, const Warner *warner, Error *error) {
    EngineOptions chosen = options ? *options : (EngineOptions){.tries_driver = true};
    if (!check_options(device, &chosen, error)) return NULL;
    Engine *engine = memory_allocate(1, sizeof *engine, error);
    if (!engine) return NULL;
    engine->options = chosen;
    if (take_device(engine, *device, warner, error)) return engine;
    free(engine);
    return NULL;
}

const Device *engine_device(const Engine *engine) {
    return &engine->device;
}

static void release_batch(Engine *engine) {
    batch_release(&engine->batch);
    free(engine->observations);
    free(engine->means);
    free(engine->faults);
    engine->observations = NULL;
    engine->means = NULL;
    engine->faults = NULL;
}

void engine_close(Engine *engine) {
    if (!engine) return;
    engine->backend->close(engine->backend);
    release_batch(engine);
    pool_destroy(engine->pool);
    free(engine);
}

static void take_timing(void *context, StepTiming timing) {
    Engine *engine = context;
    engine->sink.timing(engine->sink.context, timing);
}

static void take_sample(Batch *batch, size_t world, const int64_t *tallies) {
    double agents = 0, neighbours = 0;
    for (int group = 0; group < batch_world(batch, world)->observed_groups; group++, tallies += batch->tally_stride) {
        agents += (double)tallies[TALLY_AGENTS];
        neighbours += (double)tallies[TALLY_NEIGHBOURS];
    }
    if (agents > 0) batch_note_crowding(batch, world, neighbours / agents);
}

typedef struct {
    Engine *engine;
    TallyRequest request;
    const int64_t *tallies;
} ArrivedTallies;

static void take_some_tallies(void *context, size_t task) {
    const ArrivedTallies *arrived = context;
    Engine *engine = arrived->engine;
    Batch *batch = &engine->batch;
    size_t stride = batch_tally_count(batch) / batch->world_count;
    for (size_t w = task * WORLDS_PER_TASK; w < LESSER((task + 1) * WORLDS_PER_TASK, batch->world_count); w++) {
        const int64_t *tallies = arrived->tallies + w * stride;
        if (arrived->request.is_sample)
            take_sample(batch, w, tallies);
        else
            engine->observations[w] = observation_from(batch, w, tallies, arrived->request.steps_taken,
                                                       engine->means + w * engine->means_per_world);
    }
}

static void take_tallies(void *context, TallyRequest request, const int64_t *tallies) {
    Engine *engine = context;
    ArrivedTallies arrived = {engine, request, tallies};
    pool_run(engine->pool, (engine->batch.world_count + WORLDS_PER_TASK - 1) / WORLDS_PER_TASK, take_some_tallies,
             &arrived);
    if (request.is_sample)
        engine->has_new_sample = true;
    else
        engine->sink.observation(engine->sink.context, request.steps_taken, engine->observations);
}

static void take_status(void *context, int64_t steps_taken, const int *status) {
    Engine *engine = context;
    const Batch *batch = &engine->batch;
    for (size_t w = 0; w < batch->world_count; w++, status += batch->status_words) {
        WorldFault *found = &engine->faults[w];
        if (status[STATUS_FAULT_STEP] == 0 || found->fault != 0) continue;
        int steps_since = (status_step_tag((uint64_t)steps_taken) - status[STATUS_FAULT_STEP] + STEP_TAGS) % STEP_TAGS;
        *found = (WorldFault){0, AGENT_LIMIT, (int64_t)batch_world(batch, w)->first_step + steps_taken - steps_since};
        for (int word = STATUS_FAULTS; word < batch->status_words; word++) {
            if (AGENT_LIMIT - status[word] >= found->agent) continue;
            found->agent = AGENT_LIMIT - status[word];
            found->fault = word - STATUS_FAULTS + 1;
        }
    }
}

static bool sample_crowding(Engine *engine, Error *error) {
    if (engine->options.walk == WALK_ALL_PAIRS) return engine->backend->finish(engine->backend, error);
    size_t stride = engine->batch.task_count / (SAMPLE_TASKS + 2 * engine->batch.world_count) + 1;
    TallyRequest request = {engine->batch.steps_taken, true, (int)stride};
    return engine->backend->tally(engine->backend, request, error);
}

static BackendSink results_of(Engine *engine) {
    return (BackendSink){engine->sink.timing ? take_timing : NULL, take_tallies, take_status, engine};
}

// Makes the backend ready to step from, or observe, the present state, which is `starts` unless that is NULL.
static bool catch_up(Engine *engine, const WorldStart *starts, Error *error) {
    BatchChange change = batch_update(&engine->batch);
    if (engine->has_new_sample && batch_replan(&engine->batch) == CHANGE_GRIDS) change = CHANGE_GRIDS;
    engine->has_new_sample = false;
    if (change == CHANGE_NONE && !starts) return true;
    return (change == CHANGE_NONE || engine->backend->apply(engine->backend, change, error)) &&
           trust_variant(&engine->trust, starts, results_of(engine), error);
}

static uint64_t batch_bytes(uint64_t agents, size_t worlds, size_t columns) {
    uint64_t for_sort = agents <= FUSED_SORT_AGENTS_MOST ? FUSED_SORT_BYTES_PER_AGENT : 0;
    return agents * (BYTES_PER_AGENT + for_sort + columns * BYTES_PER_COLUMN) + worlds * BYTES_PER_WORLD +
           LESSER(worlds * WAITING_BYTES_PER_WORLD, WAITING_BYTES_MOST);
}

size_t engine_columns(const Device *device, const Scenario *scenario) {
    return device && device->kind == DEVICE_HOST ? model_state_numbers(scenario->model) : batch_most_columns(scenario);
}

uint64_t engine_estimate_bytes(uint64_t agents, size_t columns) {
    return batch_bytes(agents, 1, columns);
}

bool engine_check_fits(const Device *device, uint64_t agents, size_t worlds, size_t columns, Error *error) {
    if (agents > AGENTS_MOST)
        return error_set(error, ERROR_INPUT, "%s agents are more than the %s that can be stepped at once",
                         quantity_count(agents).text, quantity_count(AGENTS_MOST).text);
    uint64_t bytes = batch_bytes(agents, worlds, columns);
    uint64_t state_bytes = (agents + AGENT_PADDING) * GREATER(sizeof(Agent), columns * sizeof(int));
    const char *way_out = device->kind == DEVICE_HOST ? "use fewer agents" : "use fewer agents or another --device";
    if (bytes > device->memory_bytes)
        return error_set(error, ERROR_INPUT, "%s agents need %s of memory and %s has %s; %s",
                         quantity_count(agents).text, quantity_bytes((double)bytes).text, device->name,
                         quantity_bytes((double)device->memory_bytes).text, way_out);
    if (state_bytes > device->largest_buffer_bytes)
        return error_set(error, ERROR_INPUT, "%s agents need a buffer of %s and the largest on %s is %s; %s",
                         quantity_count(agents).text, quantity_bytes((double)state_bytes).text, device->name,
                         quantity_bytes((double)device->largest_buffer_bytes).text, way_out);
    return true;
}

static bool describe_batch(Engine *engine, const WorldStart *worlds, size_t count, Error *error) {
    BatchSize size = {.worlds = count};
    size_t means = 0;
    for (size_t w = 0; w < count; w++) {
        size.agents += worlds[w].counts.all;
        size.most_agents = GREATER(size.most_agents, worlds[w].counts.all);
        means = GREATER(means, observation_mean_count(worlds[w].scenario));
    }
    const ModelDef *model = worlds->scenario->model;
    if (!engine_check_fits(&engine->device, size.agents, count, model_state_numbers(model), error)) return false;
    BatchShape shape = engine->backend->shape(engine->backend, model, size);
    // Prefix sums are a luxury, so they get memory only where there is plenty.
    uint64_t bytes = batch_bytes(size.agents, count, model_state_numbers(model)) + size.agents * sizeof(PrefixSum);
    shape.allows_prefix_sums &= bytes < engine->device.memory_bytes / 10 * 9;
    if (count > WORLDS_PER_TASK && !engine->pool) engine->pool = pool_create(engine->options.threads, error);
    if (count > WORLDS_PER_TASK && !engine->pool) return false;
    release_batch(engine);
    engine->shape = shape;
    engine->observations = memory_allocate(count, sizeof *engine->observations, error);
    engine->means_per_world = means;
    engine->means = memory_allocate(count * means, sizeof *engine->means, error);
    engine->faults = memory_allocate(count, sizeof *engine->faults, error);
    return engine->observations && engine->means && engine->faults &&
           batch_describe(&engine->batch, worlds, count, shape, &engine->options, error) &&
           engine_check_fits(&engine->device, size.agents, count, (size_t)engine->batch.words.columns, error);
}

static bool load_once(Engine *engine, const WorldStart *worlds, size_t count, Error *error) {
    Backend *backend = engine->backend;
    engine->has_new_sample = false;
    bool ok = describe_batch(engine, worlds, count, error) &&
              trust_begin_load(&engine->trust, &engine->batch, engine->shape, error) &&
              backend->load(backend, &engine->batch, worlds, results_of(engine), error) &&
              backend->apply(backend, CHANGE_GRIDS, error) && sample_crowding(engine, error) &&
              backend->finish(backend, error) && catch_up(engine, worlds, error) &&
              (engine->options.never_steps || backend->warm_up(backend, error));
    trust_end_load(&engine->trust);
    return ok;
}

// After a failed load: whether another is worth trying, in smaller work-groups or on the next device.
static bool find_other_way(Engine *engine, Error *error) {
    if (engine->device.kind != DEVICE_HOST && opencl_narrow(engine->backend)) return true;
    if (!engine->trust.is_refused || !engine->device.yields) return false;
    Device next = device_after(&engine->device);
    warner_say(engine->trust.warner, "%s; using %s instead", error->message, next.name);
    return take_device(engine, next, engine->trust.warner, error);
}

bool engine_load(Engine *engine, const WorldStart *worlds, size_t count, const EngineSink *sink, Error *error) {
    if (count == 0) return error_set(error, ERROR_INPUT, "a batch needs at least one world");
    engine->sink = sink ? *sink : (EngineSink){0};
    while (!load_once(engine, worlds, count, error))
        if (!find_other_way(engine, error)) return false;
    return true;
}

bool engine_step(Engine *engine, int64_t steps, Error *error) {
    Batch *batch = &engine->batch;
    for (int64_t end = batch->steps_taken + steps; batch->steps_taken < end;) {
        int64_t next_sample = (batch->steps_taken / SAMPLE_STEPS + 1) * SAMPLE_STEPS;
        int64_t most = LESSER(LESSER(end, next_sample), batch->next_change) - batch->steps_taken;
        int64_t taken = engine->backend->step(engine->backend, most, error);
        batch->steps_taken += taken;
        if (taken == 0 || !catch_up(engine, NULL, error)) return false;
        if (batch->steps_taken == next_sample && !sample_crowding(engine, error)) return false;
    }
    return true;
}

bool engine_observe(Engine *engine, Error *error) {
    TallyRequest request = {engine->batch.steps_taken, false, 1};
    return !engine->sink.observation || engine->backend->tally(engine->backend, request, error);
}

bool engine_finish(Engine *engine, Error *error) {
    return engine->backend->finish(engine->backend, error);
}

bool engine_read(Engine *engine, Agent *agents, float *variables, Error *error) {
    return engine->backend->read(engine->backend, agents, variables, error);
}

bool engine_fault(const Engine *engine, size_t world, int64_t *step, Error *error) {
    WorldFault found = engine->faults[world];
    if (found.fault == 0) return false;
    if (step) *step = found.step;
    rules_fault_error(engine->batch.notes[world].scenario->model->program, found.fault, (uint64_t)found.step,
                      (uint64_t)found.agent, error);
    return true;
}

bool engine_count_pairs(Engine *engine, double reach, int bins, const PairRequest *requests, PairSums *sums,
                        Error *error) {
    return pairs_measure(engine->backend, &engine->batch, reach, bins, requests, sums, error);
}

bool engine_read_cluster_sizes(Engine *engine, int *sizes, Error *error) {
    return engine->backend->read_cluster_sizes(engine->backend, sizes, error);
}

uint64_t engine_bytes(const Engine *engine) {
    return engine->backend->bytes(engine->backend);
}

void engine_describe(const Engine *engine, char *text, size_t size) {
    const World *world = engine->batch.worlds;
    const Layer *main = plan_main_layer(world);
    Text search = {0};
    engine->backend->describe(engine->backend, &search);
    if (world->uses_all_pairs)
        snprintf(text, size, "all pairs");
    else
        snprintf(text, size, "%s%s, %d x %d cells%s", search.failed ? "" : search.data,
                 engine->batch.uses_prefix_sums ? " with rim" : "", main->x.stored, main->y.stored,
                 grid_is_folded(main) ? ", folded" : "");
    text_free(&search);
}
