/* elf_image.h: assembling an ELF file in memory, to give libdw sections that it cannot read where
 * they are. The file is 64-bit, in this machine's byte order. */
#ifndef FG_SYMBOL_ELF_IMAGE_H
#define FG_SYMBOL_ELF_IMAGE_H

#include "symbol/elf_file.h"

/* A zeroed image is empty. */
struct fg_elf_image {
    struct fg_buffer bytes, names;
    FG_VECTOR(Elf64_Shdr) sections;
};

/* Starts a section. Its contents are whatever is appended to the returned buffer before the next.
 */
struct fg_buffer *fg_elf_image_add(struct fg_elf_image *image, const char *name);

/* Opens the image as a file for the same machine as `model`. It frees the image, even if it fails.
 */
bool fg_elf_image_open(struct fg_elf_image *image, const struct fg_elf_file *model,
                       struct fg_elf_file *file);

#endif
