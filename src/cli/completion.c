/* completion.c: the scripts that let bash and zsh complete a command line. */
#include "cli/help.h"

typedef void option_printer(const struct fg_option *option, const char *choices);

static void print_options(const struct fg_command *command, option_printer *print)
{
    struct fg_buffer choices = {0};
    const struct fg_option_group *group;
    for (size_t i = 0; (group = fg_option_group_at(i)); i++) {
        for (const struct fg_option *option = group->options; fg_option_exists(option); option++) {
            if (!option->name || !(fg_option_listed_by(group, option) & command->bit))
                continue;
            choices.count = 0;
            fg_option_list_choices(option, command->bit, " ", &choices);
            print(option,
                  strcmp(option->name, "format") ? fg_buffer_string(&choices) : command->formats);
        }
    }
    fg_buffer_free(&choices);
}

static void print_bash_name(const struct fg_option *option, const char *choices)
{
    (void)choices;
    printf(" --%s", option->name);
}

static void print_bash_choices(const struct fg_option *option, const char *choices)
{
    if (*choices)
        printf("    '%s') words='%s' ;;\n", option->name, choices);
}

void fg_print_bash_completion(void)
{
    const struct fg_command *command;
    printf("_fgraph() {\n  local word=$2 words=\n  if ((COMP_CWORD == 1)); then\n    words='");
    for (size_t i = 0; (command = fg_command_at(i)); i++)
        printf("%s ", command->name);
    puts("--help --version'");
    for (size_t i = 0; (command = fg_command_at(i)); i++) {
        printf("  elif [[ ${COMP_WORDS[1]} == %s ]]; then\n    [[ $word == -* ]] && words='",
               command->name);
        print_options(command, print_bash_name);
        puts("'\n    [[ $3 == --* ]] && case ${3#--} in");
        print_options(command, print_bash_choices);
        puts("    esac");
    }
    puts("  fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
         "complete -o default -F _fgraph fgraph");
}

static void print_zsh_quoted(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:", *text) ? "\\" : "", *text);
    }
}

static void print_zsh_option(const struct fg_option *option, const char *choices)
{
    bool takes_value = option->value && option->value[0] != '[';
    printf("    '*--%s%s[", option->name, takes_value ? "=" : "");
    print_zsh_quoted(fg_option_primary(option)->help);
    if (!takes_value)
        puts("]' \\");
    else if (*choices)
        printf("]:value:(%s)' \\\n", choices);
    else
        printf("]:value:%s' \\\n",
               !strcmp(option->value, "FILE") || !strcmp(option->value, "DIR") ? "_files" : " ");
}

void fg_print_zsh_completion(void)
{
    const struct fg_command *command;
    puts("#compdef fgraph\nif ((CURRENT == 2)); then\n  local -a names=(");
    for (size_t i = 0; (command = fg_command_at(i)); i++) {
        printf("    '%s:", command->name);
        print_zsh_quoted(command->summary);
        puts("'");
    }
    puts("  )\n  _describe command names\n  return\nfi\nshift words\n((CURRENT--))\ncase $words[1] "
         "in");
    for (size_t i = 0; (command = fg_command_at(i)); i++) {
        printf("  %s) _arguments \\\n", command->name);
        print_options(command, print_zsh_option);
        puts("    '*:file:_files' ;;");
    }
    puts("esac");
}
