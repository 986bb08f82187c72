#include "base/output.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 256 * 1024, PIPE_SIZE = 1024 * 1024 };

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Resolves symbolic links in the last path component only. realpath would also resolve
 * /proc/PID/root, and so leave a container. */
static char *follow_links(const char *path)
{
    char *followed = fg_format("%s", path), target[PATH_MAX];
    for (ssize_t length; (length = readlink(followed, target, sizeof target)) > 0;) {
        const char *slash = strrchr(followed, '/');
        int kept = slash && target[0] != '/' ? (int)(slash + 1 - followed) : 0;
        char *next = fg_format("%.*s%.*s", kept, followed, (int)length, target);
        free(followed);
        followed = next;
    }
    return followed;
}

static int open_descriptor(struct fg_output *output, const char *path)
{
    if (!strcmp(path, "-"))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (exists && stat(path, &status) != 0)
        return -1; /* do not replace a dangling link */
    /* /dev/stdout and its like may lead to a regular file that the shell holds open. */
    bool is_alias = !strncmp(path, "/dev/std", 8) || !strncmp(path, "/dev/fd/", 8) ||
                    !fnmatch("/proc/*/fd/*", path, FNM_PATHNAME);
    if (exists && (is_alias || !S_ISREG(status.st_mode)))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    output->path = follow_links(path);
    if (exists && access(path, W_OK) != 0)
        return -1;
    char *temporary = fg_format("%s.XXXXXX", output->path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) {
        free(temporary);
        return -1;
    }
    output->temporary = temporary;
    fchmod(descriptor, exists ? status.st_mode & 0777 : new_file_mode());
    return descriptor;
}

bool fg_output_open(struct fg_output *output, const char *path, struct fg_error *error)
{
    *output = (struct fg_output){0};
    int descriptor = open_descriptor(output, path);
    output->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!output->stream) {
        const char *reason = strerror(errno);
        if (errno == ENOENT && lstat(path, &(struct stat){0}) == 0)
            reason = "it is a link that leads nowhere";
        fg_error_set(error, "cannot write it: %s", reason);
        fg_output_discard(output);
        return false;
    }
    fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE); /* if it is a pipe, so that we wait less */
    output->buffer = FG_NEW(char, BUFFER_SIZE);
    setvbuf(output->stream, output->buffer, _IOFBF, BUFFER_SIZE);
    return true;
}

void fg_output_publish(struct fg_output *output)
{
    if (output->temporary && !ferror(output->stream) &&
        rename(output->temporary, output->path) == 0) {
        free(output->temporary);
        output->temporary = NULL;
    }
}

bool fg_output_commit(struct fg_output *output, struct fg_error *error)
{
    bool written = !ferror(output->stream);
    written &= fclose(output->stream) == 0;
    output->stream = NULL;
    if (written && output->temporary)
        written = rename(output->temporary, output->path) == 0;
    if (written) {
        free(output->temporary);
        output->temporary = NULL;
    } else {
        fg_error_set(error, "cannot write it: %s", strerror(errno));
    }
    fg_output_discard(output);
    return written;
}

void fg_output_discard(struct fg_output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary)
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    free(output->buffer);
    *output = (struct fg_output){0};
}

char *fg_unused_path(const char *stem, const char *extension)
{
    char *path = fg_format("%s%s", stem, extension);
    for (unsigned number = 2; access(path, F_OK) == 0; number++) {
        free(path);
        path = fg_format("%s-%u%s", stem, number, extension);
    }
    return path;
}
