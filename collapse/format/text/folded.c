/* folded.c: the readers of folded stacks, "root;caller;leaf 12", and of the lines of
 * difffolded.pl, which have a count before and a count after. */
#include "collapse/format/text/chunks.h"
#include "collapse/format/text/fractions.h"
#include "collapse/format/text/messages.h"
#include "profile/timeline.h"

struct folded_line {
    struct fg_text stack;
    struct fg_text word; /* the last count, or the invalid one */
    struct fg_count before, count;
};

/* A frame of the previous line. */
struct step {
    size_t end; /* of its name in the line */
    fg_stack_id stack;
};

struct parser {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    bool is_in_log; /* so a sentence that ends in a number is no stack */
    struct fg_fractions fractions;
    struct fg_names spellings;
    FG_VECTOR(fg_frame_id) frames; /* by id in `spellings` */
    struct fg_text previous;
    FG_VECTOR(struct step) path;
};

/* A thread's name may start with '#', but has no blanks. */
static bool is_comment(struct fg_text line)
{
    if (line.data[0] != '#')
        return false;
    struct fg_text rest = line;
    struct fg_text first = fg_text_take_word(&rest);
    struct fg_count count;
    if (fg_text_first(first, ';'))
        return false;
    return first.length == 1 || fg_text_ends(first, ":") || fg_text_ends(first, "#") ||
           fg_count_parse(fg_text_trim(rest), &count) != FG_COUNT_VALID;
}

static enum fg_count_status take_count(struct folded_line *line, struct fg_count *count)
{
    line->word = fg_text_take_last_word(&line->stack);
    line->stack = fg_text_trim_end(line->stack);
    return line->stack.length ? fg_count_parse(line->word, count) : FG_COUNT_NONE;
}

/* Some messages end in a number too, as "Warning: lost 3" and "... at line 12." do. */
static bool is_prose(struct fg_text line, enum fg_count_status status)
{
    const char *semicolon = fg_text_first(line, ';');
    if (!semicolon)
        return status != FG_COUNT_VALID || fg_text_ends(line, ".") || fg_message_find(line);
    struct fg_text root = fg_text_before(line, semicolon);
    return fg_text_first(root, ' ') && fg_message_find(root) == root.data;
}

/* Several words without a semicolon: a stack of one frame, or a line of a log. */
static bool is_sentence(struct fg_text stack)
{
    return !fg_text_first(stack, ';') && fg_text_first(stack, ' ');
}

static enum fg_count_status split_line(struct fg_text text, bool two_counts,
                                       struct folded_line *line)
{
    line->stack = text;
    enum fg_count_status status = take_count(line, &line->count);
    if (status == FG_COUNT_NONE || (status != FG_COUNT_TOO_LARGE && is_prose(text, status)))
        return FG_COUNT_NONE;
    if (two_counts && status == FG_COUNT_VALID)
        status = take_count(line, &line->before);
    line->stack = fg_text_trim(line->stack);
    return status;
}

static fg_frame_id frame_of(struct parser *parser, struct fg_text spelling)
{
    fg_name_id id = fg_names_intern(&parser->spellings, spelling);
    if (id == parser->frames.count)
        fg_vector_push(&parser->frames, fg_frames_add_spelled(&parser->profile->frames, spelling));
    return parser->frames.items[id];
}

/* Folded text is usually sorted, so most of a line repeats the one before and needs no parsing. */
static fg_stack_id stack_of(struct parser *parser, struct fg_text text)
{
    size_t shared = fg_text_common_prefix(text, parser->previous);
    while (parser->path.count && fg_vector_last(&parser->path).end >= shared)
        parser->path.count--;
    struct step step = parser->path.count ? fg_vector_last(&parser->path) : (struct step){0};
    for (size_t start = step.end + (parser->path.count > 0);
         start <= text.length && parser->path.count <= FG_DEPTH_LIMIT;) {
        struct fg_text rest = fg_text_from(text, text.data + start);
        struct fg_text name = fg_text_take_until(&rest, ';');
        step.end = start + name.length;
        start = step.end + 1;
        /* Some tools end a stack with a semicolon. It does not add a frame. */
        if (!name.length && step.end == text.length)
            break;
        step.stack = fg_stacks_child(&parser->profile->stacks, step.stack, frame_of(parser, name));
        fg_vector_push(&parser->path, step);
    }
    parser->previous = text;
    return step.stack;
}

static void add_line(struct parser *parser, const struct folded_line *line)
{
    struct fg_profile *profile = parser->profile;
    fg_stack_id stack = stack_of(parser, line->stack);
    fg_fractions_add(&parser->fractions, profile, FG_WEIGHTS, stack, line->count);
    if (profile->is_comparison)
        fg_fractions_add(&parser->fractions, profile, FG_BASELINE_WEIGHTS, stack, line->before);
    if (parser->options->keep_order && (line->count.whole || line->count.fraction))
        fg_timeline_add(profile, line->count.fraction, stack, line->count.whole);
}

/* py-spy and others write a sample without frames as a blank and its count. */
static enum fg_count_status split_frameless(struct fg_text text, bool two_counts,
                                            struct folded_line *line)
{
    line->stack = FG_TEXT("[unknown]");
    if (!fg_text_drop_prefix(&text, " ") || fg_is_blank(text.data[0]))
        return FG_COUNT_NONE;
    bool valid = (!two_counts ||
                  fg_count_parse(fg_text_take_word(&text), &line->before) == FG_COUNT_VALID) &&
                 fg_count_parse(fg_text_trim(text), &line->count) == FG_COUNT_VALID;
    return valid ? FG_COUNT_VALID : FG_COUNT_NONE;
}

static bool refuse_count(enum fg_count_status status, struct fg_text word, struct fg_error *error)
{
    const char *reason = "has a separator that could mean thousands or decimals; "
                         "write it as 1234.5, as LC_ALL=C does";
    if (status == FG_COUNT_TOO_LARGE)
        reason = "does not fit in 64 bits; use a larger unit";
    if (status == FG_COUNT_NEGATIVE)
        reason = "is negative; to compare two profiles, give both to fgraph diff";
    word.length = FG_MIN(word.length, 40);
    return fg_fail(error, "the count %.*s %s", FG_PRINTED(word), reason);
}

static bool parse_chunk(void *state, struct fg_lines *lines, struct fg_error *error)
{
    struct parser *parser = state;
    bool two_counts = parser->profile->is_comparison;
    parser->previous = FG_TEXT("");
    for (struct fg_text text; fg_lines_next(lines, &text);) {
        fg_text_drop_prefix(&text, FG_BYTE_ORDER_MARK); /* from concatenated files */
        fg_text_drop_prefix(&text, "^C");               /* as a terminal echoed it */
        if (!text.length || is_comment(text))
            continue;
        struct folded_line line;
        enum fg_count_status status = split_line(text, two_counts, &line);
        if (status == FG_COUNT_NONE)
            status = split_frameless(text, two_counts, &line);
        if (parser->is_in_log && is_sentence(line.stack))
            fg_lines_skip(lines, text);
        else if (status == FG_COUNT_VALID)
            add_line(parser, &line);
        else if (status != FG_COUNT_NONE)
            return refuse_count(status, line.word, error);
        else if (two_counts && split_line(text, false, &line) == FG_COUNT_VALID)
            return fg_fail(error, "it has one count, but the first lines have two; if those are "
                                  "names that end in a number, use --input-format folded");
        else
            fg_lines_skip(lines, text);
        if (parser->path.count > FG_DEPTH_LIMIT)
            return fg_fail(error, FG_TOO_DEEP);
    }
    return true;
}

static void *fork_parser(const void *state, struct fg_profile *profile)
{
    const struct parser *first = state;
    struct parser *parser = FG_NEW(struct parser, 1);
    *parser = (struct parser){
        .profile = profile, .options = first->options, .is_in_log = first->is_in_log};
    profile->is_comparison = first->profile->is_comparison;
    return parser;
}

static void free_parser(struct parser *parser)
{
    fg_fractions_free(&parser->fractions);
    fg_names_free(&parser->spellings);
    free(parser->frames.items);
    free(parser->path.items);
    free(parser);
}

static void join_parser(void *state, void *other_state, const fg_stack_id *stacks)
{
    struct parser *first = state, *other = other_state;
    fg_fractions_join(&first->fractions, first->profile, &other->fractions, stacks);
    free_parser(other);
}

struct line_counts {
    size_t stacks, others;
    size_t deep_stacks, sentences; /* among the stacks */
    size_t with_two_counts;
    bool repeats; /* two adjacent two-count lines have the same stack */
};

/* A row of a table or a line of code can end in a number too. */
static bool is_row_or_code(struct fg_text stack)
{
    if (fg_text_ends(stack, " =") || fg_text_ends(stack, " //") || fg_text_ends(stack, " #"))
        return true;
    bool has_name = false;
    for (size_t i = 0; i < stack.length && !has_name; i++)
        has_name = !fg_is_digit(stack.data[i]) && stack.data[i] != '.' && stack.data[i] != ' ';
    return !fg_text_first(stack, ';') &&
           (!has_name || fg_text_find(stack, "  ") || fg_text_first(stack, '\t'));
}

/* Unlike prose and code, a stack has no blank after its semicolons. */
static bool is_deep(struct fg_text stack)
{
    return fg_text_first(stack, ';') && !fg_text_find(stack, "; ") && !fg_text_find(stack, ";\t") &&
           !fg_text_find(stack, " = ");
}

static struct line_counts count_lines(struct fg_text head)
{
    struct line_counts counts = {0};
    struct fg_text previous = FG_TEXT("");
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text text; fg_lines_next(&lines, &text);) {
        struct folded_line line;
        if (!text.length || is_comment(text) ||
            split_frameless(text, false, &line) == FG_COUNT_VALID ||
            split_frameless(text, true, &line) == FG_COUNT_VALID)
            continue;
        bool has_two = split_line(text, true, &line) == FG_COUNT_VALID;
        if ((!has_two && split_line(text, false, &line) == FG_COUNT_NONE) ||
            is_row_or_code(line.stack)) {
            counts.others += !fg_message_find(text);
            continue;
        }
        counts.stacks++;
        counts.deep_stacks += is_deep(line.stack);
        counts.sentences += is_sentence(line.stack);
        if (has_two) {
            counts.with_two_counts++;
            counts.repeats |= fg_text_equal(line.stack, previous);
            previous = line.stack;
        }
    }
    return counts;
}

/* Most text has some line that ends in a number. So stacks must be most of the lines, or stand out
 * from a log by their semicolons. */
static bool is_folded(struct fg_text head, struct line_counts counts)
{
    bool is_binary = fg_text_first(head, '\0') && counts.others > counts.deep_stacks;
    return !is_binary && (counts.stacks > counts.others * 2 ||
                          counts.deep_stacks * 10 > counts.stacks - counts.sentences);
}

static bool read_folded(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_chunk_format format = {NULL, parse_chunk, fork_parser, join_parser};
    struct parser *parser = FG_NEW(struct parser, 1);
    *parser = (struct parser){.profile = profile, .options = input->options};
    struct line_counts counts = count_lines(input->head);
    parser->is_in_log = !input->options->format && counts.others > counts.sentences;
    bool done = fg_chunks_parse(input, &format, parser, profile, error);
    if (done)
        fg_fractions_finish(&parser->fractions, profile);
    free_parser(parser);
    if (done && fg_profile_is_empty(profile) && fg_profile_check(profile, error))
        return fg_fail(error, "it has no folded stack with a count above 0");
    return done;
}

static bool read_folded_diff(struct fg_input *input, struct fg_profile *profile,
                             struct fg_error *error)
{
    profile->is_comparison = true;
    return read_folded(input, profile, error);
}

static bool probe_folded(struct fg_text head)
{
    return is_folded(head, count_lines(head));
}

/* A name may end in a number, so every line must have two counts. difffolded.pl also never lists a
 * stack twice. */
static bool probe_folded_diff(struct fg_text head)
{
    struct line_counts counts = count_lines(head);
    return is_folded(head, counts) && counts.with_two_counts == counts.stacks && !counts.repeats;
}

const struct fg_reader fg_folded_reader = {
    .name = "folded",
    .probe = probe_folded,
    .read = read_folded,
};

const struct fg_reader fg_folded_diff_reader = {
    .name = "folded-diff",
    .probe = probe_folded_diff,
    .read = read_folded_diff,
};
