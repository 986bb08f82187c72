#include "symbol/elf_symbols.h"

/* Bit positions in a symbol's rank. Among aliases the lowest rank wins. The low 32 bits hold the
 * symbol's index. */
enum { UNSIZED_BIT = 62, WEAK_BIT = 61, LOCAL_BIT = 60, UNDERSCORES_BIT = 52, SHORTNESS_BIT = 32 };

static uint64_t rank_of(const GElf_Sym *symbol, const char *name, size_t index)
{
    uint64_t binding = GELF_ST_BIND(symbol->st_info);
    return (uint64_t)!symbol->st_size << UNSIZED_BIT | (uint64_t)(binding == STB_WEAK) << WEAK_BIT |
           (uint64_t)(binding != STB_GLOBAL) << LOCAL_BIT |
           FG_MIN(strspn(name, "_"), 0xff) << UNDERSCORES_BIT |
           (uint64_t)(0xff - strnlen(name, 0xff)) << SHORTNESS_BIT | (uint32_t)index;
}

bool fg_elf_symbol_has_size(const struct fg_range *symbol)
{
    return !(symbol->value >> UNSIZED_BIT);
}

/* Assembly has labels without a type. Arm's "$x" and "$d" are mapping symbols, not code. */
static bool is_code(const GElf_Sym *symbol, const GElf_Shdr *section, const char *name)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info),
             visibility = GELF_ST_VISIBILITY(symbol->st_other);
    bool is_label = type == STT_NOTYPE && visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
                    name[0] != '$';
    return section->sh_flags & SHF_EXECINSTR && name[0] &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || is_label);
}

static void add_table(struct fg_ranges *symbols, const struct fg_elf_file *file, Elf_Scn *table,
                      size_t strings)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;
    for (int i = 1; data && gelf_getsym(data, i, &symbol); i++) {
        GElf_Shdr section;
        const char *name = elf_strptr(file->elf, strings, symbol.st_name);
        if (!name || symbol.st_shndx == SHN_UNDEF || symbol.st_shndx >= SHN_LORESERVE ||
            !gelf_getshdr(elf_getscn(file->elf, symbol.st_shndx), &section) ||
            !is_code(&symbol, &section, name))
            continue;
        uint64_t thumb_bit =
            file->header.e_machine == EM_ARM && GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
        uint64_t start = symbol.st_value & ~thumb_bit;
        uint64_t end = symbol.st_size ? start + symbol.st_size : section.sh_addr + section.sh_size;
        if (end > start)
            fg_vector_push(symbols,
                           (struct fg_range){.start = start,
                                             .end = end,
                                             .name = name,
                                             .value = rank_of(&symbol, name, symbols->count)});
    }
}

void fg_elf_add_symbols(struct fg_ranges *symbols, const struct fg_elf_file *file)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; file->elf && (section = elf_nextscn(file->elf, section));) {
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            add_table(symbols, file, section, header.sh_link);
    }
}

void fg_elf_settle_symbols(struct fg_ranges *symbols)
{
    fg_ranges_sort(symbols);
    size_t kept = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        struct fg_range symbol = symbols->items[i], *last = kept ? &symbols->items[kept - 1] : NULL;
        /* A label within a function is no function of its own. */
        if (last && (last->start == symbol.start ||
                     (fg_elf_symbol_has_size(last) && !fg_elf_symbol_has_size(&symbol) &&
                      symbol.start < last->end)))
            continue;
        if (last && !fg_elf_symbol_has_size(last))
            last->end = FG_MIN(last->end, symbol.start);
        symbols->items[kept++] = symbol;
    }
    symbols->count = kept;
    fg_ranges_seal(symbols);
}
