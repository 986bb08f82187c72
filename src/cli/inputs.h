/* inputs.h: reads a command's input files into one profile. */
#ifndef FG_INPUTS_H
#define FG_INPUTS_H

#include "cli/settings.h"

/* Adds the files of --files-from, whose names `storage` keeps, or else the default input. */
bool fg_list_inputs(struct fg_settings *settings, struct fg_arena *storage, struct fg_error *error);

/* Reads, filters and merges the files into an empty profile. An error names the file. */
bool fg_read_inputs(const struct fg_settings *settings, const char *const *paths, size_t count,
                    struct fg_profile *profile, struct fg_error *error);

/* Fails, saying why, if the profile has nothing to show. */
bool fg_check_stacks(const struct fg_settings *settings, const struct fg_profile *profile,
                     struct fg_error *error);

/* The file's name in messages. */
const char *fg_input_name(const char *path);

#endif
