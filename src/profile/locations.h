/* locations.h: where in the code an address is: its function, source line and inlined calls.
 *
 * Stacks are made of functions, and take from a location only as much as the output needs. */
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

/* How much of a location its frames have. */
enum fg_grain {
    FG_GRAIN_FUNCTION,
    FG_GRAIN_LABELLED_LINE, /* in its name, as --srcline asks */
    FG_GRAIN_LINE,          /* as its position */
    FG_GRAIN_ADDRESS,       /* with the line */
};

/* Appends the frames that a location puts on a stack, from the outermost function in. */
void fg_locations_list_frames(const struct fg_locations *locations, fg_location_id id,
                              enum fg_grain grain, struct fg_frames *frames,
                              struct fg_frame_list *list);

/* Returns the frame of a function at a position. */
fg_frame_id fg_frames_refine(struct fg_frames *frames, fg_frame_id function,
                             struct fg_position position, enum fg_grain grain);

/* These return the frame of one source line of a function, labelled "function:file:line" without
 * the file's directory, or "function (file:line)" if its name has the file. The second takes
 * "file:line" as another profiler printed it. */
fg_frame_id fg_frames_at_line(struct fg_frames *frames, fg_frame_id function, struct fg_text file,
                              uint64_t line);
fg_frame_id fg_frames_at_position(struct fg_frames *frames, fg_frame_id function,
                                  struct fg_text position);

#endif
