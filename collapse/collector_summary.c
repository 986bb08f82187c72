/* collector_summary.c: what the collector says of an input, once it has seen all of it. */
#include "base/number.h"
#include "collapse/collector.h"
#include "collapse/event.h"

#define RECORD_WAITS                                                                               \
    "record with fgraph record --off-cpu, or perf record -e context-switches -c 1 "                \
    "--switch-events -g"

static int compare_events(const void *left, const void *right, void *names)
{
    return fg_text_compare(fg_names_text(names, *(const fg_name_id *)left),
                           fg_names_text(names, *(const fg_name_id *)right));
}

/* Lists the events that were not used, sorted, since threads meet them in any order. */
static void list_other_events(struct fg_collector *collector, struct fg_buffer *list)
{
    fg_name_id *ids = FG_NEW(fg_name_id, collector->events.count);
    size_t count = 0;
    for (fg_name_id id = 0; id < collector->events.count; id++) {
        if (collector->events.items[id].use == FG_USE_NONE)
            ids[count++] = id;
    }
    qsort_r(ids, count, sizeof *ids, compare_events, &collector->event_names);
    for (size_t i = 0; i < count; i++) {
        struct fg_text name = fg_names_text(&collector->event_names, ids[i]);
        uint64_t samples = collector->events.items[ids[i]].samples;
        fg_buffer_printf(list, "%s%s (%s sample%s)", i ? ", " : "",
                         name.length ? name.data : "an unnamed event",
                         fg_number_grouped(samples).text, fg_plural(samples));
    }
    free(ids);
}

static bool check_events(struct fg_collector *collector, const char *others, struct fg_error *error)
{
    const char *wanted = collector->options->event, *kept = collector->kept_event;
    if (!collector->events.count)
        return fg_fail(error, "it has no samples; record a busier or a longer run");
    if (!kept)
        return fg_fail(error, "it has no event '%s', only %s", wanted, others);
    fg_name_id id;
    if (wanted && fg_names_find(&collector->event_names, fg_text_of(wanted), &id) &&
        collector->events.items[id].use == FG_USE_NONE)
        return fg_fail(error, "--event %s could mean %s too; say which, as --event '%s:'", wanted,
                       kept, wanted);
    if (wanted && !*kept)
        fg_profile_note(collector->profile, FG_HINT,
                        "--event changes nothing here: the input names no event");
    if (*others && !(wanted && *kept && !strstr(others, wanted)))
        fg_profile_note(collector->profile, FG_HINT, "kept %s and left out %s; choose with --event",
                        kept, others);
    if (!wanted && fg_event_is_switch(fg_text_of(kept)))
        fg_profile_note(collector->profile, FG_HINT,
                        "this counts context switches; --off-cpu weighs them by the time waited");
    if (!(collector->fields & FG_HAS_CHAIN) && collector->profile->columns[FG_SAMPLES].total)
        fg_profile_note(collector->profile, FG_WARNING,
                        "the samples have no call graphs, so no callers are shown; record with -g");
    return true;
}

static bool check_waits(struct fg_collector *collector, const char *others, struct fg_error *error)
{
    struct fg_profile *profile = collector->profile;
    const char *wanted = collector->options->event;
    bool is_wall = collector->options->measure == FG_MEASURE_WALL;
    if (wanted && *others && !(is_wall ? collector->kept_event : collector->wait_event))
        return fg_fail(error, "it has no event '%s' that %s; leave out --event. Its events are %s",
                       wanted, is_wall ? "is a clock" : "tells of waits", others);
    bool has_whole_waits =
        collector->wait_event && fg_event_is_wait(fg_text_of(collector->wait_event));
    if (!collector->switches && !has_whole_waits &&
        !(is_wall && collector->expects_switches && collector->kept_event))
        return collector->expects_switches && !collector->events.count
                   ? fg_fail(error, "no thread waited; record a longer run")
                   : fg_fail(
                         error,
                         "it does not say when threads left a CPU and came back; " RECORD_WAITS
                         ", and give fgraph the perf.data, or perf script --show-switch-events");
    if (is_wall && !collector->kept_event && !collector->expects_clock)
        return fg_fail(error, "--wall needs samples of cpu-clock or task-clock beside the waits; "
                              "record with fgraph record --wall");
    uint64_t unpaired = collector->waits.unpaired;
    if (unpaired && !collector->wait_count && !collector->has_switch_records)
        return fg_fail(error, "its tracepoint shows threads leaving a CPU, but not coming back; "
                              "add --switch-events or -a to perf record");
    if (unpaired)
        fg_profile_note(
            profile, FG_WARNING, "%s wait%s left out, since the switch back is not on record%s",
            fg_number_grouped(unpaired).text, unpaired == 1 ? " is" : "s are",
            collector->has_switch_records ? "" : "; add --switch-events or -a to perf record");
    uint64_t bare =
        collector->fields & FG_HAS_CHAIN ? collector->waits_without_frames : collector->wait_count;
    if (bare)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the waits have no stack, and are drawn by thread; %s",
                        fg_number_share(bare, collector->wait_count).text,
                        bare < collector->wait_count
                            ? "their samples were lost or never taken"
                            : "the kernel gives stacks of waits only to root, or with CAP_PERFMON, "
                              "and perf needs -e context-switches -c 1 -g for them");
    return true;
}

static bool check_fields(struct fg_collector *collector, struct fg_error *error)
{
    const struct fg_read_options *options = collector->options;
    unsigned missing = ~collector->fields;
    if (options->window.given && missing & FG_HAS_TIME)
        return fg_fail(error, "its samples have no times for --time to choose by; record with "
                              "perf record -T, and keep time among perf script's -F fields");
    if (options->comm && missing & FG_HAS_COMM)
        return fg_fail(error, "its samples have no thread names for --comm to choose by; "
                              "keep comm among perf script's -F fields");
    if (options->group_by == FG_GROUP_CPU && missing & FG_HAS_CPU)
        return fg_fail(error, "its samples do not say which CPU they ran on; "
                              "record with perf record --sample-cpu, or with -a");
    if (options->group_by == FG_GROUP_PID && missing & FG_HAS_PID)
        fg_profile_note(collector->profile, FG_HINT,
                        "the samples have no process ids; print them with perf script -F +pid");
    if (collector->early_samples && (options->window.given || collector->profile->timeline.count))
        fg_profile_note(collector->profile, FG_WARNING,
                        "%s of the samples are earlier than the first, and count as at time 0; "
                        "give fgraph each recording as a file of its own",
                        fg_number_grouped(collector->early_samples).text);
    if (collector->untimed_waits && collector->profile->timeline.count)
        fg_profile_note(
            collector->profile, FG_WARNING,
            "perf summed the shorter waits without their times, so no view over time has "
            "them; lower perf record's --off-cpu-thresh");
    return true;
}

static void describe(struct fg_collector *collector)
{
    struct fg_profile *profile = collector->profile;
    bool is_wall = collector->options->measure == FG_MEASURE_WALL;
    const char *name = is_wall                     ? FG_WALL_CLOCK
                       : collector->measures_waits ? collector->wait_event
                                                   : collector->kept_event;
    struct fg_text event = fg_text_of(name ? name : "");
    if (event.length)
        profile->origin.event = fg_text_copy(fg_event_base(event));
    profile->origin.timed = collector->fields & FG_HAS_TIME;
    profile->origin.waits = (collector->measures_waits && !is_wall) || fg_event_is_wait(event);
    profile->origin.duration =
        fg_window_length(collector->options->window, collector->end - collector->start);
    if (collector->options->count_samples ||
        !(collector->measures_waits || collector->fields & FG_HAS_PERIOD))
        profile->unit = FG_UNIT_SAMPLES;
    else if (collector->measures_waits)
        profile->unit = FG_UNIT_NANOSECONDS;
    else
        profile->unit = event.length ? fg_event_unit(event) : FG_UNIT_UNKNOWN;
}

bool fg_collector_finish(struct fg_collector *collector, struct fg_error *error)
{
    fg_collector_end_waits(collector);
    describe(collector);
    struct fg_buffer others = {0};
    list_other_events(collector, &others);
    bool is_sound = (collector->measures_waits ? check_waits : check_events)(
        collector, fg_buffer_string(&others), error);
    fg_buffer_free(&others);
    return is_sound && check_fields(collector, error);
}
