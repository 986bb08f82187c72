/* jstack.c: the reader of a JVM's thread dumps, from jstack, jcmd Thread.print or SIGQUIT. Each
 * thread that has frames is one sample. */
#include "base/number.h"
#include "collapse/format/dumps/clock.h"
#include "collapse/format/dumps/dump.h"
#include "profile/timeline.h"

#include <strings.h>

#define STATE_LABEL "java.lang.Thread.State: "
#define DUMP_TITLE "Full thread dump "

struct parser {
    struct fg_dump dump;
    struct fg_clock clock;
    struct fg_buffer previous_line, name;
    bool in_thread, in_deadlock_report;
    bool is_runnable, is_wanted; /* the current thread */
    uint64_t threads, runnable_threads;
};

static void end_thread(struct parser *parser)
{
    struct fg_dump *dump = &parser->dump;
    parser->threads += dump->frames.count > 0;
    parser->runnable_threads += dump->frames.count && parser->is_runnable;
    if (dump->frames.count && parser->is_wanted) {
        fg_stack_id stack = fg_dump_count(dump, 1);
        bool timed = parser->clock.ticks.count;
        if (fg_wants_timeline(dump->options, timed))
            fg_timeline_add(dump->profile, timed ? fg_vector_last(&parser->clock.ticks) : 0, stack,
                            1);
    }
    fg_dump_drop_stack(dump);
    parser->in_thread = false;
}

/* The line is like "name" #1 prio=5 tid=0x7f92 nid=0x64f3 runnable. A name may hold quotes. */
static void begin_thread(struct parser *parser, struct fg_text line)
{
    const char *quote = fg_text_last(line, '"'), *field = fg_text_find(line, " nid=");
    struct fg_text rest = fg_text_from(line, field ? field + strlen(" nid=") : fg_text_end(line));
    struct fg_text id = fg_text_take_word(&rest);
    uint64_t number;
    struct fg_number decimal;
    if (fg_text_drop_prefix(&id, "0x") && fg_text_to_hex(id, &number)) {
        decimal = fg_number_fixed(number, 0);
        id = fg_text_of(decimal.text);
    }
    if (parser->dump.options->group_by != FG_GROUP_TID)
        id.length = 0;
    fg_dump_add_thread(&parser->dump, fg_text_between(line.data + 1, FG_MAX(quote, line.data + 1)),
                       id);
    parser->in_thread = true;
    parser->is_runnable = false;
    parser->is_wanted = !parser->dump.options->event;
}

static void take_state(struct parser *parser, struct fg_text state)
{
    const char *wanted = parser->dump.options->event;
    parser->is_runnable = fg_text_is(state, "RUNNABLE");
    parser->is_wanted = !wanted || (strlen(wanted) == state.length &&
                                    !strncasecmp(wanted, state.data, state.length));
}

/* The text is like "Demo.run(java.base@17/Demo.java:4)". A lambda's class has an address in its
 * name, which is dropped, since it would keep the stacks of two runs apart. */
static void add_frame(struct parser *parser, struct fg_text text)
{
    struct fg_text method = fg_text_take_until(&text, '('),
                   location = fg_text_take_until(&text, ')');
    const char *address = fg_text_find(method, "/0x");
    parser->name.count = 0;
    fg_buffer_add(&parser->name, address ? fg_text_before(method, address) : method);
    const char *dot = address ? fg_text_first(fg_text_from(method, address), '.') : NULL;
    if (dot)
        fg_buffer_add(&parser->name, fg_text_from(method, dot));
    fg_dump_add_symbol(&parser->dump, fg_buffer_text(&parser->name), FG_TEXT(""),
                       fg_text_ends(location, "Native Method") ? FG_KIND_NATIVE : FG_KIND_JIT);
    if (fg_text_first(location, ':'))
        fg_dump_locate(&parser->dump, location);
}

/* Lines outside a thread's entry are ignored, since they may be the application's log. */
static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    (void)lines;
    (void)error;
    struct parser *parser = state;
    struct fg_text text = fg_text_trim(line);
    if (!text.length)
        return true;
    bool starts_dump = fg_text_starts(line, DUMP_TITLE), starts_thread = line.data[0] == '"';
    bool starts_report = fg_text_starts(line, "Found one Java-level deadlock");
    if (starts_dump || starts_thread || starts_report || fg_text_starts(line, "JNI global ref"))
        end_thread(parser);
    if (starts_dump)
        fg_clock_take(&parser->clock, fg_buffer_text(&parser->previous_line));
    /* The deadlock report repeats the stacks of the threads involved. */
    if (starts_dump || starts_report)
        parser->in_deadlock_report = starts_report;
    if (starts_thread && !parser->in_deadlock_report)
        begin_thread(parser, line);
    else if (parser->in_thread && fg_text_drop_prefix(&text, STATE_LABEL))
        take_state(parser, fg_text_take_word(&text));
    else if (parser->in_thread && fg_text_drop_prefix(&text, "at "))
        add_frame(parser, text);
    parser->previous_line.count = 0;
    fg_buffer_add(&parser->previous_line, line);
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_profile *profile = parser->dump.profile;
    const char *wanted = parser->dump.options->event;
    end_thread(parser);
    if (parser->clock.ticks.count) {
        profile->origin.timed = true;
        profile->origin.bucket = FG_SECOND;
        profile->origin.duration = fg_vector_last(&parser->clock.ticks);
    }
    if (!parser->threads)
        return fg_fail(error, "no thread in it has a Java frame; take the dump again");
    if (!wanted && parser->runnable_threads < parser->threads)
        fg_profile_note(profile, FG_HINT,
                        "waiting threads count as much as running ones; "
                        "keep only those that could run with --event runnable");
    return !fg_profile_is_empty(profile) ||
           fg_fail(error,
                   "no thread is in the state '%s'; --event takes runnable, blocked, "
                   "waiting or timed_waiting",
                   wanted);
}

static bool read_jstack(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    profile->unit = FG_UNIT_SAMPLES;
    input->unmet.event = NULL;
    if (input->options->group_by == FG_GROUP_TID)
        input->unmet.group_by = FG_GROUP_COMM;
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    free(parser.clock.ticks.items);
    fg_buffer_free(&parser.previous_line);
    fg_buffer_free(&parser.name);
    return done;
}

static bool probe_jstack(struct fg_text head)
{
    return fg_text_starts(head, DUMP_TITLE) || fg_text_find(head, "\n" DUMP_TITLE) ||
           fg_text_find(head, "\n   " STATE_LABEL);
}

const struct fg_reader fg_jstack_reader = {
    .name = "jstack",
    .probe = probe_jstack,
    .read = read_jstack,
    .has_signature = true,
    .marks_threads = true,
};
