#include "record/heap/allocators.h"

#include "base/files.h"
#include "base/proc.h"
#include "record/selection.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(int first, int second)
{
    struct stat a, b;
    return fstat(first, &a) == 0 && fstat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Takes the descriptor, which may be -1. Returns whether it was valid. */
static bool add_file(struct fg_elf_files *files, int descriptor)
{
    for (size_t i = 0; i < files->count; i++) {
        if (is_same_file(files->items[i].descriptor, descriptor))
            return close(descriptor) == 0;
    }
    struct fg_elf_file file;
    if (fg_elf_open(&file, descriptor))
        fg_vector_push(files, file);
    return descriptor >= 0;
}

static void add_matches(struct fg_elf_files *files, struct fg_text directory, const char *name)
{
    char *pattern = fg_format("%.*s/%s", FG_PRINTED(directory), name);
    glob_t found;
    for (size_t i = 0, has_any = glob(pattern, 0, NULL, &found) == 0; has_any && i < found.gl_pathc;
         i++)
        add_file(files, fg_open_regular(AT_FDCWD, found.gl_pathv[i]));
    globfree(&found);
    free(pattern);
}

static void add_mapped(struct fg_elf_files *files, int32_t pid)
{
    struct fg_buffer buffer = {0};
    struct fg_text maps = fg_proc_read_maps(&buffer, pid);
    for (struct fg_proc_mapping code; fg_proc_next_mapping(&maps, &code);) {
        if (code.inode)
            add_file(files, fg_proc_open_mapping(pid, code.start, code.end));
    }
    fg_buffer_free(&buffer);
}

/* A program that has not started yet is assumed to use the same C library as fgraph, or an
 * allocator that is installed beside that. */
static void add_default(struct fg_elf_files *files)
{
    struct fg_buffer buffer = {0};
    struct fg_text maps = fg_proc_read_maps(&buffer, getpid());
    for (struct fg_proc_mapping code; fg_proc_next_mapping(&maps, &code);) {
        struct fg_text name = fg_text_basename(code.path);
        if (fg_text_starts(name, "libc.") || fg_text_starts(name, "libc-") ||
            fg_text_starts(name, "ld-musl")) {
            add_file(files, fg_proc_open_mapping(getpid(), code.start, code.end));
            add_matches(files, fg_text_before(code.path, name.data), "lib*malloc*.so*");
        }
    }
    fg_buffer_free(&buffer);
}

static void add_command(struct fg_elf_files *files, const char *command)
{
    const char *path = getenv("PATH"), *preloaded = getenv("LD_PRELOAD");
    bool is_found = strchr(command, '/') && add_file(files, fg_open_regular(AT_FDCWD, command));
    for (struct fg_text rest = fg_text_of(path ? path : ""); !is_found && rest.length;) {
        struct fg_text directory = fg_text_take_until(&rest, ':');
        is_found =
            add_file(files, fg_open_formatted(AT_FDCWD, "%.*s/%s", FG_PRINTED(directory), command));
    }
    for (const char *at = preloaded ? preloaded : ""; *at; at += strspn(at, ": ")) {
        int length = (int)strcspn(at, ": ");
        add_file(files, fg_open_formatted(AT_FDCWD, "%.*s", length, at));
        at += length;
    }
}

void fg_list_allocators(const struct fg_record_options *options, struct fg_elf_files *files)
{
    struct fg_ids tasks = {0};
    fg_selection_list(options, &tasks);
    fg_ids_add_all(&tasks, &options->threads);
    for (size_t i = 0; i < tasks.count; i++)
        add_mapped(files, tasks.items[i]);
    free(tasks.items);
    if (!files->count)
        add_default(files);
    if (fg_record_launches(options))
        add_command(files, options->command[0]);
}
