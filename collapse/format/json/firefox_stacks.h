/* firefox_stacks.h: from the rows of a Firefox profile's stack table to named stacks. */
#ifndef FG_JSON_FIREFOX_STACKS_H
#define FG_JSON_FIREFOX_STACKS_H

#include "collapse/format/json/firefox_frame.h"

struct fg_firefox_stacks {
    const struct fg_firefox_file *file;
    struct fg_importer *importer;
    struct fg_dsos dsos;
    struct fg_symbolizer symbolizer;
    struct fg_locations locations;
    FG_VECTOR(size_t) ancestors;
    uint64_t stacks_left;

    /* What has been made of one table, which may be shared by all threads. */
    const struct fg_firefox_column *table;
    struct fg_map stacks, frames; /* to a stack's id; to a start and a count in `list` */
    struct fg_frame_list list;
};

/* The result must not move, and must be freed even if this fails. */
bool fg_firefox_stacks_init(struct fg_firefox_stacks *stacks, const struct fg_firefox_file *file,
                            struct fg_importer *importer, struct fg_error *error);
void fg_firefox_stacks_free(struct fg_firefox_stacks *stacks);

/* `*stack` is the thread's root, and becomes the stack of a sample. `row` may be NAN. */
bool fg_firefox_stacks_import(struct fg_firefox_stacks *stacks,
                              const struct fg_firefox_thread *thread, double row,
                              fg_stack_id *stack, struct fg_error *error);

#endif
