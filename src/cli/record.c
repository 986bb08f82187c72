/* record.c: fgraph record. */
#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "record/recorder.h"

#include <sys/stat.h>
#include <unistd.h>

static bool check_choices(const struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_record_options *options = &settings->record;
    if (fg_record_launches(options) && !options->command)
        return fg_fail(error, "say what to record: a command, -p PID, or -a for the whole machine");
    if (fg_record_attaches(options) && (options->all_cpus || options->cgroups))
        return fg_fail(error, "-p and -t exclude -a and -G");
    if (options->frequency && options->period)
        return fg_fail(error, "-F and -c exclude each other");
    if (options->allocations &&
        (options->event_count || options->frequency || options->period || settings->read.measure))
        return fg_fail(
            error, "--alloc counts every call, and so excludes -e, -F, -c, --off-cpu and --wall");
    if (settings->read.measure && options->cpus.count)
        return fg_fail(error, "-C cannot time waits, since a thread may come back on another CPU");
    if (settings->read.group_by == FG_GROUP_FILE)
        return fg_fail(error, "--group-by file needs files to read");
    return true;
}

static bool is_standard_output(FILE *stream)
{
    struct stat ours, standard;
    return fstat(fileno(stream), &ours) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           ours.st_dev == standard.st_dev && ours.st_ino == standard.st_ino;
}

/* A recording shows where the kernel is, and what other users ran. It is for whoever ran sudo. */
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
    const struct fg_read_options *read = &settings->read;
    if (read->comm || read->window.given || read->group_by || read->weight_field ||
        read->count_samples || settings->filter.focus || settings->filter.ignore ||
        settings->filter.hide)
        fg_profile_note(profile, FG_HINT,
                        "a .data file keeps every sample whole; choose among them when drawing it");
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

static int record(struct fg_settings *settings, struct fg_destination *destination)
{
    struct fg_error error;
    struct fg_child child;
    struct fg_profile profile;
    fg_profile_init(&profile);
    settings->record.diverts_output = is_standard_output(destination->output.stream);
    if (!destination->writer)
        keep_private(&destination->output);
    struct fg_recording recording = {&settings->record, &settings->read, &child,
                                     destination->writer ? NULL : destination->output.stream,
                                     say_how_to_stop};
    bool is_recorded =
        fg_child_hold(&child, &settings->record, &error) && fg_record(&recording, &profile, &error);
    if (!is_recorded)
        fg_say_notes(&profile);
    bool done =
        is_recorded && (destination->writer ? draw : save)(destination, settings, &profile, &error);
    int status = done ? FG_EXIT_DONE : fg_failed(&error);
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
    struct fg_error error;
    struct fg_destination destination;
    if (!check_choices(settings, &error) ||
        !fg_destination_choose(&destination, &fg_record_command, settings, &error))
        return fg_misused(&fg_record_command, &error);
    int status = fg_destination_open(&destination, settings, &error)
                     ? record(settings, &destination)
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
