#include "tui/pen.h"

#include "render/picture/label.h"

#include <curses.h>
#include <math.h>
#include <wchar.h>

enum { DEFAULT_COLOR = -1, DIRECT_COLORS = 1 << 24 };

struct fg_area fg_screen_begin(void)
{
    erase();
    return (struct fg_area){.height = LINES, .width = COLS};
}

void fg_screen_show(void)
{
    refresh();
}

int fg_screen_colors(void)
{
    return COLORS >= 8 ? COLORS : 0;
}

struct fg_area fg_area_take_top(struct fg_area *area, int rows)
{
    struct fg_area taken = *area;
    taken.height = FG_MIN(rows, area->height);
    area->top += taken.height;
    area->height -= taken.height;
    return taken;
}

struct fg_area fg_area_take_bottom(struct fg_area *area, int rows)
{
    struct fg_area taken = *area;
    taken.height = FG_MIN(rows, area->height);
    area->height -= taken.height;
    taken.top += area->height;
    return taken;
}

struct fg_pen fg_pen_at(struct fg_area area, int row)
{
    bool exists = row >= 0 && row < area.height;
    return (struct fg_pen){area.top + row, area.left, area.left + (exists ? area.width : 0)};
}

struct fg_pen fg_pen_take(struct fg_pen *pen, int width)
{
    struct fg_pen taken = *pen;
    pen->column = taken.end = FG_MIN(pen->column + FG_MAX(width, 0), pen->end);
    return taken;
}

struct fg_pen fg_pen_take_end(struct fg_pen *pen, int width)
{
    struct fg_pen taken = *pen;
    pen->end = taken.column = FG_MAX(pen->end - FG_MAX(width, 0), pen->column);
    return taken;
}

/* By hue, since the nearest of eight colours to a pale one is always white. */
static int basic_color(int red, int green, int blue)
{
    if (FG_MAX(red, FG_MAX(green, blue)) - FG_MIN(red, FG_MIN(green, blue)) < 32)
        return COLOR_WHITE;
    double hue = atan2(sqrt(3) * (green - blue), 2 * red - green - blue) * 180 / M_PI;
    return hue < -160  ? COLOR_CYAN
           : hue < -95 ? COLOR_BLUE
           : hue < -15 ? COLOR_MAGENTA
           : hue < 24  ? COLOR_RED
           : hue < 70  ? COLOR_YELLOW
           : hue < 165 ? COLOR_GREEN
                       : COLOR_CYAN;
}

/* xterm's colour cube has the levels 0, 95, 135, 175, 215 and 255. */
static int cube_level(int value)
{
    return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
}

static int nearest_color(fg_color color)
{
    enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232 };
    int red = (int)(color >> 16), green = (int)(color >> 8 & 0xff), blue = (int)(color & 0xff);
    if (COLORS >= DIRECT_COLORS)
        return (int)color;
    if (COLORS < 256)
        return basic_color(red, green, blue);
    if (abs(red - green) < 12 && abs(green - blue) < 12 && green > 8 && green < 243)
        return FIRST_GREY + (green - 3) / 10;
    return FIRST_OF_CUBE + 36 * cube_level(red) + 6 * cube_level(green) + cube_level(blue);
}

static int legible_on(fg_color fill)
{
    if (COLORS < 256)
        return nearest_color(fill) == COLOR_BLUE || nearest_color(fill) == COLOR_RED ? COLOR_WHITE
                                                                                     : COLOR_BLACK;
    return nearest_color(fg_color_is_dark(fill) ? 0xffffff : 0);
}

static void set_style(struct fg_style style)
{
    int pair = 0;
    if (fg_screen_colors() && style.fill)
        pair = alloc_pair(style.ink ? nearest_color(style.ink) : legible_on(style.fill),
                          nearest_color(style.fill));
    else if (fg_screen_colors() && style.ink)
        pair = alloc_pair(nearest_color(style.ink), DEFAULT_COLOR);
    attr_t attributes = (style.is_bold ? A_BOLD : 0) | (style.is_dim ? A_DIM : 0) |
                        (style.is_reversed ? A_REVERSE : 0) |
                        (style.is_underlined ? A_UNDERLINE : 0);
    wattr_set(stdscr, attributes, (short)FG_MAX(pair, 0), NULL);
}

/* For a locale that lacks the characters that the screens are drawn with. */
static wchar_t in_ascii(wchar_t code)
{
    static const wchar_t drawn[] = L"…·−–×±µ›▸▏─━↑↓▁▂▃▄▅▆▇█░▒▓",
                         plain[] = L"~---x~u>>|-=^v__..::##.:*";
    const wchar_t *found = wcschr(drawn, code);
    return found ? plain[found - drawn] : '?';
}

/* Removes a character from valid UTF-8, and returns the one to show for it. */
static wchar_t take_character(struct fg_text *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    wchar_t code = length == 1 ? bytes[0] : bytes[0] & 0x7f >> length;
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3f);
    *text = fg_text_from(*text, text->data + length);
    return wcwidth(code) < 0 ? in_ascii(code) : code;
}

int fg_text_columns(struct fg_text text)
{
    struct fg_buffer printable = {0};
    fg_buffer_add_printable(&printable, text);
    int columns = 0;
    for (struct fg_text rest = fg_buffer_text(&printable); rest.length;)
        columns += wcwidth(take_character(&rest));
    fg_buffer_free(&printable);
    return columns;
}

void fg_pen_write(struct fg_pen *pen, struct fg_style style, struct fg_text text)
{
    if (fg_pen_room(pen) <= 0)
        return;
    struct fg_buffer printable = {0};
    fg_buffer_add_printable(&printable, text);
    set_style(style);
    move(pen->row, pen->column);
    int start = pen->column;
    for (struct fg_text rest = fg_buffer_text(&printable); rest.length;) {
        wchar_t code = take_character(&rest);
        if (wcwidth(code) > fg_pen_room(pen))
            break;
        /* A combining mark at the start would change what another pen wrote. */
        if ((pen->column += wcwidth(code)) > start)
            addnwstr(&code, 1);
    }
    fg_buffer_free(&printable);
}

void fg_pen_printf(struct fg_pen *pen, struct fg_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = fg_format_list(format, arguments);
    va_end(arguments);
    fg_pen_write(pen, style, fg_text_of(text));
    free(text);
}

/* Labels are measured in characters, and a wide one takes two columns. Their two dots become one
 * character, which leaves room for one more. */
static void write_shortened(struct fg_pen *pen, struct fg_style style, struct fg_text text,
                            bool (*shorten)(struct fg_buffer *, struct fg_text, size_t))
{
    struct fg_buffer label = {0};
    for (int room = fg_pen_room(pen) + 1, excess = 1; room > 0 && excess > 0;
         room -= (excess + 1) / 2) {
        if (!shorten(&label, text, (size_t)room) && fg_text_ends(fg_buffer_text(&label), "..")) {
            label.count -= strlen("..");
            fg_buffer_add(&label, FG_TEXT("…"));
        }
        excess = fg_text_columns(fg_buffer_text(&label)) - fg_pen_room(pen);
    }
    fg_pen_write(pen, style, fg_buffer_text(&label));
    fg_buffer_free(&label);
}

void fg_pen_write_cut(struct fg_pen *pen, struct fg_style style, struct fg_text text)
{
    write_shortened(pen, style, text, fg_label_cut);
}

void fg_pen_write_name(struct fg_pen *pen, struct fg_style style, struct fg_text name)
{
    write_shortened(pen, style, name, fg_label_fit);
}

void fg_pen_write_right(struct fg_pen *pen, struct fg_style style, struct fg_text text)
{
    struct fg_pen end = fg_pen_take_end(pen, fg_text_columns(text));
    fg_pen_write(&end, style, text);
}

void fg_pen_fill(struct fg_pen *pen, struct fg_style style)
{
    set_style(style);
    for (; pen->column < pen->end; pen->column++)
        mvaddch(pen->row, pen->column, ' ');
}

void fg_pen_highlight(struct fg_pen pen)
{
    if (fg_pen_room(&pen) > 0)
        mvchgat(pen.row, pen.column, fg_pen_room(&pen), A_REVERSE, 0, NULL);
}
