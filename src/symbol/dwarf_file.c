#include "symbol/dwarf_file.h"

#include "base/files.h"
#include "symbol/dwarf_zstd.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <sys/stat.h>
#include <unistd.h>

/* libdw assumes that string sections end in NUL, and would read past one that does not. Call this
 * after dwarf_begin_elf, which decompresses the sections in place. */
static bool are_strings_terminated(const struct fg_elf_file *file)
{
    static const char *const names[] = {".debug_str",  ".debug_line_str",  ".debug_str.dwo",
                                        ".zdebug_str", ".zdebug_line_str", ".zdebug_str.dwo"};
    for (size_t i = 0; i < FG_COUNT(names); i++) {
        GElf_Shdr header;
        const Elf_Data *data = elf_getdata(fg_elf_section(file, names[i], &header), NULL);
        if (data && data->d_buf && data->d_size && ((const char *)data->d_buf)[data->d_size - 1])
            return false;
    }
    return true;
}

__attribute__((noreturn)) static void out_of_memory(void)
{
    fg_memory_exhausted();
}

/* Returns the file, or if it uses zstd, `plain`, which is not open if that failed. */
static const struct fg_elf_file *readable(const struct fg_elf_file *file, struct fg_elf_file *plain)
{
    if (!fg_dwarf_uses_zstd(file))
        return file;
    fg_dwarf_decompress(plain, file);
    return plain;
}

/* libdw reads and inflates every section that it knows. Those about variables and macros are often
 * a third of the bytes, so it is told that they are empty. */
static void hide_unused_sections(const struct fg_elf_file *file)
{
    static const char *const names[] = {".debug_loc", ".debug_loclists", ".debug_macro",
                                        ".debug_macinfo", ".debug_pubnames"};
    for (size_t i = 0; i < FG_COUNT(names); i++) {
        GElf_Shdr header;
        Elf_Scn *section = fg_elf_section(file, names[i], &header);
        header.sh_type = SHT_NOBITS;
        if (section)
            gelf_update_shdr(section, &header);
    }
}

static Dwarf *begin(const struct fg_elf_file *file)
{
    hide_unused_sections(file);
    Dwarf *dwarf = file->elf ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
    if (dwarf)
        dwarf_new_oom_handler(dwarf, out_of_memory);
    if (dwarf && are_strings_terminated(file))
        return dwarf;
    dwarf_end(dwarf);
    return NULL;
}

/* Returns the name of the file that dwz has moved part of this one to, or NULL. */
static const char *shared_name(Dwarf *dwarf, struct fg_build_id *id)
{
    const char *name;
    const void *bytes;
    ssize_t length = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &bytes);
    if (length <= 0)
        return NULL;
    *id = fg_build_id_of((struct fg_text){bytes, (size_t)length});
    return name;
}

/* Opens a linked file, and rejects it if it links to yet another. */
static Dwarf *begin_linked(const struct fg_elf_file *file)
{
    Dwarf *dwarf = begin(file);
    if (dwarf && !shared_name(dwarf, &(struct fg_build_id){0}))
        return dwarf;
    dwarf_end(dwarf);
    return NULL;
}

static bool join_shared(struct fg_dwarf_file *dwarf, const struct fg_elf_file *file,
                        const char *path, struct fg_search search)
{
    struct fg_shared_link link = {file->id};
    if (!(link.name = shared_name(dwarf->dwarf, &link.id)))
        return true;
    fg_find_shared_debug_file(&dwarf->shared_file, &link, path, search);
    dwarf->shared = begin_linked(readable(&dwarf->shared_file, &dwarf->shared_plain));
    dwarf_setalt(dwarf->dwarf, dwarf->shared);
    dwarf->missing = dwarf->shared ? NULL : link.name;
    return dwarf->shared;
}

/* Whether libdw can safely open the path: it is absent or holds valid DWARF. Frees `path`. */
static bool is_safe_path(char *path)
{
    struct fg_elf_file file;
    fg_elf_open(&file, fg_open_regular(AT_FDCWD, path));
    Dwarf *dwarf = begin_linked(&file);
    bool is_harmless = dwarf || access(path, F_OK) != 0;
    dwarf_end(dwarf);
    fg_elf_close(&file);
    free(path);
    return is_harmless;
}

static bool is_own_root(int root)
{
    struct stat ours, theirs;
    return root == AT_FDCWD || (stat("/", &ours) == 0 && fstat(root, &theirs) == 0 &&
                                ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino);
}

/* libdw opens split units by path itself, so it cannot be confined to another root. */
static void prepare_splits(struct fg_dwarf_file *dwarf, int descriptor, int root)
{
    char *link = fg_format("/proc/self/fd/%d", descriptor), *path = realpath(link, NULL);
    dwarf->follows_splits = is_own_root(root) && (!path || is_safe_path(fg_format("%s.dwp", path)));
    if (path)
        strrchr(path, '/')[1] = '\0';
    dwarf->directory = path;
    free(link);
}

static bool has_first_unit(Dwarf *dwarf)
{
    return dwarf_get_units(dwarf, NULL, &(Dwarf_CU *){0}, NULL, NULL, NULL, NULL) == 0;
}

void fg_dwarf_open(struct fg_dwarf_file *dwarf, const struct fg_elf_file *file, const char *path,
                   struct fg_search search)
{
    *dwarf = (struct fg_dwarf_file){0};
    dwarf->file = readable(file, &dwarf->plain);
    dwarf->dwarf = begin(dwarf->file);
    dwarf->has_units = dwarf->dwarf && join_shared(dwarf, file, path, search);
    dwarf->is_damaged = !dwarf->missing && !has_first_unit(dwarf->dwarf) &&
                        fg_elf_section(file, ".debug_info", &(GElf_Shdr){0});
    if (!dwarf->has_units)
        return;
    prepare_splits(dwarf, file->descriptor, search.root);
    dwarf->package = fg_dwarf_package_open(fg_open_package(path, search.root));
}

void fg_dwarf_close(struct fg_dwarf_file *dwarf)
{
    dwarf_end(dwarf->dwarf);
    dwarf_end(dwarf->shared);
    fg_dwarf_package_free(dwarf->package);
    fg_elf_close(&dwarf->plain);
    fg_elf_close(&dwarf->shared_file);
    fg_elf_close(&dwarf->shared_plain);
    free(dwarf->directory);
}

static const char *string_of(Dwarf_Die *die, unsigned kind)
{
    return dwarf_formstring(dwarf_attr(die, kind, &(Dwarf_Attribute){0}));
}

/* libdw looks beside the file, and then where the unit was compiled. */
static bool is_safe_split(const char *beside, const char *compiled, const char *name)
{
    if (name[0] == '/')
        return is_safe_path(fg_format("%s", name));
    if (beside && !is_safe_path(fg_format("%s%s", beside, name)))
        return false;
    const char *base = compiled && compiled[0] == '/' ? "" : beside;
    return !compiled || !base || is_safe_path(fg_format("%s%s/%s", base, compiled, name));
}

struct fg_dwarf_unit fg_dwarf_full_unit(struct fg_dwarf_file *dwarf, Dwarf_Die *unit)
{
    const char *name =
        string_of(unit, dwarf_hasattr(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
    if (!name)
        return (struct fg_dwarf_unit){.die = *unit};
    struct fg_dwarf_unit packaged;
    if (dwarf->package && fg_dwarf_package_find(dwarf->package, dwarf->file, unit, &packaged))
        return packaged;
    Dwarf_Die split;
    if (dwarf->follows_splits &&
        is_safe_split(dwarf->directory, string_of(unit, DW_AT_comp_dir), name) &&
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 && split.cu)
        return (struct fg_dwarf_unit){.die = split};
    dwarf->missing = name;
    return (struct fg_dwarf_unit){.die = *unit};
}
