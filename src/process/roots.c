#include "process/roots.h"

#include "base/files.h"
#include "base/index.h"

#include <sys/stat.h>
#include <unistd.h>

/* Recent roots are kept for short-lived processes, which are gone before their files are opened. */
enum { MAX_UNUSED_ROOTS = 8 };

/* Mixes a directory's identity into the key. A mount's id is not reused while it is held open. */
static bool add_identity(uint64_t *key, int32_t pid, const char *directory)
{
    char *path = fg_format("/proc/%d/%s", pid, directory);
    struct statx status;
    bool is_known = statx(AT_FDCWD, path, 0, STATX_INO | STATX_MNT_ID, &status) == 0;
    free(path);
    if (is_known) {
        uint64_t mount = status.stx_mask & STATX_MNT_ID ? status.stx_mnt_id : status.stx_dev_minor;
        *key = fg_hash_pair(*key, fg_hash_pair(mount, status.stx_ino));
    }
    return is_known;
}

static void close_root(struct fg_root *root)
{
    close(root->directory);
    fg_close(root->tmp);
    free(root);
}

static void close_oldest_unused(struct fg_roots *roots)
{
    size_t unused = 0, kept = 0;
    for (size_t i = 0; i < roots->count; i++)
        unused += !roots->items[i]->users;
    for (size_t i = 0; i < roots->count; i++) {
        if (!roots->items[i]->users && unused-- >= MAX_UNUSED_ROOTS)
            close_root(roots->items[i]);
        else
            roots->items[kept++] = roots->items[i];
    }
    roots->count = kept;
}

static struct fg_root *find_or_open(struct fg_roots *roots, const char *path, uint64_t key)
{
    for (size_t i = 0; i < roots->count; i++) {
        if (roots->items[i]->key == key)
            return roots->items[i];
    }
    close_oldest_unused(roots);
    int directory = fg_open_directory(AT_FDCWD, path);
    if (directory < 0)
        return NULL;
    struct fg_root *root = FG_NEW(struct fg_root, 1);
    *root = (struct fg_root){
        .directory = directory, .tmp = fg_open_directory(directory, "/tmp"), .key = key};
    fg_vector_push(roots, root);
    return root;
}

/* A container mounts its /tmp after its first process has started, so that is part of the key. */
struct fg_root *fg_roots_get(struct fg_roots *roots, int32_t pid)
{
    uint64_t key = 0;
    if (!add_identity(&key, pid, "ns/mnt") || !add_identity(&key, pid, "root"))
        return NULL;
    add_identity(&key, pid, "root/tmp");
    char *path = fg_format("/proc/%d/root", pid);
    struct fg_root *root = find_or_open(roots, path, key);
    free(path);
    return root;
}

void fg_roots_free(struct fg_roots *roots)
{
    for (size_t i = 0; i < roots->count; i++)
        close_root(roots->items[i]);
    free(roots->items);
}
