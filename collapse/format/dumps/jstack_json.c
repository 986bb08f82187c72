/* jstack_json.c: the reader of jcmd Thread.dump_to_file -format=json. */
#include "collapse/format/dumps/java_threads.h"
#include "collapse/format/json/walk.h"

#define THREAD_PATH ".threadDump.threadContainers[].threads[]"

enum field { DUMP, TIME, THREAD, THREAD_ID, THREAD_NAME, THREAD_STATE, FRAME };

static const char *const paths[] = {
    [DUMP] = ".threadDump",
    [TIME] = ".threadDump.time",
    [THREAD] = THREAD_PATH,
    [THREAD_ID] = THREAD_PATH ".tid",
    [THREAD_NAME] = THREAD_PATH ".name",
    [THREAD_STATE] = THREAD_PATH ".state",
    [FRAME] = THREAD_PATH ".stack[]",
};

struct parser {
    struct fg_java_threads threads;
    struct fg_buffer id, name; /* of the current thread */
};

static bool take_value(void *state, size_t field, struct fg_text value, struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_java_threads *threads = &parser->threads;
    switch ((enum field)field) {
    case DUMP:
        fg_java_end_dump(threads);
        break;
    case TIME:
        fg_clock_take(&threads->clock, value);
        break;
    case THREAD:
        fg_java_name_thread(threads, fg_buffer_text(&parser->name), fg_buffer_text(&parser->id));
        fg_java_end_thread(threads);
        parser->id.count = parser->name.count = 0;
        break;
    case THREAD_ID:
    case THREAD_NAME:
        fg_buffer_add(field == THREAD_ID ? &parser->id : &parser->name, value);
        break;
    case THREAD_STATE:
        threads->state = fg_java_state_named(value);
        break;
    case FRAME:
        if (!value.length)
            return fg_json_refuse(value, "a frame", error);
        fg_java_add_frame(threads, value);
        break;
    }
    return fg_dump_check_depth(&threads->dump, error);
}

static bool read_json(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_json_query query = {
        .paths = paths, .path_count = FG_COUNT(paths), .callback = take_value, .may_repeat = true};
    struct parser parser = {.threads.is_dump_to_file = true};
    fg_java_prepare(input, profile);
    fg_dump_open(&parser.threads.dump, input, profile);
    bool done = fg_json_run(input->stream, &query, &parser, error) &&
                fg_java_finish(&parser.threads, error);
    fg_dump_close(&parser.threads.dump);
    fg_java_threads_free(&parser.threads);
    fg_buffer_free(&parser.id);
    fg_buffer_free(&parser.name);
    return done;
}

static bool probe_json(struct fg_text head)
{
    return FG_JSON_HAS(head, ".threadDump");
}

const struct fg_reader fg_jstack_json_reader = {
    .name = "jstack-json",
    .probe = probe_json,
    .read = read_json,
    .marks_threads = true,
};
