/* bcc.c: the reader of what bcc's profile, offcputime, offwaketime, wakeuptime and stackcount print
 * without -f. With -f they print folded stacks. */
#include "collapse/format/dumps/traced.h"

/* If the line is a tool's banner, sets the unit and the event from it. */
static bool take_banner(struct fg_profile *profile, struct fg_text line)
{
    if (fg_text_starts(line, "Sampling at ")) {
        profile->unit = FG_UNIT_SAMPLES;
    } else if (!fg_text_starts(line, "Tracing ")) {
        return false;
    } else if (fg_text_find(line, " time (us) ")) {
        fg_dump_set_time_unit(profile, FG_TEXT("us"));
        profile->origin.waits = true;
    } else if (fg_text_find(line, " functions for ") && !profile->origin.event) {
        profile->unit = FG_UNIT_EVENTS;
        profile->origin.event = fg_format("calls");
    }
    return true;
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

static void set_kind_so_far(struct fg_dump *dump, enum fg_kind kind)
{
    for (size_t i = dump->part; i < dump->frames.count; i++)
        fg_dump_set_kind(dump, i, kind);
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
    return !line.length || fg_text_is(line, "Detaching...") ||
           (line.length == 8 && line.data[2] == ':' && line.data[5] == ':');
}

static bool take_line(void *parser, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct fg_dump *dump = parser;
    struct fg_text text = fg_text_trim(line);
    struct thread thread;
    if (is_framing(line) || take_banner(dump->profile, line) || take_divider(dump, text))
        return true;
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
        fg_lines_skip(lines, line);
    return true;
}

static bool read_bcc(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line};
    if (input->options->group_by == FG_GROUP_PID || input->options->group_by == FG_GROUP_TID)
        input->unmet.group_by = FG_GROUP_COMM;
    return fg_dump_read(&(struct fg_dump){0}, &format, input, profile, error);
}

/* A count follows a thread's line, or else a frame that is indented less. Old versions of
 * offcputime print a thread like a frame, and are recognised by their banner. */
static bool probe_bcc(struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    struct thread thread;
    bool is_offcputime = fg_text_starts(head, "Tracing off-CPU time (us) ");
    for (struct fg_text line, last = FG_TEXT(""); fg_lines_next(&lines, &line); last = line) {
        struct fg_text count = line;
        bool is_indented = fg_text_drop_prefix(&count, "    ") || fg_text_starts(count, "\t");
        if (!is_indented || !fg_dump_is_number(fg_text_trim(count)))
            continue;
        if (is_offcputime || parse_thread(last, &thread) ||
            (fg_dump_is_number(count) && fg_text_drop_prefix(&last, "  ") && last.data[0] != ' '))
            return true;
    }
    return false;
}

const struct fg_reader fg_bcc_reader = {
    .name = "bcc",
    .probe = probe_bcc,
    .read = read_bcc,
    .has_signature = true,
    .marks_threads = true,
};
