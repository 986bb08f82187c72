/* change.c: how often a comparison is right about simulated runs, whose truth is known. */
#include "diff/change.h"
#include "profile/merge.h"
#include "tests/unit/unit.h"

enum { CALLERS = 4, OTHERS = 198, STACKS = CALLERS + 1 + OTHERS, PAIRS = 400 };
enum { SAMPLES_BEFORE = 20000, SAMPLES_AFTER = 33000, PERIOD = 1001001 };

struct scenario {
    unsigned runs;    /* on each side */
    double variation; /* the deviation of each function's cost from run to run, as a share */
    int spacing;      /* if not 0, only one function in so many varies */
    double rise;      /* if not 0, "risen" takes so much longer, and "removed" is gone */
    bool is_folded;   /* the runs have weights but no sample counts */
};

struct outcome {
    unsigned flagged, found, scaled;
};

/* drand48's sequence is fixed by POSIX, so the results are the same everywhere. */
static double normal(void)
{
    double radius = sqrt(-2 * log(1 - drand48()));
    return radius * cos(2 * M_PI * drand48());
}

/* Multiplies random numbers until they fall below e^-mean, in parts that cannot underflow. */
static uint64_t poisson(double mean)
{
    int parts = (int)(mean / 500) + 1;
    double limit = exp(-mean / parts);
    uint64_t count = 0;
    while (parts--) {
        double product = drand48();
        for (; product > limit; count++)
            product *= drand48();
    }
    return count;
}

static fg_stack_id extend(struct fg_profile *run, fg_stack_id parent, const char *name, int number)
{
    char *spelled = number < 0 ? fg_format("%s", name) : fg_format("%s%d", name, number);
    fg_frame_id frame = fg_frames_add_spelled(&run->frames, fg_text_of(spelled));
    free(spelled);
    return fg_stacks_child(&run->stacks, parent, frame);
}

/* "risen" has 10% under four callers, "removed" 3%, and the others the rest by Zipf's law. */
static void simulate(struct fg_profile *run, struct scenario scenario, bool is_before)
{
    const double harmonic_sum = 5.868;
    bool is_changed = scenario.rise > 0 && !is_before;
    double cost = 1;
    fg_profile_init(run);
    for (int i = 0; i < STACKS; i++) {
        fg_stack_id stack =
            extend(run, extend(run, FG_ROOT_STACK, "main", -1), "caller", i % CALLERS);
        double share;
        if (i < CALLERS) {
            stack = extend(run, stack, "risen", -1);
            share = 0.1 * (is_changed ? 1 + scenario.rise : 1) / CALLERS;
        } else if (i == CALLERS) {
            stack = extend(run, stack, "removed", -1);
            share = is_changed ? 0 : 0.03;
        } else {
            stack = extend(run, stack, "other", i);
            share = 0.87 / harmonic_sum / (i - CALLERS);
        }
        if (!i || i >= CALLERS)
            cost =
                scenario.spacing && i % scenario.spacing ? 1 : exp(scenario.variation * normal());
        uint64_t samples = poisson(cost * share * (is_before ? SAMPLES_BEFORE : SAMPLES_AFTER));
        fg_column_add(&run->columns[FG_WEIGHTS], stack, samples * PERIOD);
        fg_column_add(&run->columns[FG_SAMPLES], stack, scenario.is_folded ? 0 : samples);
    }
}

static bool flags_anything(const struct fg_change *change, const struct fg_profile *comparison)
{
    bool flagged = false;
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        for (size_t i = 0; i < change->functions.count; i++)
            flagged |= change->of_function[extent][i] != 0;
        for (size_t i = 0; i < fg_profile_stack_count(comparison); i++)
            flagged |= change->of_stack[extent][i] != 0;
    }
    return flagged;
}

static int verdict_on(const struct fg_change *change, const char *name)
{
    for (size_t i = 0; i < change->functions.count; i++) {
        if (fg_text_is(change->functions.items[i].name, name))
            return change->of_function[FG_SELF][i];
    }
    return 0;
}

static void judge_pair(struct scenario scenario, struct outcome *outcome)
{
    struct fg_profile comparison, run;
    struct fg_error error;
    fg_profile_init(&comparison);
    for (unsigned r = 0; r < 2 * scenario.runs; r++) {
        simulate(&run, scenario, r < scenario.runs);
        assert_true(fg_profile_add_run(&comparison, &run, r < scenario.runs, &error));
    }
    struct fg_change change;
    fg_change_analyze(&change, &comparison, &(struct fg_change_options){.alpha = 0.05});
    assert_int_equal(change.test, scenario.runs > 1 ? FG_TEST_RUNS : FG_TEST_SAMPLES);
    outcome->flagged += flags_anything(&change, &comparison);
    outcome->found += verdict_on(&change, "risen") > 0 && verdict_on(&change, "removed") < 0;
    outcome->scaled += fabs(change.scale * SAMPLES_BEFORE / SAMPLES_AFTER - 1) < 0.03;
    fg_change_free(&change);
    fg_profile_free(&comparison);
}

static struct outcome judge_pairs(struct scenario scenario)
{
    struct outcome outcome = {0};
    srand48(1);
    for (int pair = 0; pair < PAIRS; pair++)
        judge_pair(scenario, &outcome);
    print_message("of %d pairs: %u flag anything, %u find both changes, %u scale within 3%%\n",
                  PAIRS, outcome.flagged, outcome.found, outcome.scaled);
    return outcome;
}

#define assert_rare(count) assert_in_range(count, 0, PAIRS * 5 / 100)
#define assert_usual(count) assert_in_range(count, PAIRS * 95 / 100, PAIRS)

TEST(two_runs_of_one_program_rarely_differ)
{
    assert_rare(judge_pairs((struct scenario){.runs = 1}).flagged);
}

TEST(a_spread_rise_and_a_removal_are_found)
{
    struct outcome outcome = judge_pairs((struct scenario){.runs = 1, .rise = 1});
    assert_usual(outcome.found);
    assert_usual(outcome.scaled);
}

TEST(folded_weights_do_as_well_as_sample_counts)
{
    assert_rare(judge_pairs((struct scenario){.runs = 1, .is_folded = true}).flagged);
    assert_usual(judge_pairs((struct scenario){.runs = 1, .is_folded = true, .rise = 1}).found);
}

TEST(three_runs_a_side_find_a_smaller_rise)
{
    assert_rare(judge_pairs((struct scenario){.runs = 3}).flagged);
    assert_usual(judge_pairs((struct scenario){.runs = 3, .rise = 0.2}).found);
}

TEST(variation_between_runs_is_not_taken_for_change)
{
    assert_rare(judge_pairs((struct scenario){.runs = 1, .variation = 0.05}).flagged);
    assert_in_range(judge_pairs((struct scenario){.runs = 1, .variation = 0.1}).flagged, 0,
                    PAIRS / 10);
    assert_rare(judge_pairs((struct scenario){.runs = 3, .variation = 0.05}).flagged);
    assert_rare(judge_pairs((struct scenario){.runs = 3, .variation = 0.2}).flagged);
}

TEST(a_few_erratic_functions_do_not_mislead_three_runs)
{
    assert_rare(
        judge_pairs((struct scenario){.runs = 3, .variation = 0.15, .spacing = 10}).flagged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_runs_of_one_program_rarely_differ),
        cmocka_unit_test(a_spread_rise_and_a_removal_are_found),
        cmocka_unit_test(folded_weights_do_as_well_as_sample_counts),
        cmocka_unit_test(three_runs_a_side_find_a_smaller_rise),
        cmocka_unit_test(variation_between_runs_is_not_taken_for_change),
        cmocka_unit_test(a_few_erratic_functions_do_not_mislead_three_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
