#include "collapse/perf/record.h"

enum {
    TRAILER_FIELDS = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                     PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER,
    FIELDS_BEFORE_ID = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR,
    FIELDS_AFTER_ID = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU,
    BRANCH_HAS_INDEX = 1 << 17,
    BRANCH_HAS_COUNTERS = 1 << 19,
};

static size_t words_of(uint64_t fields)
{
    return (size_t)__builtin_popcountll(fields);
}

size_t fg_perf_record_open(struct fg_perf_record *record, struct fg_text bytes, bool swapped)
{
    record->body = fg_cursor_over(bytes, swapped);
    record->bytes = bytes;
    record->type = fg_cursor_u32(&record->body);
    record->misc = fg_cursor_u16(&record->body);
    return fg_cursor_u16(&record->body);
}

bool fg_perf_record_take(struct fg_text *records, bool swapped, struct fg_perf_record *record)
{
    size_t size = fg_perf_record_open(record, *records, swapped);
    if (size < FG_RECORD_HEADER_SIZE || size > records->length)
        return false;
    fg_perf_record_open(record, (struct fg_text){records->data, size}, swapped);
    *records = fg_text_from(*records, records->data + size);
    return true;
}

/* Every event has its id at the same place, or there would be no telling them apart. */
static const struct fg_perf_event *find_event(const struct fg_perf_record *record,
                                              const struct fg_perf_events *events)
{
    const struct fg_perf_event *first = events->list.items[0];
    uint64_t fields = first->attr.sample_type;
    bool is_sample = record->type == PERF_RECORD_SAMPLE,
         is_at_edge = fields & PERF_SAMPLE_IDENTIFIER;
    if (events->list.count == 1 || !(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) ||
        (!is_sample && !first->attr.sample_id_all))
        return first;
    struct fg_cursor cursor = record->body;
    size_t words =
        is_at_edge ? 0 : words_of(fields & (is_sample ? FIELDS_BEFORE_ID : FIELDS_AFTER_ID));
    fg_cursor_bytes(&cursor, is_sample ? 8 * words : fg_cursor_left(&cursor) - 8 * (words + 1));
    uint64_t id = fg_cursor_u64(&cursor);
    const struct fg_perf_event *event = id ? fg_perf_events_find(events, id) : first;
    return event || is_sample ? event : first;
}

static uint64_t take_if(struct fg_cursor *cursor, uint64_t is_there)
{
    return is_there ? fg_cursor_u64(cursor) : 0;
}

/* A trailer has the same fields in the same order, but for the place of the identifier. */
static void take_identity(struct fg_perf_record *record, struct fg_cursor *cursor, uint64_t fields)
{
    record->ip = take_if(cursor, fields & PERF_SAMPLE_IP);
    record->pid = fields & PERF_SAMPLE_TID ? (int32_t)fg_cursor_u32(cursor) : -1;
    record->tid = fields & PERF_SAMPLE_TID ? (int32_t)fg_cursor_u32(cursor) : -1;
    record->time = take_if(cursor, fields & PERF_SAMPLE_TIME);
    record->address = take_if(cursor, fields & PERF_SAMPLE_ADDR);
    record->id |= take_if(cursor, fields & PERF_SAMPLE_ID);
    take_if(cursor, fields & PERF_SAMPLE_STREAM_ID);
    record->cpu = fields & PERF_SAMPLE_CPU ? (int32_t)fg_cursor_u32(cursor) : -1;
    fg_cursor_bytes(cursor, fields & PERF_SAMPLE_CPU ? 4 : 0);
    record->fields = fields;
}

bool fg_perf_record_identify(struct fg_perf_record *record, const struct fg_perf_events *events)
{
    if (!events->list.count || !(record->event = find_event(record, events)))
        return false;
    const struct perf_event_attr *attr = &record->event->attr;
    if (record->type == PERF_RECORD_SAMPLE) {
        record->id = take_if(&record->body, attr->sample_type & PERF_SAMPLE_IDENTIFIER);
        take_identity(record, &record->body, attr->sample_type);
        return !record->body.overrun;
    }
    uint64_t fields = attr->sample_id_all ? attr->sample_type & TRAILER_FIELDS : 0;
    struct fg_cursor trailer = record->body;
    record->body = fg_cursor_array(&trailer, fg_cursor_left(&trailer) - 8 * words_of(fields), 1);
    record->id = 0;
    take_identity(record, &trailer, fields);
    record->id |= take_if(&trailer, fields & PERF_SAMPLE_IDENTIFIER);
    return !trailer.overrun;
}

/* For a group this leaves one entry for each member; for one event, its value. */
static struct fg_cursor take_counts(struct fg_cursor *cursor, uint64_t format)
{
    size_t times =
        words_of(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    size_t entry = 1 + words_of(format & (PERF_FORMAT_ID | FG_FORMAT_LOST));
    if (!(format & PERF_FORMAT_GROUP))
        return fg_cursor_array(cursor, entry + times, 8);
    uint64_t members = fg_cursor_u64(cursor);
    fg_cursor_array(cursor, times, 8);
    return fg_cursor_array(cursor, members, 8 * entry);
}

static struct fg_cursor take_branches(struct fg_cursor *cursor, uint64_t kind)
{
    uint64_t count = fg_cursor_u64(cursor);
    take_if(cursor, kind & BRANCH_HAS_INDEX);
    struct fg_cursor branches = fg_cursor_array(cursor, count, 24);
    fg_cursor_array(cursor, kind & BRANCH_HAS_COUNTERS ? count : 0, 8);
    return branches;
}

/* Only the start of the copy is the thread's; the rest is whatever the ring held. */
static struct fg_cursor take_stack(struct fg_cursor *cursor)
{
    uint64_t size = fg_cursor_u64(cursor);
    struct fg_cursor copy = fg_cursor_array(cursor, size, 1);
    uint64_t used = take_if(cursor, size);
    return fg_cursor_array(&copy, FG_MIN(used, fg_cursor_left(&copy)), 1);
}

bool fg_perf_record_parse_sample(struct fg_perf_record *record)
{
    const struct perf_event_attr *attr = &record->event->attr;
    uint64_t fields = attr->sample_type;
    static const char nothing[1];
    static const struct fg_cursor none = {nothing, nothing};
    struct fg_cursor *cursor = &record->body;
    record->period = fields & PERF_SAMPLE_PERIOD ? fg_cursor_u64(cursor)
                     : attr->freq                ? 1
                                                 : attr->sample_period;
    record->counts = fields & PERF_SAMPLE_READ ? take_counts(cursor, attr->read_format) : none;
    record->chain =
        fields & PERF_SAMPLE_CALLCHAIN ? fg_cursor_array(cursor, fg_cursor_u64(cursor), 8) : none;
    record->raw = fg_cursor_bytes(cursor, fields & PERF_SAMPLE_RAW ? fg_cursor_u32(cursor) : 0);
    record->branches =
        fields & PERF_SAMPLE_BRANCH_STACK ? take_branches(cursor, attr->branch_sample_type) : none;
    record->register_abi = take_if(cursor, fields & PERF_SAMPLE_REGS_USER);
    record->registers =
        fg_cursor_array(cursor, record->register_abi ? words_of(attr->sample_regs_user) : 0, 8);
    record->stack = fields & PERF_SAMPLE_STACK_USER ? take_stack(cursor) : none;
    return !cursor->overrun;
}

bool fg_perf_record_register(const struct fg_perf_record *record, unsigned number, uint64_t *value)
{
    uint64_t mask = record->event->attr.sample_regs_user;
    struct fg_cursor cursor = record->registers;
    fg_cursor_array(&cursor, words_of(mask & ((1ULL << number) - 1)), 8);
    *value = fg_cursor_u64(&cursor);
    return mask >> number & 1 && !cursor.overrun;
}
