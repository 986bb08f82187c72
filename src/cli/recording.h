/* recording.h: from the command line of record or live to a session. */
#ifndef FG_CLI_RECORDING_H
#define FG_CLI_RECORDING_H

#include "cli/settings.h"
#include "record/session.h"
#include "render/writer.h"

/* Fills in the rest of the recorder's options, and refuses those that contradict each other. */
bool fg_complete_recording(struct fg_settings *settings, struct fg_error *error);

/* The same for --last, --trigger and --switch-output. `writer` is NULL for a .data. */
bool fg_check_continuous(const struct fg_settings *settings, const struct fg_writer *writer,
                         struct fg_error *error);

struct fg_session_config fg_session_config_of(const struct fg_settings *settings,
                                              const struct fg_read_options *reading,
                                              struct fg_child *child);

#endif
