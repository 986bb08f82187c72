#include "symbol/jit_frames.h"

#include <unistd.h>

enum { DUMP_MAGIC = 0x4a695444, CODE_LOAD = 0, CODE_UNWINDING_INFO = 4, MAX_FRAMES_SIZE = 1 << 20 };

/* The start of a record, in this machine's byte order. */
struct record {
    uint32_t kind, size;
    uint64_t time;
    union {
        struct {
            uint32_t pid, tid;
            uint64_t virtual_address, start, size;
        } load;
        struct {
            uint64_t size, header_size, mapped_size;
            char data[8]; /* .eh_frame, and then .eh_frame_hdr */
        } unwinding;
    };
};

static void take_record(struct fg_jit_frames *frames, const struct record *record)
{
    struct fg_jit_function *pending = &frames->pending;
    if (record->kind == CODE_UNWINDING_INFO) {
        pending->frames_offset = frames->indexed + offsetof(struct record, unwinding.data);
        pending->frames_size = record->unwinding.size - record->unwinding.header_size;
    } else if (record->kind == CODE_LOAD) {
        pending->start = record->load.start;
        pending->size = record->load.size;
        /* Code without a record hides any earlier code at its address. */
        if (pending->frames_size || frames->functions.count)
            fg_vector_push(&frames->functions, *pending);
        *pending = (struct fg_jit_function){0};
    }
}

static void index_new_records(struct fg_jit_frames *frames, int dump)
{
    uint32_t header[3]; /* the magic number, the version and the header's size */
    if (!frames->indexed && pread(dump, header, sizeof header, 0) == sizeof header &&
        header[0] == DUMP_MAGIC)
        frames->indexed = header[2];
    struct record record;
    while (frames->indexed &&
           pread(dump, &record, sizeof record, (off_t)frames->indexed) == sizeof record &&
           record.size >= offsetof(struct record, load)) {
        take_record(frames, &record);
        frames->indexed += record.size;
    }
}

/* The records count addresses as if .eh_frame followed the code, aligned to 8 bytes. */
static bool open_image(const struct fg_jit_function *function, int dump, uint16_t elf_machine,
                       struct fg_elf_file *file)
{
    struct image {
        Elf64_Ehdr header;
        Elf64_Shdr sections[3];
        char names[16];
    } image = {
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                               EV_CURRENT},
                   .e_type = ET_DYN,
                   .e_machine = elf_machine,
                   .e_version = EV_CURRENT,
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_shoff = offsetof(struct image, sections),
                   .e_shentsize = sizeof(Elf64_Shdr),
                   .e_shnum = 3,
                   .e_shstrndx = 1},
        .sections = {[1] = {.sh_type = SHT_STRTAB,
                            .sh_offset = offsetof(struct image, names),
                            .sh_size = sizeof image.names},
                     [2] = {.sh_name = 1,
                            .sh_type = SHT_PROGBITS,
                            .sh_addr = function->start + ((function->size + 7) & ~UINT64_C(7)),
                            .sh_offset = sizeof image,
                            .sh_size = function->frames_size}},
        .names = "\0.eh_frame",
    };
    struct fg_buffer bytes = {0};
    fg_buffer_add_bytes(&bytes, &image, sizeof image);
    fg_vector_extend(&bytes, sizeof image + function->frames_size);
    bool is_open = pread(dump, bytes.items + sizeof image, function->frames_size,
                         (off_t)function->frames_offset) == (ssize_t)function->frames_size &&
                   fg_elf_open_image(file, &bytes);
    fg_buffer_free(&bytes);
    return is_open;
}

bool fg_jit_frames_open(struct fg_jit_frames *frames, int dump, uint64_t address,
                        uint16_t elf_machine, struct fg_elf_file *image)
{
    index_new_records(frames, dump);
    for (size_t i = frames->functions.count; i--;) {
        const struct fg_jit_function *function = &frames->functions.items[i];
        if (address - function->start < function->size)
            return function->frames_size && function->frames_size <= MAX_FRAMES_SIZE &&
                   open_image(function, dump, elf_machine, image);
    }
    return false;
}
