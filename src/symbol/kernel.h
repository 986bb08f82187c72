/* kernel.h: symbolizing the recorded kernel's addresses, if its symbols are available. */
#ifndef FG_SYMBOL_KERNEL_H
#define FG_SYMBOL_KERNEL_H

#include "base/map.h"
#include "symbol/kallsyms.h"

/* Zeroed fields mean unknown. The strings are borrowed. */
struct fg_kernel {
    const char *given; /* the path of a copy of its kallsyms, or NULL */
    const char *release;
    struct fg_build_id id;
    bool is_running;            /* the recording is being made now */
    uint64_t reference, length; /* where _text was, or else _stext, and how long the text is */
    bool refers_to_stext;

    bool is_loaded, is_of_this_boot, is_borrowed;
    struct fg_kallsyms kallsyms;
    struct fg_map addresses;  /* by the hash of a name; filled when first needed */
    uint64_t slide;           /* from the recorded addresses to those of `kallsyms` */
    struct fg_buffer modules; /* the text of /proc/modules */
    const char *diagnostic;   /* why it has no names, with the remedy */
};

void fg_kernel_load(struct fg_kernel *kernel);
/* Shares the symbols of the running kernel, which are slow to read. `owner` may be zeroed. */
void fg_kernel_borrow(struct fg_kernel *kernel, struct fg_kernel *owner);
void fg_kernel_free(struct fg_kernel *kernel);

/* These return NULL for an unknown address. `module`, such as "[ext4]", was loaded at `start`. */
const char *fg_kernel_name(struct fg_kernel *kernel, uint64_t address);
const char *fg_kernel_module_name(struct fg_kernel *kernel, const char *module, uint64_t start,
                                  uint64_t offset);

/* Where a function of the running kernel starts, or 0. Its symbols must be loaded. */
uint64_t fg_kernel_address(struct fg_kernel *kernel, struct fg_text name);

#endif
