#include "record/probes/loader.h"

#include "base/files.h"
#include "symbol/elf_file.h"

#include <glob.h>
#include <unistd.h>

enum { MAX_INTERPRETERS = 4, MAX_CONFIGURATION_FILES = 256, MAX_LIBRARIES = 1024 };

static struct fg_text variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return fg_text_of(value ? value : otherwise);
}

/* An empty directory in a search path is the current one. */
static char *join(struct fg_text directory, struct fg_text name)
{
    directory = directory.length ? directory : FG_TEXT(".");
    return fg_format("%.*s/%.*s", FG_PRINTED(directory), FG_PRINTED(name));
}

static char *search_path(struct fg_text command)
{
    if (fg_text_first(command, '/'))
        return fg_text_copy(command);
    for (struct fg_text rest = variable("PATH", "/bin:/usr/bin"); rest.length;) {
        char *path = join(fg_text_take_until(&rest, ':'), command);
        int descriptor = access(path, X_OK) == 0 ? fg_open_regular(AT_FDCWD, path) : -1;
        fg_close(descriptor);
        if (descriptor >= 0)
            return path;
        free(path);
    }
    return NULL;
}

/* In "#!/usr/bin/env -S NAME=VALUE python3 -u", the interpreter is python3. */
static char *find_interpreter(struct fg_text head)
{
    struct fg_text line = fg_text_take_until(&head, '\n');
    if (!fg_text_drop_prefix(&line, "#!"))
        return NULL;
    struct fg_text word = fg_text_take_word(&line);
    if (fg_text_is(fg_text_basename(word), "env")) {
        do
            word = fg_text_take_word(&line);
        while (fg_text_starts(word, "-") || fg_text_first(word, '='));
    }
    return search_path(word);
}

char *fg_find_executable(const char *command)
{
    char *path = search_path(fg_text_of(command));
    for (int depth = 0; path && depth <= MAX_INTERPRETERS; depth++) {
        char bytes[256];
        int descriptor = fg_open_regular(AT_FDCWD, path);
        ssize_t length = descriptor >= 0 ? read(descriptor, bytes, sizeof bytes) : 0;
        fg_close(descriptor);
        struct fg_text head = {bytes, length > 0 ? (size_t)length : 0};
        if (fg_text_starts(head, ELFMAG))
            return path;
        free(path);
        path = find_interpreter(head);
    }
    free(path);
    return NULL;
}

static void add_matches(struct fg_names *paths, const char *pattern)
{
    glob_t found;
    bool has_any = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; has_any && i < found.gl_pathc; i++)
        fg_names_intern(paths, fg_text_of(found.gl_pathv[i]));
    globfree(&found);
}

/* Appends the directories that ldconfig knows, with colons between. */
static void add_system_directories(struct fg_buffer *directories)
{
    struct fg_names files = {0};
    fg_names_intern(&files, FG_TEXT("/etc/ld.so.conf"));
    for (fg_name_id i = 0; i < FG_MIN(files.texts.count, MAX_CONFIGURATION_FILES); i++) {
        struct fg_buffer contents = {0};
        fg_read_and_close(fg_open_regular(AT_FDCWD, fg_names_text(&files, i).data), &contents);
        for (struct fg_text lines = fg_buffer_text(&contents); lines.length;) {
            struct fg_text line = fg_text_take_until(&lines, '\n'), word = fg_text_take_word(&line);
            if (fg_text_starts(word, "/"))
                fg_buffer_printf(directories, "%.*s:", FG_PRINTED(word));
            if (!fg_text_is(word, "include"))
                continue;
            word = fg_text_take_word(&line);
            char *pattern =
                fg_text_starts(word, "/") ? fg_text_copy(word) : join(FG_TEXT("/etc"), word);
            add_matches(&files, pattern);
            free(pattern);
        }
        fg_buffer_free(&contents);
    }
    fg_names_free(&files);
    fg_buffer_printf(directories, "/lib64:/usr/lib64:/lib:/usr/lib:/usr/local/lib");
}

struct loader {
    GElf_Ehdr program;
    struct fg_buffer system, rpaths; /* search paths */
    struct fg_names requested;
    struct fg_names *paths;
};

/* The loader passes over a library that is built for another machine. */
static bool load_path(struct loader *loader, const char *path)
{
    struct fg_elf_file file;
    bool fits = fg_elf_open(&file, fg_open_regular(AT_FDCWD, path)) &&
                file.header.e_machine == loader->program.e_machine &&
                file.header.e_ident[EI_CLASS] == loader->program.e_ident[EI_CLASS];
    fg_elf_close(&file);
    if (fits)
        fg_names_intern(loader->paths, fg_text_of(path));
    return fits;
}

static bool load_from(struct loader *loader, struct fg_text directories, struct fg_text name)
{
    bool is_found = false;
    while (!is_found && directories.length) {
        char *path = join(fg_text_take_until(&directories, ':'), name);
        is_found = load_path(loader, path);
        free(path);
    }
    return is_found;
}

static void load(struct loader *loader, struct fg_text name, struct fg_text runpath)
{
    fg_name_id id;
    if (!name.length || fg_names_find(&loader->requested, name, &id))
        return;
    id = fg_names_intern(&loader->requested, name);
    if (fg_text_first(name, '/')) {
        load_path(loader, fg_names_text(&loader->requested, id).data);
        return;
    }
    const struct fg_text order[] = {runpath.length ? FG_TEXT("") : fg_buffer_text(&loader->rpaths),
                                    variable("LD_LIBRARY_PATH", ""), runpath,
                                    fg_buffer_text(&loader->system)};
    for (size_t i = 0; i < FG_COUNT(order); i++) {
        if (load_from(loader, order[i], name))
            return;
    }
}

/* Appends a search path, with $ORIGIN replaced by the directory of the file at `path`. */
static void add_expanded(struct fg_buffer *directories, struct fg_text list, const char *path)
{
    char *real = realpath(path, NULL);
    struct fg_text file = fg_text_of(real ? real : path);
    struct fg_text origin = fg_text_before(file, fg_text_basename(file).data);
    fg_text_drop_suffix(&origin, "/");
    while (list.length) {
        struct fg_text directory = fg_text_take_until(&list, ':');
        if (fg_text_drop_prefix(&directory, "$ORIGIN") ||
            fg_text_drop_prefix(&directory, "${ORIGIN}"))
            fg_buffer_add(directories, origin);
        fg_buffer_printf(directories, "%.*s:", FG_PRINTED(directory));
    }
    free(real);
}

static struct fg_text read_string(const struct fg_elf_file *file, uint64_t address, char *bytes,
                                  size_t size)
{
    struct fg_text text = {bytes, fg_elf_read(file, address, bytes, size)};
    return fg_text_take_until(&text, '\0');
}

/* Appends each string that the dynamic section has under a tag, and a colon. */
static void add_dynamic_strings(const struct fg_elf_file *file, int64_t tag, struct fg_buffer *list)
{
    GElf_Phdr segment;
    Elf_Data *dynamic = fg_elf_segment(file, PT_DYNAMIC, &segment)
                            ? fg_elf_data_at(file, segment.p_vaddr, segment.p_filesz, ELF_T_DYN)
                            : NULL;
    GElf_Dyn entry;
    uint64_t strings = 0;
    for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++)
        strings = entry.d_tag == DT_STRTAB ? entry.d_un.d_ptr : strings;
    for (int i = 0; gelf_getdyn(dynamic, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag != tag)
            continue;
        char bytes[4096];
        fg_buffer_add(list, read_string(file, strings + entry.d_un.d_val, bytes, sizeof bytes));
        fg_vector_push(list, ':');
    }
}

/* A DT_RPATH also holds for the libraries that are loaded later, but a DT_RUNPATH does not. */
static void load_needed(struct loader *loader, const char *path)
{
    struct fg_elf_file file;
    if (!fg_elf_open(&file, fg_open_regular(AT_FDCWD, path)))
        return;
    struct fg_buffer list = {0}, runpath = {0};
    add_dynamic_strings(&file, DT_RUNPATH, &list);
    add_expanded(&runpath, fg_buffer_text(&list), path);
    if (!list.count) {
        add_dynamic_strings(&file, DT_RPATH, &list);
        add_expanded(&loader->rpaths, fg_buffer_text(&list), path);
    }
    list.count = 0;
    add_dynamic_strings(&file, DT_NEEDED, &list);
    for (struct fg_text names = fg_buffer_text(&list); names.length;)
        load(loader, fg_text_take_until(&names, ':'), fg_buffer_text(&runpath));
    fg_buffer_free(&list);
    fg_buffer_free(&runpath);
    fg_elf_close(&file);
}

void fg_list_libraries(const char *program, struct fg_names *paths)
{
    struct fg_elf_file file;
    if (!fg_elf_open(&file, fg_open_regular(AT_FDCWD, program)))
        return;
    struct loader loader = {.program = file.header, .paths = paths};
    add_system_directories(&loader.system);
    for (struct fg_text rest = variable("LD_PRELOAD", ""); rest.length;) {
        for (struct fg_text words = fg_text_take_until(&rest, ':'); words.length;)
            load(&loader, fg_text_take_until(&words, ' '), FG_TEXT(""));
    }
    GElf_Phdr segment;
    char bytes[4096];
    if (fg_elf_segment(&file, PT_INTERP, &segment)) {
        struct fg_text interpreter = read_string(&file, segment.p_vaddr, bytes, sizeof bytes);
        load(&loader, interpreter, FG_TEXT(""));
        /* musl's loader is its C library too. */
        if (fg_text_starts(fg_text_basename(interpreter), "ld-musl"))
            fg_names_intern(&loader.requested, FG_TEXT("libc.so"));
    }
    load_needed(&loader, program);
    for (fg_name_id i = 0; i < FG_MIN(paths->texts.count, MAX_LIBRARIES); i++)
        load_needed(&loader, fg_names_text(paths, i).data);
    fg_buffer_free(&loader.system);
    fg_buffer_free(&loader.rpaths);
    fg_names_free(&loader.requested);
    fg_elf_close(&file);
}

void fg_find_libraries(struct fg_text name, struct fg_names *paths)
{
    struct fg_buffer directories = {0};
    struct fg_text own = variable("LD_LIBRARY_PATH", "");
    if (own.length)
        fg_buffer_printf(&directories, "%.*s:", FG_PRINTED(own));
    add_system_directories(&directories);
    for (struct fg_text rest = fg_buffer_text(&directories); rest.length && !paths->texts.count;) {
        char *stem = join(fg_text_take_until(&rest, ':'), name);
        char *pattern = fg_format("%s%s*", stem, fg_text_find(name, ".so") ? "" : ".so");
        add_matches(paths, pattern);
        free(pattern);
        free(stem);
    }
    fg_buffer_free(&directories);
}
