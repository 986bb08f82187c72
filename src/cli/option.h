/* option.h: each option is declared once, and parsing, --help, the man page and the shell
 * completions all follow from that. */
#ifndef FG_OPTION_H
#define FG_OPTION_H

#include "cli/command.h"

struct fg_option;

/* Stores `value`, which is NULL for a flag, in `field`, a member of `settings`. */
typedef bool fg_option_parser(const struct fg_option *option, const char *value, void *field,
                              struct fg_error *error);

struct fg_option {
    const char *name;
    char letter;
    /* What help calls the value: NULL for a flag, "[...]" if it may be left out, and "a|b|c" for a
     * choice, which fg_parse_choice stores by its place. */
    const char *value;
    fg_option_parser *parse;
    size_t offset;
    const char *help;                     /* NULL for another name of the option before */
    const char *(*choices)(size_t index); /* for a list that is kept elsewhere */
};

struct fg_option_group {
    const char *heading;
    unsigned commands;
    const struct fg_option *options; /* up to one without a name or a letter */
    bool is_presentation;            /* its options only filter, symbolize or draw a profile */
};

#define FG_FIELD(member) offsetof(struct fg_settings, member)
#define FG_ALL_SETTINGS 0

extern const struct fg_option fg_record_options[];

/* Each group in turn, then NULL. */
const struct fg_option_group *fg_option_group_at(size_t index);

static inline bool fg_option_exists(const struct fg_option *option)
{
    return option->name || option->letter;
}

/* The parsers that many options share, by the type of their field. */
fg_option_parser fg_parse_flag;     /* bool */
fg_option_parser fg_parse_string;   /* const char *, which must be among any `choices` */
fg_option_parser fg_parse_strings;  /* struct fg_strings */
fg_option_parser fg_parse_choice;   /* an enumeration */
fg_option_parser fg_parse_count;    /* unsigned, from 1 to a million */
fg_option_parser fg_parse_positive; /* double */
fg_option_parser fg_parse_amount;   /* double, which may be 0 */
fg_option_parser fg_parse_pattern;  /* struct fg_pattern * */
fg_option_parser fg_parse_duration; /* uint64_t nanoseconds, from seconds or "250ms" */

/* Appends the values that the option takes, with `separator` between them, if it has a list. */
void fg_option_list_choices(const struct fg_option *option, const char *separator,
                            struct fg_buffer *list);

/* Reads a number that is not negative, and leaves what follows it in `rest`. */
bool fg_read_number(const char *text, double *number, const char **rest);

/* Fills in settings from the words after the command's name. A failure is one of usage. */
bool fg_parse_arguments(const struct fg_command *command, int count, char **words,
                        struct fg_settings *settings, struct fg_error *error);

/* Appends, as "--focus, --no-inline", the options on this command line that only affect how a
 * profile is filtered, symbolized or drawn. `except` is NULL, or a NULL-ended list of long names,
 * without dashes, to leave out. */
void fg_list_given_options(const struct fg_settings *settings, const char *const *except,
                           struct fg_buffer *list);

/* Remembers the candidate if it is a likelier meaning of a mistyped word than those before. */
struct fg_guess {
    const char *word, *best;
    size_t distance;
};

void fg_guess_consider(struct fg_guess *guess, const char *candidate);

#endif
