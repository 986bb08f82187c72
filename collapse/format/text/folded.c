/* folded.c: the readers of folded stacks, "root;caller;leaf 12", and of the lines of
 * difffolded.pl, which have a count before and a count after. */
#include "base/number.h"
#include "collapse/format/text/chunks.h"
#include "collapse/format/text/folded_line.h"
#include "collapse/format/text/folded_survey.h"
#include "collapse/format/text/fractions.h"
#include "profile/timeline.h"

/* A frame of the previous line. */
struct step {
    size_t end; /* of its name in the line */
    fg_stack_id stack;
};

struct parser {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    const struct fg_names *log; /* how the lines of any log around the stacks start */
    struct fg_fractions fractions;
    struct fg_names spellings;
    FG_VECTOR(fg_frame_id) frames; /* by id in `spellings` */
    struct fg_text previous;
    FG_VECTOR(struct step) path;
};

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

static void add_line(struct parser *parser, const struct fg_folded_line *line)
{
    struct fg_profile *profile = parser->profile;
    fg_stack_id stack = stack_of(parser, line->stack);
    fg_fractions_add(&parser->fractions, profile, FG_WEIGHTS, stack, line->count);
    if (profile->is_comparison)
        fg_fractions_add(&parser->fractions, profile, FG_BASELINE_WEIGHTS, stack, line->before);
    if (parser->options->keep_order && (line->count.whole || line->count.fraction))
        fg_timeline_add(profile, line->count.fraction, stack, line->count.whole);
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
        if (!text.length || fg_folded_is_comment(text))
            continue;
        struct fg_folded_line line;
        enum fg_count_status status = fg_folded_split(text, two_counts, &line);
        if (status == FG_COUNT_NONE)
            status = fg_folded_split_frameless(text, two_counts, &line);
        if (fg_log_has(parser->log, line.stack))
            fg_lines_skip(lines, text);
        else if (status == FG_COUNT_VALID)
            add_line(parser, &line);
        else if (status != FG_COUNT_NONE)
            return refuse_count(status, line.word, error);
        else if (two_counts && fg_folded_split(text, false, &line) == FG_COUNT_VALID)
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
    *parser = (struct parser){.profile = profile, .options = first->options, .log = first->log};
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

/* In a log, a sentence that ends in a number cannot always be told from a stack of one frame. */
static void note_sentences(struct fg_profile *profile)
{
    size_t count = fg_profile_stack_count(profile), doubtful = 0;
    bool *has_callees = FG_NEW(bool, count);
    const struct fg_column *weights = &profile->columns[FG_WEIGHTS];
    fg_stack_id heaviest = FG_ROOT_STACK;
    struct fg_text name = FG_TEXT("");
    for (fg_stack_id id = (fg_stack_id)count - 1; id != FG_ROOT_STACK; id--) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        struct fg_text own = fg_frames_name(&profile->frames, stack.frame);
        has_callees[stack.parent] = true;
        if (stack.parent != FG_ROOT_STACK || has_callees[id] || !fg_folded_is_sentence(own))
            continue;
        int order = FG_COMPARE(fg_column_get(weights, id), fg_column_get(weights, heaviest));
        if (!doubtful++ || order > 0 || (!order && fg_text_compare(own, name) < 0)) {
            heaviest = id;
            name = own;
        }
    }
    free(has_callees);
    name.length = FG_MIN(name.length, 80);
    if (doubtful)
        fg_profile_note(profile, FG_WARNING,
                        "%s stack%s of one frame, such as \"%.*s\", may be from the log around the "
                        "stacks; if so, remove the log",
                        fg_number_grouped(doubtful).text, fg_plural(doubtful), FG_PRINTED(name));
}

static bool read_folded(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    static const struct fg_chunk_format format = {NULL, parse_chunk, fork_parser, join_parser};
    struct parser *parser = FG_NEW(struct parser, 1);
    struct fg_names log = {0};
    if (!input->options->format)
        fg_log_learn(&log, input->head);
    *parser = (struct parser){.profile = profile, .options = input->options, .log = &log};
    bool done = fg_chunks_parse(input, &format, parser, profile, error);
    if (done)
        fg_fractions_finish(&parser->fractions, profile);
    if (done && log.texts.count)
        note_sentences(profile);
    fg_names_free(&log);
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
    return fg_folded_probe(head, false);
}

static bool probe_folded_diff(struct fg_text head)
{
    return fg_folded_probe(head, true);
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
