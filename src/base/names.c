#include "base/names.h"

static bool search(const struct fg_names *names, struct fg_probe probe, struct fg_text text,
                   fg_name_id *id)
{
    while (fg_index_next(&names->index, &probe, id)) {
        if (fg_text_equal(names->texts.items[*id], text))
            return true;
    }
    return false;
}

bool fg_names_find(const struct fg_names *names, struct fg_text text, fg_name_id *id)
{
    return search(names, fg_index_probe(&names->index, fg_hash_text(text)), text, id);
}

fg_name_id fg_names_intern(struct fg_names *names, struct fg_text text)
{
    struct fg_probe probe = fg_index_probe(&names->index, fg_hash_text(text));
    fg_name_id id;
    if (search(names, probe, text, &id))
        return id;
    fg_index_insert(&names->index, &probe, names->texts.count);
    fg_vector_push(&names->texts, fg_arena_copy(&names->arena, text));
    return (fg_name_id)(names->texts.count - 1);
}

void fg_names_free(struct fg_names *names)
{
    free(names->texts.items);
    fg_index_free(&names->index);
    fg_arena_free(&names->arena);
    *names = (struct fg_names){0};
}
