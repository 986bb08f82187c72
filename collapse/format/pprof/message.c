#include "collapse/format/pprof/message.h"

#include "base/cursor.h"
#include "base/memory.h"

enum { SIZE_LIMIT = 256 << 20 };

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };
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

static void *allocate(void *arena, size_t size)
{
    return fg_arena_allocate(arena, size);
}

static void keep(void *arena, void *pointer)
{
    (void)arena;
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

static bool check(const Pprof__Profile *message, struct fg_error *error)
{
    if (!message)
        return fg_fail(error, FG_PPROF_DAMAGED "a field is cut short or malformed" FG_PPROF_REMEDY);
    if (last_string_used(message) >= message->n_strings)
        return fg_fail(error, FG_PPROF_DAMAGED "some of its strings are missing" FG_PPROF_REMEDY);
    if (!message->n_samples)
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

const Pprof__Profile *fg_pprof_unpack(struct fg_stream *stream, struct fg_arena *arena,
                                      struct fg_error *error)
{
    struct fg_text bytes;
    if (!fg_stream_peek(stream, SIZE_LIMIT + 1, &bytes, error))
        return NULL;
    if (bytes.length > SIZE_LIMIT) {
        fg_error_set(error,
                     "unzipped, it is over the limit of %d MiB for a pprof profile; "
                     "give fgraph the profiles that it was merged from",
                     SIZE_LIMIT >> 20);
        return NULL;
    }
    ProtobufCAllocator allocator = {allocate, keep, arena};
    const Pprof__Profile *message =
        pprof__profile__unpack(&allocator, bytes.length, (const uint8_t *)bytes.data);
    return check(message, error) ? message : NULL;
}
