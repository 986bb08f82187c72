#include "symbol/elf_symbols.h"

#include "symbol/elf_dynamic.h"

/* Bit positions in a symbol's rank. Among aliases the lowest rank wins. The low 32 bits hold the
 * symbol's index. */
enum {
    UNSIZED_BIT = 62,
    LOCAL_BIT = 61,
    OBSOLETE_BIT = 60,
    UNDERSCORES_BIT = 52,
    WEAK_BIT = 51,
    LENGTH_BIT = 32,
};

/* A version other than the default is kept only for old programs, as with cfree@GLIBC_2.2.5. */
static bool is_obsolete(const struct fg_symbol_table *table, int index, const char *name)
{
    enum { HIDDEN = 0x8000 };
    const char *at = strchr(name, '@');
    GElf_Versym version;
    return at ? at[1] != '@' : gelf_getversym(table->versions, index, &version) && version & HIDDEN;
}

/* Leading underscores mark a name as internal, except in the vDSO. */
static uint64_t count_underscores(const char *name)
{
    return !strncmp(name, "__vdso_", 7) ? 0 : strspn(name, "_");
}

/* Of public names the shortest wins, as open over open64. Of others the longest, as in perf. */
static uint64_t rank_of(const GElf_Sym *symbol, const char *name, bool is_old, size_t index)
{
    uint64_t binding = GELF_ST_BIND(symbol->st_info), underscores = count_underscores(name);
    uint64_t length = FG_MIN(strcspn(name, "@"), 0xff);
    return (uint64_t)!symbol->st_size << UNSIZED_BIT |
           (uint64_t)(binding == STB_LOCAL) << LOCAL_BIT | (uint64_t)is_old << OBSOLETE_BIT |
           FG_MIN(underscores, 0xff) << UNDERSCORES_BIT |
           (uint64_t)(binding == STB_WEAK) << WEAK_BIT |
           (underscores ? 0xff - length : length) << LENGTH_BIT | (uint32_t)index;
}

bool fg_elf_symbol_has_size(const struct fg_range *symbol)
{
    return !(symbol->value >> UNSIZED_BIT);
}

/* Assembly has labels without a type. Arm's "$x" and "$d" are mapping symbols, not code. */
static bool is_code(const GElf_Sym *symbol, const char *name)
{
    unsigned type = GELF_ST_TYPE(symbol->st_info),
             visibility = GELF_ST_VISIBILITY(symbol->st_other);
    bool is_label = type == STT_NOTYPE && visibility != STV_HIDDEN && visibility != STV_INTERNAL &&
                    name[0] != '$';
    return name[0] && (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT || is_label);
}

/* Returns the end of the executable section or segment that the symbol is in, or 0. */
static uint64_t end_of_code(const struct fg_elf_file *file, const GElf_Sym *symbol)
{
    GElf_Shdr section;
    GElf_Phdr segment;
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
        return 0;
    if (gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &section))
        return section.sh_flags & SHF_EXECINSTR ? section.sh_addr + section.sh_size : 0;
    return fg_elf_segment_at(file, symbol->st_value, &segment) && segment.p_flags & PF_X
               ? segment.p_vaddr + segment.p_filesz
               : 0;
}

static const char *string_at(const Elf_Data *strings, size_t offset)
{
    if (!strings || !strings->d_buf || offset >= strings->d_size)
        return "";
    const char *string = (const char *)strings->d_buf + offset;
    return memchr(string, '\0', strings->d_size - offset) ? string : "";
}

static void add_table(struct fg_ranges *symbols, const struct fg_elf_file *file,
                      struct fg_symbol_table table)
{
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(table.symbols, i, &symbol); i++) {
        const char *name = string_at(table.strings, symbol.st_name);
        uint64_t limit = end_of_code(file, &symbol);
        if (!limit || !is_code(&symbol, name))
            continue;
        uint64_t thumb_bit =
            file->header.e_machine == EM_ARM && GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
        uint64_t start = symbol.st_value & ~thumb_bit;
        uint64_t end = symbol.st_size ? start + symbol.st_size : limit;
        uint64_t rank = rank_of(&symbol, name, is_obsolete(&table, i, name), symbols->count);
        if (end > start)
            fg_vector_push(symbols, (struct fg_range){
                                        .start = start, .end = end, .name = name, .value = rank});
    }
}

static struct fg_symbol_table table_of(const struct fg_elf_file *file, Elf_Scn *section,
                                       const GElf_Shdr *header)
{
    Elf_Scn *versions = header->sh_type == SHT_DYNSYM
                            ? fg_elf_section(file, ".gnu.version", &(GElf_Shdr){0})
                            : NULL;
    return (struct fg_symbol_table){.symbols = elf_getdata(section, NULL),
                                    .strings =
                                        elf_getdata(elf_getscn(file->elf, header->sh_link), NULL),
                                    .versions = elf_getdata(versions, NULL)};
}

void fg_elf_add_symbols(struct fg_ranges *symbols, const struct fg_elf_file *file)
{
    if (!file->elf)
        return;
    if (!elf_nextscn(file->elf, NULL))
        add_table(symbols, file, fg_elf_dynamic_symbols(file));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            add_table(symbols, file, table_of(file, section, &header));
    }
}

static struct fg_symbol_table exported_table(const struct fg_elf_file *file)
{
    GElf_Shdr header;
    Elf_Scn *section = fg_elf_section(file, ".dynsym", &header);
    return section ? table_of(file, section, &header) : fg_elf_dynamic_symbols(file);
}

void fg_elf_list_exports(struct fg_ranges *exports, const struct fg_elf_file *file,
                         const char *prefix)
{
    struct fg_symbol_table table = exported_table(file);
    size_t length = strlen(prefix);
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(table.symbols, i, &symbol); i++) {
        const char *name = string_at(table.strings, symbol.st_name);
        if (symbol.st_shndx != SHN_UNDEF && !strncmp(name, prefix, length))
            fg_vector_push(exports, (struct fg_range){.start = symbol.st_value,
                                                      .end = symbol.st_value + symbol.st_size,
                                                      .name = name});
    }
}

struct fg_range fg_elf_find_export(const struct fg_elf_file *file, const char *name)
{
    struct fg_ranges exports = {0};
    struct fg_range found = {0};
    fg_elf_list_exports(&exports, file, name);
    for (size_t i = 0; i < exports.count; i++)
        found = strcmp(exports.items[i].name, name) ? found : exports.items[i];
    free(exports.items);
    return found;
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
