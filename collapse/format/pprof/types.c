#include "collapse/format/pprof/types.h"

#include "base/number.h"
#include "process/event_name.h"
#include "profile/annotations.h"

static struct fg_text type_name(const Pprof__Profile *message, size_t index)
{
    return fg_pprof_string(message, message->sample_types[index]->type);
}

static size_t find_type(const Pprof__Profile *message, struct fg_text name)
{
    for (size_t i = 0; i < message->n_sample_types; i++) {
        if (fg_text_equal(type_name(message, i), name))
            return i;
    }
    return FG_PPROF_NO_VALUE;
}

static size_t default_type(const Pprof__Profile *message)
{
    size_t named = find_type(message, fg_pprof_string(message, message->default_sample_type));
    return named != FG_PPROF_NO_VALUE ? named : message->n_sample_types - 1;
}

static bool apply_annotations(const Pprof__Profile *message, struct fg_profile *profile)
{
    bool found = false;
    for (size_t i = 0; i < message->n_comments; i++) {
        struct fg_text comment = fg_pprof_string(message, message->comments[i]);
        if (fg_text_drop_prefix(&comment, FG_PPROF_ANNOTATION)) {
            fg_annotation_apply(profile, comment);
            found = true;
        }
    }
    return found;
}

/* fgraph's own files have their sample counts first, under a name that says what was counted. */
static size_t find_counts(const Pprof__Profile *message, bool is_annotated, enum fg_unit unit)
{
    if (!is_annotated)
        return find_type(message, FG_TEXT("samples"));
    return message->n_sample_types > 1 || unit == FG_UNIT_SAMPLES ? 0 : FG_PPROF_NO_VALUE;
}

/* Whether --event names the weights of a file of fgraph's, as something other than their type. */
static bool names_weights(const struct fg_profile *profile, const char *event)
{
    const char *recorded = profile->origin.event;
    if (recorded && fg_event_matches(fg_text_of(recorded), event))
        return true;
    if (profile->origin.waits)
        return !strcmp(event, "off-cpu");
    return profile->unit == FG_UNIT_NANOSECONDS && !recorded && !strcmp(event, "cpu");
}

static bool is_wait(struct fg_text type)
{
    return fg_text_is(type, "delay") || fg_text_is(type, "off-cpu") ||
           fg_text_is(type, "off_cpu") || fg_text_is(type, "off_CPU");
}

/* Returns the factor from the file's unit to the profile's. */
static uint64_t adopt_type(const Pprof__Profile *message, size_t index, struct fg_profile *profile)
{
    struct fg_text type = type_name(message, index);
    struct fg_text unit = fg_pprof_string(message, message->sample_types[index]->unit);
    double nanoseconds = fg_time_unit(unit);
    if (nanoseconds > 0)
        profile->unit = FG_UNIT_NANOSECONDS;
    else if (fg_text_is(unit, "bytes"))
        profile->unit = FG_UNIT_BYTES;
    else
        profile->unit = fg_text_is(type, "samples") ? FG_UNIT_SAMPLES : FG_UNIT_EVENTS;
    if (profile->unit != FG_UNIT_SAMPLES && !profile->origin.event)
        profile->origin.event = fg_text_copy(type);
    profile->origin.waits = is_wait(type);
    profile->decimals = 0;
    return nanoseconds > 0 ? (uint64_t)nanoseconds : 1;
}

/* Lists the sample types other than those in `used`. */
static const char *list_types(const Pprof__Profile *message, struct fg_pprof_values used,
                              struct fg_buffer *list)
{
    for (size_t i = 0; i < message->n_sample_types; i++) {
        if (i != used.weight && i != used.samples)
            fg_buffer_printf(list, "%s%.*s", list->count ? ", " : "",
                             FG_PRINTED(type_name(message, i)));
    }
    return fg_buffer_string(list);
}

static bool refuse_event(const Pprof__Profile *message, const char *event, struct fg_error *error)
{
    struct fg_buffer list = {0};
    struct fg_pprof_values none = {FG_PPROF_NO_VALUE, FG_PPROF_NO_VALUE};
    fg_error_set(error, "it has no event '%s', only %s", event, list_types(message, none, &list));
    fg_buffer_free(&list);
    return false;
}

static void note_other_types(const Pprof__Profile *message, struct fg_pprof_values values,
                             struct fg_profile *profile)
{
    struct fg_buffer list = {0};
    if (*list_types(message, values, &list))
        fg_profile_note(profile, FG_HINT, "kept %.*s and left out %s; choose with --event",
                        FG_PRINTED(type_name(message, values.weight)), fg_buffer_string(&list));
    fg_buffer_free(&list);
}

bool fg_pprof_choose_values(const Pprof__Profile *message, const char *event,
                            struct fg_profile *profile, struct fg_pprof_values *values,
                            struct fg_error *error)
{
    bool is_annotated = apply_annotations(message, profile);
    size_t default_index = default_type(message);
    *values = (struct fg_pprof_values){
        .samples = find_counts(message, is_annotated, profile->unit),
        .factor = 1,
        .is_annotated = is_annotated,
    };
    values->weight = !event || names_weights(profile, event)
                         ? default_index
                         : find_type(message, fg_text_of(event));
    if (values->weight == FG_PPROF_NO_VALUE && event && !strcmp(event, "samples"))
        values->weight = values->samples;
    if (values->weight == FG_PPROF_NO_VALUE)
        return refuse_event(message, event, error);
    if (is_annotated && values->weight == values->samples) {
        profile->unit = FG_UNIT_SAMPLES;
        profile->decimals = 0;
    } else if (!is_annotated || values->weight != default_index) {
        values->factor = adopt_type(message, values->weight, profile);
    }
    /* A type called "samples" can have a unit of time or size. */
    if (values->samples == values->weight && profile->unit != FG_UNIT_SAMPLES)
        values->samples = FG_PPROF_NO_VALUE;
    if (!event)
        note_other_types(message, *values, profile);
    profile->origin.start =
        fg_time_of_day_of((uint64_t)message->time, profile->origin.start.utc_offset);
    profile->origin.duration = (uint64_t)FG_MAX(message->duration, 0);
    return true;
}
