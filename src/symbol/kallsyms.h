/* kallsyms.h: the symbols of a kernel and its modules, from /proc/kallsyms or a copy of it. */
#ifndef FG_SYMBOL_KALLSYMS_H
#define FG_SYMBOL_KALLSYMS_H

#include "base/names.h"
#include "symbol/elf_file.h"
#include "symbol/ranges.h"

/* A zeroed table is empty. */
struct fg_kallsyms {
    struct fg_buffer text;
    struct fg_ranges symbols; /* each name is followed by its module's, "[ext4]" or "" */
    uint64_t text_start, stext, text_end; /* of _text, _stext and _etext */
};

/* Takes the descriptor, which may be -1. Fails if the addresses are missing or hidden. */
bool fg_kallsyms_load(struct fg_kallsyms *kallsyms, int descriptor);
void fg_kallsyms_free(struct fg_kallsyms *kallsyms);

static inline const char *fg_kallsyms_module(const struct fg_range *symbol)
{
    return symbol->name + strlen(symbol->name) + 1;
}

struct fg_build_id fg_running_kernel_id(void);

struct fg_loaded_module {
    struct fg_text name;
    uint64_t start, size;
};

/* Takes the next line of the text of /proc/modules. */
bool fg_take_loaded_module(struct fg_text *modules, struct fg_loaded_module *module);

#endif
