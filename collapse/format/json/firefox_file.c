#include "collapse/format/json/firefox_file.h"

#include "base/number.h"
#include "collapse/format/json/firefox_paths.h"
#include "collapse/format/text/count.h"

#include <inttypes.h>

enum { MIN_GECKO = 5, MAX_GECKO = 36, MIN_PROCESSED = 41, MAX_PROCESSED = 70 };

/* One of Gecko's tables, whose schema may come after it. A row may leave out its last cells. */
struct rows {
    struct fg_firefox_column cells;
    FG_VECTOR(size_t) ends;
};

struct parser {
    struct fg_firefox_file *file;
    bool has_version, is_in_shared;
    uint64_t version, processed_version;
    FG_VECTOR(size_t) processes; /* those that are being read, from the outermost in */
    struct fg_firefox_lib lib;
    struct fg_firefox_thread thread;
    struct rows tables[TABLE_COUNT];
    uint64_t positions[FG_COUNT(schema_columns)]; /* in a row, from 1; or 0 */
};

static bool to_number(struct fg_text value, double *number, struct fg_error *error)
{
    struct fg_text digits = value;
    double sign = fg_text_drop_prefix(&digits, "-") ? -1 : 1;
    struct fg_count count = {0};
    enum fg_count_status status =
        fg_text_to_decimal(digits, &count.whole) ? FG_COUNT_VALID : fg_count_parse(digits, &count);
    if (!value.length)
        *number = NAN;
    else if (status == FG_COUNT_TOO_LARGE)
        *number = sign * INFINITY;
    else if (status == FG_COUNT_VALID)
        *number = sign * ((double)count.whole +
                          (double)count.fraction / (double)fg_power_of_ten(FG_FRACTION_DIGITS));
    else if (fg_text_is(value, "true") || fg_text_is(value, "false"))
        *number = fg_text_is(value, "true");
    else
        return fg_json_refuse(value, "a number", error);
    return true;
}

static bool add_cell(struct fg_firefox_column *column, struct fg_text value, struct fg_error *error)
{
    fg_vector_push(column, 0);
    return to_number(value, &fg_vector_last(column), error);
}

static void free_thread(struct fg_firefox_thread *thread)
{
    for (size_t i = 0; i < FG_FIREFOX_COLUMN_COUNT; i++)
        free(thread->columns[i].items);
    *thread = (struct fg_firefox_thread){0};
}

static void copy_column(const struct rows *rows, uint64_t position,
                        struct fg_firefox_column *column)
{
    for (size_t i = 0, start = 0; i < rows->ends.count; start = rows->ends.items[i++]) {
        bool has_cell = position < rows->ends.items[i] - start;
        fg_vector_push(column, has_cell ? rows->cells.items[start + position] : NAN);
    }
}

static void end_thread(struct parser *parser)
{
    struct fg_firefox_thread *thread = &parser->thread;
    for (size_t i = 0; i < FG_COUNT(schema_columns); i++) {
        if (parser->positions[i])
            copy_column(&parser->tables[schema_columns[i].table], parser->positions[i] - 1,
                        &thread->columns[schema_columns[i].column]);
        parser->positions[i] = 0;
    }
    for (size_t i = 0; i < TABLE_COUNT; i++)
        parser->tables[i].cells.count = parser->tables[i].ends.count = 0;
    thread->process = fg_vector_last(&parser->processes);
    if (parser->is_in_shared) {
        free_thread(&parser->file->shared);
        parser->file->shared = *thread;
    } else if (thread->columns[FG_FIREFOX_SAMPLE_STACK].count) {
        fg_vector_push(&parser->file->threads, *thread);
    } else {
        free_thread(thread);
    }
    *thread = (struct fg_firefox_thread){0};
}

static void begin_process(struct parser *parser)
{
    fg_vector_push(&parser->processes, parser->file->processes.count);
    fg_vector_push(&parser->file->processes, (struct fg_firefox_process){0});
}

static bool check_version(const struct parser *parser, struct fg_error *error)
{
    bool is_processed = parser->file->is_processed;
    uint64_t version = is_processed ? parser->processed_version : parser->version;
    unsigned min = is_processed ? MIN_PROCESSED : MIN_GECKO;
    unsigned max = is_processed ? MAX_PROCESSED : MAX_GECKO;
    if (!parser->has_version)
        return fg_fail(error, "it does not say which version of the format it is" FG_SAVE_AGAIN);
    return (version >= min && version <= max) ||
           fg_fail(error, "it is version %" PRIu64 " of %s format, and fgraph reads %u to %u; %s",
                   version, is_processed ? "the Firefox Profiler's processed" : "Gecko's profile",
                   min, max,
                   version < min ? "load it in the Firefox Profiler, and download it from there"
                                 : "use a newer fgraph");
}

static fg_name_id *text_of(struct parser *parser, enum field field)
{
    fg_name_id *const texts[] = {
        [PRODUCT] = &parser->file->product,
        [SYSTEM] = &parser->file->system,
        [TIME_UNIT] = &parser->file->time_unit,
        [CPU_UNIT] = &parser->file->cpu_unit,
        [THREAD_NAME] = &parser->thread.name,
        [PROCESS_NAME] = &parser->thread.process_name,
        [PID] = &parser->thread.pid,
        [TID] = &parser->thread.tid,
        [WEIGHT_TYPE] = &parser->thread.weight_type,
        [LIB_NAME] = &parser->lib.name,
        [LIB_PATH] = &parser->lib.path,
        [CODE_ID] = &parser->lib.code_id,
        [BREAKPAD_ID] = &parser->lib.breakpad_id,
    };
    return texts[field];
}

static bool take_member(struct parser *parser, enum field field, struct fg_text value,
                        struct fg_error *error)
{
    struct fg_firefox_file *file = parser->file;
    struct fg_firefox_process *process = &file->processes.items[fg_vector_last(&parser->processes)];
    switch (field) {
    case PROCESS:
        if (value.length)
            begin_process(parser);
        else
            parser->processes.count--;
        return true;
    case RECORDED_PROFILE:
        return true;
    case SHARED:
        parser->is_in_shared = value.length;
        return true;
    case THREAD:
        end_thread(parser);
        return !value.length || fg_json_refuse(value, "a thread", error);
    case LIB:
        fg_vector_push(&process->libs, parser->lib);
        parser->lib = (struct fg_firefox_lib){0};
        return true;
    case META:
        return check_version(parser, error);
    case VERSION:
        return parser->has_version = fg_json_to_whole(value, &parser->version, error);
    case PROCESSED_VERSION:
        file->is_processed = parser->has_version = true;
        return fg_json_to_whole(value, &parser->processed_version, error);
    case START_TIME:
        return to_number(value, &process->start_time, error);
    case LIB_START:
        return to_number(value, &parser->lib.start, error);
    case LIB_END:
        return to_number(value, &parser->lib.end, error);
    case LIB_OFFSET:
        return to_number(value, &parser->lib.offset, error);
    case JS_ALLOCATION:
    case NATIVE_ALLOCATION:
        return file->has_allocations = true;
    default:
        *text_of(parser, field) = fg_names_intern(&file->texts, value);
        return true;
    }
}

static bool take_value(void *context, size_t field, struct fg_text value, struct fg_error *error)
{
    struct parser *parser = context;
    if (field == FG_FIREFOX_STRINGS || field == STRING_TABLE) {
        fg_vector_push(&parser->thread.columns[FG_FIREFOX_STRINGS],
                       fg_names_intern(&parser->file->texts, value));
        return true;
    }
    if (field < FG_FIREFOX_COLUMN_COUNT)
        return add_cell(&parser->thread.columns[field], value, error);
    if (field < FIRST_CELL)
        return take_member(parser, (enum field)field, value, error);
    if (field < FIRST_ROW)
        return add_cell(&parser->tables[field - FIRST_CELL].cells, value, error);
    if (field < FIRST_SCHEMA) {
        struct rows *rows = &parser->tables[field - FIRST_ROW];
        fg_vector_push(&rows->ends, rows->cells.count);
        return true;
    }
    uint64_t position;
    if (!fg_json_to_whole(value, &position, error))
        return false;
    parser->positions[field - FIRST_SCHEMA] = position + 1;
    return true;
}

static int compare_libs(const void *left, const void *right)
{
    const struct fg_firefox_lib *a = left, *b = right;
    return FG_COMPARE(fg_firefox_whole(a->start), fg_firefox_whole(b->start));
}

/* A sandboxed process may not know a lib's path, which another process has for the same build. */
static void complete_gecko_libs(struct fg_firefox_file *file)
{
    struct fg_map paths_by_build = {0};
    for (size_t i = 0; i < file->processes.count; i++) {
        struct fg_firefox_process *process = &file->processes.items[i];
        fg_vector_sort(&process->libs, compare_libs);
        for (size_t k = 0; k < process->libs.count; k++) {
            struct fg_firefox_lib *lib = &process->libs.items[k];
            union fg_value *path = fg_map_at(&paths_by_build, lib->code_id);
            if (lib->path)
                path->number = lib->path;
            else if (lib->code_id)
                lib->path = (fg_name_id)path->number;
        }
    }
    fg_map_free(&paths_by_build);
}

bool fg_firefox_parse(struct fg_firefox_file *file, struct fg_stream *stream,
                      struct fg_error *error)
{
    static const struct fg_json_query query = {
        .paths = paths,
        .path_count = FG_COUNT(paths),
        .callback = take_value,
        .aliases = aliases,
        .alias_count = FG_COUNT(aliases),
        .wants_literals = true,
    };
    *file = (struct fg_firefox_file){0};
    fg_names_intern(&file->texts, FG_TEXT(""));
    struct parser parser = {.file = file};
    begin_process(&parser);
    bool done = fg_json_run(stream, &query, &parser, error) && check_version(&parser, error);
    if (!file->is_processed)
        complete_gecko_libs(file);
    free(parser.processes.items);
    free_thread(&parser.thread);
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        free(parser.tables[i].cells.items);
        free(parser.tables[i].ends.items);
    }
    return done;
}

void fg_firefox_free(struct fg_firefox_file *file)
{
    fg_names_free(&file->texts);
    for (size_t i = 0; i < file->processes.count; i++)
        free(file->processes.items[i].libs.items);
    free(file->processes.items);
    for (size_t i = 0; i < file->threads.count; i++)
        free_thread(&file->threads.items[i]);
    free(file->threads.items);
    free_thread(&file->shared);
}
