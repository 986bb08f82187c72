#include "symbol/elf_dynamic.h"

#include "base/cursor.h"

/* Returns 0 if there is no such entry. */
static uint64_t value_of(Elf_Data *dynamic, int64_t tag)
{
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == tag)
            return entry.d_un.d_val;
    }
    return 0;
}

static struct fg_cursor rest_of_segment(const struct fg_elf_file *file, uint64_t address)
{
    GElf_Phdr segment;
    const Elf_Data *data =
        fg_elf_segment_at(file, address, &segment)
            ? fg_elf_data_at(file, address, segment.p_vaddr + segment.p_filesz - address,
                             ELF_T_BYTE)
            : NULL;
    return fg_cursor_over(data ? (struct fg_text){data->d_buf, data->d_size} : FG_TEXT(""),
                          fg_elf_is_swapped(file));
}

/* The last symbol ends the chain of the bucket that starts last. */
static uint64_t count_by_gnu_hash(struct fg_cursor table, size_t address_size)
{
    uint64_t bucket_count = fg_cursor_u32(&table), first = fg_cursor_u32(&table), last = 0;
    uint64_t filter_words = fg_cursor_u32(&table);
    fg_cursor_u32(&table);
    fg_cursor_array(&table, filter_words, address_size);
    struct fg_cursor buckets = fg_cursor_array(&table, bucket_count, 4);
    while (fg_cursor_left(&buckets)) {
        uint64_t start = fg_cursor_u32(&buckets);
        last = FG_MAX(last, start);
    }
    if (last < first)
        return 0;
    fg_cursor_array(&table, last - first, 4);
    while (!(fg_cursor_u32(&table) & 1) && !table.overrun)
        last++;
    return table.overrun ? 0 : last + 1;
}

/* Only a hash table tells how many symbols there are. */
static uint64_t count_symbols(const struct fg_elf_file *file, Elf_Data *dynamic)
{
    uint64_t gnu_hash = value_of(dynamic, DT_GNU_HASH), hash = value_of(dynamic, DT_HASH);
    if (gnu_hash)
        return count_by_gnu_hash(rest_of_segment(file, gnu_hash),
                                 gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT));
    if (!hash)
        return 0;
    struct fg_cursor table = rest_of_segment(file, hash);
    fg_cursor_u32(&table);
    return fg_cursor_u32(&table);
}

static Elf_Data *array_of(const struct fg_elf_file *file, uint64_t address, uint64_t count,
                          Elf_Type type)
{
    return address
               ? fg_elf_data_at(file, address, gelf_fsize(file->elf, type, count, EV_CURRENT), type)
               : NULL;
}

struct fg_symbol_table fg_elf_dynamic_symbols(const struct fg_elf_file *file)
{
    GElf_Phdr segment;
    if (!fg_elf_segment(file, PT_DYNAMIC, &segment))
        return (struct fg_symbol_table){0};
    Elf_Data *dynamic = fg_elf_data_at(file, segment.p_vaddr, segment.p_filesz, ELF_T_DYN);
    uint64_t count = count_symbols(file, dynamic);
    return (struct fg_symbol_table){
        .symbols = array_of(file, value_of(dynamic, DT_SYMTAB), count, ELF_T_SYM),
        .strings =
            array_of(file, value_of(dynamic, DT_STRTAB), value_of(dynamic, DT_STRSZ), ELF_T_BYTE),
        .versions = array_of(file, value_of(dynamic, DT_VERSYM), count, ELF_T_HALF),
    };
}
