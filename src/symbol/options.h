/* options.h: how the user wants frames to be symbolized. */
#ifndef FG_SYMBOL_OPTIONS_H
#define FG_SYMBOL_OPTIONS_H

#include "profile/locations.h"

/* Whether frames get positions. Each asks for more than the one before. */
enum fg_positions {
    FG_POSITIONS_NONE,
    FG_POSITIONS_AT_HAND, /* lines, unless a recording saved its names without them */
    FG_POSITIONS_LINES,
    FG_POSITIONS_CODE, /* addresses too, and the instructions around them */
};

struct fg_symbol_options {
    bool no_demangle;
    bool signatures; /* keep argument lists */
    bool no_inline;
    bool source_lines;
    enum fg_positions positions;
    const char *annotated; /* the one function whose positions are wanted, or NULL for all */
    bool addresses;        /* show where unnamed frames are */
    bool expand_inlines;   /* look up the inlined calls that perf script text does not have */
    bool inline_context;   /* and give those their source lines */
    const char *symfs;     /* where the recorded machine's files are */
    const char *kallsyms;
    bool debuginfod;
};

static inline enum fg_grain fg_grain_of(const struct fg_symbol_options *options)
{
    return options->source_lines                     ? FG_GRAIN_LABELLED_LINE
           : options->positions == FG_POSITIONS_CODE ? FG_GRAIN_ADDRESS
           : options->positions                      ? FG_GRAIN_LINE
                                                     : FG_GRAIN_FUNCTION;
}

#endif
