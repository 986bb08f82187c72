/* firefox.c: the reader of the Firefox Profiler's formats, which Firefox and samply write. */
#include "base/number.h"
#include "collapse/format/json/firefox_stacks.h"
#include "collapse/format/json/walk.h"
#include "symbol/disassembly.h"

/* What --event chooses between. These profilers sample a thread whether it runs or waits. */
#define CPU "cpu"
#define SAMPLES "samples"

#define MILLISECOND 1e6

/* What the samples weigh: the cells of a column, times a scale. */
struct weighing {
    enum fg_firefox_column_id column;
    double scale;
    enum fg_unit unit;
    const char *event;
};

struct import {
    struct fg_firefox_file file;
    struct fg_importer importer;
    struct fg_firefox_stacks stacks;
    struct fg_track *tracks; /* by thread */
    struct weighing weighing;
    double start; /* of the timeline, in milliseconds on the first process's clock */
    uint64_t waiting, unmeasured; /* samples without CPU time, and those that do not say */
};

static struct fg_text text_of(const struct import *import, fg_name_id id)
{
    return fg_names_text(&import->file.texts, id);
}

static bool is_wanted(const struct import *import, size_t thread)
{
    return import->tracks[thread].root != FG_NO_STACK;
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

static struct fg_text weight_type(const struct import *import, size_t thread)
{
    fg_name_id type = import->file.threads.items[thread].weight_type;
    return type ? text_of(import, type) : FG_TEXT(SAMPLES);
}

static bool weigh_as_listed(struct import *import, struct fg_error *error)
{
    struct fg_text type = {0};
    for (size_t i = 0; i < import->file.threads.count; i++) {
        if (!is_wanted(import, i))
            continue;
        if (type.data && !fg_text_equal(type, weight_type(import, i)))
            return fg_fail(error, "its threads are weighed in both %s and %s; choose with --comm",
                           type.data, weight_type(import, i).data);
        type = weight_type(import, i);
    }
    import->weighing = (struct weighing){FG_FIREFOX_SAMPLE_WEIGHT, 1, FG_UNIT_SAMPLES};
    if (fg_text_is(type, "tracing-ms"))
        import->weighing =
            (struct weighing){FG_FIREFOX_SAMPLE_WEIGHT, MILLISECOND, FG_UNIT_NANOSECONDS};
    else if (fg_text_is(type, "bytes"))
        import->weighing.unit = FG_UNIT_BYTES;
    else if (type.data && !fg_text_is(type, SAMPLES))
        return fg_fail(error, "its samples are weighed in '%s', which fgraph does not know",
                       type.data);
    return true;
}

/* The scale is 0 if the file has no CPU times. samply writes zeros where it has none. */
static struct weighing cpu_weighing(const struct import *import)
{
    bool has_cpu = false;
    for (size_t i = 0; i < import->file.threads.count; i++) {
        const struct fg_firefox_column *deltas =
            &import->file.threads.items[i].columns[FG_FIREFOX_SAMPLE_CPU];
        for (size_t row = 0; row < deltas->count && !has_cpu; row++)
            has_cpu = deltas->items[row] > 0;
    }
    struct fg_text unit = text_of(import, has_cpu ? import->file.cpu_unit : 0);
    if (fg_text_is(unit, "variable CPU cycles"))
        return (struct weighing){FG_FIREFOX_SAMPLE_CPU, 1, FG_UNIT_EVENTS, "cycles"};
    double scale = fg_text_is(unit, "µs") ? 1000 : fg_text_is(unit, "ns");
    return (struct weighing){FG_FIREFOX_SAMPLE_CPU, scale, FG_UNIT_NANOSECONDS, CPU};
}

static bool choose_weighing(struct import *import, struct fg_error *error)
{
    struct fg_input *input = import->importer.input;
    const char *event = input->options->event;
    if (!weigh_as_listed(import, error))
        return false;
    bool has_counts = import->weighing.unit == FG_UNIT_SAMPLES;
    struct weighing cpu = cpu_weighing(import);
    bool has_cpu = has_counts && cpu.scale > 0;
    if (input->options->measure == FG_MEASURE_WAITS || input->options->measure == FG_MEASURE_WALL)
        return fg_fail(error, "it does not have the lengths of waits; --event " SAMPLES
                              " counts the samples of running and waiting threads alike");
    if (has_cpu && (!event || !strcmp(event, CPU) || !strcmp(event, cpu.event)))
        import->weighing = cpu;
    else if (event && strcmp(event, SAMPLES) != 0)
        return fg_fail(error, "it has no event '%s', only %s", event,
                       has_cpu ? CPU " and " SAMPLES : SAMPLES);
    else if (!event && has_counts)
        fg_profile_note(import->importer.profile, FG_WARNING,
                        "it has no CPU times, so its samples may include threads that were "
                        "waiting");
    input->unmet.event = NULL;
    return true;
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

/* Gives the sample its weight and its count. */
static bool weigh(struct import *import, const struct fg_firefox_thread *thread, size_t row,
                  struct fg_timed_sample *sample, struct fg_error *error)
{
    const struct fg_firefox_column *weights = &thread->columns[FG_FIREFOX_SAMPLE_WEIGHT];
    struct weighing weighing = import->weighing;
    bool is_cpu = weighing.column == FG_FIREFOX_SAMPLE_CPU;
    bool has_counts = is_cpu || weighing.unit == FG_UNIT_SAMPLES;
    double listed = weights->count ? fg_firefox_cell(weights, row) : 1;
    double weight = is_cpu ? fg_firefox_cell(&thread->columns[weighing.column], row) : listed;
    if (listed < 0)
        return fg_fail(error, "it has negative weights, as a comparison does; give fgraph diff "
                              "the two profiles");
    if (isnan(listed) || (has_counts && !fg_firefox_is_row(listed, UINT32_MAX)) ||
        weight * weighing.scale >= 0x1p64)
        return fg_fail(error, "a sample's weight is missing, too large or not a whole count");
    sample->weight = fg_firefox_whole(round(weight * weighing.scale));
    sample->samples = has_counts ? (uint32_t)listed : 1;
    if (is_cpu && !sample->weight && fg_window_holds(import->importer.window, sample->time))
        /* The first sample has no earlier one to measure from. */
        *(weight >= 0 || !row ? &import->waiting : &import->unmeasured) += sample->samples;
    sample->samples = FG_MAX(sample->samples, 1);
    return true;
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
        if (!weigh(import, thread, row, &sample, error))
            return false;
        if (!sample.weight)
            continue;
        if (!fg_firefox_stacks_import(&import->stacks, thread, rows->items[row], &sample.stack,
                                      error))
            return false;
        fg_importer_add_sample(&import->importer, sample);
    }
    return true;
}

static void describe(struct import *import)
{
    struct fg_profile *profile = import->importer.profile;
    profile->unit = import->weighing.unit;
    if (import->weighing.event)
        profile->origin.event = fg_format("%s", import->weighing.event);
    if (import->waiting && !import->importer.input->options->event)
        fg_profile_note(profile, FG_HINT,
                        "left out %s sample%s of threads that used no CPU; --event " SAMPLES
                        " counts them",
                        fg_number_grouped(import->waiting).text, fg_plural(import->waiting));
    if (import->unmeasured)
        fg_profile_note(profile, FG_WARNING,
                        "left out %s sample%s whose CPU time was not measured; --event " SAMPLES
                        " counts them",
                        fg_number_grouped(import->unmeasured).text, fg_plural(import->unmeasured));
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
                choose_weighing(import, error) && find_times(import, error);
    for (size_t i = 0; done && i < import->file.threads.count; i++)
        done = !is_wanted(import, i) ||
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
    .has_signature = true,
    .marks_threads = true,
};
