#include "record/probes/files.h"

#include "base/files.h"
#include "base/proc.h"
#include "record/probes/loader.h"
#include "record/selection.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(int first, int second)
{
    struct stat a, b;
    return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

int32_t fg_probe_files_add(struct fg_probe_files *files, int descriptor, struct fg_text path,
                           struct fg_file_origin origin)
{
    for (size_t i = 0; i < files->binaries.count; i++) {
        if (is_same_file(fg_binary_file(files->binaries.items[i])->descriptor, descriptor)) {
            close(descriptor);
            return (int32_t)i;
        }
    }
    struct fg_elf_file file;
    if (!fg_elf_open(&file, descriptor))
        return -1;
    if (origin.root != AT_FDCWD)
        origin.root = fcntl(origin.root, F_DUPFD_CLOEXEC, 0);
    char *copy = fg_text_copy(path);
    fg_vector_push(&files->paths, copy);
    fg_vector_push(&files->origins, origin);
    fg_vector_push(&files->binaries,
                   fg_binary_new(&file, copy, (struct fg_search){.root = origin.root}));
    return (int32_t)files->binaries.count - 1;
}

static int32_t add_path(struct fg_probe_files *files, const char *path, enum fg_file_role role)
{
    return fg_probe_files_add(files, fg_open_regular(AT_FDCWD, path), fg_text_of(path),
                              (struct fg_file_origin){.role = role, .root = AT_FDCWD});
}

static void add_mapped(struct fg_probe_files *files, int32_t pid)
{
    struct fg_buffer buffer = {0};
    char *root_path = fg_format("/proc/%d/root", pid);
    int root = fg_open_directory(AT_FDCWD, root_path);
    int program = fg_open_formatted(AT_FDCWD, "/proc/%d/exe", pid);
    struct fg_text maps = fg_proc_read_maps(&buffer, pid);
    for (struct fg_proc_mapping code; fg_proc_next_mapping(&maps, &code);) {
        int descriptor = code.inode ? fg_proc_open_mapping(pid, code.start, code.end) : -1;
        struct fg_file_origin origin = {.role = is_same_file(descriptor, program) ? FG_FILE_PROGRAM
                                                                                  : FG_FILE_LIBRARY,
                                        .root = root >= 0 ? root : AT_FDCWD};
        fg_text_drop_suffix(&code.path, " (deleted)");
        fg_probe_files_add(files, descriptor, code.path, origin);
    }
    fg_close(program);
    fg_close(root);
    free(root_path);
    fg_buffer_free(&buffer);
}

static void add_command(struct fg_probe_files *files)
{
    char *program = fg_find_executable(files->command);
    if (!program)
        return;
    struct fg_names libraries = {0};
    add_path(files, program, FG_FILE_PROGRAM);
    fg_list_libraries(program, &libraries);
    for (size_t i = 0; i < libraries.texts.count; i++)
        add_path(files, libraries.texts.items[i].data, FG_FILE_LIBRARY);
    fg_names_free(&libraries);
    free(program);
}

void fg_probe_files_list(struct fg_probe_files *files, const struct fg_record_options *options)
{
    if (files->is_listed)
        return;
    files->is_listed = true;
    struct fg_ids tasks = {0};
    fg_selection_list(options, &tasks);
    fg_ids_add_all(&tasks, &options->threads);
    for (size_t i = 0; i < tasks.count; i++)
        add_mapped(files, tasks.items[i]);
    free(tasks.items);
    if (fg_record_launches(options)) {
        files->command = options->command[0];
        add_command(files);
    }
}

void fg_probe_files_free(struct fg_probe_files *files)
{
    for (size_t i = 0; i < files->binaries.count; i++) {
        fg_binary_free(files->binaries.items[i]);
        free(files->paths.items[i]);
        fg_close(files->origins.items[i].root);
    }
    free(files->binaries.items);
    free(files->paths.items);
    free(files->origins.items);
    *files = (struct fg_probe_files){0};
}

/* A version may follow the name, as in libc.so.6, libc-2.31.so and python3.11. */
static bool is_named(const char *path, const char *name)
{
    if (strchr(name, '/'))
        return !strcmp(path, name);
    struct fg_text rest = fg_text_basename(fg_text_of(path));
    if (!fg_text_drop_prefix(&rest, name))
        return false;
    return !rest.length || fg_text_starts(rest, ".so") ||
           (rest.length > 1 && strchr(".-", rest.data[0]) && fg_is_digit(rest.data[1]));
}

static void choose(struct fg_ids *indexes, int32_t index)
{
    if (index >= 0 && !fg_ids_contain(indexes, index))
        fg_vector_push(indexes, index);
}

/* A process in a container has its own file at the path. */
static void find_under_roots(struct fg_probe_files *files, const char *path, struct fg_ids *indexes)
{
    for (size_t i = 0, count = files->origins.count; i < count; i++) {
        struct fg_file_origin origin = {.role = FG_FILE_EXTRA,
                                        .root = files->origins.items[i].root};
        if (files->origins.items[i].role == FG_FILE_PROGRAM)
            choose(indexes, fg_probe_files_add(files, fg_open_regular(origin.root, path),
                                               fg_text_of(path), origin));
    }
}

static void find_installed(struct fg_probe_files *files, const char *name, struct fg_ids *indexes)
{
    char *program = fg_find_executable(name);
    choose(indexes, add_path(files, program ? program : name, FG_FILE_EXTRA));
    free(program);
    struct fg_names libraries = {0};
    if (!indexes->count && !strchr(name, '/'))
        fg_find_libraries(fg_text_of(name), &libraries);
    for (size_t i = 0; i < libraries.texts.count; i++)
        choose(indexes, add_path(files, libraries.texts.items[i].data, FG_FILE_EXTRA));
    fg_names_free(&libraries);
}

bool fg_probe_files_find(struct fg_probe_files *files, struct fg_text name, struct fg_ids *indexes,
                         struct fg_error *error)
{
    char *wanted = fg_text_copy(name);
    struct fg_ids found = {0};
    for (size_t i = 0; i < files->paths.count; i++) {
        if (is_named(files->paths.items[i], wanted))
            choose(&found, (int32_t)i);
    }
    if (!found.count && wanted[0] == '/')
        find_under_roots(files, wanted, &found);
    if (!found.count)
        find_installed(files, wanted, &found);
    bool ok =
        found.count || fg_fail(error, "there is no program or library '%s' that can be read%s",
                               wanted, strchr(wanted, '/') ? "" : "; give its path");
    fg_ids_add_all(indexes, &found);
    free(found.items);
    free(wanted);
    return ok;
}
