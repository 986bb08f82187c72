#include "runtime/cpython/lines.h"

#include "base/cursor.h"

/* Pairs of bytes: how far the next line starts, and by how much it differs. */
static unsigned line_in_lnotab(struct fg_cursor table, unsigned line, uint32_t offset)
{
    for (uint64_t start = 0; fg_cursor_left(&table) && (start += fg_cursor_u8(&table)) <= offset;)
        line += (unsigned)(int8_t)fg_cursor_u8(&table);
    return line;
}

/* Pairs of bytes: the length of a range, and by how much its line differs. */
static unsigned line_in_linetable(struct fg_cursor table, unsigned first_line, uint32_t offset)
{
    enum { NO_LINE = 0x80 };
    unsigned line = first_line;
    for (uint64_t end = 0; fg_cursor_left(&table);) {
        end += fg_cursor_u8(&table);
        uint8_t change = fg_cursor_u8(&table);
        line += change == NO_LINE ? 0 : (unsigned)(int8_t)change;
        if (offset < end)
            return line;
    }
    return first_line;
}

/* Six bits to a byte, with the sign in the lowest bit. */
static unsigned take_signed(struct fg_cursor *table)
{
    unsigned value = 0;
    uint8_t byte = 0x40;
    for (unsigned shift = 0; byte & 0x40 && shift < 32; shift += 6) {
        byte = fg_cursor_u8(table);
        value |= (byte & 0x3fU) << shift;
    }
    return value & 1 ? -(value >> 1) : value >> 1;
}

/* Only an entry's first byte has the top bit. It holds a form, and a length in instructions. */
static unsigned line_in_locations(struct fg_cursor table, unsigned first_line, uint32_t offset)
{
    enum { ONE_LINE = 10, NO_COLUMNS = 13, LONG = 14 };
    unsigned line = first_line;
    for (uint64_t end = 0; fg_cursor_left(&table);) {
        unsigned byte = fg_cursor_u8(&table), form = byte >> 3 & 15;
        if (byte < 0x80)
            continue;
        if (form == NO_COLUMNS || form == LONG)
            line += take_signed(&table);
        else if (form >= ONE_LINE && form < NO_COLUMNS)
            line += form - ONE_LINE;
        end += 2 * ((byte & 7) + 1);
        if (offset < end)
            return line;
    }
    return first_line;
}

unsigned fg_cpython_line_at(enum fg_cpython_line_format format, struct fg_text table,
                            unsigned first_line, uint32_t offset)
{
    enum { NOT_STARTED = 1 << 30 }; /* The offset was negative. */
    struct fg_cursor cursor = fg_cursor_over(table, false);
    return offset >= NOT_STARTED       ? first_line
           : format == FG_PY_LNOTAB    ? line_in_lnotab(cursor, first_line, offset)
           : format == FG_PY_LINETABLE ? line_in_linetable(cursor, first_line, offset)
                                       : line_in_locations(cursor, first_line, offset);
}
