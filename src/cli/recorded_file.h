/* recorded_file.h: the file that one part of a recording goes to. It is used for each part in turn.
 *
 * A .data is written as the events come. Any other format is written at the end, and until then has
 * a spare .data beside it, which is what is left if fgraph is killed. */
#ifndef FG_CLI_RECORDED_FILE_H
#define FG_CLI_RECORDED_FILE_H

#include "cli/destination.h"
#include "record/session.h"

struct fg_recorded_file {
    const struct fg_settings *settings;
    struct fg_read_options reading;
    bool was_chosen, announces; /* whether fgraph chose the given name, and says so for this file */
    struct fg_profile said; /* the notes that have been printed, which later files do not repeat */

    struct fg_destination destination; /* its path outlives the file, until the next is opened */
    struct fg_output spare;
    struct fg_sink *aggregator; /* once its part has begun */
};

enum fg_file_outcome { FG_FILE_WRITTEN, FG_FILE_EMPTY, FG_FILE_FAILED };

/* `chosen` gives the format. */
void fg_recorded_file_init(struct fg_recorded_file *file, const struct fg_settings *settings,
                           const struct fg_destination *chosen);
void fg_recorded_file_free(struct fg_recorded_file *file);

bool fg_recorded_file_open(struct fg_recorded_file *file, const char *path, struct fg_error *error);
bool fg_recorded_file_is_standard_output(const struct fg_recorded_file *file);

/* Begins a part of the session, which goes to the open file. */
bool fg_recorded_file_begin(struct fg_recorded_file *file, struct fg_session *session,
                            struct fg_error *error);

/* Gives the .data its name, once that has something worth reading. */
void fg_recorded_file_publish(struct fg_recorded_file *file);

/* Ends the part with `end`, writes the file, prints its notes, and closes it. */
enum fg_file_outcome fg_recorded_file_end(struct fg_recorded_file *file, struct fg_session *session,
                                          bool (*end)(struct fg_session *, struct fg_profile *,
                                                      struct fg_error *),
                                          struct fg_error *error);

/* Leaves no file that was not written or published. It may be called again. */
void fg_recorded_file_close(struct fg_recorded_file *file);

#endif
