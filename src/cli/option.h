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
    /* The value's name in help: NULL for a flag, "[...]" if it is optional, and "a|b|c" for a
     * choice, which fg_parse_choice stores as an index. */
    const char *value;
    fg_option_parser *parse;
    size_t offset;
    const char *help;                     /* NULL for an alias of the previous option */
    const char *(*choices)(size_t index); /* for a list that is kept elsewhere */

    /* These are sets of fg_command_bit. An alias has those of its option. */
    unsigned common; /* whose --help opens with the option */
    unsigned unused; /* that accept it with a hint, since it does not apply, and do not list it */
    struct {
        const char *name;
        unsigned commands;
    } unlisted_choice; /* one of "a|b|c" that these commands refuse or have no use for */
};

struct fg_option_group {
    const char *heading;
    unsigned commands;
    const struct fg_option *options; /* ends with a zeroed one */
    bool is_presentation;            /* its options only filter, symbolize or draw a profile */
    bool is_for_pictures;
};

#define FG_FIELD(member) offsetof(struct fg_settings, member)
#define FG_ALL_SETTINGS 0

extern const struct fg_option fg_record_options[], fg_saving_options[], fg_live_options[],
    fg_continuous_options[], fg_sampling_options[], fg_compare_options[];

/* Refuses sampling options that contradict each other. */
bool fg_check_sampling(const struct fg_settings *settings, struct fg_error *error);

/* Returns NULL past the last group. */
const struct fg_option_group *fg_option_group_at(size_t index);

/* The group that an option of the tables is in. */
const struct fg_option_group *fg_option_group_of(const struct fg_option *wanted);

static inline bool fg_option_exists(const struct fg_option *option)
{
    return option->name || option->letter;
}

/* The option that an alias stands for, or else the option itself. */
static inline const struct fg_option *fg_option_primary(const struct fg_option *option)
{
    while (!option->help)
        option--;
    return option;
}

/* The commands whose help and completions list the option. */
static inline unsigned fg_option_listed_by(const struct fg_option_group *group,
                                           const struct fg_option *option)
{
    return group->commands & ~fg_option_primary(option)->unused;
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

/* Appends the values that the option takes, with `separator` between them, if it has a list.
 * `command` is the bit of the command that lists them, or 0 for all values. */
void fg_option_list_choices(const struct fg_option *option, unsigned command, const char *separator,
                            struct fg_buffer *list);

/* Reads a number that is not negative, and leaves what follows it in `rest`. */
bool fg_read_number(const char *text, double *number, const char **rest);

/* Fills in settings from the words after the command's name. A failure is a usage error. */
bool fg_parse_arguments(const struct fg_command *command, int count, char **words,
                        struct fg_settings *settings, struct fg_error *error);

/* Whether the command line has the option of this long name. */
bool fg_option_is_given(const struct fg_settings *settings, const char *name);

/* Appends, as "--focus, --no-inline", the options on this command line that only affect how a
 * profile is filtered, symbolized or drawn. `except` is NULL, or a NULL-ended list of long names,
 * without dashes, to leave out. */
void fg_list_given_options(const struct fg_settings *settings, const char *const *except,
                           struct fg_buffer *list);

/* Appends, in the same form, the options on this command line that do not apply to the command. */
void fg_list_unused_options(const struct fg_command *command, const struct fg_settings *settings,
                            struct fg_buffer *list);

/* Finds the candidate that is closest to a mistyped word. */
struct fg_guess {
    const char *word, *best;
    size_t distance;
};

void fg_guess_consider(struct fg_guess *guess, const char *candidate);

#endif
