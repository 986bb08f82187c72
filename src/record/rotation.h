/* rotation.h: when a recording that goes on writes a file, what that is called, and which old files
 * are deleted. */
#ifndef FG_RECORD_ROTATION_H
#define FG_RECORD_ROTATION_H

#include "record/child.h"
#include "record/trigger.h"

struct fg_rotation {
    const struct fg_record_options *options;
    struct fg_child *child;
    struct fg_trigger trigger; /* for the session to feed */
    uint64_t next_time;        /* 0 until the first check */
    FG_VECTOR(char *) paths;   /* that may yet be deleted, the oldest first */
};

void fg_rotation_init(struct fg_rotation *rotation, const struct fg_record_options *options,
                      struct fg_child *child);
void fg_rotation_free(struct fg_rotation *rotation);

/* Whether to write a file now. `size` is how much has been written of the current one. */
bool fg_rotation_is_due(struct fg_rotation *rotation, uint64_t size);

/* Returns the path with the time of day before its extension, for the caller to free:
 * "cpu-20260131-101600.250.svg". */
char *fg_rotation_name(const char *path, const char *extension);

/* Takes note of a finished file, and deletes the oldest if there are too many. */
void fg_rotation_add(struct fg_rotation *rotation, const char *path);

#endif
