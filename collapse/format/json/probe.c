/* probe.c: the structure of a document's start, which tells the JSON formats apart. */
#include "collapse/format/json/path.h"
#include "collapse/format/json/token.h"
#include "collapse/format/json/walk.h"

/* No probe has a longer path. Containers that lie deeper are only counted. */
enum { MAX_PATH_DEPTH = 8 };

struct scan {
    struct fg_json_paths wanted;
    struct fg_json_path containers[MAX_PATH_DEPTH];
    size_t depth;
    struct fg_json_path path; /* of the latest key or container */
};

static void open_container(struct scan *scan, bool is_array)
{
    if (scan->depth < MAX_PATH_DEPTH)
        scan->containers[scan->depth] =
            is_array ? fg_json_path_item(scan->wanted, scan->path) : scan->path;
    scan->depth++;
}

/* The path of the innermost object, or of the items of the innermost array. */
static struct fg_json_path innermost(const struct scan *scan)
{
    return scan->depth <= MAX_PATH_DEPTH
               ? scan->containers[scan->depth - 1]
               : (struct fg_json_path){.match = (uint32_t)scan->wanted.count,
                                       .field = FG_JSON_NO_FIELD};
}

/* Moves past one token. Returns NULL if it is malformed or cut short. */
static const char *scan_token(struct scan *scan, const char *at, const char *end)
{
    if (*at == '{' || *at == '[') {
        open_container(scan, *at == '[');
        scan->path = innermost(scan);
        return at + 1;
    }
    if (!scan->depth)
        return NULL;
    if (*at == '}' || *at == ']')
        return --scan->depth ? at + 1 : NULL;
    if (*at == ',') {
        scan->path = innermost(scan);
        return at + 1;
    }
    if (*at == '"') {
        const char *quote = fg_json_skip_string(at, end);
        if (quote == end || *quote != '"')
            return NULL;
        const char *next = fg_json_skip_space(quote + 1, end);
        if (next == end || *next != ':')
            return next;
        scan->path =
            fg_json_path_member(scan->wanted, innermost(scan), fg_text_between(at + 1, quote));
        return next + 1;
    }
    const char *next = fg_json_skip_literal(at, end);
    return next > at || fg_json_skip_number(&next, end) ? next : NULL;
}

bool fg_json_has_any(struct fg_text head, const char *const *paths)
{
    struct scan scan = {.wanted = {.items = paths}, .path = FG_JSON_ROOT};
    while (paths[scan.wanted.count])
        scan.wanted.count++;
    const char *at = head.data, *end = fg_text_end(head);
    while (at && scan.path.field == FG_JSON_NO_FIELD && (at = fg_json_skip_space(at, end)) < end)
        at = scan_token(&scan, at, end);
    return scan.path.field != FG_JSON_NO_FIELD;
}

bool fg_json_starts_object(struct fg_text head)
{
    for (const char *wanted = "{\""; *wanted; head = fg_text_from(head, head.data + 1)) {
        if (head.length && head.data[0] == *wanted)
            wanted++;
        else if (!head.length || !(fg_is_blank(head.data[0]) || head.data[0] == '\n'))
            return false;
    }
    return true;
}
