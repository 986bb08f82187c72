/* return_safety.c: which programs can bear a return probe. */
#include "record/probes/instructions.h"

static bool mentions(const struct fg_elf_file *file, const char *symbol)
{
    GElf_Shdr header;
    return fg_text_find(fg_elf_contents(fg_elf_section(file, ".dynstr", &header)), symbol) ||
           fg_text_find(fg_elf_contents(fg_elf_section(file, ".strtab", &header)), symbol);
}

/* C has exception tables too, for its cleanups, and those of glibc name no personality routine. */
static bool has_exceptions(const struct fg_elf_file *file, struct fg_text name)
{
    if (mentions(file, "__gxx_personality") || mentions(file, "rust_eh_personality"))
        return true;
    return fg_elf_section(file, ".gcc_except_table", &(GElf_Shdr){0}) &&
           !fg_text_starts_any(name, "libc.so libc-2 libpthread") &&
           !mentions(file, "__gcc_personality");
}

static bool has_jit(const struct fg_elf_file *file, struct fg_text name)
{
    return fg_text_starts_any(name, "libjvm libjli libnode libv8 libcoreclr libmono libluajit "
                                    "libpypy libruby libjulia beam.smp") ||
           mentions(file, "v8dbg_") || mentions(file, "luaJIT_");
}

bool fg_return_probes_are_unsafe(const struct fg_probe_files *files)
{
    for (size_t i = 0; i < files->binaries.count; i++) {
        struct fg_binary *binary = files->binaries.items[i];
        struct fg_text name = fg_text_basename(fg_text_of(files->paths.items[i]));
        if (fg_binary_go_table(binary) || has_jit(fg_binary_file(binary), name) ||
            has_exceptions(fg_binary_file(binary), name))
            return true;
    }
    return false;
}
