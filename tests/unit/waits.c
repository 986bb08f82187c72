/* waits.c: each switch off a CPU is paired with the same thread's switch back, or with none. */
#include "collapse/aggregate/waits.h"
#include "base/number.h"
#include "tests/unit/unit.h"

#include <inttypes.h>

enum { THREAD = 1, STACK = 2, OTHER_STACK = 3 };

/* Takes the waits that are certain by `now`, and frees nothing. */
static void assert_waits(struct fg_waits *waits, uint64_t now, const char *wanted)
{
    struct fg_buffer list = {0};
    for (struct fg_wait wait; fg_waits_take(waits, now, &wait);)
        fg_buffer_printf(&list, "%s%" PRIu64 "-%" PRIu64 " on %u%s%s", list.count ? ", " : "",
                         wait.start, wait.end, wait.stack, wait.has_frames ? "" : " bare",
                         wait.is_preempted ? " preempted" : "");
    assert_text_is(fg_buffer_text(&list), wanted);
    fg_buffer_free(&list);
}

TEST(threads_interleave_and_a_sample_serves_one_wait)
{
    struct fg_waits waits = {0};
    fg_waits_prepare(&waits, 7, STACK);
    fg_waits_begin(&waits, 7, 10, THREAD, false);
    fg_waits_prepare(&waits, 8, OTHER_STACK);
    fg_waits_begin(&waits, 8, 20, THREAD, true);
    fg_waits_end(&waits, 8, 30);
    fg_waits_end(&waits, 7, 40);
    fg_waits_begin(&waits, 7, 50, THREAD, false);
    fg_waits_end_all(&waits, 90);
    assert_waits(&waits, UINT64_MAX, "20-30 on 3 preempted, 10-40 on 2, 50-90 on 1 bare");
    assert_int_equal(waits.unpaired, 0);
    fg_waits_free(&waits);
}

TEST(a_missing_switch_invents_no_wait)
{
    struct fg_waits waits = {0};
    fg_waits_end(&waits, 7, 5);
    fg_waits_begin(&waits, 7, 10, THREAD, false);
    fg_waits_begin(&waits, 7, 20, THREAD, false);
    fg_waits_end(&waits, 7, 25);
    fg_waits_end(&waits, 7, 30);
    assert_waits(&waits, UINT64_MAX, "20-25 on 1 bare");
    assert_int_equal(waits.unpaired, 1);
    fg_waits_free(&waits);
}

TEST(an_exit_and_the_idle_loop_are_no_waits_but_a_reused_tid_waits_again)
{
    struct fg_waits waits = {0};
    fg_waits_begin(&waits, 0, 5, THREAD, false);
    fg_waits_exit(&waits, 7);
    fg_waits_begin(&waits, 7, 10, THREAD, false);
    fg_waits_begin(&waits, 8, 15, STACK, false);
    fg_waits_exit(&waits, 9);
    fg_waits_begin(&waits, 9, 18, THREAD, false);
    fg_waits_forget(&waits, 7);
    assert_int_equal(waits.threads.count, 2);
    fg_waits_begin(&waits, 7, 20, THREAD, false);
    fg_waits_end(&waits, 8, 30);
    fg_waits_end_all(&waits, 40);
    assert_waits(&waits, UINT64_MAX, "15-30 on 2 bare, 20-40 on 1 bare");
    fg_waits_free(&waits);
}

TEST(lost_records_take_back_the_waits_that_they_may_have_ended)
{
    struct fg_waits waits = {0};
    fg_waits_begin(&waits, 7, 10, THREAD, false);
    fg_waits_end(&waits, 7, 20);
    fg_waits_begin(&waits, 7, 30, THREAD, false);
    fg_waits_begin(&waits, 8, 35, THREAD, false);
    fg_waits_end(&waits, 7, 60);
    assert_waits(&waits, 70, ""); /* A report of a loss may still come. */
    fg_waits_lose(&waits, 50);
    fg_waits_end(&waits, 8, 80);
    assert_waits(&waits, FG_SECOND, "10-20 on 1 bare");
    assert_int_equal(waits.unpaired, 2);
    fg_waits_free(&waits);
}

TEST(ending_a_copy_leaves_the_waits_open)
{
    struct fg_waits waits = {0}, copy;
    fg_waits_begin(&waits, 7, 10, THREAD, false);
    fg_waits_copy(&copy, &waits);
    fg_waits_end_all(&copy, 20);
    assert_waits(&copy, UINT64_MAX, "10-20 on 1 bare");
    fg_waits_end(&waits, 7, 30);
    assert_waits(&waits, UINT64_MAX, "10-30 on 1 bare");
    fg_waits_free(&copy);
    fg_waits_free(&waits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_interleave_and_a_sample_serves_one_wait),
        cmocka_unit_test(a_missing_switch_invents_no_wait),
        cmocka_unit_test(an_exit_and_the_idle_loop_are_no_waits_but_a_reused_tid_waits_again),
        cmocka_unit_test(lost_records_take_back_the_waits_that_they_may_have_ended),
        cmocka_unit_test(ending_a_copy_leaves_the_waits_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
