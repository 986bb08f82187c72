/* links.h: the file of --nameattr. Each line is a function's name, then key=value, with tabs. */
#ifndef FG_PICTURE_LINKS_H
#define FG_PICTURE_LINKS_H

#include "base/error.h"
#include "profile/frames.h"

/* Each is NULL if it was not given. An `href` cannot run script, and always has a `target`. */
struct fg_link {
    const char *title, *href, *target, *id, *class;
};

struct fg_links;

struct fg_links *fg_links_load(const char *path, struct fg_error *error);
void fg_links_free(struct fg_links *links);

/* The first key that the file has and fgraph does not use, or NULL. */
const char *fg_links_unused_key(const struct fg_links *links);

/* NULL if the frame has no line, or `links` is NULL. */
const struct fg_link *fg_links_find(const struct fg_links *links, const struct fg_frames *frames,
                                    fg_frame_id id);

#endif
