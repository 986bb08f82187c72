#include "record/preload/program.h"

#include "record/command.h"

static bool has_dynamic_symbol(const struct fg_elf_file *program, const char *wanted,
                               bool must_be_defined)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Scn *section = fg_elf_section(program, ".dynsym", &header);
    Elf_Data *symbols = section ? elf_getdata(section, NULL) : NULL;
    for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
        const char *name = elf_strptr(program->elf, header.sh_link, symbol.st_name);
        if (name && !strcmp(name, wanted))
            return symbol.st_shndx != SHN_UNDEF || !must_be_defined;
    }
    return false;
}

bool fg_program_defines_malloc(const struct fg_elf_file *program)
{
    return has_dynamic_symbol(program, "malloc", true);
}

static bool is_sanitized(const struct fg_elf_file *program)
{
    return has_dynamic_symbol(program, "__asan_init", false) ||
           has_dynamic_symbol(program, "__tsan_init", false) ||
           has_dynamic_symbol(program, "__lsan_init", false);
}

const char *fg_preload_obstacle(const struct fg_elf_file *program)
{
    GElf_Phdr interpreter;
    if (program->header.e_ident[EI_CLASS] != ELFCLASS64)
        return "is a 32-bit program";
    if (program->header.e_machine != EM_X86_64)
        return "is for another architecture";
    if (!fg_elf_segment(program, PT_INTERP, &interpreter))
        return "is linked statically";
    if (fg_gains_privileges(program->descriptor)) /* The loader then ignores LD_PRELOAD. */
        return "is setuid or has capabilities";
    if (is_sanitized(program))
        return "is built with a sanitizer";
    return fg_program_defines_malloc(program) ? "has a malloc of its own" : NULL;
}

bool fg_preload_suits_command(const char *command, struct fg_error *error)
{
    char *path;
    int file = fg_open_command(command, &path);
    struct fg_elf_file program;
    const char *obstacle = NULL;
    if (fg_elf_open(&program, file)) {
        obstacle = fg_preload_obstacle(&program);
        fg_elf_close(&program);
    }
    if (obstacle)
        fg_error_set(error, "%s %s", path, obstacle);
    free(path);
    return !obstacle;
}
