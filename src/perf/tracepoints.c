#include "perf/tracepoints.h"

#include <event-parse.h>
#include <pthread.h>

/* libtraceevent's parser keeps its state in globals. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

static struct fg_text take_file(struct fg_cursor *cursor)
{
    return fg_cursor_bytes(cursor, fg_cursor_u64(cursor));
}

/* The print format is dropped: it is not needed, and the library is fragile in parsing it. */
static void parse_format(struct tep_handle *formats, struct fg_text format, const char *system)
{
    const char *printing = fg_text_find(format, "\nprint fmt:");
    if (!printing)
        return;
    char *fields =
        fg_format("%.*s\nprint fmt: \"\"\n", FG_PRINTED(fg_text_before(format, printing)));
    pthread_mutex_lock(&parser_lock);
    tep_set_loglevel(TEP_LOG_NONE);
    tep_parse_event(formats, fields, strlen(fields), system);
    pthread_mutex_unlock(&parser_lock);
    free(fields);
}

static void parse_system(struct tep_handle *formats, struct fg_cursor *cursor, const char *system)
{
    for (uint32_t count = fg_cursor_u32(cursor); count && !cursor->overrun; count--)
        parse_format(formats, take_file(cursor), system);
}

void fg_tracepoints_load(struct fg_tracepoints *tracepoints, struct fg_text tracing_data)
{
    if (!fg_text_drop_prefix(&tracing_data, "\x17\x08\x44tracing"))
        return;
    if (!tracepoints->formats)
        tracepoints->formats = fg_allocated(tep_alloc());
    struct fg_cursor cursor = fg_cursor_over(tracing_data, false);
    fg_cursor_string(&cursor); /* the version */
    cursor.swapped = fg_cursor_u8(&cursor) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    tep_set_long_size(tracepoints->formats, fg_cursor_u8(&cursor));
    fg_cursor_u32(&cursor); /* the size of a page */
    for (int header = 0; header < 2; header++) {
        fg_cursor_string(&cursor);
        take_file(&cursor);
    }
    parse_system(tracepoints->formats, &cursor, "ftrace");
    for (uint32_t count = fg_cursor_u32(&cursor); count && !cursor.overrun; count--) {
        char *system = fg_text_copy(fg_cursor_string(&cursor));
        parse_system(tracepoints->formats, &cursor, system);
        free(system);
    }
}

static bool is_number(const struct tep_format_field *field)
{
    return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
           (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}

static const struct fg_fields *fields_of(struct fg_tracepoints *tracepoints,
                                         const struct tep_event *format)
{
    union fg_value *slot = fg_map_at(&tracepoints->fields, (uint32_t)format->id);
    if (slot->pointer)
        return slot->pointer;
    struct fg_fields *fields = slot->pointer = FG_NEW(struct fg_fields, 1);
    for (const struct tep_format_field *field = format->format.fields; field; field = field->next) {
        if (is_number(field))
            fg_vector_push(fields,
                           (struct fg_field){.name = field->name,
                                             .offset = (uint32_t)field->offset,
                                             .size = (uint8_t)field->size,
                                             .is_signed = field->flags & TEP_FIELD_IS_SIGNED});
    }
    return fields;
}

void fg_tracepoints_describe(struct fg_tracepoints *tracepoints, struct fg_evsel *evsel)
{
    if (evsel->fields || evsel->attr.type != PERF_TYPE_TRACEPOINT || !tracepoints->formats)
        return;
    const struct tep_event *format = tep_find_event(tracepoints->formats, (int)evsel->attr.config);
    if (!format)
        return;
    evsel->fields = fields_of(tracepoints, format);
    if (fg_text_starts(fg_text_of(evsel->name), "type-")) {
        free(evsel->name);
        evsel->name = fg_format("%s:%s", format->system, format->name);
    }
}

void fg_tracepoints_free(struct fg_tracepoints *tracepoints)
{
    for (size_t i = 0; i < tracepoints->fields.entries.count; i++) {
        struct fg_fields *fields = tracepoints->fields.entries.items[i].value.pointer;
        free(fields->items);
        free(fields);
    }
    fg_map_free(&tracepoints->fields);
    if (tracepoints->formats)
        tep_free(tracepoints->formats);
}
