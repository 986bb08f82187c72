/* bcc_histogram.c: the reader of the histograms that bcc's tools print, such as biolatency and
 * runqlat. The time and the key are optional, and a linear histogram has one number for a range:
 *
 *     12:30:05
 *     disk = sda
 *          usecs               : count     distribution
 *              0 -> 1          : 40       |********                                |
 */
#include "collapse/format/dumps/census.h"
#include "collapse/format/dumps/dump.h"
#include "collapse/format/dumps/histogram.h"

enum { EXCERPT_LENGTH = 40 };

struct parser {
    struct fg_dump dump;
    struct fg_clock clock;
    struct fg_histogram histogram;
    uint64_t key; /* a hash of the lines that name the next histogram */
};

static bool parse_heading(struct fg_text line, struct fg_text *label)
{
    if (!fg_text_is(fg_text_take_last_word(&line), "distribution") ||
        !fg_text_is(fg_text_take_last_word(&line), "count") ||
        !fg_text_is(fg_text_take_last_word(&line), ":"))
        return false;
    *label = fg_text_trim(line);
    return true;
}

/* A range includes its upper bound. */
static bool parse_bucket(struct fg_text line, struct fg_measurement *bucket)
{
    if (!fg_text_ends(line, "|"))
        return false;
    struct fg_text range = fg_text_take_until(&line, ':');
    struct fg_text first = fg_text_take_word(&range), last = fg_text_trim(range);
    uint64_t low, high;
    if (!fg_text_to_decimal(first, &low) ||
        !fg_text_to_decimal(fg_text_drop_prefix(&last, "-> ") ? fg_text_trim(last) : first, &high))
        return false;
    bucket->value = (double)low;
    bucket->limit = (double)high + 1;
    return bucket->value < bucket->limit &&
           fg_text_to_decimal(fg_text_take_word(&line), &bucket->count) &&
           fg_text_starts(fg_text_trim(line), "|");
}

static bool is_framing(struct fg_text line)
{
    return fg_text_starts(line, "Tracing ") || fg_text_starts(line, "Sampling ") ||
           fg_text_starts(line, "avg = ") || fg_text_starts(line, "Exiting trace of ") ||
           fg_text_is(line, "Detaching...");
}

/* The label is a unit, "usecs", or ends in one, "query latency (ms)", or is a name, "runqlen". */
static struct fg_text unit_of_label(struct fg_text label)
{
    struct fg_text rest = label, unit = fg_text_take_last_word(&rest);
    bool is_bracketed = fg_text_drop_prefix(&unit, "(") && fg_text_drop_suffix(&unit, ")");
    return is_bracketed && fg_time_unit(unit) > 0 ? unit : label;
}

static bool begin_histogram(struct parser *parser, struct fg_text label, struct fg_error *error)
{
    struct fg_origin *origin = &parser->dump.profile->origin;
    struct fg_text unit = unit_of_label(label);
    unit.length = FG_MIN(unit.length, EXCERPT_LENGTH);
    if (!origin->event)
        origin->event = fg_text_copy(unit);
    if (!fg_text_is(unit, origin->event))
        return fg_fail(error, "it has histograms of both %s and %.*s; draw them separately",
                       origin->event, FG_PRINTED(unit));
    fg_histogram_begin(&parser->histogram, parser->key, &parser->clock);
    parser->key = 0;
    return true;
}

/* tcprtt follows a key with its average, which changes. */
static void add_to_key(struct parser *parser, struct fg_text line)
{
    const char *average = fg_text_find(line, " [AVG ");
    parser->key =
        fg_hash_pair(parser->key, fg_hash_text(average ? fg_text_before(line, average) : line));
}

static bool take_line(void *state, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error)
{
    struct parser *parser = state;
    struct fg_measurement bucket;
    struct fg_text label;
    if (parse_heading(line, &label))
        return begin_histogram(parser, label, error);
    if (parser->histogram.snapshots.count && parse_bucket(line, &bucket))
        fg_histogram_add(&parser->histogram, bucket);
    else if (fg_clock_is_time(line))
        fg_clock_take(&parser->clock, line);
    else if (!line.length || is_framing(line))
        return true;
    else if (fg_text_find(line, " = ") || parse_heading(fg_lines_peek(lines), &label))
        add_to_key(parser, line);
    else
        fg_lines_skip(lines, line);
    return true;
}

static bool finish(void *state, struct fg_error *error)
{
    static const struct fg_histogram_advice advice = {
        .repeat = "give the tool an interval",
        .add_times = "run the tool with -T",
        .clear = "each column includes those before it",
    };
    struct parser *parser = state;
    return fg_histogram_measure(&parser->histogram, &parser->clock, &advice, parser->dump.profile,
                                error);
}

static bool read_histograms(struct fg_input *input, struct fg_profile *profile,
                            struct fg_error *error)
{
    static const struct fg_dump_format format = {take_line, finish};
    struct parser parser = {0};
    bool done = fg_dump_read(&parser.dump, &format, input, profile, error);
    fg_histogram_free(&parser.histogram);
    free(parser.clock.ticks.items);
    return done;
}

static enum fg_line_role classify(struct fg_census_line *line)
{
    struct fg_text text = line->text, label;
    if (parse_bucket(text, &(struct fg_measurement){0}))
        return parse_heading(line->previous, &label) ? FG_LINE_LIKELY : FG_LINE_FRAMING;
    if (parse_heading(text, &label) || parse_heading(line->next, &label))
        return FG_LINE_PENDING;
    return is_framing(text) || fg_clock_is_time(text) ? FG_LINE_FRAMING : FG_LINE_OTHER;
}

static bool probe_histograms(struct fg_text head)
{
    return fg_census_claims(head, classify);
}

const struct fg_reader fg_bcc_histogram_reader = {
    .name = "bcc-histogram",
    .probe = probe_histograms,
    .read = read_histograms,
    .marks_threads = true,
};
