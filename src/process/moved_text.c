#include "process/moved_text.h"

#include "process/mapped_file.h"

#include <unistd.h>

enum { COMPARED_SIZE = 1024 };

/* Whether the mapping starts with the code that the file, loaded with this bias, would have there.
 */
static bool has_code_of(const struct fg_elf_file *file, uint64_t bias, int32_t pid,
                        const struct fg_mmap *mmap, uint64_t *offset)
{
    uint64_t start = mmap->start - bias, page = (uint64_t)getpagesize();
    GElf_Phdr code;
    for (int i = 0; gelf_getphdr(file->elf, i, &code); i++) {
        if (code.p_type != PT_LOAD || !(code.p_flags & PF_X) ||
            start < code.p_vaddr / page * page || start >= code.p_vaddr + code.p_filesz)
            continue;
        char ours[COMPARED_SIZE], theirs[COMPARED_SIZE];
        uint64_t address = FG_MAX(start, code.p_vaddr);
        size_t size = fg_elf_read(file, address, ours, sizeof ours);
        *offset = start - code.p_vaddr + code.p_offset;
        return size && fg_proc_read_memory(pid, address + bias, theirs, size) == size &&
               !memcmp(ours, theirs, size);
    }
    return false;
}

/* Segments can share a page of the file, so the neighbour may be any that has its offset. */
static bool find_offset(const struct fg_elf_file *file, const struct fg_mmap *neighbour,
                        int32_t pid, const struct fg_mmap *mmap, uint64_t *offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
        uint64_t bias = neighbour->start - (neighbour->offset - segment.p_offset + segment.p_vaddr);
        if (segment.p_type == PT_LOAD && neighbour->offset + neighbour->length > segment.p_offset &&
            neighbour->offset < segment.p_offset + segment.p_filesz &&
            has_code_of(file, bias, pid, mmap, offset))
            return true;
    }
    return false;
}

static bool try_neighbour(struct fg_mmap *mmap, const struct fg_proc_mapping *line, int32_t pid,
                          struct fg_roots *roots)
{
    struct fg_mmap neighbour = {
        .start = line->start,
        .length = line->end - line->start,
        .offset = line->offset,
        .path = line->path,
        .identity = {.device = line->major << 32 | line->minor, .inode = line->inode}};
    struct fg_elf_file file;
    if (!line->inode || !fg_elf_open(&file, fg_open_mapped_inode(roots, pid, &neighbour)))
        return false;
    uint64_t offset;
    bool is_found = find_offset(&file, &neighbour, pid, mmap, &offset);
    if (is_found) {
        mmap->offset = offset;
        mmap->path = neighbour.path;
        mmap->identity = neighbour.identity;
    }
    fg_elf_close(&file);
    return is_found;
}

void fg_find_moved_text(struct fg_mmap *mmap, const struct fg_maps *maps, struct fg_roots *roots)
{
    const struct fg_proc_mapping *line = fg_maps_find(maps, mmap->start);
    if (!line || (line > maps->items && try_neighbour(mmap, line - 1, maps->pid, roots)))
        return;
    if (line < &fg_vector_last(maps))
        try_neighbour(mmap, line + 1, maps->pid, roots);
}
