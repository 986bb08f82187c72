/* pen.h: writing on the open terminal, within the colours and characters that it has.
 *
 * Text is UTF-8 and may hold any bytes. What could control the terminal or reorder a line is
 * replaced, and so is what the locale lacks. Whatever falls outside an area is clipped. */
#ifndef FG_TUI_PEN_H
#define FG_TUI_PEN_H

#include "base/buffer.h"
#include "render/picture/color.h"

struct fg_area {
    int top, left, height, width;
};

/* A zeroed style is the terminal's own. Without an ink, text on a fill is black or white. */
struct fg_style {
    fg_color ink, fill;
    bool is_bold, is_dim, is_reversed, is_underlined;
};

#define FG_PLAIN ((struct fg_style){0})
#define FG_BOLD ((struct fg_style){.is_bold = true})
#define FG_DIM ((struct fg_style){.is_dim = true})
#define FG_REVERSED ((struct fg_style){.is_reversed = true})

enum { FG_MATCH_COLOR = 0xe65ae6, FG_WARNING_COLOR = 0xd78700 };

/* Writes along one row, from `column` up to `end`. */
struct fg_pen {
    int row, column, end;
};

/* Erases the screen, and returns all of it. Nothing shows until fg_screen_show. */
struct fg_area fg_screen_begin(void);
void fg_screen_show(void);

/* 0 without colour, and otherwise 8 or more. */
int fg_screen_colors(void);

/* These two remove and return up to `rows` rows. */
struct fg_area fg_area_take_top(struct fg_area *area, int rows);
struct fg_area fg_area_take_bottom(struct fg_area *area, int rows);

static inline bool fg_area_has_row(struct fg_area area, int row)
{
    return row >= area.top && row < area.top + area.height;
}

/* A pen for the area's nth row. It writes nothing if there is no such row. */
struct fg_pen fg_pen_at(struct fg_area area, int row);

/* Removes and returns the next `width` columns, or the last. */
struct fg_pen fg_pen_take(struct fg_pen *pen, int width);
struct fg_pen fg_pen_take_end(struct fg_pen *pen, int width);

static inline int fg_pen_room(const struct fg_pen *pen)
{
    return pen->end - pen->column;
}

void fg_pen_write(struct fg_pen *pen, struct fg_style style, struct fg_text text);
void fg_pen_printf(struct fg_pen *pen, struct fg_style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* These two shorten what does not fit: text at its end, and a function's name as labels are. */
void fg_pen_write_cut(struct fg_pen *pen, struct fg_style style, struct fg_text text);
void fg_pen_write_name(struct fg_pen *pen, struct fg_style style, struct fg_text name);
/* Writes the text at the pen's end, which then lies before it. */
void fg_pen_write_right(struct fg_pen *pen, struct fg_style style, struct fg_text text);
/* Writes spaces up to the end. */
void fg_pen_fill(struct fg_pen *pen, struct fg_style style);

/* Adds reverse video to what has been written there. */
void fg_pen_highlight(struct fg_pen pen);

/* How many columns the text takes. */
int fg_text_columns(struct fg_text text);

#endif
