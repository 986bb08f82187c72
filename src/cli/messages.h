/* messages.h: everything that goes to standard error. Control characters are replaced, and a
 * failed write is ignored. */
#ifndef FG_MESSAGES_CLI_H
#define FG_MESSAGES_CLI_H

#include "cli/command.h"

void fg_silence_messages(void);

/* Prints a line, unless silenced. */
void fg_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the profile's notes, unless silenced. */
void fg_say_notes(const struct fg_profile *profile);

/* The same, but for those that are like one in `said`, to which it moves the others. */
void fg_say_new_notes(struct fg_profile *latest, struct fg_profile *said);

/* Prints a line, even if silenced. */
void fg_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These two print the error and return the exit status. `command` may be NULL. */
int fg_failed(const struct fg_error *error);
int fg_misused(const struct fg_command *command, const struct fg_error *error);

/* Draws a bar once the work has taken a while, if standard error is a terminal. Any message, or
 * fg_clear_progress, removes it. One thread at a time may call it. */
void fg_show_progress(uint64_t done, uint64_t size);
/* Shows a line of fgraph's own text in place of the bar, at once. */
void fg_show_status(const char *format, ...) __attribute__((format(printf, 1, 2)));
void fg_clear_progress(void);

#endif
