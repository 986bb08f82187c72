#include "perf/convert.h"

#include "perf/callchain.h"
#include "perf/coder.h"
#include "process/event_name.h"

#include <sys/mman.h>
#include <time.h>

enum {
    MISC_MMAP_BUILD_ID = 1 << 14,
    MISC_LOST_SAMPLES_BPF = 1 << 15, /* perf record --filter dropped them, as it was asked to */
    KSYMBOL_UNREGISTER = 1,
    TASK_DEAD_OR_ZOMBIE = 0x30, /* in sched_switch's prev_state */
    TASK_NOT_RUNNABLE = 0xff,
};

/* Which records stand for which events. The first row that matches is used in either direction. */
static const struct record_type {
    enum fg_event_kind kind;
    uint32_t type;
    uint16_t misc; /* a bit that must be set */
} record_types[] = {
    {FG_EVENT_SWITCH_OUT, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT},
    {FG_EVENT_SWITCH_IN, PERF_RECORD_SWITCH},
    {FG_EVENT_SWITCH_OUT, PERF_RECORD_SWITCH_CPU_WIDE, PERF_RECORD_MISC_SWITCH_OUT},
    {FG_EVENT_SWITCH_IN, PERF_RECORD_SWITCH_CPU_WIDE},
    {FG_EVENT_MMAP, PERF_RECORD_MMAP2},
    {FG_EVENT_MMAP, PERF_RECORD_MMAP},
    {FG_EVENT_FORK, PERF_RECORD_FORK},
    {FG_EVENT_EXEC, PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC},
    {FG_EVENT_COMM, PERF_RECORD_COMM},
    {FG_EVENT_EXIT, PERF_RECORD_EXIT},
    {FG_EVENT_KSYMBOL, PERF_RECORD_KSYMBOL},
    {FG_EVENT_LOST, PERF_RECORD_LOST},
    {FG_EVENT_LOST_SAMPLES, PERF_RECORD_LOST_SAMPLES},
    {FG_EVENT_THROTTLE, PERF_RECORD_THROTTLE},
    {FG_EVENT_UNTHROTTLE, PERF_RECORD_UNTHROTTLE},
};

static void code_file_identity(struct fg_coder coder, uint16_t misc,
                               struct fg_file_identity *identity)
{
    if (misc & MISC_MMAP_BUILD_ID) {
        uint8_t length[4] = {identity->id.length}, bytes[sizeof identity->id.bytes];
        memcpy(bytes, identity->id.bytes, sizeof bytes);
        fg_code_bytes(coder, length, sizeof length);
        fg_code_bytes(coder, bytes, sizeof bytes);
        identity->id = fg_build_id_of((struct fg_text){(const char *)bytes, length[0]});
        return;
    }
    uint32_t major = (uint32_t)(identity->device >> 32), minor = (uint32_t)identity->device;
    fg_code_u32(coder, &major);
    fg_code_u32(coder, &minor);
    identity->device = (uint64_t)major << 32 | minor;
    fg_code_u64(coder, &identity->inode);
    fg_code_u64(coder, &identity->generation);
}

static void code_mmap(struct fg_coder coder, const struct fg_perf_record *record,
                      struct fg_event *event)
{
    struct fg_mmap *mmap = &event->mmap;
    fg_code_i32(coder, &event->pid);
    fg_code_i32(coder, &event->tid);
    fg_code_u64(coder, &mmap->start);
    fg_code_u64(coder, &mmap->length);
    fg_code_u64(coder, &mmap->offset);
    if (record->type == PERF_RECORD_MMAP2) {
        code_file_identity(coder, record->misc, &mmap->identity);
        fg_code_u32(coder, &mmap->protection);
        fg_code_u32(coder, &mmap->flags);
    }
    fg_code_string(coder, &mmap->path);
}

/* The mapping's `flags` hold the symbol's type. Returns false if the symbol is being removed. */
static bool code_ksymbol(struct fg_coder coder, struct fg_mmap *function)
{
    uint32_t length = (uint32_t)function->length;
    uint16_t type = (uint16_t)function->flags, flags = 0;
    fg_code_u64(coder, &function->start);
    fg_code_u32(coder, &length);
    fg_code_u16(coder, &type);
    fg_code_u16(coder, &flags);
    fg_code_string(coder, &function->path);
    function->length = length;
    function->flags = type;
    return !(flags & KSYMBOL_UNREGISTER);
}

/* The body of a record that is not a sample. Returns false if it is of no use. */
static bool code_body(struct fg_coder coder, const struct fg_perf_record *record,
                      struct fg_event *event)
{
    uint64_t id = record->id, time = event->time;
    switch (record->type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        code_mmap(coder, record, event);
        return true;
    case PERF_RECORD_COMM:
        fg_code_i32(coder, &event->pid);
        fg_code_i32(coder, &event->tid);
        fg_code_string(coder, &event->comm);
        return true;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        fg_code_i32(coder, &event->pid);
        fg_code_i32(coder, &event->peer_pid);
        fg_code_i32(coder, &event->tid);
        fg_code_i32(coder, &event->peer_tid);
        fg_code_u64(coder, &time);
        return true;
    case PERF_RECORD_SWITCH_CPU_WIDE:
        fg_code_i32(coder, &event->peer_pid);
        fg_code_i32(coder, &event->peer_tid);
        event->fields |= FG_HAS_PEER;
        return true;
    case PERF_RECORD_KSYMBOL:
        return code_ksymbol(coder, &event->mmap);
    case PERF_RECORD_LOST:
        fg_code_u64(coder, &id);
        fg_code_u64(coder, &event->count);
        return true;
    case PERF_RECORD_LOST_SAMPLES:
        fg_code_u64(coder, &event->count);
        return !(record->misc & MISC_LOST_SAMPLES_BPF);
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
        fg_code_u64(coder, &time);
        fg_code_u64(coder, &id);
        fg_code_u64(coder, &id); /* the stream's */
        return true;
    default:
        return true;
    }
}

/* Only the host's code is followed. Old kernels leave the protection at 0. */
static bool is_host_code(const struct fg_perf_record *record, const struct fg_mmap *mmap)
{
    return (mmap->in_kernel || !mmap->protection || mmap->protection & PROT_EXEC) &&
           !(record->misc & PERF_RECORD_MISC_MMAP_DATA) &&
           (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) < PERF_RECORD_MISC_GUEST_KERNEL;
}

static bool side_band_to_event(const struct fg_perf_record *record, struct fg_event *event)
{
    const struct record_type *type = record_types, *end = record_types + FG_COUNT(record_types);
    while (type < end && (type->type != record->type || type->misc & ~record->misc))
        type++;
    if (type == end)
        return false;
    event->kind = type->kind;
    event->is_synthesized =
        type->kind == FG_EVENT_FORK && record->misc & PERF_RECORD_MISC_FORK_EXEC;
    if (type->kind == FG_EVENT_SWITCH_OUT && record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
        event->prev_state = FG_STATE_PREEMPTED;
    if (type->kind == FG_EVENT_MMAP || type->kind == FG_EVENT_KSYMBOL)
        event->mmap = (struct fg_mmap){
            .in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL};
    struct fg_cursor body = record->body;
    return code_body((struct fg_coder){.in = &body}, record, event) && !body.overrun &&
           (event->kind != FG_EVENT_MMAP || is_host_code(record, &event->mmap));
}

static void read_sched_switch(struct fg_event *sample)
{
    int64_t prev, next, state;
    if (!fg_payload_read(&sample->payload, "prev_state", &state) ||
        !fg_payload_read(&sample->payload, "prev_pid", &prev) ||
        !fg_payload_read(&sample->payload, "next_pid", &next))
        return;
    sample->fields |= FG_HAS_SWITCH;
    sample->prev_tid = (int32_t)prev;
    sample->next_tid = (int32_t)next;
    sample->prev_state = state & TASK_DEAD_OR_ZOMBIE ? FG_STATE_DEAD
                         : state & TASK_NOT_RUNNABLE ? FG_STATE_BLOCKED
                                                     : FG_STATE_PREEMPTED;
}

enum { DETAILS_SIZE = 36 };

/* fgraph saves what perf has no field for as the raw data of a software event. */
static bool has_details(const struct fg_evsel *evsel)
{
    return evsel->attr.type == PERF_TYPE_SOFTWARE && evsel->attr.sample_type & PERF_SAMPLE_RAW &&
           evsel->attr.config != PERF_COUNT_SW_BPF_OUTPUT;
}

static void code_details(struct fg_coder coder, struct fg_event *sample)
{
    uint32_t state = sample->fields & FG_HAS_SPAN ? sample->prev_state + 1 : 0;
    fg_code_u64(coder, &sample->count);
    fg_code_u64(coder, &sample->span.age);
    fg_code_u64(coder, &sample->span.length);
    fg_code_u32(coder, &state);
    fg_code_u32(coder, &sample->traits);
    fg_code_i32(coder, &sample->peer_tid);
    sample->count = FG_MIN(FG_MAX(sample->count, 1), UINT32_MAX);
    sample->fields |= state ? FG_HAS_SPAN : 0;
    sample->prev_state = state ? state - 1 : 0;
}

void fg_event_set_evsel(struct fg_event *sample, const struct fg_evsel *evsel)
{
    bool may_be_heap = evsel->attr.config == FG_OWN_EVENT_CONFIG;
    sample->kind = may_be_heap && !strcmp(evsel->name, FG_LIVE_ALLOC_EVENT) ? FG_EVENT_ALLOC
                   : may_be_heap && !strcmp(evsel->name, FG_FREE_EVENT)     ? FG_EVENT_FREE
                                                                            : FG_EVENT_SAMPLE;
    sample->name = fg_text_of(evsel->name);
    /* perf lets the user give an event any name, as in cpu-clock/name=mine/. */
    sample->unit = fg_perf_attr_is_clock(&evsel->attr) ? FG_UNIT_NANOSECONDS : FG_UNIT_UNKNOWN;
}

bool fg_perf_record_to_event(const struct fg_perf_record *record, struct fg_event *event)
{
    uint64_t fields = record->fields;
    *event = (struct fg_event){
        .fields = (fields & PERF_SAMPLE_TID ? FG_HAS_PID | FG_HAS_TID : 0U) |
                  (fields & PERF_SAMPLE_CPU ? FG_HAS_CPU : 0U) |
                  (fields & PERF_SAMPLE_TIME ? FG_HAS_TIME : 0U) |
                  (fields & PERF_SAMPLE_CALLCHAIN ? FG_HAS_CHAIN : 0U),
        .pid = record->pid,
        .tid = record->tid,
        .cpu = record->cpu,
        .time = record->time,
        .count = 1,
    };
    if (record->type != PERF_RECORD_SAMPLE)
        return side_band_to_event(record, event);
    fg_event_set_evsel(event, record->evsel);
    event->fields |= FG_HAS_NAME | FG_HAS_WEIGHT;
    event->weight = record->period;
    event->address = record->address;
    event->payload = (struct fg_payload){.fields = record->evsel->fields, .bytes = record->raw};
    if (event->payload.fields)
        read_sched_switch(event);
    else if (fg_cursor_left(&record->raw) == DETAILS_SIZE && has_details(record->evsel))
        code_details((struct fg_coder){.in = &event->payload.bytes}, event);
    return true;
}

static bool side_band_to_record(struct fg_event event, struct fg_perf_record *record,
                                struct fg_buffer *body)
{
    const struct record_type *type = record_types, *end = record_types + FG_COUNT(record_types);
    while (type < end && type->kind != event.kind)
        type++;
    if (type == end)
        return false;
    record->type = type->type;
    record->misc = type->misc;
    if (type->type == PERF_RECORD_SWITCH && event.fields & FG_HAS_PEER)
        record->type = PERF_RECORD_SWITCH_CPU_WIDE;
    if (event.kind == FG_EVENT_SWITCH_OUT && event.prev_state == FG_STATE_PREEMPTED)
        record->misc |= PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
    if (event.is_synthesized)
        record->misc |= PERF_RECORD_MISC_FORK_EXEC;
    if (event.kind == FG_EVENT_MMAP && event.mmap.in_kernel) {
        record->type = PERF_RECORD_MMAP;
        record->misc = PERF_RECORD_MISC_KERNEL;
    } else if (event.kind == FG_EVENT_MMAP) {
        record->misc =
            PERF_RECORD_MISC_USER | (event.mmap.identity.id.length ? MISC_MMAP_BUILD_ID : 0);
    }
    code_body((struct fg_coder){.out = body}, record, &event);
    record->body = fg_cursor_over(fg_buffer_text(body), false);
    return true;
}

bool fg_event_to_perf_record(const struct fg_event *event, struct fg_evsel *evsel,
                             struct fg_perf_record *record, struct fg_buffer *storage)
{
    *record = (struct fg_perf_record){
        .type = PERF_RECORD_SAMPLE,
        .evsel = evsel,
        .id = evsel->ids.items[0],
        .time = event->time,
        .pid = event->pid,
        .tid = event->tid,
        .cpu = event->cpu,
    };
    storage->count = 0;
    if (!fg_event_is_sample(event) && event->kind != FG_EVENT_FREE)
        return side_band_to_record(*event, record, storage);
    record->address = event->address;
    record->period = event->weight;
    record->raw = event->payload.bytes;
    if (has_details(evsel)) {
        struct fg_event copy = *event;
        fg_vector_reserve(storage, DETAILS_SIZE + FG_RECORD_SIZE_LIMIT); /* so that it stays put */
        code_details((struct fg_coder){.out = storage}, &copy);
        record->raw = fg_cursor_over(fg_buffer_text(storage), false);
    }
    fg_callchain_encode(&event->stack, record, storage);
    return true;
}

void fg_evlist_announce(const struct fg_evlist *evlist, struct fg_pipeline *pipeline)
{
    for (size_t i = 0; i < evlist->count; i++) {
        const struct perf_event_attr *attr = &evlist->items[i]->attr;
        struct fg_text name = fg_text_of(evlist->items[i]->name);
        pipeline->recording.has_switches |= attr->context_switch || fg_event_is_wait(name) ||
                                            fg_text_starts(name, "sched:sched_switch");
        pipeline->recording.has_clock |= fg_perf_attr_is_clock(attr);
        pipeline->dsos.has_monotonic_times |= attr->use_clockid && attr->clockid == CLOCK_MONOTONIC;
        /* perf record --off-cpu appends its sums after every exit. */
        pipeline->keeps_exited |= fg_event_is_wait(name);
    }
}
