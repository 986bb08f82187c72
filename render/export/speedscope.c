/* speedscope.c: the writer of speedscope's JSON, as one sampled profile with each stack once. */
#include "profile/annotations.h"
#include "render/export/json.h"
#include "render/export/listing.h"
#include "render/writer.h"

#define SCHEMA "https://www.speedscope.app/file-format-schema.json"

static void write_annotations(struct fg_json *json, const struct fg_profile *profile)
{
    struct fg_names annotations = {0};
    fg_annotations_list(profile, &annotations);
    fg_json_open_array(json, "fgraph");
    for (fg_name_id id = 0; id < annotations.texts.count; id++)
        fg_json_string(json, NULL, fg_names_text(&annotations, id));
    fg_json_close_array(json);
    fg_names_free(&annotations);
}

static void write_frames(struct fg_json *json, const struct fg_listing *listing)
{
    const struct fg_frames *frames = &listing->profile->frames;
    struct fg_buffer traits = {0};
    fg_json_open_array(json, "frames");
    for (size_t i = 1; i < listing->used.frames.count; i++) {
        fg_frame_id frame = listing->used.frames.items[i];
        traits.count = 0;
        fg_traits_spell(fg_frames_get(frames, frame), &traits);
        fg_json_open_object(json, NULL);
        fg_json_string(json, "name", fg_frames_name(frames, frame));
        if (fg_frames_module(frames, frame).length)
            fg_json_string(json, "file", fg_frames_module(frames, frame));
        if (traits.count)
            fg_json_string(json, "fgraph", fg_buffer_text(&traits));
        fg_json_close_object(json);
    }
    fg_json_close_array(json);
    fg_buffer_free(&traits);
}

static void write_profile(struct fg_json *json, struct fg_listing *listing, const char *name)
{
    const struct fg_profile *profile = listing->profile;
    const struct fg_column *weights = &profile->columns[FG_WEIGHTS];
    const char *unit = fg_listing_unit(profile);
    fg_json_open_object(json, NULL);
    fg_json_string(json, "type", FG_TEXT("sampled"));
    fg_json_string(json, "name", fg_text_of(name));
    fg_json_string(json, "unit", fg_text_of(unit ? unit : "none"));
    fg_json_fixed(json, "startValue", 0, 0);
    fg_json_fixed(json, "endValue", weights->total, profile->decimals);
    fg_json_open_array(json, "samples");
    for (fg_stack_id stack; fg_listing_next(listing, &stack);) {
        fg_json_open_array(json, NULL);
        for (size_t i = 0; i < listing->path.count; i++)
            fg_json_fixed(json, NULL, listing->path.items[i] - 1, 0);
        fg_json_close_array(json);
    }
    fg_json_close_array(json);
    fg_json_open_array(json, "weights");
    for (fg_stack_id stack; fg_listing_next(listing, &stack);)
        fg_json_fixed(json, NULL, fg_column_get(weights, stack), profile->decimals);
    fg_json_close_array(json);
    fg_json_close_object(json);
}

static bool write_speedscope(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    const struct fg_profile *profile = subject->profile;
    struct fg_listing listing;
    if (!fg_listing_build(&listing, profile, "speedscope", error))
        return false;
    const char *name = subject->options->title ? subject->options->title : profile->origin.command;
    struct fg_json json;
    fg_json_begin(&json, stream, false);
    fg_json_open_object(&json, NULL);
    fg_json_string(&json, "$schema", FG_TEXT(SCHEMA));
    fg_json_string(&json, "exporter", FG_TEXT("fgraph@" FG_VERSION));
    write_annotations(&json, profile);
    fg_json_open_object(&json, "shared");
    write_frames(&json, &listing);
    fg_json_close_object(&json);
    fg_json_open_array(&json, "profiles");
    write_profile(&json, &listing, name ? name : "profile");
    fg_json_close_array(&json);
    fg_json_close_object(&json);
    fg_json_end(&json);
    fputc('\n', stream);
    fg_listing_free(&listing);
    return true;
}

const struct fg_writer fg_speedscope_writer = {
    .name = "speedscope",
    .extension = ".speedscope.json",
    .write = write_speedscope,
};
