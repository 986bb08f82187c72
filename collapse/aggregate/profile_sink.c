#include "collapse/aggregate/profile_sink.h"

#include "base/number.h"
#include "collapse/aggregate/diagnostics.h"
#include "collapse/aggregate/stack_builder.h"
#include "collapse/aggregate/summary.h"
#include "profile/timeline.h"
#include "runtime/internals.h"
#include "runtime/others.h"
#include "symbol/disassembly.h"

/* Raw stacks differ by address, so summing them shrinks a timeline less than it will once they are
 * symbolized. Until then it may be this much longer. */
enum { MAX_RAW_TIMED_SAMPLES = 4 * FG_MAX_TIMED_SAMPLES };

/* In a snapshot, with their indexes, columns and names. */
enum { BYTES_PER_FRAME = 256, BYTES_PER_STACK = 64 };

struct profile_sink {
    struct fg_sink sink;
    struct fg_read_options options;
    const struct fg_recording *recording;

    struct fg_profile raw; /* whose frames are not symbolized */
    struct fg_aggregator aggregator;
    struct fg_stack_builder builder;
    bool has_placed_window;
    size_t thinned_length; /* of the timeline, when it was last thinned */

    struct fg_stack_stats stats;
    uint64_t negative_weights;
    bool lacks_weight;
    struct fg_error weight_error;
};

/* What the user asks for now overrides what was saved. */
static void apply_defaults(struct fg_read_options *options,
                           const struct fg_recording_defaults *defaults)
{
    bool has_choice = options->event || options->measure == FG_MEASURE_WAITS ||
                      options->measure == FG_MEASURE_WALL;
    if (!has_choice && defaults->measure)
        options->measure = defaults->measure;
    else if (!has_choice)
        options->event = defaults->event;
    if (!options->has_min_wait)
        options->min_wait = defaults->min_wait;
    if (!options->has_wait_state)
        options->wait_state = defaults->wait_state;
}

static void begin(struct fg_sink *base, const struct fg_recording *recording,
                  struct fg_symbolizer *symbolizer)
{
    struct profile_sink *sink = (struct profile_sink *)base;
    sink->recording = recording;
    apply_defaults(&sink->options, &recording->defaults);
    fg_aggregator_init(&sink->aggregator, &sink->raw, &sink->options, recording->has_switches);
    sink->aggregator.expects_switches = recording->has_switches;
    sink->aggregator.expects_clock = recording->has_clock;
    sink->aggregator.symbolizer = symbolizer;
    sink->builder = (struct fg_stack_builder){.profile = &sink->raw, .symbolizer = symbolizer};
}

/* The time that the recording covers, as far as that is known yet. */
static struct fg_origin covered_by(const struct profile_sink *sink)
{
    const struct fg_sums *sums = &sink->aggregator.sums;
    struct fg_time_of_day clock = sink->recording->time_of_day;
    bool is_known = clock.epoch && sums->has_started;
    return (struct fg_origin){
        .start = fg_time_of_day_of(is_known ? clock.epoch + sums->start : 0, clock.utc_offset),
        .duration = FG_MAX(sums->end, sink->recording->end_time) - sums->start,
    };
}

/* Where the recording states when it started, times count from then and not from the first event.
 */
static void see_start(struct profile_sink *sink)
{
    if (!sink->aggregator.sums.has_started && sink->recording->start_time)
        fg_sums_see_time(&sink->aggregator.sums, sink->recording->start_time);
    if (sink->aggregator.sums.has_started && !sink->has_placed_window) {
        struct fg_origin covered = covered_by(sink);
        sink->aggregator.options.window = fg_window_place(sink->options.window, &covered);
        sink->has_placed_window = true;
    }
}

/* Otherwise a sample may be the first event, and the window must be placed before it is judged. */
static void see_event(struct profile_sink *sink, const struct fg_event *event)
{
    if (!sink->recording->start_time && !sink->has_placed_window && fg_event_is_sample(event) &&
        fg_window_has_clock(sink->options.window))
        fg_sums_see_event(&sink->aggregator.sums, event);
    see_start(sink);
}

static bool wants_stack(struct fg_sink *base, const struct fg_event *sample)
{
    struct profile_sink *sink = (struct profile_sink *)base;
    see_event(sink, sample);
    return fg_event_is_sample(sample) && !sink->options.omits_stacks &&
           fg_aggregator_may_want(&sink->aggregator, sample);
}

static uint64_t field_weight(struct profile_sink *sink, const struct fg_event *sample)
{
    const char *field = sink->options.weight_field;
    int64_t value;
    if (fg_payload_read(&sample->payload, field, &value)) {
        sink->negative_weights += value < 0;
        return (uint64_t)FG_MAX(value, 0);
    }
    if (!sink->lacks_weight &&
        fg_fields_check_weight(sample->payload.fields, sample->name, field, &sink->weight_error))
        fg_error_set(&sink->weight_error,
                     "its samples lack the fields for --weight; record with perf record -R");
    sink->lacks_weight = true;
    return 0;
}

static void take_sample(struct profile_sink *sink, const struct fg_event *sample)
{
    fg_stack_id base = fg_aggregator_admit(&sink->aggregator, sample);
    if (base == FG_NO_STACK)
        return;
    fg_stack_stats_add(&sink->stats, &sample->stack);
    fg_stack_id stack =
        sink->options.omits_stacks ? base : fg_stack_builder_add(&sink->builder, base, sample);
    if (!sink->options.weight_field) {
        fg_aggregator_add(&sink->aggregator, sample, stack);
        return;
    }
    struct fg_event weighed = *sample;
    weighed.weight = field_weight(sink, sample);
    fg_aggregator_add(&sink->aggregator, &weighed, stack);
}

/* A recording may last for hours, and its timeline must not grow with it. */
static void bound_timeline(struct profile_sink *sink)
{
    size_t length = FG_MAX(sink->raw.timeline.count, sink->raw.calls.count);
    if (length <= MAX_RAW_TIMED_SAMPLES ||
        length < sink->thinned_length + MAX_RAW_TIMED_SAMPLES / 2 || sink->options.keep_order)
        return;
    fg_profile_thin_timeline(&sink->raw, MAX_RAW_TIMED_SAMPLES);
    sink->thinned_length = FG_MAX(sink->raw.timeline.count, sink->raw.calls.count);
}

static void take(struct fg_sink *base, const struct fg_event *event)
{
    struct profile_sink *sink = (struct profile_sink *)base;
    see_event(sink, event);
    if (fg_event_is_sample(event))
        take_sample(sink, event);
    else
        fg_aggregator_take(&sink->aggregator, event);
    bound_timeline(sink);
}

/* With --weight the profile counts a field, and its name tells whether that is bytes. */
static bool describe_weight(const struct profile_sink *sink, struct fg_profile *profile,
                            struct fg_error *error)
{
    const char *field = sink->options.weight_field;
    if (sink->lacks_weight) {
        *error = sink->weight_error;
        return false;
    }
    if (sink->negative_weights)
        fg_profile_note(
            profile, FG_WARNING, "--weight is negative in %s sample%s, which count as 0",
            fg_number_grouped(sink->negative_weights).text, fg_plural(sink->negative_weights));
    if (!field || sink->options.count_samples || !profile->origin.event)
        return true;
    char *event = fg_format("%s %s", profile->origin.event, field);
    free(profile->origin.event);
    profile->origin.event = event;
    bool is_size = strstr(field, "bytes") || !strcmp(field, "size") || !strcmp(field, "len");
    profile->unit = is_size ? FG_UNIT_BYTES : FG_UNIT_EVENTS;
    return true;
}

static void thin_timeline(const struct profile_sink *sink, struct fg_profile *profile)
{
    if (!sink->options.keep_order)
        fg_profile_thin_timeline(profile, FG_MAX_TIMED_SAMPLES);
    if (profile->origin.bucket)
        fg_profile_note(profile, FG_HINT,
                        "it has over a million samples, so their times are kept to %s; --time "
                        "picks a shorter part",
                        fg_number_duration((double)profile->origin.bucket).text);
}

/* The window was placed before the end was known, so it may have been placed on the wrong day. */
static bool describe_time(const struct profile_sink *sink, struct fg_origin *origin,
                          struct fg_error *error)
{
    struct fg_origin covered = covered_by(sink);
    origin->start = covered.start;
    origin->duration = covered.duration;
    struct fg_window used = sink->aggregator.options.window,
                     meant = fg_window_place(sink->options.window, origin);
    return fg_window_check(sink->options.window, origin, error) &&
           ((used.from == meant.from && used.to == meant.to) ||
            fg_fail(error, FG_WINDOW_NEEDS_DATE));
}

static bool snapshot(struct fg_sink *base, struct fg_profile *profile, struct fg_error *error)
{
    struct profile_sink *sink = (struct profile_sink *)base;
    const struct fg_recording *recording = sink->recording;
    struct fg_symbolizer *symbolizer = sink->builder.symbolizer;
    see_start(sink);
    if (recording->end_time)
        fg_sums_see_time(&sink->aggregator.sums, recording->end_time);

    fg_profile_copy_description(profile, &recording->description);
    if (!describe_time(sink, &profile->origin, error))
        return false;
    fg_symbolizer_lookup_all(symbolizer, sink->options.jobs);
    fg_stack_id *stacks = fg_stack_builder_symbolize(&sink->builder, profile);
    bool is_valid = fg_aggregator_summarize(&sink->aggregator, profile, stacks, error) &&
                    describe_weight(sink, profile, error);
    free(stacks);
    fg_note_losses(profile, recording, &sink->aggregator);
    fg_note_stack_defects(profile, &sink->stats, symbolizer->dsos->is_own,
                          sink->aggregator.measures_waits);
    if (symbolizer->dsos->runtime)
        fg_mark_internal_frames(profile);
    fg_symbolizer_report(symbolizer, profile);
    if (symbolizer->dsos->options->positions == FG_POSITIONS_CODE)
        fg_list_instructions(symbolizer, profile);
    fg_note_other_runtimes(profile);
    thin_timeline(sink, profile);
    return is_valid;
}

static size_t snapshot_size(const struct fg_sink *base)
{
    const struct fg_profile *raw = &((const struct profile_sink *)base)->raw;
    return BYTES_PER_FRAME * raw->frames.rows.count +
           BYTES_PER_STACK * fg_profile_stack_count(raw) +
           sizeof *raw->timeline.items * raw->timeline.count +
           sizeof *raw->calls.items * raw->calls.count;
}

struct fg_sink *fg_profile_sink_new(const struct fg_read_options *options)
{
    static const struct fg_sink_ops ops = {.begin = begin,
                                           .wants_stack = wants_stack,
                                           .take = take,
                                           .snapshot = snapshot,
                                           .snapshot_size = snapshot_size};
    struct profile_sink *sink = FG_NEW(struct profile_sink, 1);
    sink->sink.ops = &ops;
    sink->options = *options;
    fg_profile_init(&sink->raw);
    return &sink->sink;
}

void fg_profile_sink_free(struct fg_sink *sink)
{
    struct profile_sink *self = (struct profile_sink *)sink;
    fg_stack_builder_free(&self->builder);
    fg_aggregator_free(&self->aggregator);
    fg_profile_free(&self->raw);
    free(sink);
}
