/* Merging on the time of day keeps each timed call apart, and with its samples. */
#include "profile/join.h"

#include "base/number.h"
#include "profile/calls.h"
#include "profile/merge.h"
#include "profile/timeline.h"
#include "unit.h"

#define NOON (1773489600 * FG_SECOND)

/* Adds a file with one call, whose sample weighs as much as it lasts. */
static void add_file(struct fg_join *join, struct fg_profile *sum, const char *host, uint64_t start,
                     struct fg_call call)
{
    struct fg_profile part;
    fg_profile_init(&part);
    part.origin = (struct fg_origin){
        .host = fg_format("%s", host), .start = {start}, .duration = FG_SECOND, .timed = true};
    call.function = fg_frames_add(&part.frames, FG_TEXT("f"), FG_TEXT(""), FG_KIND_NATIVE, 0);
    fg_stack_id stack = fg_stacks_child(&part.stacks, FG_ROOT_STACK, call.function);
    fg_column_add(&part.columns[FG_WEIGHTS], stack, call.duration);
    fg_timeline_add(&part, call.time, stack, call.duration);
    fg_vector_push(&part.calls, call);
    fg_join_add(join, sum, &part);
    if (sum->calls.count) {
        assert_true(fg_profile_merge(sum, &part, &(struct fg_error){0}));
    } else {
        fg_profile_free(sum);
        *sum = part;
    }
}

static void check_times(const char *last_host, const uint64_t times[3])
{
    struct fg_join join = {0};
    struct fg_profile sum;
    fg_profile_init(&sum);
    add_file(&join, &sum, "a", NOON + 100, (struct fg_call){.time = 5, .duration = 1, .count = 1});
    add_file(&join, &sum, "a", NOON + 300, (struct fg_call){.time = 5, .duration = 2, .count = 1});
    add_file(&join, &sum, last_host, NOON,
             (struct fg_call){.time = 105, .duration = 3, .count = 1});
    fg_join_finish(&join, &sum);
    fg_profile_sort_calls(&sum);
    assert_int_equal(sum.timeline.count, 3);
    for (size_t i = 0; i < 3; i++) {
        struct fg_timed_sample sample = sum.timeline.items[i];
        size_t call = fg_profile_find_call(&sum, sample.time);
        assert_int_equal(sample.time, times[i]);
        assert_int_not_equal(call, FG_NO_CALL);
        assert_int_equal(sum.calls.items[call].duration, sample.weight);
    }
    fg_profile_free(&sum);
}

static void calls_of_one_host_meet_on_the_clock(void **state)
{
    (void)state;
    check_times("a", (uint64_t[]){105, 305, 106});
}

static void calls_of_several_hosts_meet_from_their_starts(void **state)
{
    (void)state;
    check_times("b", (uint64_t[]){5, 6, 105});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_of_one_host_meet_on_the_clock),
        cmocka_unit_test(calls_of_several_hosts_meet_from_their_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
