#include "symbol/binary.h"

#include "base/cursor.h"
#include "base/files.h"
#include "base/number.h"
#include "symbol/elf_symbols.h"
#include "symbol/extent.h"
#include "symbol/go_table.h"
#include "symbol/inlines.h"

#include <dwarf.h>
#include <sys/stat.h>
#include <unistd.h>

struct fg_binary {
    struct fg_elf_file file, debug, mini;
    char *path;
    struct fg_search search;
    struct stat status;
    FG_VECTOR(GElf_Phdr) segments;

    bool has_debug, has_symbols, has_stubs, has_dwarf, has_go_table;
    struct fg_ranges symbols, stubs;
    struct fg_arena stub_names;
    struct fg_dwarf_file dwarf;
    struct fg_inlines *inlines;
    struct fg_go_table *go_table;

    bool has_frames;
    Dwarf_CFI *frames;
    struct fg_cursor function_starts; /* the table of .eh_frame_hdr */
    uint64_t table_base;
};

/* perf inject makes a file of each JIT function, whose segments are missing or wrong. */
static void list_segments(struct fg_binary *binary)
{
    GElf_Shdr text;
    if (fg_text_starts(fg_text_basename(fg_text_of(binary->path)), "jitted-") &&
        fg_elf_section(&binary->file, ".text", &text)) {
        fg_vector_push(&binary->segments, (GElf_Phdr){.p_offset = text.sh_offset,
                                                      .p_vaddr = text.sh_addr,
                                                      .p_filesz = text.sh_size});
        return;
    }
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(binary->file.elf, i, &segment); i++) {
        if (segment.p_type == PT_LOAD)
            fg_vector_push(&binary->segments, segment);
    }
}

struct fg_binary *fg_binary_new(struct fg_elf_file *file, const char *path, struct fg_search search)
{
    struct fg_binary *binary = FG_NEW(struct fg_binary, 1);
    *binary = (struct fg_binary){.file = *file, .path = fg_format("%s", path), .search = search};
    *file = (struct fg_elf_file){0};
    if (binary->file.descriptor >= 0)
        fstat(binary->file.descriptor, &binary->status);
    list_segments(binary);
    return binary;
}

void fg_binary_free(struct fg_binary *binary)
{
    if (!binary)
        return;
    fg_go_table_free(binary->go_table);
    fg_inlines_free(binary->inlines);
    fg_dwarf_close(&binary->dwarf);
    dwarf_cfi_end(binary->frames);
    fg_elf_close(&binary->file);
    fg_elf_close(&binary->debug);
    fg_elf_close(&binary->mini);
    fg_arena_free(&binary->stub_names);
    free(binary->symbols.items);
    free(binary->stubs.items);
    free(binary->segments.items);
    free(binary->path);
    free(binary);
}

const struct fg_elf_file *fg_binary_file(const struct fg_binary *binary)
{
    return &binary->file;
}

uint64_t fg_binary_keep_in_memory(struct fg_binary *binary, uint64_t limit)
{
    /* A package manager replaces files by renaming. */
    bool is_packaged = !strncmp(binary->path, "/usr/", 5) || !strncmp(binary->path, "/lib", 4);
    uint64_t size = (uint64_t)binary->status.st_size;
    if (is_packaged || binary->file.image || size > limit)
        return 0;
    struct fg_buffer image = {0};
    struct fg_elf_file copy;
    bool is_kept =
        fg_read_and_close(dup(binary->file.descriptor), &image) && fg_elf_open_image(&copy, &image);
    if (is_kept) {
        fg_elf_close(&binary->file);
        binary->file = copy;
    }
    fg_buffer_free(&image);
    return is_kept ? size : 0;
}

bool fg_binary_has_changed(const struct fg_binary *binary)
{
    struct stat now;
    return binary->file.descriptor >= 0 && fstat(binary->file.descriptor, &now) == 0 &&
           (now.st_size != binary->status.st_size ||
            memcmp(&now.st_mtim, &binary->status.st_mtim, sizeof now.st_mtim) != 0);
}

bool fg_binary_address(const struct fg_binary *binary, uint64_t offset, uint64_t *address)
{
    for (size_t i = 0; i < binary->segments.count; i++) {
        const GElf_Phdr *segment = &binary->segments.items[i];
        *address = offset - segment->p_offset + segment->p_vaddr;
        if (offset - segment->p_offset < segment->p_filesz)
            return true;
    }
    return false;
}

bool fg_binary_offset(const struct fg_binary *binary, uint64_t address, uint64_t *offset)
{
    for (size_t i = 0; i < binary->segments.count; i++) {
        const GElf_Phdr *segment = &binary->segments.items[i];
        *offset = address - segment->p_vaddr + segment->p_offset;
        if (address - segment->p_vaddr < segment->p_filesz)
            return true;
    }
    return false;
}

static bool has_section(const struct fg_elf_file *file, const char *name)
{
    GElf_Shdr header;
    return fg_elf_section(file, name, &header);
}

static bool has_dwarf(const struct fg_elf_file *file)
{
    return has_section(file, ".debug_info") || has_section(file, ".zdebug_info");
}

static const struct fg_elf_file *debug_file_of(struct fg_binary *binary)
{
    if (!binary->has_debug && !has_dwarf(&binary->file))
        fg_find_debug_file(&binary->debug, &binary->file, binary->path, binary->search);
    binary->has_debug = true;
    return binary->debug.elf ? &binary->debug : &binary->file;
}

static const struct fg_ranges *symbols_of(struct fg_binary *binary)
{
    if (binary->has_symbols)
        return &binary->symbols;
    if (!has_section(debug_file_of(binary), ".symtab"))
        fg_open_mini_debug_file(&binary->mini, &binary->file);
    fg_elf_add_symbols(&binary->symbols, &binary->debug);
    fg_elf_add_symbols(&binary->symbols, &binary->mini);
    fg_elf_add_symbols(&binary->symbols, &binary->file);
    fg_elf_settle_symbols(&binary->symbols);
    binary->has_symbols = true;
    return &binary->symbols;
}

static struct fg_dwarf_file *dwarf_of(struct fg_binary *binary)
{
    const struct fg_elf_file *file = debug_file_of(binary);
    if (!binary->has_dwarf && (has_dwarf(file) || has_section(file, ".debug_frame")))
        fg_dwarf_open(&binary->dwarf, file, binary->path, binary->search);
    binary->has_dwarf = true;
    return &binary->dwarf;
}

struct fg_go_table *fg_binary_go_table(struct fg_binary *binary)
{
    if (!binary->has_go_table)
        binary->go_table = fg_go_table_new(&binary->file);
    binary->has_go_table = true;
    return binary->go_table;
}

static void load_frames(struct fg_binary *binary)
{
    binary->has_frames = true;
    binary->frames = dwarf_getcfi_elf(binary->file.elf);
    GElf_Phdr segment;
    const Elf_Data *table =
        fg_elf_segment(&binary->file, PT_GNU_EH_FRAME, &segment)
            ? fg_elf_data_at(&binary->file, segment.p_vaddr, segment.p_filesz, ELF_T_BYTE)
            : NULL;
    if (!table)
        return;
    struct fg_cursor cursor = fg_cursor_over((struct fg_text){table->d_buf, table->d_size},
                                             fg_elf_is_swapped(&binary->file));
    static const char standard_encodings[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                              DW_EH_PE_datarel | DW_EH_PE_sdata4};
    if (!fg_text_equal(fg_cursor_bytes(&cursor, 4), (struct fg_text){standard_encodings, 4}))
        return;
    fg_cursor_u32(&cursor);
    binary->function_starts = fg_cursor_array(&cursor, fg_cursor_u32(&cursor), 8);
    binary->table_base = segment.p_vaddr;
}

Dwarf_Frame *fg_binary_frame(struct fg_binary *binary, uint64_t address)
{
    if (!binary->has_frames)
        load_frames(binary);
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(binary->frames, address, &frame) == 0)
        return frame;
    Dwarf *more =
        has_section(debug_file_of(binary), ".debug_frame") ? dwarf_of(binary)->dwarf : NULL;
    return more && dwarf_cfi_addrframe(dwarf_getcfi(more), address, &frame) == 0 ? frame : NULL;
}

uint64_t fg_binary_function_start(struct fg_binary *binary, uint64_t address)
{
    Dwarf_Frame *frame = fg_binary_frame(binary, address);
    uint64_t start = 0;
    for (size_t low = 0, high = frame ? fg_cursor_left(&binary->function_starts) / 8 : 0;
         low < high;) {
        size_t middle = (low + high) / 2;
        struct fg_cursor entry = binary->function_starts;
        fg_cursor_bytes(&entry, middle * 8);
        uint64_t candidate = binary->table_base + (uint64_t)(int32_t)fg_cursor_u32(&entry);
        if (candidate <= address) {
            start = candidate;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    free(frame);
    return start;
}

/* A symbol without a size reaches to the next one. Among exported symbols alone, that would take in
 * hidden functions. */
static bool is_within_unsized(struct fg_binary *binary, uint64_t start, uint64_t address)
{
    uint64_t function = fg_binary_function_start(binary, address);
    return function ? function <= start
                    : has_section(debug_file_of(binary), ".symtab") ||
                          !fg_code_ends_before(&binary->file, start, address);
}

static const struct fg_range *find_symbol(struct fg_binary *binary, uint64_t address)
{
    const struct fg_range *symbol = fg_ranges_find(symbols_of(binary), address, NULL);
    if (symbol &&
        (fg_elf_symbol_has_size(symbol) || is_within_unsized(binary, symbol->start, address)))
        return symbol;
    if (!binary->has_stubs)
        fg_elf_list_stubs(&binary->stubs, &binary->stub_names, &binary->file, &binary->symbols);
    binary->has_stubs = true;
    return fg_ranges_find(&binary->stubs, address, NULL);
}

static struct fg_text without_version(const char *symbol)
{
    struct fg_text name = fg_text_of(symbol);
    return fg_text_ends(name, "@plt") || symbol[0] == '@' ? name : fg_text_take_until(&name, '@');
}

static struct fg_inlines *inlines_of(struct fg_binary *binary)
{
    if (!binary->inlines)
        binary->inlines = fg_inlines_new(dwarf_of(binary));
    return binary->inlines;
}

void fg_binary_load(struct fg_binary *binary, enum fg_detail detail)
{
    if (fg_binary_go_table(binary))
        return;
    symbols_of(binary);
    if (detail != FG_DETAIL_FUNCTION)
        inlines_of(binary);
}

void fg_binary_symbolize(struct fg_binary *binary, uint64_t address, enum fg_detail detail,
                         struct fg_symbols *symbols)
{
    if (fg_go_symbolize(fg_binary_go_table(binary), address, detail, symbols))
        return;
    const struct fg_range *symbol = find_symbol(binary, address);
    if (symbol)
        symbols->calls.items[0].name = without_version(symbol->name);
    if (detail != FG_DETAIL_FUNCTION)
        fg_inlines_symbolize(inlines_of(binary), address, detail == FG_DETAIL_LINES, symbols);
    if (!symbols->calls.items[0].name.length)
        symbols->function_start = fg_binary_function_start(binary, address);
}

const char *fg_binary_missing_file(const struct fg_binary *binary)
{
    return binary && binary->inlines ? binary->dwarf.missing : NULL;
}

bool fg_binary_has_damaged_dwarf(const struct fg_binary *binary)
{
    return binary && binary->inlines && binary->dwarf.is_damaged;
}

bool fg_binary_find_function(struct fg_binary *binary, struct fg_text name, uint64_t *address)
{
    /* The deduplicated table keeps only one of a function's aliases. */
    struct fg_ranges all = {0};
    fg_elf_add_symbols(&all, &binary->file);
    if (debug_file_of(binary) != &binary->file)
        fg_elf_add_symbols(&all, &binary->debug);
    size_t matches = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (!fg_text_equal(without_version(all.items[i].name), name))
            continue;
        matches += !matches || *address != all.items[i].start;
        *address = all.items[i].start;
    }
    free(all.items);
    return matches == 1;
}

bool fg_binary_function_bounds(struct fg_binary *binary, uint64_t address, uint64_t *start,
                               uint64_t *end)
{
    enum { FIRST_STEP = 1 << 20 };
    struct fg_go_function function;
    if (fg_go_function_at(fg_binary_go_table(binary), address, &function)) {
        *start = function.start;
        *end = function.end;
        return true;
    }
    if ((*start = fg_binary_function_start(binary, address))) {
        uint64_t last = *start;
        for (uint64_t step = FIRST_STEP; step; step /= 2)
            last += fg_binary_function_start(binary, last + step) == *start ? step : 0;
        *end = last + 1;
        return true;
    }
    const struct fg_range *symbol = fg_ranges_find(symbols_of(binary), address, NULL);
    if (!symbol || !fg_elf_symbol_has_size(symbol))
        return false;
    *start = symbol->start;
    *end = symbol->end;
    return true;
}

bool fg_binary_source_checksum(struct fg_binary *binary, uint64_t address, const char *path,
                               uint8_t checksum[16])
{
    return fg_inlines_checksum(inlines_of(binary), address, path, checksum);
}

uint64_t fg_binary_modified(const struct fg_binary *binary)
{
    return fg_nanoseconds(binary->status.st_mtim);
}
