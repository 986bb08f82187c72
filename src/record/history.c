#include "record/history.h"

#include "process/description.h"
#include "process/event_name.h"

enum {
    CHUNK_SIZE = 1 << 20,
    MAX_PENDING_SIZE = 8 << 20, /* of one thread: about 30,000 samples within one call */
};

static void forget_pending(struct fg_history *history, int32_t tid)
{
    struct fg_event_log *log = fg_map_remove(&history->pending, (uint32_t)tid).pointer;
    if (log)
        fg_event_log_free(log);
    free(log);
}

static void forget_all_pending(struct fg_history *history)
{
    while (history->pending.entries.count)
        forget_pending(history, (int32_t)fg_vector_last(&history->pending.entries).key);
}

static void add_pending(struct fg_history *history, int32_t tid, const struct fg_event *event)
{
    union fg_value *slot = fg_map_at(&history->pending, (uint32_t)tid);
    struct fg_event_log *log = slot->pointer =
        slot->pointer ? slot->pointer : FG_NEW(struct fg_event_log, 1);
    if (log->bytes.count < MAX_PENDING_SIZE)
        fg_event_log_add(log, event);
}

static void follow_sample(struct fg_history *history, const struct fg_event *sample)
{
    bool has_span = sample->fields & FG_HAS_SPAN;
    bool begins_wait = !has_span && fg_event_is_switch(sample->name);
    if (fg_text_is(sample->name, FG_WAKEUP_EVENT)) {
        add_pending(history, sample->peer_tid, sample);
    } else if (sample->traits & FG_IS_NESTED) {
        if (!fg_text_is(sample->name, FG_LATENCY))
            add_pending(history, sample->tid, sample);
    } else if (has_span || begins_wait) {
        forget_pending(history, sample->tid);
        if (begins_wait)
            add_pending(history, sample->tid, sample);
    }
}

/* Keeps the events that the aggregator would be holding back at this point. */
static void follow_waits(struct fg_history *history, const struct fg_event *event)
{
    switch (event->kind) {
    case FG_EVENT_SAMPLE:
        follow_sample(history, event);
        break;
    case FG_EVENT_SWITCH_OUT:
        if (event->tid > 0)
            add_pending(history, event->tid, event);
        break;
    case FG_EVENT_SWITCH_IN:
    case FG_EVENT_FORK:
    case FG_EVENT_EXEC:
    case FG_EVENT_REAP:
        forget_pending(history, event->tid);
        break;
    case FG_EVENT_EXIT: /* Its last switch is yet to come, and begins no wait. */
        forget_pending(history, event->tid);
        add_pending(history, event->tid, event);
        break;
    case FG_EVENT_LOST:
        forget_all_pending(history);
        break;
    default:
        break;
    }
}

static void follow_processes(struct fg_history *history, struct fg_event event)
{
    if (event.kind == FG_EVENT_MMAP && event.mmap.in_kernel) {
        fg_event_log_add(&history->kernel, &event);
    } else if (fg_event_changes_process(&event)) {
        fg_processes_update(&history->processes, &event);
    }
}

static void retire(struct fg_history *history, const struct fg_event *event)
{
    if (history->recording->defaults.measure)
        follow_waits(history, event);
    follow_processes(history, *event);
}

/* JIT code must be known to the symbolizer before its process exits and its map is closed. */
static void keep_dsos(const struct fg_history *history, const struct fg_event *event, uint64_t time)
{
    for (size_t i = 0; fg_event_is_sample(event) && i < event->stack.count; i++) {
        const struct fg_raw_frame *frame = &event->stack.frames[i];
        if (!frame->dso)
            continue;
        frame->dso->last_sampled = FG_MAX(frame->dso->last_sampled, time);
        if (frame->dso->jit)
            fg_symbolizer_add(history->symbolizer, frame, event->time);
    }
}

static void take(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_history *history = (struct fg_history *)sink;
    if (event->is_provisional)
        return;
    keep_dsos(history, event, event->time);
    if (!history->length) {
        retire(history, event);
        return;
    }
    if (!history->chunks.count || fg_vector_last(&history->chunks).bytes.count >= CHUNK_SIZE) {
        fg_vector_push(&history->chunks, (struct fg_event_log){0});
        fg_vector_reserve(&fg_vector_last(&history->chunks).bytes, CHUNK_SIZE + CHUNK_SIZE / 16);
    }
    fg_event_log_add(&fg_vector_last(&history->chunks), event);
}

static bool wants_stack(struct fg_sink *sink, const struct fg_event *sample)
{
    (void)sample;
    return ((struct fg_history *)sink)->length;
}

static void begin(struct fg_sink *sink, const struct fg_recording *recording,
                  struct fg_symbolizer *symbolizer)
{
    struct fg_history *history = (struct fg_history *)sink;
    history->recording = recording;
    history->symbolizer = symbolizer;
    history->start = recording->start_time;
}

void fg_history_init(struct fg_history *history, uint64_t length, struct fg_dsos *dsos)
{
    static const struct fg_sink_ops ops = {
        .begin = begin, .wants_stack = wants_stack, .take = take};
    *history = (struct fg_history){.sink = {&ops}, .length = length};
    fg_processes_init(&history->processes, dsos);
}

void fg_history_free(struct fg_history *history)
{
    for (size_t i = 0; i < history->chunks.count; i++)
        fg_event_log_free(&history->chunks.items[i]);
    free(history->chunks.items);
    free(history->oldest.frames.items);
    fg_processes_free(&history->processes);
    fg_event_log_free(&history->kernel);
    forget_all_pending(history);
    fg_map_free(&history->pending);
}

/* Retires the events of the first chunk up to a time. Returns whether none is left. */
static bool retire_before(struct fg_history *history, uint64_t time)
{
    struct fg_event event;
    for (size_t position = history->oldest.position;
         fg_event_log_next(history->chunks.items, &history->oldest, &event);
         position = history->oldest.position) {
        if (event.time >= time) {
            history->oldest.position = position;
            return false;
        }
        history->start = FG_MAX(history->start, event.time);
        fg_event_log_load_stack(history->chunks.items, &history->oldest, &event);
        retire(history, &event);
    }
    return true;
}

/* A snapshot takes about as much again as the events. Asking for memory takes system calls, so it
 * is done only at a new size. */
static bool is_too_large(struct fg_history *history)
{
    size_t size = history->chunks.count * CHUNK_SIZE;
    if (history->chunks.count <= FG_MAX(history->chunks_that_fit, 1))
        return false;
    bool fits = size <= FG_MAX_HISTORY_SIZE && fg_memory_has_room(2 * size);
    history->chunks_that_fit = fits ? history->chunks.count : 0;
    return !fits;
}

void fg_history_advance(struct fg_history *history, uint64_t now)
{
    uint64_t wanted = now - FG_MIN(history->length, now);
    history->start = FG_MAX(history->start, wanted);
    while (history->chunks.count &&
           retire_before(history, is_too_large(history) ? UINT64_MAX : history->start) &&
           history->chunks.count > 1) {
        fg_event_log_free(history->chunks.items);
        memmove(history->chunks.items, history->chunks.items + 1,
                --history->chunks.count * sizeof *history->chunks.items);
        history->oldest.position = 0;
    }
    for (struct fg_event reaped; fg_processes_reap(&history->processes, history->start, &reaped);)
        ;
    history->is_cut_short = history->start > FG_MAX(wanted, history->recording->start_time);
}

/* Samples before `start` are skipped. */
static void replay(const struct fg_event_log *log, size_t position, uint64_t start,
                   struct fg_sink *sink)
{
    struct fg_log_reader reader = {.position = position};
    for (struct fg_event event; fg_event_log_next(log, &reader, &event);) {
        bool is_sample = fg_event_is_sample(&event);
        if (is_sample && event.time < start)
            continue;
        if (is_sample && sink->ops->wants_stack(sink, &event))
            fg_event_log_load_stack(log, &reader, &event);
        else if (is_sample)
            event.stack.count = 0;
        sink->ops->take(sink, &event);
    }
    free(reader.frames.items);
}

void fg_history_describe(const struct fg_history *history, struct fg_sink *sink)
{
    replay(&history->kernel, 0, 0, sink);
    fg_processes_describe(&history->processes, sink);
}

void fg_history_replay(const struct fg_history *history, struct fg_sink *sink)
{
    for (size_t i = 0; i < history->pending.entries.count; i++)
        replay(history->pending.entries.items[i].value.pointer, 0, 0, sink);
    for (size_t i = 0; i < history->chunks.count; i++)
        replay(&history->chunks.items[i], i ? 0 : history->oldest.position, history->start, sink);
}

void fg_history_keep_dsos(const struct fg_history *history)
{
    struct fg_log_reader reader = {0};
    for (size_t i = 0; i < history->pending.entries.count; i++, reader.position = 0) {
        const struct fg_event_log *log = history->pending.entries.items[i].value.pointer;
        for (struct fg_event event; fg_event_log_next(log, &reader, &event);) {
            fg_event_log_load_stack(log, &reader, &event);
            keep_dsos(history, &event, history->start);
        }
    }
    free(reader.frames.items);
}
