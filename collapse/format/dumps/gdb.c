/* gdb.c: the reader of gdb's backtraces, from bt or thread apply all bt. Each is one sample. Other
 * output, such as local variables and source lines, is ignored. */
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/dump.h"
#include "profile/timeline.h"

#define SIGNAL_FRAME "<signal handler called>"

struct parser {
    struct fg_dump dump;
    struct fg_buffer wrapped; /* a frame's line, which may continue */
    bool has_heading;         /* the current backtrace has a "Thread" line */
    bool after_signal;
    uint64_t last_number; /* of a frame */
};

struct frame_line {
    uint64_t number, address;
    bool has_address, has_arguments;
    struct fg_text function, location, library;
};

/* A name can have parentheses too, as in "f<void (int)>", but not with "name=" in them. */
static bool starts_arguments(struct fg_text text)
{
    if (fg_text_drop_prefix(&text, ")") || fg_text_drop_prefix(&text, "...)"))
        return !text.length || fg_text_starts(text, " at ") || fg_text_starts(text, " from ");
    size_t length = 0;
    while (length < text.length && !strchr(" ,()<>=", text.data[length]))
        length++;
    return length == text.length || text.data[length] == '=';
}

static struct fg_text take_function(struct fg_text *line)
{
    const char *open;
    struct fg_text rest = *line;
    while ((open = fg_text_find(rest, " ("))) {
        rest = fg_text_from(rest, open + 2);
        if (starts_arguments(rest))
            break;
    }
    struct fg_text function = open ? fg_text_before(*line, open) : *line;
    *line = fg_text_from(*line, fg_text_end(function));
    return function;
}

/* The line is "#2  0x7f7d in function (arguments) at file:line", or ends "from library". The
 * number is padded to two digits. */
static bool parse_frame(struct fg_text line, struct frame_line *frame)
{
    if (!fg_text_drop_prefix(&line, "#") ||
        !fg_text_to_decimal(fg_text_take_until(&line, ' '), &frame->number) ||
        fg_text_starts(line, " ") != (frame->number < 10))
        return false;
    line = fg_text_trim(line);
    frame->address = 0;
    frame->has_address = fg_text_drop_prefix(&line, "0x");
    if (frame->has_address && !(fg_text_to_hex(fg_text_take_word(&line), &frame->address) &&
                                fg_text_drop_prefix(&line, " in ")))
        return false;
    frame->function = take_function(&line);
    frame->has_arguments = line.length;
    struct fg_text last = fg_text_take_last_word(&line);
    frame->location = fg_text_ends(line, ") at ") ? last : FG_TEXT("");
    frame->library = fg_text_ends(line, ") from ") ? last : FG_TEXT("");
    return frame->function.length;
}

static bool is_heading(struct fg_text line)
{
    return fg_text_drop_prefix(&line, "Thread ") && line.length && fg_is_digit(line.data[0]) &&
           fg_text_ends(line, "):");
}

/* The line is like: Thread 3 (Thread 0x7f7d (LWP 25817) "name"): */
static void take_heading(struct parser *parser, struct fg_text line)
{
    const char *label = fg_text_find(line, "LWP ");
    struct fg_text id = FG_TEXT(""), rest = line;
    if (!label)
        label = fg_text_find(line, "process ");
    if (label && parser->dump.options->group_by == FG_GROUP_TID) {
        id = fg_text_from(line, label);
        fg_text_take_word(&id);
        id = fg_text_take_word(&id);
        id = fg_text_take_until(&id, ')');
    }
    fg_text_take_until(&rest, '"');
    const char *quote = fg_text_last(rest, '"');
    fg_dump_add_thread(&parser->dump, fg_text_before(rest, quote ? quote : rest.data), id);
    parser->has_heading = true;
}

/* On opening a core file gdb shows the top frame, which the backtrace after it repeats. */
static void end_backtrace(struct parser *parser, bool another_follows)
{
    struct fg_dump *dump = &parser->dump;
    bool is_preview = another_follows && !parser->has_heading && dump->frames.count == 1;
    if (dump->frames.count && !is_preview) {
        fg_stack_id stack = fg_dump_count(dump, 1);
        if (fg_wants_timeline(dump->options, false))
            fg_timeline_add(dump->profile, 0, stack, 1);
    }
    fg_dump_drop_stack(dump);
    parser->has_heading = false;
}

static void add_frame(struct parser *parser, const struct frame_line *frame)
{
    struct fg_dump *dump = &parser->dump;
    if (frame->number == 0 && dump->frames.count)
        end_backtrace(parser, true);
    /* A frame that shares its address with the one before has that one inlined into it. */
    bool is_signal = fg_text_is(frame->function, SIGNAL_FRAME);
    if (dump->frames.count && !frame->has_address && !is_signal && !parser->after_signal)
        fg_dump_set_kind(dump, dump->frames.count - 1, FG_KIND_INLINED);
    parser->after_signal = is_signal;
    parser->last_number = frame->number;
    if (fg_text_is(frame->function, "??"))
        fg_vector_push(&dump->frames, fg_frame_builder_unnamed(&dump->builder, frame->library,
                                                               FG_KIND_NATIVE, frame->address));
    else
        fg_dump_add_symbol(dump, frame->function, frame->library, FG_KIND_NATIVE);
    fg_dump_locate(dump, frame->location);
}

static void end_frame(struct parser *parser)
{
    struct frame_line frame;
    if (parse_frame(fg_buffer_text(&parser->wrapped), &frame))
        add_frame(parser, &frame);
    parser->wrapped.count = 0;
}

/* On a terminal gdb wraps a frame's line. Local variables are indented further. */
static bool continues_frame(struct fg_text line)
{
    return fg_text_starts(line, "   ") && !fg_text_starts(line, "     ");
}

/* Commands such as `up` print a frame that the backtrace already had. */
static bool is_in_order(const struct parser *parser, uint64_t number)
{
    return !number || (parser->dump.frames.count && number > parser->last_number);
}

static bool cuts_backtrace(struct fg_text line)
{
    return fg_text_starts(line, "(More stack frames follow") ||
           fg_text_starts(line, "Backtrace stopped: ");
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct frame_line frame;
    if (parser->wrapped.count && continues_frame(line)) {
        if (fg_vector_last(&parser->wrapped) != '(')
            fg_vector_push(&parser->wrapped, ' ');
        fg_buffer_add(&parser->wrapped, fg_text_trim(line));
        return parser->wrapped.count <= FG_SAMPLE_SIZE_LIMIT ||
               fg_fail(error, "a frame is longer than the limit of %d MiB",
                       FG_SAMPLE_SIZE_LIMIT >> 20);
    }
    end_frame(parser);
    fg_text_drop_prefix(&line, "(gdb) ");
    if (parse_frame(line, &frame) && is_in_order(parser, frame.number)) {
        fg_buffer_add(&parser->wrapped, line);
    } else if (is_heading(line)) {
        end_backtrace(parser, true);
        take_heading(parser, line);
    } else if (cuts_backtrace(line) && parser->dump.frames.count) {
        fg_dump_add_spelled(&parser->dump, FG_TEXT(FG_TRUNCATED));
    } else if (line.length > 1 && line.data[0] == '#' && fg_is_digit(line.data[1])) {
        fg_lines_skip(lines, line);
    }
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    struct parser *parser = state;
    end_frame(parser);
    end_backtrace(parser, false);
    return !fg_profile_is_empty(parser->dump.profile) ||
           fg_fail(error, "it has no backtrace; run gdb with -ex 'thread apply all bt'");
}

static bool read_gdb(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    fg_dump_count_threads(profile);
    if (input->options->group_by == FG_GROUP_TID)
        input->unmet.group_by = FG_GROUP_COMM;
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    fg_buffer_free(&parser.wrapped);
    return done;
}

/* Other tools number their frames too, but print no arguments. */
static enum fg_line_role classify(struct fg_census_line *line)
{
    struct frame_line frame;
    fg_text_drop_prefix(&line->text, "(gdb) ");
    if (!parse_frame(line->text, &frame))
        return is_heading(line->text) ? FG_LINE_FRAMING : FG_LINE_OTHER;
    bool has_arguments = frame.has_arguments || fg_text_starts(line->next, "    (");
    return frame.number == 0 && has_arguments ? FG_LINE_CERTAIN : FG_LINE_FRAMING;
}

static bool probe_gdb(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_gdb_reader = {
    .name = "gdb",
    .probe = probe_gdb,
    .read = read_gdb,
    .marks_threads = true,
};
