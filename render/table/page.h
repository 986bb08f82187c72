/* page.h: paragraphs and tables, as plain text or as Markdown. Their content is escaped. */
#ifndef FG_TABLE_PAGE_H
#define FG_TABLE_PAGE_H

#include "base/buffer.h"

#include <stdio.h>

struct fg_page {
    FILE *stream;
    bool is_markdown;
    bool has_blocks;
    struct fg_buffer text; /* the paragraph or the cell being written */
    FG_VECTOR(char *) cells;
};

/* Each of these two takes `text`, and leaves it empty. */
void fg_page_end_paragraph(struct fg_page *page);
void fg_page_end_cell(struct fg_page *page);

/* Writes the cells, row by row. The first `numbers` of the columns are aligned to the right, and
 * the rest hold names. */
void fg_page_end_table(struct fg_page *page, const char *const *headings, size_t columns,
                       size_t numbers);

/* The same for a table whose cells are indented. Markdown keeps that only in a block of code. The
 * first column must hold numbers, so that no row can end the block. */
void fg_page_end_listing(struct fg_page *page, const char *const *headings, size_t columns,
                         size_t numbers);

void fg_page_free(struct fg_page *page);

#endif
