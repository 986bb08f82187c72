#include "collapse/format/json/firefox_weights.h"

#include "base/number.h"

/* What --event chooses between. */
#define CPU "cpu"
#define SAMPLES "samples"

/* By the weights that the samples list, which are counts unless their threads say otherwise. */
static bool weigh_as_listed(struct fg_firefox_weighing *weighing,
                            const struct fg_firefox_file *file, const struct fg_track *tracks,
                            struct fg_error *error)
{
    const char *type = NULL;
    for (size_t i = 0; i < file->threads.count; i++) {
        fg_name_id id = file->threads.items[i].weight_type;
        const char *own = id ? fg_names_text(&file->texts, id).data : SAMPLES;
        if (tracks[i].root == FG_NO_STACK || own == type)
            continue;
        if (type && strcmp(type, own) != 0)
            return fg_fail(error, "its threads are weighed in both %s and %s; choose with --comm",
                           type, own);
        type = own;
    }
    if (!type || !strcmp(type, SAMPLES))
        *weighing = (struct fg_firefox_weighing){.unit = FG_UNIT_SAMPLES, .scale = 1};
    else if (!strcmp(type, "tracing-ms"))
        *weighing = (struct fg_firefox_weighing){.unit = FG_UNIT_NANOSECONDS, .scale = 1e6};
    else if (!strcmp(type, "bytes"))
        *weighing = (struct fg_firefox_weighing){.unit = FG_UNIT_BYTES, .scale = 1};
    else
        return fg_fail(error, "its samples are weighed in '%s', which fgraph does not know", type);
    return true;
}

/* samply writes zeros where it has no CPU times. */
static bool has_cpu_times(const struct fg_firefox_file *file)
{
    for (size_t i = 0; i < file->threads.count; i++) {
        const struct fg_firefox_column *deltas =
            &file->threads.items[i].columns[FG_FIREFOX_SAMPLE_CPU];
        for (size_t row = 0; row < deltas->count; row++) {
            if (deltas->items[row] > 0)
                return true;
        }
    }
    return false;
}

/* Returns NULL if the file has no CPU times in a known unit. */
static const struct fg_firefox_weighing *find_cpu_weighing(const struct fg_firefox_file *file)
{
    static const struct {
        const char *unit;
        struct fg_firefox_weighing weighing;
    } known[] = {
        {"ns", {CPU, FG_UNIT_NANOSECONDS, 1}},
        {"µs", {CPU, FG_UNIT_NANOSECONDS, 1000}},
        {"variable CPU cycles", {"cycles", FG_UNIT_EVENTS, 1}},
    };
    for (size_t i = 0; i < FG_COUNT(known); i++) {
        if (fg_text_is(fg_names_text(&file->texts, file->cpu_unit), known[i].unit))
            return has_cpu_times(file) ? &known[i].weighing : NULL;
    }
    return NULL;
}

bool fg_firefox_choose_weighing(struct fg_firefox_weighing *weighing,
                                const struct fg_firefox_file *file, const struct fg_track *tracks,
                                struct fg_importer *importer, struct fg_error *error)
{
    const struct fg_read_options *options = importer->input->options;
    const char *event = options->event;
    if (options->measure == FG_MEASURE_WAITS || options->measure == FG_MEASURE_WALL)
        return fg_fail(error, "it does not have the lengths of waits; --event " SAMPLES
                              " counts the samples of running and waiting threads alike");
    if (!weigh_as_listed(weighing, file, tracks, error))
        return false;
    bool has_counts = weighing->unit == FG_UNIT_SAMPLES;
    const struct fg_firefox_weighing *cpu = has_counts ? find_cpu_weighing(file) : NULL;
    if (cpu && (!event || !strcmp(event, CPU) || !strcmp(event, cpu->event)))
        *weighing = *cpu;
    else if (event && strcmp(event, SAMPLES) != 0)
        return fg_fail(error, "it has no event '%s', only %s", event,
                       cpu ? CPU " and " SAMPLES : SAMPLES);
    else if (!event && has_counts)
        fg_profile_note(importer->profile, FG_WARNING,
                        "it has no CPU times, so its samples may include threads that were "
                        "waiting");
    importer->input->unmet.event = NULL;
    return true;
}

bool fg_firefox_weigh(struct fg_firefox_weighing *weighing, const struct fg_firefox_thread *thread,
                      size_t row, struct fg_timed_sample *sample, struct fg_error *error)
{
    const struct fg_firefox_column *weights = &thread->columns[FG_FIREFOX_SAMPLE_WEIGHT];
    bool has_counts = weighing->event || weighing->unit == FG_UNIT_SAMPLES;
    double listed = weights->count ? fg_firefox_cell(weights, row) : 1;
    double weight =
        weighing->event ? fg_firefox_cell(&thread->columns[FG_FIREFOX_SAMPLE_CPU], row) : listed;
    if (listed < 0)
        return fg_fail(error, "it has negative weights, as a comparison does; give fgraph diff "
                              "the two profiles");
    if (isnan(listed) || (has_counts && !fg_firefox_is_row(listed, UINT32_MAX)) ||
        weight * weighing->scale >= 0x1p64)
        return fg_fail(error, "a sample's weight is missing, too large or not a whole count");
    uint32_t count = has_counts ? (uint32_t)listed : 1;
    sample->weight = fg_firefox_whole(round(weight * weighing->scale));
    sample->samples = FG_MAX(count, 1);
    if (!weighing->event || sample->weight)
        return true;
    if (weight >= 0 || !row) /* The first sample has no earlier one to measure from. */
        weighing->waiting += count;
    else
        weighing->unmeasured += count;
    return true;
}

bool fg_firefox_has_stopped(const struct fg_firefox_weighing *weighing,
                            const struct fg_firefox_thread *thread, size_t row)
{
    return weighing->event &&
           fg_firefox_cell(&thread->columns[FG_FIREFOX_SAMPLE_CPU], row + 1) == 0;
}

void fg_firefox_describe_weights(const struct fg_firefox_weighing *weighing,
                                 const struct fg_importer *importer)
{
    struct fg_profile *profile = importer->profile;
    profile->unit = weighing->unit;
    if (weighing->event)
        profile->origin.event = fg_text_copy(fg_text_of(weighing->event));
    if (weighing->waiting && !importer->input->options->event)
        fg_profile_note(profile, FG_HINT,
                        "left out %s sample%s of threads that used no CPU; --event " SAMPLES
                        " counts them",
                        fg_number_grouped(weighing->waiting).text, fg_plural(weighing->waiting));
    if (weighing->unmeasured)
        fg_profile_note(
            profile, FG_WARNING,
            "left out %s sample%s whose CPU time was not measured; --event " SAMPLES " counts them",
            fg_number_grouped(weighing->unmeasured).text, fg_plural(weighing->unmeasured));
}
