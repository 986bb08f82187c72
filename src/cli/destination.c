#include "cli/destination.h"

#include "base/number.h"
#include "cli/messages.h"
#include "cli/sources.h"
#include "cli/streams.h"
#include "render/limits.h"
#include "render/picture/color_map.h"
#include "render/picture/links.h"
#include "tui/terminal.h"

#include <errno.h>
#include <stdatomic.h>
#include <strings.h>
#include <unistd.h>

#define PALETTE_FILE "palette.map"

static _Atomic(char *) unfinished_file;

void fg_destination_abandon(void)
{
    const char *path = unfinished_file;
    if (path)
        unlink(path);
}

void fg_exit_for_memory(const char *advice)
{
    fg_terminal_abandon();
    fg_destination_abandon();
    fg_write_stderr("fgraph: out of memory; ");
    fg_write_stderr(advice);
    fg_write_stderr("\n");
    _exit(FG_EXIT_FAILED);
}

static bool can_write(const struct fg_command *command, const char *format)
{
    for (struct fg_text rest = fg_text_of(command->formats); rest.length;) {
        if (fg_text_is(fg_text_take_word(&rest), format))
            return true;
    }
    return false;
}

static bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && !strcasecmp(path + length - tail, extension);
}

/* The longest extension wins, as ".speedscope.json" over ".json". */
static const char *format_of_path(const char *path)
{
    const struct fg_writer *writer, *best = NULL;
    for (size_t i = 0; (writer = fg_writer_at(i)); i++) {
        if (has_extension(path, writer->extension) &&
            (!best || strlen(writer->extension) > strlen(best->extension)))
            best = writer;
    }
    if (has_extension(path, ".pprof") || has_extension(path, ".pprof.gz"))
        return "pprof";
    return best ? best->name : has_extension(path, ".data") ? "perf" : NULL;
}

/* Refuses extensions of formats that fgraph does not write, since nothing could open the file. */
static bool check_extension(const char *path, struct fg_error *error)
{
    static const char *const bitmaps[] = {".jpg", ".jpeg", ".gif", ".pdf"};
    for (size_t i = 0; i < FG_COUNT(bitmaps); i++) {
        if (has_extension(path, bitmaps[i]))
            return fg_fail(error, "%s: write a PNG, or an SVG that rsvg-convert can convert", path);
    }
    return (!has_extension(path, ".gz") && !has_extension(path, ".svgz")) ||
           fg_fail(error, "%s: only pprof's .pb.gz is compressed; pipe other output to gzip", path);
}

static bool choose_format(struct fg_destination *destination, const struct fg_command *command,
                          const struct fg_settings *settings, struct fg_error *error)
{
    const char *format = settings->format, *path = settings->output;
    if (!format && path && !(format = format_of_path(path)) && !check_extension(path, error))
        return false;
    /* ".txt" suits folded text too. */
    if (format && !settings->format && !strcmp(format, "text") && !can_write(command, format))
        format = can_write(command, "folded") ? "folded" : NULL;
    if (format && !can_write(command, format))
        return fg_fail(error, "fgraph %s does not write %s; --format takes one of: %s",
                       command->name, format, command->formats);
    struct fg_text formats = fg_text_of(command->formats);
    struct fg_text name = format ? fg_text_of(format) : fg_text_take_word(&formats);
    for (size_t i = 0; fg_writer_at(i); i++) {
        if (fg_text_is(name, fg_writer_at(i)->name))
            destination->writer = fg_writer_at(i);
    }
    return true;
}

static bool check_call_filter(const struct fg_command *command, const struct fg_settings *settings,
                              struct fg_error *error)
{
    const struct fg_filter *filter = &settings->filter;
    if (filter->duration_limit && filter->min_duration >= filter->duration_limit)
        return fg_fail(
            error,
            "no call can pass both filters; give --faster-than a longer time than --slower-than");
    bool records = command->bit & (FG_RECORD | FG_COMPARE_COMMAND | FG_LIVE);
    return !records || !fg_filter_chooses_calls(filter) || settings->timed.count ||
           fg_fail(error, "--slower-than and --faster-than choose among timed calls; time some "
                          "with fgraph record --latency");
}

/* A comparison has no lines, since its two builds may number them differently. */
static bool choose_positions(const struct fg_writer *writer, const struct fg_command *command,
                             struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_render_options *render = &settings->render;
    bool has_lines = writer && writer->lines && !render->no_javascript &&
                     !(command->bit & (FG_DIFF | FG_COMPARE_COMMAND));
    if (has_lines)
        settings->read.naming.positions =
            render->embeds_source ? FG_POSITIONS_CODE : FG_POSITIONS_AT_HAND;
    if (writer && render->embeds_source && !(has_lines && writer->lines == FG_LINES_IN_TABLE))
        return fg_fail(error, "--source needs an SVG with its viewer");
    return !settings->source_paths.count || render->embeds_source || command->bit == FG_ANNOTATE ||
           fg_fail(error, "--source-path needs --source");
}

bool fg_destination_choose(struct fg_destination *destination, const struct fg_command *command,
                           struct fg_settings *settings, struct fg_error *error)
{
    *destination = (struct fg_destination){0};
    if (!choose_format(destination, command, settings, error) ||
        !check_call_filter(command, settings, error) ||
        !choose_positions(destination->writer, command, settings, error))
        return false;
    const struct fg_writer *writer = destination->writer;
    destination->was_chosen =
        !settings->output && !(writer && writer->is_readable) && isatty(STDOUT_FILENO);
    if (destination->was_chosen)
        destination->path =
            fg_unused_path(command->output_stem, writer ? writer->extension : ".data");
    else
        destination->path = fg_format("%s", settings->output ? settings->output : "-");
    const struct fg_render_options *render = &settings->render;
    settings->read.keep_timeline = writer && (writer->has_times || render->is_heat_map) &&
                                   !(command->bit & (FG_DIFF | FG_COMPARE_COMMAND)) &&
                                   (!render->no_javascript || render->chart || render->is_heat_map);
    settings->read.keep_order = settings->read.keep_timeline && render->chart;
    /* A gate must not depend on the format. */
    bool compares = command->bit & (FG_DIFF | FG_COMPARE_COMMAND);
    if (writer && !render->native)
        settings->filter.view = writer->is_for_people && !compares && !settings->first_after
                                    ? FG_VIEW_RENAMED
                                    : FG_VIEW_FOLDED;
    return true;
}

static bool locate(const struct fg_destination *destination, struct fg_error *error)
{
    fg_error_locate(error, "%s",
                    strcmp(destination->path, "-") ? destination->path : "standard output");
    return false;
}

bool fg_destination_open(struct fg_destination *destination, const struct fg_settings *settings,
                         struct fg_error *error)
{
    const struct fg_writer *writer = destination->writer;
    if (writer && writer->check && !writer->check(error))
        return false;
    if (settings->name_attributes &&
        !(destination->links = fg_links_load(settings->name_attributes, error)))
        return false;
    if (settings->keeps_palette &&
        !(destination->color_map = fg_color_map_load(PALETTE_FILE, error)))
        return false;
    if (!strcmp(destination->path, "-") && fg_stdout_was_closed())
        return fg_fail(error, "standard output: cannot write it: %s", strerror(EBADF));
    if (!fg_output_open(&destination->output, destination->path, error))
        return locate(destination, error);
    if (destination->output.temporary)
        unfinished_file = fg_format("%s", destination->output.temporary);
    return true;
}

static void note_unused_options(const struct fg_destination *destination,
                                const struct fg_settings *settings,
                                const struct fg_profile *profile, struct fg_notes *notes)
{
    const char *key = destination->links ? fg_links_unused_key(destination->links) : NULL;
    if (key)
        fg_notes_add(notes, FG_HINT, "%s: ignored %s", settings->name_attributes, key);
    if (settings->encoding && strcasecmp(settings->encoding, "UTF-8") != 0 &&
        strcasecmp(settings->encoding, "UTF8") != 0)
        fg_notes_add(notes, FG_HINT, "ignored --encoding: the SVG is UTF-8, and says so");
    double total =
        (double)profile->columns[FG_WEIGHTS].total / (double)fg_power_of_ten(profile->decimals);
    if (settings->render.total > 0 && settings->render.total < total)
        fg_notes_add(notes, FG_HINT,
                     "ignored --total, which is less than the profile's total of %.15g", total);
}

static bool save_palette(const struct fg_color_map *map, struct fg_error *error)
{
    struct fg_output output;
    if (fg_output_open(&output, PALETTE_FILE, error)) {
        fg_color_map_write(map, output.stream);
        if (fg_output_commit(&output, error))
            return true;
    }
    fg_error_locate(error, PALETTE_FILE);
    return false;
}

bool fg_destination_commit(struct fg_destination *destination, struct fg_error *error)
{
    if (!fg_output_commit(&destination->output, error))
        return locate(destination, error);
    if (destination->was_chosen)
        fg_say("wrote %s", destination->path);
    return !destination->color_map || save_palette(destination->color_map, error);
}

/* Two-count lines are drawn as flamegraph.pl draws them, since they may be scaled already and so no
 * longer count samples. */
void fg_analyze_saved(struct fg_change *change, const struct fg_settings *settings,
                      const struct fg_profile *profile, struct fg_render_options *render)
{
    struct fg_change_options options = profile->origin.judged;
    if (options.scale <= 0) {
        options = (struct fg_change_options){.scaling = FG_SCALE_NONE, .untested = true};
        render->widths_after = profile->columns[FG_WEIGHTS].total;
    }
    if (options.alpha <= 0 || options.alpha >= 1)
        options.alpha = settings->change.alpha;
    if (settings->filter.focus || settings->filter.ignore)
        options.scaling = options.scale > 0 ? FG_SCALE_GIVEN : options.scaling;
    fg_change_analyze(change, profile, &options);
}

bool fg_destination_append(struct fg_destination *destination, const struct fg_settings *settings,
                           struct fg_profile *profile, const struct fg_change *change,
                           struct fg_error *error)
{
    if (destination->writer->lines == FG_LINES_IN_TABLE)
        fg_prepare_svg_lines(settings, profile);
    if (!change && (profile->is_comparison || !destination->writer->applies_view))
        fg_profile_apply_view(profile, settings->filter.view);
    struct fg_render_options render = settings->render;
    render.links = destination->links;
    render.color_map = destination->color_map;
    struct fg_change own = {0};
    if (profile->is_comparison && destination->writer->shows_change && !change) {
        if (!fg_check_listing(profile, error))
            return false;
        fg_analyze_saved(&own, settings, profile, &render);
        change = &own;
    }
    struct fg_notes notes = {0};
    note_unused_options(destination, settings, profile, &notes);
    struct fg_subject subject = {
        .profile = profile, .change = change, .options = &render, .notes = &notes};
    bool written = destination->writer->write(&subject, destination->output.stream, error);
    fg_change_free(&own);
    fflush(destination->output.stream);
    if (destination->said)
        fg_say_new_notes(profile, destination->said);
    else
        fg_say_notes(profile);
    for (size_t i = 0; i < notes.count; i++)
        fg_say("%s", notes.items[i].text);
    fg_notes_free(&notes);
    return written;
}

bool fg_destination_write(struct fg_destination *destination, const struct fg_settings *settings,
                          struct fg_profile *profile, const struct fg_change *change,
                          struct fg_error *error)
{
    return fg_destination_append(destination, settings, profile, change, error) &&
           fg_destination_commit(destination, error);
}

void fg_destination_close(struct fg_destination *destination)
{
    fg_output_discard(&destination->output);
    free(atomic_exchange(&unfinished_file, NULL));
    fg_links_free(destination->links);
    fg_color_map_free(destination->color_map);
    free(destination->path);
}
