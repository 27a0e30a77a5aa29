#include "bench/variant.h"
#include "base/memory.h"
#include "support/program.h"

Test(variant, every_engine_option_can_be_set) {
    Variant variant;
    Error error;
    cr_assert(variant_parse("walk=all-pairs,threads=3,group_size=64,team_size=4,rim=off,rows_per_radius=1.5,"
                            "columns_per_radius=6",
                            &variant, &error));
    EngineOptions options = variant.options;
    cr_assert(options.walk == WALK_ALL_PAIRS && options.rim == CHOICE_OFF);
    cr_assert(options.threads == 3 && options.group_size == 64 && options.team_size == 4);
    cr_assert(options.rows_per_radius == 1.5 && options.columns_per_radius == 6);

    cr_assert(variant_parse("walk=vector,rim=on", &variant, &error));
    cr_assert(variant.options.walk == WALK_VECTOR && variant.options.rim == CHOICE_ON && variant.options.threads == 0);
    cr_assert(variant_parse("walk=gpu", &variant, &error));
    cr_assert_eq(variant.options.walk, WALK_GPU);
    cr_assert_str_eq(variant.text, "walk=gpu");
}

Test(variant, a_wrong_setting_is_named) {
    const char *const cases[][2] = {
        {"wlak=gpu", "did you mean \"walk\""},
        {"walk=vectr", "did you mean \"vector\""},
        {"group_size=0", "group_size must be a whole number"},
        {"threads=1.5", "threads must be a whole number"},
        {"rows_per_radius=0", "rows_per_radius must be a number"},
        {"rim", "expected KEY=VALUE"},
        {"rim=on,", "expected KEY=VALUE"},
        {scratch_format("threads=%0300d", 1), "at most 255 characters"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Variant variant;
        Error error;
        cr_assert_not(variant_parse(cases[i][0], &variant, &error), "%s", cases[i][0]);
        cr_assert_eq(error.kind, ERROR_INPUT);
        ASSERT_CONTAINS(error.message, cases[i][1]);
    }
}
