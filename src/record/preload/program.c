#include "record/preload/program.h"

#include "base/files.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_INTERPRETERS = 4, MAX_FIRST_LINE = 256 };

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

/* The loader ignores LD_PRELOAD in a program that gains privileges. */
static bool gains_privileges(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 &&
           ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
            (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
            (getuid() && fgetxattr(file, "security.capability", NULL, 0) > 0));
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
    if (gains_privileges(program->descriptor))
        return "is setuid or has capabilities";
    if (is_sanitized(program))
        return "is built with a sanitizer";
    return fg_program_defines_malloc(program) ? "has a malloc of its own" : NULL;
}

static char *find_in_path(const char *command)
{
    const char *path = getenv("PATH");
    struct fg_text rest = fg_text_of(strchr(command, '/') ? "" : path ? path : "/bin:/usr/bin");
    while (rest.length) {
        struct fg_text directory = fg_text_take_until(&rest, ':');
        char *file =
            fg_format("%.*s%s%s", FG_PRINTED(directory), directory.length ? "/" : "", command);
        struct stat status;
        if (access(file, X_OK) == 0 && stat(file, &status) == 0 && S_ISREG(status.st_mode))
            return file;
        free(file);
    }
    return fg_format("%s", command);
}

/* Returns the interpreter of a script, for the caller to free, or NULL. */
static char *read_interpreter(int file)
{
    char line[MAX_FIRST_LINE + 1] = "";
    if (pread(file, line, MAX_FIRST_LINE, 0) < 2 || line[0] != '#' || line[1] != '!')
        return NULL;
    const char *name = line + 2 + strspn(line + 2, " \t");
    return fg_format("%.*s", (int)strcspn(name, " \t\n"), name);
}

bool fg_preload_suits_command(const char *command, struct fg_error *error)
{
    char *path = find_in_path(command);
    int file = fg_open_regular(AT_FDCWD, path);
    char *interpreter;
    for (int i = 0; i < MAX_INTERPRETERS && (interpreter = read_interpreter(file)); i++) {
        free(path);
        fg_close(file);
        file = fg_open_regular(AT_FDCWD, path = interpreter);
    }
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
