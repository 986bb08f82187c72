/* The metadata is a table of strings, and a tree of elements with attributes, as in XML:
 *
 *     root > metadata > class (name, id) > field (name, class) > annotation (value)
 *     root > region (gmtOffset) */
#include "collapse/format/jfr/metadata.h"

#include "collapse/format/jfr/encoding.h"

enum { MAX_DEPTH = 16 };

static const char *const field_names[FG_JFR_FIELD_NAME_COUNT] = {
    [FG_JFR_START_TIME] = "startTime",
    [FG_JFR_DURATION] = "duration",
    [FG_JFR_EVENT_THREAD] = "eventThread",
    [FG_JFR_SAMPLED_THREAD] = "sampledThread",
    [FG_JFR_STACK_TRACE] = "stackTrace",
    [FG_JFR_STATE] = "state",
    [FG_JFR_SAMPLES] = "samples",
    [FG_JFR_TIME_SPAN] = "timeSpan",
    [FG_JFR_SAMPLING_PERIOD] = "samplingPeriod",
    [FG_JFR_WEIGHT] = "weight",
    [FG_JFR_SIZE] = "size",
    [FG_JFR_ALLOCATION_SIZE] = "allocationSize",
    [FG_JFR_TLAB_SIZE] = "tlabSize",
    [FG_JFR_OBJECT_CLASS] = "objectClass",
    [FG_JFR_MONITOR_CLASS] = "monitorClass",
    [FG_JFR_PARKED_CLASS] = "parkedClass",
    [FG_JFR_THROWN_CLASS] = "thrownClass",
    [FG_JFR_ID] = "id",
    [FG_JFR_VALUE] = "value",
    [FG_JFR_PID] = "pid",
    [FG_JFR_JAVA_ARGUMENTS] = "javaArguments",
    [FG_JFR_AMOUNT] = "amount",
    [FG_JFR_LOST_SAMPLES] = "lostSamples",
    [FG_JFR_JAVA_NAME] = "javaName",
    [FG_JFR_JAVA_THREAD_ID] = "javaThreadId",
    [FG_JFR_OS_NAME] = "osName",
    [FG_JFR_OS_THREAD_ID] = "osThreadId",
    [FG_JFR_VIRTUAL] = "virtual",
    [FG_JFR_TRUNCATED] = "truncated",
    [FG_JFR_FRAMES] = "frames",
    [FG_JFR_METHOD] = "method",
    [FG_JFR_LINE_NUMBER] = "lineNumber",
    [FG_JFR_TYPE] = "type",
    [FG_JFR_NAME] = "name",
    [FG_JFR_DESCRIPTOR] = "descriptor",
};

struct parser {
    struct fg_jfr_metadata *metadata;
    struct fg_cursor cursor;
    FG_VECTOR(struct fg_text) strings;
    FG_VECTOR(struct fg_text) attributes; /* the current element's keys and values, in turn */
};

static void take_strings(struct parser *parser)
{
    struct fg_names *names = &parser->metadata->strings;
    struct fg_buffer text = {0};
    for (size_t left = fg_jfr_take_count(&parser->cursor); left; left--) {
        uint64_t key;
        text.count = 0;
        parser->cursor.overrun |= !fg_jfr_add_string(&text, parser->cursor, &key);
        fg_jfr_skip_string(&parser->cursor);
        if (parser->cursor.overrun)
            break;
        fg_vector_push(&parser->strings,
                       fg_names_text(names, fg_names_intern(names, fg_buffer_text(&text))));
    }
    fg_buffer_free(&text);
}

static struct fg_text take_reference(struct parser *parser)
{
    uint64_t index = fg_jfr_take_number(&parser->cursor);
    if (index < parser->strings.count)
        return parser->strings.items[index];
    parser->cursor.overrun = true;
    return FG_TEXT("");
}

static struct fg_text attribute(const struct parser *parser, const char *key)
{
    for (size_t i = 0; i + 1 < parser->attributes.count; i += 2) {
        if (fg_text_is(parser->attributes.items[i], key))
            return parser->attributes.items[i + 1];
    }
    return FG_TEXT("");
}

static uint64_t id_attribute(struct parser *parser, const char *key)
{
    uint64_t id = 0;
    parser->cursor.overrun |= !fg_text_to_decimal(attribute(parser, key), &id);
    return id;
}

static enum fg_jfr_form form_of(struct fg_text type)
{
    static const struct {
        const char *name;
        enum fg_jfr_form form;
    } primitives[] = {
        {"boolean", FG_JFR_BYTE}, {"byte", FG_JFR_BYTE},     {"char", FG_JFR_INT},
        {"short", FG_JFR_INT},    {"int", FG_JFR_INT},       {"long", FG_JFR_LONG},
        {"float", FG_JFR_FLOAT},  {"double", FG_JFR_DOUBLE}, {"java.lang.String", FG_JFR_STRING},
    };
    for (size_t i = 0; i < FG_COUNT(primitives); i++) {
        if (fg_text_is(type, primitives[i].name))
            return primitives[i].form;
    }
    return FG_JFR_STRUCT;
}

static void add_type(struct parser *parser)
{
    struct fg_jfr_metadata *metadata = parser->metadata;
    struct fg_jfr_type type = {
        .id = id_attribute(parser, "id"),
        .index = metadata->types.count,
        .name = attribute(parser, "name"),
        .form = form_of(attribute(parser, "name")),
    };
    fg_map_at(&metadata->indexes, type.id)->number = type.index;
    fg_vector_push(&metadata->types, type);
}

static void add_field(struct parser *parser, struct fg_jfr_type *type)
{
    struct fg_jfr_field field = {
        .type_id = id_attribute(parser, "class"),
        .is_pooled = fg_text_is(attribute(parser, "constantPool"), "true"),
        .is_array = fg_text_is(attribute(parser, "dimension"), "1"),
    };
    fg_vector_push(&type->fields, field);
    struct fg_text name = attribute(parser, "name");
    for (size_t i = FG_JFR_NO_FIELD + 1; i < FG_JFR_FIELD_NAME_COUNT; i++) {
        if (fg_text_is(name, field_names[i]))
            type->positions[i] = (uint32_t)type->fields.count;
    }
}

/* These are the values of @Timespan, besides "TICKS". */
static void annotate(struct fg_jfr_field *field, struct fg_text value)
{
    static const char *const units[] = {"NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS"};
    for (uint32_t i = 0, nanoseconds = 1; i < FG_COUNT(units); i++, nanoseconds *= 1000) {
        if (fg_text_is(value, units[i]))
            field->time_unit = nanoseconds;
    }
}

static int64_t seconds_of(struct fg_text milliseconds)
{
    int64_t sign = fg_text_drop_prefix(&milliseconds, "-") ? -1 : 1;
    uint64_t value;
    return fg_text_to_decimal(milliseconds, &value) ? sign * (int64_t)(value / 1000) : 0;
}

static void apply_element(struct parser *parser, struct fg_text parent, struct fg_text name)
{
    struct fg_jfr_metadata *metadata = parser->metadata;
    struct fg_jfr_type *type = metadata->types.count ? &fg_vector_last(&metadata->types) : NULL;
    if (fg_text_is(name, "class"))
        add_type(parser);
    else if (fg_text_is(name, "field") && type)
        add_field(parser, type);
    else if (fg_text_is(parent, "field") && type && type->fields.count)
        annotate(&fg_vector_last(&type->fields), attribute(parser, "value"));
    else if (fg_text_is(name, "region"))
        metadata->utc_offset =
            seconds_of(attribute(parser, "gmtOffset")) + seconds_of(attribute(parser, "dst"));
}

static void take_element(struct parser *parser, struct fg_text parent, unsigned depth)
{
    struct fg_cursor *cursor = &parser->cursor;
    struct fg_text name = take_reference(parser);
    parser->attributes.count = 0;
    for (size_t left = 2 * fg_jfr_take_count(cursor); left && !cursor->overrun; left--)
        fg_vector_push(&parser->attributes, take_reference(parser));
    apply_element(parser, parent, name);
    cursor->overrun |= depth > MAX_DEPTH;
    for (size_t left = fg_jfr_take_count(cursor); left && !cursor->overrun; left--)
        take_element(parser, name, depth + 1);
}

static void link_fields(struct fg_jfr_metadata *metadata)
{
    for (size_t i = 0; i < metadata->types.count; i++) {
        const struct fg_jfr_type *type = &metadata->types.items[i];
        for (size_t k = 0; k < type->fields.count; k++)
            type->fields.items[k].type = fg_jfr_find_type(metadata, type->fields.items[k].type_id);
    }
}

bool fg_jfr_metadata_parse(struct fg_jfr_metadata *metadata, struct fg_cursor event)
{
    struct parser parser = {.metadata = metadata, .cursor = event};
    fg_jfr_take_number(&parser.cursor); /* the start time */
    fg_jfr_take_number(&parser.cursor); /* the duration */
    fg_jfr_take_number(&parser.cursor); /* the metadata's id */
    take_strings(&parser);
    take_element(&parser, FG_TEXT(""), 0);
    link_fields(metadata);
    free(parser.strings.items);
    free(parser.attributes.items);
    return !parser.cursor.overrun;
}

void fg_jfr_metadata_free(struct fg_jfr_metadata *metadata)
{
    for (size_t i = 0; i < metadata->types.count; i++)
        free(metadata->types.items[i].fields.items);
    free(metadata->types.items);
    fg_map_free(&metadata->indexes);
    fg_names_free(&metadata->strings);
}
