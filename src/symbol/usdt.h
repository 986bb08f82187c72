/* usdt.h: the statically defined probes (USDT) that a file lists in .note.stapsdt. */
#ifndef FG_SYMBOL_USDT_H
#define FG_SYMBOL_USDT_H

#include "symbol/elf_file.h"

/* The names stay in the file. */
struct fg_usdt_probe {
    struct fg_text provider, name;
    uint64_t address;
    uint64_t semaphore; /* the address of a counter that turns the probe's code on, or 0 */
};

struct fg_usdt_probes {
    struct fg_usdt_probe *items;
    size_t count, capacity;
};

/* Appends an item for each place that has a probe. Several may have the same name. */
void fg_usdt_list(struct fg_usdt_probes *probes, const struct fg_elf_file *file);

#endif
