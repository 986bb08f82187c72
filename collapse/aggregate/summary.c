#include "collapse/aggregate/summary.h"

#include "base/number.h"
#include "process/event_name.h"

#define RECORD_WAITS                                                                               \
    "record with fgraph record --off-cpu, or perf record -e context-switches -c 1 "                \
    "--switch-events -g"

static int compare_events(const void *left, const void *right, void *names)
{
    return fg_text_compare(fg_names_text(names, *(const fg_name_id *)left),
                           fg_names_text(names, *(const fg_name_id *)right));
}

/* Lists the events that were not used, sorted, since threads see them in any order. */
static void list_other_events(const struct fg_aggregator *aggregator, struct fg_buffer *list)
{
    fg_name_id *ids = FG_NEW(fg_name_id, aggregator->types.count);
    size_t count = 0;
    for (fg_name_id id = 0; id < aggregator->types.count; id++) {
        if (aggregator->types.items[id].use == FG_USE_NONE)
            ids[count++] = id;
    }
    qsort_r(ids, count, sizeof *ids, compare_events, (void *)&aggregator->type_names);
    for (size_t i = 0; i < count; i++) {
        struct fg_text name = fg_names_text(&aggregator->type_names, ids[i]);
        uint64_t samples = aggregator->types.items[ids[i]].samples;
        fg_buffer_printf(list, "%s%s (%s sample%s)", i ? ", " : "",
                         name.length ? name.data : "an unnamed event",
                         fg_number_grouped(samples).text, fg_plural(samples));
    }
    free(ids);
}

static bool check_events(const struct fg_aggregator *aggregator, const char *others,
                         struct fg_error *error)
{
    const char *wanted = aggregator->options.event, *kept = aggregator->kept_event;
    if (!aggregator->types.count)
        return fg_fail(error, "it has no samples; record a busier or a longer run");
    if (!kept)
        return fg_fail(error, "it has no event '%s', only %s", wanted, others);
    fg_name_id id;
    if (wanted && fg_names_find(&aggregator->type_names, fg_text_of(wanted), &id) &&
        aggregator->types.items[id].use == FG_USE_NONE)
        return fg_fail(error, "--event %s could mean %s too; say which, as --event '%s:'", wanted,
                       kept, wanted);
    if (wanted && !*kept)
        fg_profile_note(aggregator->sums.profile, FG_HINT,
                        "--event changes nothing here: the input names no event");
    if (*others && !(wanted && *kept && !strstr(others, wanted)))
        fg_profile_note(aggregator->sums.profile, FG_HINT,
                        "kept %s and left out %s; choose with --event", kept, others);
    if (!wanted && fg_event_is_switch(fg_text_of(kept)))
        fg_profile_note(aggregator->sums.profile, FG_HINT,
                        "this counts context switches; --off-cpu weighs them by the time waited");
    if (!(aggregator->fields & FG_HAS_CHAIN) && aggregator->sums.profile->columns[FG_SAMPLES].total)
        fg_profile_note(aggregator->sums.profile, FG_WARNING,
                        "the samples have no call graphs, so no callers are shown; record with -g");
    return true;
}

#define NO_SAMPLES "their samples were lost or never taken"
#define NEEDS_ROOT                                                                                 \
    "the kernel gives stacks of waits only to root, or with CAP_PERFMON, "                         \
    "and perf needs -e context-switches -c 1 -g for them"

static const char *explain_bare_waits(uint64_t bare, uint64_t all)
{
    if (bare >= all)
        return NEEDS_ROOT;
    return all - bare <= all / 10 ? NO_SAMPLES "; " NEEDS_ROOT : NO_SAMPLES;
}

static bool check_waits(const struct fg_aggregator *aggregator, const char *others,
                        struct fg_error *error)
{
    struct fg_profile *profile = aggregator->sums.profile;
    const char *wanted = aggregator->options.event;
    bool is_wall = aggregator->options.measure == FG_MEASURE_WALL;
    if (wanted && *others && !(is_wall ? aggregator->kept_event : aggregator->wait_event))
        return fg_fail(error, "it has no event '%s' that %s; leave out --event. Its events are %s",
                       wanted, is_wall ? "is a clock" : "tells of waits", others);
    bool has_whole_waits =
        aggregator->wait_event && fg_event_is_wait(fg_text_of(aggregator->wait_event));
    if (!aggregator->off_cpu.switches && !has_whole_waits &&
        !(is_wall && aggregator->expects_switches && aggregator->kept_event))
        return aggregator->expects_switches && !aggregator->types.count
                   ? fg_fail(error, "no thread waited; record a longer run")
                   : fg_fail(
                         error,
                         "it does not say when threads left a CPU and came back; " RECORD_WAITS
                         ", and give fgraph the perf.data, or perf script --show-switch-events");
    if (is_wall && !aggregator->kept_event && !aggregator->expects_clock)
        return fg_fail(error, "--wall needs samples of cpu-clock or task-clock beside the waits; "
                              "record with fgraph record --wall");
    uint64_t unpaired = aggregator->off_cpu.waits.unpaired;
    if (unpaired && !aggregator->off_cpu.wait_count && !aggregator->off_cpu.has_switch_events)
        return fg_fail(error, "its tracepoint shows threads leaving a CPU, but not coming back; "
                              "add --switch-events or -a to perf record");
    if (unpaired)
        fg_profile_note(
            profile, FG_WARNING, "%s wait%s left out, since the switch back is not on record%s",
            fg_number_grouped(unpaired).text, unpaired == 1 ? " is" : "s are",
            aggregator->off_cpu.has_switch_events ? ""
                                                  : "; add --switch-events or -a to perf record");
    uint64_t bare = aggregator->fields & FG_HAS_CHAIN ? aggregator->off_cpu.waits_without_frames
                                                      : aggregator->off_cpu.wait_count;
    if (bare)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the waits have no stack, and are drawn by thread; %s",
                        fg_number_share(bare, aggregator->off_cpu.wait_count).text,
                        explain_bare_waits(bare, aggregator->off_cpu.wait_count));
    return true;
}

static bool check_fields(const struct fg_aggregator *aggregator, struct fg_error *error)
{
    const struct fg_read_options *options = &aggregator->options;
    unsigned missing = ~aggregator->fields;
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
        fg_profile_note(aggregator->sums.profile, FG_HINT,
                        "the samples have no process ids; print them with perf script -F +pid");
    if (aggregator->early_samples &&
        (options->window.given || aggregator->sums.profile->timeline.count))
        fg_profile_note(aggregator->sums.profile, FG_WARNING,
                        "%s of the samples are earlier than the first, and count as at time 0; "
                        "give fgraph each recording as a file of its own",
                        fg_number_grouped(aggregator->early_samples).text);
    if (aggregator->sums.untimed && aggregator->sums.profile->timeline.count)
        fg_profile_note(
            aggregator->sums.profile, FG_WARNING,
            "perf summed the shorter waits without their times, so no view over time has "
            "them; lower perf record's --off-cpu-thresh");
    return true;
}

static void describe(const struct fg_aggregator *aggregator)
{
    struct fg_profile *profile = aggregator->sums.profile;
    bool is_wall = aggregator->options.measure == FG_MEASURE_WALL;
    const char *name = is_wall                      ? FG_WALL_CLOCK
                       : aggregator->measures_waits ? aggregator->wait_event
                                                    : aggregator->kept_event;
    struct fg_text event = fg_text_of(name ? name : "");
    if (event.length)
        profile->origin.event = fg_text_copy(fg_event_base(event));
    profile->origin.timed = aggregator->fields & FG_HAS_TIME;
    profile->origin.waits = (aggregator->measures_waits && !is_wall) || fg_event_is_wait(event);
    profile->origin.drops_short_waits = aggregator->options.min_wait;
    profile->origin.drops_a_state = aggregator->options.wait_state;
    profile->origin.duration = aggregator->sums.end - aggregator->sums.start;
    fg_window_cut(aggregator->options.window, &profile->origin);
    if (aggregator->options.count_samples ||
        !(aggregator->measures_waits || aggregator->fields & FG_HAS_WEIGHT))
        profile->unit = FG_UNIT_SAMPLES;
    else if (aggregator->measures_waits)
        profile->unit = FG_UNIT_NANOSECONDS;
    else if (aggregator->kept_unit)
        profile->unit = aggregator->kept_unit;
    else
        profile->unit = event.length ? fg_event_unit(event) : FG_UNIT_UNKNOWN;
}

static bool check_leaks(const struct fg_aggregator *aggregator, struct fg_error *error)
{
    return !aggregator->heap.has_had_blocks ||
           aggregator->sums.profile->columns[FG_SAMPLES].total ||
           fg_fail(error, "there is nothing to draw: every block was freed");
}

bool fg_aggregator_summarize(const struct fg_aggregator *aggregator, struct fg_profile *profile,
                             const fg_stack_id *stacks, struct fg_error *error)
{
    /* The aggregator as it would be if its input ended now. It owns only its `off_cpu`. */
    struct fg_aggregator ended = *aggregator;
    ended.sums.profile = profile;
    fg_off_cpu_end(&ended.off_cpu, &aggregator->off_cpu, &ended.sums, stacks);
    fg_heap_count(&aggregator->heap, &ended.sums, stacks);
    describe(&ended);

    struct fg_buffer others = {0};
    list_other_events(&ended, &others);
    bool is_valid = (ended.measures_waits ? check_waits : check_events)(
                        &ended, fg_buffer_string(&others), error) &&
                    check_fields(&ended, error) && check_leaks(&ended, error);
    fg_buffer_free(&others);
    fg_off_cpu_free(&ended.off_cpu);
    return is_valid;
}
