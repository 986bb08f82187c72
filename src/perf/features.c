#include "perf/features.h"

#include "perf/extension.h"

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

static void take_host(struct fg_perf_file *file, struct fg_text host)
{
    struct utsname system;
    set_string(&file->pipeline->recording.description.origin.host, host);
    file->pipeline->dsos.is_this_host = uname(&system) == 0 && fg_text_is(host, system.nodename);
}

void fg_feature_take_build_id(struct fg_perf_file *file, const struct fg_perf_record *record)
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
        fg_dsos_list_build_id(&file->pipeline->dsos, fg_cursor_string(&body), fg_build_id_of(id));
}

static void take_build_ids(struct fg_perf_file *file, struct fg_cursor cursor)
{
    while (fg_cursor_left(&cursor)) {
        struct fg_perf_record record;
        size_t size =
            fg_perf_record_open(&record, fg_text_between(cursor.at, cursor.end), cursor.swapped);
        fg_perf_record_open(&record, fg_cursor_bytes(&cursor, FG_MAX(size, FG_RECORD_HEADER_SIZE)),
                            cursor.swapped);
        fg_feature_take_build_id(file, &record);
    }
}

/* Only what follows "--" is surely the recorded command, and not perf's own options. */
static void take_command_line(struct fg_perf_file *file, struct fg_cursor cursor)
{
    struct fg_buffer command = {0};
    bool is_command = false;
    for (uint32_t count = fg_cursor_u32(&cursor); count && !cursor.overrun; count--) {
        struct fg_text word = take_string(&cursor);
        if (is_command)
            fg_buffer_add_words(&command, word);
        is_command |= fg_text_is(word, "--");
    }
    set_string(&file->pipeline->recording.description.origin.command, fg_buffer_text(&command));
    fg_buffer_free(&command);
}

static void take_event_names(struct fg_perf_file *file, struct fg_cursor cursor)
{
    const struct fg_evlist *evlist = &file->evlist;
    uint32_t count = fg_cursor_u32(&cursor), attr_size = fg_cursor_u32(&cursor);
    for (uint32_t i = 0; i < count && !cursor.overrun; i++) {
        fg_cursor_bytes(&cursor, attr_size);
        uint32_t id_count = fg_cursor_u32(&cursor);
        struct fg_text name = take_string(&cursor);
        struct fg_cursor ids = fg_cursor_array(&cursor, id_count, 8);
        struct fg_evsel *evsel = fg_evlist_find(evlist, fg_cursor_u64(&ids));
        if (evsel || i < evlist->count)
            fg_evsel_rename(evsel ? evsel : evlist->items[i], name);
    }
}

static void take_capabilities(const struct fg_evlist *evlist, struct fg_cursor *cursor)
{
    for (uint32_t count = fg_cursor_u32(cursor); count && !cursor->overrun; count--) {
        struct fg_text name = take_string(cursor), value = take_string(cursor);
        uint64_t depth;
        if (!fg_text_is(name, "branches") || !fg_text_to_decimal(value, &depth))
            continue;
        for (size_t i = 0; i < evlist->count; i++)
            evlist->items[i]->lbr_depth = (uint32_t)depth;
    }
}

static void take_capabilities_by_pmu(const struct fg_evlist *evlist, struct fg_cursor cursor)
{
    for (uint32_t count = fg_cursor_u32(&cursor); count && !cursor.overrun; count--) {
        take_capabilities(evlist, &cursor);
        take_string(&cursor); /* the PMU's name */
    }
}

/* From perf record -k: one instant on both clocks, without a zone. Where the events' clock is the
 * time of day itself, the difference may wrap, and must not be the 0 that means unknown. */
static void take_clock_data(struct fg_recording *recording, struct fg_cursor cursor)
{
    uint32_t version = fg_cursor_u32(&cursor);
    fg_cursor_u32(&cursor); /* the clock's id */
    uint64_t time_of_day = fg_cursor_u64(&cursor), time = fg_cursor_u64(&cursor);
    if (version == 1 && !cursor.overrun)
        recording->time_of_day.epoch = time_of_day == time ? 1 : time_of_day - time;
}

void fg_perf_file_free(struct fg_perf_file *file)
{
    fg_evlist_free(&file->evlist);
    fg_tracepoints_free(&file->tracepoints);
    free(file->release);
}

bool fg_feature_is_used(uint64_t feature)
{
    return feature <= FG_FEATURE_EVENTS || feature == FG_FEATURE_DIRECTORY ||
           feature == FG_FEATURE_CPU_PMU_CAPS || feature == FG_FEATURE_PMU_CAPS ||
           feature == FG_FEATURE_CLOCK_DATA || feature == FG_FEATURE_FGRAPH;
}

bool fg_feature_take(struct fg_perf_file *file, uint64_t feature, struct fg_text bytes,
                     struct fg_error *error)
{
    struct fg_cursor cursor = fg_cursor_over(bytes, file->evlist.swapped);
    switch (feature) {
    case FG_FEATURE_TRACING_DATA:
        fg_tracepoints_load(&file->tracepoints, bytes);
        break;
    case FG_FEATURE_BUILD_IDS:
        take_build_ids(file, cursor);
        break;
    case FG_FEATURE_HOST:
        take_host(file, take_string(&cursor));
        break;
    case FG_FEATURE_RELEASE:
        set_string(&file->release, take_string(&cursor));
        file->pipeline->dsos.kernel.release = file->release;
        break;
    case FG_FEATURE_ARCHITECTURE:
        file->pipeline->unwinder.arch = fg_arch_named(take_string(&cursor));
        break;
    case FG_FEATURE_COMMAND_LINE:
        take_command_line(file, cursor);
        break;
    case FG_FEATURE_EVENTS:
        take_event_names(file, cursor);
        break;
    case FG_FEATURE_DIRECTORY:
        file->is_split = true;
        break;
    case FG_FEATURE_CPU_PMU_CAPS:
        take_capabilities(&file->evlist, &cursor);
        break;
    case FG_FEATURE_CLOCK_DATA:
        take_clock_data(&file->pipeline->recording, cursor);
        break;
    case FG_FEATURE_PMU_CAPS:
        take_capabilities_by_pmu(&file->evlist, cursor);
        break;
    case FG_FEATURE_FGRAPH:
        return fg_extension_decode(file->pipeline, bytes, error);
    default:
        break;
    }
    return true;
}
