/* help.h: --help, the man page and the shell completions. */
#ifndef FG_HELP_H
#define FG_HELP_H

#include "cli/option.h"

#include <stdio.h>

/* Returns the list of commands, for the caller to free. */
char *fg_overview(void);
void fg_print_help(const struct fg_command *command);

/* For the build to install. */
void fg_print_man_page(void);
void fg_print_bash_completion(void);
void fg_print_zsh_completion(void);

/* Appends "-o, --output FILE", with any aliases. `command` is as in fg_option_list_choices. */
void fg_option_synopsis(const struct fg_option *option, unsigned command, struct fg_buffer *text);

/* Appends the option's help, with any choices that its value's name does not show. */
void fg_option_description(const struct fg_option *option, struct fg_buffer *text);

#endif
