#include "symbol/line_header.h"

#include "base/cursor.h"

#include <dwarf.h>

enum { MD5_SIZE = 16, LONG_FORMAT = -1 };

/* Returns the value's bytes if they have a fixed number. */
static struct fg_text take_value(struct fg_cursor *cursor, uint64_t form, size_t offset_size)
{
    switch (form) {
    case DW_FORM_string:
        fg_cursor_string(cursor);
        return FG_TEXT("");
    case DW_FORM_udata:
        fg_cursor_varint(cursor);
        return FG_TEXT("");
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
        return fg_cursor_bytes(cursor, offset_size);
    case DW_FORM_data1:
        return fg_cursor_bytes(cursor, 1);
    case DW_FORM_data2:
        return fg_cursor_bytes(cursor, 2);
    case DW_FORM_data16:
        return fg_cursor_bytes(cursor, MD5_SIZE);
    default:
        return fg_cursor_bytes(cursor, UINT64_MAX);
    }
}

/* Reads the table of directories or of files, and returns any checksum of entry `wanted`. */
static struct fg_text take_table(struct fg_cursor *cursor, size_t offset_size, uint64_t wanted)
{
    uint8_t field_count = fg_cursor_u8(cursor);
    struct fg_cursor first_field = *cursor;
    for (int i = 0; i < 2 * field_count; i++)
        fg_cursor_varint(cursor);
    struct fg_text checksum = {0};
    uint64_t count = fg_cursor_varint(cursor);
    for (uint64_t entry = 0; entry < count && field_count && fg_cursor_left(cursor); entry++) {
        struct fg_cursor fields = first_field;
        for (int i = 0; i < field_count; i++) {
            uint64_t content = fg_cursor_varint(&fields);
            struct fg_text value = take_value(cursor, fg_cursor_varint(&fields), offset_size);
            checksum = entry == wanted && content == DW_LNCT_MD5 ? value : checksum;
        }
    }
    return checksum;
}

bool fg_line_header_checksum(const struct fg_elf_file *file, Dwarf_Die *unit, size_t index,
                             uint8_t checksum[16])
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    GElf_Shdr header;
    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
        return false;
    struct fg_cursor cursor = fg_cursor_over(
        fg_elf_decompressed(fg_elf_section(file, ".debug_line", &header)), fg_elf_is_swapped(file));
    fg_cursor_bytes(&cursor, offset);
    size_t offset_size = (int32_t)fg_cursor_u32(&cursor) == LONG_FORMAT ? 8 : 4;
    fg_cursor_bytes(&cursor, offset_size == 8 ? 8 : 0);
    if (fg_cursor_u16(&cursor) != 5)
        return false;
    /* The sizes of addresses and segments, the header's length, and the line program's constants.
     */
    fg_cursor_bytes(&cursor, 2 + offset_size + 5);
    uint8_t opcode_base = fg_cursor_u8(&cursor);
    fg_cursor_bytes(&cursor, opcode_base - 1U);
    take_table(&cursor, offset_size, UINT64_MAX);
    struct fg_text found = take_table(&cursor, offset_size, index);
    if (cursor.overrun || found.length != MD5_SIZE)
        return false;
    memcpy(checksum, found.data, MD5_SIZE);
    return true;
}
