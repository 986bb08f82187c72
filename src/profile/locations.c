#include "profile/locations.h"

#include <assert.h>
#include <inttypes.h>

fg_location_id fg_locations_add(struct fg_locations *locations, struct fg_location location)
{
    assert(location.inlined_into == FG_NO_LOCATION || location.inlined_into < locations->count);
    fg_vector_push(locations, location);
    return (fg_location_id)(locations->count - 1);
}

void fg_locations_list_frames(const struct fg_locations *locations, fg_location_id id, bool by_line,
                              struct fg_frames *frames, struct fg_frame_list *list)
{
    size_t end = list->count;
    for (fg_location_id at = id; at != FG_NO_LOCATION; at = locations->items[at].inlined_into)
        end++;
    fg_vector_extend(list, end);
    for (; id != FG_NO_LOCATION; id = locations->items[id].inlined_into) {
        struct fg_location location = locations->items[id];
        list->items[--end] =
            by_line && location.line
                ? fg_frames_at_line(frames, location.function,
                                    fg_names_text(&frames->names, location.file), location.line)
                : location.function;
    }
}

fg_frame_id fg_frames_at_position(struct fg_frames *frames, fg_frame_id function,
                                  struct fg_text position)
{
    struct fg_buffer label = {0};
    fg_buffer_add(&label, fg_frames_name(frames, function));
    fg_vector_push(&label, ':');
    fg_add_foldable(&label, position);
    struct fg_frame frame = fg_frames_get(frames, function);
    frame.name = fg_names_intern(&frames->names, fg_buffer_text(&label));
    fg_buffer_free(&label);
    return fg_frames_intern(frames, frame);
}

fg_frame_id fg_frames_at_line(struct fg_frames *frames, fg_frame_id function, struct fg_text file,
                              uint64_t line)
{
    char *position = fg_format("%.*s:%" PRIu64, FG_PRINTED(fg_text_basename(file)), line);
    fg_frame_id frame = fg_frames_at_position(frames, function, fg_text_of(position));
    free(position);
    return frame;
}
