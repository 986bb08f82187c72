#include "collapse/collapse.h"

#include "base/lines.h"
#include "collapse/aggregate/summed.h"
#include "collapse/format/foreign.h"
#include "collapse/format/reader.h"
#include "profile/run.h"

#include <sys/stat.h>
#include <unistd.h>

/* Ordered from the most reliable probe to the least. */
static const struct fg_reader *const readers[] = {
    &fg_perf_data_reader,   &fg_svg_reader,         &fg_pprof_reader,  &fg_speedscope_reader,
    &fg_cpuprofile_reader,  &fg_bpftrace_reader,    &fg_bcc_reader,    &fg_dtrace_reader,
    &fg_systemtap_reader,   &fg_jstack_reader,      &fg_gdb_reader,    &fg_values_reader,
    &fg_perf_script_reader, &fg_folded_diff_reader, &fg_folded_reader,
};

enum { FIRST_HEAD_SIZE = 256 * 1024 };

const char *fg_input_format_name(size_t index)
{
    return index < FG_COUNT(readers) ? readers[index]->name : NULL;
}

static struct fg_text whole_lines(struct fg_text head)
{
    if (fg_text_first(head, '\0'))
        return head;
    const char *newline = fg_text_last(head, '\n');
    return fg_text_before(head, newline ? newline + 1 : head.data);
}

static size_t count_lines(struct fg_text text)
{
    struct fg_lines lines = fg_lines_of(text);
    for (struct fg_text line; fg_lines_next(&lines, &line);)
        ;
    return lines.number;
}

static bool skip_byte_order_mark(struct fg_stream *stream, struct fg_error *error)
{
    struct fg_text start;
    if (!fg_stream_peek(stream, strlen(FG_BYTE_ORDER_MARK), &start, error))
        return false;
    if (fg_text_is(start, FG_BYTE_ORDER_MARK))
        fg_stream_drop(stream, start.length);
    return true;
}

static const struct fg_reader *probe(struct fg_text head, const char *format, bool by_signature)
{
    for (size_t i = 0; i < FG_COUNT(readers); i++) {
        if (format ? !strcmp(format, readers[i]->name)
                   : readers[i]->has_signature == by_signature && readers[i]->probe(head))
            return readers[i];
    }
    return NULL;
}

/* Comments or one very deep stack can fill a short head, so it grows until a probe succeeds. */
static const struct fg_reader *choose_reader(struct fg_input *input, struct fg_error *error)
{
    for (size_t size = FIRST_HEAD_SIZE;; size *= 4) {
        struct fg_text start;
        if (!fg_stream_peek(input->stream, size, &start, error) ||
            fg_refuse_bare_returns(start, error))
            return NULL;
        bool is_all = start.length < size;
        input->head = is_all ? start : whole_lines(start);
        const struct fg_reader *reader = probe(start, input->options->format, true);
        if (reader)
            return reader;
        if (fg_refuse_foreign(start, error))
            return NULL;
        if ((reader = probe(input->head, NULL, false)))
            return reader;
        if (is_all || size >= FG_SAMPLE_SIZE_LIMIT || fg_text_first(input->head, '\0') ||
            count_lines(input->head) >= FG_MAX_PROBED_LINES) {
            fg_explain_unknown(input->head, is_all, error);
            return NULL;
        }
    }
}

/* A profile that lies wholly in a range of times of day needs no times of its own. */
static bool place_window(struct fg_window *window, const struct fg_origin *origin,
                         struct fg_error *error)
{
    if (!fg_window_has_clock(*window))
        return true;
    if (!fg_window_check(*window, origin, error))
        return false;
    *window = fg_window_place(*window, origin);
    window->given = !fg_window_holds(*window, origin->skipped) ||
                    !fg_window_holds(*window, origin->skipped + origin->duration);
    return true;
}

static bool read_input(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    if (!skip_byte_order_mark(input->stream, error))
        return false;
    const struct fg_reader *reader = choose_reader(input, error);
    if (!reader)
        return false;
    input->marks_threads = reader->marks_threads;
    if (!reader->read(input, profile, error) || !fg_profile_check(profile, error))
        return false;
    if (!place_window(&input->unmet.window, &profile->origin, error))
        return false;
    if (input->unmet.map)
        fg_profile_note(profile, FG_HINT, "--map changes nothing here: only bpftrace has maps");
    if (!reader->has_samples &&
        !fg_choose_among_sums(profile, &input->unmet, input->marks_threads, error))
        return false;
    if (profile->is_comparison && !profile->runs.count)
        fg_profile_runs_from_sums(profile);
    return true;
}

static bool is_directory(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool open_input(struct fg_input *input, const char *path, struct fg_error *error)
{
    if (!is_directory(path)) {
        input->stream = fg_stream_open(path, input->options->progress, error);
        return input->stream;
    }
    char *data = fg_format("%s/data", path);
    if (access(data, F_OK) == 0 && !is_directory(data))
        input->stream = fg_stream_open(data, input->options->progress, error);
    else
        fg_error_set(error, "it is a directory, and not one that perf record made; "
                            "name the files in it");
    input->directory = path;
    free(data);
    return input->stream;
}

bool fg_collapse_file(const char *path, const struct fg_read_options *options,
                      struct fg_profile *profile, struct fg_error *error)
{
    struct fg_input input = {.options = options, .unmet = *options};
    bool done = open_input(&input, path, error) && read_input(&input, profile, error);
    fg_stream_close(input.stream);
    return done;
}
