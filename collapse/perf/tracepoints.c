#include "collapse/perf/tracepoints.h"

#include <event-parse.h>
#include <pthread.h>

/* libtraceevent's parser keeps its state in globals. */
static pthread_mutex_t parser_lock = PTHREAD_MUTEX_INITIALIZER;

static struct fg_text take_file(struct fg_cursor *cursor)
{
    return fg_cursor_bytes(cursor, fg_cursor_u64(cursor));
}

/* How an event is printed is of no use here, and is most of what the library could trip over. */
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

void fg_tracepoints_free(struct fg_tracepoints *tracepoints)
{
    if (tracepoints->formats)
        tep_free(tracepoints->formats);
}

static struct tep_event *format_of(const struct fg_tracepoints *tracepoints,
                                   const struct fg_perf_event *event)
{
    bool may_be_known = tracepoints->formats && event->attr.type == PERF_TYPE_TRACEPOINT;
    return may_be_known ? tep_find_event(tracepoints->formats, (int)event->attr.config) : NULL;
}

void fg_tracepoints_name(const struct fg_tracepoints *tracepoints, struct fg_perf_event *event)
{
    const struct tep_event *format = format_of(tracepoints, event);
    if (!format || !fg_text_starts(fg_text_of(event->name), "type-"))
        return;
    free(event->name);
    event->name = fg_format("%s:%s", format->system, format->name);
}

static bool is_number(const struct tep_format_field *field)
{
    return !(field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)) &&
           (field->size == 1 || field->size == 2 || field->size == 4 || field->size == 8);
}

static const struct tep_format_field *find_number(const struct fg_tracepoints *tracepoints,
                                                  const struct fg_perf_event *event,
                                                  const char *name)
{
    struct tep_event *format = format_of(tracepoints, event);
    const struct tep_format_field *field = format ? tep_find_field(format, name) : NULL;
    return field && is_number(field) ? field : NULL;
}

bool fg_tracepoints_have_field(const struct fg_tracepoints *tracepoints,
                               const struct fg_perf_event *event, const char *name)
{
    return find_number(tracepoints, event, name);
}

bool fg_tracepoints_read(const struct fg_tracepoints *tracepoints,
                         const struct fg_perf_record *sample, const char *name, int64_t *value)
{
    const struct tep_format_field *field = find_number(tracepoints, sample->event, name);
    if (!field)
        return false;
    struct fg_cursor cursor = fg_cursor_over(sample->raw, sample->body.swapped);
    fg_cursor_bytes(&cursor, (uint64_t)field->offset);
    uint64_t bits = field->size == 8   ? fg_cursor_u64(&cursor)
                    : field->size == 4 ? fg_cursor_u32(&cursor)
                    : field->size == 2 ? fg_cursor_u16(&cursor)
                                       : fg_cursor_u8(&cursor);
    uint64_t sign = field->flags & TEP_FIELD_IS_SIGNED ? 1ULL << (8 * field->size - 1) : 0;
    *value = (int64_t)((bits ^ sign) - sign);
    return !cursor.overrun;
}

void fg_tracepoints_list_fields(const struct fg_tracepoints *tracepoints,
                                const struct fg_perf_event *event, struct fg_buffer *list)
{
    const struct tep_event *format = format_of(tracepoints, event);
    for (const struct tep_format_field *field = format ? format->format.fields : NULL; field;
         field = field->next) {
        if (is_number(field))
            fg_buffer_printf(list, "%s%s", list->count ? ", " : "", field->name);
    }
}
