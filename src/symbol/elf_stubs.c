/* elf_stubs.c: naming the stubs of the procedure linkage table. Their order need not be that of the
 * relocations, so each is decoded to find the slot that it jumps through. */
#include "base/cursor.h"
#include "base/map.h"
#include "symbol/elf_symbols.h"

static const char *const stub_sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};

static const char *target_of(const struct fg_elf_file *file, const GElf_Shdr *relocations,
                             const GElf_Rela *relocation, const struct fg_ranges *symbols)
{
    /* Without a symbol it is the file's own indirect function, and the addend is its resolver. */
    if (!GELF_R_SYM(relocation->r_info)) {
        const struct fg_range *resolver =
            fg_ranges_find(symbols, (uint64_t)relocation->r_addend, NULL);
        return resolver ? resolver->name : NULL;
    }
    Elf_Scn *table = elf_getscn(file->elf, relocations->sh_link);
    GElf_Shdr header;
    GElf_Sym symbol;
    if (!gelf_getshdr(table, &header) ||
        !gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation->r_info), &symbol))
        return NULL;
    return elf_strptr(file->elf, header.sh_link, symbol.st_name);
}

static void list_slots(struct fg_map *slots, const struct fg_elf_file *file, const char *name,
                       const struct fg_ranges *symbols)
{
    GElf_Shdr header;
    GElf_Rela relocation;
    Elf_Data *data = elf_getdata(fg_elf_section(file, name, &header), NULL);
    for (int i = 0; data && gelf_getrela(data, i, &relocation); i++) {
        uint64_t type = GELF_R_TYPE(relocation.r_info);
        if (type != (file->header.e_machine == EM_AARCH64 ? R_AARCH64_RELATIVE : R_X86_64_RELATIVE))
            fg_map_at(slots, relocation.r_offset)->pointer =
                (void *)target_of(file, &header, &relocation, symbols);
    }
}

/* jmp *slot(%rip), perhaps after endbr64 and a bnd prefix. */
static uint64_t x86_64_slot(struct fg_text code, uint64_t address)
{
    struct fg_text rest = code;
    fg_text_drop_prefix(&rest, "\xf3\x0f\x1e\xfa");
    fg_text_drop_prefix(&rest, "\xf2");
    if (!fg_text_drop_prefix(&rest, "\xff\x25"))
        return 0;
    struct fg_cursor cursor = fg_cursor_over(rest, __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__);
    int32_t displacement = (int32_t)fg_cursor_u32(&cursor);
    return address + (uint64_t)(cursor.at - code.data) + (uint64_t)displacement;
}

/* adrp x16, page; ldr x17, [x16, offset] */
static uint64_t aarch64_slot(struct fg_text code, uint64_t address)
{
    struct fg_cursor cursor = fg_cursor_over(code, __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__);
    uint32_t adrp = fg_cursor_u32(&cursor), ldr = fg_cursor_u32(&cursor);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return 0;
    uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), sign = 1 << 20;
    return (address & ~(uint64_t)0xfff) + (((pages ^ sign) - sign) << 12) +
           (ldr >> 10 & 0xfff) * 8ULL;
}

static void list_section(struct fg_ranges *stubs, struct fg_arena *names,
                         const struct fg_elf_file *file, const char *section,
                         const struct fg_map *slots)
{
    GElf_Shdr header;
    struct fg_text code = fg_elf_contents(fg_elf_section(file, section, &header));
    bool is_arm = file->header.e_machine == EM_AARCH64;
    uint64_t size = code.length && header.sh_entsize == 8 ? 8 : 16;
    for (uint64_t at = 0; at < code.length; at += is_arm ? 4 : size) {
        uint64_t start = header.sh_addr + at;
        const union fg_value *target =
            fg_map_find(slots, (is_arm ? aarch64_slot
                                       : x86_64_slot)(fg_text_from(code, code.data + at), start));
        if (!target || !target->pointer)
            continue;
        char *name =
            fg_format("%.*s@plt", (int)strcspn(target->pointer, "@"), (char *)target->pointer);
        fg_vector_push(stubs,
                       (struct fg_range){.start = start,
                                         .end = start + size,
                                         .name = fg_arena_copy(names, fg_text_of(name)).data});
        free(name);
    }
}

void fg_elf_list_stubs(struct fg_ranges *stubs, struct fg_arena *names,
                       const struct fg_elf_file *file, const struct fg_ranges *symbols)
{
    if (file->header.e_machine != EM_X86_64 && file->header.e_machine != EM_AARCH64)
        return;
    struct fg_map slots = {0};
    list_slots(&slots, file, ".rela.plt", symbols);
    list_slots(&slots, file, ".rela.dyn", symbols);
    for (size_t i = 0; i < FG_COUNT(stub_sections); i++)
        list_section(stubs, names, file, stub_sections[i], &slots);
    fg_map_free(&slots);
    fg_ranges_sort(stubs);
    fg_ranges_seal(stubs);
}

bool fg_elf_is_stub(const struct fg_elf_file *file, uint64_t address)
{
    GElf_Shdr header;
    for (size_t i = 0; i < FG_COUNT(stub_sections); i++) {
        if (fg_elf_section(file, stub_sections[i], &header) &&
            address - header.sh_addr < header.sh_size)
            return true;
    }
    return false;
}
