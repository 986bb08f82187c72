#include "render/table/page.h"

/* A wider cell overflows in its own row instead of widening the column. */
enum { MAX_COLUMN_WIDTH = 60 };

static char *take_text(struct fg_page *page)
{
    struct fg_buffer printable = {0};
    fg_buffer_add_printable(&printable, fg_buffer_text(&page->text));
    page->text.count = 0;
    fg_buffer_string(&printable);
    return printable.items;
}

static void begin_block(struct fg_page *page)
{
    if (page->has_blocks)
        fputc('\n', page->stream);
    page->has_blocks = true;
}

/* Entities, unlike backslashes, also keep a host from linking "@name", "#12" or an address. */
static void write_escaped(FILE *stream, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|&#@~$!", *at) || !strncmp(at, "://", 3))
            fprintf(stream, "&#%d;", *at);
        else
            fputc(*at, stream);
    }
}

/* A code span cannot safely hold a backtick, a bar or a backslash in a table cell. */
static void write_code(FILE *stream, const char *text)
{
    if (strpbrk(text, "`|\\")) {
        fputs("<code>", stream);
        write_escaped(stream, text);
        fputs("</code>", stream);
    } else if (*text) {
        fprintf(stream, "`%s`", text);
    }
}

void fg_page_end_paragraph(struct fg_page *page)
{
    char *text = take_text(page);
    begin_block(page);
    if (page->is_markdown)
        write_escaped(page->stream, text);
    else
        fputs(text, page->stream);
    fputc('\n', page->stream);
    free(text);
}

void fg_page_end_cell(struct fg_page *page)
{
    fg_vector_push(&page->cells, take_text(page));
}

static int width_of(const char *text)
{
    return (int)fg_text_characters(fg_text_of(text));
}

static void write_plain_row(FILE *stream, const char *const *cells, const int *widths,
                            size_t columns, size_t numbers)
{
    while (columns && !*cells[columns - 1])
        columns--;
    for (size_t i = 0; i < columns; i++) {
        int padding = FG_MAX(widths[i] - width_of(cells[i]), 0);
        fprintf(stream, "%s%*s%s%*s", i ? "  " : "", i < numbers ? padding : 0, "", cells[i],
                i >= numbers && i + 1 < columns ? padding : 0, "");
    }
    fputc('\n', stream);
}

static void write_plain(struct fg_page *page, const char *const *headings, size_t columns,
                        size_t numbers)
{
    const char *const *cells = (const char *const *)page->cells.items;
    int *widths = FG_NEW(int, columns);
    for (size_t column = 0; column < columns; column++) {
        widths[column] = width_of(headings[column]);
        for (size_t i = column; i < page->cells.count; i += columns)
            widths[column] = FG_MAX(widths[column], FG_MIN(width_of(cells[i]), MAX_COLUMN_WIDTH));
    }
    write_plain_row(page->stream, headings, widths, columns, numbers);
    for (size_t i = 0; i < page->cells.count; i += columns)
        write_plain_row(page->stream, cells + i, widths, columns, numbers);
    free(widths);
}

static void write_markdown(struct fg_page *page, const char *const *headings, size_t columns,
                           size_t numbers)
{
    FILE *stream = page->stream;
    for (size_t i = 0; i < columns; i++)
        fprintf(stream, "| %s ", headings[i]);
    fputs("|\n", stream);
    for (size_t i = 0; i < columns; i++)
        fputs(i < numbers ? "|--:" : "|---", stream);
    fputs("|\n", stream);
    for (size_t row = 0; row < page->cells.count; row += columns) {
        for (size_t i = 0; i < columns; i++) {
            fputs("| ", stream);
            (i < numbers ? write_escaped : write_code)(stream, page->cells.items[row + i]);
            fputc(' ', stream);
        }
        fputs("|\n", stream);
    }
}

static void drop_cells(struct fg_page *page)
{
    while (page->cells.count)
        free(page->cells.items[--page->cells.count]);
}

void fg_page_end_table(struct fg_page *page, const char *const *headings, size_t columns,
                       size_t numbers)
{
    begin_block(page);
    (page->is_markdown ? write_markdown : write_plain)(page, headings, columns, numbers);
    drop_cells(page);
}

void fg_page_end_listing(struct fg_page *page, const char *const *headings, size_t columns,
                         size_t numbers)
{
    const char *fence = page->is_markdown ? "```\n" : "";
    begin_block(page);
    fputs(fence, page->stream);
    write_plain(page, headings, columns, numbers);
    fputs(fence, page->stream);
    drop_cells(page);
}

void fg_page_free(struct fg_page *page)
{
    fg_buffer_free(&page->text);
    free(page->cells.items);
}
