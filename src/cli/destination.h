/* destination.h: where a command's result goes, and in what format. */
#ifndef FG_DESTINATION_H
#define FG_DESTINATION_H

#include "base/output.h"
#include "cli/command.h"
#include "render/writer.h"

struct fg_destination {
    const struct fg_writer *writer; /* NULL for perf.data, which the recorder writes itself */
    char *path;
    bool was_chosen; /* fgraph chose the path, since standard output is a terminal */
    struct fg_output output;
    struct fg_profile *said; /* as fg_say_new_notes takes it, or NULL */
    struct fg_links *links;
    struct fg_color_map *color_map;
};

/* Picks the format, and adjusts the settings to it. A failure is a usage error. */
bool fg_destination_choose(struct fg_destination *destination, const struct fg_command *command,
                           struct fg_settings *settings, struct fg_error *error);

/* Call it before the work, so that an unwritable output fails early. */
bool fg_destination_open(struct fg_destination *destination, const struct fg_settings *settings,
                         struct fg_error *error);

/* Writes the profile, and prints its notes and the writer's. If `change` is NULL, the profile is
 * first rewritten in the view that the format shows, and a comparison is tested for significance if
 * the format shows that. */
bool fg_destination_write(struct fg_destination *destination, const struct fg_settings *settings,
                          struct fg_profile *profile, const struct fg_change *change,
                          struct fg_error *error);

/* The same, but it leaves the output open for more. */
bool fg_destination_append(struct fg_destination *destination, const struct fg_settings *settings,
                           struct fg_profile *profile, const struct fg_change *change,
                           struct fg_error *error);

/* Analyzes a comparison that was read from one file, with the options that it was saved with. */
void fg_analyze_saved(struct fg_change *change, const struct fg_settings *settings,
                      const struct fg_profile *profile, struct fg_render_options *render);

/* Renames the temporary file into place. For callers that write the stream themselves. */
bool fg_destination_commit(struct fg_destination *destination, struct fg_error *error);

/* Frees the destination, and removes a file that was not committed. */
void fg_destination_close(struct fg_destination *destination);

/* Only removes the uncommitted file. It is async-signal-safe. */
void fg_destination_abandon(void);

/* Removes the unfinished file, says that memory ran out, and exits. It allocates nothing. */
_Noreturn void fg_exit_for_memory(const char *advice);

#endif
