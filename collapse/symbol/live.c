#include "collapse/symbol/live.h"

#include "base/number.h"
#include "collapse/symbol/files.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns a descriptor that the objects own, or -1 if the process is gone or another user's. */
static int root_of(struct fg_objects *objects, int32_t pid)
{
    char *namespace = fg_format("/proc/%d/ns/mnt", pid), *path = fg_format("/proc/%d/root", pid);
    struct stat mounts, directory;
    int root = -1;
    if (stat(namespace, &mounts) == 0 && stat(path, &directory) == 0) {
        union fg_value *known = fg_map_at(
            &objects->roots,
            fg_hash_pair(mounts.st_ino, fg_hash_pair(directory.st_dev, directory.st_ino)));
        if (!known->number)
            known->number = (uint64_t)fg_open_directory(AT_FDCWD, path) + 1;
        root = (int)known->number - 1;
    }
    free(namespace);
    free(path);
    return root;
}

int fg_live_open(struct fg_objects *objects, int32_t pid, const char *path)
{
    int root = root_of(objects, pid);
    return root < 0 ? -1 : fg_open_regular(root, path);
}

/* Each way is checked against the file's recorded identity, so none can find a wrong one. */
static void secure_file(struct fg_objects *objects, int32_t pid, const struct fg_mapping *mapping)
{
    struct fg_object *object = mapping->object;
    int root = root_of(objects, pid), search = root < 0 ? AT_FDCWD : root;
    bool found =
        fg_object_try_file(objects, object,
                           fg_open_formatted(AT_FDCWD, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64,
                                             pid, mapping->start, mapping->end),
                           search) ||
        fg_object_try_file(objects, object, fg_open_regular(search, object->path), search) ||
        fg_object_try_file(objects, object, fg_open_formatted(AT_FDCWD, "/proc/%d/exe", pid),
                           search);
    /* A short process is gone by now, but others of its container may have been seen. */
    for (size_t i = 0; !found && i < objects->roots.entries.count; i++) {
        root = (int)objects->roots.entries.items[i].value.number - 1;
        found = root >= 0 &&
                fg_object_try_file(objects, object, fg_open_regular(root, object->path), root);
    }
    object->trouble = NULL;
    if (found)
        fg_binary_keep_if_small(object->binary, &objects->kept_bytes);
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

void fg_live_identify(struct fg_object *jit, int32_t pid)
{
    jit->pid = inner_pid(pid);
    jit->born = birth_of(pid);
}

/* A container's mounts go when it does, but an open directory in one of them stays. */
static void secure_jit_map(struct fg_objects *objects, int32_t pid, struct fg_object *object)
{
    int root = object->map_directory < 0 ? root_of(objects, pid) : -1;
    if (root < 0)
        return;
    fg_live_identify(object, pid);
    object->map_directory = fg_open_directory(root, "/tmp");
    if (object->map_directory >= 0)
        object->map = fg_open_formatted(object->map_directory, "perf-%d.map", object->pid);
}

void fg_live_secure(struct fg_objects *objects, int32_t pid, const struct fg_mapping *mapping)
{
    struct fg_object *object = mapping->object;
    if (object->kind == FG_OBJECT_JIT)
        secure_jit_map(objects, pid, object);
    else if (object->kind == FG_OBJECT_FILE && !object->binary)
        secure_file(objects, pid, mapping);
}
