#include "collapse/format/json/importer.h"

#include "profile/timeline.h"
#include "symbol/unnamed.h"

/* Most names are only looked at, but each label of a line is kept. */
enum { MAX_NAME_BYTES = 1 << 30, MAX_LABELLED_NAME_BYTES = 128 << 20 };

struct fg_importer fg_importer_of(struct fg_input *input, struct fg_profile *profile)
{
    const struct fg_symbol_options *naming = &input->options->naming;
    return (struct fg_importer){
        .input = input,
        .profile = profile,
        .builder = {&profile->frames, naming},
        .grain = fg_grain_of(naming),
    };
}

void fg_importer_free(struct fg_importer *importer)
{
    fg_frame_builder_free(&importer->builder);
    fg_threads_free(&importer->threads);
}

bool fg_importer_set_duration(struct fg_importer *importer, uint64_t duration,
                              struct fg_error *error)
{
    struct fg_origin *origin = &importer->profile->origin;
    struct fg_window window = importer->input->options->window;
    origin->timed = true;
    origin->duration = duration;
    if (!fg_window_check(window, origin, error))
        return false;
    importer->window = fg_window_place(window, origin);
    importer->input->unmet.window = (struct fg_window){0};
    fg_window_cut(importer->window, origin);
    return true;
}

/* The Firefox Profiler writes "123.1" for the second thread or process to have an id. */
static bool read_id(struct fg_text text, int32_t *id)
{
    uint64_t number;
    if (!fg_text_to_decimal(fg_text_take_until(&text, '.'), &number) || number > INT32_MAX)
        return false;
    *id = (int32_t)number;
    return true;
}

struct fg_track fg_importer_track(struct fg_importer *importer, struct fg_imported_thread thread)
{
    struct fg_event event = {.comm = thread.name};
    if (read_id(thread.pid, &event.pid))
        event.fields |= FG_HAS_PID;
    if (read_id(thread.tid, &event.tid))
        event.fields |= FG_HAS_TID;
    else if (!thread.name.length)
        event.comm = thread.tid;
    if (event.comm.length || !thread.is_alone)
        event.fields |= FG_HAS_COMM;
    struct fg_input *input = importer->input;
    input->unmet.comm = NULL;
    input->unmet.group_by = FG_GROUP_COMM;
    return (struct fg_track){
        .root = fg_threads_stack(&importer->threads, importer->profile, input->options, &event),
        .tid = (uint32_t)event.tid,
    };
}

bool fg_importer_afford_name(struct fg_importer *importer, size_t length)
{
    importer->name_bytes += length;
    return importer->name_bytes <=
           (importer->grain == FG_GRAIN_LABELLED_LINE ? MAX_LABELLED_NAME_BYTES : MAX_NAME_BYTES);
}

fg_stack_id fg_importer_marker(struct fg_importer *importer, struct fg_track track,
                               const char *name)
{
    struct fg_profile *profile = importer->profile;
    return fg_stacks_child(&profile->stacks, track.root,
                           fg_frames_add_spelled(&profile->frames, fg_text_of(name)));
}

static fg_frame_id add_frame(struct fg_importer *importer, struct fg_text name, struct fg_text url)
{
    struct fg_buffer *foldable = &importer->builder.name;
    foldable->count = 0;
    fg_add_foldable(foldable, name.length ? name : FG_TEXT("(anonymous)"));
    return fg_frames_add(&importer->profile->frames, fg_buffer_text(foldable), url,
                         url.length ? FG_KIND_JIT : FG_KIND_NATIVE, 0);
}

fg_frame_id fg_importer_label(struct fg_importer *importer, struct fg_text name)
{
    return add_frame(importer, name, FG_TEXT(""));
}

fg_frame_id fg_importer_script_function(struct fg_importer *importer, struct fg_text name,
                                        struct fg_text url, uint64_t first_line)
{
    fg_frame_id frame = add_frame(importer, name, url);
    return name.length || !url.length
               ? frame
               : fg_frames_at_line(&importer->profile->frames, frame, url, first_line);
}

fg_frame_id fg_importer_at_line(struct fg_importer *importer, fg_frame_id function,
                                struct fg_text url, uint64_t line)
{
    struct fg_frames *frames = &importer->profile->frames;
    if (importer->grain == FG_GRAIN_FUNCTION || !url.length || !line || line > UINT32_MAX ||
        !fg_importer_afford_name(importer, fg_frames_name(frames, function).length + url.length))
        return function;
    fg_text_drop_prefix(&url, "file://");
    struct fg_position position = {fg_names_intern(&frames->names, url), (uint32_t)line};
    return fg_frames_refine(frames, function, position, importer->grain);
}

static void add(struct fg_importer *importer, struct fg_timed_sample sample, uint64_t samples)
{
    struct fg_profile *profile = importer->profile;
    sample.stack = fg_stack_or_unknown(profile, sample.stack);
    fg_column_add(&profile->columns[FG_WEIGHTS], sample.stack, sample.weight);
    fg_column_add(&profile->columns[FG_SAMPLES], sample.stack, samples);
    if (profile->origin.timed && importer->input->options->keep_timeline)
        fg_vector_push(&profile->timeline, sample);
}

void fg_importer_add_sample(struct fg_importer *importer, struct fg_timed_sample sample)
{
    if (fg_window_holds(importer->window, sample.time))
        add(importer, sample, sample.samples);
}

void fg_importer_add_span(struct fg_importer *importer, struct fg_timed_sample span)
{
    span.samples = 1;
    if (span.weight && fg_window_clip(importer->window, &span.time, &span.weight))
        add(importer, span, 0);
}

bool fg_importer_finish(struct fg_importer *importer, struct fg_error *error)
{
    if (importer->threads.by_comm.count && importer->input->options->group_by == FG_GROUP_CPU)
        return fg_fail(error,
                       "it does not say which CPU a thread ran on; group by comm, pid or tid");
    if (!fg_importer_afford_name(importer, 0))
        return fg_fail(error, FG_TOO_MANY_NAMES);
    fg_profile_sort_timeline(importer->profile);
    return true;
}
