#include "render/picture/color_map.h"

#include "base/buffer.h"
#include "base/lines.h"
#include "base/stream.h"

#include <unistd.h>

struct fg_color_map {
    struct fg_names names;
    FG_VECTOR(fg_color) colors; /* by name id */
    struct fg_buffer text;
};

static fg_color keep(struct fg_color_map *map, struct fg_text name, fg_color color)
{
    fg_name_id id = fg_names_intern(&map->names, name);
    if (id == map->colors.count)
        fg_vector_push(&map->colors, color);
    return map->colors.items[id];
}

/* A name may contain "->" too, so split at the last one. */
static bool take_line(void *context, struct fg_text line, struct fg_error *error)
{
    struct fg_color_map *map = context;
    const char *tip = fg_text_last(line, '>');
    struct fg_text name = fg_text_before(line, tip ? tip : line.data);
    map->text.count = 0;
    fg_buffer_add(&map->text, fg_text_from(line, tip ? tip + 1 : line.data));
    fg_color color;
    if (!fg_text_drop_suffix(&name, "-") || !fg_color_parse(fg_buffer_string(&map->text), &color))
        return fg_fail(error, "it is not name->rgb(r,g,b); fix or delete the file");
    keep(map, name, color);
    return true;
}

struct fg_color_map *fg_color_map_load(const char *path, struct fg_error *error)
{
    struct fg_color_map *map = FG_NEW(struct fg_color_map, 1);
    if (access(path, F_OK) != 0 || fg_lines_read_file(path, take_line, map, error))
        return map;
    fg_color_map_free(map);
    return NULL;
}

void fg_color_map_write(const struct fg_color_map *map, FILE *stream)
{
    for (fg_name_id id = 0; id < map->colors.count; id++) {
        struct fg_text name = fg_names_text(&map->names, id);
        fwrite(name.data, 1, name.length, stream);
        fprintf(stream, "->%s\n", fg_color_name(map->colors.items[id]).text);
    }
}

void fg_color_map_free(struct fg_color_map *map)
{
    if (!map)
        return;
    fg_names_free(&map->names);
    free(map->colors.items);
    fg_buffer_free(&map->text);
    free(map);
}

fg_color fg_color_map_keep(struct fg_color_map *map, const struct fg_frames *frames, fg_frame_id id,
                           fg_color color)
{
    map->text.count = 0;
    fg_frames_spell(frames, id, &map->text);
    return keep(map, fg_buffer_text(&map->text), color);
}
