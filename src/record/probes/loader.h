/* loader.h: finding programs and libraries as exec and the dynamic loader would, without running
 * anything. */
#ifndef FG_PROBES_LOADER_H
#define FG_PROBES_LOADER_H

#include "base/names.h"

/* Returns the path of the ELF file that a command runs, for the caller to free, or NULL. For a
 * script that is its interpreter. */
char *fg_find_executable(const char *command);

/* Adds the paths of the libraries that a program loads at its start. */
void fg_list_libraries(const char *program, struct fg_names *paths);

/* Adds the paths of the installed libraries that a name such as "libz" or "libz.so.1" stands for.
 */
void fg_find_libraries(struct fg_text name, struct fg_names *paths);

#endif
