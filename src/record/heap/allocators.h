/* allocators.h: the files from which a command or a process may get its malloc. */
#ifndef FG_HEAP_ALLOCATORS_H
#define FG_HEAP_ALLOCATORS_H

#include "record/options.h"
#include "symbol/elf_file.h"

struct fg_elf_files {
    struct fg_elf_file *items;
    size_t count, capacity;
};

/* Opens and appends each candidate file once. Most of them define no allocator. */
void fg_list_allocators(const struct fg_record_options *options, struct fg_elf_files *files);

#endif
