#include "process/mapped_file.h"

#include "base/files.h"
#include "base/proc.h"
#include "process/mmap.h"

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

struct search {
    int32_t pid;
    char *path;
    fg_file_check *check;
    void *context;
};

static bool offer(const struct search *search, int descriptor, struct fg_root *root)
{
    return descriptor >= 0 && search->check(search->context, descriptor, root);
}

static bool offer_path(const struct search *search, struct fg_root *root)
{
    return offer(search, fg_dso_open_path(fg_root_directory(root), search->path), root);
}

/* A short-lived process is gone by now, but others in its container may have been seen. */
static bool offer_other_roots(const struct search *search, const struct fg_roots *roots)
{
    for (size_t i = 0; i < roots->count; i++) {
        if (offer_path(search, roots->items[i]))
            return true;
    }
    return false;
}

static bool links_to(DIR *directory, const char *name, const char *path)
{
    char link[PATH_MAX];
    ssize_t length = readlinkat(dirfd(directory), name, link, sizeof link);
    struct fg_text target = {link, (size_t)FG_MAX(length, 0)};
    fg_text_drop_suffix(&target, " (deleted)");
    return fg_text_is(target, path);
}

/* A process may still have a deleted file or a memfd open. */
static bool offer_open_files(const struct search *search, struct fg_root *root)
{
    char *path = fg_format("/proc/%d/fd", search->pid);
    DIR *directory = opendir(path);
    bool is_found = false;
    for (const struct dirent *entry; directory && !is_found && (entry = readdir(directory));)
        is_found = links_to(directory, entry->d_name, search->path) &&
                   offer(search, fg_open_formatted(AT_FDCWD, "%s/%s", path, entry->d_name), root);
    if (directory)
        closedir(directory);
    free(path);
    return is_found;
}

bool fg_find_mapped_file(struct fg_roots *roots, int32_t pid, const struct fg_mmap *mmap,
                         fg_file_check *check, void *context)
{
    struct search search = {
        .pid = pid, .path = fg_text_copy(fg_mmap_path(mmap)), .check = check, .context = context};
    struct fg_root *root = fg_roots_get(roots, pid);
    bool is_found =
        offer(&search, fg_proc_open_mapping(pid, mmap->start, mmap->start + mmap->length), root) ||
        offer_path(&search, root) ||
        offer(&search, fg_open_formatted(AT_FDCWD, "/proc/%d/exe", pid), root) ||
        offer_other_roots(&search, roots) || offer_open_files(&search, root);
    free(search.path);
    return is_found;
}

struct wanted_inode {
    const struct fg_file_identity *identity;
    int descriptor;
};

static bool check_inode(void *context, int descriptor, struct fg_root *root)
{
    (void)root;
    struct wanted_inode *wanted = context;
    if (fg_identity_has_inode(wanted->identity, descriptor))
        wanted->descriptor = descriptor;
    else
        close(descriptor);
    return wanted->descriptor >= 0;
}

int fg_open_mapped_inode(struct fg_roots *roots, int32_t pid, const struct fg_mmap *mmap)
{
    struct wanted_inode wanted = {.identity = &mmap->identity, .descriptor = -1};
    fg_find_mapped_file(roots, pid, mmap, check_inode, &wanted);
    return wanted.descriptor;
}
