#include "symbol/elf_file.h"

#include "base/files.h"

#include <elfutils/libdwelf.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct fg_build_id fg_build_id_of(struct fg_text bytes)
{
    struct fg_build_id id = {.length = (uint8_t)FG_MIN(bytes.length, sizeof id.bytes)};
    if (id.length)
        memcpy(id.bytes, bytes.data, id.length);
    return id;
}

bool fg_build_id_equal(const struct fg_build_id *a, const struct fg_build_id *b)
{
    return !memcmp(a->bytes, b->bytes, sizeof a->bytes);
}

struct fg_build_id_path fg_build_id_path(const struct fg_build_id *id)
{
    struct fg_build_id_path path = {""};
    size_t length = 0;
    for (size_t i = 0; i < id->length; i++)
        length += (size_t)snprintf(path.text + length, sizeof path.text - length,
                                   i ? "%02x" : "%02x/", id->bytes[i]);
    return path;
}

static void start_library(void)
{
    elf_version(EV_CURRENT);
}

static bool begin(struct fg_elf_file *file, size_t image_size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    file->elf = file->image ? elf_memory(file->image, image_size)
                            : elf_begin(file->descriptor, ELF_C_READ, NULL);
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header)) {
        elf_end(file->elf);
        fg_close(file->descriptor);
        free(file->image);
        *file = (struct fg_elf_file){0};
        return false;
    }
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(file->elf, &bytes);
    if (length > 0)
        file->id = fg_build_id_of((struct fg_text){bytes, (size_t)length});
    return true;
}

bool fg_is_elf(int descriptor)
{
    char magic[SELFMAG];
    return pread(descriptor, magic, SELFMAG, 0) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
}

bool fg_elf_open(struct fg_elf_file *file, int descriptor)
{
    *file = (struct fg_elf_file){.descriptor = descriptor};
    return descriptor >= 0 && begin(file, 0);
}

bool fg_elf_open_image(struct fg_elf_file *file, struct fg_buffer *image)
{
    size_t size = image->count;
    *file = (struct fg_elf_file){.descriptor = -1, .image = image->items};
    *image = (struct fg_buffer){0};
    return file->image && begin(file, size);
}

void fg_elf_close(struct fg_elf_file *file)
{
    if (!file->elf)
        return;
    elf_end(file->elf);
    fg_close(file->descriptor);
    free(file->image);
    *file = (struct fg_elf_file){0};
}

Elf_Scn *fg_elf_section(const struct fg_elf_file *file, const char *name, GElf_Shdr *header)
{
    size_t strings;
    if (!file->elf || elf_getshdrstrndx(file->elf, &strings) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const char *found =
            gelf_getshdr(section, header) ? elf_strptr(file->elf, strings, header->sh_name) : NULL;
        if (found && !strcmp(found, name) && header->sh_type != SHT_NOBITS)
            return section;
    }
    return NULL;
}

struct fg_text fg_elf_contents(Elf_Scn *section)
{
    const Elf_Data *data = section ? elf_rawdata(section, NULL) : NULL;
    return data && data->d_buf ? (struct fg_text){data->d_buf, data->d_size} : FG_TEXT("");
}

struct fg_text fg_elf_decompressed(Elf_Scn *section)
{
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) && header.sh_flags & SHF_COMPRESSED &&
        elf_compress(section, 0, 0) < 0)
        return FG_TEXT("");
    const Elf_Data *data = elf_getdata(section, NULL);
    return data && data->d_buf ? (struct fg_text){data->d_buf, data->d_size} : FG_TEXT("");
}

bool fg_elf_segment(const struct fg_elf_file *file, uint32_t type, GElf_Phdr *segment)
{
    for (int i = 0; gelf_getphdr(file->elf, i, segment); i++) {
        if (segment->p_type == type)
            return true;
    }
    return false;
}

bool fg_elf_segment_at(const struct fg_elf_file *file, uint64_t address, GElf_Phdr *segment)
{
    for (int i = 0; gelf_getphdr(file->elf, i, segment); i++) {
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
            return true;
    }
    return false;
}

Elf_Data *fg_elf_data_at(const struct fg_elf_file *file, uint64_t address, uint64_t size,
                         Elf_Type type)
{
    GElf_Phdr segment;
    if (!size || !fg_elf_segment_at(file, address, &segment))
        return NULL;
    return elf_getdata_rawchunk(file->elf, (int64_t)(address - segment.p_vaddr + segment.p_offset),
                                size, type);
}

static size_t read_at_offset(const struct fg_elf_file *file, uint64_t offset, void *bytes,
                             size_t size)
{
    if (!file->image) {
        ssize_t length = pread(file->descriptor, bytes, size, (off_t)offset);
        return (size_t)FG_MAX(length, 0);
    }
    size_t image_size = 0;
    elf_rawfile(file->elf, &image_size);
    if (offset >= image_size)
        return 0;
    size = FG_MIN(size, image_size - offset);
    memcpy(bytes, file->image + offset, size);
    return size;
}

size_t fg_elf_read(const struct fg_elf_file *file, uint64_t address, void *bytes, size_t size)
{
    GElf_Phdr segment;
    if (!fg_elf_segment_at(file, address, &segment))
        return 0;
    uint64_t within = address - segment.p_vaddr;
    return read_at_offset(file, segment.p_offset + within, bytes,
                          FG_MIN(size, segment.p_filesz - within));
}

bool fg_elf_is_swapped(const struct fg_elf_file *file)
{
    return (file->header.e_ident[EI_DATA] == ELFDATA2LSB) !=
           (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
}
