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
