/* trace_event.c: the reader of trace-event JSON, as Chrome, Node.js, clang and tsc write it. */
#include "base/number.h"
#include "collapse/format/json/trace_file.h"
#include "collapse/format/json/walk.h"

/* What --event chooses between. */
#define SAMPLES "samples"
#define DURATIONS "durations"

enum { MAX_UNSAMPLED_END = 100 * 1000 * 1000 }; /* nanoseconds */

static int compare_chunks(const void *left, const void *right)
{
    const struct fg_trace_chunk *a = left, *b = right;
    if (a->pid != b->pid)
        return FG_COMPARE(a->pid, b->pid);
    if (a->id != b->id)
        return FG_COMPARE(a->id, b->id);
    if (a->time != b->time)
        return FG_COMPARE(a->time, b->time);
    return a->is_first != b->is_first ? b->is_first - a->is_first : FG_COMPARE(a->order, b->order);
}

static bool is_profile(const struct fg_trace_chunk *chunk)
{
    return chunk->is_first && chunk->profile.samples.count;
}

/* Appends each chunk to the first of its profile. Returns how many samples have no such chunk. */
static uint64_t join_chunks(struct fg_trace_file *file)
{
    fg_vector_sort(&file->chunks, compare_chunks);
    struct fg_trace_chunk *first = NULL;
    uint64_t orphans = 0;
    for (size_t i = 0; i < file->chunks.count; i++) {
        struct fg_trace_chunk *chunk = &file->chunks.items[i];
        if (chunk->is_first)
            first = chunk;
        else if (first && first->pid == chunk->pid && first->id == chunk->id)
            fg_v8_profile_append(&first->profile, &chunk->profile);
        else
            orphans += chunk->profile.samples.count;
    }
    return orphans;
}

/* V8 writes a chunk when it is full, and Chrome may stop tracing before the last. */
static void note_early_end(struct fg_profile *profile, int64_t unsampled)
{
    if (unsampled > MAX_UNSAMPLED_END)
        fg_profile_note(profile, FG_WARNING,
                        "a thread's samples end %s before its other events do; keep tracing for "
                        "longer after the work is done",
                        fg_number_duration((double)unsampled).text);
}

static bool import_samples(struct fg_trace_file *file, struct fg_importer *importer,
                           struct fg_error *error)
{
    struct fg_trace_chunk *chunks = file->chunks.items, *last = chunks + file->chunks.count;
    int64_t start = INT64_MAX, end = INT64_MIN;
    for (struct fg_trace_chunk *chunk = chunks; chunk < last; chunk++) {
        if (!is_profile(chunk))
            continue;
        chunk->has_end = chunk->profile.end;
        if (!fg_v8_profile_check_times(&chunk->profile, error))
            return false;
        start = FG_MIN(start, chunk->profile.start);
        end = FG_MAX(end, chunk->profile.end);
    }
    if (!fg_importer_set_duration(importer, (uint64_t)(end - start), error))
        return false;
    struct fg_v8_losses losses = {0};
    int64_t unsampled = 0;
    for (const struct fg_trace_chunk *chunk = chunks; chunk < last; chunk++) {
        if (!is_profile(chunk))
            continue;
        struct fg_track track = fg_trace_track(file, chunk->thread, importer);
        if (track.root == FG_NO_STACK)
            continue;
        int64_t last_time = file->threads.items[chunk->thread].last_time;
        if (!chunk->has_end && last_time > chunk->profile.end)
            unsampled = FG_MAX(unsampled, last_time - chunk->profile.end);
        if (!fg_v8_import(importer, &chunk->profile, &file->texts, track,
                          (uint64_t)(chunk->profile.start - start), &losses, error))
            return false;
    }
    note_early_end(importer->profile, unsampled);
    if (losses.samples)
        fg_profile_note(importer->profile, FG_WARNING,
                        "the stacks of %s sample%s are in a chunk that the trace lacks; trace a "
                        "shorter run, or with a larger buffer",
                        fg_number_grouped(losses.samples).text, fg_plural(losses.samples));
    return true;
}

/* Decides whether to read the samples or the durations. */
static bool choose(const struct fg_trace_file *file, struct fg_importer *importer,
                   bool *wants_samples, struct fg_error *error)
{
    const char *event = importer->input->options->event;
    bool has_samples = false, has_durations = file->slices.count;
    for (size_t i = 0; i < file->chunks.count; i++)
        has_samples |= is_profile(&file->chunks.items[i]);
    if (!has_samples && file->listed_samples && !(event && has_durations))
        return fg_fail(error,
                       "it is a trace whose samples refer to a table of stack frames, as Hermes "
                       "writes, which fgraph does not read; export it from speedscope first%s",
                       has_durations ? ", or choose --event " DURATIONS : "");
    if (!has_samples && !has_durations)
        return fg_fail(error, "it is a trace with neither a whole CPU profile nor events that "
                              "last on a thread (of phase X, or B and E)");
    *wants_samples = event ? !strcmp(event, SAMPLES) : has_samples;
    if (*wants_samples ? !has_samples : !has_durations || (event && strcmp(event, DURATIONS) != 0))
        return fg_fail(error, "it has no event '%s', only %s", event,
                       !has_samples    ? DURATIONS
                       : has_durations ? SAMPLES " and " DURATIONS
                                       : SAMPLES);
    if (!event && has_samples && has_durations)
        fg_profile_note(importer->profile, FG_HINT,
                        "kept " SAMPLES " and left out " DURATIONS "; choose with --event");
    importer->input->unmet.event = NULL;
    return true;
}

static void note_left_out(struct fg_profile *profile, enum fg_severity severity, uint64_t count,
                          const char *noun, const char *reason)
{
    if (count)
        fg_profile_note(profile, severity, "left out %s %s%s: %s", fg_number_grouped(count).text,
                        noun, fg_plural(count), reason);
}

static bool import(struct fg_trace_file *file, struct fg_importer *importer, struct fg_error *error)
{
    struct fg_profile *profile = importer->profile;
    uint64_t orphans = join_chunks(file);
    bool wants_samples;
    if (!choose(file, importer, &wants_samples, error))
        return false;
    if (wants_samples || !importer->input->options->event)
        note_left_out(profile, FG_WARNING, orphans, "sample",
                      "the trace lacks the start of their profile; trace a shorter run, or with a "
                      "larger buffer");
    if (!wants_samples)
        note_left_out(profile, FG_HINT, file->async_events, "asynchronous event",
                      "such events belong to no thread's stack");
    note_left_out(profile, FG_HINT, file->listed_samples, "sample",
                  "fgraph does not read a trace's table of stack frames");
    profile->unit = FG_UNIT_NANOSECONDS;
    return (wants_samples ? import_samples : fg_trace_import_slices)(file, importer, error) &&
           fg_importer_finish(importer, error);
}

static bool read_trace(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    struct fg_trace_file file;
    struct fg_importer importer = fg_importer_of(input, profile);
    bool done = fg_trace_parse(&file, input->stream, error) && import(&file, &importer, error);
    fg_importer_free(&importer);
    fg_trace_free(&file);
    return done;
}

/* The metadata that DevTools puts first, and the first event's arguments, may be longer than the
 * head. */
static bool probe_trace(struct fg_text head)
{
    return FG_JSON_HAS(head, ".traceEvents", "[].ph", ".metadata.dataOrigin",
                       "[].args.data.cpuProfile");
}

const struct fg_reader fg_trace_event_reader = {
    .name = "trace-event",
    .probe = probe_trace,
    .read = read_trace,
    .marks_threads = true,
};
