/* session.c: real recordings. The graph of each equals that of its .data, whatever snapshots were
 * taken on the way. */
#include "record/session.h"
#include "collapse/aggregate/profile_sink.h"
#include "collapse/collapse.h"
#include "record/perf_events/syscall.h"
#include "tests/unit/folded.h"

#include <unistd.h>

#define SCRIPT "for i in 1 2 3; do ls -R /usr/include | sort >/dev/null; sleep 0.05; done"

static void need_permission(bool needs_root)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
    attr.exclude_kernel = !needs_root;
    if ((needs_root && geteuid()) || !fg_perf_event_is_accepted(&attr))
        skip();
}

/* Takes a snapshot at every fourth poll, and returns how many had stacks. */
static int record(struct fg_session *session, struct fg_profile *profile)
{
    struct fg_error error;
    int with_stacks = 0;
    assert_true(fg_session_start(session, &error));
    for (int polls = 0; fg_session_poll(session); polls++) {
        struct fg_profile snapshot;
        fg_profile_init(&snapshot);
        with_stacks += polls % 4 == 0 && fg_session_snapshot(session, &snapshot, &error) &&
                       !fg_profile_is_empty(&snapshot);
        fg_profile_free(&snapshot);
    }
    if (!fg_session_finish(session, profile, &error))
        fail_msg("%s", error.message);
    return with_stacks;
}

static void assert_equals_saved(const struct fg_profile *recorded, FILE *data)
{
    struct fg_profile saved;
    struct fg_error error;
    fg_profile_init(&saved);
    fflush(data);
    char *path = fg_format("/proc/self/fd/%d", fileno(data));
    if (!fg_collapse_file(path, &(struct fg_read_options){.jobs = 1}, &saved, &error))
        fail_msg("%s", error.message);
    char *wanted = folded_text(recorded), *found = folded_text(&saved);
    assert_true(*wanted);
    assert_string_equal(found, wanted);
    assert_int_equal(saved.unit, recorded->unit);
    assert_int_equal(saved.origin.duration, recorded->origin.duration);
    assert_int_equal(saved.columns[FG_SAMPLES].total, recorded->columns[FG_SAMPLES].total);
    free(wanted);
    free(found);
    free(path);
    fg_profile_free(&saved);
}

static void check(enum fg_measure measure, enum fg_allocation_mode allocations, char *script)
{
    struct fg_record_options options = {.command = (char *[]){"sh", "-c", script, NULL},
                                        .allocations = allocations};
    struct fg_read_options reading = {.measure = measure, .jobs = 2};
    struct fg_child child;
    struct fg_error error;
    assert_true(fg_child_hold(&child, &options, &error));
    struct fg_session_config config = {.options = &options,
                                       .symbols = &reading.naming,
                                       .defaults.measure = measure,
                                       .child = &child};
    struct fg_part_config part = {.aggregator = fg_profile_sink_new(&reading), .data = tmpfile()};
    struct fg_session *session = fg_session_open(&config, &error);
    if (!session || !fg_session_begin_part(session, part, &error))
        fail_msg("%s", error.message);
    struct fg_profile profile;
    fg_profile_init(&profile);
    assert_true(record(session, &profile) > 0);
    assert_int_equal(fg_child_finish(&child), 0);
    assert_equals_saved(&profile, part.data);
    fg_profile_free(&profile);
    fg_profile_sink_free(part.aggregator);
    fg_session_free(session);
    fclose(part.data);
}

TEST(cpu_time)
{
    need_permission(false);
    check(FG_MEASURE_SAMPLES, FG_NO_ALLOCATIONS, SCRIPT);
}

TEST(running_and_waiting)
{
    need_permission(false);
    check(FG_MEASURE_WALL, FG_NO_ALLOCATIONS, SCRIPT);
}

TEST(live_allocations)
{
    need_permission(true);
    check(FG_MEASURE_SAMPLES, FG_LIVE_ALLOCATIONS, "sleep 0.3; sleep 0.3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpu_time),
        cmocka_unit_test(running_and_waiting),
        cmocka_unit_test(live_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
