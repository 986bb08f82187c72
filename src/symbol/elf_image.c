#include "symbol/elf_image.h"

static void end_section(struct fg_elf_image *image)
{
    Elf64_Shdr *last = &fg_vector_last(&image->sections);
    last->sh_size = image->bytes.count - last->sh_offset;
    fg_vector_extend(&image->bytes, (image->bytes.count + 7) / 8 * 8);
}

struct fg_buffer *fg_elf_image_add(struct fg_elf_image *image, const char *name)
{
    if (image->sections.count) {
        end_section(image);
    } else {
        fg_vector_extend(&image->bytes, sizeof(Elf64_Ehdr));
        fg_vector_extend(&image->sections, 1);
        fg_vector_extend(&image->names, 1);
    }
    fg_vector_push(&image->sections, (Elf64_Shdr){.sh_name = (Elf64_Word)image->names.count,
                                                  .sh_type = SHT_PROGBITS,
                                                  .sh_offset = image->bytes.count,
                                                  .sh_addralign = 1});
    fg_buffer_add_bytes(&image->names, name, strlen(name) + 1);
    return &image->bytes;
}

bool fg_elf_image_open(struct fg_elf_image *image, const struct fg_elf_file *model,
                       struct fg_elf_file *file)
{
    struct fg_buffer *bytes = fg_elf_image_add(image, ".shstrtab");
    fg_buffer_add(bytes, fg_buffer_text(&image->names));
    fg_vector_last(&image->sections).sh_type = SHT_STRTAB;
    end_section(image);
    Elf64_Ehdr header = {.e_type = ET_DYN,
                         .e_machine = model->header.e_machine,
                         .e_version = EV_CURRENT,
                         .e_shoff = bytes->count,
                         .e_ehsize = sizeof header,
                         .e_shentsize = sizeof(Elf64_Shdr),
                         .e_shnum = (Elf64_Half)image->sections.count,
                         .e_shstrndx = (Elf64_Half)(image->sections.count - 1)};
    memcpy(header.e_ident, model->header.e_ident, EI_NIDENT);
    header.e_ident[EI_CLASS] = ELFCLASS64;
    memcpy(bytes->items, &header, sizeof header);
    fg_buffer_add_bytes(bytes, image->sections.items, image->sections.count * sizeof(Elf64_Shdr));
    bool is_open = !fg_elf_is_swapped(model) && fg_elf_open_image(file, bytes);
    fg_buffer_free(bytes);
    fg_buffer_free(&image->names);
    free(image->sections.items);
    *image = (struct fg_elf_image){0};
    return is_open;
}
