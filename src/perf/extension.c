#include "perf/extension.h"

#include "base/cursor.h"

#define SIGNATURE "fgraph"

/* Files store these numbers. */
enum entry_kind {
    ENTRY_SYMBOLS = 1,
    ENTRY_MEASURE = 2,
    ENTRY_EVENT = 3,
    ENTRY_COMMAND = 4,
    ENTRY_WARNING = 5,
    ENTRY_FACT = 6,
    ENTRY_START_TIME = 7,
    ENTRY_END_TIME = 8,
    ENTRY_MIN_WAIT = 9,
    ENTRY_WAIT_STATE = 10,
    ENTRY_TIME_OF_DAY = 11,
};

static void put_entry(struct fg_buffer *bytes, enum entry_kind kind, struct fg_text value)
{
    fg_buffer_add_varint(bytes, kind);
    fg_buffer_add_varint(bytes, value.length);
    fg_buffer_add(bytes, value);
}

static void put_string(struct fg_buffer *bytes, enum entry_kind kind, const char *value)
{
    if (value)
        put_entry(bytes, kind, fg_text_of(value));
}

static void put_number(struct fg_buffer *bytes, enum entry_kind kind, uint64_t value)
{
    if (value)
        put_string(bytes, kind, fg_number_fixed(value, 0).text);
}

static void put_defaults(struct fg_buffer *bytes, const struct fg_recording_defaults *defaults)
{
    if (defaults->measure)
        put_string(bytes, ENTRY_MEASURE, defaults->measure == FG_MEASURE_WALL ? "wall" : "off-cpu");
    put_string(bytes, ENTRY_EVENT, defaults->event);
    put_number(bytes, ENTRY_MIN_WAIT, defaults->min_wait);
    if (defaults->wait_state)
        put_string(bytes, ENTRY_WAIT_STATE,
                   defaults->wait_state == FG_WAIT_BLOCKED ? "blocked" : "preempted");
}

void fg_extension_encode(const struct fg_recording *recording,
                         const struct fg_saved_symbols *symbols, struct fg_buffer *bytes)
{
    const struct fg_profile *description = &recording->description;
    fg_buffer_add_bytes(bytes, SIGNATURE, sizeof SIGNATURE);
    fg_buffer_add_varint(bytes, FG_DATA_VERSION);
    put_defaults(bytes, &recording->defaults);
    put_string(bytes, ENTRY_COMMAND, description->origin.command);
    put_number(bytes, ENTRY_START_TIME, recording->start_time);
    put_number(bytes, ENTRY_END_TIME, recording->end_time);
    for (const struct fg_note *note = NULL; fg_profile_next_warning(description, &note);)
        put_string(bytes, ENTRY_WARNING, note->text);
    struct fg_buffer value = {0};
    fg_buffer_add_varint(&value, recording->time_of_day.epoch);
    fg_buffer_add_varint(&value, (uint32_t)recording->time_of_day.utc_offset);
    put_entry(bytes, ENTRY_TIME_OF_DAY, fg_buffer_text(&value));
    value.count = 0;
    for (size_t i = 0; i < description->facts.count; i++, value.count = 0) {
        const struct fg_fact *fact = &description->facts.items[i];
        fg_buffer_printf(&value, "%s\t%s", fact->label, fact->value);
        put_entry(bytes, ENTRY_FACT, fg_buffer_text(&value));
    }
    if (symbols) {
        fg_saved_symbols_encode(symbols, &value);
        put_entry(bytes, ENTRY_SYMBOLS, fg_buffer_text(&value));
    }
    fg_buffer_free(&value);
}

static void replace_string(char **string, struct fg_text value)
{
    free(*string);
    *string = value.length ? fg_text_copy(value) : NULL;
}

static void take_fact(struct fg_profile *description, struct fg_text fact)
{
    char *label = fg_text_copy(fg_text_take_until(&fact, '\t'));
    fg_profile_add_fact(description, label, "%.*s", FG_PRINTED(fact));
    free(label);
}

static bool take_time_of_day(struct fg_time_of_day *time, struct fg_cursor value)
{
    enum { DAY = 24 * 3600 };
    time->epoch = fg_cursor_varint(&value);
    time->utc_offset = (int32_t)fg_cursor_varint(&value);
    return !value.overrun && time->utc_offset > -DAY && time->utc_offset < DAY;
}

/* Returns false if the value is damaged. */
static bool take_entry(struct fg_pipeline *pipeline, uint64_t version, uint64_t kind,
                       struct fg_text value)
{
    struct fg_recording *recording = &pipeline->recording;
    struct fg_recording_defaults *defaults = &recording->defaults;
    struct fg_saved_symbols *symbols = &pipeline->symbolizer.saved;
    switch (kind) {
    case ENTRY_SYMBOLS:
        return fg_saved_symbols_decode(symbols, value, version >= 2);
    case ENTRY_MEASURE:
        defaults->measure = fg_text_is(value, "wall") ? FG_MEASURE_WALL : FG_MEASURE_WAITS;
        return true;
    case ENTRY_EVENT:
        replace_string(&defaults->event, value);
        return true;
    case ENTRY_COMMAND:
        replace_string(&recording->description.origin.command, value);
        return true;
    case ENTRY_WARNING:
        fg_profile_note(&recording->description, FG_WARNING, "%.*s", FG_PRINTED(value));
        return true;
    case ENTRY_FACT:
        take_fact(&recording->description, value);
        return true;
    case ENTRY_START_TIME:
        return fg_text_to_decimal(value, &recording->start_time);
    case ENTRY_END_TIME:
        return fg_text_to_decimal(value, &recording->end_time);
    case ENTRY_MIN_WAIT:
        return fg_text_to_decimal(value, &defaults->min_wait);
    case ENTRY_WAIT_STATE:
        defaults->wait_state = fg_text_is(value, "blocked") ? FG_WAIT_BLOCKED : FG_WAIT_PREEMPTED;
        return true;
    case ENTRY_TIME_OF_DAY:
        return take_time_of_day(&recording->time_of_day, fg_cursor_over(value, false));
    default:
        return true;
    }
}

static void forget_notes_and_facts(struct fg_profile *description)
{
    while (description->notes.count)
        free(description->notes.items[--description->notes.count].text);
    fg_profile_forget_facts(description);
}

bool fg_extension_decode(struct fg_pipeline *pipeline, struct fg_text bytes, struct fg_error *error)
{
    struct fg_cursor cursor = fg_cursor_over(bytes, false);
    /* Should perf ever use this feature number, its section will not have the signature. */
    if (!fg_text_is(fg_cursor_string(&cursor), SIGNATURE))
        return true;
    uint64_t version = fg_cursor_varint(&cursor);
    if (version > FG_DATA_VERSION)
        return fg_fail(error, "a later fgraph wrote it; upgrade this one");
    pipeline->dsos.is_own = true;
    forget_notes_and_facts(&pipeline->recording.description);
    while (fg_cursor_left(&cursor)) {
        uint64_t kind = fg_cursor_varint(&cursor);
        struct fg_text value = fg_cursor_bytes(&cursor, fg_cursor_varint(&cursor));
        if (cursor.overrun || !take_entry(pipeline, version, kind, value))
            return fg_fail(error, "the names that it holds are damaged; copy it again");
    }
    return true;
}
