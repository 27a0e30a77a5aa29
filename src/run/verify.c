#include "run/verify.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/quantity.h"
#include "base/text.h"
#include "run/needs.h"
#include "run/start.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// States are compared after several steps, so that launches of many steps are tried too.
enum { LONGEST_STRIDE = 32 };
enum { PART_AGENTS = 1000 }; // that fit any device's local memory
enum { STATES_HELD = 4 };    // the three of a Race, and one while replaying

static const double STRIDE_SECONDS = 0.5;
static const double AFFORDABLE_PAIRS = 4e9; // over all steps

typedef struct {
    Trial *trial;
    Engine *engine; // NULL once it has left the race
    int64_t most_steps;
    const SeriesList *series;
    double *readings; // of each series
} Runner;

typedef struct {
    const Scenario *scenario;
    const Warner *warner;
    State agreed;   // at the last comparison
    State expected; // the reference's, now; shares its rows with `agreed`, as the next does
    State found;    // another runner's
    SeriesList series;
    bool faulted; // the reference met `fault`, which ends the race
    Error fault;
    Runner runners[VERIFY_MOST_TRIALS];
    size_t runner_count;
} Race;

typedef struct {
    EngineOptions options;
    bool is_on_host, is_batched, needs_built_in;
} Way;

// Every variant of the search; a world would never choose most of them for itself. The first is the reference.
static const Way WAYS[] = {
    {{.walk = WALK_AUTO}, .is_on_host = true},
    {{.walk = WALK_ALL_PAIRS}, .is_on_host = true},
    {.options = {.walk = WALK_AUTO}},
    {.options = {.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_OFF}},
    {.options = {.walk = WALK_VECTOR, .rim = CHOICE_OFF}},
    {.options = {.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_ON}},
    {{.walk = WALK_GPU, .team_size = 4, .rim = CHOICE_OFF}, .needs_built_in = true},
    {.options = {.walk = WALK_VECTOR, .rim = CHOICE_ON}},
    {{.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_OFF}, .is_batched = true},
    {{.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_ON}, .is_batched = true},
    {{.lanes = 1}, .is_on_host = true, .needs_built_in = true},
    {{.lanes = 8}, .is_on_host = true, .needs_built_in = true},
    {{.lanes = 16}, .is_on_host = true, .needs_built_in = true},
    {{.rim = CHOICE_ON}, .is_on_host = true, .needs_built_in = true},
    {.options = {.walk = WALK_GPU, .rim = CHOICE_OFF, .resident = CHOICE_ON}},
    {{.walk = WALK_GPU, .rim = CHOICE_OFF, .resident = CHOICE_ON}, .is_batched = true},
    {{.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_OFF, .fused_sort = CHOICE_ON}, .is_batched = true},
    {.options = {.walk = WALK_GPU, .team_size = 1, .rim = CHOICE_OFF, .persistent = CHOICE_ON}},
    {{.walk = WALK_GPU, .team_size = 2, .rim = CHOICE_OFF, .persistent = CHOICE_ON}, .is_batched = true},
};

_Static_assert(COUNT_OF(WAYS) * DEVICE_LIST_MOST <= VERIFY_MOST_TRIALS, "every way of every device has a trial");

static void enter_all(Verification *verification, const Scenario *scenario, const Device *devices,
                      size_t device_count) {
    verification->trial_count = 0;
    for (const Way *way = WAYS; way < WAYS + COUNT_OF(WAYS); way++) {
        if (way->needs_built_in && !scenario->model->code) continue;
        for (const Device *device = devices; device < devices + device_count; device++) {
            if (way->is_on_host != (device->kind == DEVICE_HOST)) continue;
            verification->trials[verification->trial_count++] =
                (Trial){.device = device, .options = way->options, .is_batched = way->is_batched, .agent = -1};
        }
    }
}

static void retire(Runner *runner, Verdict verdict) {
    runner->trial->verdict = verdict;
    engine_close(runner->engine);
    runner->engine = NULL;
}

static void keep_observation(void *context, int64_t steps_taken, const Observation *observation) {
    (void)steps_taken;
    Runner *runner = context;
    for (size_t i = 0; runner->readings && i < runner->series->count; i++)
        runner->readings[i] = series_value(&runner->series->at[i], observation);
}

static bool load_agreed(const Race *race, Runner *runner, Error *error) {
    if (!runner->engine)
        runner->engine = engine_open(runner->trial->device, &runner->trial->options, race->warner, error);
    // A second world, though empty, calls for the kernels that batches take.
    WorldStart worlds[] = {start_world(race->scenario, &race->agreed), {race->scenario, .step = race->agreed.step}};
    EngineSink sink = {.observation = keep_observation, .context = runner};
    return runner->engine && engine_load(runner->engine, worlds, runner->trial->is_batched ? 2 : 1, &sink, error);
}

static bool check_affordable(const Race *race, Runner *runner, Error *error) {
    double agents = (double)state_count(&race->agreed);
    runner->most_steps = race->scenario->steps;
    if (runner->trial->options.walk != WALK_ALL_PAIRS) return true;
    runner->most_steps = (int64_t)fmin((double)runner->most_steps, AFFORDABLE_PAIRS / fmax(agents * agents, 1));
    return agents * agents <= AFFORDABLE_PAIRS || error_set(error, ERROR_INPUT, "too many agents for all pairs");
}

static void line_up(Race *race, Runner *runner, uint64_t *host_bytes) {
    Error *note = &runner->trial->note;
    size_t agents = state_count(&race->agreed);
    uint64_t with_it = *host_bytes + needs_engine_host_bytes(runner->trial->device, agents, race->agreed.numbers);
    if (check_affordable(race, runner, note) && needs_check_host(agents, with_it, note) &&
        load_agreed(race, runner, note))
        *host_bytes = with_it;
    else
        retire(runner, note->kind == ERROR_INPUT ? VERDICT_SKIPPED : VERDICT_FAILED);
}

static bool advance(Runner *runner, int64_t steps, const State *into, Error *error) {
    if (!engine_step(runner->engine, steps, error) ||
        !engine_read(runner->engine, into->agents, into->variables, error))
        return false;
    engine_describe(runner->engine, runner->trial->search, sizeof runner->trial->search);
    return true;
}

// The first number of an agent's state variables whose bits differ, or else their count.
static size_t first_unlike_number(const State *expected, const State *found, size_t agent) {
    size_t number = 0, at = agent * expected->numbers;
    while (number < expected->numbers && memcmp((const char *)&expected->variables[at + number],
                                                (const char *)&found->variables[at + number], sizeof(float)) == 0)
        number++;
    return number;
}

static bool have_like_motion(const State *expected, const State *found, size_t agent) {
    return memcmp(&expected->agents[agent], &found->agents[agent], sizeof(Agent)) == 0;
}

static void describe_difference(const ModelDef *model, const State *expected, const State *found, size_t agent,
                                Text *text) {
    if (have_like_motion(expected, found, agent)) {
        size_t number = first_unlike_number(expected, found, agent), at = agent * expected->numbers + number;
        const Variable *variable = model->variables;
        for (; number >= (size_t)variable->numbers; variable++) number -= (size_t)variable->numbers;
        text_add_format(text, "%s%s = %.9g, not %.9g", variable->name,
                        variable->numbers == 1 ? ""
                        : number               ? ".y"
                                               : ".x",
                        found->variables[at], expected->variables[at]);
        return;
    }
    Agent right = expected->agents[agent], wrong = found->agents[agent];
    Point right_velocity = state_stored_velocity(model->velocity, right);
    Point wrong_velocity = state_stored_velocity(model->velocity, wrong);
    text_add_format(text, "x, y, vx, vy = %d, %d, %.9g, %.9g%s, not %d, %d, %.9g, %.9g", wrong.x, wrong.y,
                    wrong_velocity.x, wrong_velocity.y,
                    model->velocity == VELOCITY_FLOAT ? " (x and y in quanta)" : " quanta", right.x, right.y,
                    right_velocity.x, right_velocity.y);
}

// Records the lowest row at which the states differ, if they do.
static bool note_difference(const Race *race, const State *expected, int64_t step, Trial *trial) {
    const State *found = &race->found;
    size_t count = state_count(expected), first = count, differing = 0;
    for (size_t i = 0; i < count; i++) {
        if (have_like_motion(expected, found, i) && first_unlike_number(expected, found, i) == expected->numbers)
            continue;
        if (differing++ == 0 || state_row(expected, i) < state_row(expected, first)) first = i;
    }
    if (differing == 0) return false;
    Text difference = {0};
    describe_difference(race->scenario->model, expected, found, first, &difference);
    trial->step = step;
    trial->agent = (int64_t)state_row(expected, first);
    error_format(&trial->note, ERROR_MISMATCH, "at step %" PRId64 ", agent %" PRId64 " has %s (%s of %s agents differ)",
                 step, trial->agent, difference.failed ? "another state" : difference.data,
                 quantity_count(differing).text, quantity_count(count).text);
    text_free(&difference);
    return true;
}

// A copy has arrays of its own, but borrows its rows.
static void release_copy(State *state) {
    state->rows = NULL;
    state_free(state);
}

// Takes the last stride again one step at a time. False if the difference does not show again.
static bool replay_singly(Race *race, Runner *runner) {
    Error error;
    Runner reference = {.trial = race->runners[0].trial};
    State expected = race->expected;
    bool ok =
        state_allocate(&expected, &error) && load_agreed(race, &reference, &error) && load_agreed(race, runner, &error);
    bool found = false;
    for (int64_t step = race->agreed.step + 1; ok && !found && step <= race->expected.step; step++) {
        ok = advance(&reference, 1, &expected, &error) && advance(runner, 1, &race->found, &error);
        found = ok && note_difference(race, &expected, step, runner->trial);
    }
    engine_close(reference.engine);
    release_copy(&expected);
    return found;
}

// Whether the runner, the reference or both have met a fault. Their states then mean nothing, and the faults must
// agree.
static bool compare_faults(const Race *race, Runner *runner) {
    Trial *trial = runner->trial;
    Error fault;
    int64_t step = 0;
    bool faulted = engine_fault(runner->engine, 0, &step, &fault);
    if (!faulted && !race->faulted) return false;
    if (faulted && race->faulted && strcmp(fault.message, race->fault.message) == 0) return true;
    trial->step = faulted ? step + 1 : race->expected.step;
    error_format(&trial->note, ERROR_MISMATCH, "it met %s, and the reference %s", faulted ? fault.message : "no fault",
                 race->faulted ? race->fault.message : "none");
    retire(runner, VERDICT_DIFFERS);
    return true;
}

static void follow(Race *race, Runner *runner, int64_t stride) {
    Trial *trial = runner->trial;
    if (!advance(runner, stride, &race->found, &trial->note)) {
        retire(runner, VERDICT_FAILED);
        return;
    }
    trial->steps += stride;
    trial->hash = state_hash(&race->found);
    if (compare_faults(race, runner) || !note_difference(race, &race->expected, race->expected.step, trial)) return;
    if (stride > 1 && !replay_singly(race, runner))
        error_format(&trial->note, ERROR_MISMATCH,
                     "%s; it agreed at step %" PRId64 ", and when stepped singly from there", trial->note.message,
                     race->agreed.step);
    retire(runner, VERDICT_DIFFERS);
}

static bool has_steps_left(const Runner *runner) {
    return runner->engine && runner->trial->steps < runner->most_steps;
}

static bool run_stride(Race *race, int64_t stride, Error *error) {
    for (const Runner *runner = race->runners; runner < race->runners + race->runner_count; runner++) {
        int64_t left = runner->most_steps - runner->trial->steps;
        if (has_steps_left(runner) && left < stride) stride = left;
    }
    Runner *reference = &race->runners[0];
    if (!advance(reference, stride, &race->expected, error)) return false;
    race->faulted = engine_fault(reference->engine, 0, NULL, &race->fault);
    race->expected.step = race->agreed.step + stride;
    reference->trial->steps += stride;
    reference->trial->hash = state_hash(&race->expected);
    for (Runner *runner = race->runners + 1; runner < race->runners + race->runner_count; runner++)
        if (has_steps_left(runner)) follow(race, runner, stride);

    State spare = race->agreed;
    race->agreed = race->expected;
    race->expected = spare;
    return true;
}

static bool run_race(Race *race, Progress *progress, Error *error) {
    const Runner *reference = &race->runners[0];
    progress_begin(progress, "steps", 0, (uint64_t)reference->most_steps, NULL);
    bool ok = true;
    for (int64_t stride = 1; ok && !race->faulted && has_steps_left(reference);) {
        double began = clock_seconds();
        ok = run_stride(race, stride, error);
        if (stride < LONGEST_STRIDE && clock_seconds() - began < STRIDE_SECONDS) stride *= 2;
        progress_update(progress, (uint64_t)reference->trial->steps);
    }
    progress_end(progress);
    return ok;
}

static bool observe(Runner *runner, Error *error) {
    return engine_observe(runner->engine, error) && engine_finish(runner->engine, error);
}

static void compare_observation(const Race *race, Runner *runner) {
    if (!observe(runner, &runner->trial->note)) {
        retire(runner, VERDICT_FAILED);
        return;
    }
    for (size_t i = 0; i < race->series.count; i++) {
        double right = race->runners[0].readings[i], wrong = runner->readings[i];
        if (right == wrong || (isnan(right) && isnan(wrong))) continue;
        runner->trial->step = race->agreed.step;
        error_format(&runner->trial->note, ERROR_MISMATCH, "at step %" PRId64 ", %s is %.17g, not %.17g",
                     race->agreed.step, race->series.at[i].name, wrong, right);
        retire(runner, VERDICT_DIFFERS);
        return;
    }
}

// A trial that differs matters more than the fault.
static bool end_at_fault(const Race *race, Error *error) {
    for (size_t i = 0; i < race->runner_count; i++)
        if (race->runners[i].trial->verdict == VERDICT_DIFFERS) return true;
    return error_set(error, ERROR_FAILURE, "%s\nNo device differs up to that step", race->fault.message);
}

static bool compare_observations(Race *race, Error *error) {
    if (race->faulted) return end_at_fault(race, error);
    if (!observe(&race->runners[0], error)) return false;
    for (Runner *runner = race->runners + 1; runner < race->runners + race->runner_count; runner++)
        if (runner->engine && runner->trial->steps == race->scenario->steps) compare_observation(race, runner);
    return true;
}

static bool allocate_like(const State *model, State *state, Error *error) {
    *state = *model;
    return state_allocate(state, error);
}

static uint64_t held_bytes(const State *state) {
    return STATES_HELD * state_count(state) * (sizeof(Agent) + state->numbers * sizeof(float));
}

static bool line_up_all(Race *race, Error *error) {
    size_t agents = state_count(&race->agreed);
    uint64_t host_bytes = held_bytes(&race->agreed), start_hash = state_hash(&race->agreed);
    if (!scenario_series(race->scenario, &race->agreed.counts, &race->series, error) ||
        !allocate_like(&race->agreed, &race->expected, error) || !allocate_like(&race->agreed, &race->found, error))
        return false;
    for (Runner *runner = race->runners; runner < race->runners + race->runner_count; runner++) {
        runner->trial->agents = agents;
        runner->trial->hash = start_hash;
        runner->series = &race->series;
        runner->readings = memory_allocate(race->series.count, sizeof *runner->readings, error);
        if (!runner->readings) return false;
        line_up(race, runner, &host_bytes);
    }
    if (!race->runners[0].engine) *error = race->runners[0].trial->note;
    return race->runners[0].engine != NULL;
}

static bool hold_race(Race *race, Progress *progress, Error *error) {
    return line_up_all(race, error) && run_race(race, progress, error) && compare_observations(race, error);
}

static void release_race(Race *race) {
    for (Runner *runner = race->runners; runner < race->runners + race->runner_count; runner++) {
        engine_close(runner->engine);
        free(runner->readings);
    }
    release_copy(&race->expected);
    release_copy(&race->found);
    series_list_free(&race->series);
    state_free(&race->agreed);
}

static bool draw_start(Race *race, Error *error) {
    if (!start_prepare(race->scenario, race->warner, &race->agreed, error)) return false;
    size_t agents = state_count(&race->agreed);
    return needs_check_host(agents, held_bytes(&race->agreed) + engine_estimate_bytes(agents, race->agreed.numbers),
                            error) &&
           start_complete(race->scenario, NULL, &race->agreed, error);
}

// The first agents of each group, so many that about PART_AGENTS are left.
static bool take_part(const State *whole, State *part, Error *error) {
    *part = (State){.numbers = whole->numbers, .step = whole->step, .quanta = whole->quanta};
    double share = (double)PART_AGENTS / (double)state_count(whole);
    for (size_t group = 0; group < COUNT_OF(part->counts.of); group++)
        group_counts_add(&part->counts, group, (uint32_t)ceil(share * whole->counts.of[group]));
    if (!state_allocate(part, error)) return false;
    for (size_t group = 0, from = 0, to = 0; to < state_count(part); from += whole->counts.of[group++]) {
        size_t count = part->counts.of[group], numbers = whole->numbers;
        memcpy(part->agents + to, whole->agents + from, count * sizeof(Agent));
        if (numbers > 0)
            memcpy(part->variables + to * numbers, whole->variables + from * numbers, count * numbers * sizeof(float));
        to += count;
    }
    return true;
}

// For the ways that only small worlds can take, a part of a large one enters a second race, with a reference of its
// own.
static bool deal_trials(Verification *verification, Race *whole, Race *part, Trial *part_reference, Error *error) {
    *part_reference = verification->trials[0];
    part->runners[part->runner_count++].trial = part_reference;
    for (Trial *trial = verification->trials; trial < verification->trials + verification->trial_count; trial++) {
        bool is_for_small = trial->options.resident == CHOICE_ON || trial->options.persistent == CHOICE_ON;
        Race *race = is_for_small && verification->agents > PART_AGENTS ? part : whole;
        race->runners[race->runner_count++].trial = trial;
    }
    return part->runner_count == 1 || take_part(&whole->agreed, &part->agreed, error);
}

bool verify_scenario(const Scenario *scenario, const Device *devices, size_t device_count, Progress *progress,
                     const Warner *warner, Verification *verification, Error *error) {
    enter_all(verification, scenario, devices, device_count);
    Race whole = {.scenario = scenario, .warner = warner}, part = {.scenario = scenario};
    Trial part_reference;
    bool ok = draw_start(&whole, error);
    verification->agents = state_count(&whole.agreed);
    ok = ok && deal_trials(verification, &whole, &part, &part_reference, error) && hold_race(&whole, progress, error);
    release_race(&whole);
    // A fault in the rules that only the part meets is none of the scenario's.
    ok = ok && (part.runner_count == 1 || hold_race(&part, progress, error) || part.faulted);
    release_race(&part);
    return ok;
}
