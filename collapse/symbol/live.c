#include "collapse/symbol/live.h"

#include "base/files.h"
#include "base/number.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns a descriptor that the dsos own, or -1 if the process is gone or another user's. */
static int root_of(struct fg_dsos *dsos, int32_t pid)
{
    char *namespace = fg_format("/proc/%d/ns/mnt", pid), *path = fg_format("/proc/%d/root", pid);
    struct stat mounts, directory;
    int root = -1;
    if (stat(namespace, &mounts) == 0 && stat(path, &directory) == 0) {
        union fg_value *known =
            fg_map_at(&dsos->roots, fg_hash_pair(mounts.st_ino,
                                                 fg_hash_pair(directory.st_dev, directory.st_ino)));
        if (!known->number)
            known->number = (uint64_t)fg_open_directory(AT_FDCWD, path) + 1;
        root = (int)known->number - 1;
    }
    free(namespace);
    free(path);
    return root;
}

int fg_live_open(struct fg_dsos *dsos, int32_t pid, const char *path)
{
    int root = root_of(dsos, pid);
    return root < 0 ? -1 : fg_open_regular(root, path);
}

/* Each way is checked against the file's recorded identity, so none can find a wrong one. */
static void secure_file(struct fg_dsos *dsos, int32_t pid, const struct fg_mapping *mapping)
{
    struct fg_dso *dso = mapping->dso;
    int root = root_of(dsos, pid), search = root < 0 ? AT_FDCWD : root;
    bool found =
        fg_dso_try_file(dsos, dso,
                        fg_open_formatted(AT_FDCWD, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid,
                                          mapping->start, mapping->end),
                        search) ||
        fg_dso_try_file(dsos, dso, fg_open_regular(search, dso->path), search) ||
        fg_dso_try_file(dsos, dso, fg_open_formatted(AT_FDCWD, "/proc/%d/exe", pid), search);
    /* A short process is gone by now, but others of its container may have been seen. */
    for (size_t i = 0; !found && i < dsos->roots.entries.count; i++) {
        root = (int)dsos->roots.entries.items[i].value.number - 1;
        found = root >= 0 && fg_dso_try_file(dsos, dso, fg_open_regular(root, dso->path), root);
    }
    dso->diagnostic = NULL;
    if (found)
        fg_binary_keep_if_small(dso->binary, &dsos->kept_bytes);
}

/* The last number of "NSpid:\t4312\t7" is the one within the container. */
static int32_t inner_pid(int32_t pid)
{
    struct fg_buffer status = {0};
    fg_read_and_close(fg_open_formatted(AT_FDCWD, "/proc/%d/status", pid), &status);
    struct fg_text text = fg_buffer_text(&status);
    const char *field = fg_text_find(text, "\nNSpid:");
    uint64_t inner = (uint64_t)pid;
    if (field) {
        text = fg_text_from(text, field + 1);
        struct fg_text line = fg_text_take_until(&text, '\n');
        fg_text_to_decimal(fg_text_take_last_word(&line), &inner);
    }
    fg_buffer_free(&status);
    return (int32_t)inner;
}

/* The 22nd field of its stat counts ticks from the boot, and the second may hold anything. The
 * result is a second early, since files are stamped coarsely. */
static uint64_t birth_of(int32_t pid)
{
    struct fg_buffer buffer = {0};
    fg_read_and_close(fg_open_formatted(AT_FDCWD, "/proc/%d/stat", pid), &buffer);
    struct fg_text fields = fg_buffer_text(&buffer), word = {0};
    const char *end_of_name = fg_text_last(fields, ')');
    fields = fg_text_from(fields, end_of_name ? end_of_name : fields.data);
    for (int field = 2; field <= 22; field++)
        word = fg_text_take_word(&fields);
    uint64_t ticks;
    struct timespec now, since_boot;
    bool is_known = fg_text_to_decimal(word, &ticks) && clock_gettime(CLOCK_REALTIME, &now) == 0 &&
                    clock_gettime(CLOCK_BOOTTIME, &since_boot) == 0;
    fg_buffer_free(&buffer);
    return is_known ? fg_nanoseconds(now) - fg_nanoseconds(since_boot) +
                          ticks * (FG_SECOND / (uint64_t)sysconf(_SC_CLK_TCK)) - FG_SECOND
                    : 0;
}

void fg_live_identify(struct fg_dso *jit, int32_t pid)
{
    jit->pid = inner_pid(pid);
    jit->born = birth_of(pid);
}

/* A container's mounts go when it does, but an open directory in one of them stays. */
static void secure_jit_map(struct fg_dsos *dsos, int32_t pid, struct fg_dso *dso)
{
    int root = dso->map_directory < 0 ? root_of(dsos, pid) : -1;
    if (root < 0)
        return;
    fg_live_identify(dso, pid);
    dso->map_directory = fg_open_directory(root, "/tmp");
    if (dso->map_directory >= 0)
        dso->map = fg_open_formatted(dso->map_directory, "perf-%d.map", dso->pid);
}

void fg_live_secure(struct fg_dsos *dsos, int32_t pid, const struct fg_mapping *mapping)
{
    struct fg_dso *dso = mapping->dso;
    if (dso->kind == FG_DSO_JIT)
        secure_jit_map(dsos, pid, dso);
    else if (dso->kind == FG_DSO_FILE && !dso->binary)
        secure_file(dsos, pid, mapping);
}
