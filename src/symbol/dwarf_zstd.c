#include "symbol/dwarf_zstd.h"

#include "base/cursor.h"
#include "symbol/elf_image.h"

#include <zstd.h>

enum { COMPRESS_ZSTD = 2, MAX_RATIO = 1024 };

/* Those that names, lines and call frames need. */
static const char *const section_names[] = {
    ".debug_info",         ".debug_abbrev",     ".debug_str",     ".debug_str_offsets",
    ".debug_line",         ".debug_line_str",   ".debug_addr",    ".debug_ranges",
    ".debug_rnglists",     ".debug_frame",      ".debug_types",   ".gnu_debugaltlink",
    ".debug_info.dwo",     ".debug_abbrev.dwo", ".debug_str.dwo", ".debug_str_offsets.dwo",
    ".debug_rnglists.dwo", ".debug_cu_index",
};

static bool is_zstd(Elf_Scn *section, GElf_Chdr *compression)
{
    return section && gelf_getchdr(section, compression) && compression->ch_type == COMPRESS_ZSTD;
}

bool fg_dwarf_uses_zstd(const struct fg_elf_file *file)
{
    for (size_t i = 0; i < FG_COUNT(section_names); i++) {
        if (is_zstd(fg_elf_section(file, section_names[i], &(GElf_Shdr){0}), &(GElf_Chdr){0}))
            return true;
    }
    return false;
}

static bool add_contents(struct fg_buffer *bytes, const struct fg_elf_file *file, Elf_Scn *section)
{
    GElf_Chdr compression;
    if (!is_zstd(section, &compression)) {
        fg_buffer_add(bytes, fg_elf_decompressed(section));
        return true;
    }
    struct fg_cursor packed = fg_cursor_over(fg_elf_contents(section), false);
    fg_cursor_bytes(&packed, gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT));
    if (compression.ch_size / MAX_RATIO > fg_cursor_left(&packed))
        return false;
    fg_vector_reserve(bytes, bytes->count + compression.ch_size);
    size_t size = ZSTD_decompress(bytes->items + bytes->count, compression.ch_size, packed.at,
                                  fg_cursor_left(&packed));
    if (size != compression.ch_size)
        return false;
    bytes->count += size;
    return true;
}

bool fg_dwarf_decompress(struct fg_elf_file *plain, const struct fg_elf_file *file)
{
    struct fg_elf_image image = {0};
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < FG_COUNT(section_names); i++) {
        Elf_Scn *section = fg_elf_section(file, section_names[i], &(GElf_Shdr){0});
        if (section)
            is_whole = add_contents(fg_elf_image_add(&image, section_names[i]), file, section);
    }
    if (fg_elf_image_open(&image, file, plain) && !is_whole)
        fg_elf_close(plain);
    return plain->elf;
}
