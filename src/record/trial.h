/* trial.h: timing and recording shell commands, one at a time or several at once. */
#ifndef FG_RECORD_TRIAL_H
#define FG_RECORD_TRIAL_H

#include "record/session.h"

/* One run of one shell command. The caller fills in the first three members. */
struct fg_trial {
    const char *command;
    struct fg_sink *aggregator; /* or NULL to run it without recording */
    struct fg_profile *profile; /* empty; it gets the recording */

    uint64_t times[FG_TIME_KINDS];
    int status;              /* as a shell gives it */
    struct fg_buffer output; /* if that is not 0: the end of what it printed */
    bool was_interrupted;
};

/* Runs the commands at once, with the standard input empty and the output kept back. `config` has
 * the options and the symbols for all of them. A command that fails is no error here. */
bool fg_trials_run(struct fg_trial *trials, size_t count, const struct fg_session_config *config,
                   struct fg_error *error);

#endif
