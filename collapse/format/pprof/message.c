#include "collapse/format/pprof/message.h"

#include "base/buffer.h"
#include "base/lines.h"

#define MALFORMED FG_PPROF_DAMAGED "a field is cut short or malformed" FG_PPROF_REMEDY

/* A sample has room for the deepest stack, with ids of any size. */
enum { SIZE_LIMIT = 256 << 20, SAMPLE_SIZE_LIMIT = 12 * FG_DEPTH_LIMIT };

enum { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_BYTES = 2, WIRE_32_BITS = 5 };
enum { SAMPLE_TYPE_FIELD = 1, SAMPLE_FIELD = 2, MAPPING_FIELD = 3, LAST_FIELD = 15 };

/* The format has no magic number. It is recognised by a few well-formed fields, one of which starts
 * with a control character that does not occur in text. */
bool fg_pprof_probe(struct fg_text head)
{
    enum { ENOUGH_FIELDS = 3, MAX_FIELDS = 1 << 20 };
    struct fg_cursor cursor = fg_cursor_over(head, false);
    bool is_binary = false;
    for (size_t count = 1; count < MAX_FIELDS; count++) {
        uint64_t tag = fg_cursor_varint(&cursor), number = fg_cursor_varint(&cursor);
        uint64_t field = tag >> 3, wire_type = tag & 7;
        if (!field || field > LAST_FIELD || (wire_type != WIRE_VARINT && wire_type != WIRE_BYTES))
            return false;
        struct fg_text body = fg_cursor_bytes(&cursor, wire_type == WIRE_BYTES ? number : 0);
        is_binary |= field == SAMPLE_FIELD || field == MAPPING_FIELD ||
                     (field == SAMPLE_TYPE_FIELD && fg_text_starts(body, "\b"));
        if (is_binary && count >= ENOUGH_FIELDS)
            return true;
    }
    return false;
}

/* Takes a field, and tells whether it is a sample. If so, `body` is that. */
static bool take_field(struct fg_cursor *cursor, struct fg_text *body)
{
    uint64_t tag = fg_cursor_varint(cursor), wire_type = tag & 7;
    if (wire_type == WIRE_VARINT)
        fg_cursor_varint(cursor);
    else if (wire_type == WIRE_BYTES)
        *body = fg_cursor_bytes(cursor, fg_cursor_varint(cursor));
    else if (wire_type == WIRE_64_BITS || wire_type == WIRE_32_BITS)
        fg_cursor_bytes(cursor, wire_type == WIRE_64_BITS ? 8 : 4);
    else
        cursor->overrun = true;
    return tag == (SAMPLE_FIELD << 3 | WIRE_BYTES);
}

static void *allocate(void *context, size_t size)
{
    struct fg_pprof_file *file = context;
    return fg_budget_spend(&file->budget, size) ? fg_arena_allocate(&file->arena, size) : NULL;
}

static void keep(void *context, void *pointer)
{
    (void)context;
    (void)pointer;
}

static uint64_t last_string_used(const Pprof__Profile *message)
{
    uint64_t last = message->default_sample_type;
    for (size_t i = 0; i < message->n_sample_types; i++)
        last = FG_MAX(last, FG_MAX(message->sample_types[i]->type, message->sample_types[i]->unit));
    for (size_t i = 0; i < message->n_mappings; i++)
        last = FG_MAX(last, message->mappings[i]->filename);
    for (size_t i = 0; i < message->n_functions; i++) {
        const Pprof__Function *function = message->functions[i];
        last = FG_MAX(last, FG_MAX(function->name, function->system_name));
        last = FG_MAX(last, function->filename);
    }
    for (size_t i = 0; i < message->n_comments; i++)
        last = FG_MAX(last, message->comments[i]);
    return last;
}

static bool check(const Pprof__Profile *message, bool has_samples, struct fg_error *error)
{
    if (!message)
        return fg_fail(error, MALFORMED);
    if (last_string_used(message) >= message->n_strings)
        return fg_fail(error, FG_PPROF_DAMAGED "some of its strings are missing" FG_PPROF_REMEDY);
    if (!has_samples)
        return fg_fail(error, "it has no samples; record a busier or a longer run");
    if (!message->n_sample_types)
        return fg_fail(error, FG_PPROF_DAMAGED "it has no sample type" FG_PPROF_REMEDY);
    /* Concatenated files would parse as one profile, with the second using the first's strings. */
    for (size_t i = 1; i < message->n_sample_types; i++) {
        const Pprof__ValueType *type = message->sample_types[i], *first = message->sample_types[0];
        if (type->type == first->type && type->unit == first->unit)
            return fg_fail(error, "it is several pprof profiles joined end to end, which the "
                                  "format does not allow; give them as separate files");
    }
    return true;
}

/* Each reference to a string is charged, since many may be to one that is long. */
static bool charge_descriptions(struct fg_pprof_file *file, struct fg_error *error)
{
    const Pprof__Profile *message = file->message;
    for (size_t i = 0; i < message->n_comments; i++)
        file->budget.spent += FG_RECORD_COST + message->strings[message->comments[i]].len;
    for (size_t i = 0; i < message->n_sample_types; i++)
        file->budget.spent += FG_RECORD_COST + message->strings[message->sample_types[i]->type].len;
    return fg_budget_check(&file->budget, error);
}

static bool unpack_tables(struct fg_pprof_file *file, struct fg_error *error)
{
    struct fg_buffer tables = {0};
    struct fg_cursor cursor = file->unread;
    bool has_samples = false;
    while (fg_cursor_left(&cursor) && !cursor.overrun &&
           fg_budget_spend(&file->budget, FG_ROW_COST)) {
        const char *start = cursor.at;
        if (take_field(&cursor, &(struct fg_text){0}))
            has_samples = true;
        else
            fg_buffer_add(&tables, fg_text_between(start, cursor.at));
    }
    ProtobufCAllocator allocator = {allocate, keep, file};
    if (!cursor.overrun)
        file->message = pprof__profile__unpack(&allocator, tables.count, (uint8_t *)tables.items);
    fg_buffer_free(&tables);
    return fg_budget_check(&file->budget, error) && check(file->message, has_samples, error);
}

bool fg_pprof_open(struct fg_pprof_file *file, struct fg_stream *stream, struct fg_error *error)
{
    *file = (struct fg_pprof_file){.budget = {stream}};
    struct fg_text bytes;
    if (!fg_stream_peek(stream, SIZE_LIMIT + 1, &bytes, error))
        return false;
    if (bytes.length > SIZE_LIMIT)
        return fg_fail(error,
                       "unzipped, it is over the limit of %d MiB for a pprof profile; "
                       "give fgraph the profiles that it was merged from",
                       SIZE_LIMIT >> 20);
    file->unread = fg_cursor_over(bytes, false);
    return unpack_tables(file, error) && charge_descriptions(file, error);
}

void fg_pprof_free(struct fg_pprof_file *file)
{
    pprof__sample__free_unpacked(file->sample, NULL);
    fg_arena_free(&file->arena);
}

bool fg_pprof_next_sample(struct fg_pprof_file *file, struct fg_error *error)
{
    pprof__sample__free_unpacked(file->sample, NULL);
    file->sample = NULL;
    struct fg_text body = {0};
    do {
        if (!fg_cursor_left(&file->unread))
            return true;
    } while (!take_field(&file->unread, &body));
    if (body.length > SAMPLE_SIZE_LIMIT)
        return fg_fail(error, FG_TOO_DEEP);
    file->sample = pprof__sample__unpack(NULL, body.length, (const uint8_t *)body.data);
    if (!file->sample)
        return fg_fail(error, MALFORMED);
    return fg_budget_charge(&file->budget,
                            (uint64_t)FG_ROW_COST * file->sample->base.n_unknown_fields, error);
}
