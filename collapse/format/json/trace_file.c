#include "collapse/format/json/trace_file.h"

#include "collapse/format/json/walk.h"

enum field {
    CHUNK_START = FG_V8_FIELD_COUNT,
    CHUNK_END,
    CHUNK_DELTA,
    CHUNK_LINE,
    EVENTS,
    EVENT,
    PHASE,
    TIME,
    DURATION,
    AVERAGE,
    EPOCH,
    LISTED_SAMPLE,
    /* The rest are texts. */
    NAME,
    PID,
    TID,
    ID,
    ARGUMENT_NAME,
    DETAIL,
    PATH,
    FILE_NAME,
    FIELD_COUNT
};

static const char *const paths[] = {
    FG_V8_PATHS("[].args.data.cpuProfile"),
    [CHUNK_START] = "[].args.data.startTime",
    [CHUNK_END] = "[].args.data.endTime",
    [CHUNK_DELTA] = "[].args.data.timeDeltas[]",
    [CHUNK_LINE] = "[].args.data.lines[]",
    [EVENTS] = ".traceEvents",
    [EVENT] = "[]",
    [PHASE] = "[].ph",
    [TIME] = "[].ts",
    [DURATION] = "[].dur",
    [AVERAGE] = "[].args.avg ms",
    [EPOCH] = ".beginningOfTime",
    [LISTED_SAMPLE] = ".samples[]",
    [NAME] = "[].name",
    [PID] = "[].pid",
    [TID] = "[].tid",
    [ID] = "[].id",
    [ARGUMENT_NAME] = "[].args.name",
    [DETAIL] = "[].args.detail",
    [PATH] = "[].args.path",
    [FILE_NAME] = "[].args.fileName",
};

static const struct fg_json_alias aliases[] = {{EVENTS, ""}};

static const enum fg_v8_field chunk_fields[] = {
    [CHUNK_START] = FG_V8_START,
    [CHUNK_END] = FG_V8_END,
    [CHUNK_DELTA] = FG_V8_DELTA,
    [CHUNK_LINE] = FG_V8_LINE,
};

struct event {
    char phase;
    int64_t time, duration;
    bool has_time, has_duration, has_average;
    bool has_fault; /* if it is a part of a profile; other events use those arguments freely */
    fg_name_id texts[FIELD_COUNT];
    struct fg_v8_parser v8;
    size_t delta_field;
};

struct parser {
    struct fg_trace_file *file;
    struct event event;
    struct fg_error fault;
    struct fg_map threads; /* from pid and tid to the index plus one */
    struct fg_buffer label;
};

static struct fg_text text_of(const struct parser *parser, enum field field)
{
    return fg_names_text(&parser->file->texts, parser->event.texts[field]);
}

static uint32_t thread_of_event(struct parser *parser)
{
    struct fg_trace_file *file = parser->file;
    fg_name_id pid = parser->event.texts[PID], tid = parser->event.texts[TID];
    union fg_value *index = fg_map_at(&parser->threads, (uint64_t)pid << 32 | tid);
    if (!index->number) {
        fg_vector_push(&file->threads,
                       (struct fg_trace_thread){.pid = pid, .tid = tid, .last_time = INT64_MIN});
        index->number = file->threads.count;
    }
    return (uint32_t)index->number - 1;
}

static void take_metadata(struct parser *parser)
{
    const fg_name_id *texts = parser->event.texts;
    if (fg_text_is(text_of(parser, NAME), "process_name")) {
        fg_map_at(&parser->file->process_names, texts[PID])->number = texts[ARGUMENT_NAME];
    } else if (fg_text_is(text_of(parser, NAME), "thread_name")) {
        uint32_t thread = thread_of_event(parser);
        parser->file->threads.items[thread].name = texts[ARGUMENT_NAME];
    }
}

/* clang says what an event is about in "detail", and tsc in "path" or "fileName". */
static fg_name_id label_of_event(struct parser *parser)
{
    for (enum field field = DETAIL; field <= FILE_NAME; field++) {
        if (!parser->event.texts[field])
            continue;
        parser->label.count = 0;
        fg_buffer_printf(&parser->label, "%s (%s)", text_of(parser, NAME).data,
                         text_of(parser, field).data);
        return fg_names_intern(&parser->file->texts, fg_buffer_text(&parser->label));
    }
    return parser->event.texts[NAME];
}

static bool take_slice(struct parser *parser, enum fg_trace_phase phase, struct fg_error *error)
{
    const struct event *event = &parser->event;
    struct fg_trace_file *file = parser->file;
    /* clang repeats the sum of each kind of event, on a made-up thread. */
    if (event->has_average && fg_text_starts(text_of(parser, NAME), "Total "))
        return true;
    if (!event->has_time)
        return fg_fail(error, "an event of phase %c has no \"ts\"" FG_SAVE_AGAIN, event->phase);
    struct fg_trace_slice slice = {
        .start = event->time,
        .end = event->time + (phase == FG_TRACE_COMPLETE ? event->duration : 0),
        .order = file->slices.count,
        .thread = thread_of_event(parser),
        .name = event->texts[NAME],
        .label = label_of_event(parser),
        .phase = phase,
    };
    struct fg_trace_thread *thread = &file->threads.items[slice.thread];
    thread->last_time = FG_MAX(thread->last_time, slice.end);
    fg_vector_push(&file->slices, slice);
    return true;
}

static bool take_chunk(struct parser *parser, struct fg_error *error)
{
    struct event *event = &parser->event;
    struct fg_text name = text_of(parser, NAME);
    bool is_first = fg_text_is(name, "Profile") || fg_text_is(name, "CpuProfile");
    if (!is_first && !fg_text_is(name, "ProfileChunk"))
        return true;
    if (event->has_fault)
        return fg_fail(error, "%s", parser->fault.message);
    if (!fg_v8_profile_check_counts(&event->v8.profile, error))
        return false;
    struct fg_trace_chunk chunk = {
        .pid = event->texts[PID],
        .id = event->texts[ID],
        .time = event->time,
        .order = parser->file->chunks.count,
        .is_first = is_first,
        .thread = is_first ? thread_of_event(parser) : 0,
        .profile = event->v8.profile,
    };
    fg_vector_push(&parser->file->chunks, chunk);
    event->v8.profile = (struct fg_v8_profile){0};
    return true;
}

static bool take_event(struct parser *parser, struct fg_error *error)
{
    const struct event *event = &parser->event;
    switch (event->phase) {
    case 'X':
        return take_slice(parser,
                          event->has_duration && event->duration >= 0 ? FG_TRACE_COMPLETE
                                                                      : FG_TRACE_UNFINISHED,
                          error);
    case 'B':
        return take_slice(parser, FG_TRACE_BEGIN, error);
    case 'E':
        return take_slice(parser, FG_TRACE_END, error);
    case 'P':
    case 'I':
        return take_chunk(parser, error);
    case 'M':
        take_metadata(parser);
        return true;
    case 'b':
    case 'S':
        parser->file->async_events++;
        return true;
    default:
        return true;
    }
}

static void begin_event(struct parser *parser)
{
    fg_v8_profile_free(&parser->event.v8.profile);
    parser->event = (struct event){.v8.texts = &parser->file->texts};
}

/* Some writers repeat the deltas of a chunk within its profile, so only the last list is kept. */
static void take_profile_value(struct parser *parser, size_t field, struct fg_text value)
{
    struct event *event = &parser->event;
    enum fg_v8_field part = field < CHUNK_START ? (enum fg_v8_field)field : chunk_fields[field];
    if (part == FG_V8_DELTA && field != event->delta_field) {
        event->delta_field = field;
        event->v8.profile.deltas.count = 0;
    }
    if (!event->has_fault)
        event->has_fault = !fg_v8_parser_take(&event->v8, part, value, &parser->fault);
}

static bool take_value(void *context, size_t field, struct fg_text value, struct fg_error *error)
{
    struct parser *parser = context;
    struct event *event = &parser->event;
    if (field <= CHUNK_LINE) {
        take_profile_value(parser, field, value);
        return true;
    }
    switch ((enum field)field) {
    case EVENTS:
        return true;
    case EVENT:
        if (!take_event(parser, error))
            return false;
        begin_event(parser);
        return true;
    case PHASE:
        event->phase = value.length == 1 ? value.data[0] : (char)0;
        return true;
    case TIME:
        return event->has_time = fg_json_to_time(value, 3, &event->time, error);
    case DURATION:
        return event->has_duration = fg_json_to_time(value, 3, &event->duration, error);
    case AVERAGE:
        return event->has_average = true;
    case EPOCH:
        return fg_json_to_time(value, 3, &parser->file->epoch, error);
    case LISTED_SAMPLE:
        parser->file->listed_samples++;
        return true;
    default:
        event->texts[field] = fg_names_intern(&parser->file->texts, value);
        return true;
    }
}

bool fg_trace_parse(struct fg_trace_file *file, struct fg_stream *stream, struct fg_error *error)
{
    static const struct fg_json_query query = {
        .paths = paths,
        .path_count = FG_COUNT(paths),
        .callback = take_value,
        .aliases = aliases,
        .alias_count = FG_COUNT(aliases),
        .may_lack_end = true,
    };
    *file = (struct fg_trace_file){0};
    fg_names_intern(&file->texts, FG_TEXT(""));
    struct parser parser = {.file = file};
    begin_event(&parser);
    bool done = fg_json_run(stream, &query, &parser, error);
    fg_v8_profile_free(&parser.event.v8.profile);
    fg_map_free(&parser.threads);
    fg_buffer_free(&parser.label);
    return done;
}

void fg_trace_free(struct fg_trace_file *file)
{
    for (size_t i = 0; i < file->chunks.count; i++)
        fg_v8_profile_free(&file->chunks.items[i].profile);
    fg_names_free(&file->texts);
    free(file->threads.items);
    fg_map_free(&file->process_names);
    free(file->slices.items);
    free(file->chunks.items);
}

struct fg_track fg_trace_track(const struct fg_trace_file *file, uint32_t index,
                               struct fg_importer *importer)
{
    struct fg_trace_thread thread = file->threads.items[index];
    const union fg_value *process_name = fg_map_find(&file->process_names, thread.pid);
    if (!thread.name && process_name)
        thread.name = (fg_name_id)process_name->number;
    return fg_importer_track(importer, (struct fg_imported_thread){
                                           .name = fg_names_text(&file->texts, thread.name),
                                           .pid = fg_names_text(&file->texts, thread.pid),
                                           .tid = fg_names_text(&file->texts, thread.tid),
                                           .is_alone = file->threads.count == 1,
                                       });
}
