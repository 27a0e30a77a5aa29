#include "store/run_file.h"

const char *run_status_name(RunStatus status) {
    static const char *const NAMES[] = {"running", "interrupted", "complete"};
    return NAMES[status];
}

const char *timing_column_name(TimingColumn column) {
    static const char *const NAMES[TIMING_COUNT] = {"bin_ms", "flock_ms", "step_ms"};
    return NAMES[column];
}

double run_step_time(int64_t step, double dt) {
    return (double)step * dt;
}

size_t run_plan_agents(const RunPlan *plan) {
    return (size_t)plan->prey + plan->predators;
}

bool run_plan_is_predator(const RunPlan *plan, size_t agent) {
    return plan->species ? plan->species[agent] != 0 : agent >= plan->prey;
}

int64_t run_plan_last_step(const RunPlan *plan) {
    return plan->first_step + plan->scenario->steps;
}

Schedule run_plan_frames(const RunPlan *plan) {
    return (Schedule){plan->first_step, run_plan_last_step(plan), plan->scenario->output.every};
}

Schedule run_plan_series(const RunPlan *plan) {
    return (Schedule){plan->first_step, run_plan_last_step(plan), plan->scenario->output.observe_every};
}
