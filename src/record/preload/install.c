#include "record/preload/install.h"

#include "base/embed.h"
#include "base/files.h"
#include "base/index.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

FG_EMBED(fg_preload_image, "fgraph-heap.so");
extern const char fg_preload_image[], fg_preload_image_end[];

/* Not $TMPDIR, which a child that changes its user may be unable to read. */
#define USER_DIRECTORY "/tmp/fgraph-%u"

enum { READABLE_BY_ALL = 0755, MIN_FREE_SPACE = 1 << 20 };

/* Whoever could write to the directory could run code in the command. */
static bool make_directory(const char *path, struct fg_error *error)
{
    struct stat status;
    if ((mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        return fg_fail(error, "cannot make %s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH))
        return fg_fail(error, "%s is not a directory that only this user can write to", path);
    return chmod(path, READABLE_BY_ALL) == 0 ||
           fg_fail(error, "cannot write to %s: %s", path, strerror(errno));
}

bool fg_preload_can_install(struct fg_error *error)
{
    struct stat status;
    if (stat("/tmp", &status) == 0 && status.st_mode & S_IWOTH && !(status.st_mode & S_ISVTX))
        return fg_fail(error, "/tmp lacks the sticky bit, so any user could replace the library");
    char *path = fg_format(USER_DIRECTORY, geteuid());
    struct statvfs mount;
    bool is_usable = make_directory(path, error);
    if (is_usable && statvfs(path, &mount) == 0) {
        if (mount.f_flag & ST_NOEXEC)
            is_usable = fg_fail(error, "/tmp is mounted noexec");
        else if (mount.f_blocks && mount.f_bavail * mount.f_frsize < MIN_FREE_SPACE)
            is_usable = fg_fail(error, "/tmp is full");
    }
    free(path);
    return is_usable;
}

/* A file that is in use gets a new time, so that nothing cleans it up as old. */
static bool is_installed(const char *path, struct fg_text image)
{
    struct fg_buffer found = {0};
    bool is_same = fg_read_and_close(fg_open_regular(AT_FDCWD, path), &found) &&
                   fg_text_equal(fg_buffer_text(&found), image);
    fg_buffer_free(&found);
    return is_same && utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

static bool write_file(const char *path, struct fg_text image, struct fg_error *error)
{
    char *temporary = fg_format("%s.XXXXXX", path);
    int file = mkostemp(temporary, O_CLOEXEC);
    errno = file < 0 ? errno : ENOSPC; /* the cause of a short write */
    bool is_written = file >= 0 && write(file, image.data, image.length) == (ssize_t)image.length &&
                      fchmod(file, READABLE_BY_ALL) == 0 && rename(temporary, path) == 0;
    if (!is_written)
        fg_error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (!is_written && file >= 0)
        unlink(temporary);
    fg_close(file);
    free(temporary);
    return is_written;
}

/* The library of an outer fgraph is left out, or each block would be reported twice. */
static char *preload_list(const char *path)
{
    struct fg_buffer list = {0};
    fg_buffer_printf(&list, "%s", path);
    const char *at = getenv("LD_PRELOAD");
    for (; at && *at; at += strspn(at, ": ")) {
        struct fg_text name = {at, strcspn(at, ": ")};
        if (name.length && !fg_text_is(fg_text_basename(name), FG_PRELOAD_NAME))
            fg_buffer_printf(&list, ":%.*s", FG_PRINTED(name));
        at += name.length;
    }
    char *text = fg_text_copy(fg_buffer_text(&list));
    fg_buffer_free(&list);
    return text;
}

char *fg_preload_install(const struct fg_preload_settings *settings, struct fg_error *error)
{
    struct fg_buffer copy = {0};
    fg_buffer_add_bytes(&copy, fg_preload_image,
                        (uintptr_t)fg_preload_image_end - (uintptr_t)fg_preload_image);
    assert(copy.items);
    char *place = memmem(copy.items, copy.count, settings->marker, sizeof settings->marker);
    assert(place);
    memcpy(place, settings, sizeof *settings);
    struct fg_text image = fg_buffer_text(&copy);

    char *directory =
        fg_format(USER_DIRECTORY "/%016" PRIx64, geteuid(), (uint64_t)fg_hash_text(image));
    char *path = fg_format("%s/" FG_PRELOAD_NAME, directory);
    bool is_ready = make_directory(directory, error) &&
                    (is_installed(path, image) || write_file(path, image, error));
    char *list = is_ready ? preload_list(path) : NULL;
    free(path);
    free(directory);
    fg_buffer_free(&copy);
    return list;
}
