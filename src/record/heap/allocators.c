#include "record/heap/allocators.h"

#include "base/files.h"
#include "base/proc.h"

#include <glob.h>
#include <unistd.h>

static const struct fg_file_origin installed = {.role = FG_FILE_EXTRA, .root = AT_FDCWD};

static void add_matches(struct fg_probe_files *files, struct fg_text directory, const char *name)
{
    char *pattern = fg_format("%.*s/%s", FG_PRINTED(directory), name);
    glob_t found;
    for (size_t i = 0, has_any = glob(pattern, 0, NULL, &found) == 0; has_any && i < found.gl_pathc;
         i++)
        fg_probe_files_add(files, fg_open_regular(AT_FDCWD, found.gl_pathv[i]),
                           fg_text_of(found.gl_pathv[i]), installed);
    globfree(&found);
    free(pattern);
}

/* A program that the command starts is assumed to use the same C library as fgraph, or an
 * allocator that is installed beside that. */
static void add_default(struct fg_probe_files *files)
{
    struct fg_buffer buffer = {0};
    struct fg_text maps = fg_proc_read_maps(&buffer, getpid());
    for (struct fg_proc_mapping code; fg_proc_next_mapping(&maps, &code);) {
        struct fg_text name = fg_text_basename(code.path);
        if (fg_text_starts(name, "libc.") || fg_text_starts(name, "libc-") ||
            fg_text_starts(name, "ld-musl")) {
            fg_probe_files_add(files, fg_proc_open_mapping(getpid(), code.start, code.end),
                               code.path, installed);
            add_matches(files, fg_text_before(code.path, name.data), "lib*malloc*.so*");
        }
    }
    fg_buffer_free(&buffer);
}

void fg_list_allocators(const struct fg_record_options *options, struct fg_probe_files *files)
{
    fg_probe_files_list(files, options);
    if (fg_record_launches(options) || !files->binaries.count)
        add_default(files);
}
