#include "perf/evlist.h"

#include <stddef.h>

struct fg_evsel *fg_evlist_add(struct fg_evlist *evlist, const struct perf_event_attr *attr)
{
    struct fg_evsel *evsel = FG_NEW(struct fg_evsel, 1);
    *evsel = (struct fg_evsel){.attr = *attr, .name = fg_perf_attr_name(attr)};
    fg_vector_push(evlist, evsel);
    return evsel;
}

void fg_evlist_add_id(struct fg_evlist *evlist, struct fg_evsel *evsel, uint64_t id)
{
    fg_vector_push(&evsel->ids, id);
    fg_map_at(&evlist->by_id, id)->pointer = evsel;
}

void fg_evsel_rename(struct fg_evsel *evsel, struct fg_text name)
{
    if (!name.length)
        return;
    free(evsel->name);
    evsel->name = fg_text_copy(name);
}

void fg_evlist_free(struct fg_evlist *evlist)
{
    for (size_t i = 0; i < evlist->count; i++) {
        free(evlist->items[i]->name);
        free(evlist->items[i]->ids.items);
        free(evlist->items[i]->cpus.items);
        free(evlist->items[i]);
    }
    free(evlist->items);
    fg_map_free(&evlist->by_id);
}

struct fg_evsel *fg_evlist_find(const struct fg_evlist *evlist, uint64_t id)
{
    const union fg_value *evsel = fg_map_find(&evlist->by_id, id);
    return evsel ? evsel->pointer : NULL;
}

struct fg_evsel *fg_evlist_find_named(const struct fg_evlist *evlist, struct fg_text name)
{
    for (size_t i = 0; i < evlist->count; i++) {
        if (fg_text_is(name, evlist->items[i]->name))
            return evlist->items[i];
    }
    return NULL;
}

static uint8_t mirrored(uint8_t byte)
{
    uint8_t mirror = 0;
    for (int bit = 0; bit < 8; bit++)
        mirror = (uint8_t)(mirror << 1 | (byte >> bit & 1));
    return mirror;
}

static void swap_attr(struct perf_event_attr *attr)
{
    /* The width of each field in turn. The flags, of width 0, are bit fields, which the other byte
     * order fills from the other end of each byte. */
    static const uint8_t widths[] = {4, 4, 8, 8, 8, 8, 0, 4, 4, 8, 8, 8, 8, 4, 4, 8, 4, 2, 2};
    uint8_t *field = (uint8_t *)attr;
    for (size_t i = 0; i < FG_COUNT(widths); field += widths[i] ? widths[i] : 8, i++) {
        for (size_t k = 0; !widths[i] && k < 8; k++)
            field[k] = mirrored(field[k]);
        for (size_t k = 0; k < widths[i] / 2U; k++) {
            uint8_t byte = field[k];
            field[k] = field[widths[i] - 1 - k];
            field[widths[i] - 1 - k] = byte;
        }
    }
}

void fg_perf_attr_take(struct fg_cursor *cursor, struct perf_event_attr *attr)
{
    struct fg_cursor start = *cursor;
    fg_cursor_u32(&start);
    uint32_t size = fg_cursor_u32(&start);
    struct fg_text bytes = fg_cursor_bytes(cursor, size ? size : PERF_ATTR_SIZE_VER0);
    cursor->overrun |= bytes.length < PERF_ATTR_SIZE_VER0;
    *attr = (struct perf_event_attr){0};
    if (bytes.length)
        memcpy(attr, bytes.data, FG_MIN(bytes.length, sizeof *attr));
    if (cursor->swapped)
        swap_attr(attr);
}
