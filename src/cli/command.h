/* command.h: the commands of fgraph. */
#ifndef FG_COMMAND_H
#define FG_COMMAND_H

#include "cli/settings.h"

enum fg_exit_status { FG_EXIT_DONE, FG_EXIT_FAILED, FG_EXIT_USAGE, FG_EXIT_REGRESSION };

enum fg_command_bit {
    FG_RECORD = 1 << 0,
    FG_COLLAPSE = 1 << 1,
    FG_RENDER = 1 << 2,
    FG_DIFF = 1 << 3,
    FG_HEATMAP = 1 << 4,
    FG_TOP = 1 << 5,
    FG_COMPARE_COMMAND = 1 << 6,
    FG_VIEW_COMMAND = 1 << 7,
    FG_LIVE = 1 << 8,
    FG_ANNOTATE = 1 << 9,
};

struct fg_command {
    const char *name, *operands, *summary;
    const char *examples;    /* lines of a command, a tab, and what it does */
    const char *formats;     /* of its output, between spaces, the default first; or NULL */
    const char *output_stem; /* of the default file name, if standard output is a terminal */
    enum fg_command_bit bit;
    int (*run)(struct fg_settings *settings);
};

extern const struct fg_command fg_record_command, fg_collapse_command, fg_render_command,
    fg_diff_command, fg_compare_command, fg_heatmap_command, fg_top_command, fg_view_command,
    fg_live_command, fg_annotate_command;

/* Returns NULL past the last command. */
const struct fg_command *fg_command_at(size_t index);

#endif
