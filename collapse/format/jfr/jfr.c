/* jfr.c: the reader of Java Flight Recorder files, from a JDK or from async-profiler. */
#include "base/number.h"
#include "collapse/format/jfr/choice.h"
#include "collapse/format/jfr/diagnostics.h"
#include "collapse/format/jfr/stacks.h"
#include "collapse/format/reader.h"
#include "profile/timeline.h"
#include "runtime/internals.h"
#include "symbol/unnamed.h"

#include <inttypes.h>

/* async-profiler writes the wall-clock samples of an idle thread as one event. Past this size of
 * the timeline, such a batch is no longer spread over its time. */
enum { MAX_SPREAD_SAMPLES = 2 * 1000 * 1000 };

struct importer {
    const struct fg_read_options *options;
    struct fg_profile *profile;
    struct fg_jfr_file file;
    struct fg_jfr_settings settings;
    struct fg_jfr_choice choice;
    struct fg_jfr_stacks stacks;
    struct fg_jfr_values values;
    uint64_t start, end; /* in nanoseconds since 1970, as are the timeline's times until the end */
    int64_t utc_offset;
    struct fg_map allocating_threads; /* a set of ids */
    struct fg_jfr_stats stats;
};

static struct fg_timed_sample measure(const struct fg_jfr_records *records,
                                      const struct fg_jfr_meaning *meaning,
                                      struct fg_jfr_record event)
{
    struct fg_timed_sample sample = {
        .time = fg_jfr_time_of(&records->chunk, fg_jfr_integer(event, FG_JFR_START_TIME)),
        .samples = 1,
    };
    int64_t batch = fg_jfr_integer(event, FG_JFR_SAMPLES);
    if (meaning->unit == FG_UNIT_SAMPLES && batch > 1)
        sample.samples = (uint32_t)FG_MIN(batch, INT32_MAX);
    if (meaning->unit == FG_UNIT_NANOSECONDS)
        sample.weight = fg_jfr_duration(records, event, meaning->weight);
    else if (meaning->unit == FG_UNIT_BYTES)
        sample.weight = (uint64_t)FG_MAX(fg_jfr_integer(event, meaning->weight), 0);
    else
        sample.weight = sample.samples;
    return sample;
}

/* `span` is the time from the batch's first sample to its last, or 0 if that is unknown. */
static void add_to_timeline(struct importer *importer, struct fg_timed_sample batch, uint64_t span)
{
    struct fg_profile *profile = importer->profile;
    if (batch.samples == 1 || !span ||
        profile->timeline.count + batch.samples > MAX_SPREAD_SAMPLES) {
        importer->stats.unspread += batch.samples - 1;
        fg_vector_push(&profile->timeline, batch);
        return;
    }
    struct fg_timed_sample sample = {batch.time, 1, batch.stack, 1, batch.tid};
    for (uint32_t i = 0; i < batch.samples; i++, sample.time += span / (batch.samples - 1))
        fg_vector_push(&profile->timeline, sample);
}

/* An allocation sample weighs what its thread has allocated since the last one, however long ago
 * that was. A thread that was busy before the recording has its first sample at once. */
static bool may_predate_recording(struct importer *importer, struct fg_timed_sample sample)
{
    return !importer->options->window.given && sample.time < importer->start + FG_SECOND &&
           !fg_map_at(&importer->allocating_threads, sample.tid)->number++;
}

static bool add_event(struct importer *importer, const struct fg_jfr_meaning *meaning,
                      struct fg_jfr_record event, struct fg_error *error)
{
    struct fg_profile *profile = importer->profile;
    struct fg_jfr_stacks *stacks = &importer->stacks;
    struct fg_jfr_thread thread = fg_jfr_thread_of(stacks, event);
    struct fg_timed_sample sample = measure(stacks->records, meaning, event);
    if (thread.root == FG_NO_STACK || sample.weight < importer->options->min_wait)
        return true;
    fg_stack_id stack = thread.root;
    if (!fg_jfr_add_trace(stacks, event, &stack, error))
        return false;
    importer->stats.without_stack += stack == thread.root ? sample.samples : 0;
    sample.stack =
        fg_stack_or_unknown(profile, fg_jfr_add_class(stacks, event, meaning->leaf, stack));
    sample.tid = thread.tid;
    if (meaning->weight == FG_JFR_WEIGHT && may_predate_recording(importer, sample))
        importer->stats.early_bytes += sample.weight;
    fg_column_add(&profile->columns[FG_WEIGHTS], sample.stack, sample.weight);
    fg_column_add(&profile->columns[FG_SAMPLES], sample.stack, sample.samples);
    uint64_t span = fg_jfr_duration(stacks->records, event, FG_JFR_TIME_SPAN);
    importer->end = FG_MAX(importer->end, sample.time + span);
    if (fg_wants_timeline(importer->options, true))
        add_to_timeline(importer, sample, span);
    return true;
}

static bool refuse_damage(const struct importer *importer, const char *part, struct fg_error *error)
{
    return fg_fail(error, "the JFR chunk at byte %" PRIu64 " has damaged %s; copy or dump it again",
                   importer->file.offset, part);
}

static bool add_events(struct importer *importer, struct fg_jfr_groups *groups,
                       struct fg_error *error)
{
    const struct fg_jfr_records *records = groups->records;
    fg_jfr_stacks_begin_chunk(&importer->stacks, records, importer->settings.pid);
    struct fg_cursor events = fg_jfr_events_of(&records->chunk);
    for (struct fg_jfr_event event; fg_jfr_next_event(&events, &event);) {
        const struct fg_jfr_group *group = fg_jfr_group_of(groups, event);
        if (!group || !group->is_kept)
            continue;
        struct fg_jfr_record record =
            fg_jfr_take_record(records, group->type, &event.body, &importer->values);
        if (!record.type)
            return refuse_damage(importer, "events", error);
        if (!add_event(importer, group->meaning, record, error))
            return false;
    }
    return true;
}

static void forget_samples(struct importer *importer)
{
    fg_column_clear(&importer->profile->columns[FG_WEIGHTS]);
    fg_column_clear(&importer->profile->columns[FG_SAMPLES]);
    importer->profile->timeline.count = 0;
    importer->stats = (struct fg_jfr_stats){0};
}

/* Files can be concatenated in any order. */
static void cover(struct importer *importer, const struct fg_jfr_records *records)
{
    if (importer->file.chunks == 1 || records->chunk.start < importer->start) {
        importer->start = records->chunk.start;
        importer->utc_offset = records->metadata.utc_offset;
    }
    importer->end = FG_MAX(importer->end, records->chunk.start + records->chunk.duration);
}

static bool import_records(struct importer *importer, const struct fg_jfr_records *records,
                           struct fg_error *error)
{
    if (!fg_jfr_settings_update(&importer->settings, records))
        return refuse_damage(importer, "events", error);
    cover(importer, records);
    struct fg_jfr_groups groups;
    fg_jfr_groups_init(&groups, records, &importer->settings);
    if (fg_jfr_choose(&importer->choice, &groups, &importer->settings))
        forget_samples(importer);
    bool done = add_events(importer, &groups, error);
    fg_jfr_groups_free(&groups);
    return done;
}

static bool import_chunks(struct importer *importer, struct fg_error *error)
{
    for (struct fg_jfr_chunk chunk; fg_jfr_next_chunk(&importer->file, &chunk, error);) {
        if (!chunk.bytes.length)
            return true;
        struct fg_jfr_records records;
        const char *damaged = fg_jfr_records_load(&records, &chunk);
        bool done = damaged ? refuse_damage(importer, damaged, error)
                            : import_records(importer, &records, error);
        fg_jfr_records_free(&records);
        if (!done)
            return false;
    }
    return false;
}

static void describe_time(const struct importer *importer)
{
    struct fg_profile *profile = importer->profile;
    profile->origin.timed = true;
    profile->origin.start = fg_time_of_day_of(importer->start, importer->utc_offset);
    profile->origin.duration = importer->end - importer->start;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        uint64_t *time = &profile->timeline.items[i].time;
        *time -= FG_MIN(*time, importer->start);
    }
    fg_profile_sort_timeline(profile);
}

static bool finish(struct importer *importer, struct fg_error *error)
{
    struct fg_profile *profile = importer->profile;
    const struct fg_read_options *options = importer->options;
    if (!fg_jfr_check_file(&importer->file, profile, error) ||
        !fg_jfr_choice_describe(&importer->choice, profile, error))
        return false;
    if ((options->measure == FG_MEASURE_WAITS || options->min_wait) && !profile->origin.waits)
        return fg_fail(error, "the event %s is not a wait, as %s needs", profile->origin.event,
                       options->min_wait     ? "--min-wait"
                       : options->wait_state ? "--state"
                                             : "--off-cpu");
    if (options->measure == FG_MEASURE_WALL && strcmp(profile->origin.event, FG_JFR_WALL) != 0)
        return fg_fail(error, "--wall means --event " FG_JFR_WALL " here; give one of them");
    if (options->group_by == FG_GROUP_PID && !importer->settings.pid)
        fg_profile_note(profile, FG_HINT, "it has no process id; record jdk.JVMInformation too");
    if (importer->settings.command)
        profile->origin.command = fg_format("%s", importer->settings.command);
    profile->origin.drops_short_waits = options->min_wait;
    describe_time(importer);
    fg_jfr_note_stats(profile, &importer->stats);
    fg_jfr_note_losses(profile, &importer->settings, &importer->choice);
    fg_mark_internal_frames(profile);
    return true;
}

/* Leaves only --time and --samples to be applied afterwards. */
static bool claim_options(struct fg_read_options *unmet, struct fg_error *error)
{
    if (unmet->group_by == FG_GROUP_CPU)
        return fg_fail(error, "JFR does not say which CPU a thread ran on; group by comm or tid");
    if (unmet->wait_state == FG_WAIT_PREEMPTED)
        return fg_fail(error, "JFR records only waits in which a thread was blocked; "
                              "use fgraph record --off-cpu");
    if (unmet->weight_field)
        return fg_fail(error,
                       "--weight is for tracepoints; choose among JFR's events with --event");
    unmet->event = NULL;
    unmet->comm = NULL;
    unmet->group_by = FG_GROUP_COMM;
    unmet->measure = FG_MEASURE_SAMPLES;
    unmet->min_wait = 0;
    unmet->wait_state = FG_WAIT_ANY;
    return true;
}

static bool read_jfr(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    const struct fg_read_options *options = input->options;
    if (!fg_jfr_has_magic(input->head))
        return fg_fail(error, "it is not a JFR file");
    if (!claim_options(&input->unmet, error))
        return false;
    struct importer importer = {.options = options,
                                .profile = profile,
                                .file = {.stream = input->stream},
                                .choice = {.options = options}};
    fg_jfr_stacks_init(&importer.stacks, profile, options);
    bool done = import_chunks(&importer, error) && finish(&importer, error);
    fg_jfr_stacks_free(&importer.stacks);
    fg_jfr_choice_free(&importer.choice);
    fg_jfr_settings_free(&importer.settings);
    fg_map_free(&importer.allocating_threads);
    free(importer.values.items);
    return done;
}

const struct fg_reader fg_jfr_reader = {
    .name = "jfr",
    .probe = fg_jfr_has_magic,
    .read = read_jfr,
    .marks_threads = true,
};
