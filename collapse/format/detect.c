#include "collapse/format/detect.h"

#include "base/lines.h"
#include "collapse/format/foreign.h"
#include "collapse/format/unknown.h"

/* How a format is known, from the most reliable evidence to the least. */
enum evidence {
    SIGNATURE,  /* the input's first bytes or its structure */
    DUMP,       /* a tool's way of printing stacks, perhaps within a log */
    MOST_LINES, /* the shape of its lines, which some lines of any text have */
};

static const struct {
    const struct fg_reader *reader;
    enum evidence evidence;
} formats[] = {
    {&fg_perf_data_reader, SIGNATURE},
    {&fg_jfr_reader, SIGNATURE},
    {&fg_svg_reader, SIGNATURE},
    {&fg_pprof_reader, SIGNATURE},
    {&fg_speedscope_reader, SIGNATURE},
    {&fg_cpuprofile_reader, SIGNATURE},
    {&fg_trace_event_reader, SIGNATURE},
    {&fg_firefox_reader, SIGNATURE},
    {&fg_jstack_json_reader, SIGNATURE},
    {&fg_bpftrace_json_reader, SIGNATURE},
    {&fg_bpftrace_reader, DUMP},
    {&fg_bcc_histogram_reader, DUMP},
    {&fg_bcc_reader, DUMP},
    {&fg_dtrace_reader, DUMP},
    {&fg_systemtap_reader, DUMP},
    {&fg_jstack_reader, DUMP},
    {&fg_gdb_reader, DUMP},
    {&fg_values_reader, MOST_LINES},
    {&fg_perf_script_reader, MOST_LINES},
    {&fg_folded_diff_reader, MOST_LINES},
    {&fg_folded_reader, MOST_LINES},
};

enum { FIRST_HEAD_SIZE = 256 * 1024 };

const struct fg_reader *fg_reader_at(size_t index)
{
    return index < FG_COUNT(formats) ? formats[index].reader : NULL;
}

static const struct fg_reader *reader_named(const char *name)
{
    for (size_t i = 0; name && i < FG_COUNT(formats); i++) {
        if (!strcmp(name, formats[i].reader->name))
            return formats[i].reader;
    }
    return NULL;
}

static const struct fg_reader *probe(struct fg_text head, enum evidence evidence)
{
    for (size_t i = 0; i < FG_COUNT(formats); i++) {
        if (formats[i].evidence == evidence && formats[i].reader->probe(head))
            return formats[i].reader;
    }
    return NULL;
}

static struct fg_text whole_lines(struct fg_text start, bool is_all)
{
    if (is_all || fg_text_first(start, '\0'))
        return start;
    const char *newline = fg_text_last(start, '\n');
    return fg_text_before(start, newline ? newline + 1 : start.data);
}

static size_t count_lines(struct fg_text text)
{
    struct fg_lines lines = fg_lines_of(text);
    for (struct fg_text line; fg_lines_next(&lines, &line);)
        ;
    return lines.number;
}

/* A log, comments or one very deep stack can fill a short head, so it grows until a probe
 * succeeds. */
const struct fg_reader *fg_detect_format(struct fg_input *input, struct fg_error *error)
{
    for (size_t size = FIRST_HEAD_SIZE;; size *= 4) {
        struct fg_text start;
        if (!fg_stream_peek(input->stream, size, &start, error) ||
            fg_refuse_bare_returns(start, error))
            return NULL;
        bool is_all = start.length < size;
        struct fg_text head = input->head = whole_lines(start, is_all);
        const struct fg_reader *reader = reader_named(input->options->format);
        if (reader || (reader = probe(start, SIGNATURE)) || fg_refuse_foreign(start, error) ||
            (reader = probe(head, DUMP)) || fg_refuse_other_json(start, error) ||
            (reader = probe(head, MOST_LINES)))
            return reader;
        if (is_all || size >= FG_SAMPLE_SIZE_LIMIT || fg_text_first(head, '\0') ||
            count_lines(head) > FG_MAX_PROBED_LINES) {
            fg_explain_unknown(head, is_all, error);
            return NULL;
        }
    }
}
