#include "collapse/aggregate/summed.h"

#include "base/number.h"
#include "process/event_name.h"
#include "profile/calls.h"
#include "profile/filter.h"
#include "profile/timeline.h"

static void keep_measurements(struct fg_profile *profile, struct fg_window window)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->measurements.count; i++) {
        if (fg_window_holds(window, profile->measurements.items[i].time))
            profile->measurements.items[kept++] = profile->measurements.items[i];
    }
    profile->measurements.count = kept;
    fg_window_cut(window, &profile->origin);
}

/* The level at the start of the window is that of the last one before it. */
static void keep_levels(struct fg_profile *profile, struct fg_window window)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->levels.count && profile->levels.items[i].time < window.to;
         i++) {
        struct fg_level level = profile->levels.items[i];
        if (level.time <= window.from) {
            level.time = window.from;
            kept = 0;
        }
        profile->levels.items[kept++] = level;
    }
    profile->levels.count = kept;
}

static bool begins_in(struct fg_call call, bool is_sampled, const void *window)
{
    (void)is_sampled;
    return fg_window_holds(*(const struct fg_window *)window, call.time);
}

/* Recomputes the totals from the timed samples inside the window. A timed call is kept whole if it
 * begins there. */
static void keep_window(struct fg_profile *profile, struct fg_window window)
{
    bool clips_waits = !profile->calls.count;
    fg_profile_keep_calls(profile, begins_in, &window);
    keep_levels(profile, window);
    size_t count = profile->timeline.count;
    profile->timeline.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        uint64_t mean = sample.weight / sample.samples, length = mean;
        if (clips_waits && fg_profile_is_wait(profile, sample.stack)
                ? fg_window_clip(window, &sample.time, &length)
                : fg_window_holds(window, sample.time)) {
            sample.weight = length == mean ? sample.weight : length * sample.samples;
            fg_vector_push(&profile->timeline, sample);
        }
    }
    fg_profile_recount(profile);
    fg_window_cut(window, &profile->origin);
    if (profile->origin.bucket)
        fg_profile_note(profile, FG_HINT,
                        "its times are only known to %s; the recording has the exact ones",
                        fg_number_duration((double)profile->origin.bucket).text);
}

static void weigh_by_samples(struct fg_profile *profile)
{
    if (!profile->columns[FG_SAMPLES].total) {
        fg_profile_note(profile, FG_HINT,
                        "--samples changes nothing here: the input has no sample counts");
        return;
    }
    for (enum fg_column_id id = FG_WEIGHTS; id <= FG_BASELINE_WEIGHTS; id += 2) {
        const struct fg_column *samples = &profile->columns[id + 1];
        fg_column_clear(&profile->columns[id]);
        for (fg_stack_id stack = 0; stack < samples->count; stack++)
            fg_column_add(&profile->columns[id], stack, samples->items[stack]);
    }
    for (size_t i = 0; i < profile->timeline.count; i++)
        profile->timeline.items[i].weight = profile->timeline.items[i].samples;
    for (size_t r = 0; r < profile->runs.count; r++) {
        const struct fg_run *run = &profile->runs.items[r];
        for (size_t i = 0; i < run->entries.count; i++)
            run->entries.items[i].weight = run->entries.items[i].samples;
    }
    profile->unit = FG_UNIT_SAMPLES;
    profile->decimals = 0;
}

/* Weights without a unit may be of anything. */
static bool check_measure(struct fg_profile *profile, const struct fg_read_options *options,
                          struct fg_error *error)
{
    const char *event = profile->origin.event;
    bool lacks_waits = options->measure == FG_MEASURE_WAITS && !profile->origin.waits;
    bool lacks_wall =
        options->measure == FG_MEASURE_WALL && !(event && !strcmp(event, FG_WALL_CLOCK));
    if (!lacks_waits && !lacks_wall)
        return true;
    if (profile->unit != FG_UNIT_UNKNOWN)
        return fg_fail(error, "it %s; use the recording that it came from",
                       lacks_waits ? "has no waits for --off-cpu"
                                   : "does not have both running and waiting for --wall");
    fg_profile_note(profile, FG_HINT,
                    "%s changes nothing here: the input does not say what its counts measure",
                    lacks_waits ? "--off-cpu" : "--wall");
    return true;
}

static bool check_options(struct fg_profile *profile, const struct fg_read_options *options,
                          struct fg_error *error)
{
    const char *event = profile->origin.event;
    bool has_times =
        (profile->origin.timed && profile->timeline.count) || profile->measurements.count;
    if (options->window.given && !has_times)
        return fg_fail(error, "it has no times for --time to filter on; "
                              "use the perf.data or the perf script text that it came from");
    if (options->weight_field)
        return fg_fail(error, "it has no tracepoint fields for --weight; use the perf.data");
    if (!check_measure(profile, options, error))
        return false;
    if (options->min_wait || options->wait_state)
        return fg_fail(error,
                       "it has no single waits for %s to filter; use the recording "
                       "that it came from",
                       options->min_wait ? "--min-wait" : "--state");
    if (options->event && event && !fg_event_matches(fg_text_of(event), options->event))
        return fg_fail(error, "it has no event '%s', only %s", options->event, event);
    if (options->event && !event)
        fg_profile_note(profile, FG_HINT, "--event changes nothing here: the input names no event");
    if (options->group_by != FG_GROUP_COMM && options->group_by != FG_GROUP_NONE)
        fg_profile_note(
            profile, FG_HINT,
            "the input is already aggregated, so it cannot be grouped by process, thread "
            "or CPU; use the recording that it came from");
    return true;
}

static bool has_threads(const struct fg_frames *frames)
{
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (fg_frames_get(frames, id).kind == FG_KIND_THREAD)
            return true;
    }
    return false;
}

bool fg_choose_among_sums(struct fg_profile *profile, const struct fg_read_options *options,
                          bool marks_threads, struct fg_error *error)
{
    if (!check_options(profile, options, error))
        return false;
    if (options->window.given)
        (profile->measurements.count ? keep_measurements : keep_window)(profile, options->window);
    if (options->count_samples)
        weigh_by_samples(profile);
    if (!options->keep_timeline && !profile->calls.count)
        profile->timeline.count = 0;
    if (marks_threads && !has_threads(&profile->frames))
        return !options->comm ||
               fg_fail(error, "it has no thread names for --comm to match; use --focus");
    struct fg_filter threads = {.roots = options->comm,
                                .drop_roots = options->group_by == FG_GROUP_NONE};
    fg_profile_filter(profile, &threads);
    return true;
}
