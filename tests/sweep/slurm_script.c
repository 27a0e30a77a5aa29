// What scripts/sweep-slurm does without a cluster. tests/slurm/run has the rest.
#include "sweep/sweeps.h"

#include <sys/stat.h>

static Outcome run_script(const char *const *arguments, const char *const *environment) {
    return program_run((Launch){.program = "scripts/sweep-slurm", .arguments = arguments, .environment = environment});
}

static const char *write_program(const char *name, const char *body) {
    const char *path = scratch_write(name, scratch_format("#!/bin/sh\n%s\n", body));
    chmod(path, 0755);
    return path;
}

static const char *task_output(const char *devices_status, const char *variable) {
    const char *boids = write_program(
        "boids", scratch_format("[ $1 = devices ] && exit %s\necho \"$* $BOIDS_THREADS $POCL_MAX_PTHREAD_COUNT\"",
                                devices_status));
    const char *const *environment =
        WORDS("BOIDS_DEVICE", "SLURM_JOB_GPUS", "SLURM_GPUS_ON_NODE", "SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE=2",
              "SLURM_ARRAY_TASK_ID=3", variable);
    return outcome_expect_success(run_script(WORDS("--as-task", boids, "s.json", "out", "8"), environment)).out;
}

Test(sweep_slurm, a_task_uses_the_cpus_and_the_gpu_that_it_was_given) {
    ASSERT_CONTAINS(task_output("0", NULL), "sweep s.json -o out --shard 3/8 --device cpu 2 2\n");
    ASSERT_CONTAINS(task_output("2", NULL), "--device host 2 2\n");
    ASSERT_CONTAINS(task_output("0", "SLURM_CPUS_PER_TASK=5"), "--device cpu 5 5\n");
    ASSERT_CONTAINS(task_output("0", "SLURM_JOB_GPUS=0"), "--device gpu ");
    ASSERT_CONTAINS(task_output("0", "BOIDS_DEVICE=host"), "--device host ");
}

static Outcome submit(const char *const *arguments) {
    write_program("sbatch", "printf '<%s>' \"$@\" >&2; echo >&2; echo '41;cluster'");
    return run_script(arguments, WORDS(scratch_format("PATH=%s:%s", scratch_folder(), getenv("PATH")),
                                       scratch_format("BOIDS=%s", program_built_path("boids"))));
}

Test(sweep_slurm, names_and_options_reach_sbatch_as_they_were_typed) {
    const char *sweep = scratch_write_json("a $(b) c.json", "{" TINY_SCENARIO "}");
    const char *folder = scratch_path("5% *");
    Outcome outcome =
        outcome_expect_success(submit(WORDS(sweep, folder, "--comment", "x; y", "--tasks=4", "-a", "1,3")));
    ASSERT_CONTAINS(outcome.err, "/5%% */logs/shard-%a.log><--comment><x; y><--array=1,3>");
    ASSERT_CONTAINS(outcome.err, scratch_format("<%s><%s><4>\n", sweep, folder));
    ASSERT_CONTAINS(outcome.err, "<--comment><x; y><--dependency=afterany:41>");
}

Test(sweep_slurm, a_mistake_is_refused_before_anything_is_submitted) {
    const char *sweep = scratch_write_json("sweep.json", "{'scenario': {'dt': -1}}");
    Outcome outcome = submit(WORDS(sweep, scratch_path("out"), "--tasks", "2"));
    outcome_expect_error(outcome, 2, "dt");
    cr_assert_null(strstr(outcome.err, "--parsable"));
    outcome_expect_error(submit(WORDS(sweep, scratch_path("out"), "--tasks", "0")), 2, "--tasks needs");
    outcome_expect_error(submit(WORDS(sweep, "--tasks", "2")), 2, "expected SWEEP DIR");
    cr_assert_not(scratch_exists(scratch_path("out")));
}
