/* live.c: fgraph live. */
#include "base/files.h"
#include "base/number.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/option.h"
#include "cli/recording.h"
#include "collapse/aggregate/profile_sink.h"
#include "record/origin.h"
#include "tui/terminal.h"
#include "tui/tui.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define DEFAULT_HELD (60 * FG_SECOND)
#define MIN_INTERVAL (FG_SECOND / 10)
#define MARGIN (FG_SECOND / 10) /* for the time that it takes to begin a part */
#define PAUSE (FG_SECOND / 20)  /* waking more often would cost more than the samples do */

enum { DEFAULT_FREQUENCY = 99 };

struct live {
    struct fg_feed feed;
    const struct fg_settings *settings;
    struct fg_child child;
    struct fg_session *session;
    struct fg_sink *aggregator; /* of the current part */
    struct fg_profile said;     /* the notes that have been printed */

    /* What the recording held when it ended, until the screens take it. */
    bool has_ended, has_last;
    struct fg_profile last;
    struct fg_error last_error;
};

static bool begin_part(struct live *live, struct fg_feed_request request, struct fg_error *error)
{
    struct fg_read_options options = live->settings->read;
    uint64_t held = request.latest ? fg_session_held(live->session) : 0;
    if (held > request.latest + MARGIN)
        options.window =
            (struct fg_window){held - request.latest - MARGIN, UINT64_MAX, .given = true};
    options.omits_stacks = request.is_outline;
    live->aggregator = fg_profile_sink_new(&options);
    return fg_session_begin_part(live->session,
                                 (struct fg_part_config){.aggregator = live->aggregator}, error);
}

/* Returns whether there is anything to show. A part without samples is normal here, so the advice
 * to record longer does not fit. */
static bool end_part(struct live *live, struct fg_profile *profile, struct fg_error *error)
{
    bool had_samples = fg_session_part(live->session)->recording.samples;
    bool is_recorded =
        (live->has_ended ? fg_session_finish : fg_session_end_part)(live->session, profile, error);
    fg_profile_sink_free(live->aggregator);
    live->aggregator = NULL;
    if (!is_recorded)
        return (had_samples || live->has_ended) ? false : fg_fail(error, "nothing was recorded");
    fg_profile_filter(profile, &live->settings->filter);
    return fg_check_stacks(live->settings, profile, error);
}

static enum fg_feed_state poll_feed(struct fg_feed *feed, int keyboard)
{
    struct live *live = (struct live *)feed;
    live->child.keyboard = keyboard;
    if (live->has_ended) {
        fg_child_wait(&live->child, PAUSE);
    } else if (!fg_session_poll(live->session) && !live->child.was_interrupted) {
        live->child.keyboard = 0;
        live->has_ended = true;
        live->has_last = begin_part(live, (struct fg_feed_request){0}, &live->last_error) &&
                         end_part(live, &live->last, &live->last_error);
        feed->status = live->child.was_stopped ? 0 : live->child.status;
    }
    live->child.keyboard = 0;
    return live->child.was_interrupted ? FG_FEED_INTERRUPTED
           : live->has_ended           ? FG_FEED_ENDED
                                       : FG_FEED_RUNNING;
}

static bool take_snapshot(struct fg_feed *feed, struct fg_feed_request request,
                          struct fg_profile *profile, struct fg_error *error)
{
    struct live *live = (struct live *)feed;
    const struct fg_filter *filter = &live->settings->filter;
    if (request.is_outline && (live->has_ended || filter->focus || filter->ignore))
        return false;
    if (!live->has_ended)
        return begin_part(live, request, error) && end_part(live, profile, error);
    struct fg_profile empty = *profile;
    *profile = live->last;
    live->last = empty;
    *error = live->last_error;
    return live->has_last;
}

static bool print_table(struct live *live, struct fg_destination *destination, size_t *tables,
                        struct fg_error *error)
{
    struct fg_profile profile;
    struct fg_error reason;
    FILE *stream = destination->output.stream;
    fg_profile_init(&profile);
    bool is_printed = true;
    if (end_part(live, &profile, &reason)) {
        fputs((*tables)++ ? "\n" : "", stream);
        is_printed = fg_destination_append(destination, live->settings, &profile, NULL, error);
        fg_output_publish(&destination->output);
    } else if (live->has_ended && !*tables) {
        is_printed = fg_fail(error, "%s", reason.message);
    } else if (!live->has_ended) {
        fg_say("%s: %s", fg_time_clock(fg_read_time_of_day(), fg_now(), 0).text, reason.message);
    }
    fg_profile_free(&profile);
    return is_printed;
}

static bool print_tables(struct live *live, struct fg_destination *destination,
                         struct fg_error *error)
{
    size_t tables = 0;
    for (uint64_t due = fg_now() + live->feed.interval;
         !ferror(destination->output.stream) && fg_session_poll(live->session);) {
        if (fg_now() < due)
            continue;
        if (!print_table(live, destination, &tables, error) ||
            !begin_part(live, (struct fg_feed_request){0}, error))
            return false;
        due = FG_MAX(due + live->feed.interval, fg_now() + live->feed.interval / 2);
    }
    live->has_ended = true;
    return print_table(live, destination, &tables, error) &&
           fg_destination_commit(destination, error);
}

static bool start(struct live *live, bool has_screens, struct fg_error *error)
{
    const struct fg_settings *settings = live->settings;
    struct fg_session_config config = fg_session_config_of(settings, &settings->read, &live->child);
    return fg_child_hold(&live->child, &settings->record, error) &&
           (live->session = fg_session_open(&config, error)) &&
           (has_screens || begin_part(live, (struct fg_feed_request){0}, error)) &&
           fg_session_start(live->session, error);
}

/* Returns the exit status: the command's own, unless fgraph ended it. */
static int finish(struct live *live, bool done, const struct fg_error *error)
{
    int status = done ? FG_EXIT_DONE : fg_failed(error);
    fg_session_free(live->session);
    if (live->aggregator)
        fg_profile_sink_free(live->aggregator);
    if (live->child.was_released && !live->child.was_stopped)
        fg_child_stop(&live->child, false);
    if (live->child.pid && live->child.was_released)
        fg_say("waiting for %s to exit; Ctrl-C kills it", live->child.name);
    int command_status = live->child.signals ? fg_child_finish(&live->child) : 0;
    fg_profile_free(&live->last);
    fg_profile_free(&live->said);
    return command_status ? command_status : status;
}

static void print_output(FILE *output)
{
    char bytes[BUFSIZ];
    rewind(output);
    for (size_t length; (length = fread(bytes, 1, sizeof bytes, output));)
        fwrite(bytes, 1, length, stdout);
    fclose(output);
}

/* The command's output waits in a file until the screens are closed. */
static int run_screens(struct live *live, struct fg_settings *settings)
{
    struct fg_record_options *options = &settings->record;
    struct fg_error error;
    FILE *output = options->command ? fg_temporary_file() : NULL;
    if (options->command && !output) {
        fg_error_set(&error, "cannot keep the command's output: %s", strerror(errno));
        return finish(live, false, &error);
    }
    if (output)
        fcntl(live->feed.output = options->output = fileno(output), F_SETFD, FD_CLOEXEC);
    options->is_detached = true;
    options->last = options->last ? options->last : DEFAULT_HELD;
    settings->read.keep_timeline = true;
    int status = finish(live,
                        fg_terminal_check(&error) && start(live, true, &error) &&
                            fg_tui_live(&live->feed, &settings->render, &error),
                        &error);
    if (output)
        print_output(output);
    return status;
}

static int run_tables(struct live *live, struct fg_settings *settings,
                      struct fg_destination *destination)
{
    struct fg_error error;
    settings->record.switches_output = true;
    settings->record.diverts_output = !settings->output;
    settings->render.is_heat_map = settings->read.keep_timeline = false;
    destination->said = &live->said;
    return finish(live,
                  fg_destination_open(destination, settings, &error) &&
                      start(live, false, &error) && print_tables(live, destination, &error),
                  &error);
}

static bool check_options(const struct fg_settings *settings, bool has_screens,
                          struct fg_error *error)
{
    if (settings->interval && settings->interval < MIN_INTERVAL)
        return fg_fail(error, "--interval is at least 100ms");
    if (settings->record.last && !has_screens)
        return fg_fail(error, "--last needs a terminal; each table covers one --interval");
    if (settings->read.window.given)
        return fg_fail(error, "--time needs a saved recording; on the screen, [ and ] look back");
    return true;
}

static int run_live(struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    bool has_screens = isatty(STDOUT_FILENO) && !settings->output && !settings->format;
    if (!check_options(settings, has_screens, &error) || !fg_complete_recording(settings, &error) ||
        !fg_destination_choose(&destination, &fg_live_command, settings, &error))
        return fg_misused(&fg_live_command, &error);
    settings->record.min_pause = PAUSE;
    settings->record.default_frequency = DEFAULT_FREQUENCY;
    struct live live = {.feed = {.poll = poll_feed,
                                 .snapshot = take_snapshot,
                                 .interval = settings->interval ? settings->interval : FG_SECOND},
                        .settings = settings};
    fg_profile_init(&live.said);
    fg_profile_init(&live.last);
    int status =
        has_screens ? run_screens(&live, settings) : run_tables(&live, settings, &destination);
    fg_destination_close(&destination);
    return status;
}

const struct fg_command fg_live_command = {
    .name = "live",
    .operands = "[--] [COMMAND...]",
    .summary = "watch a running program in the terminal",
    .examples =
        "fgraph live -p 1234\tthe last few seconds; press ? for the keys\n"
        "sudo fgraph live -a\tthe whole machine\n"
        "sudo fgraph live --off-cpu -p nginx\twhere it waits\n"
        "fgraph live -p 1234 --interval 10 --limit 5 >> top.log\ta table every 10 seconds\n",
    .formats = "text markdown json",
    .output_stem = "top",
    .bit = FG_LIVE,
    .run = run_live,
};
