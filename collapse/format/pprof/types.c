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
    profile->origin.waits = fg_text_is(type, "delay") || fg_text_is(type, "off-cpu");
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
    const char *recorded = profile->origin.event;
    size_t default_index = default_type(message);
    bool is_default = !event || (recorded && fg_event_matches(fg_text_of(recorded), event));
    *values = (struct fg_pprof_values){
        .weight = is_default ? default_index : find_type(message, fg_text_of(event)),
        .samples = find_type(message, FG_TEXT("samples")),
        .factor = 1,
        .is_annotated = is_annotated,
    };
    if (values->weight == FG_PPROF_NO_VALUE)
        return refuse_event(message, event, error);
    if (!is_annotated || values->weight != default_index)
        values->factor = adopt_type(message, values->weight, profile);
    /* fgraph labels weights of unknown unit "samples" for other tools. They are not counts. */
    if (values->samples == values->weight && profile->unit != FG_UNIT_SAMPLES)
        values->samples = FG_PPROF_NO_VALUE;
    if (!event)
        note_other_types(message, *values, profile);
    profile->origin.start =
        fg_time_of_day_of((uint64_t)message->time, profile->origin.start.utc_offset);
    profile->origin.duration = (uint64_t)FG_MAX(message->duration, 0);
    return true;
}
