/* commands.c: fuzzes the readers through whole commands, since bad data that a reader accepts may
 * only crash a filter or a writer. */
#include "cli/command.h"
#include "tests/fuzz/targets.h"

#include <getopt.h>

/* The main function of src/cli/main.c, renamed by the build. */
int fgraph_main(int count, char **words);

/* "@" is the input. */
static const char *const commands[VARIANT_COUNT] = {
    "collapse @",
    "collapse @ --all --addrs --srcline --group-by tid --samples",
    "collapse @ --time 0.001,2 --comm e --hide ^m --fold-recursion --no-inline",
    "collapse @ --off-cpu --group-by cpu --format pprof",
    "collapse @ --inline --context --group-by none --format speedscope",
    "top @ @ --weight prev_prio --format json",
    "top @ --wall --no-demangle --format markdown",
    "render @ --wall",
    "render @ --flamechart --colors java",
    "render @ --reverse --focus a --no-javascript",
    "heatmap @",
    "diff @ --format text",
    "diff @ @ --vs @ --format svg",
    "annotate main @ --percent-limit 0",
};

/* Paths in the input resolve within the working directory. */
static const char common_options[] = "--jobs 1 --output /dev/null --symfs . --kallsyms kallsyms";

void try_command(const struct trial *trial)
{
    char *line = fg_format("fgraph %s %s", commands[trial->variant], common_options);
    FG_VECTOR(char *) words = {0};
    for (char *rest = line, *word; (word = strsep(&rest, " "));)
        fg_vector_push(&words, strcmp(word, "@") ? word : (char *)trial->path);
    if (trial->format) {
        fg_vector_push(&words, "--input-format");
        fg_vector_push(&words, (char *)trial->format);
    }
    fg_vector_push(&words, NULL);
    optind = 0; /* which makes getopt start afresh */
    /* A usage error means that the command line above is stale and fuzzes nothing. */
    if (fgraph_main((int)words.count - 1, words.items) == FG_EXIT_USAGE)
        abort();
    free(words.items);
    free(line);
}
