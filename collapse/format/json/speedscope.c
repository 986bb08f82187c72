/* speedscope.c: the reader of speedscope's JSON, with profiles of samples or of events. */
#include "base/number.h"
#include "collapse/format/json/speedscope_file.h"
#include "collapse/format/json/walk.h"
#include "collapse/format/reader.h"
#include "collapse/format/text/fractions.h"
#include "profile/annotations.h"
#include "profile/timeline.h"
#include "symbol/frame_builder.h"
#include "symbol/unnamed.h"

#include <math.h>

struct importer {
    struct fg_speedscope_file file;
    struct fg_profile *profile;
    const struct fg_read_options *options;
    struct fg_frame_builder builder;
    struct fg_fractions fractions;
    fg_frame_id *frames; /* by frame index in the file */
    /* Cache from the file's stack id to the profile's. An entry is valid only for its `root`. */
    struct imported {
        fg_stack_id root, stack;
    } * imported;
    FG_VECTOR(fg_stack_id) ancestors;
    uint64_t start; /* of the first event */
};

static struct fg_text text_of(const struct importer *importer, fg_name_id id)
{
    return fg_names_text(&importer->file.texts, id);
}

static fg_frame_id frame_of(struct importer *importer, struct fg_speedscope_frame frame)
{
    struct fg_frame_builder *builder = &importer->builder;
    struct fg_text file = text_of(importer, frame.file);
    fg_frame_id id = fg_frames_add_with_traits(builder->frames, text_of(importer, frame.name), file,
                                               text_of(importer, frame.traits));
    uint64_t line;
    bool has_line = fg_text_to_decimal(text_of(importer, frame.line), &line);
    return builder->options->source_lines && has_line
               ? fg_frames_at_line(builder->frames, id, file, line)
               : id;
}

static fg_stack_id import_stack(struct importer *importer, fg_stack_id root, fg_stack_id id)
{
    struct fg_stacks *stacks = &importer->profile->stacks, *from = &importer->file.stacks;
    struct imported *imported = importer->imported;
    if (id == FG_ROOT_STACK)
        return fg_stack_or_unknown(importer->profile, root);
    for (; id != FG_ROOT_STACK && !(imported[id].stack && imported[id].root == root);
         id = fg_stacks_get(from, id).parent)
        fg_vector_push(&importer->ancestors, id);
    fg_stack_id stack = id == FG_ROOT_STACK ? root : imported[id].stack;
    while (importer->ancestors.count) {
        id = importer->ancestors.items[--importer->ancestors.count];
        stack = fg_stacks_child(stacks, stack, importer->frames[fg_stacks_get(from, id).frame]);
        imported[id] = (struct imported){.root = root, .stack = stack};
    }
    return stack;
}

/* The nanoseconds in the track's unit, or 0 if its weights are to be taken as they are. */
static uint64_t time_unit(const struct importer *importer, const struct fg_speedscope_track *track)
{
    return importer->file.annotations.count
               ? 0
               : (uint64_t)fg_time_unit(text_of(importer, track->unit));
}

static enum fg_unit unit_of(const struct importer *importer,
                            const struct fg_speedscope_track *track)
{
    if (time_unit(importer, track))
        return FG_UNIT_NANOSECONDS;
    return fg_text_is(text_of(importer, track->unit), "bytes") ? FG_UNIT_BYTES : FG_UNIT_UNKNOWN;
}

static uint64_t to_nanoseconds(struct importer *importer, struct fg_count count, uint64_t unit)
{
    double fraction = (double)count.fraction / (double)fg_power_of_ten(FG_FRACTION_DIGITS);
    uint64_t time;
    importer->profile->columns[FG_WEIGHTS].overflowed |=
        __builtin_mul_overflow(count.whole, unit, &time) ||
        __builtin_add_overflow(time, llround(fraction * (double)unit), &time);
    return time;
}

static void add_timed_span(struct importer *importer, fg_stack_id stack, uint64_t time,
                           uint64_t length)
{
    struct fg_profile *profile = importer->profile;
    time -= importer->start;
    profile->origin.duration = FG_MAX(profile->origin.duration, time + length);
    if (!length || !fg_window_clip(importer->options->window, &time, &length))
        return;
    fg_column_add(&profile->columns[FG_WEIGHTS], stack, length);
    if (importer->options->keep_timeline)
        fg_timeline_add(profile, time, stack, length);
}

static void add_track(struct importer *importer, const struct fg_speedscope_track *track)
{
    struct fg_profile *profile = importer->profile;
    uint64_t unit = time_unit(importer, track);
    fg_stack_id root = FG_ROOT_STACK;
    if (importer->file.tracks.count > 1)
        root = fg_stacks_child(&profile->stacks, root,
                               fg_frames_add_with_traits(&profile->frames,
                                                         text_of(importer, track->name),
                                                         FG_TEXT(""), FG_TEXT("<thread>")));
    for (size_t i = 0; i < track->span_count; i++) {
        struct fg_speedscope_span span = importer->file.spans.items[track->first_span + i];
        fg_stack_id stack = import_stack(importer, root, span.stack);
        if (unit)
            span.weight = (struct fg_count){to_nanoseconds(importer, span.weight, unit)};
        if (profile->origin.timed) {
            add_timed_span(importer, stack, to_nanoseconds(importer, span.start, unit),
                           span.weight.whole);
            continue;
        }
        fg_fractions_add(&importer->fractions, profile, FG_WEIGHTS, stack, span.weight);
        if (importer->options->keep_order && (span.weight.whole || span.weight.fraction))
            fg_timeline_add(profile, span.weight.fraction, stack, span.weight.whole);
    }
}

/* Keeps only the tracks that have spans and, if `name` is given, that name. */
static bool choose_tracks(struct importer *importer, const char *name, struct fg_error *error)
{
    struct fg_speedscope_file *file = &importer->file;
    struct fg_buffer others = {0};
    size_t kept = 0;
    for (size_t i = 0; i < file->tracks.count; i++) {
        struct fg_speedscope_track track = file->tracks.items[i];
        if (name && !fg_text_is(text_of(importer, track.name), name))
            fg_buffer_printf(&others, "%s'%s'", others.count ? ", " : "",
                             text_of(importer, track.name).data);
        else if (track.span_count)
            file->tracks.items[kept++] = track;
    }
    file->tracks.count = kept;
    if (!kept && others.count)
        fg_error_set(error, "it has no profile '%s', only %s", name, fg_buffer_string(&others));
    else if (!kept)
        fg_error_set(error, "it has no samples; record a busier or a longer run");
    fg_buffer_free(&others);
    return kept;
}

/* Gives the profile the unit that its tracks share, and tells whether they have times. */
static bool describe(struct importer *importer, struct fg_error *error)
{
    struct fg_profile *profile = importer->profile;
    const struct fg_speedscope_track *first = importer->file.tracks.items;
    profile->unit = unit_of(importer, first);
    profile->origin.timed = profile->unit == FG_UNIT_NANOSECONDS;
    importer->start = UINT64_MAX;
    for (const struct fg_speedscope_track *track = first;
         track < first + importer->file.tracks.count; track++) {
        if (unit_of(importer, track) != profile->unit)
            return fg_fail(error,
                           "its profiles '%s' and '%s' have different units; "
                           "choose one with --event",
                           text_of(importer, first->name).data,
                           text_of(importer, track->name).data);
        struct fg_count start = importer->file.spans.items[track->first_span].start;
        uint64_t time = to_nanoseconds(importer, start, time_unit(importer, track));
        importer->start = FG_MIN(importer->start, time);
        profile->origin.timed &= track->has_events;
    }
    for (size_t i = 0; i < importer->file.annotations.count; i++)
        fg_annotation_apply(profile, text_of(importer, importer->file.annotations.items[i]));
    profile->decimals = 0; /* derived from the weights later */
    return true;
}

static void import(struct importer *importer)
{
    const struct fg_speedscope_file *file = &importer->file;
    struct fg_profile *profile = importer->profile;
    importer->imported = FG_NEW(struct imported, file->stacks.rows.count);
    importer->frames = FG_NEW(fg_frame_id, file->frames.count);
    for (size_t i = 0; i < file->frames.count; i++)
        importer->frames[i] = frame_of(importer, file->frames.items[i]);
    for (size_t i = 0; i < file->tracks.count; i++)
        add_track(importer, &file->tracks.items[i]);
    if (!profile->origin.timed)
        fg_fractions_finish(&importer->fractions, profile);
    fg_window_cut(importer->options->window, &profile->origin);
    for (fg_stack_id id = 0;
         profile->unit == FG_UNIT_SAMPLES && id < fg_profile_stack_count(profile); id++)
        fg_column_add(&profile->columns[FG_SAMPLES], id,
                      fg_column_get(&profile->columns[FG_WEIGHTS], id));
}

static bool read_speedscope(struct fg_input *input, struct fg_profile *profile,
                            struct fg_error *error)
{
    struct importer importer = {
        .profile = profile,
        .options = input->options,
        .builder = {&profile->frames, &input->options->naming},
    };
    bool done = fg_speedscope_parse(&importer.file, input->stream, error);
    /* In fgraph's own files --event keeps its usual meaning. */
    const char *name = importer.file.annotations.count ? NULL : input->options->event;
    done = done && choose_tracks(&importer, name, error) && describe(&importer, error);
    if (done)
        import(&importer);
    if (name)
        input->unmet.event = NULL;
    input->unmet.window.given &= !profile->origin.timed;
    fg_speedscope_free(&importer.file);
    fg_frame_builder_free(&importer.builder);
    fg_fractions_free(&importer.fractions);
    free(importer.frames);
    free(importer.imported);
    free(importer.ancestors.items);
    return done;
}

/* The keys come in any order, and any of their values may be longer than the head. */
static bool probe_speedscope(struct fg_text head)
{
    return FG_JSON_HAS(head, ".shared.frames", ".profiles[].endValue", ".profiles[].events",
                       ".profiles[].samples", ".profiles[].weights");
}

const struct fg_reader fg_speedscope_reader = {
    .name = "speedscope",
    .probe = probe_speedscope,
    .read = read_speedscope,
    .marks_threads = true,
};
