#include "base/version.h"
#include "support/runs.h"

Test(main, prints_its_version) {
    cr_assert_str_eq(SUCCEEDS("--version").out, "boids " BOIDS_VERSION "\n");
}

Test(main, every_listed_command_has_help_with_an_example_and_a_place_in_the_manual) {
    const char *manual = scratch_read("docs/commands.md", NULL);
    char *rest = scratch_format("%s", strstr(SUCCEEDS("--help").out, "Commands:\n") + strlen("Commands:\n"));
    int commands = 0;
    for (char *line; *(line = strsep(&rest, "\n")); commands++) {
        line += strspn(line, " ");
        const char *name = strsep(&line, " ");
        const char *page = SUCCEEDS(name, "--help").out;
        ASSERT_CONTAINS(page, "Examples:\n  ");
        ASSERT_CONTAINS(strstr(page, "Examples:"), scratch_format("boids %s", name));
        cr_assert_str_eq(SUCCEEDS("help", name).out, page);
        ASSERT_CONTAINS(manual, scratch_format("`boids %s", name));
    }
    cr_assert_geq(commands, 5);
}

Test(main, a_wrong_command_gets_a_hint) {
    outcome_expect_error(program_run((Launch){0}), 2, "Usage: boids COMMAND");
    outcome_expect_error(IN_SCRATCH("resmue"), 2, "did you mean \"resume\"?");
    outcome_expect_error(IN_SCRATCH("flock.json"), 2, "did you mean `boids run flock.json`?");
    outcome_expect_error(IN_SCRATCH("render"), 2, "boids-render");
    outcome_expect_error(IN_SCRATCH("run", "a.json", "--step", "3"), 2, "did you mean \"--steps\"?");
}

Test(main, text_that_cannot_be_printed_is_a_failure) {
    outcome_expect_error(run_in_shell("\"$0\" --version > /dev/full"), 1, "cannot write to standard output");
}

static Outcome with_threads(const char *threads, const char *program, const char *const *arguments) {
    const char *setting = scratch_format("BOIDS_THREADS=%s", threads);
    return program_run((Launch){program, arguments, WORDS(setting), .folder = scratch_folder()});
}

Test(main, both_programs_refuse_a_malformed_thread_count) {
    const char *const *run =
        WORDS("run", scratch_write_json("tiny.json", "{'steps': 1}"), "--device", "host", "--force");
    ASSERT_CONTAINS(outcome_expect_success(with_threads("3", "boids", run)).err, "3 threads");
    outcome_expect_success(with_threads("", "boids", run));
    for (const char *const *text = WORDS("four", "4x", "2.5", "0", "-1", "1025", "99999999999999999999"); *text; text++)
        outcome_expect_error(with_threads(*text, "boids", run), 2, scratch_format("from 1 to 1024, not \"%s\"", *text));
    outcome_expect_error(with_threads("four", "boids-render", WORDS("tiny.h5", "-o", "frames")), 2, "BOIDS_THREADS");
}
