#include "process/loaded_image.h"

#include "process/maps.h"

enum { MAX_SEGMENTS = 64, MAX_IMAGE_SIZE = 512 << 20 };

struct loaded {
    int32_t pid;
    uint64_t bias; /* an address in the process minus this is one in the file */
    Elf64_Ehdr header;
    Elf64_Phdr segments[MAX_SEGMENTS];
};

/* Returns where the start of the mapping's file is mapped, or 0. */
static uint64_t find_header(const struct fg_maps *maps, const struct fg_mmap *mmap)
{
    const struct fg_proc_mapping *code = fg_maps_find(maps, mmap->start);
    if (!code || !fg_text_starts(code->path, "/") ||
        (mmap->identity.inode && mmap->identity.inode != code->inode))
        return 0;
    for (size_t i = (size_t)(code - maps->items) + 1; i--;) {
        const struct fg_proc_mapping *mapping = &maps->items[i];
        /* lld maps the first page of a small file once for each segment. */
        bool is_first = !i || mapping[-1].inode != code->inode || mapping[-1].offset;
        if (mapping->inode == code->inode && !mapping->offset && is_first)
            return mapping->start;
    }
    return 0;
}

static bool read_exactly(const struct loaded *loaded, uint64_t address, void *bytes, size_t size)
{
    return fg_proc_read_memory(loaded->pid, address, bytes, size) == size;
}

static bool read_headers(struct loaded *loaded, uint64_t start)
{
    const Elf64_Ehdr *header = &loaded->header;
    if (!read_exactly(loaded, start, &loaded->header, sizeof *header) ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        header->e_phnum > MAX_SEGMENTS ||
        !read_exactly(loaded, start + header->e_phoff, loaded->segments,
                      header->e_phnum * sizeof(Elf64_Phdr)))
        return false;
    for (size_t i = 0; i < header->e_phnum; i++) {
        loaded->bias = start - loaded->segments[i].p_vaddr;
        if (loaded->segments[i].p_type == PT_LOAD)
            return !loaded->segments[i].p_offset;
    }
    return false;
}

/* glibc adds the bias to the addresses in the dynamic section. musl does not. */
static void undo_relocation(char *entries, size_t size, uint64_t bias)
{
    for (size_t at = 0; at + sizeof(Elf64_Dyn) <= size; at += sizeof(Elf64_Dyn)) {
        Elf64_Dyn entry;
        memcpy(&entry, entries + at, sizeof entry);
        if (entry.d_un.d_ptr >= bias)
            entry.d_un.d_ptr -= bias;
        memcpy(entries + at, &entry, sizeof entry);
    }
}

/* Of the writable data, only the dynamic section is read. The rest is the process's own. */
static bool copy_segments(const struct loaded *loaded, struct fg_buffer *image)
{
    for (size_t i = 0; i < loaded->header.e_phnum; i++) {
        const Elf64_Phdr *segment = &loaded->segments[i];
        bool is_dynamic = segment->p_type == PT_DYNAMIC;
        if (!is_dynamic && (segment->p_type != PT_LOAD || segment->p_flags & PF_W))
            continue;
        if (segment->p_offset > MAX_IMAGE_SIZE || segment->p_filesz > MAX_IMAGE_SIZE ||
            !fg_memory_has_room(2 * (segment->p_offset + segment->p_filesz)))
            return false;
        fg_vector_extend(image, segment->p_offset + segment->p_filesz);
        char *bytes = image->items + segment->p_offset;
        if (!read_exactly(loaded, loaded->bias + segment->p_vaddr, bytes, segment->p_filesz))
            return false;
        if (is_dynamic)
            undo_relocation(bytes, segment->p_filesz, loaded->bias);
    }
    return true;
}

static bool rebuild(struct fg_buffer *image, int32_t pid, uint64_t start)
{
    struct loaded loaded = {.pid = pid};
    fg_vector_extend(image, sizeof loaded.header);
    if (!read_headers(&loaded, start) || !copy_segments(&loaded, image))
        return false;
    loaded.header.e_shoff = loaded.header.e_shnum = loaded.header.e_shstrndx = 0;
    memcpy(image->items, &loaded.header, sizeof loaded.header);
    return true;
}

bool fg_open_loaded_image(struct fg_elf_file *file, int32_t pid, const struct fg_mmap *mmap)
{
    struct fg_maps maps = {0};
    fg_maps_read(&maps, pid);
    uint64_t start = find_header(&maps, mmap);
    fg_maps_free(&maps);
    struct fg_buffer image = {0};
    *file = (struct fg_elf_file){0};
    if (start && rebuild(&image, pid, start) && fg_elf_open_image(file, &image) &&
        mmap->identity.id.length && !fg_build_id_equal(&mmap->identity.id, &file->id))
        fg_elf_close(file);
    fg_buffer_free(&image);
    return file->elf;
}
