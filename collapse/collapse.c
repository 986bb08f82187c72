#include "collapse/collapse.h"

#include "base/lines.h"
#include "collapse/foreign.h"
#include "collapse/reader.h"
#include "collapse/summed.h"

#include <sys/stat.h>
#include <unistd.h>

/* The surest probes come first. */
static const struct fg_reader *const readers[] = {
    &fg_perf_data_reader,   &fg_svg_reader,         &fg_values_reader,
    &fg_perf_script_reader, &fg_folded_diff_reader, &fg_folded_reader,
};

enum { FIRST_HEAD_SIZE = 256 * 1024 };

const char *fg_input_format_name(size_t index)
{
    return index < FG_COUNT(readers) ? readers[index]->name : NULL;
}

/* Sets `is_all` if the input ends within the head. */
static bool peek_head(struct fg_input *input, size_t size, bool *is_all, struct fg_error *error)
{
    struct fg_text head;
    if (!fg_source_peek(input->source, size, &head, error))
        return false;
    *is_all = head.length < size;
    if (!*is_all && !fg_text_first(head, '\0')) {
        const char *newline = fg_text_last(head, '\n');
        head.length = newline ? (size_t)(newline + 1 - head.data) : 0;
    }
    input->head = head;
    return true;
}

static bool skip_byte_order_mark(struct fg_source *source, struct fg_error *error)
{
    struct fg_text start;
    if (!fg_source_peek(source, strlen(FG_BYTE_ORDER_MARK), &start, error))
        return false;
    if (fg_text_is(start, FG_BYTE_ORDER_MARK))
        fg_source_drop(source, start.length);
    return true;
}

static const struct fg_reader *probe(struct fg_text head, const char *format)
{
    for (size_t i = 0; i < FG_COUNT(readers); i++) {
        if (format ? !strcmp(format, readers[i]->name) : readers[i]->probe(head))
            return readers[i];
    }
    return NULL;
}

/* Comments or one very deep stack can fill a short head, so it grows until a probe succeeds. */
static const struct fg_reader *choose_reader(struct fg_input *input, struct fg_error *error)
{
    for (size_t size = FIRST_HEAD_SIZE;; size *= 4) {
        bool is_all;
        if (!peek_head(input, size, &is_all, error))
            return NULL;
        if (!input->options->format && fg_refuse_foreign(input->head, error))
            return NULL;
        const struct fg_reader *reader = probe(input->head, input->options->format);
        if (reader)
            return reader;
        if (is_all || size >= FG_SAMPLE_SIZE_LIMIT || fg_text_first(input->head, '\0')) {
            fg_explain_unknown(input->head, is_all, error);
            return NULL;
        }
    }
}

static bool read_input(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    if (!skip_byte_order_mark(input->source, error))
        return false;
    const struct fg_reader *reader = choose_reader(input, error);
    return reader && reader->read(input, profile, error) && fg_profile_check(profile, error) &&
           (reader->has_samples || fg_choose_among_sums(profile, input->options, error));
}

static bool is_directory(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool open_input(struct fg_input *input, const char *path, struct fg_error *error)
{
    if (!is_directory(path)) {
        input->source = fg_source_open(path, input->options->progress, error);
        return input->source;
    }
    char *data = fg_format("%s/data", path);
    if (access(data, F_OK) == 0 && !is_directory(data))
        input->source = fg_source_open(data, input->options->progress, error);
    else
        fg_error_set(error, "it is a directory, and not one that perf record made; "
                            "name the files in it");
    input->directory = path;
    free(data);
    return input->source;
}

bool fg_collapse_file(const char *path, const struct fg_read_options *options,
                      struct fg_profile *profile, struct fg_error *error)
{
    struct fg_input input = {.options = options};
    bool done = open_input(&input, path, error) && read_input(&input, profile, error);
    fg_source_close(input.source);
    return done;
}
