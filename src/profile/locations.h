/* locations.h: where in the code an address is: its function, source line and inlined calls.
 *
 * Stacks are made of functions. Locations lie in a table beside them, so that the lines of a
 * function do not multiply its stacks. */
#ifndef FG_PROFILE_LOCATIONS_H
#define FG_PROFILE_LOCATIONS_H

#include "profile/frames.h"

typedef uint32_t fg_location_id;

#define FG_NO_LOCATION UINT32_MAX

struct fg_location {
    fg_frame_id function;
    fg_name_id file;             /* FG_NO_NAME if unknown */
    uint32_t line;               /* 0 if unknown */
    fg_location_id inlined_into; /* the call site in the outer function, or FG_NO_LOCATION */
    uint64_t address;            /* as an offset in the function's DSO */
};

/* A zeroed table is empty. Its ids refer to one table of frames. */
struct fg_locations {
    struct fg_location *items;
    size_t count, capacity;
};

fg_location_id fg_locations_add(struct fg_locations *locations, struct fg_location location);

/* Appends the frames that a location puts on a stack, from the outermost function in. `by_line`
 * makes a frame for each source line, as --srcline asks. */
void fg_locations_list_frames(const struct fg_locations *locations, fg_location_id id, bool by_line,
                              struct fg_frames *frames, struct fg_frame_list *list);

/* These return the frame of one source line of a function, labelled "function:file:line" without
 * the file's directory, or "function (file:line)" if its name has the file. The second takes
 * "file:line" as another profiler printed it. */
fg_frame_id fg_frames_at_line(struct fg_frames *frames, fg_frame_id function, struct fg_text file,
                              uint64_t line);
fg_frame_id fg_frames_at_position(struct fg_frames *frames, fg_frame_id function,
                                  struct fg_text position);

#endif
