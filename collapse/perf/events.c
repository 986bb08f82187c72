#include "collapse/perf/events.h"

#include <stddef.h>

struct fg_perf_event *fg_perf_events_add(struct fg_perf_events *events,
                                         const struct perf_event_attr *attr)
{
    struct fg_perf_event *event = FG_NEW(struct fg_perf_event, 1);
    *event = (struct fg_perf_event){*attr, fg_perf_event_name(attr)};
    fg_vector_push(&events->list, event);
    return event;
}

void fg_perf_events_add_id(struct fg_perf_events *events, struct fg_perf_event *event, uint64_t id)
{
    fg_vector_push(&event->ids, id);
    fg_map_at(&events->by_id, id)->pointer = event;
}

void fg_perf_event_rename(struct fg_perf_event *event, struct fg_text name)
{
    if (!name.length)
        return;
    free(event->name);
    event->name = fg_text_copy(name);
}

void fg_perf_events_free(struct fg_perf_events *events)
{
    for (size_t i = 0; i < events->list.count; i++) {
        free(events->list.items[i]->name);
        free(events->list.items[i]->ids.items);
        free(events->list.items[i]);
    }
    free(events->list.items);
    fg_map_free(&events->by_id);
}

struct fg_perf_event *fg_perf_events_find(const struct fg_perf_events *events, uint64_t id)
{
    const union fg_value *event = fg_map_find(&events->by_id, id);
    return event ? event->pointer : NULL;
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
