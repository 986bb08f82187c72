#include "base/proc.h"

#include "base/files.h"
#include "base/number.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <unistd.h>

bool fg_proc_is_mounted(void)
{
    struct statfs mount;
    return statfs("/proc", &mount) == 0 && mount.f_type == PROC_SUPER_MAGIC;
}

bool fg_proc_check(struct fg_error *error)
{
    if (!fg_proc_is_mounted())
        return fg_fail(error, "/proc is not mounted; run mount -t proc proc /proc");
    char link[32] = "";
    return (readlink("/proc/self", link, sizeof link - 1) > 0 &&
            strtol(link, NULL, 10) == getpid()) ||
           fg_fail(
               error,
               "/proc is that of another pid namespace; start fgraph with unshare --mount-proc");
}

struct fg_text fg_proc_read(struct fg_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *path = fg_format_list(format, arguments);
    va_end(arguments);
    buffer->count = 0;
    fg_read_and_close(open(path, O_RDONLY | O_CLOEXEC), buffer);
    free(path);
    buffer->count -= buffer->count && fg_vector_last(buffer) == '\n';
    return (struct fg_text){fg_buffer_string(buffer), buffer->count};
}

struct fg_text fg_proc_field(struct fg_text text, const char *label)
{
    while (text.length) {
        struct fg_text line = fg_text_take_until(&text, '\n');
        if (fg_text_drop_prefix(&line, label))
            return fg_text_trim(line);
    }
    return text;
}

void fg_list_online_cpus(struct fg_ids *cpus)
{
    struct fg_buffer buffer = {0};
    bool is_listed = fg_ids_parse(fg_proc_read(&buffer, "/sys/devices/system/cpu/online"), cpus);
    for (int32_t cpu = 0; !is_listed && cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
        fg_vector_push(cpus, cpu); /* A container need not have /sys. */
    fg_buffer_free(&buffer);
}

static void list_numbered_entries(const char *path, struct fg_ids *ids)
{
    DIR *directory = opendir(path);
    if (!directory)
        return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        uint64_t id;
        if (fg_text_to_decimal(fg_text_of(entry->d_name), &id))
            fg_vector_push(ids, (int32_t)id);
    }
    closedir(directory);
}

void fg_list_processes(struct fg_ids *processes)
{
    list_numbered_entries("/proc", processes);
}

void fg_list_threads(int32_t pid, struct fg_ids *threads)
{
    char *path = fg_format("/proc/%d/task", pid);
    list_numbered_entries(path, threads);
    free(path);
}

void fg_list_children(int32_t pid, struct fg_ids *processes)
{
    struct fg_ids threads = {0};
    struct fg_buffer buffer = {0};
    fg_list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        struct fg_text words =
            fg_proc_read(&buffer, "/proc/%d/task/%d/children", pid, threads.items[i]);
        for (uint64_t child; fg_text_to_decimal(fg_text_take_word(&words), &child);)
            fg_vector_push(processes, (int32_t)child);
    }
    fg_buffer_free(&buffer);
    free(threads.items);
}

/* Returns the last number of a line of the task's status, or else the task's id. */
static int32_t status_id(int32_t id, const char *label)
{
    struct fg_buffer status = {0};
    struct fg_text line = fg_proc_field(fg_proc_read(&status, "/proc/%d/status", id), label);
    uint64_t number;
    bool is_known = fg_text_to_decimal(fg_text_take_last_word(&line), &number);
    fg_buffer_free(&status);
    return is_known ? (int32_t)number : id;
}

int32_t fg_proc_pid_of_thread(int32_t tid)
{
    return status_id(tid, "Tgid:");
}

int32_t fg_proc_namespace_pid(int32_t pid)
{
    return status_id(pid, "NSpid:");
}

bool fg_proc_has_name(int32_t pid, const char *name)
{
    struct fg_buffer comm = {0};
    char *link = fg_format("/proc/%d/exe", pid), target[PATH_MAX];
    ssize_t length = readlink(link, target, sizeof target);
    struct fg_text path = {target, (size_t)FG_MAX(length, 0)};
    fg_text_drop_suffix(&path, " (deleted)");
    bool has_name = fg_text_is(fg_text_basename(path), name) ||
                    fg_text_equal(fg_proc_read(&comm, "/proc/%d/comm", pid),
                                  (struct fg_text){name, strnlen(name, FG_MAX_COMM_LENGTH)});
    free(link);
    fg_buffer_free(&comm);
    return has_name;
}

/* Field 22 of stat counts ticks since boot. Field 2 is the name, which may contain anything. */
uint64_t fg_proc_start_time(int32_t pid)
{
    struct fg_buffer buffer = {0};
    struct fg_text fields = fg_proc_read(&buffer, "/proc/%d/stat", pid), word = {0};
    const char *end_of_name = fg_text_last(fields, ')');
    fields = fg_text_from(fields, end_of_name ? end_of_name : fields.data);
    for (int field = 2; field <= 22; field++)
        word = fg_text_take_word(&fields);
    uint64_t ticks;
    bool is_known = fg_text_to_decimal(word, &ticks);
    fg_buffer_free(&buffer);
    return is_known ? fg_clock(CLOCK_REALTIME) - fg_clock(CLOCK_BOOTTIME) +
                          ticks * (FG_SECOND / (uint64_t)sysconf(_SC_CLK_TCK))
                    : 0;
}

/* Unlike process_vm_readv, a read of this file never waits for a userfaultfd handler. */
size_t fg_proc_read_memory(int32_t pid, uint64_t address, void *bytes, size_t size)
{
    char *path = fg_format("/proc/%d/mem", pid);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = pread(memory, bytes, size, (off_t)address);
    fg_close(memory);
    free(path);
    return (size_t)FG_MAX(count, 0);
}

/* A process whose first thread has exited shows its maps only through the others. */
struct fg_text fg_proc_read_maps(struct fg_buffer *buffer, int32_t pid)
{
    struct fg_text maps = fg_proc_read(buffer, "/proc/%d/maps", pid);
    struct fg_ids threads = {0};
    if (!maps.length)
        fg_list_threads(pid, &threads);
    if (threads.count > 1)
        maps = fg_proc_read(buffer, "/proc/%d/task/%d/maps", pid, fg_vector_last(&threads));
    free(threads.items);
    return maps;
}

static bool take_pair(struct fg_text *line, char separator, uint64_t *first, uint64_t *second)
{
    struct fg_text word = fg_text_take_word(line);
    return fg_text_to_hex(fg_text_take_until(&word, separator), first) &&
           fg_text_to_hex(word, second);
}

bool fg_proc_next_any_mapping(struct fg_text *maps, struct fg_proc_mapping *mapping)
{
    while (maps->length) {
        struct fg_text line = fg_text_take_until(maps, '\n');
        bool has_range = take_pair(&line, '-', &mapping->start, &mapping->end);
        struct fg_text permissions = fg_text_take_word(&line);
        mapping->is_executable = fg_text_first(permissions, 'x');
        mapping->is_writable = fg_text_first(permissions, 'w');
        mapping->is_private = fg_text_first(permissions, 'p');
        if (has_range && fg_text_to_hex(fg_text_take_word(&line), &mapping->offset) &&
            take_pair(&line, ':', &mapping->major, &mapping->minor) &&
            fg_text_to_decimal(fg_text_take_word(&line), &mapping->inode)) {
            mapping->path = fg_text_trim(line);
            return true;
        }
    }
    return false;
}

bool fg_proc_next_mapping(struct fg_text *maps, struct fg_proc_mapping *mapping)
{
    while (fg_proc_next_any_mapping(maps, mapping)) {
        if (mapping->is_executable)
            return true;
    }
    return false;
}

int fg_proc_open_mapping(int32_t pid, uint64_t start, uint64_t end)
{
    return fg_open_formatted(AT_FDCWD, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, start, end);
}
