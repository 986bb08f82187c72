/* record.c: fgraph record. */
#include "cli/messages.h"
#include "cli/recorded_file.h"
#include "cli/recording.h"
#include "record/rotation.h"

#include <unistd.h>

static void say_how_to_stop(const struct fg_record_options *options)
{
    if (!options->command && isatty(STDERR_FILENO))
        fg_say(options->duration ? "recording; Ctrl-C stops it early"
                                 : "recording; Ctrl-C stops it");
}

struct recorder {
    const struct fg_settings *settings;
    struct fg_child child;
    struct fg_session *session;
    struct fg_rotation rotation;
    struct fg_recorded_file file;
    const char *base_path; /* of the files that are named after their time */
    size_t files_written;
    bool has_failed;
};

/* What the handler of a failed allocation needs. */
static struct recorder *rescued;

/* The session stops in time when it can. This is for an allocation too large to foresee.  */
static void salvage_and_exit(void)
{
    struct recorder *recorder = rescued;
    if (recorder)
        fg_child_terminate(&recorder->child);
    if (recorder && recorder->session && gettid() == getpid()) {
        rescued = NULL; /* in case this runs out of memory too */
        if (fg_session_salvage(recorder->session) &&
            fg_output_commit(&recorder->file.destination.output, &(struct fg_error){0}))
            fg_exit_for_memory("the recording so far was saved without its symbols, so draw it on "
                               "this machine");
    }
    fg_exit_for_memory("raise the limit, or lower -F or -m");
}

/* A file that has nothing to show is no reason to stop. */
static void report_file(struct recorder *recorder, enum fg_file_outcome outcome, const char *reason,
                        const struct fg_error *error)
{
    const char *path = recorder->file.destination.path;
    if (outcome == FG_FILE_WRITTEN) {
        fg_say("wrote %s%s%s", path, reason ? ", after " : "", reason ? reason : "");
        fg_rotation_add(&recorder->rotation, path);
        recorder->files_written++;
    } else if (outcome == FG_FILE_EMPTY) {
        fg_say("did not write %s: %s", path, error->message);
    } else {
        recorder->has_failed = fg_failed(error);
    }
}

static bool open_dated_file(struct recorder *recorder, struct fg_error *error)
{
    const struct fg_writer *writer = recorder->file.destination.writer;
    char *path = fg_rotation_name(recorder->base_path, writer ? writer->extension : ".data");
    bool is_open = fg_recorded_file_open(&recorder->file, path, error);
    free(path);
    return is_open;
}

/* A flight recorder has a file only for the moment that it takes to write it. */
static bool write_dated_file(struct recorder *recorder, struct fg_error *error)
{
    struct fg_recorded_file *file = &recorder->file;
    bool keeps_last = recorder->settings->record.last;
    if (keeps_last && !(open_dated_file(recorder, error) &&
                        fg_recorded_file_begin(file, recorder->session, error)))
        return false;
    struct fg_trigger *trigger = &recorder->rotation.trigger;
    char *reason = trigger->reason ? fg_format("%s", trigger->reason) : NULL;
    fg_trigger_reset(trigger);
    report_file(recorder, fg_recorded_file_end(file, recorder->session, fg_session_end_part, error),
                reason, error);
    free(reason);
    return keeps_last || (open_dated_file(recorder, error) &&
                          fg_recorded_file_begin(file, recorder->session, error));
}

static bool poll_until_end(struct recorder *recorder, struct fg_error *error)
{
    const struct fg_record_options *options = &recorder->settings->record;
    while (!recorder->has_failed && fg_session_poll(recorder->session)) {
        const struct fg_part *part = fg_session_part(recorder->session);
        if (part && part->checkpoints && part->recording.samples)
            fg_recorded_file_publish(&recorder->file);
        uint64_t size = part && fg_part_is_saved(part) ? fg_perf_writer_size(part->writer) : 0;
        if (fg_record_is_continuous(options) && fg_rotation_is_due(&recorder->rotation, size) &&
            !write_dated_file(recorder, error))
            return false;
    }
    return true;
}

/* The last file has the given name, unless the output rotates. */
static bool record(struct recorder *recorder, const char *path, struct fg_error *error)
{
    const struct fg_record_options *options = &recorder->settings->record;
    struct fg_recorded_file *file = &recorder->file;
    struct fg_session_config config =
        fg_session_config_of(recorder->settings, &file->reading, &recorder->child);
    config.trigger = fg_record_has_trigger(options) ? &recorder->rotation.trigger.sink : NULL;
    if (!(recorder->session = fg_session_open(&config, error)) ||
        (!options->last && !fg_recorded_file_begin(file, recorder->session, error)) ||
        !fg_session_start(recorder->session, error))
        return false;
    say_how_to_stop(options);
    if (!poll_until_end(recorder, error) ||
        (options->last && !((options->switches_output ? open_dated_file(recorder, error)
                                                      : fg_recorded_file_open(file, path, error)) &&
                            fg_recorded_file_begin(file, recorder->session, error))))
        return false;
    file->announces = !options->switches_output;
    enum fg_file_outcome outcome =
        fg_recorded_file_end(file, recorder->session, fg_session_finish, error);
    if (outcome == FG_FILE_WRITTEN ? options->switches_output
                                   : outcome == FG_FILE_EMPTY && recorder->files_written) {
        report_file(recorder, outcome, NULL, error);
        return true;
    }
    return outcome == FG_FILE_WRITTEN;
}

/* The first file is opened before all else, so that an unwritable one fails early. */
static int record_and_write(struct recorder *recorder, struct fg_record_options *options,
                            const char *path)
{
    struct fg_error error;
    struct fg_recorded_file *file = &recorder->file;
    if (!(options->switches_output ? open_dated_file(recorder, &error)
                                   : fg_recorded_file_open(file, path, &error)))
        return fg_failed(&error);
    options->diverts_output = fg_recorded_file_is_standard_output(file);
    if (options->last)
        fg_recorded_file_close(file);
    rescued = recorder;
    fg_memory_on_exhaustion(salvage_and_exit);
    bool done = fg_child_hold(&recorder->child, options, &error) && record(recorder, path, &error);
    bool is_cut_short = recorder->has_failed ||
                        (recorder->session && fg_session_ran_out_of_memory(recorder->session));
    int status = !done ? fg_failed(&error) : is_cut_short ? FG_EXIT_FAILED : FG_EXIT_DONE;
    rescued = NULL;
    fg_session_free(recorder->session);
    if (recorder->child.pid && recorder->child.was_released)
        fg_say("waiting for %s to exit; Ctrl-C kills it", recorder->child.name);
    int command_status = fg_child_finish(&recorder->child);
    return command_status ? command_status : status;
}

static int run_record(struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    if (!fg_complete_recording(settings, &error) ||
        !fg_destination_choose(&destination, &fg_record_command, settings, &error))
        return fg_misused(&fg_record_command, &error);
    char *path = destination.path;
    char *default_path = fg_format("%s%s", fg_record_command.output_stem,
                                   destination.writer ? destination.writer->extension : ".data");
    struct recorder recorder = {
        .settings = settings,
        .base_path = strcmp(path, "-") != 0 && !destination.was_chosen ? path : default_path};
    fg_recorded_file_init(&recorder.file, settings, &destination);
    fg_rotation_init(&recorder.rotation, &settings->record, &recorder.child);
    int status = fg_check_continuous(settings, destination.writer, &error)
                     ? record_and_write(&recorder, &settings->record, path)
                     : fg_misused(&fg_record_command, &error);
    fg_rotation_free(&recorder.rotation);
    fg_recorded_file_free(&recorder.file);
    free(default_path);
    free(path);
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
        "sudo fgraph record -a --last 30s --trigger cpu=90% -o spike.svg\ta flight recorder\n"
        "sudo fgraph record --alloc=live -- ./prog > leaks.svg\twhat it never frees\n",
    .formats = "svg png folded perf text markdown json pprof speedscope",
    .output_stem = "flame",
    .bit = FG_RECORD,
    .run = run_record,
};
