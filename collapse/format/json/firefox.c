/* firefox.c: the reader of the Firefox Profiler's formats, which Firefox and samply write. */
#include "collapse/format/json/firefox_stacks.h"
#include "collapse/format/json/firefox_weights.h"
#include "collapse/format/json/walk.h"
#include "symbol/disassembly.h"

#define MILLISECOND 1e6

struct import {
    struct fg_firefox_file file;
    struct fg_importer importer;
    struct fg_firefox_stacks stacks;
    struct fg_track *tracks; /* by thread */
    struct fg_firefox_weighing weighing;
    double start; /* of the timeline, in milliseconds on the first process's clock */
};

static struct fg_text text_of(const struct import *import, fg_name_id id)
{
    return fg_names_text(&import->file.texts, id);
}

/* Every process calls its main thread "GeckoMain". */
static void find_tracks(struct import *import)
{
    import->tracks = FG_NEW(struct fg_track, import->file.threads.count);
    for (size_t i = 0; i < import->file.threads.count; i++) {
        const struct fg_firefox_thread *thread = &import->file.threads.items[i];
        bool is_main = fg_text_is(text_of(import, thread->name), "GeckoMain");
        fg_name_id name = is_main && thread->process_name ? thread->process_name : thread->name;
        import->tracks[i] =
            fg_importer_track(&import->importer, (struct fg_imported_thread){
                                                     .name = text_of(import, name),
                                                     .pid = text_of(import, thread->pid),
                                                     .tid = text_of(import, thread->tid),
                                                     .is_alone = import->file.threads.count == 1,
                                                 });
    }
}

/* Moves `*time`, which starts as 0, to that of the thread's next sample. */
static double next_time(const struct import *import, const struct fg_firefox_thread *thread,
                        size_t row, double *time)
{
    const struct fg_firefox_process *processes = import->file.processes.items;
    if (thread->columns[FG_FIREFOX_SAMPLE_TIME].count)
        *time = fg_firefox_cell(&thread->columns[FG_FIREFOX_SAMPLE_TIME], row);
    else
        *time += fg_firefox_cell(&thread->columns[FG_FIREFOX_SAMPLE_TIME_DELTA], row);
    return thread->process
               ? *time + (processes[thread->process].start_time - processes[0].start_time)
               : *time;
}

static uint64_t to_nanoseconds(double milliseconds)
{
    return fg_firefox_whole(round(milliseconds * MILLISECOND));
}

/* Only Firefox's start is trusted: samply's may be when the file that it imported was written. */
static bool find_times(struct import *import, struct fg_error *error)
{
    const struct fg_firefox_file *file = &import->file;
    if (fg_text_is(text_of(import, file->time_unit), "bytes"))
        return true;
    double end = -INFINITY;
    import->start = INFINITY;
    for (size_t i = 0; i < file->threads.count; i++) {
        const struct fg_firefox_thread *thread = &file->threads.items[i];
        double clock = 0;
        for (size_t row = 0; row < thread->columns[FG_FIREFOX_SAMPLE_STACK].count; row++) {
            double time = next_time(import, thread, row, &clock);
            if (!(fabs(time) * MILLISECOND < (double)FG_JSON_MAX_TIME))
                return fg_fail(error, "a sample's time is missing or out of range" FG_SAVE_AGAIN);
            import->start = fmin(import->start, time);
            end = fmax(end, time);
        }
    }
    double epoch = file->processes.items[0].start_time;
    if (fg_text_is(text_of(import, file->product), "Firefox") && epoch > 0)
        import->importer.profile->origin.start =
            fg_time_of_day_of(to_nanoseconds(epoch + import->start), 0);
    return fg_importer_set_duration(&import->importer, to_nanoseconds(end - import->start), error);
}

static bool add_thread(struct import *import, const struct fg_firefox_thread *thread,
                       struct fg_track track, struct fg_error *error)
{
    const struct fg_firefox_column *rows = &thread->columns[FG_FIREFOX_SAMPLE_STACK];
    double clock = 0;
    for (size_t row = 0; row < rows->count; row++) {
        struct fg_timed_sample sample = {
            .time = to_nanoseconds(next_time(import, thread, row, &clock) - import->start),
            .stack = track.root,
            .tid = track.tid,
        };
        if (!fg_window_holds(import->importer.window, sample.time))
            continue;
        if (!fg_firefox_weigh(&import->weighing, thread, row, &sample, error))
            return false;
        if (!sample.weight)
            continue;
        if (fg_firefox_has_stopped(&import->weighing, thread, row))
            sample.stack = fg_importer_marker(&import->importer, track, FG_UNSAMPLED);
        else if (!fg_firefox_stacks_import(&import->stacks, thread, rows->items[row], &sample.stack,
                                           error))
            return false;
        fg_importer_add_sample(&import->importer, sample);
    }
    return true;
}

static void describe(struct import *import)
{
    struct fg_profile *profile = import->importer.profile;
    fg_firefox_describe_weights(&import->weighing, &import->importer);
    if (import->file.has_allocations)
        fg_profile_note(profile, FG_HINT, "left out its allocations, which fgraph does not read");
    if (import->importer.builder.options->kallsyms)
        fg_profile_note(
            profile, FG_HINT,
            "--kallsyms changes nothing here: the input does not say where the kernel was");
    fg_symbolizer_report(&import->stacks.symbolizer, profile);
    if (import->importer.grain == FG_GRAIN_ADDRESS)
        fg_list_instructions(&import->stacks.symbolizer, profile);
}

static bool import_file(struct import *import, struct fg_error *error)
{
    if (!import->file.threads.count)
        return fg_fail(error, FG_NO_SAMPLES);
    find_tracks(import);
    bool done = fg_firefox_stacks_init(&import->stacks, &import->file, &import->importer, error) &&
                fg_firefox_choose_weighing(&import->weighing, &import->file, import->tracks,
                                           &import->importer, error) &&
                find_times(import, error);
    for (size_t i = 0; done && i < import->file.threads.count; i++)
        done = import->tracks[i].root == FG_NO_STACK ||
               add_thread(import, &import->file.threads.items[i], import->tracks[i], error);
    if (done)
        describe(import);
    fg_firefox_stacks_free(&import->stacks);
    free(import->tracks);
    return done && fg_importer_finish(&import->importer, error);
}

static bool read_firefox(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    struct import import = {.importer = fg_importer_of(input, profile)};
    bool done = fg_firefox_parse(&import.file, input->stream, error) && import_file(&import, error);
    fg_importer_free(&import.importer);
    fg_firefox_free(&import.file);
    return done;
}

/* Any member may come first, and be longer than the head. The last three begin a recording of
 * Firefox's older developer tools. */
static bool probe_firefox(struct fg_text head)
{
    return FG_JSON_HAS(head, ".meta.preprocessedProfileVersion", ".meta.markerSchema",
                       ".meta.stackwalk", ".libs[].breakpadId", ".threads[].frameTable",
                       ".threads[].stackTable", ".threads[].samples.schema", ".shared.frameTable",
                       ".shared.stackTable", ".shared.stringArray", ".profile.libs",
                       ".profile.meta.stackwalk") ||
           (FG_JSON_HAS(head, ".label") && FG_JSON_HAS(head, ".duration") &&
            FG_JSON_HAS(head, ".markers"));
}

const struct fg_reader fg_firefox_reader = {
    .name = "firefox",
    .probe = probe_firefox,
    .read = read_firefox,
    .marks_threads = true,
};
