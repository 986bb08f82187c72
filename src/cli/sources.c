#include "cli/sources.h"

#include "base/number.h"
#include "profile/line_sums.h"
#include "symbol/source_text.h"

static struct fg_source_request request_of(const struct fg_settings *settings)
{
    return (struct fg_source_request){settings->render.table.annotated,
                                      settings->source_paths.items, settings->source_paths.count};
}

void fg_load_function_source(const struct fg_settings *settings, struct fg_profile *profile)
{
    struct fg_names read = {0};
    fg_read_sources(profile, request_of(settings), &read);
    fg_names_free(&read);
}

static void note_problems(struct fg_profile *profile)
{
    const struct fg_line_table *table = &profile->lines;
    size_t missing = 0;
    fg_name_id example = 0;
    for (size_t i = 0; i < table->files.count; i++) {
        struct fg_source_file file = table->files.items[i];
        if (file.state == FG_SOURCE_MISSING)
            example = missing++ ? example : file.path;
        else if (fg_source_problem(file.state))
            fg_profile_note(profile, FG_HINT, "%.*s %s",
                            FG_PRINTED(fg_line_table_name(table, file.path)),
                            fg_source_problem(file.state));
    }
    if (missing)
        fg_profile_note(profile, FG_HINT,
                        "--source did not find %zu file%s, such as %.*s; give their directory with "
                        "--source-path",
                        missing, fg_plural(missing),
                        FG_PRINTED(fg_line_table_name(table, example)));
    else if (!table->sums.count && !table->instructions.count && !table->was_dropped)
        fg_profile_note(profile, FG_HINT,
                        "--source changes nothing here: the input has no lines; use a recording of "
                        "code that was built with -g");
}

void fg_prepare_svg_lines(const struct fg_settings *settings, struct fg_profile *profile)
{
    if (profile->lines.was_dropped)
        fg_profile_note(profile, FG_HINT,
                        "an SVG's source lines cannot be filtered, so they are left out; the "
                        "recording can give them");
    fg_profile_sum_lines(profile, settings->read.jobs);
    if (!settings->render.embeds_source)
        return;
    struct fg_names read = {0};
    fg_read_sources(profile, request_of(settings), &read);
    for (fg_name_id id = 0; id < read.texts.count; id++)
        fg_profile_note(profile, FG_HINT, "embedded lines of %s", fg_names_text(&read, id).data);
    fg_names_free(&read);
    note_problems(profile);
}
