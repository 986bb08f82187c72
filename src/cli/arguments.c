/* arguments.c: parses a command line into settings. */
#include "cli/option.h"

#include <getopt.h>

enum { OPERAND = 1, FIRST_OPTION = 256 };

struct grammar {
    enum fg_command_bit command;
    FG_VECTOR(const struct fg_option *) options;
    FG_VECTOR(struct option) names;
    struct fg_buffer letters;
};

/* The edit distance, in which swapping two neighbours counts as one edit. */
static size_t distance_between(const char *a, const char *b)
{
    size_t rows = strlen(a) + 1, columns = strlen(b) + 1;
    size_t *table = FG_NEW(size_t, rows * columns);
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < columns; k++) {
            size_t *cell = &table[i * columns + k];
            *cell = i + k;
            if (i && k)
                *cell = FG_MIN(FG_MIN(cell[-1], *(cell - columns)) + 1,
                               *(cell - columns - 1) + (a[i - 1] != b[k - 1]));
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                *cell = FG_MIN(*cell, *(cell - 2 * columns - 2) + 1);
        }
    }
    size_t distance = table[rows * columns - 1];
    free(table);
    return distance;
}

void fg_guess_consider(struct fg_guess *guess, const char *candidate)
{
    size_t length = strlen(guess->word);
    size_t distance =
        !strncmp(guess->word, candidate, length) ? 1 : distance_between(guess->word, candidate);
    if (distance <= 1 + length / 4 && (!guess->best || distance < guess->distance))
        *guess = (struct fg_guess){guess->word, candidate, distance};
}

static void add_option(struct grammar *grammar, const struct fg_option *option)
{
    int argument = !option->value            ? no_argument
                   : option->value[0] == '[' ? optional_argument
                                             : required_argument;
    if (option->name)
        fg_vector_push(&grammar->names,
                       (struct option){option->name, argument, NULL,
                                       FIRST_OPTION + (int)grammar->options.count});
    if (option->letter)
        fg_buffer_printf(&grammar->letters, "%c%s", option->letter,
                         argument == required_argument ? ":" : "");
    fg_vector_push(&grammar->options, option);
}

static void build_grammar(struct grammar *grammar, const struct fg_command *command)
{
    /* For record, parsing stops at the first operand: later options belong to the command. */
    fg_buffer_printf(&grammar->letters, command->bit == FG_RECORD ? "+:" : "-:");
    const struct fg_option_group *group;
    for (size_t i = 0; (group = fg_option_group_at(i)); i++) {
        for (const struct fg_option *option = group->options;
             group->commands & command->bit && fg_option_exists(option); option++)
            add_option(grammar, option);
    }
    fg_vector_push(&grammar->names, (struct option){0});
}

static const struct fg_option *option_of(const struct grammar *grammar, int code)
{
    for (size_t i = 0; code && i < grammar->options.count; i++) {
        if (code == grammar->options.items[i]->letter || code == FIRST_OPTION + (int)i)
            return grammar->options.items[i];
    }
    return NULL;
}

static void locate(struct fg_error *error, const struct fg_option *option, int code)
{
    if (code < FIRST_OPTION)
        fg_error_locate(error, "-%c", code);
    else
        fg_error_locate(error, "--%s", option->name);
}

static const char *command_that_has(const char *name)
{
    const struct fg_option_group *group;
    for (size_t i = 0; (group = fg_option_group_at(i)); i++) {
        for (const struct fg_option *option = group->options; fg_option_exists(option); option++) {
            for (size_t k = 0; option->name && !strcmp(option->name, name) && fg_command_at(k);
                 k++) {
                if (fg_command_at(k)->bit & fg_option_listed_by(group, option) &
                        ~(unsigned)FG_RECORD ||
                    fg_command_at(k)->bit == group->commands)
                    return fg_command_at(k)->name;
            }
        }
    }
    return NULL;
}

static bool refuse_unknown(const struct grammar *grammar, const char *word, struct fg_error *error)
{
    if (optopt)
        return fg_fail(error, "there is no option -%c", optopt);
    struct fg_text rest = fg_text_of(word + strspn(word, "-"));
    char *name = fg_text_copy(fg_text_take_until(&rest, '='));
    struct fg_guess guess = {name};
    for (size_t i = 0; i < grammar->options.count; i++) {
        const struct fg_option *option = grammar->options.items[i];
        if (option->name && !(fg_option_primary(option)->unused & grammar->command))
            fg_guess_consider(&guess, option->name);
    }
    if (command_that_has(name))
        fg_error_set(error, "--%s is an option of fgraph %s", name, command_that_has(name));
    else if (word[1] != '-' && strlen(name) == 1)
        fg_error_set(error, "there is no option -%s", name);
    else if (guess.best)
        fg_error_set(error, "there is no option --%s; did you mean --%s?", name, guess.best);
    else
        fg_error_set(error, "there is no option --%s", name);
    free(name);
    return false;
}

static void remember(struct fg_settings *settings, const struct fg_option *option,
                     const char *value)
{
    size_t i = 0;
    while (i < settings->given.count && settings->given.items[i].option != option)
        i++;
    fg_vector_extend(&settings->given, i + 1);
    settings->given.items[i] = (struct fg_given_option){.option = option, .value = value};
    fg_vector_push(&settings->each_given, settings->given.items[i]);
}

static bool take_option(const struct grammar *grammar, int code, const char *word,
                        struct fg_settings *settings, struct fg_error *error)
{
    bool is_misused = code == ':' || code == '?';
    const struct fg_option *option = option_of(grammar, is_misused ? optopt : code);
    if (!option)
        return refuse_unknown(grammar, word, error);
    remember(settings, option, optarg);
    if (is_misused)
        fg_error_set(error, "it %s", code == ':' ? "needs a value" : "takes no value");
    else if (option->parse(option, optarg, (char *)settings + option->offset, error))
        return true;
    locate(error, option, is_misused ? optopt : code);
    return false;
}

bool fg_parse_arguments(const struct fg_command *command, int count, char **words,
                        struct fg_settings *settings, struct fg_error *error)
{
    struct grammar grammar = {.command = command->bit};
    build_grammar(&grammar, command);
    /* The Perl scripts take long options with one dash, but perf takes clusters such as -ag. */
    int (*next)(int, char *const *, const char *, const struct option *, int *) =
        command->bit == FG_RECORD ? getopt_long : getopt_long_only;
    const char *letters = fg_buffer_string(&grammar.letters);
    bool valid = true;
    for (int code;
         valid && (code = next(count, words, letters, grammar.names.items, NULL)) != -1;) {
        if (code == OPERAND)
            fg_vector_push(&settings->operands, optarg);
        else
            valid = take_option(&grammar, code, words[optind - 1], settings, error);
    }
    for (int i = optind; i < count; i++)
        fg_vector_push(&settings->operands, words[i]);
    free(grammar.options.items);
    free(grammar.names.items);
    fg_buffer_free(&grammar.letters);
    return valid;
}
