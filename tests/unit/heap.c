/* Live blocks, and their level over time. */
#include "collapse/aggregate/heap.h"
#include "base/number.h"
#include "unit.h"

TEST(an_exit_ends_the_level_but_not_the_leak)
{
    struct fg_profile profile;
    fg_profile_init(&profile);
    struct fg_sums sums = {.profile = &profile, .options = &(struct fg_read_options){0}};
    struct fg_heap heap = {0};
    struct fg_event event = {.fields = FG_HAS_TIME, .pid = 7, .tid = 7};
    /* Two processes in turn have the same pid, and the same address. */
    for (int turn = 0; turn < 2; turn++) {
        static const enum fg_event_kind kinds[] = {FG_EVENT_FORK, FG_EVENT_EXEC, FG_EVENT_ALLOC,
                                                   FG_EVENT_EXIT};
        for (size_t i = 0; i < FG_COUNT(kinds); i++) {
            event.kind = kinds[i];
            event.ends_process = event.kind == FG_EVENT_EXIT;
            event.time += FG_SECOND;
            event.address = 64;
            event.count = 8;
            event.weight = 800;
            if (event.kind == FG_EVENT_ALLOC)
                fg_heap_allocate(&heap, &sums, &event, 0);
            else
                fg_heap_take(&heap, &sums, &event);
        }
    }
    fg_heap_count(&heap, &sums, NULL);
    assert_int_equal(profile.columns[FG_WEIGHTS].total, 1600);
    assert_int_equal(profile.columns[FG_SAMPLES].total, 16);
    assert_string_equal(fg_profile_fact(&profile, "peak"), "800 B");
    assert_int_equal(profile.levels.items[1].bytes, 0);
    assert_near((double)profile.levels.items[1].time, FG_SECOND, 0.01);
    fg_heap_free(&heap);
    fg_profile_free(&profile);
}

TEST(few_levels_keep_a_short_spike)
{
    enum { STEPS = 1000000, SPIKE = 123456 };
    struct fg_levels levels = {0};
    for (uint64_t step = 0; step < STEPS; step++)
        fg_levels_set(&levels, step * 1000, step == SPIKE ? 2 * STEPS : step);
    struct fg_profile profile;
    fg_profile_init(&profile);
    fg_levels_export(&levels, FG_SECOND, &profile);
    assert_in_range(profile.levels.count, FG_MAX_LEVELS / 2, FG_MAX_LEVELS);
    size_t at = 0;
    while (profile.levels.items[at + 1].time <= SPIKE * 1000)
        at++;
    assert_int_equal(profile.levels.items[at].bytes, 2 * STEPS);
    assert_near((double)profile.levels.items[at + 1].bytes, SPIKE, 0.01);
    fg_levels_free(&levels);
    fg_profile_free(&profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exit_ends_the_level_but_not_the_leak),
        cmocka_unit_test(few_levels_keep_a_short_spike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
