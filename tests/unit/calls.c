/* calls.c: thinning timed calls, and the evidence of events that stand for several. */
#include "profile/calls.h"
#include "diff/verdict.h"
#include "profile/merge.h"
#include "profile/timeline.h"
#include "render/summary/latency.h"
#include "tests/unit/unit.h"

enum { CALL_COUNT = 40000, LIMIT = 4000, SLOW = 50 * 1000 * 1000 };

static fg_frame_id add_function(struct fg_profile *profile, const char *name)
{
    return fg_frames_add(&profile->frames, fg_text_of(name), FG_TEXT("/app"), FG_KIND_NATIVE, 0);
}

static fg_stack_id add_stack(struct fg_profile *profile, const char *name)
{
    return fg_stacks_child(&profile->stacks, FG_ROOT_STACK, add_function(profile, name));
}

/* One call in a thousand is slow. With a limit, the calls are thinned as they arrive. */
static void record_calls(struct fg_profile *profile, size_t limit)
{
    fg_profile_init(profile);
    fg_stack_id stacks[] = {add_stack(profile, "even"), add_stack(profile, "odd")};
    uint64_t seed = 1;
    for (uint64_t i = 0; i < CALL_COUNT; i++) {
        uint64_t time = i * 1001, duration = i % 1000 ? 1000 + next_random(&seed, 9000) : SLOW + i;
        fg_timeline_add(profile, time, stacks[i % 2], duration);
        fg_column_add(&profile->columns[FG_WEIGHTS], stacks[i % 2], duration);
        fg_column_add(&profile->columns[FG_SAMPLES], stacks[i % 2], 1);
        if (limit)
            fg_profile_thin_timeline(profile, limit); /* while a sample's call is not listed yet */
        fg_vector_push(&profile->calls,
                       (struct fg_call){time, duration, 1, add_function(profile, "f")});
    }
}

TEST(thinning_keeps_totals_percentiles_and_slow_calls)
{
    struct fg_profile whole, thin;
    record_calls(&whole, 0);
    record_calls(&thin, LIMIT);
    assert_in_range(thin.calls.count, LIMIT / 2, LIMIT);
    assert_int_equal(thin.timeline.count, thin.calls.count);
    assert_int_equal(thin.origin.bucket, 0);
    assert_int_equal(thin.columns[FG_SAMPLES].total, CALL_COUNT);
    for (fg_stack_id id = 1; id <= 2; id++)
        assert_near((double)thin.columns[FG_WEIGHTS].items[id],
                    (double)whole.columns[FG_WEIGHTS].items[id], 0.03);

    struct fg_latencies wanted, got;
    fg_latencies_build(&wanted, &whole);
    fg_latencies_build(&got, &thin);
    assert_int_equal(got.all.count, CALL_COUNT);
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++)
        assert_near((double)got.all.percentiles[i], (double)wanted.all.percentiles[i], 0.03);

    size_t slow = 0;
    for (size_t i = 0; i < thin.timeline.count; i++) {
        struct fg_timed_sample sample = thin.timeline.items[i];
        struct fg_call call = thin.calls.items[fg_profile_find_call(&thin, sample.time)];
        assert_int_equal(sample.weight, call.duration * call.count);
        slow += call.duration >= SLOW;
    }
    assert_int_equal(slow, CALL_COUNT / 1000);
    free(wanted.items);
    free(got.items);
    fg_profile_free(&whole);
    fg_profile_free(&thin);
}

/* `rare` has `count` thousand blocks, beside 10,000 of `steady`. */
static void add_side(struct fg_profile *comparison, uint64_t count, bool is_sampled, bool is_timed)
{
    struct fg_profile run;
    fg_profile_init(&run);
    run.unit = FG_UNIT_BYTES;
    run.origin.timed = true;
    fg_stack_id rare = add_stack(&run, "rare"), steady = add_stack(&run, "steady");
    uint32_t each = is_sampled ? 1000 : 1;
    for (uint64_t i = 0; i < 10000; i++)
        fg_timeline_add(&run, i * 1000, steady, 100);
    for (uint64_t i = 0; i < count * 1000; i += each)
        fg_vector_push(&run.timeline, (struct fg_timed_sample){i * 10000 / count,
                                                               100 * (uint64_t)each, rare, each});
    fg_column_add(&run.columns[FG_SAMPLES], steady, 1); /* so that samples are counted */
    fg_profile_recount(&run);
    run.timeline.count = is_timed ? run.timeline.count : 0;
    assert_true(
        fg_profile_add_run(comparison, &run, !comparison->runs.count, &(struct fg_error){0}));
}

static bool finds_change(bool is_sampled, bool is_timed)
{
    struct fg_profile comparison;
    fg_profile_init(&comparison);
    add_side(&comparison, 3, is_sampled, is_timed);
    add_side(&comparison, 6, is_sampled, is_timed);
    struct fg_change change;
    fg_change_analyze(&change, &comparison,
                      &(struct fg_change_options){.scaling = FG_SCALE_NONE, .alpha = 0.05});
    assert_text_is(change.functions.items[0].name, "rare");
    bool found = fg_change_is_reported(&change, 0, FG_SELF,
                                       fg_change_share(&change, &comparison, 0, FG_SELF));
    fg_change_free(&change);
    fg_profile_free(&comparison);
    return found;
}

TEST(a_sampled_event_is_one_observation)
{
    for (int is_timed = 0; is_timed < 2; is_timed++) {
        assert_true(finds_change(false, is_timed));
        assert_false(finds_change(true, is_timed));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_totals_percentiles_and_slow_calls),
        cmocka_unit_test(a_sampled_event_is_one_observation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
