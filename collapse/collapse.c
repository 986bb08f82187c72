#include "collapse/collapse.h"

#include "base/lines.h"
#include "collapse/aggregate/summed.h"
#include "collapse/format/detect.h"
#include "collapse/format/foreign.h"
#include "profile/run.h"

#include <sys/stat.h>
#include <unistd.h>

const char *fg_input_format_name(size_t index)
{
    const struct fg_reader *reader = fg_reader_at(index);
    return reader ? reader->name : NULL;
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

/* This is for every reader. One that could take long to get here also checks as it reads. The
 * frames that fgraph adds for threads do not count. */
static bool check_depth(const struct fg_profile *profile, struct fg_error *error)
{
    size_t count = fg_profile_stack_count(profile);
    if (count <= FG_DEPTH_LIMIT)
        return true;
    uint32_t *depths = FG_NEW(uint32_t, count), deepest = 0;
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        depths[id] = depths[stack.parent] +
                     (fg_frames_get(&profile->frames, stack.frame).kind != FG_KIND_THREAD);
        deepest = FG_MAX(deepest, depths[id]);
    }
    free(depths);
    return deepest <= FG_DEPTH_LIMIT || fg_fail(error, FG_TOO_DEEP);
}

static bool read_input(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    if (!skip_byte_order_mark(input->stream, error))
        return false;
    const struct fg_reader *reader = fg_detect_format(input, error);
    if (!reader)
        return false;
    input->marks_threads = reader->marks_threads;
    if (!reader->read(input, profile, error) || !fg_profile_check(profile, error) ||
        !check_depth(profile, error))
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
        fg_explain_directory(path, error);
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
