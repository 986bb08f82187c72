#include "profile/locations.h"

#include <assert.h>
#include <inttypes.h>

fg_location_id fg_locations_add(struct fg_locations *locations, struct fg_location location)
{
    assert(location.inlined_into == FG_NO_LOCATION || location.inlined_into < locations->count);
    fg_vector_push(locations, location);
    return (fg_location_id)(locations->count - 1);
}

fg_frame_id fg_frames_refine(struct fg_frames *frames, fg_frame_id function,
                             struct fg_position position, enum fg_grain grain)
{
    if (grain == FG_GRAIN_LABELLED_LINE && position.line)
        return fg_frames_at_line(frames, function, fg_names_text(&frames->names, position.file),
                                 position.line);
    position.offset = grain == FG_GRAIN_ADDRESS ? position.offset : 0;
    return grain >= FG_GRAIN_LINE ? fg_frames_place(frames, function, position) : function;
}

void fg_locations_list_frames(const struct fg_locations *locations, fg_location_id id,
                              enum fg_grain grain, struct fg_frames *frames,
                              struct fg_frame_list *list)
{
    size_t end = list->count;
    for (fg_location_id at = id; at != FG_NO_LOCATION; at = locations->items[at].inlined_into)
        end++;
    fg_vector_extend(list, end);
    for (; id != FG_NO_LOCATION; id = locations->items[id].inlined_into) {
        struct fg_location location = locations->items[id];
        list->items[--end] = fg_frames_refine(
            frames, location.function,
            (struct fg_position){location.file, location.line, location.address}, grain);
    }
}

/* Takes over the label. */
static fg_frame_id relabel(struct fg_frames *frames, fg_frame_id function, char *label)
{
    struct fg_buffer name = {0};
    fg_add_foldable(&name, fg_text_of(label));
    struct fg_frame frame = fg_frames_get(frames, function);
    frame.name = fg_names_intern(&frames->names, fg_buffer_text(&name));
    fg_buffer_free(&name);
    free(label);
    return fg_frames_intern(frames, frame);
}

fg_frame_id fg_frames_at_position(struct fg_frames *frames, fg_frame_id function,
                                  struct fg_text position)
{
    struct fg_text name = fg_frames_name(frames, function);
    return relabel(frames, function,
                   fg_format("%.*s:%.*s", FG_PRINTED(name), FG_PRINTED(position)));
}

fg_frame_id fg_frames_at_line(struct fg_frames *frames, fg_frame_id function, struct fg_text file,
                              uint64_t line)
{
    struct fg_text name = fg_frames_name(frames, function), base = fg_text_basename(file);
    char *suffix = fg_format(" (%.*s)", FG_PRINTED(base));
    bool has_file = fg_text_drop_suffix(&name, suffix);
    free(suffix);
    return relabel(frames, function,
                   fg_format(has_file ? "%.*s (%.*s:%" PRIu64 ")" : "%.*s:%.*s:%" PRIu64,
                             FG_PRINTED(name), FG_PRINTED(base), line));
}
