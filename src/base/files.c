#include "base/files.h"

#include <errno.h>
#include <linux/openat2.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SIZE_LIMIT = 1 << 30, BLOCK_SIZE = 64 * 1024 };

void fg_close(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

FILE *fg_temporary_file(void)
{
    FILE *file = tmpfile();
    if (file)
        return file;
    int descriptor = memfd_create("fgraph", MFD_CLOEXEC);
    return descriptor < 0 ? NULL : fg_allocated(fdopen(descriptor, "w+"));
}

/* Tests for two free descriptors, since fg_open_regular needs two at once. */
bool fg_out_of_descriptors(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return true;
    close(ends[0]);
    close(ends[1]);
    return false;
}

/* Before Linux 5.6 the only safe way is to follow no link at all. */
static int open_without_links(int root, const char *path, int flags)
{
    int descriptor = fcntl(root, F_DUPFD_CLOEXEC, 0);
    for (struct fg_text rest = fg_text_of(path); rest.length && descriptor >= 0;) {
        char *name = fg_text_copy(fg_text_take_until(&rest, '/'));
        int parent = descriptor, wanted = rest.length ? O_PATH | O_DIRECTORY | O_CLOEXEC : flags;
        descriptor =
            strcmp(name, "..") ? openat(parent, *name ? name : ".", wanted | O_NOFOLLOW) : -1;
        close(parent);
        free(name);
    }
    return descriptor;
}

static int open_within(int root, const char *path, int flags)
{
    flags |= O_CLOEXEC;
    if (root == AT_FDCWD)
        return open(path, flags);
    struct open_how how = {.flags = (unsigned)flags,
                           .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    int descriptor = (int)syscall(SYS_openat2, root, path, &how, sizeof how);
    return descriptor < 0 && errno == ENOSYS ? open_without_links(root, path, flags) : descriptor;
}

static bool is_regular(int descriptor)
{
    struct stat status;
    return descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/* Opening a device can have side effects, so the type is checked first through O_PATH. */
int fg_open_regular(int root, const char *path)
{
    int look = open_within(root, path, O_PATH);
    int descriptor =
        is_regular(look) ? open_within(root, path, O_RDONLY | O_NONBLOCK | O_NOCTTY) : -1;
    fg_close(look);
    if (is_regular(descriptor))
        return descriptor;
    fg_close(descriptor);
    return -1;
}

int fg_open_directory(int root, const char *path)
{
    return open_within(root, path, O_PATH | O_DIRECTORY);
}

int fg_open_formatted(int root, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = fg_format_list(format, arguments);
    va_end(arguments);
    int descriptor = fg_open_regular(root, path);
    free(path);
    return descriptor;
}

bool fg_read_and_close(int descriptor, struct fg_buffer *contents)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || status.st_size > SIZE_LIMIT) {
        fg_close(descriptor);
        return false;
    }
    fg_vector_reserve(contents, contents->count + (size_t)status.st_size + BLOCK_SIZE + 1);
    ssize_t count;
    do {
        fg_vector_reserve(contents, contents->count + BLOCK_SIZE);
        count = read(descriptor, contents->items + contents->count,
                     contents->capacity - contents->count);
        contents->count += (size_t)FG_MAX(count, 0);
    } while (count > 0 && contents->count <= SIZE_LIMIT);
    close(descriptor);
    return count == 0;
}
