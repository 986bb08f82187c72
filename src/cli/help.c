#include "cli/help.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 100 };

char *fg_overview(void)
{
    struct fg_buffer text = {0};
    fg_buffer_printf(
        &text,
        "fgraph records, reads and compares profiles, and draws them as interactive SVGs.\n\n"
        "Usage: fgraph COMMAND [OPTIONS] [FILE...]\n\n");
    const struct fg_command *command;
    for (size_t i = 0; (command = fg_command_at(i)); i++)
        fg_buffer_printf(&text, "  %-10s%s\n", command->name, command->summary);
    fg_buffer_printf(
        &text,
        "\nEvery command reads every input format, from files or a pipe, gzipped or not.\n"
        "fgraph COMMAND --help has the options and examples, and fgraph --version the version.\n");
    fg_buffer_string(&text);
    return text.items;
}

void fg_option_synopsis(const struct fg_option *option, unsigned command, struct fg_buffer *text)
{
    if (option->letter)
        fg_buffer_printf(text, "-%c%s", option->letter, option->name ? ", " : "");
    if (option->name)
        fg_buffer_printf(text, "--%s", option->name);
    for (const struct fg_option *other = option + 1; other->name && !other->help; other++)
        fg_buffer_printf(text, ", --%s", other->name);
    if (!option->value)
        return;
    if (option->value[0] == '[') {
        fg_buffer_printf(text, "[=%s", option->value + 1);
    } else if (strchr(option->value, '|')) {
        fg_vector_push(text, ' ');
        fg_option_list_choices(option, command, "|", text);
    } else {
        fg_buffer_printf(text, " %s", option->value);
    }
}

void fg_option_description(const struct fg_option *option, struct fg_buffer *text)
{
    fg_buffer_printf(text, "%s%s", option->help, option->choices ? ": " : "");
    if (option->choices)
        fg_option_list_choices(option, 0, ", ", text);
}

static void print_entry(struct fg_text term, struct fg_text explanation)
{
    int column = printf("  %.*s", FG_PRINTED(term));
    bool is_full = column >= HELP_COLUMN - 1;
    for (struct fg_text word; (word = fg_text_take_word(&explanation)).length; is_full = false) {
        if (is_full || column + 1 + (int)word.length > LINE_WIDTH)
            column = printf("\n") - 1;
        column += printf("%*s%.*s", FG_MAX(HELP_COLUMN - column, 1), "", FG_PRINTED(word));
    }
    putchar('\n');
}

/* Prints the group's common options or its others. `heading`, if any, precedes the first. */
static void print_options(const struct fg_option_group *group, unsigned command, bool common,
                          const char *heading)
{
    struct fg_buffer term = {0}, explanation = {0};
    for (const struct fg_option *option = group->options; fg_option_exists(option); option++) {
        if (!option->help || !(fg_option_listed_by(group, option) & command) ||
            (bool)(option->common & command) != common)
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        term.count = explanation.count = 0;
        fg_option_synopsis(option, command, &term);
        fg_option_description(option, &explanation);
        print_entry(fg_buffer_text(&term), fg_buffer_text(&explanation));
    }
    fg_buffer_free(&term);
    fg_buffer_free(&explanation);
}

void fg_print_help(const struct fg_command *command)
{
    printf("Usage: fgraph %s [OPTIONS] %s\n\nfgraph %s: %s.\n", command->name, command->operands,
           command->name, command->summary);
    if (command->formats)
        printf("Formats: %s (the first is the default).\n", command->formats);
    puts("\nExamples:");
    for (struct fg_text rest = fg_text_of(command->examples); rest.length;) {
        struct fg_text line = fg_text_take_until(&rest, '\t'),
                       purpose = fg_text_take_until(&rest, '\n');
        printf("  %-56.*s # %.*s\n", FG_PRINTED(line), FG_PRINTED(purpose));
    }
    const struct fg_option_group *group;
    puts("\nCommon options:");
    for (size_t i = 0; (group = fg_option_group_at(i)); i++)
        print_options(group, command->bit, true, NULL);
    for (size_t i = 0; (group = fg_option_group_at(i)); i++)
        print_options(group, command->bit, false, group->heading);
}
