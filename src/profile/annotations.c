#include "profile/annotations.h"

#include "base/number.h"

enum { MAX_DECIMALS = 18 };

static const char *const kind_names[FG_KIND_COUNT] = {
    [FG_KIND_NATIVE] = "native",   [FG_KIND_KERNEL] = "kernel", [FG_KIND_JIT] = "jit",
    [FG_KIND_INLINED] = "inlined", [FG_KIND_THREAD] = "thread", [FG_KIND_WAKER] = "waker",
    [FG_KIND_STATE] = "state",
};

/* By the number of the flag's bit. FG_FRAME_CHARGED is not saved. */
static const char *const flag_names[] = {"marked", "unnamed", "cut", "waiting", NULL, "internal"};

static void annotate(struct fg_names *annotations, const char *key, const char *value)
{
    if (!value)
        return;
    char *annotation = fg_format("%s=%s", key, value);
    fg_names_intern(annotations, fg_text_of(annotation));
    free(annotation);
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void fg_annotations_list(const struct fg_profile *profile, struct fg_names *annotations)
{
    annotate(annotations, "unit", fg_unit_name(profile->unit));
    if (profile->decimals)
        annotate(annotations, "decimals", fg_number_fixed(profile->decimals, 0).text);
    annotate(annotations, "waits", profile->origin.waits ? "1" : NULL);
    annotate(annotations, "event", profile->origin.event);
    annotate(annotations, "command", profile->origin.command);
    annotate(annotations, "host", profile->origin.host);
    if (profile->origin.start.utc_offset)
        annotate(annotations, "zone", fg_time_zone(profile->origin.start).text);

    FG_VECTOR(const char *) warnings = {0};
    for (const struct fg_note *note = NULL; fg_profile_next_warning(profile, &note);)
        fg_vector_push(&warnings, note->text);
    fg_vector_sort(&warnings, compare_strings);
    for (size_t i = 0; i < warnings.count; i++)
        annotate(annotations, "warning", warnings.items[i]);
    free(warnings.items);
}

static char **origin_string(struct fg_origin *origin, struct fg_text key)
{
    if (fg_text_is(key, "event"))
        return &origin->event;
    if (fg_text_is(key, "command"))
        return &origin->command;
    return fg_text_is(key, "host") ? &origin->host : NULL;
}

void fg_annotation_apply(struct fg_profile *profile, struct fg_text annotation)
{
    struct fg_text value = annotation, key = fg_text_take_until(&value, '=');
    char **string = origin_string(&profile->origin, key);
    uint64_t decimals;
    if (string) {
        free(*string);
        *string = fg_text_copy(value);
    } else if (fg_text_is(key, "unit")) {
        for (enum fg_unit unit = 0; unit < FG_UNIT_COUNT; unit++)
            profile->unit = fg_text_is(value, fg_unit_name(unit)) ? unit : profile->unit;
    } else if (fg_text_is(key, "decimals") && fg_text_to_decimal(value, &decimals)) {
        profile->decimals = (unsigned)FG_MIN(decimals, MAX_DECIMALS);
    } else if (fg_text_is(key, "zone")) {
        profile->origin.start.utc_offset = fg_time_zone_parse(value);
    } else if (fg_text_is(key, "waits")) {
        profile->origin.waits = true;
    } else if (fg_text_is(key, "warning")) {
        fg_profile_note(profile, FG_WARNING, "%.*s", FG_PRINTED(value));
    }
}

void fg_traits_spell(struct fg_frame frame, struct fg_buffer *traits)
{
    if (frame.kind == FG_KIND_NATIVE && !frame.flags)
        return;
    fg_buffer_printf(traits, "<%s", kind_names[frame.kind]);
    for (unsigned bit = 0; bit < FG_COUNT(flag_names); bit++) {
        if (flag_names[bit] && frame.flags & 1u << bit)
            fg_buffer_printf(traits, " %s", flag_names[bit]);
    }
    fg_vector_push(traits, '>');
}

fg_frame_id fg_frames_add_with_traits(struct fg_frames *frames, struct fg_text name,
                                      struct fg_text module, struct fg_text traits)
{
    enum fg_kind kind = FG_KIND_NATIVE;
    unsigned flags = 0;
    bool has_traits = fg_text_drop_prefix(&traits, "<") && fg_text_drop_suffix(&traits, ">");
    while (has_traits && traits.length) {
        struct fg_text word = fg_text_take_word(&traits);
        for (enum fg_kind other = 0; other < FG_KIND_COUNT; other++)
            kind = fg_text_is(word, kind_names[other]) ? other : kind;
        for (unsigned bit = 0; bit < FG_COUNT(flag_names); bit++)
            flags |= (unsigned)(flag_names[bit] && fg_text_is(word, flag_names[bit])) << bit;
    }
    struct fg_buffer foldable = {0};
    fg_add_foldable(&foldable, name);
    fg_frame_id frame = fg_frames_add(frames, fg_buffer_text(&foldable), module, kind, flags);
    fg_buffer_free(&foldable);
    return frame;
}
