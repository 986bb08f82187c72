#include "record/event_log.h"

/* The texts follow it, and then its callers unless an earlier entry has the same. */
struct entry {
    struct fg_event event;
    struct fg_raw_frame leaf;
    size_t callers, end; /* positions in the log */
};

static bool is_mapping(const struct fg_event *event)
{
    return event->kind == FG_EVENT_MMAP || event->kind == FG_EVENT_KSYMBOL;
}

static size_t add_callers(struct fg_event_log *log, struct fg_raw_stack stack)
{
    uint64_t hash = stack.count;
    for (size_t i = 1; i < stack.count; i++)
        hash = fg_hash_pair(hash + stack.frames[i].kind,
                            stack.frames[i].address ^ (uintptr_t)stack.frames[i].dso << 16);
    union fg_value *position = fg_map_at(&log->callers, hash);
    if (!position->number) {
        position->number = log->bytes.count;
        fg_buffer_add_bytes(&log->bytes, stack.frames + 1,
                            (stack.count - 1) * sizeof *stack.frames);
    }
    return position->number;
}

void fg_event_log_add(struct fg_event_log *log, const struct fg_event *event)
{
    struct entry entry = {.event = *event};
    size_t start = log->bytes.count;
    fg_vector_extend(&log->bytes, start + sizeof entry);
    fg_buffer_add(&log->bytes, event->comm);
    fg_buffer_add(&log->bytes, is_mapping(event) ? event->mmap.path : event->name);
    if (!is_mapping(event))
        fg_buffer_add_bytes(&log->bytes, event->payload.bytes.at,
                            fg_cursor_left(&event->payload.bytes));
    if (!is_mapping(event) && event->stack.count) {
        entry.leaf = event->stack.frames[0];
        entry.callers = add_callers(log, event->stack);
    }
    entry.end = log->bytes.count;
    memcpy(log->bytes.items + start, &entry, sizeof entry);
}

static struct fg_text take(const char **at, size_t length)
{
    *at += length;
    return (struct fg_text){*at - length, length};
}

bool fg_event_log_next(const struct fg_event_log *log, struct fg_log_reader *reader,
                       struct fg_event *event)
{
    if (reader->position == log->bytes.count)
        return false;
    struct entry entry;
    const char *at = log->bytes.items + reader->position;
    memcpy(&entry, take(&at, sizeof entry).data, sizeof entry);
    reader->position = entry.end;
    *event = entry.event;
    event->process = NULL;
    event->comm = take(&at, event->comm.length);
    if (is_mapping(event)) {
        event->mmap.path = take(&at, event->mmap.path.length);
        return true;
    }
    event->name = take(&at, event->name.length);
    event->payload.bytes = fg_cursor_over(take(&at, fg_cursor_left(&event->payload.bytes)), false);
    event->stack.frames = NULL;
    reader->leaf = entry.leaf;
    reader->callers = entry.callers;
    return true;
}

void fg_event_log_load_stack(const struct fg_event_log *log, struct fg_log_reader *reader,
                             struct fg_event *event)
{
    if (is_mapping(event) || !event->stack.count)
        return;
    fg_vector_reserve(&reader->frames, event->stack.count);
    reader->frames.items[0] = reader->leaf;
    memcpy(reader->frames.items + 1, log->bytes.items + reader->callers,
           (event->stack.count - 1) * sizeof reader->leaf);
    event->stack.frames = reader->frames.items;
}

void fg_event_log_free(struct fg_event_log *log)
{
    fg_buffer_free(&log->bytes);
    fg_map_free(&log->callers);
}
