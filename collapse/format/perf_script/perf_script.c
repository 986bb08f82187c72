/* perf_script.c: the reader of perf script text. */
#include "base/number.h"
#include "collapse/aggregate/summary.h"
#include "collapse/format/perf_script/known_headers.h"
#include "collapse/format/perf_script/perf_chain.h"
#include "collapse/format/perf_script/perf_layout.h"
#include "collapse/format/perf_script/sched_switch.h"
#include "collapse/format/text/chunks.h"
#include "collapse/format/text/messages.h"
#include "symbol/unnamed.h"

enum state {
    BETWEEN_SAMPLES,
    IN_CHAIN,
    AFTER_ONE_LINE, /* the header had a frame, which counts unless a call graph follows */
    IN_RECORD,      /* the indented lines of a record that is no sample */
};

struct parser {
    struct fg_perf_layout layout;
    struct fg_aggregator aggregator;
    struct fg_known_headers headers;
    struct fg_perf_chain chain;
    enum state state;
    bool interrupted;       /* by a message, whose blank lines do not end the sample */
    struct fg_event sample; /* its strings may dangle */
    fg_stack_id base;
    struct fg_buffer rejoined;
};

static void end_sample(struct parser *parser)
{
    if ((parser->state == IN_CHAIN || parser->state == AFTER_ONE_LINE) &&
        parser->base != FG_NO_STACK) {
        if (parser->state == IN_CHAIN && parser->chain.lines.count)
            parser->sample.fields |= FG_HAS_CHAIN;
        struct fg_stacks *stacks = &parser->aggregator.sums.profile->stacks;
        fg_stack_id stack = fg_perf_chain_build(&parser->chain, stacks, parser->base);
        fg_aggregator_add(&parser->aggregator, &parser->sample, stack);
    }
    fg_perf_chain_clear(&parser->chain);
    parser->state = BETWEEN_SAMPLES;
}

static void begin_sample(struct parser *parser, const struct fg_event *sample)
{
    end_sample(parser);
    parser->sample = *sample;
    parser->sample.count = 1;
    parser->base = fg_aggregator_admit(&parser->aggregator, &parser->sample);
    parser->state = IN_CHAIN;
}

/* Parses a PERF_RECORD_ line into an event. Returns false for record types that are not used. */
static bool parse_record(struct fg_text payload, struct fg_event *event)
{
    struct fg_text name = fg_text_take_word(&payload);
    if (fg_text_starts(name, "PERF_RECORD_SWITCH")) {
        bool is_out = fg_text_is(fg_text_take_word(&payload), "OUT");
        event->kind = is_out ? FG_EVENT_SWITCH_OUT : FG_EVENT_SWITCH_IN;
        if (fg_text_is(fg_text_take_word(&payload), "preempt"))
            event->prev_state = FG_STATE_PREEMPTED;
    } else if (fg_text_is(name, "PERF_RECORD_LOST")) {
        event->kind = FG_EVENT_LOST;
    } else if (fg_text_starts(name, "PERF_RECORD_EXIT")) {
        event->kind = FG_EVENT_EXIT;
    } else if (fg_text_is(name, "PERF_RECORD_COMM") && fg_text_find(payload, "exec:")) {
        event->kind = FG_EVENT_EXEC;
    } else if (fg_text_drop_prefix(&name, "PERF_RECORD_FORK(")) {
        uint64_t child;
        fg_text_take_until(&name, ':');
        if (!fg_text_to_decimal(fg_text_take_until(&name, ')'), &child))
            return false;
        event->kind = FG_EVENT_FORK;
        event->tid = (int32_t)child;
    }
    return event->kind != FG_EVENT_SAMPLE;
}

static void take_record(struct parser *parser, const struct fg_perf_header *header)
{
    end_sample(parser);
    parser->state = IN_RECORD;
    struct fg_event event = header->sample;
    if (!parse_record(header->payload, &event))
        return;
    if (event.kind == FG_EVENT_SWITCH_OUT || event.kind == FG_EVENT_SWITCH_IN)
        fg_sums_see_event(&parser->aggregator.sums, &event);
    fg_aggregator_take(&parser->aggregator, &event);
}

static void take_header(struct parser *parser, const struct fg_perf_header *header)
{
    if (header->is_record) {
        take_record(parser, header);
        return;
    }
    struct fg_event sample = header->sample;
    if (parser->aggregator.measures_waits)
        fg_parse_sched_switch(&sample, header->payload);
    begin_sample(parser, &sample);
    struct fg_perf_frame frame;
    struct fg_text text = header->frame;
    const char *trailer = fg_text_ends(text, ")") ? NULL : fg_perf_find_trailer(text);
    if (trailer)
        text = fg_text_trim_end(fg_text_before(text, trailer));
    if (!text.length)
        return;
    if (fg_perf_chain_add_known(&parser->chain, text)) {
        parser->state = AFTER_ONE_LINE;
    } else if (fg_perf_frame_parse(text, &frame)) {
        fg_perf_chain_add_frame(&parser->chain, text, &frame);
        parser->state = AFTER_ONE_LINE;
    }
}

/* Returns false for a frame that belongs to no sample. */
static bool take_frame(struct parser *parser, struct fg_text line,
                       const struct fg_perf_frame *frame)
{
    const struct fg_perf_layout *layout = &parser->layout;
    if (layout->headerless && (parser->state != IN_CHAIN || layout->one_line))
        begin_sample(parser, &(struct fg_event){.comm = FG_TEXT(""), .name = FG_TEXT("")});
    else if (parser->state == AFTER_ONE_LINE)
        fg_perf_chain_clear(&parser->chain); /* What the header had was a data address. */
    else if (parser->state != IN_CHAIN)
        return false;
    fg_perf_chain_add_frame(&parser->chain, line, frame);
    parser->state = layout->headerless && layout->one_line ? AFTER_ONE_LINE : IN_CHAIN;
    return true;
}

/* Returns whether the line was understood. */
static bool take_line(struct parser *parser, struct fg_text line, struct fg_text following)
{
    struct fg_perf_header header;
    struct fg_perf_frame frame;
    struct fg_text position;
    bool inlined;
    if (parser->chain.lines.count && fg_perf_source_line_parse(line, &position, &inlined) &&
        line.data[1] == ' ' && line.data[2] != ' ' && !fg_text_find(line, ": ")) {
        fg_perf_chain_add_source_line(&parser->chain, line, position, inlined);
    } else if (fg_perf_layout_header(&parser->layout, line, following, &header)) {
        fg_known_headers_add(&parser->headers, line, &header);
        take_header(parser, &header);
    } else if (parser->state == IN_RECORD && fg_is_blank(line.data[0])) {
        return true;
    } else if (fg_perf_layout_frame(&parser->layout, line, &frame)) {
        return take_frame(parser, line, &frame);
    } else {
        /* A bar starts the source code of -F +srccode. */
        return line.data[0] == '#' || line.data[0] == '|' || fg_perf_find_trailer(line);
    }
    return true;
}

/* Rejoins a line that was interrupted by the perf message at `message`. */
static struct fg_text rejoin_line(struct parser *parser, struct fg_lines *lines,
                                  struct fg_text line, const char *message)
{
    parser->rejoined.count = 0;
    while (message) {
        fg_buffer_add(&parser->rejoined, fg_text_before(line, message));
        fg_lines_skip(lines, fg_text_from(line, message));
        /* perf leaves a blank line after the exclamations that follow "Warning:". */
        if (message == line.data && fg_text_ends(line, "!") && !fg_lines_peek(lines).length)
            fg_lines_next(lines, &line);
        if (!fg_lines_next(lines, &line))
            line.length = 0;
        message = fg_message_find(line);
    }
    fg_buffer_add(&parser->rejoined, line);
    return fg_text_trim_end(fg_buffer_text(&parser->rejoined));
}

/* Finds a perf message in the line. A thread name can look like the start of one. */
static const char *find_message(const struct parser *parser, struct fg_text line)
{
    bool is_plain_header =
        fg_text_ends(line, ":") && !fg_text_ends(line, "Warning:") && !fg_text_ends(line, "Error:");
    const char *message = is_plain_header ? NULL : fg_message_find(line);
    return message == line.data && fg_perf_layout_is_sample(&parser->layout, line) ? NULL : message;
}

static void parse_line(struct parser *parser, struct fg_lines *lines, struct fg_text line)
{
    if (!line.length) {
        if (!parser->interrupted)
            end_sample(parser);
        return;
    }
    const struct fg_event *sample = fg_known_headers_find(&parser->headers, line);
    if (sample) {
        begin_sample(parser, sample);
        parser->interrupted = false;
        return;
    }
    fg_text_drop_prefix(&line, FG_BYTE_ORDER_MARK); /* where files were joined */
    const char *message = find_message(parser, line);
    bool is_message = message == line.data;
    if (message && !is_message)
        line = rejoin_line(parser, lines, line, message);
    parser->interrupted = is_message || (line.length && !take_line(parser, line, lines->rest));
    if (parser->interrupted)
        fg_lines_skip(lines, line);
    /* Without headers, a blank line is all that ends a sample. */
    parser->interrupted &= !parser->layout.headerless;
}

static bool parse_chunk(void *state, struct fg_lines *lines, struct fg_error *error)
{
    struct parser *parser = state;
    for (struct fg_text line; fg_lines_next(lines, &line);) {
        parse_line(parser, lines, line);
        if (parser->state == IN_CHAIN && fg_perf_chain_take_known(&parser->chain, lines))
            parser->interrupted = false;
        if (parser->chain.lines.count > FG_DEPTH_LIMIT)
            return fg_fail(error, FG_TOO_DEEP);
    }
    end_sample(parser);
    return true;
}

static size_t cut_chunk(const void *state, struct fg_text lines)
{
    const struct parser *parser = state;
    return fg_perf_layout_last_sample(&parser->layout, lines);
}

static void *fork_parser(const void *state, struct fg_profile *profile)
{
    const struct parser *first = state;
    const struct fg_symbol_options *naming = first->chain.builder.options;
    if (!fg_aggregator_is_settled(&first->aggregator) || naming->expand_inlines)
        return NULL;
    struct parser *parser = FG_NEW(struct parser, 1);
    parser->layout = first->layout;
    fg_aggregator_fork(&parser->aggregator, &first->aggregator, profile);
    fg_perf_chain_init(&parser->chain, &profile->frames, naming);
    return parser;
}

static void free_parser(struct parser *parser)
{
    fg_aggregator_free(&parser->aggregator);
    fg_known_headers_free(&parser->headers);
    fg_perf_chain_free(&parser->chain);
    fg_buffer_free(&parser->rejoined);
    free(parser);
}

static void join_parser(void *state, void *other_state, const fg_stack_id *stacks)
{
    (void)stacks;
    struct parser *first = state, *other = other_state;
    fg_aggregator_join(&first->aggregator, &other->aggregator);
    first->chain.cut_count += other->chain.cut_count;
    first->chain.saw_source_lines |= other->chain.saw_source_lines;
    free_parser(other);
}

/* Takes what perf script --header says of the recording. */
static void read_comments(struct fg_text head, struct fg_origin *origin)
{
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line; fg_lines_next(&lines, &line) && fg_text_starts(line, "#");) {
        if (!origin->host && fg_text_drop_prefix(&line, "# hostname : "))
            origin->host = fg_text_copy(line);
        const char *dashes = fg_text_find(line, " -- ");
        if (!origin->command && fg_text_starts(line, "# cmdline : ") && dashes)
            origin->command = fg_text_copy(fg_text_from(line, dashes + 4));
    }
}

static void note_quality(const struct parser *parser, struct fg_profile *profile)
{
    const struct fg_perf_chain *chain = &parser->chain;
    if (chain->cut_count)
        fg_profile_note(profile, FG_WARNING,
                        "perf could not follow %s of the stacks to their root; "
                        "copy more of each with perf record --call-graph dwarf,65528",
                        fg_number_share(chain->cut_count, profile->columns[FG_SAMPLES].total).text);
    fg_note_unnamed(profile, NULL, NULL);
    const struct fg_symbol_options *naming = chain->builder.options;
    if (naming->source_lines && !naming->expand_inlines && !chain->saw_source_lines)
        fg_profile_note(profile, FG_HINT,
                        "the text has no source lines for --srcline; "
                        "print them with perf script -F +srcline, or use the perf.data");
}

static bool read_perf_script(struct fg_input *input, struct fg_profile *profile,
                             struct fg_error *error)
{
    static const struct fg_chunk_format format = {
        .cut = cut_chunk, .parse = parse_chunk, .fork = fork_parser, .join = join_parser};
    if (input->options->weight_field)
        return fg_fail(error, "--weight needs the perf.data, and not its text");
    struct parser *parser = FG_NEW(struct parser, 1);
    fg_perf_layout_learn(&parser->layout, input->head);
    read_comments(input->head, &profile->origin);
    fg_aggregator_init(&parser->aggregator, profile, input->options, parser->layout.has_switches);
    fg_perf_chain_init(&parser->chain, &profile->frames, &input->options->naming);
    bool done = fg_chunks_parse(input, &format, parser, profile, error) &&
                fg_aggregator_summarize(&parser->aggregator, profile, NULL, error);
    if (done)
        note_quality(parser, profile);
    free_parser(parser);
    return done;
}

static bool probe_perf_script(struct fg_text head)
{
    struct fg_perf_layout layout;
    return fg_perf_layout_learn(&layout, head);
}

const struct fg_reader fg_perf_script_reader = {
    .name = "perf-script",
    .probe = probe_perf_script,
    .read = read_perf_script,
    .has_samples = true,
};
