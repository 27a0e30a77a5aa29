#include "sweep/statistics.h"

#include <criterion/criterion.h>
#include <math.h>

Test(sweep_statistics, a_run_matches_a_calculation_on_paper) {
    Observation series[2] = {0};
    series[0].value[OBSERVABLE_POLARISATION] = 0.5;
    series[1].value[OBSERVABLE_POLARISATION] = 1;
    series[0].value[OBSERVABLE_NEAREST_DISTANCE] = NAN;
    series[1].value[OBSERVABLE_NEAREST_DISTANCE] = 3;
    double quantities[QUANTITY_COUNT];
    statistics_of_run(series, 2, 32, quantities);
    cr_assert_eq(quantities[OBSERVABLE_POLARISATION], 0.75);
    cr_assert_eq(quantities[OBSERVABLE_NEAREST_DISTANCE], 3);
    cr_assert_eq(quantities[QUANTITY_SUSCEPTIBILITY], 2);
    cr_assert_float_eq(quantities[QUANTITY_BINDER], 41.0 / 75, 1e-15);
}

Test(sweep_statistics, nothing_observed_leaves_everything_undefined) {
    double quantities[QUANTITY_COUNT];
    statistics_of_run(NULL, 0, 32, quantities);
    for (int i = 0; i < QUANTITY_COUNT; i++) cr_assert(isnan(quantities[i]), "%s", statistics_name(i));
}

Test(sweep_statistics, the_standard_error_needs_two_values_and_survives_a_large_mean) {
    Moments moments = {0};
    moments_add(&moments, 1e9 + 1);
    cr_assert(isnan(moments_standard_error(&moments)));
    moments_add(&moments, 1e9 + 3);
    cr_assert_eq(moments_standard_error(&moments), 1);
}
