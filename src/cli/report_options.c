/* report_options.c: the options that a text report refuses. */
#include "cli/reports.h"

#include <unistd.h>

/* --pid takes no value, so the number in "--pid 1234" arrives as the name of a file. */
static bool check_operands(const struct fg_settings *settings, struct fg_error *error)
{
    bool has_pid = fg_option_is_given(settings, "pid");
    for (size_t i = 0; has_pid && i < settings->operands.count; i++) {
        const char *word = settings->operands.items[i];
        if (fg_is_digit(*word) && !word[strspn(word, "0123456789,")] && access(word, F_OK) != 0)
            return fg_fail(error, FG_NOT_LIVE "-p %s", word);
    }
    return true;
}

bool fg_check_top_options(const struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_table_options *table = &settings->render.table;
    const char *paths = table->callers   ? "--callers"
                        : table->callees ? "--callees"
                        : table->tree    ? "--tree"
                                         : NULL;
    enum fg_group group = settings->read.group_by;
    if (paths && table->by)
        return fg_fail(error, "--by and %s exclude each other; --focus narrows either", paths);
    if (paths && fg_option_is_given(settings, "sort") && settings->render.sort_by == FG_SELF)
        return fg_fail(error, "%s ranks by total weight; leave out --sort self", paths);
    if (table->by == FG_BY_THREAD && (group == FG_GROUP_CPU || group == FG_GROUP_NONE))
        return fg_fail(error, "--by thread needs --group-by comm, pid or tid");
    if (table->by == FG_BY_FILE && settings->read.naming.source_lines)
        return fg_fail(error, "--by file and --srcline exclude each other");
    return check_operands(settings, error);
}

static bool is_for_pictures(const struct fg_option *option)
{
    static const char *const of_heat_maps[] = {"boxsize", "grid", "accstats"};
    for (size_t i = 0; option->name && i < FG_COUNT(of_heat_maps); i++) {
        if (!strcmp(option->name, of_heat_maps[i]))
            return true;
    }
    return fg_option_group_of(option)->is_for_pictures;
}

bool fg_check_heat_options(const struct fg_settings *settings, const struct fg_writer *writer,
                           struct fg_error *error)
{
    for (size_t i = 0; !writer->is_picture && i < settings->given.count; i++) {
        const struct fg_option *option = settings->given.items[i].option;
        bool labels_text = option->offset == FG_FIELD(render.axis) && writer == &fg_text_writer;
        if (is_for_pictures(option) && !labels_text)
            return fg_fail(error, "--%s does not apply to %s; write an SVG", option->name,
                           writer->name);
    }
    return true;
}
