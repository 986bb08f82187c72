#include "diff/statistics.h"
#include "diff/period.h"
#include "diff/scale.h"
#include "tests/unit/unit.h"

/* The wanted values are sums of the binomial's terms, in exact fractions. */
TEST(the_binomial_test_is_exact)
{
    assert_near(fg_binomial_p(9, 1, 0.5), 22.0 / 1024, 1e-8);
    assert_near(fg_binomial_p(0, 12, 0.5), 2.0 / 4096, 1e-8);
    assert_near(fg_binomial_p(426, 355, 0.5), 0.0122033, 1e-5);
    assert_near(fg_binomial_p(700, 300, 0.625), 7.797507e-07, 1e-5);
    assert_near(fg_binomial_p(5, 5, 0.5), 1, 0);
}

TEST(students_test_matches_its_tables)
{
    assert_near(fg_student_p(12.706, 1), 0.05, 1e-3);
    assert_near(fg_student_p(-2.776, 4), 0.05, 1e-3);
    assert_near(fg_student_p(3.169, 10), 0.01, 1e-3);
}

TEST(students_t_is_the_inverse_of_its_p)
{
    assert_near(fg_student_t(0.05, 4), 2.776, 1e-3);
    assert_near(fg_student_t(0.01, 10), 3.169, 1e-3);
}

TEST(pairing_cancels_what_both_sides_met)
{
    const double before[] = {10, 20, 30}, after[] = {11, 22, 33};
    struct fg_interval paired = fg_paired_difference(before, after, 3);
    struct fg_interval unpaired = fg_difference(before, 3, after, 3);
    assert_near(paired.mean, 2, 1e-9);
    assert_near(paired.variance, 1.0 / 3, 1e-9);
    assert_near(paired.freedom, 2, 1e-9);
    assert_near(unpaired.mean, 2, 1e-9);
    assert_near(unpaired.variance, 221.0 / 3, 1e-9);
}

static double scale_of(uint64_t *before, uint64_t *after, size_t count)
{
    return fg_scale_estimate((struct fg_self_weights){before, 1},
                             (struct fg_self_weights){after, 1}, count)
        .factor;
}

TEST(one_large_optimisation_leaves_the_scale_alone)
{
    uint64_t before[] = {90000, 500, 300, 200}, after[] = {1000, 1000, 600, 400};
    assert_near(scale_of(before, after, 4), 2, 1e-9);
}

TEST(of_two_functions_the_one_that_moved_less_is_the_unchanged)
{
    assert_near(scale_of((uint64_t[]){5000, 1000}, (uint64_t[]){15000, 1000}, 2), 1, 1e-9);
}

TEST(runs_without_a_common_function_have_no_scale)
{
    assert_near(scale_of((uint64_t[]){100, 0}, (uint64_t[]){0, 100}, 2), 0, 0);
}

static uint64_t period_of(uint64_t step, uint64_t first_count, size_t stacks)
{
    struct fg_column weights = {0};
    for (fg_stack_id id = 0; id < stacks; id++)
        fg_column_add(&weights, id, step * (first_count + id));
    uint64_t period = fg_period_recover(&weights);
    fg_column_clear(&weights);
    return period;
}

TEST(a_shared_period_is_recovered)
{
    assert_int_equal(period_of(1001001, 1, 3), 1001001);
    assert_int_equal(period_of(50007, 500, 3), 50007);
    assert_int_equal(period_of(1000, 1, 30), 1000);
}

TEST(a_few_round_numbers_are_counts)
{
    assert_int_equal(period_of(1, 1, 30), 1);
    assert_int_equal(period_of(100, 1, 3), 1);
    assert_int_equal(period_of(10000, 1, 3), 1);
}

TEST(a_lone_weight_is_no_period)
{
    assert_int_equal(period_of(12345, 1, 1), 1);
    assert_int_equal(period_of(1234567, 1, 1), 0);
}

TEST(cycles_and_sizes_have_no_period)
{
    assert_int_equal(period_of(1, 3141592, 30), 0);
    assert_int_equal(period_of(16, 1, 30), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_binomial_test_is_exact),
        cmocka_unit_test(students_test_matches_its_tables),
        cmocka_unit_test(students_t_is_the_inverse_of_its_p),
        cmocka_unit_test(pairing_cancels_what_both_sides_met),
        cmocka_unit_test(one_large_optimisation_leaves_the_scale_alone),
        cmocka_unit_test(of_two_functions_the_one_that_moved_less_is_the_unchanged),
        cmocka_unit_test(runs_without_a_common_function_have_no_scale),
        cmocka_unit_test(a_shared_period_is_recovered),
        cmocka_unit_test(a_few_round_numbers_are_counts),
        cmocka_unit_test(a_lone_weight_is_no_period),
        cmocka_unit_test(cycles_and_sizes_have_no_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
