/* bcc.c: the reader of what bcc's profile, offcputime, offwaketime, wakeuptime and stackcount print
 * without -f. With -f they print folded stacks. */
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/clock.h"
#include "collapse/format/dumps/traced.h"

static bool is_banner(struct fg_text line)
{
    return fg_text_starts(line, "Sampling at ") || fg_text_starts(line, "Tracing ");
}

/* Sets the unit and the event. Runs may be concatenated, but only if they count the same thing. */
static bool take_banner(struct fg_dump *dump, struct fg_text line, struct fg_error *error)
{
    struct fg_profile *profile = dump->profile;
    enum fg_unit unit = profile->unit;
    bool waits = profile->origin.waits;
    fg_dump_abandon_stack(dump);
    profile->origin.waits = fg_text_find(line, " time (us) ");
    if (fg_text_starts(line, "Sampling at ")) {
        profile->unit = FG_UNIT_SAMPLES;
    } else if (profile->origin.waits) {
        fg_dump_set_time_unit(profile, FG_TEXT("us"));
    } else if (fg_text_find(line, " functions for ") && !profile->origin.event) {
        profile->unit = FG_UNIT_EVENTS;
        profile->origin.event = fg_format("calls");
    }
    return unit == FG_UNIT_UNKNOWN || (unit == profile->unit && waits == profile->origin.waits) ||
           fg_fail(error, "another tool's output starts here, in another unit; "
                          "draw them separately");
}

struct thread {
    struct fg_text name, id;
};

/* Reads "name (12)", "name [12]", "name 12" or "name". */
static struct thread split_thread(struct fg_text text)
{
    struct thread thread = {.name = text};
    thread.id = fg_text_take_last_word(&thread.name);
    if (thread.id.length > 2 && (thread.id.data[0] == '(' || thread.id.data[0] == '['))
        thread.id = fg_text_between(thread.id.data + 1, fg_text_end(thread.id) - 1);
    if (!fg_dump_is_number(thread.id))
        thread = (struct thread){text, FG_TEXT("")};
    thread.name = fg_traced_unquote(fg_text_trim(thread.name));
    return thread;
}

/* Reads "-   name (12)", stackcount's "name [12]", or a thread that wakes or is woken. */
static bool parse_thread(struct fg_text line, struct thread *thread)
{
    bool is_stackcount = fg_text_starts(line, "    ") && fg_text_ends(line, "]");
    line = fg_text_trim(line);
    bool has_role = fg_text_drop_prefix(&line, "target: ") || fg_text_drop_prefix(&line, "waker: ");
    if (!has_role && !fg_text_drop_prefix(&line, "-  ") && !is_stackcount)
        return false;
    *thread = split_thread(line);
    return has_role || thread->id.length;
}

/* It stops at a frame that has the kind, so that many dividers do not take quadratic time. */
static void set_kind_so_far(struct fg_dump *dump, enum fg_kind kind)
{
    for (size_t i = dump->frames.count; i-- > dump->part;) {
        if (fg_frames_get(dump->builder.frames, dump->frames.items[i]).kind == kind)
            break;
        fg_dump_set_kind(dump, i, kind);
    }
}

/* Pins the frames so far at the leaf end, so that later parts are not moved before them. */
static void pin_leaf_frames(struct fg_dump *dump)
{
    dump->part = dump->frames.count;
    dump->previous_side = 1;
}

/* A wake-up has two threads. The one printed first becomes the leaf frame. */
static void add_thread(struct fg_dump *dump, struct fg_text text, struct thread thread)
{
    bool is_waker = fg_text_starts(text, "waker: ");
    if (dump->frames.count || !(is_waker || fg_text_starts(text, "target: "))) {
        fg_dump_add_thread(dump, thread.name, thread.id);
        return;
    }
    fg_dump_add_spelled(dump, thread.name);
    if (is_waker)
        set_kind_so_far(dump, FG_KIND_WAKER);
    pin_leaf_frames(dump);
}

/* "-" or "--" separates kernel frames from user frames. A pair of them separates the waker's stack,
 * which is printed in reverse, from the stack that it woke. */
static bool take_divider(struct fg_dump *dump, struct fg_text text)
{
    struct fg_text word = fg_text_take_word(&text);
    if (!fg_text_is(word, "-") && !fg_text_is(word, "--"))
        return false;
    if (!text.length) {
        set_kind_so_far(dump, FG_KIND_KERNEL);
        return true;
    }
    if (!fg_text_equal(word, fg_text_trim(text)))
        return false;
    fg_dump_add_spelled(dump, word);
    set_kind_so_far(dump, FG_KIND_WAKER);
    pin_leaf_frames(dump);
    return true;
}

/* With -v, the tools that are built on libbpf number their frames. */
static void add_frame(struct fg_dump *dump, struct fg_text text)
{
    struct fg_text rest = text, number = fg_text_take_word(&rest);
    bool is_numbered =
        fg_text_drop_prefix(&number, "#") && fg_dump_is_number(number) && rest.length;
    fg_traced_add_frame(dump, is_numbered ? rest : text);
}

/* stackcount prints the time before each interval. */
static bool is_framing(struct fg_text line)
{
    return !line.length || fg_text_is(line, "Detaching...") || fg_clock_is_time(line);
}

static bool take_line(void *parser, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct fg_dump *dump = parser;
    struct fg_text text = fg_text_trim(line);
    struct thread thread;
    if (is_framing(line) || take_divider(dump, text))
        return true;
    if (is_banner(line))
        return take_banner(dump, line, error);
    if (fg_dump_is_number(text)) {
        fg_traced_end_part(dump);
        return fg_dump_count_as(dump, text, error);
    }
    if (parse_thread(line, &thread))
        add_thread(dump, text, thread);
    else if (text.data != line.data)
        add_frame(dump, text);
    else if (fg_text_drop_prefix(&text, "WARNING: "))
        fg_profile_note(dump->profile, FG_WARNING, "bcc says: %.*s", FG_PRINTED(text));
    else
        fg_dump_skip_line(dump, lines, line);
    return true;
}

static bool read_bcc(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line};
    if (input->options->group_by == FG_GROUP_PID || input->options->group_by == FG_GROUP_TID)
        input->unmet.group_by = FG_GROUP_COMM;
    return fg_dump_read(&(struct fg_dump){0}, &format, input, profile, error);
}

/* Without a thread, stackcount prints a frame, a count that is indented more, and a blank line. */
static bool ends_bare_stack(struct fg_census_line line)
{
    return fg_text_drop_prefix(&line.text, "    ") && fg_dump_is_number(line.text) &&
           fg_text_drop_prefix(&line.previous, "  ") && line.previous.data[0] != ' ' &&
           !line.next.length;
}

/* Old versions of offcputime print a thread like a frame. The flag is set after their banner. */
static enum fg_line_role classify(struct fg_census_line *line)
{
    struct thread thread;
    line->flag |= fg_text_starts(line->text, "Tracing off-CPU time (us) ");
    if (!fg_is_blank(line->text.data[0]))
        return is_banner(line->text) || is_framing(line->text) ? FG_LINE_FRAMING : FG_LINE_OTHER;
    if (!fg_dump_is_number(fg_text_trim(line->text)))
        return FG_LINE_PENDING;
    bool is_count = line->flag || parse_thread(line->previous, &thread) || ends_bare_stack(*line);
    return is_count ? FG_LINE_LIKELY : FG_LINE_OTHER;
}

static bool probe_bcc(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_bcc_reader = {
    .name = "bcc",
    .probe = probe_bcc,
    .read = read_bcc,
    .marks_threads = true,
};
