/* man_page.c: fgraph(1). */
#include "cli/help.h"

static void print_line(struct fg_text text)
{
    fputs("\\&", stdout);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '-' || text.data[i] == '\\')
            putchar('\\');
        if (text.data[i] == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(text.data[i]);
    }
    putchar('\n');
}

static void print_entry(struct fg_text term, struct fg_text explanation)
{
    puts(".TP\n.B");
    print_line(term);
    print_line(explanation);
}

static void print_command(const struct fg_command *command)
{
    printf(".SS fgraph %s [OPTIONS] %s\n", command->name, command->operands);
    printf("%s.\n", command->summary);
    if (command->formats)
        printf("Formats: %s.\n", command->formats);
    for (struct fg_text rest = fg_text_of(command->examples); rest.length;) {
        struct fg_text line = fg_text_take_until(&rest, '\t');
        print_entry(line, fg_text_take_until(&rest, '\n'));
    }
}

static void list_commands(unsigned commands, struct fg_buffer *text)
{
    for (size_t i = 0; fg_command_at(i); i++) {
        if (commands & fg_command_at(i)->bit)
            fg_buffer_printf(text, " %s", fg_command_at(i)->name);
    }
}

static void print_option(const struct fg_option *option)
{
    struct fg_buffer term = {0}, text = {0};
    fg_option_synopsis(option, 0, &term);
    fg_option_description(option, &text);
    if (option->unused) {
        fg_buffer_printf(&text, ". Not in:");
        list_commands(option->unused, &text);
    }
    if (option->unlisted_choice.commands) {
        fg_buffer_printf(&text, ". The value %s is not in:", option->unlisted_choice.name);
        list_commands(option->unlisted_choice.commands, &text);
    }
    print_entry(fg_buffer_text(&term), fg_buffer_text(&text));
    fg_buffer_free(&term);
    fg_buffer_free(&text);
}

static void print_group(const struct fg_option_group *group)
{
    struct fg_buffer commands = {0};
    list_commands(group->commands, &commands);
    printf(".SS %s\nIn:%s.\n", group->heading, fg_buffer_string(&commands));
    fg_buffer_free(&commands);
    for (const struct fg_option *option = group->options; fg_option_exists(option); option++) {
        if (option->help)
            print_option(option);
    }
}

void fg_print_man_page(void)
{
    puts(".TH FGRAPH 1 \"\" \"fgraph " FG_VERSION "\"\n"
         ".SH NAME\nfgraph \\- record, read and compare profiles, and draw them as interactive "
         "SVGs\n"
         ".SH SYNOPSIS\n.B fgraph\nCOMMAND [OPTIONS] [FILE...]\n"
         ".SH DESCRIPTION\nEvery command reads every input format, told by its content, from "
         "files, a\n"
         "pipe or \\-, gzipped or not. Several files are merged. With no file it reads standard\n"
         "input, or ./perf.data if that is a terminal.\n"
         ".SH COMMANDS");
    for (size_t i = 0; fg_command_at(i); i++)
        print_command(fg_command_at(i));
    puts(".SH OPTIONS");
    for (size_t i = 0; fg_option_group_at(i); i++)
        print_group(fg_option_group_at(i));
    puts(".SH EXIT STATUS\n0 when done, 1 on failure, 2 for wrong usage, and 3 when\n"
         "diff \\-\\-fail\\-above trips. record exits with the status of its command.\n"
         ".SH SEE ALSO\n.BR perf (1),\n.BR perf_event_open (2),\nand the manual in "
         "share/doc/fgraph.");
}
