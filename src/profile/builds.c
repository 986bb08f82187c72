#include "profile/builds.h"

static uint64_t key_of(struct fg_text path)
{
    return fg_hash_text(fg_text_basename(path));
}

static uint64_t id_at(const struct fg_builds *builds, uint64_t key)
{
    const union fg_value *id = fg_map_find(&builds->ids, key);
    return id ? id->number : 0;
}

void fg_builds_free(struct fg_builds *builds)
{
    fg_map_free(&builds->ids);
}

void fg_builds_add(struct fg_builds *builds, struct fg_text path, struct fg_text id)
{
    uint64_t key = key_of(path), hash = id.length ? fg_hash_text(id) : 0;
    bool conflicts = fg_map_find(&builds->ids, key) && id_at(builds, key) != hash;
    fg_map_at(&builds->ids, key)->number = conflicts ? 0 : hash;
}

void fg_builds_copy(struct fg_builds *copy, const struct fg_builds *builds)
{
    for (size_t i = 0; i < builds->ids.entries.count; i++)
        *fg_map_at(&copy->ids, builds->ids.entries.items[i].key) =
            builds->ids.entries.items[i].value;
}

void fg_builds_intersect(struct fg_builds *builds, const struct fg_builds *other)
{
    for (size_t i = 0; i < builds->ids.entries.count; i++) {
        struct fg_map_entry *entry = &builds->ids.entries.items[i];
        if (entry->value.number != id_at(other, entry->key))
            entry->value.number = 0;
    }
}

bool fg_builds_has_one(const struct fg_builds *builds, struct fg_text path)
{
    return id_at(builds, key_of(path));
}

bool fg_builds_lists(const struct fg_builds *builds, struct fg_text path)
{
    return fg_map_find(&builds->ids, key_of(path));
}
