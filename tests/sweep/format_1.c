// A folder that release 1.0 wrote. Every later release must continue it, so it is never made again.
#include "sweep/sweeps.h"

#include "base/files.h"

#define KEPT "tests/format-1/sweep"

Test(sweep_format_1, an_interrupted_folder_opens_and_continues_to_the_same_table) {
    Error error = {0};
    cr_assert(files_make_folders(scratch_path("out/batches"), &error));
    const char *const *names = WORDS("sweep.json", "start.csv", "expected.csv", "out/batches/base.json",
                                     "out/batches/shard-0-of-2.1.bin", "out/batches/shard-1-of-2.1.bin");
    for (; *names; names++) scratch_copy(scratch_format(KEPT "/%s", *names), *names);

    outcome_expect_error(sweeps_try("out", WORDS("--merge")), 1, "missing shards (1/2)");
    sweeps_expect("out", NULL, 3, 9);
    Table expected = table_load("expected.csv");
    Table runs = table_load("out/runs.csv");
    cr_assert(expected.rows == 12 && runs.rows == 12);
    for (size_t row = 0; row < expected.rows; row++)
        for (size_t column = 0; column < expected.columns; column++)
            cr_assert_str_eq(table_text(runs, row, expected.cells[column]),
                             table_text(expected, row, expected.cells[column]));
}
