/* targets.h: an entry point for each parser, for libFuzzer and for replaying its findings. */
#ifndef FG_FUZZ_TARGETS_H
#define FG_FUZZ_TARGETS_H

#include "base/buffer.h"

/* A target treats its input in one of several ways, such as with different options. */
enum { VARIANT_COUNT = 14 };

struct trial {
    const char *path;
    const char *format; /* for --input-format; NULL to detect it from the content */
    unsigned variant;
};

struct target {
    const char *name;
    /* The working directory stands for the recorded machine, and has a file `kallsyms`. */
    void (*run)(const struct trial *trial);
    const char *format;
    bool mutates_sections;
};

/* Each input format is a target too. Exits if there is none of this name. */
struct target target_named(const char *name);

void try_command(const struct trial *trial);
void try_elf(const struct trial *trial);
void try_unwind(const struct trial *trial);

#endif
