/* options.h: how the user wants frames to be symbolized. */
#ifndef FG_SYMBOL_OPTIONS_H
#define FG_SYMBOL_OPTIONS_H

#include <stdbool.h>

struct fg_symbol_options {
    bool no_demangle;
    bool signatures; /* keep argument lists */
    bool no_inline;
    bool source_lines;
    bool source_files;   /* look up the file of each location, but leave the names as they are */
    bool addresses;      /* show where unnamed frames are */
    bool expand_inlines; /* look up the inlined calls that perf script text does not have */
    bool inline_context; /* and give those their source lines */
    const char *symfs;   /* where the recorded machine's files are */
    const char *kallsyms;
    bool debuginfod;
};

static inline bool fg_wants_source(const struct fg_symbol_options *options)
{
    return options->source_lines || options->source_files;
}

#endif
