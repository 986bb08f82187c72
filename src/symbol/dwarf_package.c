#include "symbol/dwarf_package.h"

#include "base/cursor.h"
#include "base/map.h"
#include "symbol/dwarf_zstd.h"
#include "symbol/elf_image.h"

#include <dwarf.h>

/* The index's columns. In version 2, the last number stands for macros instead. */
enum { SECT_INFO = 1, SECT_ABBREV = 3, SECT_STR_OFFSETS = 6, SECT_RNGLISTS = 8 };

struct extracted {
    struct fg_elf_file file;
    Dwarf *dwarf;
};

struct fg_dwarf_package {
    struct fg_elf_file file;
    bool is_dwarf5;
    struct fg_map rows;                       /* by unit id; they count from 1 */
    struct fg_cursor columns, offsets, sizes; /* the last two have a row for each unit */
    FG_VECTOR(struct extracted) units;
};

static struct fg_cursor section_of(const struct fg_elf_file *file, const char *name)
{
    return fg_cursor_over(fg_elf_decompressed(fg_elf_section(file, name, &(GElf_Shdr){0})), false);
}

static bool read_index(struct fg_dwarf_package *package)
{
    struct fg_cursor index = section_of(&package->file, ".debug_cu_index"), version = index;
    package->is_dwarf5 = fg_cursor_u16(&version) == 5;
    if (fg_cursor_u32(&index) != 2 && !package->is_dwarf5)
        return false;
    uint64_t columns = fg_cursor_u32(&index), units = fg_cursor_u32(&index);
    uint64_t slots = fg_cursor_u32(&index);
    struct fg_cursor ids = fg_cursor_array(&index, slots, 8);
    struct fg_cursor rows = fg_cursor_array(&index, slots, 4);
    package->columns = fg_cursor_array(&index, columns, 4);
    package->offsets = fg_cursor_array(&index, units, columns * 4);
    package->sizes = fg_cursor_array(&index, units, columns * 4);
    while (!index.overrun && fg_cursor_left(&ids)) {
        uint64_t id = fg_cursor_u64(&ids), row = fg_cursor_u32(&rows);
        if (row && row <= units)
            fg_map_at(&package->rows, id)->number = row;
    }
    return !index.overrun;
}

struct fg_dwarf_package *fg_dwarf_package_open(int descriptor)
{
    struct fg_dwarf_package *package = FG_NEW(struct fg_dwarf_package, 1);
    struct fg_elf_file plain = {0};
    if (fg_elf_open(&package->file, descriptor) && fg_dwarf_uses_zstd(&package->file)) {
        fg_dwarf_decompress(&plain, &package->file);
        fg_elf_close(&package->file);
        package->file = plain;
    }
    if (read_index(package))
        return package;
    fg_dwarf_package_free(package);
    return NULL;
}

void fg_dwarf_package_free(struct fg_dwarf_package *package)
{
    if (!package)
        return;
    for (size_t i = 0; i < package->units.count; i++) {
        dwarf_end(package->units.items[i].dwarf);
        fg_elf_close(&package->units.items[i].file);
    }
    free(package->units.items);
    fg_map_free(&package->rows);
    fg_elf_close(&package->file);
    free(package);
}

/* A unit's part of a section. */
static struct fg_text contribution(const struct fg_dwarf_package *package, uint64_t row,
                                   uint32_t column, const char *name)
{
    struct fg_cursor columns = package->columns, offsets = package->offsets, sizes = package->sizes;
    fg_cursor_array(&offsets, row - 1, fg_cursor_left(&columns));
    fg_cursor_array(&sizes, row - 1, fg_cursor_left(&columns));
    while (fg_cursor_left(&columns)) {
        uint32_t offset = fg_cursor_u32(&offsets), size = fg_cursor_u32(&sizes);
        if (fg_cursor_u32(&columns) != column)
            continue;
        struct fg_cursor section = section_of(&package->file, name);
        fg_cursor_bytes(&section, offset);
        return fg_cursor_bytes(&section, size);
    }
    return FG_TEXT("");
}

/* All units share one table of strings, so only this unit's are copied. */
static void add_strings(struct fg_elf_image *image, const struct fg_dwarf_package *package,
                        uint64_t row)
{
    enum { HEADER_SIZE = 8, MAX_SIZE = 1 << 30 };
    struct fg_cursor offsets = fg_cursor_over(
        contribution(package, row, SECT_STR_OFFSETS, ".debug_str_offsets.dwo"), false);
    struct fg_cursor all = section_of(&package->file, ".debug_str.dwo");
    struct fg_buffer strings = {0}, *bytes = fg_elf_image_add(image, ".debug_str_offsets");
    fg_buffer_add(bytes, fg_cursor_bytes(&offsets, package->is_dwarf5 ? HEADER_SIZE : 0));
    while (fg_cursor_left(&offsets) && strings.count < MAX_SIZE) {
        fg_buffer_add_bytes(bytes, &(uint32_t){(uint32_t)strings.count}, 4);
        struct fg_cursor string = all;
        fg_cursor_bytes(&string, fg_cursor_u32(&offsets));
        fg_buffer_add(&strings, fg_cursor_string(&string));
        fg_vector_push(&strings, '\0');
    }
    fg_buffer_add(fg_elf_image_add(image, ".debug_str"), fg_buffer_text(&strings));
    fg_buffer_free(&strings);
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned kind)
{
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, kind, &(Dwarf_Attribute){0}), &number) == 0 ? number : 0;
}

/* A skeleton's part of one of the program's sections, which ends where the next skeleton's starts.
 */
static struct fg_cursor skeleton_part(struct fg_cursor section, Dwarf_Die *skeleton, unsigned kind)
{
    Dwarf_Word start = number_of(skeleton, kind), end = 0;
    Dwarf_Die die;
    for (Dwarf_CU *unit = skeleton->cu;
         end <= start &&
         dwarf_get_units(dwarf_cu_getdwarf(unit), unit, &unit, NULL, NULL, &die, NULL) == 0;)
        end = die.cu ? number_of(&die, kind) : 0;
    fg_cursor_bytes(&section, start);
    return end > start ? fg_cursor_array(&section, end - start, 1) : section;
}

/* Range lists count from the skeleton's address, which libdw takes for 0 without the skeleton. So
 * all other addresses are made to count from there too. */
static void add_addresses(struct fg_elf_image *image, struct fg_cursor addresses, size_t size,
                          uint64_t base)
{
    struct fg_buffer *bytes = fg_elf_image_add(image, ".debug_addr");
    while (fg_cursor_left(&addresses)) {
        if (size == 8)
            fg_buffer_add_bytes(bytes, &(uint64_t){fg_cursor_u64(&addresses) - base}, 8);
        else
            fg_buffer_add_bytes(bytes, &(uint32_t){(uint32_t)(fg_cursor_u32(&addresses) - base)},
                                4);
    }
}

static void add_ranges(struct fg_elf_image *image, const struct fg_dwarf_package *package,
                       uint64_t row, const struct fg_elf_file *program, Dwarf_Die *skeleton)
{
    if (package->is_dwarf5) {
        fg_buffer_add(fg_elf_image_add(image, ".debug_rnglists"),
                      contribution(package, row, SECT_RNGLISTS, ".debug_rnglists.dwo"));
        return;
    }
    struct fg_cursor ranges =
        skeleton_part(section_of(program, ".debug_ranges"), skeleton, DW_AT_GNU_ranges_base);
    fg_buffer_add(fg_elf_image_add(image, ".debug_ranges"), fg_text_between(ranges.at, ranges.end));
}

static bool open_unit(struct fg_dwarf_package *package, struct fg_elf_image *image, Dwarf_Die *die)
{
    struct extracted unit = {0};
    if (!fg_elf_image_open(image, &package->file, &unit.file))
        return false;
    unit.dwarf = dwarf_begin_elf(unit.file.elf, DWARF_C_READ, NULL);
    fg_vector_push(&package->units, unit);
    return dwarf_get_units(unit.dwarf, NULL, &(Dwarf_CU *){0}, NULL, NULL, die, NULL) == 0 &&
           die->cu;
}

bool fg_dwarf_package_find(struct fg_dwarf_package *package, const struct fg_elf_file *program,
                           Dwarf_Die *skeleton, struct fg_dwarf_unit *unit)
{
    uint64_t id;
    uint8_t address_size;
    if (dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, NULL, &id, &address_size, NULL) != 0 ||
        !fg_map_find(&package->rows, id))
        return false;
    uint64_t row = fg_map_find(&package->rows, id)->number;
    if (dwarf_lowpc(skeleton, &unit->base) != 0)
        unit->base = 0;
    struct fg_elf_image image = {0};
    fg_buffer_add(fg_elf_image_add(&image, ".debug_info"),
                  contribution(package, row, SECT_INFO, ".debug_info.dwo"));
    fg_buffer_add(fg_elf_image_add(&image, ".debug_abbrev"),
                  contribution(package, row, SECT_ABBREV, ".debug_abbrev.dwo"));
    add_strings(&image, package, row);
    add_ranges(&image, package, row, program, skeleton);
    add_addresses(&image,
                  skeleton_part(section_of(program, ".debug_addr"), skeleton,
                                package->is_dwarf5 ? DW_AT_addr_base : DW_AT_GNU_addr_base),
                  address_size, unit->base);
    return open_unit(package, &image, &unit->die);
}
