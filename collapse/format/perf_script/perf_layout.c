#include "collapse/format/perf_script/perf_layout.h"

#include "collapse/format/text/messages.h"
#include "process/event_name.h"

#include <ctype.h>

/* Only a header has a time or an event name. */
enum { ANCHORS = FG_HAS_TIME | FG_HAS_NAME, HEADERS_TO_LEARN_FROM = 200 };

bool fg_perf_layout_frame(const struct fg_perf_layout *layout, struct fg_text line,
                          struct fg_perf_frame *frame)
{
    if (!fg_perf_frame_parse(line, frame))
        return false;
    bool has_path = fg_text_starts(frame->module, "/") || fg_text_starts(frame->module, "[") ||
                    (frame->has_module && !frame->module.length);
    if (line.data[0] == '\t' || frame->has_offset || has_path)
        return true;
    /* Without padding, a lone number is the count of a folded stack that has no frames. */
    if (!frame->symbol.length && !frame->has_module && line.length < FG_ADDRESS_DIGITS)
        return false;
    return !layout->tabbed && (line.data[0] == ' ' || !fg_text_first(frame->symbol, ' '));
}

static bool starts_with_frame(const struct fg_perf_layout *layout, struct fg_text text)
{
    struct fg_lines lines = fg_lines_of(text);
    struct fg_perf_frame frame;
    return fg_perf_layout_frame(layout, fg_lines_peek(&lines), &frame);
}

static bool starts_with_blank_line(struct fg_text text)
{
    return !fg_text_trim(fg_text_take_until(&text, '\n')).length;
}

/* A thread name may start with '#' too, but a comment parses as a name that is too long. */
static bool is_comment(struct fg_text line, const struct fg_event *sample)
{
    return line.data[0] == '#' &&
           (sample->comm.length > FG_COMM_LENGTH || sample->comm.length < 2 ||
            fg_text_starts(line, "# =") || fg_text_find(line, " : ")) &&
           !(sample->comm.length <= FG_COMM_LENGTH && sample->fields & FG_HAS_TIME &&
             !fg_text_find(sample->comm, " : "));
}

/* Whether the line is a header regardless of the layout. */
static bool is_unmistakable(const struct fg_perf_header *header)
{
    unsigned fields = header->sample.fields;
    return header->is_record ||
           (fields & FG_HAS_TIME && fields & FG_HAS_NAME && fields & (FG_HAS_TID | FG_HAS_WEIGHT));
}

/* A frame that has lost its tab looks like a header with nothing but a name, or nothing but a
 * frame. */
static bool is_bare_frame(const struct fg_perf_layout *layout, struct fg_text line,
                          const struct fg_perf_header *header)
{
    struct fg_perf_frame frame;
    unsigned fields = header->sample.fields;
    if (fields & ANCHORS || (header->frame.length && fields) || (layout->tabbed && fields))
        return false;
    return fg_perf_layout_frame(layout, line, &frame) &&
           (!(fields & (FG_HAS_TID | FG_HAS_WEIGHT)) || frame.has_module);
}

static bool could_be_header(const struct fg_perf_layout *layout, struct fg_text line,
                            struct fg_text following, struct fg_perf_header *header)
{
    if (!line.length || line.data[0] == '\t')
        return false;
    fg_perf_header_parse(line, layout->no_ids, header);
    if (is_comment(line, &header->sample))
        return fg_text_starts(following, "\t") && starts_with_frame(layout, following);
    return !is_bare_frame(layout, line, header);
}

bool fg_perf_layout_header(const struct fg_perf_layout *layout, struct fg_text line,
                           struct fg_text following, struct fg_perf_header *header)
{
    if (!could_be_header(layout, line, following, header))
        return false;
    unsigned fields = header->sample.fields;
    if (layout->has_comms)
        header->sample.fields |= FG_HAS_COMM;
    if (is_unmistakable(header))
        return true;
    if (layout->headerless)
        return false;
    /* Events differ in whether they have a CPU and a period. */
    unsigned required = layout->fields & (ANCHORS | FG_HAS_TID);
    bool has_ids_and_event = fields & FG_HAS_TID && fields & FG_HAS_NAME;
    if ((fields & required) != required)
        return has_ids_and_event && starts_with_frame(layout, following);
    if (fields & FG_HAS_TIME || has_ids_and_event)
        return true;
    bool has_long_name = header->sample.comm.length > FG_COMM_LENGTH && !(fields & FG_HAS_TID);
    return !has_long_name && (header->frame.length || header->payload.length ||
                              starts_with_frame(layout, following) ||
                              starts_with_blank_line(following) || layout->one_line);
}

bool fg_perf_layout_is_sample(const struct fg_perf_layout *layout, struct fg_text line)
{
    struct fg_perf_header header;
    fg_perf_header_parse(line, layout->no_ids, &header);
    return header.sample.fields & FG_HAS_TIME && header.sample.comm.length <= FG_COMM_LENGTH;
}

/* The fields seen in one class of candidate headers: timed, framed or bare. */
struct evidence {
    size_t count;
    unsigned all, any;
    bool has_chains;
};

static void add_evidence(struct evidence *evidence, unsigned fields, bool has_chain)
{
    evidence->all = evidence->count++ ? evidence->all & fields : fields;
    evidence->any |= fields;
    evidence->has_chains |= has_chain;
}

struct survey {
    struct evidence timed, framed, bare;
    size_t lines, frames, blanks;
    bool has_whole_sample; /* which a log can hardly have by chance */
};

/* Any line that starts with a number, or with a word such as "def", parses as a frame. perf's have
 * a path or an offset, or an address that is high or at the right of a wide column. */
static bool is_credible_frame(const struct fg_perf_layout *layout, struct fg_text line)
{
    struct fg_perf_frame frame;
    if (!fg_perf_layout_frame(layout, line, &frame) || fg_text_first(frame.symbol, ';'))
        return false;
    if (frame.has_offset || frame.address >> 40 || fg_text_starts_any(frame.module, "/ ["))
        return true;
    if (frame.symbol.length && fg_is_digit(frame.symbol.data[0]))
        return false;
    struct fg_text rest = line;
    size_t width = (size_t)(fg_text_end(fg_text_take_word(&rest)) - line.data);
    return frame.address >> 12 &&
           (width >= FG_ADDRESS_DIGITS || line.data[0] == '\t' || frame.has_module);
}

static void survey_line(struct fg_perf_layout *layout, struct fg_text line,
                        struct fg_text following, bool after_frame, struct survey *survey)
{
    struct fg_perf_header header;
    if (!could_be_header(layout, line, following, &header))
        return;
    unsigned fields = header.sample.fields;
    /* A folded stack's count can be as wide as an address. */
    if (!(fields & ANCHORS) && header.frame.length &&
        !fg_text_first(fg_text_trim(header.frame), ' ') && !fg_is_blank(line.data[0]) &&
        !fg_text_starts(header.frame, "  "))
        return;
    layout->has_switches |= fg_text_starts(header.payload, "PERF_RECORD_SWITCH") ||
                            fg_event_is_switch(header.sample.name) ||
                            fg_event_is_wait(header.sample.name);
    struct fg_lines lines = fg_lines_of(following);
    bool has_chain = is_credible_frame(layout, fg_lines_peek(&lines));
    /* A folded stack could have a time in a name, but it would follow a semicolon. */
    bool has_name = header.sample.comm.length <= FG_COMM_LENGTH || fields & FG_HAS_TID;
    survey->has_whole_sample |=
        fields & FG_HAS_TIME && has_name &&
        (is_unmistakable(&header) || has_chain || is_credible_frame(layout, header.frame));
    if (header.is_record)
        fields |= FG_HAS_NAME | FG_HAS_TID;
    if (fields & FG_HAS_TIME && has_name &&
        (is_unmistakable(&header) || has_chain || header.frame.length || !header.payload.length))
        add_evidence(&survey->timed, fields, has_chain);
    else if (has_name && (is_credible_frame(layout, header.frame) || (has_chain && !after_frame)))
        add_evidence(&survey->framed, fields, has_chain);
    else if (fields & FG_HAS_NAME && fields & (FG_HAS_TID | FG_HAS_WEIGHT) &&
             header.sample.comm.length <= FG_COMM_LENGTH &&
             isalpha((unsigned char)header.sample.name.data[0]))
        add_evidence(&survey->bare, fields, false);
}

static void take_survey(struct fg_perf_layout *layout, struct fg_text head, struct survey *survey)
{
    struct fg_lines lines = fg_lines_of(head);
    bool in_chain = false, is_broken = false;
    for (struct fg_text line;
         survey->timed.count < HEADERS_TO_LEARN_FROM && fg_lines_next(&lines, &line);) {
        /* The second half of a header that a message interrupted would seem to lack fields. */
        const char *message = fg_message_find(line);
        if (!message && !is_broken)
            survey_line(layout, line, lines.rest, in_chain, survey);
        if (line.length && (!message || message != line.data))
            is_broken = message;
        bool is_frame = is_credible_frame(layout, line);
        in_chain = line.length && (in_chain || is_frame);
        survey->frames += is_frame;
        survey->blanks += !line.length;
        bool is_source_line =
            in_chain && fg_perf_source_line_parse(line, &(struct fg_text){0}, &(bool){0});
        survey->lines += line.length && line.data[0] != '#' && !message && !is_source_line;
    }
}

static bool has_tabbed_frame(struct fg_text head)
{
    struct fg_lines lines = fg_lines_of(head);
    struct fg_perf_frame frame;
    for (struct fg_text line; fg_lines_next(&lines, &line);) {
        if (fg_text_starts(line, "\t") && fg_perf_frame_parse(line, &frame))
            return true;
    }
    return false;
}

bool fg_perf_layout_learn(struct fg_perf_layout *layout, struct fg_text head)
{
    *layout = (struct fg_perf_layout){.tabbed = has_tabbed_frame(head)};
    struct survey survey = {0};
    take_survey(layout, head, &survey);
    /* Without timestamps, the matching lines must be a large share of all lines. */
    bool mostly_frames = (survey.frames + survey.framed.count) * 3 > survey.lines;
    const struct evidence *best = NULL;
    if ((survey.has_whole_sample || survey.timed.count * 2 > survey.lines) &&
        survey.timed.count * 2 > survey.framed.count + survey.bare.count)
        best = &survey.timed;
    else if (survey.framed.count && mostly_frames)
        best = &survey.framed;
    else if (survey.bare.count * 2 > survey.lines)
        best = &survey.bare;
    if (!best) {
        layout->headerless = true;
        layout->one_line = !layout->tabbed && survey.blanks * 4 < survey.frames;
        return mostly_frames && survey.frames * 2 > survey.lines;
    }
    layout->fields = best->all;
    layout->has_comms = best->any & FG_HAS_COMM;
    layout->no_ids = !(best->all & FG_HAS_TID);
    layout->one_line = !best->has_chains;
    return true;
}

static struct fg_text take_last_line(struct fg_text *text)
{
    fg_text_drop_suffix(text, "\n");
    const char *newline = fg_text_last(*text, '\n');
    struct fg_text line = newline ? fg_text_from(*text, newline + 1) : *text;
    *text = fg_text_before(*text, line.data);
    return fg_text_trim_end(line);
}

/* The line after a message may be the second half of a line that the message interrupted. */
static bool ends_with_message(struct fg_text text)
{
    struct fg_text line = take_last_line(&text);
    return fg_message_find(line.length ? line : take_last_line(&text));
}

size_t fg_perf_layout_last_sample(const struct fg_perf_layout *layout, struct fg_text text)
{
    struct fg_text before = text;
    take_last_line(&before); /* A header is judged with the line after it. */
    while (before.length) {
        struct fg_text following = fg_text_from(text, fg_text_end(before));
        struct fg_text line = take_last_line(&before);
        struct fg_perf_header header;
        bool begins = layout->headerless ? !line.length || layout->one_line
                                         : fg_perf_layout_header(layout, line, following, &header);
        if (begins && !fg_message_find(line) && !ends_with_message(before))
            return before.length;
    }
    return 0;
}
