#include "perf/record.h"

#include "perf/coder.h"

#include <assert.h>
#include <stddef.h>

enum {
    TRAILER_FIELDS = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                     PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER,
    FIELDS_BEFORE_ID = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR,
    FIELDS_AFTER_ID = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU,
    READ_ONLY_FIELDS = PERF_SAMPLE_READ | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER |
                       PERF_SAMPLE_STACK_USER,
    TIME_FORMATS = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
    BRANCH_HAS_INDEX = 1 << 17,
    BRANCH_HAS_COUNTERS = 1 << 19,
};

static size_t words_of(uint64_t fields)
{
    return (size_t)__builtin_popcountll(fields);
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

/* All evsels of a recording have their id at the same position, so the first tells where. */
static struct fg_evsel *find_evsel(const struct fg_perf_record *record,
                                   const struct fg_evlist *evlist)
{
    struct fg_evsel *first = evlist->items[0];
    uint64_t fields = first->attr.sample_type;
    bool is_sample = record->type == PERF_RECORD_SAMPLE,
         is_at_edge = fields & PERF_SAMPLE_IDENTIFIER;
    if (evlist->count == 1 || !(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) ||
        (!is_sample && !first->attr.sample_id_all))
        return first;
    struct fg_cursor cursor = record->body;
    size_t words =
        is_at_edge ? 0 : words_of(fields & (is_sample ? FIELDS_BEFORE_ID : FIELDS_AFTER_ID));
    fg_cursor_bytes(&cursor, is_sample ? 8 * words : fg_cursor_left(&cursor) - 8 * (words + 1));
    uint64_t id = fg_cursor_u64(&cursor);
    struct fg_evsel *evsel = id ? fg_evlist_find(evlist, id) : first;
    return evsel || is_sample ? evsel : first;
}

static uint64_t take_if(struct fg_cursor *cursor, uint64_t is_there)
{
    return is_there ? fg_cursor_u64(cursor) : 0;
}

/* The fields of fixed size that start a sample. The trailer of any other record has some of them in
 * the same order, except that its identifier comes last. */
static inline __attribute__((always_inline)) void
code_identity(struct fg_coder coder, struct fg_perf_record *record, uint64_t fields)
{
    bool is_sample = record->type == PERF_RECORD_SAMPLE;
    uint64_t stream_id = 0;
    uint32_t reserved = 0;
    if (fields & PERF_SAMPLE_IDENTIFIER && is_sample)
        fg_code_u64(coder, &record->id);
    if (fields & PERF_SAMPLE_IP)
        fg_code_u64(coder, &record->ip);
    if (fields & PERF_SAMPLE_TID) {
        fg_code_i32(coder, &record->pid);
        fg_code_i32(coder, &record->tid);
    }
    if (fields & PERF_SAMPLE_TIME)
        fg_code_u64(coder, &record->time);
    if (fields & PERF_SAMPLE_ADDR)
        fg_code_u64(coder, &record->address);
    if (fields & PERF_SAMPLE_ID)
        fg_code_u64(coder, &record->id);
    if (fields & PERF_SAMPLE_STREAM_ID)
        fg_code_u64(coder, &stream_id);
    if (fields & PERF_SAMPLE_CPU) {
        fg_code_i32(coder, &record->cpu);
        fg_code_u32(coder, &reserved);
    }
    if (fields & PERF_SAMPLE_IDENTIFIER && !is_sample)
        fg_code_u64(coder, &record->id);
}

static uint64_t fields_of(const struct fg_perf_record *record)
{
    const struct perf_event_attr *attr = &record->evsel->attr;
    return record->type == PERF_RECORD_SAMPLE ? attr->sample_type
           : attr->sample_id_all              ? attr->sample_type & TRAILER_FIELDS
                                              : 0;
}

bool fg_perf_record_identify(struct fg_perf_record *record, const struct fg_evlist *evlist)
{
    if (!evlist->count || !(record->evsel = find_evsel(record, evlist)))
        return false;
    record->fields = fields_of(record);
    record->id = record->ip = record->time = record->address = 0;
    record->pid = record->tid = record->cpu = -1;
    struct fg_cursor trailer = record->body, *cursor = &record->body;
    if (record->type != PERF_RECORD_SAMPLE) {
        size_t body_size = fg_cursor_left(&trailer) - 8 * words_of(record->fields);
        record->body = fg_cursor_array(cursor = &trailer, body_size, 1);
    }
    code_identity((struct fg_coder){.in = cursor}, record, record->fields);
    return !cursor->overrun;
}

/* For a group this keeps the members' entries. For a single event it keeps all. */
static struct fg_cursor take_counts(struct fg_cursor *cursor, uint64_t format)
{
    size_t times = words_of(format & TIME_FORMATS);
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

/* Only the start of the copy is the thread's stack. The rest is stale data of the ring buffer. */
static struct fg_cursor take_stack(struct fg_cursor *cursor)
{
    uint64_t size = fg_cursor_u64(cursor);
    struct fg_cursor copy = fg_cursor_array(cursor, size, 1);
    uint64_t used = take_if(cursor, size);
    return fg_cursor_array(&copy, FG_MIN(used, fg_cursor_left(&copy)), 1);
}

/* The fields of a sample that follow its identity. */
static inline __attribute__((always_inline)) void code_sample(struct fg_coder coder,
                                                              struct fg_perf_record *record)
{
    const struct perf_event_attr *attr = &record->evsel->attr;
    uint64_t fields = attr->sample_type;
    assert(coder.in || !(fields & READ_ONLY_FIELDS));
    if (fields & PERF_SAMPLE_PERIOD)
        fg_code_u64(coder, &record->period);
    if (fields & PERF_SAMPLE_READ && coder.in)
        record->counts = take_counts(coder.in, attr->read_format);
    if (fields & PERF_SAMPLE_CALLCHAIN) {
        uint64_t count = fg_cursor_left(&record->chain) / 8;
        fg_code_u64(coder, &count);
        fg_code_array(coder, &record->chain, count, 8);
    }
    if (fields & PERF_SAMPLE_RAW) {
        uint32_t size = (uint32_t)fg_cursor_left(&record->raw);
        fg_code_u32(coder, &size);
        fg_code_array(coder, &record->raw, size, 1);
    }
    if (!coder.in)
        return;
    if (fields & PERF_SAMPLE_BRANCH_STACK)
        record->branches = take_branches(coder.in, attr->branch_sample_type);
    if (fields & PERF_SAMPLE_REGS_USER && (record->register_abi = fg_cursor_u64(coder.in)))
        record->registers = fg_cursor_array(coder.in, words_of(attr->sample_regs_user), 8);
    if (fields & PERF_SAMPLE_STACK_USER)
        record->stack = take_stack(coder.in);
}

bool fg_perf_record_decode(struct fg_perf_record *record, const struct fg_evlist *evlist)
{
    if (!fg_perf_record_identify(record, evlist))
        return false;
    if (record->type != PERF_RECORD_SAMPLE)
        return true;
    const struct perf_event_attr *attr = &record->evsel->attr;
    record->period = attr->freq ? 1 : attr->sample_period;
    record->register_abi = 0;
    record->counts = record->chain = record->raw = record->branches = record->registers =
        record->stack = fg_cursor_over(FG_TEXT(""), false);
    code_sample((struct fg_coder){.in = &record->body}, record);
    return !record->body.overrun;
}

/* Pads the record that starts at `start` to whole words, and writes its size into its header. */
static void seal(struct fg_buffer *bytes, size_t start)
{
    size_t size = (bytes->count - start + 7) & ~(size_t)7;
    assert(size <= FG_RECORD_SIZE_LIMIT);
    fg_vector_extend(bytes, start + size);
    memcpy(bytes->items + start + offsetof(struct perf_event_header, size),
           &(uint16_t){(uint16_t)size}, sizeof(uint16_t));
}

void fg_perf_record_encode(const struct fg_perf_record *record, struct fg_buffer *bytes)
{
    struct fg_perf_record copy = *record;
    struct fg_coder coder = {.out = bytes};
    size_t start = bytes->count;
    struct perf_event_header header = {.type = record->type, .misc = record->misc};
    fg_buffer_add_bytes(bytes, &header, sizeof header);
    if (record->type != PERF_RECORD_SAMPLE)
        fg_buffer_add_bytes(bytes, record->body.at, fg_cursor_left(&record->body));
    code_identity(coder, &copy, fields_of(record));
    if (record->type == PERF_RECORD_SAMPLE)
        code_sample(coder, &copy);
    seal(bytes, start);
}

void fg_perf_record_copy_trimmed(const struct fg_perf_record *record, struct fg_buffer *bytes)
{
    if (record->type != PERF_RECORD_SAMPLE || !(record->fields & PERF_SAMPLE_STACK_USER)) {
        fg_buffer_add(bytes, record->bytes);
        return;
    }
    size_t start = bytes->count, used = fg_cursor_left(&record->stack);
    size_t room = (used + 7) & ~(size_t)7;
    fg_buffer_add(bytes, fg_text_before(record->bytes, record->stack.at - 8));
    fg_put_u64(bytes, room);
    fg_buffer_add_bytes(bytes, record->stack.at, room);
    if (room)
        fg_put_u64(bytes, used);
    seal(bytes, start);
}

bool fg_perf_record_register(const struct fg_perf_record *record, unsigned number, uint64_t *value)
{
    uint64_t mask = record->evsel->attr.sample_regs_user;
    struct fg_cursor cursor = record->registers;
    fg_cursor_array(&cursor, words_of(mask & ((1ULL << number) - 1)), 8);
    *value = fg_cursor_u64(&cursor);
    return mask >> number & 1 && !cursor.overrun;
}

/* A group's entry is value, id and perhaps lost. A single event has its times before the id. */
bool fg_perf_record_next_count(const struct fg_perf_record *record, struct fg_cursor *counts,
                               uint64_t *id, uint64_t *value)
{
    uint64_t format = record->evsel->attr.read_format;
    if (!fg_cursor_left(counts))
        return false;
    *value = fg_cursor_u64(counts);
    if (!(format & PERF_FORMAT_GROUP))
        fg_cursor_array(counts, words_of(format & TIME_FORMATS), 8);
    *id = fg_cursor_u64(counts);
    take_if(counts, format & FG_FORMAT_LOST);
    return true;
}
