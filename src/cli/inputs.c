#include "cli/inputs.h"

#include "base/lines.h"
#include "base/number.h"
#include "base/parallel.h"
#include "cli/filter_names.h"
#include "cli/messages.h"
#include "collapse/collapse.h"
#include "profile/call_thinning.h"
#include "profile/join.h"
#include "profile/merge.h"
#include "profile/rewrite.h"
#include "profile/timeline.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

struct listing {
    struct fg_strings *paths;
    struct fg_arena *storage;
};

static bool list_path(void *context, struct fg_text line, struct fg_error *error)
{
    (void)error;
    struct listing *listing = context;
    fg_vector_push(listing->paths, fg_arena_copy(listing->storage, line).data);
    return true;
}

bool fg_list_inputs(struct fg_settings *settings, struct fg_arena *storage, struct fg_error *error)
{
    struct listing listing = {&settings->operands, storage};
    if (settings->files_from)
        return fg_lines_read_file(settings->files_from, list_path, &listing, error) &&
               (settings->operands.count ||
                fg_fail(error, "%s: it lists no files", settings->files_from));
    if (settings->operands.count)
        return true;
    bool is_terminal = isatty(STDIN_FILENO);
    if (is_terminal && access("perf.data", F_OK) != 0)
        return fg_fail(
            error, "no input: name a file, pipe one in, or leave a perf.data in this directory");
    fg_vector_push(&settings->operands, is_terminal ? "perf.data" : "-");
    return true;
}

const char *fg_input_name(const char *path)
{
    return strcmp(path, "-") ? path : "standard input";
}

/* Files are read on any thread, but merged in their order, so the result is always the same. A
 * thread holds one file at a time, so memory does not grow with their number. */
struct merging {
    const struct fg_settings *settings;
    struct fg_read_options options;
    const char *const *paths;
    struct fg_profile *profile;
    struct fg_error *error;
    const char *first_merged;
    const char *first_with_unit, *first_without_unit;
    struct fg_profile unit; /* empty, with the unit of `first_with_unit` */
    struct fg_join join;
    struct fg_origin passed_over; /* the span of the files that lie outside --time */
    const char *first_dated;      /* the file that settled which day --time means */
    int64_t day;
    atomic_bool failed;

    pthread_mutex_t lock;
    pthread_cond_t turn_taken;
    size_t turn, count;
    uint64_t size, size_done; /* of the files, for a progress bar over several */
};

static uint64_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool check_calls(const struct fg_filter *filter, const struct fg_profile *profile,
                        struct fg_error *error)
{
    return !fg_filter_chooses_calls(filter) || profile->calls.count ||
           (fg_profile_is_empty(profile) && !profile->measurements.count) ||
           fg_fail(error,
                   "it has no timed calls for %s to filter; use a recording from fgraph record "
                   "--latency",
                   filter->min_duration ? "--slower-than" : "--faster-than");
}

static bool read_file(const struct merging *merging, const char *path, struct fg_profile *part,
                      struct fg_error *error)
{
    if (!fg_collapse_file(path, &merging->options, part, error) ||
        !check_calls(&merging->settings->filter, part, error))
        return false;
    fg_profile_filter(part, &merging->settings->filter);
    if (merging->settings->read.group_by == FG_GROUP_FILE)
        fg_profile_add_root(part, fg_text_of(path));
    for (size_t i = 0; i < part->notes.count; i++)
        part->notes.items[i].source = strcmp(path, "-") ? path : NULL;
    return true;
}

/* The merged profile loses its unit at the first file that has none, so units are tracked
 * separately. */
static bool check_unit(struct merging *merging, const char *name, const struct fg_profile *part)
{
    if (part->unit == FG_UNIT_UNKNOWN) {
        if (!merging->first_without_unit)
            merging->first_without_unit = name;
        return true;
    }
    struct fg_profile unit;
    fg_profile_init(&unit);
    unit.unit = part->unit;
    unit.origin.waits = part->origin.waits;
    unit.origin.event = part->origin.event ? fg_format("%s", part->origin.event) : NULL;
    if (!merging->first_with_unit) {
        merging->first_with_unit = name;
        merging->unit = unit;
    } else if (!fg_profile_merge(&merging->unit, &unit, merging->error)) {
        fg_error_locate(merging->error, "%s and %s", merging->first_with_unit, name);
        return false;
    }
    return true;
}

/* Each file takes a time without a date to mean the day nearest to itself. They must agree. */
static bool check_day(struct merging *merging, const char *name, const struct fg_origin *origin)
{
    if (!fg_window_has_clock(merging->options.window))
        return true;
    int64_t day = fg_window_day(merging->options.window, origin);
    if (!merging->first_dated) {
        merging->first_dated = name;
        merging->day = day;
    }
    return day == merging->day ||
           fg_fail(merging->error, "%s and %s: " FG_WINDOW_NEEDS_DATE, merging->first_dated, name);
}

/* With an open end, another day would have kept the file. */
static bool pass_over(struct merging *merging, const char *name, const struct fg_origin *origin)
{
    struct fg_origin *all = &merging->passed_over;
    uint64_t begin = origin->start.epoch + origin->skipped;
    uint64_t end = FG_MAX(begin + origin->duration, all->start.epoch + all->duration);
    if (!all->start.epoch || begin < all->start.epoch)
        all->start = (struct fg_time_of_day){begin, origin->start.utc_offset};
    all->duration = end - all->start.epoch;
    merging->join.has_others = true;
    struct fg_window window = merging->options.window;
    return (window.clock_from.given && window.clock_to.given) || check_day(merging, name, origin);
}

static bool merge_file(struct merging *merging, const char *name, struct fg_profile *part)
{
    if (!check_unit(merging, name, part) || !check_day(merging, name, &part->origin))
        return false;
    fg_join_add(&merging->join, merging->profile, part);
    if (merging->first_merged) {
        bool merged = fg_profile_merge(merging->profile, part, merging->error);
        if (!merged)
            fg_error_locate(merging->error, "%s and %s", merging->first_merged, name);
        return merged;
    }
    fg_profile_take_notes(part, merging->profile);
    fg_profile_free(merging->profile);
    *merging->profile = *part;
    *part = (struct fg_profile){0};
    merging->first_merged = name;
    return true;
}

static bool leave_out(struct merging *merging, const char *name, const struct fg_error *cause)
{
    *merging->error = *cause;
    fg_error_locate(merging->error, "%s", name);
    if (merging->settings->keep_going)
        fg_profile_note(merging->profile, FG_WARNING, "left out %s", merging->error->message);
    return merging->settings->keep_going;
}

static void take_file(void *context, size_t index)
{
    struct merging *merging = context;
    const char *path = merging->paths[index], *name = fg_input_name(path);
    struct fg_profile part;
    struct fg_error error;
    fg_profile_init(&part);
    bool was_read = !merging->failed && read_file(merging, path, &part, &error);
    bool is_outside = merging->count > 1 && fg_window_misses(merging->options.window, &part.origin);

    pthread_mutex_lock(&merging->lock);
    while (merging->turn != index)
        pthread_cond_wait(&merging->turn_taken, &merging->lock);
    if (!merging->failed)
        merging->failed = !(was_read     ? merge_file(merging, name, &part)
                            : is_outside ? pass_over(merging, name, &part.origin)
                                         : leave_out(merging, name, &error));
    if (merging->size && !merging->failed)
        fg_show_progress(merging->size_done += size_of(path), merging->size);
    merging->turn++;
    pthread_cond_broadcast(&merging->turn_taken);
    pthread_mutex_unlock(&merging->lock);
    fg_profile_free(&part);
}

static void thin_timeline(struct fg_profile *profile, const struct fg_read_options *options)
{
    if (profile->calls.count) {
        fg_profile_thin_calls(profile, FG_MAX_TIMED_SAMPLES);
        return;
    }
    if (!profile->origin.joined || options->keep_order)
        return;
    uint64_t bucket = profile->origin.bucket;
    fg_profile_sort_timeline(profile);
    fg_profile_thin_timeline(profile, FG_MAX_TIMED_SAMPLES);
    if (profile->origin.bucket > bucket)
        fg_profile_note(profile, FG_HINT,
                        "the files have over a million samples, so their times are kept to %s; "
                        "--time picks a shorter part",
                        fg_number_duration((double)profile->origin.bucket).text);
}

static void explain_nothing_merged(const struct merging *merging)
{
    const struct fg_origin *outside = &merging->passed_over;
    if (outside->start.epoch)
        fg_error_set(merging->error,
                     "--time is outside the files, or in a gap between them: they span %s",
                     fg_time_span(outside->start, 0, outside->duration).text);
    else
        fg_error_locate(merging->error, "none of the %zu files can be read; the last",
                        merging->count);
}

bool fg_read_inputs(const struct fg_settings *settings, const char *const *paths, size_t count,
                    struct fg_profile *profile, struct fg_error *error)
{
    struct merging merging = {
        .settings = settings,
        .options = settings->read,
        .paths = paths,
        .count = count,
        .profile = profile,
        .error = error,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_taken = PTHREAD_COND_INITIALIZER,
    };
    /* Most readers use one thread, so read files in parallel first, and give each the spare
     * threads. */
    unsigned jobs = settings->read.jobs, files_at_once = (unsigned)FG_MIN(jobs, count);
    merging.options.jobs = (jobs + files_at_once - 1) / files_at_once;
    merging.options.progress = count == 1 ? fg_show_progress : NULL;
    for (size_t i = 0; count > 1 && i < count; i++)
        merging.size += size_of(paths[i]);
    if (settings->read.group_by == FG_GROUP_FILE)
        merging.options.group_by = FG_GROUP_COMM;
    fg_parallel_run(files_at_once, count, take_file, &merging);
    fg_clear_progress();
    fg_join_finish(&merging.join, profile);
    if (count > 1 && settings->read.keep_timeline)
        thin_timeline(profile, &settings->read);
    if (merging.first_with_unit && merging.first_without_unit)
        fg_profile_note(profile, FG_HINT,
                        "%s does not say what it counts; check that it is %s, as in %s",
                        merging.first_without_unit, fg_profile_unit_name(&merging.unit),
                        merging.first_with_unit);
    fg_profile_free(&merging.unit);
    fg_name_filters(settings, profile);
    if (!merging.failed && !merging.first_merged && count > 1)
        explain_nothing_merged(&merging);
    return !merging.failed && merging.first_merged;
}

bool fg_check_stacks(const struct fg_settings *settings, const struct fg_profile *profile,
                     struct fg_error *error)
{
    const struct fg_read_options *read = &settings->read;
    const struct fg_filter *filter = &settings->filter;
    if (!fg_profile_is_empty(profile))
        return true;
    if (profile->calls.count)
        return fg_fail(error, "no sample or wait fell within the calls; sample more often with -F, "
                              "or record without --wall");
    if (profile->measurements.count && !settings->render.is_heat_map)
        return fg_fail(
            error, "the input has times and values, but no stacks; draw it with fgraph heatmap");
    if (profile->measurements.count)
        return !(filter->focus || filter->ignore || read->comm) ||
               fg_fail(error, "the input has times and values, but no names for --focus, --ignore "
                              "or --comm to choose by; choose its lines with grep");
    bool has_saved_minimum = profile->origin.drops_short_waits && !read->min_wait;
    bool has_saved_state = profile->origin.drops_a_state && !read->wait_state;
    const char *chosen[] = {filter->focus ? " --focus" : "",
                            filter->ignore ? " --ignore" : "",
                            read->comm ? " --comm" : "",
                            read->window.given ? " --time" : "",
                            read->min_wait || has_saved_minimum ? " --min-wait" : "",
                            read->wait_state || has_saved_state ? " --state" : "",
                            filter->min_duration ? " --slower-than" : "",
                            filter->duration_limit ? " --faster-than" : ""};
    struct fg_buffer options = {0};
    for (size_t i = 0; i < FG_COUNT(chosen); i++)
        fg_buffer_add(&options, fg_text_of(chosen[i]));
    if (has_saved_minimum || has_saved_state)
        fg_error_set(
            error,
            "no stack is left after%s; clear the filter that the recording was saved with, by%s%s",
            fg_buffer_string(&options), has_saved_minimum ? " --min-wait 0" : "",
            has_saved_state ? " --state any" : "");
    else if (options.count)
        fg_error_set(error, "no stack is left after%s; loosen the filter",
                     fg_buffer_string(&options));
    else if (profile->origin.waits)
        fg_error_set(error, "no thread waited; record a longer run");
    else
        fg_error_set(error, "every sample has a weight of 0%s",
                     profile->columns[FG_SAMPLES].total ? "; count them with --samples" : "");
    fg_buffer_free(&options);
    return false;
}
