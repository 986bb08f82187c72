/* jstack.c: the reader of a JVM's thread dumps as text. jstack, jcmd Thread.print and SIGQUIT print
 *
 *     "main" #1 prio=5 tid=0x7f92 nid=0x64f3 runnable
 *        java.lang.Thread.State: RUNNABLE
 *             at java.lang.Thread.run(java.base@21/Thread.java:4)
 *
 * and jcmd Thread.dump_to_file prints the following. Before JDK 25 it has no state and no "at".
 *
 *     #1 "main" RUNNABLE 2026-01-31T12:30:05.25Z
 *         at java.base/java.lang.Thread.run(Thread.java:4)
 */
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/java_threads.h"

#define STATE_LABEL "java.lang.Thread.State: "
#define DUMP_TITLE "Full thread dump "

struct parser {
    struct fg_java_threads threads;
    struct fg_buffer previous_line; /* that was not blank */
    bool after_blank, in_thread, in_deadlock_report;
    bool is_mounted; /* the frames are now those of a carrier's virtual thread */
};

static bool is_numbered_heading(struct fg_text line)
{
    return fg_text_drop_prefix(&line, "#") && fg_dump_is_number(fg_text_take_word(&line)) &&
           fg_text_drop_prefix(&line, " \"") && fg_text_first(line, '"');
}

static bool is_heading(struct fg_text line)
{
    return fg_text_starts(line, "\"") || is_numbered_heading(line);
}

/* Thread.dump_to_file starts with the process's id and the time, each on its own line. */
static bool is_dump_time(struct fg_text line, struct fg_text previous)
{
    return fg_clock_is_instant(line) && fg_dump_is_number(previous);
}

/* Returns the line's frame, or nothing. */
static struct fg_text frame_of(struct fg_text line, bool is_dump_to_file)
{
    struct fg_text text = fg_text_trim(line);
    if (fg_text_drop_prefix(&text, "at "))
        return text;
    bool is_bare = is_dump_to_file && text.data != line.data && fg_text_ends(text, ")") &&
                   !fg_text_starts(text, "- ");
    return is_bare ? text : FG_TEXT("");
}

static void end_thread(struct parser *parser)
{
    fg_dump_move_part_to_leaf(&parser->threads.dump);
    fg_java_end_thread(&parser->threads);
    parser->in_thread = parser->is_mounted = false;
}

static void begin_dump(struct parser *parser, struct fg_text time)
{
    end_thread(parser);
    fg_java_end_dump(&parser->threads);
    fg_clock_take(&parser->threads.clock, time);
    parser->in_deadlock_report = false;
}

/* The kernel's id is "nid=0x64f3" or "nid=25843" or, for a carrier, only "#18 [25843]". */
static uint64_t native_id(struct fg_text fields)
{
    const char *field = fg_text_find(fields, " nid=");
    fields = field ? fg_text_from(fields, field) : fields;
    fg_text_take_until(&fields, field ? '=' : '[');
    struct fg_text word = fg_text_take_word(&fields);
    fg_text_drop_suffix(&word, "]");
    uint64_t id;
    bool is_hex = field && fg_text_drop_prefix(&word, "0x");
    return (is_hex ? fg_text_to_hex : fg_text_to_decimal)(word, &id) ? id : 0;
}

static void begin_thread(struct parser *parser, struct fg_text line)
{
    struct fg_java_threads *threads = &parser->threads;
    struct fg_text id = fg_text_trim(fg_text_take_until(&line, '"'));
    const char *quote = fg_text_last(line, '"'); /* a name may hold quotes */
    struct fg_text name = fg_text_before(line, quote ? quote : line.data);
    struct fg_text fields = quote ? fg_text_from(line, quote + 1) : line;
    uint64_t native = native_id(fields);
    struct fg_number decimal = fg_number_fixed(native, 0);
    threads->is_dump_to_file = fg_text_drop_prefix(&id, "#");
    fg_java_name_thread(threads, name, native ? fg_text_of(decimal.text) : id);
    if (threads->is_dump_to_file) {
        fg_text_drop_prefix(&fields, " virtual");
        threads->state = fg_java_state_named(fg_text_take_word(&fields));
    }
    parser->in_thread = true;
}

/* jstack gives no state for a mounted virtual thread. It runs, unless it waits while pinned. */
static void infer_state(enum fg_java_state *state, struct fg_text text)
{
    if (fg_text_starts(text, "- waiting to lock ") || fg_text_starts(text, "- waiting to re-lock "))
        *state = FG_JAVA_BLOCKED;
    else if (fg_text_starts(text, "at jdk.internal.misc.Unsafe.park(") ||
             fg_text_starts(text, "at java.lang.Object.wait0("))
        *state = FG_JAVA_WAITING;
    else if (*state == FG_JAVA_WAITING &&
             fg_text_starts(text, "at java.lang.VirtualThread.parkNanos("))
        *state = FG_JAVA_TIMED_WAITING;
}

/* A carrier's own frames come first, and then those of the virtual thread that they call. */
static void take_detail(struct parser *parser, struct fg_text line)
{
    struct fg_java_threads *threads = &parser->threads;
    struct fg_text text = fg_text_trim(line), frame = frame_of(line, threads->is_dump_to_file);
    if (parser->is_mounted)
        infer_state(&threads->state, text);
    if (frame.length) {
        fg_java_add_frame(threads, frame);
    } else if (fg_text_drop_prefix(&text, STATE_LABEL)) {
        threads->state = fg_java_state_named(fg_text_take_word(&text));
    } else if (fg_text_starts(text, "Mounted virtual thread ")) {
        threads->dump.part = threads->dump.frames.count;
        threads->state = FG_JAVA_RUNNABLE;
        parser->is_mounted = true;
    }
}

/* A line of the log can land within an entry, but not after the blank line that ends it. */
static bool is_past_entry(const struct parser *parser, struct fg_text line)
{
    bool has_begun = parser->threads.state || parser->threads.dump.frames.count;
    return fg_text_starts(line, "JNI global ref") ||
           (!fg_is_blank(line.data[0]) && (parser->after_blank || !has_begun));
}

/* Lines outside a thread's entry are ignored, since they may be the application's log. */
static void take_text(struct parser *parser, struct fg_text line)
{
    struct fg_text previous = fg_buffer_text(&parser->previous_line);
    if (fg_text_starts(line, DUMP_TITLE)) {
        begin_dump(parser, previous);
        if (parser->threads.clock.ticks.count)
            parser->threads.dump.profile->origin.bucket = FG_SECOND;
    } else if (is_dump_time(line, previous)) {
        begin_dump(parser, line);
    } else if (fg_text_starts(line, "Found one Java-level deadlock")) {
        end_thread(parser);
        parser->in_deadlock_report = true; /* which repeats the stacks of the threads involved */
    } else if (is_heading(line) && !parser->in_deadlock_report) {
        end_thread(parser);
        begin_thread(parser, line);
    } else if (is_past_entry(parser, line)) {
        end_thread(parser);
    } else if (parser->in_thread) {
        take_detail(parser, line);
    }
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    (void)lines;
    (void)error;
    struct parser *parser = state;
    if (line.length) {
        take_text(parser, line);
        parser->previous_line.count = 0;
        fg_buffer_add(&parser->previous_line, line);
    }
    parser->after_blank = !line.length;
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    struct parser *parser = state;
    end_thread(parser);
    fg_java_end_dump(&parser->threads);
    return fg_java_finish(&parser->threads, error);
}

static bool read_jstack(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    fg_java_prepare(input, profile);
    bool done = fg_dump_read(&parser.threads.dump, &format, input, profile, error);
    fg_java_threads_free(&parser.threads);
    fg_buffer_free(&parser.previous_line);
    return done;
}

/* The flag is set within a thread's entry. */
static enum fg_line_role classify(struct fg_census_line *line)
{
    if (!fg_is_blank(line->text.data[0])) {
        line->flag = is_heading(line->text);
        if (fg_text_starts(line->text, DUMP_TITLE))
            return FG_LINE_CERTAIN;
        return line->flag ? FG_LINE_PENDING : FG_LINE_OTHER;
    }
    if (!line->flag)
        return FG_LINE_OTHER;
    bool is_certain = is_numbered_heading(line->previous)
                          ? fg_text_ends(frame_of(line->text, true), ")")
                          : fg_text_starts(fg_text_trim(line->text), STATE_LABEL);
    return is_certain ? FG_LINE_CERTAIN : FG_LINE_FRAMING;
}

static bool probe_jstack(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_jstack_reader = {
    .name = "jstack",
    .probe = probe_jstack,
    .read = read_jstack,
    .marks_threads = true,
};
