#include "symbol/go_module.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

enum { MAX_PART_SIZE = 512 << 20, MAX_HEADER_SIZE = 256 };

struct slice {
    uint64_t address, length, capacity;
};

/* The start of the runtime's moduledata. */
struct moduledata {
    uint64_t header;
    struct slice parts[FG_GO_PART_COUNT], index;
    uint64_t buckets, min_pc, max_pc, text_start;
    uint64_t other_sections[13];
    uint64_t data_candidates[FG_GO_DATA_CANDIDATES];
};

struct pclntab_header {
    uint32_t magic;
    uint8_t padding[2], instruction_unit, pointer_size;
    uint64_t function_count;
};

static bool is_plausible(const struct moduledata *data)
{
    bool is_plausible = data->parts[0].address - data->header - 1 < MAX_HEADER_SIZE;
    for (size_t i = 0; is_plausible && i < FG_GO_PART_COUNT; i++)
        is_plausible = data->parts[i].length && data->parts[i].length == data->parts[i].capacity;
    return is_plausible;
}

static bool read_whole(const struct fg_elf_file *file, uint64_t address, uint64_t size,
                       struct fg_buffer *bytes)
{
    char last;
    if (size > MAX_PART_SIZE || !fg_elf_read(file, address + size - 1, &last, 1))
        return false;
    fg_vector_reserve(bytes, size + 1);
    bytes->count = fg_elf_read(file, address, bytes->items, size);
    bytes->items[bytes->count] = '\0'; /* which ends the last string */
    return bytes->count == size;
}

static bool read_header(const struct fg_elf_file *file, uint64_t address,
                        struct pclntab_header *header)
{
    return fg_elf_read(file, address, header, sizeof *header) == sizeof *header &&
           (header->magic == MAGIC_1_18 || header->magic == MAGIC_1_20) &&
           header->pointer_size == 8 && header->instruction_unit;
}

static bool load_parts(struct fg_go_module *module, const struct fg_elf_file *file,
                       const struct moduledata *data, struct pclntab_header header)
{
    for (size_t i = 0; i < FG_GO_PART_COUNT; i++) {
        uint64_t size = data->parts[i].length * (i == FG_GO_UNITS ? sizeof(uint32_t) : 1);
        if (!read_whole(file, data->parts[i].address, size, &module->parts[i]))
            return false;
    }
    module->function_count = header.function_count;
    module->text_start = data->text_start;
    module->instruction_unit = header.instruction_unit;
    module->has_start_lines = header.magic == MAGIC_1_20;
    memcpy(module->data_candidates, data->data_candidates, sizeof data->data_candidates);
    return header.function_count < module->parts[FG_GO_FUNCTIONS].count / 8;
}

/* Other data can have the same shape, but does not lead to the header. */
static bool search_data(struct fg_go_module *module, const struct fg_elf_file *file,
                        struct fg_text bytes)
{
    struct moduledata data;
    for (size_t at = 0; at + sizeof data <= bytes.length; at += sizeof(uint64_t)) {
        memcpy(&data, bytes.data + at, sizeof data);
        struct pclntab_header header;
        if (is_plausible(&data) && read_header(file, data.header, &header))
            return load_parts(module, file, &data, header);
    }
    return false;
}

bool fg_go_module_is_marked(const struct fg_elf_file *file)
{
    return fg_elf_section(file, ".go.buildinfo", &(GElf_Shdr){0});
}

/* Linkers differ in which section they put the tables in, but moduledata is always in writable
 * data, and is known by its shape. */
bool fg_go_module_load(struct fg_go_module *module, const struct fg_elf_file *file)
{
    *module = (struct fg_go_module){0};
    if ((file->header.e_shnum && !fg_go_module_is_marked(file)) || fg_elf_is_swapped(file))
        return false;
    struct fg_buffer bytes = {0};
    bool is_found = false;
    GElf_Phdr segment;
    for (int i = 0; !is_found && gelf_getphdr(file->elf, i, &segment); i++)
        is_found = segment.p_type == PT_LOAD && segment.p_flags & PF_W &&
                   read_whole(file, segment.p_vaddr, segment.p_filesz, &bytes) &&
                   search_data(module, file, fg_buffer_text(&bytes));
    fg_buffer_free(&bytes);
    return is_found;
}

void fg_go_module_free(struct fg_go_module *module)
{
    for (size_t i = 0; i < FG_GO_PART_COUNT; i++)
        fg_buffer_free(&module->parts[i]);
}
