/* bcc.c: the reader of what bcc's profile, offcputime, offwaketime and stackcount print without -f.
 * With -f they print folded stacks. */
#include "collapse/dumps/traced.h"

/* Tells what the weights are, if the line is a tool's first. */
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

/* Reads "-   name (12)", offwaketime's "target:   name 12" or stackcount's "name [12]". */
static bool parse_thread(struct fg_text line, struct thread *thread)
{
    bool is_stackcount = fg_text_starts(line, "    ") && fg_text_ends(line, "]");
    line = fg_text_trim(line);
    if (!fg_text_drop_prefix(&line, "-  ") && !fg_text_drop_prefix(&line, "target:  ") &&
        !is_stackcount)
        return false;
    thread->id = fg_text_take_last_word(&line);
    if (thread->id.length > 2 && (thread->id.data[0] == '(' || thread->id.data[0] == '['))
        thread->id = fg_text_between(thread->id.data + 1, fg_text_end(thread->id) - 1);
    thread->name = fg_text_trim(line);
    if (fg_text_ends(thread->name, "'") && fg_text_drop_prefix(&thread->name, "b'"))
        fg_text_drop_suffix(&thread->name, "'");
    return fg_dump_is_number(thread->id);
}

/* A waker's stack stands upside down on the stack that it woke, with "--" between. */
static bool take_waker_line(struct fg_dump *dump, struct fg_text text)
{
    if (fg_text_drop_prefix(&text, "waker:  ")) {
        fg_text_take_last_word(&text);
        fg_dump_add_spelled(dump, fg_text_trim(text));
    } else if (fg_text_starts(text, "--  ")) {
        for (size_t i = 0; i < dump->frames.count; i++)
            fg_dump_set_kind(dump, i, FG_KIND_WAKER);
        fg_dump_add_spelled(dump, FG_TEXT("--"));
        dump->part = dump->frames.count;
        dump->previous_side = 1;
    } else {
        return false;
    }
    return true;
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
    if (is_framing(line) || take_banner(dump->profile, line) || take_waker_line(dump, text) ||
        fg_text_is(text, "--") || fg_text_is(text, "-"))
        return true;
    if (fg_dump_is_number(text)) {
        fg_traced_end_part(dump);
        return fg_dump_count_as(dump, text, error);
    }
    if (parse_thread(line, &thread))
        fg_dump_add_thread(dump, thread.name, thread.id);
    else if (text.data != line.data)
        fg_traced_add_frame(dump, text);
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

/* A count follows a thread's line, or else, from stackcount, a frame that is indented less. */
static bool probe_bcc(struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    struct thread thread;
    for (struct fg_text line, last = FG_TEXT(""); fg_lines_next(&lines, &line); last = line) {
        struct fg_text count = line;
        if (!fg_text_drop_prefix(&count, "    ") || !fg_dump_is_number(fg_text_trim(count)))
            continue;
        if (parse_thread(last, &thread) ||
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
