/* commands.c: the table of commands. */
#include "cli/command.h"

static const struct fg_command *const commands[] = {
    &fg_record_command,  &fg_collapse_command, &fg_render_command, &fg_diff_command,
    &fg_compare_command, &fg_heatmap_command,  &fg_top_command,    &fg_annotate_command,
    &fg_view_command,    &fg_live_command,
};

const struct fg_command *fg_command_at(size_t index)
{
    return index < FG_COUNT(commands) ? commands[index] : NULL;
}
