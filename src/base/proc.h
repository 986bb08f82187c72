/* proc.h: what /proc and /sys say about the running system and its processes. */
#ifndef FG_BASE_PROC_H
#define FG_BASE_PROC_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/ids.h"

bool fg_proc_is_mounted(void);

/* Fails unless a pid means the same process in /proc as it does to fgraph. */
bool fg_proc_check(struct fg_error *error);

/* Returns the file's text, without its last newline, as a C string that replaces what `buffer`
 * held. It is empty if the file cannot be read. */
struct fg_text fg_proc_read(struct fg_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns the rest of the line that starts with a label such as "Tgid:", or nothing. */
struct fg_text fg_proc_field(struct fg_text text, const char *label);

/* These append. A process that has exited has no threads. */
void fg_list_online_cpus(struct fg_ids *cpus);
void fg_list_processes(struct fg_ids *processes);
void fg_list_threads(int32_t pid, struct fg_ids *threads);
void fg_list_children(int32_t pid, struct fg_ids *processes);

/* These two return the id that they were given if the task has exited. */
int32_t fg_proc_pid_of_thread(int32_t tid);
int32_t fg_proc_namespace_pid(int32_t pid); /* the pid that the process itself sees */

enum { FG_MAX_COMM_LENGTH = 15 };

/* Whether that is the process's comm, as far as a comm goes, or the name of its executable. */
bool fg_proc_has_name(int32_t pid, const char *name);

/* When the process started, in nanoseconds since 1970; or 0. */
uint64_t fg_proc_start_time(int32_t pid);

/* Reads another process's memory. Returns the number of bytes read before the first fault. */
size_t fg_proc_read_memory(int32_t pid, uint64_t address, void *bytes, size_t size);

/* A mapping, as /proc/PID/maps lists it. */
struct fg_proc_mapping {
    uint64_t start, end, offset, major, minor, inode;
    struct fg_text path; /* empty for anonymous memory */
    bool is_executable, is_writable, is_private;
};

/* Returns the text of the process's maps, which is empty if it has none or they are unreadable. */
struct fg_text fg_proc_read_maps(struct fg_buffer *buffer, int32_t pid);

/* These take the next mapping from that text, and the next executable one. */
bool fg_proc_next_any_mapping(struct fg_text *maps, struct fg_proc_mapping *mapping);
bool fg_proc_next_mapping(struct fg_text *maps, struct fg_proc_mapping *mapping);

/* Opens the mapped file, even if it is deleted. Needs root. Returns -1 on failure. */
int fg_proc_open_mapping(int32_t pid, uint64_t start, uint64_t end);

#endif
