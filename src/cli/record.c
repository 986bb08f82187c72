/* record.c: fgraph record. */
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/option.h"
#include "collapse/aggregate/profile_sink.h"
#include "record/session.h"

#include <sys/stat.h>
#include <unistd.h>

static bool check_choices(const struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_record_options *options = &settings->record;
    if (fg_record_launches(options) && !options->command)
        return fg_fail(error, "say what to record: a command, -p PID, or -a for the whole machine");
    if (fg_record_attaches(options) && (options->all_cpus || options->cgroups))
        return fg_fail(error, "-p and -t exclude -a and -G");
    if (options->excludes_children && fg_record_is_wide(options))
        return fg_fail(error, "--no-inherit needs a command or -p, and not whole CPUs or cgroups");
    if (settings->read.measure && options->cpus.count)
        return fg_fail(error, "-C cannot time waits, since a thread may come back on another CPU");
    if ((options->timed_count || options->keeps_wakers) &&
        (options->allocations || fg_record_needs_perf_events(options)))
        return fg_fail(error, "%s excludes -e, -C, --alloc, --switch-events and --call-graph lbr",
                       options->timed_count ? "--latency" : "--wakers");
    if (options->timed_count && settings->read.measure == FG_MEASURE_WAITS)
        return fg_fail(error, "--latency excludes --off-cpu; --wall shows the waits within calls");
    if (options->timed_count && !settings->read.measure && (options->frequency || options->period))
        return fg_fail(error, "--latency times every call, so -F and -c need --wall beside it");
    return fg_check_sampling(settings, error);
}

static bool is_standard_output(FILE *stream)
{
    struct stat ours, standard;
    return fstat(fileno(stream), &ours) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           ours.st_dev == standard.st_dev && ours.st_ino == standard.st_ino;
}

/* A recording shows the kernel's addresses and what other users ran, so the file has mode 0600.
 * Under sudo it belongs to the invoking user. */
static void keep_private(const struct fg_output *output)
{
    const char *invoker = getenv("SUDO_UID");
    uint64_t user;
    if (output->temporary && fchmod(fileno(output->stream), S_IRUSR | S_IWUSR) == 0 && invoker &&
        fg_text_to_decimal(fg_text_of(invoker), &user) &&
        fchown(fileno(output->stream), (uid_t)user, (gid_t)-1) != 0 && !geteuid())
        fg_say("the recording will be root's, and not yours");
}

static void say_how_to_stop(const struct fg_record_options *options)
{
    if (!options->command && isatty(STDERR_FILENO))
        fg_say(options->duration ? "recording; Ctrl-C stops it early"
                                 : "recording; Ctrl-C stops it");
}

static bool save(struct fg_destination *destination, const struct fg_settings *settings,
                 struct fg_profile *profile, struct fg_error *error)
{
    static const char *const applied[] = {"off-cpu", "wall",       "min-wait",
                                          "state",   "debuginfod", NULL};
    struct fg_buffer unapplied = {0};
    fg_list_given_options(settings, applied, &unapplied);
    if (unapplied.count)
        fg_profile_note(profile, FG_HINT,
                        "a .data file keeps every sample whole, so it was saved without %s; give "
                        "that when drawing it",
                        fg_buffer_string(&unapplied));
    fg_buffer_free(&unapplied);
    fg_say_notes(profile);
    return fg_destination_commit(destination, error);
}

static bool draw(struct fg_destination *destination, const struct fg_settings *settings,
                 struct fg_profile *profile, struct fg_error *error)
{
    fg_profile_filter(profile, &settings->filter);
    return fg_check_stacks(settings, profile, error) &&
           fg_destination_write(destination, settings, profile, NULL, error);
}

/* What the handler of a failed allocation needs. */
static struct {
    struct fg_session *session;
    struct fg_destination *destination;
    const struct fg_child *child;
} rescue;

/* The session stops in time when it can. This is for an allocation too large to foresee.  */
static void salvage_and_exit(void)
{
    fg_child_terminate(rescue.child);
    struct fg_session *session = gettid() == getpid() ? rescue.session : NULL;
    rescue.session = NULL; /* in case this runs out of memory too */
    if (session && fg_session_salvage(session) &&
        fg_output_commit(&rescue.destination->output, &(struct fg_error){0}))
        fg_exit_for_memory("the recording so far was saved without its symbols, so draw it on "
                           "this machine");
    fg_exit_for_memory("raise the limit, or lower -F or -m");
}

/* A .data keeps the whole recording, so no filter applies and all symbols are looked up. */
static struct fg_read_options options_for_saving(const struct fg_read_options *given)
{
    return (struct fg_read_options){.measure = given->measure,
                                    .has_min_wait = true,
                                    .has_wait_state = true,
                                    .jobs = given->jobs,
                                    .naming = {.debuginfod = given->naming.debuginfod}};
}

static bool run_session(struct fg_session *session, const struct fg_record_options *options,
                        struct fg_profile *profile, struct fg_error *error)
{
    if (!fg_session_start(session, error))
        return false;
    say_how_to_stop(options);
    while (fg_session_poll(session))
        ;
    return fg_session_finish(session, profile, error);
}

/* Fills the profile, and saves a .data if that is the destination. */
static bool record(const struct fg_settings *settings, struct fg_destination *destination,
                   struct fg_child *child, struct fg_profile *profile, bool *is_cut_short,
                   struct fg_error *error)
{
    const struct fg_read_options *given = &settings->read;
    struct fg_read_options options = destination->writer ? *given : options_for_saving(given);
    struct fg_session_config config = {
        .options = &settings->record,
        .symbols = &options.naming,
        .defaults = {.measure = given->measure,
                     .min_wait = given->min_wait,
                     .wait_state = given->wait_state},
        .weight_field = given->weight_field,
        .child = child,
        .jobs = given->jobs,
        .aggregator = fg_profile_sink_new(&options),
        .data = destination->writer ? NULL : destination->output.stream,
    };
    rescue.destination = destination;
    rescue.child = child;
    fg_memory_on_exhaustion(salvage_and_exit);
    struct fg_session *session = rescue.session = fg_session_open(&config, error);
    bool done = session && run_session(session, &settings->record, profile, error);
    *is_cut_short = session && fg_session_ran_out_of_memory(session);
    rescue.session = NULL;
    fg_profile_sink_free(config.aggregator);
    fg_session_free(session);
    return done;
}

static int record_and_write(struct fg_settings *settings, struct fg_destination *destination)
{
    settings->record.diverts_output = is_standard_output(destination->output.stream);
    if (!destination->writer)
        keep_private(&destination->output);
    struct fg_error error;
    struct fg_child child;
    struct fg_profile profile;
    fg_profile_init(&profile);
    bool is_cut_short = false;
    bool is_recorded = fg_child_hold(&child, &settings->record, &error) &&
                       record(settings, destination, &child, &profile, &is_cut_short, &error);
    if (!is_recorded)
        fg_say_notes(&profile);
    bool done =
        is_recorded && (destination->writer ? draw : save)(destination, settings, &profile, &error);
    int status = !done ? fg_failed(&error) : is_cut_short ? FG_EXIT_FAILED : FG_EXIT_DONE;
    if (child.pid && child.was_released)
        fg_say("waiting for %s to exit; Ctrl-C kills it", child.name);
    int command_status = fg_child_finish(&child);
    fg_profile_free(&profile);
    return command_status ? command_status : status;
}

static int run_record(struct fg_settings *settings)
{
    struct fg_record_options *options = &settings->record;
    if (settings->operands.count) {
        fg_vector_push(&settings->operands, NULL);
        options->command = (char *const *)settings->operands.items;
    }
    options->events = settings->events.items;
    options->event_count = settings->events.count;
    options->timed = settings->timed.items;
    options->timed_count = settings->timed.count;
    settings->render.is_heat_map = options->timed_count;
    struct fg_error error;
    struct fg_destination destination;
    if (!check_choices(settings, &error) ||
        !fg_destination_choose(&destination, &fg_record_command, settings, &error))
        return fg_misused(&fg_record_command, &error);
    int status = fg_destination_open(&destination, settings, &error)
                     ? record_and_write(settings, &destination)
                     : fg_failed(&error);
    fg_destination_close(&destination);
    return status;
}

const struct fg_command fg_record_command = {
    .name = "record",
    .operands = "[--] [COMMAND...]",
    .summary = "sample a program, and draw it",
    .examples =
        "fgraph record -- ./prog > cpu.svg\tit needs no frame pointers and no root\n"
        "fgraph record -p 1234 --duration 10 -o cpu.svg\ta running process\n"
        "sudo fgraph record -a -- sleep 30 > cpu.svg\tthe whole machine\n"
        "sudo fgraph record --off-cpu -o waits.data -- ./prog\twhere it waits, to draw later\n"
        "sudo fgraph record --alloc=live -- ./prog > leaks.svg\twhat it never frees\n",
    .formats = "svg folded perf text markdown json pprof speedscope",
    .output_stem = "flame",
    .bit = FG_RECORD,
    .run = run_record,
};
