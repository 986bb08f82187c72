/* command.h: the program that a command line will run. */
#ifndef FG_RECORD_COMMAND_H
#define FG_RECORD_COMMAND_H

#include <stdbool.h>

/* Opens the file that exec would find in PATH, or for a script its interpreter. Returns -1 on
 * failure. The caller frees the path either way. */
int fg_open_command(const char *command, char **path);

/* Whether running the file would change this user's ids or capabilities. */
bool fg_gains_privileges(int file);

#endif
