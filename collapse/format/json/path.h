/* path.h: a value's position in a JSON document, matched against the paths that a reader wants. */
#ifndef FG_JSON_PATH_H
#define FG_JSON_PATH_H

#include "base/text.h"

#define FG_JSON_NO_FIELD SIZE_MAX

struct fg_json_paths {
    const char *const *items;
    size_t count;
};

struct fg_json_path {
    /* The path is the first `length` bytes of wanted path number `match`. If no wanted path starts
     * with it, `match` is their count. */
    uint32_t match, length;
    size_t field; /* the index of the wanted path that equals it, or FG_JSON_NO_FIELD */
};

#define FG_JSON_ROOT ((struct fg_json_path){.field = FG_JSON_NO_FIELD})

/* The path that is written as `text`. */
struct fg_json_path fg_json_path_of(struct fg_json_paths wanted, const char *text);

/* The path of an object's member, and of an array's items. */
struct fg_json_path fg_json_path_member(struct fg_json_paths wanted, struct fg_json_path object,
                                        struct fg_text key);
struct fg_json_path fg_json_path_item(struct fg_json_paths wanted, struct fg_json_path array);

#endif
