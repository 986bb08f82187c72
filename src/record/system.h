/* system.h: what the running kernel says in /proc and /sys, and its call to open an event. */
#ifndef FG_SYSTEM_H
#define FG_SYSTEM_H

#include "base/buffer.h"

#include <linux/perf_event.h>

/* Of processes, threads or CPUs. */
struct fg_ids {
    int32_t *items;
    size_t count, capacity;
};

/* Appends those of a list such as "0-3,8". */
bool fg_ids_parse(struct fg_text list, struct fg_ids *ids);
bool fg_ids_hold(const struct fg_ids *ids, int32_t id);

/* These append. A process that is gone has no threads. */
void fg_list_online_cpus(struct fg_ids *cpus);
void fg_list_processes(struct fg_ids *processes);
void fg_list_threads(int32_t pid, struct fg_ids *threads);

/* Returns the file's text, without its last newline, as a C string that replaces what `buffer`
 * held. It is empty if the file cannot be read. */
struct fg_text fg_system_read(struct fg_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns what follows the label on the line that starts with it, as "Tgid:", or nothing. */
struct fg_text fg_system_field(struct fg_text text, const char *label);

/* The sysctl kernel.perf_event_NAME, or 0. */
long fg_perf_setting(const char *name);

/* Returns how many bytes of the process's memory could be read, from the first on. */
size_t fg_read_memory(int32_t pid, uint64_t address, void *bytes, size_t size);

/* On the clock by which records are stamped. */
uint64_t fg_now(void);

/* An attr of that clock, which is disabled and needs no privilege. */
struct perf_event_attr fg_plain_attr(uint32_t type, uint64_t config);

/* Returns a descriptor, or -1 with errno set. */
int fg_event_open(const struct perf_event_attr *attr, int32_t pid, int32_t cpu,
                  unsigned long flags);

/* Whether fgraph could open the event on itself. If not, errno says why. */
bool fg_event_is_accepted(const struct perf_event_attr *attr);

#endif
