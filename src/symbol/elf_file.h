/* elf_file.h: an open ELF file. It is read, not mapped, so truncation cannot cause SIGBUS. */
#ifndef FG_SYMBOL_ELF_FILE_H
#define FG_SYMBOL_ELF_FILE_H

#include "base/buffer.h"

#include <gelf.h>

/* Recordings keep at most 20 bytes, and old ones pad shorter ids with zeros. */
struct fg_build_id {
    uint8_t bytes[20];
    uint8_t length; /* 0 if there is none */
};

struct fg_build_id fg_build_id_of(struct fg_text bytes);
bool fg_build_id_equal(const struct fg_build_id *a, const struct fg_build_id *b);

struct fg_build_id_path {
    char text[48];
};

/* "ab/cdef...", as directories of files by build id have it. */
struct fg_build_id_path fg_build_id_path(const struct fg_build_id *id);

/* A zeroed file is not open. */
struct fg_elf_file {
    Elf *elf;
    int descriptor;
    char *image; /* in place of the descriptor */
    GElf_Ehdr header;
    struct fg_build_id id;
};

bool fg_is_elf(int descriptor);

/* These two take over the descriptor, which may be -1, or the image, even if they fail. */
bool fg_elf_open(struct fg_elf_file *file, int descriptor);
bool fg_elf_open_image(struct fg_elf_file *file, struct fg_buffer *image);
void fg_elf_close(struct fg_elf_file *file);

/* Returns NULL if the file is not open, or has no such section with contents. */
Elf_Scn *fg_elf_section(const struct fg_elf_file *file, const char *name, GElf_Shdr *header);

/* The section's bytes, or none for NULL. */
struct fg_text fg_elf_contents(Elf_Scn *section);

/* The same, after undoing any compression that libelf knows. */
struct fg_text fg_elf_decompressed(Elf_Scn *section);

/* These find the first segment of a type, and the loaded one that has an address in the file. */
bool fg_elf_segment(const struct fg_elf_file *file, uint32_t type, GElf_Phdr *segment);
bool fg_elf_segment_at(const struct fg_elf_file *file, uint64_t address, GElf_Phdr *segment);

/* Returns `size` bytes at an address, which the file owns, or NULL. */
Elf_Data *fg_elf_data_at(const struct fg_elf_file *file, uint64_t address, uint64_t size,
                         Elf_Type type);

/* Copies what the file has at an address, up to the end of its segment. Returns how many bytes. */
size_t fg_elf_read(const struct fg_elf_file *file, uint64_t address, void *bytes, size_t size);

bool fg_elf_is_swapped(const struct fg_elf_file *file);

#endif
