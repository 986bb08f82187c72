/* replay.c: runs every variant of a target on a file, without libFuzzer. */
#include "tests/fuzz/targets.h"

#include <err.h>
#include <unistd.h>

int main(int count, char **words)
{
    if (count != 3)
        errx(EXIT_FAILURE, "usage: replay TARGET FILE");
    if (access(words[2], R_OK) != 0)
        err(EXIT_FAILURE, "%s", words[2]);
    struct target target = target_named(words[1]);
    for (unsigned variant = 0; variant < VARIANT_COUNT; variant++)
        target.run(&(struct trial){.path = words[2], .format = target.format, .variant = variant});
    return EXIT_SUCCESS;
}
