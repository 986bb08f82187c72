#include "base/parallel.h"
#include "cli/destination.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/streams.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_JOBS = 256, MAX_DEFAULT_JOBS = 16 };

static void exit_for_memory(void)
{
    fg_exit_for_memory("choose fewer stacks, or use fewer --jobs");
}

static void die_of_signal(int number)
{
    fg_destination_abandon();
    raise(number);
}

static void clean_up_on_fatal_errors(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM, SIGPIPE};
    struct sigaction old, action = {.sa_handler = die_of_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < FG_COUNT(fatal); i++) {
        if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(fatal[i], &action, NULL);
    }
    /* A write past the limit on a file's size then fails like any other. */
    sigset_t size_limit;
    sigemptyset(&size_limit);
    sigaddset(&size_limit, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &size_limit, NULL);
    fg_memory_on_exhaustion(exit_for_memory);
}

/* Each thread's malloc arena reserves 64 MiB of address space, which counts against ulimit -v. */
static void limit_malloc_arenas(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

/* Fills in defaults, and copies the settings that several modules need. */
static void share_settings(struct fg_settings *settings)
{
    struct fg_read_options *read = &settings->read;
    read->jobs =
        read->jobs ? FG_MIN(read->jobs, MAX_JOBS) : FG_MIN(fg_parallel_cpus(), MAX_DEFAULT_JOBS);
    read->is_measure_implied = !read->measure && (read->min_wait || read->wait_state);
    if (read->is_measure_implied || (!read->measure && settings->record.keeps_wakers))
        read->measure = settings->timed.count ? FG_MEASURE_WALL : FG_MEASURE_WAITS;
    settings->render.jobs = read->jobs;
    settings->render.addresses = read->naming.addresses;
    settings->filter.drop_inlined = read->naming.no_inline;
    settings->filter.skip_after = settings->skip_after.items;
    settings->filter.skip_after_count = settings->skip_after.count;
    if (settings->quiet)
        fg_silence_messages();
}

static void free_settings(struct fg_settings *settings)
{
    free(settings->given.items);
    free(settings->each_given.items);
    free(settings->operands.items);
    free(settings->skip_after.items);
    free(settings->source_paths.items);
    free(settings->events.items);
    free(settings->timed.items);
    free(settings->compare.prepare.items);
    for (size_t i = 0; i < settings->record.process_names.count; i++)
        free(settings->record.process_names.items[i]);
    free(settings->record.process_names.items);
    free(settings->record.processes.items);
    free(settings->record.threads.items);
    free(settings->record.cpus.items);
    fg_pattern_free(settings->record.trigger.focus);
    fg_pattern_free(settings->read.comm);
    fg_pattern_free(settings->filter.focus);
    fg_pattern_free(settings->filter.ignore);
    fg_pattern_free(settings->filter.hide);
    fg_pattern_free(settings->filter.show);
}

static int finish_printing(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return FG_EXIT_DONE;
    fg_complain("standard output: cannot write it: %s", strerror(errno));
    return FG_EXIT_FAILED;
}

static void hint_at_unused_options(const struct fg_command *command,
                                   const struct fg_settings *settings)
{
    struct fg_buffer unused = {0};
    fg_list_unused_options(command, settings, &unused);
    if (unused.count)
        fg_say("no effect on what fgraph %s shows: %s", command->name, fg_buffer_string(&unused));
    fg_buffer_free(&unused);
}

static int run_command(const struct fg_command *command, int count, char **words)
{
    struct fg_settings settings = {.change.alpha = FG_DEFAULT_ALPHA,
                                   .fail_above = -1,
                                   .render.table.percent_limit = -1,
                                   .compare.warm_ups = 1};
    struct fg_error error;
    int status = FG_EXIT_DONE;
    if (!fg_parse_arguments(command, count, words, &settings, &error)) {
        status = fg_misused(command, &error);
    } else if (settings.help) {
        fg_print_help(command);
        status = finish_printing();
    } else {
        share_settings(&settings);
        status = command->run(&settings);
        if (status == FG_EXIT_DONE || status == FG_EXIT_REGRESSION)
            hint_at_unused_options(command, &settings);
    }
    free_settings(&settings);
    return status;
}

static void print_version(void)
{
    puts("fgraph " FG_VERSION);
}

static void print_overview(void)
{
    char *overview = fg_overview();
    fputs(overview, stdout);
    free(overview);
}

static const struct {
    const char *word;
    void (*print)(void);
} queries[] = {
    {"--help", print_overview},
    {"-h", print_overview},
    {"help", print_overview},
    {"--version", print_version},
    {"--man-page", fg_print_man_page},
    {"--bash-completion", fg_print_bash_completion},
    {"--zsh-completion", fg_print_zsh_completion},
};

static int refuse_command(const char *word)
{
    struct fg_guess guess = {word};
    for (size_t i = 0; fg_command_at(i); i++)
        fg_guess_consider(&guess, fg_command_at(i)->name);
    for (size_t i = 0; i < FG_COUNT(queries); i++)
        fg_guess_consider(&guess, queries[i].word);
    struct fg_error error;
    if (access(word, F_OK) == 0)
        fg_error_set(&error, "there is no command '%s'; did you mean fgraph render %s?", word,
                     word);
    else if (guess.best)
        fg_error_set(&error, "there is no command '%s'; did you mean %s?", word, guess.best);
    else
        fg_error_set(&error, "there is no command '%s'", word);
    return fg_misused(NULL, &error);
}

int main(int count, char **words)
{
    fg_reserve_standard_descriptors();
    if (count < 2) {
        char *overview = fg_overview();
        fg_write_stderr(overview);
        free(overview);
        return FG_EXIT_USAGE;
    }
    clean_up_on_fatal_errors();

    limit_malloc_arenas();
    for (size_t i = 0; fg_command_at(i); i++) {
        if (!strcmp(words[1], fg_command_at(i)->name))
            return run_command(fg_command_at(i), count - 1, words + 1);
        if (count > 2 && !strcmp(words[1], "help") && !strcmp(words[2], fg_command_at(i)->name))
            return run_command(fg_command_at(i), 2, (char *[]){words[2], "--help", NULL});
    }
    if (count > 2 && !strcmp(words[1], "help"))
        return refuse_command(words[2]);
    for (size_t i = 0; i < FG_COUNT(queries); i++) {
        if (!strcmp(words[1], queries[i].word)) {
            queries[i].print();
            return finish_printing();
        }
    }
    return refuse_command(words[1]);
}
