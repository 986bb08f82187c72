#include "profile/source_files.h"

#include "base/map.h"

static uint64_t key_of(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

fg_name_id *fg_source_files_find(const struct fg_profile *profile)
{
    const struct fg_frames *frames = &profile->frames;
    struct fg_map by_function = {0};
    for (size_t i = 0; i < profile->locations.count; i++) {
        struct fg_location location = profile->locations.items[i];
        if (location.file == FG_NO_NAME)
            continue;
        struct fg_frame frame = fg_frames_get(frames, location.function);
        uint64_t *file = &fg_map_at(&by_function, key_of(frame.name, frame.module))->number;
        *file = *file == FG_NO_NAME || *file == location.file ? location.file : FG_SEVERAL_FILES;
    }
    fg_name_id *files = FG_NEW(fg_name_id, frames->rows.count);
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        struct fg_frame frame = fg_frames_get(frames, id);
        const union fg_value *file = fg_map_find(&by_function, key_of(frame.name, frame.module));
        files[id] = file ? (fg_name_id)file->number : FG_NO_NAME;
    }
    fg_map_free(&by_function);
    return files;
}

static bool has_files(const struct fg_profile *profile)
{
    for (size_t i = 0; i < profile->locations.count; i++) {
        if (profile->locations.items[i].file != FG_NO_NAME)
            return true;
    }
    return false;
}

/* Returns whether the pair of function and file is new. */
static bool remember(struct fg_map *seen, struct fg_location location)
{
    return fg_map_at(seen, key_of(location.function, location.file))->number++ == 0;
}

void fg_source_files_merge(struct fg_profile *profile, const struct fg_profile *other)
{
    if (!has_files(other))
        return;
    struct fg_map ours = {0}, theirs = {0};
    for (size_t i = 0; i < profile->locations.count; i++)
        remember(&ours, profile->locations.items[i]);
    for (size_t i = 0; i < other->locations.count; i++) {
        struct fg_location location = other->locations.items[i];
        if (location.file == FG_NO_NAME || !remember(&theirs, location))
            continue;
        struct fg_text file = fg_names_text(&other->frames.names, location.file);
        struct fg_location imported = {
            .function = fg_frames_import(&profile->frames, &other->frames, location.function),
            .inlined_into = FG_NO_LOCATION,
        };
        imported.file = fg_names_intern(&profile->frames.names, file);
        if (remember(&ours, imported))
            fg_locations_add(&profile->locations, imported);
    }
    fg_map_free(&ours);
    fg_map_free(&theirs);
}
