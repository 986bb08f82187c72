#include "cli/recorded_file.h"

#include "cli/filter_names.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/option.h"
#include "collapse/aggregate/profile_sink.h"

#include <sys/stat.h>
#include <unistd.h>

/* A .data keeps the whole recording, so no filter applies and all symbols are looked up. */
static struct fg_read_options options_for_saving(const struct fg_read_options *given)
{
    return (struct fg_read_options){
        .measure = given->measure,
        .has_min_wait = true,
        .has_wait_state = true,
        .jobs = given->jobs,
        .naming = {.positions = FG_POSITIONS_AT_HAND, .debuginfod = given->naming.debuginfod}};
}

void fg_recorded_file_init(struct fg_recorded_file *file, const struct fg_settings *settings,
                           const struct fg_destination *chosen)
{
    *file = (struct fg_recorded_file){
        .settings = settings,
        .reading = chosen->writer ? settings->read : options_for_saving(&settings->read),
        .was_chosen = chosen->was_chosen,
        .destination = {.writer = chosen->writer}};
    fg_profile_init(&file->said);
}

void fg_recorded_file_close(struct fg_recorded_file *file)
{
    char *path = file->destination.path;
    file->destination.path = NULL;
    fg_destination_close(&file->destination);
    file->destination = (struct fg_destination){.writer = file->destination.writer, .path = path};
    fg_output_discard(&file->spare);
    if (file->aggregator)
        fg_profile_sink_free(file->aggregator);
    file->aggregator = NULL;
}

void fg_recorded_file_free(struct fg_recorded_file *file)
{
    fg_recorded_file_close(file);
    free(file->destination.path);
    fg_profile_free(&file->said);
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

bool fg_recorded_file_open(struct fg_recorded_file *file, const char *path, struct fg_error *error)
{
    struct fg_destination *destination = &file->destination;
    free(destination->path);
    destination->path = fg_format("%s", path);
    destination->said = &file->said;
    if (!fg_destination_open(destination, file->settings, error))
        return false;
    if (!destination->writer)
        keep_private(&destination->output);
    return true;
}

bool fg_recorded_file_is_standard_output(const struct fg_recorded_file *file)
{
    struct stat ours, standard;
    return fstat(fileno(file->destination.output.stream), &ours) == 0 &&
           fstat(STDOUT_FILENO, &standard) == 0 && ours.st_dev == standard.st_dev &&
           ours.st_ino == standard.st_ino;
}

/* One that an earlier run left behind is all that there is of that run, so it stays. */
static void open_spare(struct fg_recorded_file *file)
{
    char *stem = fg_format("%s.partial", file->destination.output.path),
         *path = fg_unused_path(stem, ".data");
    if (fg_output_open(&file->spare, path, &(struct fg_error){0}))
        keep_private(&file->spare);
    free(path);
    free(stem);
}

bool fg_recorded_file_begin(struct fg_recorded_file *file, struct fg_session *session,
                            struct fg_error *error)
{
    const struct fg_destination *destination = &file->destination;
    if (destination->writer && destination->output.temporary && !file->settings->record.last)
        open_spare(file);
    file->aggregator = fg_profile_sink_new(&file->reading);
    return fg_session_begin_part(session,
                                 (struct fg_part_config){.aggregator = file->aggregator,
                                                         .data = destination->writer
                                                                     ? file->spare.stream
                                                                     : destination->output.stream,
                                                         .is_spare = destination->writer},
                                 error);
}

void fg_recorded_file_publish(struct fg_recorded_file *file)
{
    fg_output_publish(file->destination.writer ? &file->spare : &file->destination.output);
}

static bool save(struct fg_recorded_file *file, struct fg_profile *profile, struct fg_error *error)
{
    static const char *const applied[] = {"off-cpu", "wall",       "min-wait",
                                          "state",   "debuginfod", NULL};
    struct fg_buffer unapplied = {0};
    fg_list_given_options(file->settings, applied, &unapplied);
    if (unapplied.count)
        fg_profile_note(profile, FG_HINT,
                        "a .data file keeps every sample whole, so it was saved without %s; give "
                        "that when drawing it",
                        fg_buffer_string(&unapplied));
    fg_buffer_free(&unapplied);
    fg_say_new_notes(profile, &file->said);
    return fg_destination_commit(&file->destination, error);
}

static enum fg_file_outcome draw(struct fg_recorded_file *file, struct fg_profile *profile,
                                 struct fg_error *error)
{
    fg_profile_filter(profile, &file->settings->filter);
    fg_name_filters(file->settings, profile);
    if (!fg_check_stacks(file->settings, profile, error))
        return FG_FILE_EMPTY;
    return fg_destination_write(&file->destination, file->settings, profile, NULL, error)
               ? FG_FILE_WRITTEN
               : FG_FILE_FAILED;
}

/* The spare stays if the file itself could not be written. */
enum fg_file_outcome fg_recorded_file_end(struct fg_recorded_file *file, struct fg_session *session,
                                          bool (*end)(struct fg_session *, struct fg_profile *,
                                                      struct fg_error *),
                                          struct fg_error *error)
{
    struct fg_profile profile;
    fg_profile_init(&profile);
    bool is_recorded = end(session, &profile, error);
    fg_profile_sink_free(file->aggregator);
    file->aggregator = NULL;
    file->destination.was_chosen = file->was_chosen && file->announces;
    enum fg_file_outcome outcome =
        ferror(file->destination.output.stream) ? FG_FILE_FAILED : FG_FILE_EMPTY;
    if (!is_recorded)
        fg_say_new_notes(&profile, &file->said);
    else if (file->destination.writer)
        outcome = draw(file, &profile, error);
    else
        outcome = save(file, &profile, error) ? FG_FILE_WRITTEN : FG_FILE_FAILED;
    if (file->spare.stream && !file->spare.temporary && outcome != FG_FILE_FAILED)
        unlink(file->spare.path);
    fg_profile_free(&profile);
    fg_recorded_file_close(file);
    return outcome;
}
