#include "tui/pages.h"

#include "render/summary/description.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MAX_OUTPUT_SHOWN = 32 * 1024 };

/* Removes and returns as much of a line as fits, breaking at a space where there is one. */
static struct fg_text take_row(struct fg_text *line, int width)
{
    size_t length = 0;
    for (int characters = 0; length < line->length; length++) {
        if (fg_starts_character(line->data[length]) && characters++ == FG_MAX(width, 1))
            break;
    }
    struct fg_text row = {line->data, length};
    const char *space = length < line->length ? fg_text_last(row, ' ') : NULL;
    row = space ? fg_text_before(row, space + 1) : row;
    *line = fg_text_from(*line, fg_text_end(row));
    return row;
}

void fg_page_draw(struct fg_text_page *page, struct fg_area area)
{
    FG_VECTOR(struct fg_text) rows = {0};
    for (struct fg_text rest = fg_buffer_text(&page->text); rest.length;) {
        struct fg_text line = fg_text_take_until(&rest, '\n');
        do
            fg_vector_push(&rows, take_row(&line, area.width));
        while (line.length);
    }
    struct fg_pen prompt = fg_pen_at(fg_area_take_bottom(&area, 1), 0);
    size_t hidden = rows.count - FG_MIN(rows.count, (size_t)area.height);
    fg_list_place(&page->list, area, hidden + 1);
    for (size_t i = page->list.cursor; i < rows.count; i++) {
        struct fg_pen pen = fg_pen_at(area, (int)(i - page->list.cursor));
        fg_pen_write(&pen, FG_PLAIN, rows.items[i]);
    }
    fg_pen_printf(&prompt, FG_REVERSED, " %s ",
                  hidden ? "↑ and ↓ scroll; any other key closes this" : "Any key closes this");
    free(rows.items);
}

void fg_page_handle(struct fg_text_page *page, struct fg_keystroke stroke)
{
    if (stroke.key == FG_KEY_PRESS || !fg_list_handle(&page->list, stroke))
        page->text.count = page->list.cursor = 0;
}

void fg_page_about(struct fg_text_page *page, const struct fg_scene *scene)
{
    const struct fg_profile *profile = &scene->model.profile;
    const struct fg_change *change = scene->subject.change;
    struct fg_buffer *text = &page->text;
    fg_describe_profile(&scene->subject, text);
    fg_buffer_printf(text, "\n\n");
    if (profile->origin.host)
        fg_buffer_printf(text, "host: %s\n", profile->origin.host);
    for (size_t i = 0; i < profile->facts.count; i++)
        fg_buffer_printf(text, "%s: %s\n", profile->facts.items[i].label,
                         profile->facts.items[i].value);
    if (change) {
        fg_buffer_printf(text, "Scale: ");
        fg_describe_scale(change, text);
        fg_buffer_printf(text, "\nNoise: ");
        fg_describe_test(change, text);
        fg_buffer_printf(text, "\n");
    }
    for (size_t i = 0; i < profile->notes.count; i++)
        fg_buffer_printf(text, "\n%s: %s\n",
                         profile->notes.items[i].severity == FG_WARNING ? "Warning" : "Hint",
                         profile->notes.items[i].text);
}

void fg_page_output(struct fg_text_page *page, int file)
{
    struct stat status = {0};
    fstat(file, &status);
    off_t skipped = FG_MAX(status.st_size - MAX_OUTPUT_SHOWN, 0);
    char *bytes = FG_NEW(char, MAX_OUTPUT_SHOWN);
    ssize_t length = pread(file, bytes, MAX_OUTPUT_SHOWN, skipped);
    fg_buffer_printf(&page->text, "The %s command's output, which is printed when fgraph ends:\n\n",
                     skipped ? "end of the" : "recorded");
    for (ssize_t i = 0; i < length; i++)
        fg_vector_push(&page->text, fg_is_blank(bytes[i]) ? ' ' : bytes[i]);
    page->list.cursor = SIZE_MAX;
    free(bytes);
}
