#include "sweep/sweep_batch.h"

#include "base/memory.h"
#include "base/stop.h"
#include "run/pace.h"
#include "run/start.h"
#include "sweep/trajectory.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    size_t run;
    Scenario *scenario;
    State state; // once the engine has its agents, they are released
} Member;

struct SweepBatch {
    const SweepPlan *plan;
    Member *members;
    size_t count;
    Schedule schedule;
    int64_t step;
    Pace pace;
    SweepRecord *records;
    Observation *series; // `rows` for each member in turn
    size_t rows;
};

SweepBatch *sweep_batch_create(const SweepPlan *plan, const size_t *runs, size_t count, Error *error) {
    SweepBatch *batch = memory_allocate(1, sizeof *batch, error);
    if (!batch) return NULL;
    const PointPlan *first = sweep_plan_point_of_run(plan, runs[0]);
    *batch = (SweepBatch){
        .plan = plan, .schedule = first->series, .step = first->series.first, .rows = point_plan_rows(first)};
    batch->members = memory_allocate(count, sizeof *batch->members, error);
    batch->records = memory_allocate(count, sizeof *batch->records, error);
    batch->series = memory_allocate(count * batch->rows, sizeof *batch->series, error);
    if (!batch->members || !batch->records || !batch->series) {
        sweep_batch_free(batch);
        return NULL;
    }
    batch->count = count;
    for (size_t i = 0; i < count; i++) {
        const PointPlan *point = sweep_plan_point_of_run(plan, runs[i]);
        batch->members[i].run = runs[i];
        batch->records[i] = (SweepRecord){.point_key = point->key,
                                          .replicate = sweep_plan_replicate_of_run(plan, runs[i]),
                                          .observables = point->observables,
                                          .start_hash = point->start_hash,
                                          .rows = batch->rows};
    }
    return batch;
}

void sweep_batch_free(SweepBatch *batch) {
    if (!batch) return;
    for (size_t i = 0; i < batch->count; i++) {
        scenario_free(batch->members[i].scenario);
        state_free(&batch->members[i].state);
    }
    free(batch->members);
    free(batch->records);
    free(batch->series);
    free(batch);
}

static bool start_member(const SweepPlan *plan, Member *member, Error *error) {
    member->scenario = sweep_plan_scenario_of_run(plan, member->run, error);
    return member->scenario && start_build(member->scenario, NULL, NULL, &member->state, error);
}

// Once for each point, whose runs lie together.
static bool check_starts(const SweepBatch *batch, Error *error) {
    for (size_t i = 0; i < batch->count; i++) {
        bool is_checked = i > 0 && batch->records[i].point_key == batch->records[i - 1].point_key;
        if (!is_checked && !sweep_plan_check_start(batch->plan, batch->members[i].run, error)) return false;
    }
    return true;
}

typedef struct {
    SweepBatch *batch;
    atomic_bool failed;
    Error *error; // of the first task that fails
} Starting;

static void start_task(void *context, size_t index) {
    Starting *starting = context;
    Error error;
    if (start_member(starting->batch->plan, &starting->batch->members[index], &error)) return;
    if (!atomic_exchange(&starting->failed, true)) *starting->error = error;
}

static void take_observations(void *context, int64_t steps_taken, const Observation *worlds) {
    SweepBatch *batch = context;
    size_t row = (size_t)schedule_count_before(batch->schedule, batch->schedule.first + steps_taken);
    for (size_t i = 0; i < batch->count; i++) batch->series[i * batch->rows + row] = worlds[i];
}

static bool observe_if_due(const SweepBatch *batch, Engine *engine, Error *error) {
    return !schedule_has(batch->schedule, batch->step) || engine_observe(engine, error);
}

static bool load_worlds(SweepBatch *batch, Engine *engine, Error *error) {
    WorldStart *worlds = memory_allocate(batch->count, sizeof *worlds, error);
    if (!worlds) return false;
    for (size_t i = 0; i < batch->count; i++)
        worlds[i] = start_world(batch->members[i].scenario, &batch->members[i].state);
    EngineSink sink = {.observation = take_observations, .context = batch};
    stop_hold_signals();
    bool ok = engine_load(engine, worlds, batch->count, &sink, error);
    stop_catch_signals();
    stop_release_signals();
    free(worlds);
    for (size_t i = 0; i < batch->count; i++) {
        free(batch->members[i].state.agents);
        batch->members[i].state.agents = NULL;
    }
    return ok;
}

bool sweep_batch_load(SweepBatch *batch, Engine *engine, Pool *pool, Error *error) {
    Starting starting = {.batch = batch, .error = error};
    pool_run(batch->plan->reads_files ? NULL : pool, batch->count, start_task, &starting);
    return !starting.failed && check_starts(batch, error) && load_worlds(batch, engine, error) &&
           observe_if_due(batch, engine, error);
}

static bool hash_states(SweepBatch *batch, Engine *engine, Error *error) {
    size_t total = 0;
    for (size_t i = 0; i < batch->count; i++) total += state_count(&batch->members[i].state);
    Agent *agents = memory_allocate(total, sizeof *agents, error);
    bool ok = agents && engine_read(engine, agents, error);
    for (size_t i = 0, first = 0; ok && i < batch->count; i++) {
        State state = batch->members[i].state;
        state.agents = agents + first;
        state.step = batch->step;
        batch->records[i].state_hash = state_hash(&state);
        first += state_count(&state);
    }
    free(agents);
    return ok;
}

bool sweep_batch_advance(SweepBatch *batch, Engine *engine, double *share, Error *error) {
    Schedule schedule = batch->schedule;
    if (batch->step == schedule.last) {
        *share = 1;
        return hash_states(batch, engine, error);
    }
    int64_t until = schedule.every > 0 ? schedule_next(schedule, batch->step) : schedule.last;
    if (!pace_step(&batch->pace, engine, until - batch->step, &batch->step, error)) return false;
    *share = (double)(batch->step - schedule.first) / (double)(schedule.last - schedule.first + 1);
    return observe_if_due(batch, engine, error);
}

static void take_observation(void *context, int64_t step, const Observation *observation) {
    SweepBatch *batch = context;
    if (schedule_has(batch->schedule, step)) take_observations(batch, step - batch->schedule.first, observation);
}

bool sweep_batch_run_trajectory(SweepBatch *batch, const char *folder, const Device *device, Engine *engine,
                                Error *error) {
    RunRequest request = {.device = device, .engine = engine, .observed = take_observation, .context = batch};
    return trajectory_run(folder, batch->plan, batch->members[0].run, request, &batch->records[0].state_hash, error);
}

bool sweep_batch_save(SweepBatch *batch, SweepLog *log, Error *error) {
    bool ok = sweep_log_append(log, batch->records, batch->count, batch->series, error);
    free(batch->series);
    batch->series = NULL;
    return ok;
}
