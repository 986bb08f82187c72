#include "symbol/usdt.h"

#include "base/cursor.h"

enum { NOTE_TYPE = 3 };

static uint64_t take_address(struct fg_cursor *cursor, const struct fg_elf_file *file)
{
    return file->header.e_ident[EI_CLASS] == ELFCLASS64 ? fg_cursor_u64(cursor)
                                                        : fg_cursor_u32(cursor);
}

static struct fg_cursor take_aligned(struct fg_cursor *cursor, uint32_t size)
{
    struct fg_cursor bytes = fg_cursor_array(cursor, size, 1);
    fg_cursor_bytes(cursor, FG_MIN(-size % 4, fg_cursor_left(cursor)));
    return bytes;
}

void fg_usdt_list(struct fg_usdt_probes *probes, const struct fg_elf_file *file)
{
    GElf_Shdr header, base;
    bool has_base = fg_elf_section(file, ".stapsdt.base", &base);
    struct fg_cursor notes = fg_cursor_over(
        fg_elf_contents(fg_elf_section(file, ".note.stapsdt", &header)), fg_elf_is_swapped(file));
    while (fg_cursor_left(&notes)) {
        uint32_t owner_size = fg_cursor_u32(&notes), size = fg_cursor_u32(&notes);
        uint32_t type = fg_cursor_u32(&notes);
        struct fg_cursor owner = take_aligned(&notes, owner_size);
        struct fg_cursor note = take_aligned(&notes, size);
        uint64_t address = take_address(&note, file), noted_base = take_address(&note, file);
        uint64_t semaphore = take_address(&note, file);
        /* prelink moves the sections, and leaves the notes as they were. */
        uint64_t shift = has_base && noted_base ? base.sh_addr - noted_base : 0;
        struct fg_usdt_probe probe = {.address = address + shift,
                                      .semaphore = semaphore ? semaphore + shift : 0};
        probe.provider = fg_cursor_string(&note);
        probe.name = fg_cursor_string(&note);
        if (type == NOTE_TYPE && fg_text_is(fg_cursor_string(&owner), "stapsdt") && address &&
            probe.name.length)
            fg_vector_push(probes, probe);
    }
}
