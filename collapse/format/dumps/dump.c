#include "collapse/format/dumps/dump.h"

#include "base/number.h"
#include "collapse/aggregate/threads.h"
#include "collapse/format/text/chunks.h"
#include "collapse/format/text/messages.h"
#include "symbol/unnamed.h"

struct reading {
    struct fg_dump *dump;
    const struct fg_dump_format *format;
    struct fg_buffer plain;
};

/* Output that was saved from a terminal has its colours, as in "\033[33mmain\033[m". */
static struct fg_text without_colors(struct fg_text line, struct fg_buffer *plain)
{
    if (!fg_text_first(line, '\033'))
        return line;
    plain->count = 0;
    for (const char *escape; (escape = fg_text_find(line, "\033["));) {
        fg_buffer_add(plain, fg_text_before(line, escape));
        const char *end = escape + 2;
        while (end < fg_text_end(line) && *end++ < '@')
            ;
        line = fg_text_from(line, end);
    }
    fg_buffer_add(plain, line);
    return fg_text_trim_end(fg_buffer_text(plain));
}

struct fg_text fg_dump_plain_line(struct fg_text line, struct fg_buffer *plain)
{
    line = without_colors(line, plain);
    fg_text_drop_prefix(&line, FG_BYTE_ORDER_MARK); /* from concatenated files */
    fg_text_drop_prefix(&line, "^C");               /* as a terminal echoed it */
    return line;
}

static bool is_too_deep(const struct fg_dump *dump)
{
    return dump->frames.count + dump->labels.count > FG_DEPTH_LIMIT;
}

bool fg_dump_check_depth(const struct fg_dump *dump, struct fg_error *error)
{
    return !(dump->was_too_deep || is_too_deep(dump)) || fg_fail(error, FG_TOO_DEEP);
}

static bool parse_chunk(void *state, struct fg_lines *lines, struct fg_error *error)
{
    struct reading *reading = state;
    for (struct fg_text line; fg_lines_next(lines, &line);) {
        line = fg_dump_plain_line(line, &reading->plain);
        if (!reading->format->take_line(reading->dump, lines, line, error) ||
            !fg_dump_check_depth(reading->dump, error))
            return false;
    }
    return true;
}

static bool check(const struct fg_dump *dump, struct fg_error *error)
{
    enum { MANY_ADDRESSES = 3 }; /* warn at one frame in this many */
    struct fg_profile *profile = dump->profile;
    if (!fg_dump_check_depth(dump, error))
        return false;
    if (dump->uncounted)
        fg_profile_note(profile, FG_WARNING, "left out %s stack%s without a count",
                        fg_number_grouped(dump->uncounted).text, fg_plural(dump->uncounted));
    if (dump->frames.count)
        fg_profile_note(profile, FG_WARNING,
                        "it ends within a stack, which is left out; let the tracer finish");
    if (dump->address_count * MANY_ADDRESSES > dump->frame_count && !profile->measurements.count)
        fg_profile_note(profile, FG_HINT,
                        "%s of the frames are bare addresses; a tracer has names for a program "
                        "only while it runs, so stop the tracer first",
                        fg_number_share(dump->address_count, dump->frame_count).text);
    return !fg_profile_is_empty(profile) || profile->measurements.count ||
           fg_fail(error, "it has no stack with a count above 0; trace a busier or a longer run");
}

void fg_dump_open(struct fg_dump *dump, struct fg_input *input, struct fg_profile *profile)
{
    dump->profile = profile;
    dump->options = input->options;
    dump->builder = (struct fg_frame_builder){&profile->frames, &input->options->naming};
    /* No label will be added, unless --comm needs the first, so there is no root to drop. */
    if (input->options->group_by == FG_GROUP_NONE && !input->options->comm)
        input->unmet.group_by = FG_GROUP_COMM;
}

void fg_dump_close(struct fg_dump *dump)
{
    fg_frame_builder_free(&dump->builder);
    free(dump->named.items);
    free(dump->frames.items);
    free(dump->labels.items);
}

bool fg_dump_read(struct fg_dump *dump, const struct fg_dump_format *format, struct fg_input *input,
                  struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_chunk_format chunks = {.parse = parse_chunk};
    struct reading reading = {dump, format};
    fg_dump_open(dump, input, profile);
    bool done = fg_chunks_parse(input, &chunks, &reading, profile, error) &&
                (!format->finish || format->finish(dump, error)) && check(dump, error);
    fg_dump_close(dump);
    fg_buffer_free(&reading.plain);
    return done;
}

void fg_dump_add_symbol(struct fg_dump *dump, struct fg_text symbol, struct fg_text module,
                        enum fg_kind kind)
{
    fg_frame_builder_add(&dump->builder, symbol, module, kind, &dump->named);
    while (dump->named.count)
        fg_vector_push(&dump->frames, dump->named.items[--dump->named.count]);
}

void fg_dump_add_spelled(struct fg_dump *dump, struct fg_text spelling)
{
    struct fg_buffer *name = &dump->builder.name;
    name->count = 0;
    fg_add_foldable(name, spelling);
    fg_vector_push(&dump->frames,
                   fg_frames_add_spelled(dump->builder.frames, fg_buffer_text(name)));
}

void fg_dump_locate(struct fg_dump *dump, struct fg_text location)
{
    fg_frame_id *frame = &fg_vector_last(&dump->frames);
    if (dump->options->naming.source_lines && location.length)
        *frame = fg_frames_at_position(dump->builder.frames, *frame, fg_text_basename(location));
}

void fg_dump_set_kind(struct fg_dump *dump, size_t index, enum fg_kind kind)
{
    struct fg_frame frame = fg_frames_get(dump->builder.frames, dump->frames.items[index]);
    frame.kind = (uint8_t)kind;
    dump->frames.items[index] = fg_frames_intern(dump->builder.frames, frame);
}

static void reverse(fg_frame_id *frames, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        fg_frame_id other = frames[count - 1 - i];
        frames[count - 1 - i] = frames[i];
        frames[i] = other;
    }
}

void fg_dump_move_part_to_leaf(struct fg_dump *dump)
{
    if (!dump->part)
        return;
    size_t length = dump->frames.count - dump->part;
    reverse(dump->frames.items, dump->frames.count);
    reverse(dump->frames.items, length);
    reverse(dump->frames.items + length, dump->part);
}

void fg_dump_add_label(struct fg_dump *dump, struct fg_text label)
{
    struct fg_buffer *name = &dump->builder.name;
    fg_spell_thread(name, label);
    if (name->count)
        fg_vector_push(&dump->labels, fg_frames_add(dump->builder.frames, fg_buffer_text(name),
                                                    FG_TEXT(""), FG_KIND_THREAD, 0));
}

void fg_dump_add_thread(struct fg_dump *dump, struct fg_text name, struct fg_text id)
{
    enum fg_group group = dump->options->group_by;
    if (!id.length || (group != FG_GROUP_PID && group != FG_GROUP_TID)) {
        fg_dump_add_label(dump, name);
        return;
    }
    char *label = fg_format("%.*s%s%.*s", FG_PRINTED(name), name.length ? "-" : "", FG_PRINTED(id));
    fg_dump_add_label(dump, fg_text_of(label));
    free(label);
}

static fg_stack_id stack_of_labels(struct fg_dump *dump)
{
    struct fg_profile *profile = dump->profile;
    size_t room = dump->options->group_by == FG_GROUP_NONE ? !!dump->options->comm : SIZE_MAX;
    fg_stack_id stack = FG_ROOT_STACK;
    for (int numbers = false; numbers <= true; numbers++) {
        for (size_t i = 0; i < dump->labels.count && room; i++) {
            fg_frame_id label = dump->labels.items[i];
            if (fg_dump_is_number(fg_frames_name(&profile->frames, label)) != numbers)
                continue;
            stack = fg_stacks_child(&profile->stacks, stack, label);
            room--;
        }
    }
    return stack;
}

fg_stack_id fg_dump_take_stack(struct fg_dump *dump)
{
    if (is_too_deep(dump)) {
        dump->was_too_deep = true;
        fg_dump_drop_stack(dump);
    }
    fg_stack_id stack = stack_of_labels(dump);
    for (size_t i = dump->frames.count; i--;)
        stack = fg_stacks_child(&dump->profile->stacks, stack, dump->frames.items[i]);
    fg_dump_drop_stack(dump);
    return fg_stack_or_unknown(dump->profile, stack);
}

void fg_dump_drop_stack(struct fg_dump *dump)
{
    dump->frames.count = dump->labels.count = dump->part = 0;
}

void fg_dump_abandon_stack(struct fg_dump *dump)
{
    dump->uncounted += dump->frames.count > 0;
    fg_dump_drop_stack(dump);
}

void fg_dump_skip_line(struct fg_dump *dump, struct fg_lines *lines, struct fg_text line)
{
    fg_lines_skip(lines, line);
    if (!fg_message_find(line))
        fg_dump_abandon_stack(dump);
}

fg_stack_id fg_dump_count(struct fg_dump *dump, uint64_t weight)
{
    struct fg_profile *profile = dump->profile;
    fg_stack_id stack = fg_dump_take_stack(dump);
    fg_column_add(&profile->columns[FG_WEIGHTS], stack, weight);
    if (profile->unit == FG_UNIT_SAMPLES)
        fg_column_add(&profile->columns[FG_SAMPLES], stack, weight);
    return stack;
}

bool fg_dump_is_number(struct fg_text word)
{
    fg_text_drop_prefix(&word, "-");
    for (size_t i = 0; i < word.length; i++) {
        if (!fg_is_digit(word.data[i]))
            return false;
    }
    return word.length;
}

bool fg_dump_to_weight(struct fg_text word, uint64_t *weight, struct fg_error *error)
{
    if (fg_text_to_decimal(word, weight))
        return true;
    word.length = FG_MIN(word.length, 40);
    return fg_fail(error, "the value %.*s %s", FG_PRINTED(word),
                   fg_text_starts(word, "-")
                       ? "is negative and cannot be drawn; sum gains and losses separately"
                       : "does not fit in 64 bits; use a larger unit");
}

bool fg_dump_count_as(struct fg_dump *dump, struct fg_text word, struct fg_error *error)
{
    uint64_t weight;
    if (!fg_dump_to_weight(word, &weight, error))
        return false;
    fg_dump_count(dump, weight);
    return true;
}

/* The numbers stay as they were printed, so that folded text agrees with the tracer's own. */
void fg_dump_set_time_unit(struct fg_profile *profile, struct fg_text unit)
{
    static const char *const names[] = {"microseconds", "milliseconds", "seconds"};
    profile->unit = FG_UNIT_NANOSECONDS;
    for (size_t i = 0; i < FG_COUNT(names); i++) {
        if (fg_time_unit(unit) != fg_time_unit(fg_text_of(names[i])))
            continue;
        profile->unit = FG_UNIT_EVENTS;
        free(profile->origin.event);
        profile->origin.event = fg_format("%s", names[i]);
    }
}

void fg_dump_count_threads(struct fg_profile *profile)
{
    profile->unit = FG_UNIT_SAMPLES;
    profile->origin.event = fg_format("threads");
}
