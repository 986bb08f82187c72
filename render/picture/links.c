#include "render/picture/links.h"

#include "base/lines.h"

#include <strings.h>

struct fg_links {
    struct fg_names names;
    FG_VECTOR(struct fg_link) links; /* by name id */
    struct fg_arena values;
    const char *unused_key;
};

/* Browsers ignore blanks and control characters in a scheme, so check all text before a colon. */
static bool is_safe(const char *href)
{
    static const char *const schemes[] = {"http:", "https:", "mailto:", "file:"};
    for (size_t i = 0; i < FG_COUNT(schemes); i++) {
        if (!strncasecmp(href, schemes[i], strlen(schemes[i])))
            return true;
    }
    return href[strcspn(href, ":/?#")] != ':';
}

static const char **field_of(struct fg_link *link, struct fg_text key)
{
    static const char *const keys[] = {"title", "href", "target", "id", "class"};
    const char **fields[] = {&link->title, &link->href, &link->target, &link->id, &link->class};
    for (size_t i = 0; i < FG_COUNT(keys); i++) {
        if (fg_text_is(key, keys[i]))
            return fields[i];
    }
    return NULL;
}

static bool take_line(void *context, struct fg_text line, struct fg_error *error)
{
    struct fg_links *links = context;
    if (!fg_text_first(line, '\t'))
        return fg_fail(error,
                       "it has no tab; write a name, then key=value pairs, with tabs between");
    fg_name_id id = fg_names_intern(&links->names, fg_text_take_until(&line, '\t'));
    fg_vector_extend(&links->links, (size_t)id + 1);
    struct fg_link *link = &links->links.items[id];
    while (line.length) {
        struct fg_text value = fg_text_take_until(&line, '\t');
        struct fg_text key = fg_text_trim(fg_text_take_until(&value, '='));
        const char **field = field_of(link, key);
        if (field)
            *field = fg_arena_copy(&links->values, value).data;
        else if (key.length && !links->unused_key)
            links->unused_key = fg_arena_copy(&links->values, key).data;
    }
    if (link->href && !is_safe(link->href)) {
        links->unused_key = "an href that is not http, https, mailto, file or relative";
        link->href = NULL;
    }
    if (link->href && !link->target)
        link->target = "_top"; /* as in flamegraph.pl */
    return true;
}

struct fg_links *fg_links_load(const char *path, struct fg_error *error)
{
    struct fg_links *links = FG_NEW(struct fg_links, 1);
    if (fg_lines_read_file(path, take_line, links, error))
        return links;
    fg_links_free(links);
    return NULL;
}

void fg_links_free(struct fg_links *links)
{
    if (!links)
        return;
    fg_names_free(&links->names);
    free(links->links.items);
    fg_arena_free(&links->values);
    free(links);
}

const char *fg_links_unused_key(const struct fg_links *links)
{
    return links->unused_key;
}

const struct fg_link *fg_links_find(const struct fg_links *links, const struct fg_frames *frames,
                                    fg_frame_id id)
{
    if (!links || id == FG_ROOT_FRAME)
        return NULL;
    struct fg_buffer marked = {0};
    fg_frames_spell(frames, id, &marked);
    fg_name_id row;
    bool found = fg_names_find(&links->names, fg_buffer_text(&marked), &row) ||
                 fg_names_find(&links->names, fg_frames_name(frames, id), &row);
    fg_buffer_free(&marked);
    return found ? &links->links.items[row] : NULL;
}
