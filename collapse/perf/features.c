#include "collapse/perf/features.h"

#include <sys/utsname.h>

static struct fg_text take_string(struct fg_cursor *cursor)
{
    return fg_cursor_padded(cursor, fg_cursor_u32(cursor));
}

static void set_string(char **string, struct fg_text text)
{
    free(*string);
    *string = text.length ? fg_text_copy(text) : NULL;
}

static void take_host(struct fg_consumer *consumer, struct fg_text host)
{
    struct utsname system;
    set_string(&consumer->profile->origin.host, host);
    consumer->dsos.is_this_host = uname(&system) == 0 && fg_text_is(host, system.nodename);
}

void fg_feature_take_build_id(struct fg_consumer *consumer, const struct fg_perf_record *record)
{
    struct fg_cursor body = record->body;
    fg_cursor_u32(&body);
    struct fg_text id = fg_cursor_bytes(&body, 20);
    uint8_t length = fg_cursor_u8(&body);
    fg_cursor_bytes(&body, 3);
    if (record->misc & FG_MISC_BUILD_ID_LENGTH)
        id.length = FG_MIN(id.length, length);
    if (!body.overrun &&
        (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) < PERF_RECORD_MISC_GUEST_KERNEL)
        fg_dsos_identify(&consumer->dsos, fg_cursor_string(&body), fg_build_id_of(id));
}

static void take_build_ids(struct fg_consumer *consumer, struct fg_cursor cursor)
{
    while (fg_cursor_left(&cursor)) {
        struct fg_perf_record record;
        size_t size =
            fg_perf_record_open(&record, fg_text_between(cursor.at, cursor.end), cursor.swapped);
        fg_perf_record_open(&record, fg_cursor_bytes(&cursor, FG_MAX(size, FG_RECORD_HEADER_SIZE)),
                            cursor.swapped);
        fg_feature_take_build_id(consumer, &record);
    }
}

/* Only what follows "--" is surely the recorded command, and not perf's own options. */
static void take_command_line(struct fg_consumer *consumer, struct fg_cursor cursor)
{
    struct fg_buffer command = {0};
    bool is_command = false;
    for (uint32_t count = fg_cursor_u32(&cursor); count && !cursor.overrun; count--) {
        struct fg_text word = take_string(&cursor);
        if (is_command)
            fg_buffer_add_words(&command, word);
        is_command |= fg_text_is(word, "--");
    }
    set_string(&consumer->profile->origin.command, fg_buffer_text(&command));
    fg_buffer_free(&command);
}

static void take_event_names(struct fg_consumer *consumer, struct fg_cursor cursor)
{
    const struct fg_perf_events *events = &consumer->events;
    uint32_t count = fg_cursor_u32(&cursor), attr_size = fg_cursor_u32(&cursor);
    for (uint32_t i = 0; i < count && !cursor.overrun; i++) {
        fg_cursor_bytes(&cursor, attr_size);
        uint32_t id_count = fg_cursor_u32(&cursor);
        struct fg_text name = take_string(&cursor);
        struct fg_cursor ids = fg_cursor_array(&cursor, id_count, 8);
        struct fg_perf_event *event = fg_perf_events_find(events, fg_cursor_u64(&ids));
        if (event || i < events->list.count)
            fg_perf_event_rename(event ? event : events->list.items[i], name);
    }
}

/* What the user asks for now comes before what was recorded. */
static bool take_entry(struct fg_consumer *consumer, uint64_t kind, struct fg_text value)
{
    struct fg_read_options *options = &consumer->options;
    struct fg_profile *profile = consumer->profile;
    bool has_choice = options->event || options->measure == FG_MEASURE_WAITS ||
                      options->measure == FG_MEASURE_WALL;
    if (kind == FG_ENTRY_NAMES)
        return !consumer->sites.saved.texts.texts.count &&
               fg_saved_names_decode(&consumer->sites.saved, value);
    if (kind == FG_ENTRY_MEASURE && !has_choice)
        options->measure = fg_text_is(value, "wall") ? FG_MEASURE_WALL : FG_MEASURE_WAITS;
    if (kind == FG_ENTRY_EVENT && !has_choice)
        options->event = fg_arena_copy(&consumer->dsos.keys.arena, value).data;
    if (kind == FG_ENTRY_COMMAND)
        set_string(&profile->origin.command, value);
    if (kind == FG_ENTRY_WARNING)
        fg_profile_note(profile, FG_WARNING, "%.*s", FG_PRINTED(value));
    if (kind == FG_ENTRY_START_TIME || kind == FG_ENTRY_END_TIME)
        return fg_text_to_decimal(value, kind == FG_ENTRY_END_TIME ? &consumer->end_time
                                                                   : &consumer->start_time);
    if (kind == FG_ENTRY_MIN_WAIT && !options->min_wait)
        return fg_text_to_decimal(value, &options->min_wait);
    if (kind == FG_ENTRY_WAIT_STATE && !options->wait_state)
        options->wait_state = fg_text_is(value, "blocked") ? FG_WAIT_BLOCKED : FG_WAIT_PREEMPTED;
    if (kind == FG_ENTRY_FACT) {
        char *label = fg_text_copy(fg_text_take_until(&value, '\t'));
        fg_profile_add_fact(profile, label, "%.*s", FG_PRINTED(value));
        free(label);
    }
    return true;
}

static bool take_own(struct fg_consumer *consumer, struct fg_cursor cursor, struct fg_error *error)
{
    /* Should perf ever use this number, it will not start so. */
    if (!fg_text_is(fg_cursor_string(&cursor), "fgraph"))
        return true;
    if (fg_cursor_varint(&cursor) > FG_DATA_VERSION)
        return fg_fail(error, "a later fgraph wrote it; upgrade this one");
    consumer->dsos.is_own = true;
    while (fg_cursor_left(&cursor)) {
        uint64_t kind = fg_cursor_varint(&cursor);
        struct fg_text value = fg_cursor_bytes(&cursor, fg_cursor_varint(&cursor));
        if (cursor.overrun || !take_entry(consumer, kind, value))
            return fg_fail(error, "the names that it holds are damaged; copy it again");
    }
    return true;
}

bool fg_feature_is_used(uint64_t feature)
{
    return feature <= FG_FEATURE_EVENTS || feature == FG_FEATURE_DIRECTORY ||
           feature == FG_FEATURE_FGRAPH;
}

bool fg_feature_take(struct fg_consumer *consumer, uint64_t feature, struct fg_text bytes,
                     struct fg_error *error)
{
    struct fg_cursor cursor = fg_cursor_over(bytes, consumer->events.swapped);
    switch (feature) {
    case FG_FEATURE_TRACING_DATA:
        fg_tracepoints_load(&consumer->tracepoints, bytes);
        break;
    case FG_FEATURE_BUILD_IDS:
        take_build_ids(consumer, cursor);
        break;
    case FG_FEATURE_HOST:
        take_host(consumer, take_string(&cursor));
        break;
    case FG_FEATURE_RELEASE:
        set_string(&consumer->release, take_string(&cursor));
        consumer->dsos.kernel.release = consumer->release;
        break;
    case FG_FEATURE_ARCHITECTURE:
        consumer->chains.unwinder.arch = fg_arch_named(take_string(&cursor));
        break;
    case FG_FEATURE_COMMAND_LINE:
        take_command_line(consumer, cursor);
        break;
    case FG_FEATURE_EVENTS:
        take_event_names(consumer, cursor);
        break;
    case FG_FEATURE_DIRECTORY:
        consumer->is_split = true;
        break;
    case FG_FEATURE_FGRAPH:
        return take_own(consumer, cursor, error);
    default:
        break;
    }
    return true;
}
