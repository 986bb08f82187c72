/* The rule for busy programs, on a simulated clock. */
#include "record/thinning.h"
#include "base/number.h"
#include "unit.h"

enum { MAX_THRESHOLD = 1 << 20, THREADS = 64 };

static uint64_t seed = 1;

static __u64 random_bits(void)
{
    return next_random(&seed, 1U << 31);
}

struct run {
    struct fg_thinning thinning;
    struct fg_stratum strata[THREADS];
    uint64_t now, events, kept;
    double bytes, estimated_bytes, estimated_events;
};

/* As a caller would, it tries the fast path on all but a few events. */
static uint64_t take(struct run *run, size_t thread, uint64_t size, uint64_t gap)
{
    struct fg_stratum *stratum = &run->strata[thread];
    run->now += gap;
    uint64_t count = ++run->events % 31 && fg_stratum_skips(stratum, size)
                         ? 0
                         : fg_thinning_take(&run->thinning, stratum, size, run->now, random_bits);
    run->kept += count > 0;
    run->bytes += (double)size;
    run->estimated_bytes += (double)(size * count);
    run->estimated_events += (double)count;
    return count;
}

static struct run start(uint64_t max_threshold)
{
    return (struct run){.thinning.max_threshold = max_threshold, .now = 1000 * FG_SECOND};
}

TEST(keeps_a_burst_and_a_slow_stream)
{
    struct run run = start(MAX_THRESHOLD);
    for (int i = 0; i < 100000; i++)
        assert_int_equal(take(&run, 0, 100, i < 9000 ? 10 : FG_SECOND / 9500), 1);
}

TEST(keeps_all_without_a_threshold)
{
    struct run run = start(0);
    for (int i = 0; i < 100000; i++)
        assert_int_equal(take(&run, 0, (uint64_t)i % 100, 10), 1);
}

TEST(thins_to_a_few_thousand_a_second_but_keeps_the_large)
{
    struct run run = start(MAX_THRESHOLD);
    for (int i = 0; i < 4000000; i++) {
        take(&run, (size_t)i % 4, 16 + next_random(&seed, 500), 1000);
        if (i % 100000 == 0)
            assert_int_equal(take(&run, 0, MAX_THRESHOLD, 0), 1);
    }
    assert_in_range(run.kept, FG_EXACT_RATE, FG_EXACT_RATE + 5 * FG_MAX_KEPT_RATE);
    assert_near(run.estimated_bytes, run.bytes, 0.015);
    assert_near(run.estimated_events, (double)run.events, 0.03);
}

TEST(keeps_all_again_once_they_are_rare)
{
    struct run run = start(MAX_THRESHOLD);
    for (int i = 0; i < 1000000; i++)
        take(&run, 0, 100, 50);
    for (int i = 0; i < 300; i++)
        take(&run, 0, 100, FG_SECOND / 1000);
    for (int i = 0; i < 1000; i++)
        assert_int_equal(take(&run, 0, 100, FG_SECOND / 1000), 1);
}

TEST(a_short_lull_does_not_earn_a_whole_burst)
{
    struct run run = start(MAX_THRESHOLD);
    for (int i = 0; i < 5000000; i++)
        take(&run, 0, 100, i % 1000000 < 200 ? FG_SECOND / 1000 : 1000);
    assert_in_range(run.kept, FG_EXACT_RATE, FG_EXACT_RATE + 6 * FG_MAX_KEPT_RATE);
}

/* Each thread sees only a few strata between changes, so a bias in each change would add up. */
TEST(is_unbiased_while_the_threshold_changes)
{
    struct run run = start(MAX_THRESHOLD);
    for (int i = 0; i < 8000000; i++)
        take(&run, next_random(&seed, THREADS), 24 + next_random(&seed, 300),
             i / 40000 % 2 ? 1000 : 10000);
    assert_true(run.kept < run.events / 20);
    assert_near(run.estimated_bytes, run.bytes, 0.01);
    assert_near(run.estimated_events, (double)run.events, 0.02);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_a_burst_and_a_slow_stream),
        cmocka_unit_test(keeps_all_without_a_threshold),
        cmocka_unit_test(thins_to_a_few_thousand_a_second_but_keeps_the_large),
        cmocka_unit_test(keeps_all_again_once_they_are_rare),
        cmocka_unit_test(a_short_lull_does_not_earn_a_whole_burst),
        cmocka_unit_test(is_unbiased_while_the_threshold_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
