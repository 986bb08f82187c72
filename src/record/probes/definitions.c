#include "record/probes/definitions.h"

#include "base/files.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define UPROBES "uprobe_events"
#define KPROBES "kprobe_events"

/* Writes `command` and frees it. Returns 0, or an errno. */
static int write_command(const struct fg_tracefs *tracefs, const char *file, char *command)
{
    int control = openat(tracefs->root, file, O_WRONLY | O_APPEND | O_CLOEXEC);
    int failure = control >= 0 && write(control, command, strlen(command)) >= 0 ? 0 : errno;
    fg_close(control);
    free(command);
    return failure;
}

/* A recorder that was killed leaves its probes defined. The kernel refuses to remove those that are
 * in use, so this need only skip those of a live recorder that has not opened them yet. */
static void remove_orphans(const char *own_group, const struct fg_tracefs *tracefs,
                           const char *file)
{
    struct fg_buffer buffer = {0};
    struct fg_text own = fg_text_of(own_group);
    size_t namespace_length = (size_t)(fg_text_last(own, '_') + 1 - own.data);
    fg_read_and_close(fg_open_regular(tracefs->root, file), &buffer);
    for (struct fg_text lines = fg_buffer_text(&buffer); lines.length;) {
        struct fg_text line = fg_text_take_until(&lines, '\n');
        fg_text_take_until(&line, ':');
        struct fg_text name = fg_text_take_word(&line), rest = name,
                       group = fg_text_take_until(&rest, '/');
        uint64_t pid;
        bool is_alive =
            fg_text_common_prefix(group, own) >= namespace_length && !fg_text_equal(group, own) &&
            fg_text_to_decimal(fg_text_from(group, group.data + namespace_length), &pid) &&
            kill((pid_t)pid, 0) == 0;
        if (fg_text_starts(group, "fgraph_") && !is_alive)
            write_command(tracefs, file, fg_format("-:%.*s", FG_PRINTED(name)));
    }
    fg_buffer_free(&buffer);
}

/* A pid tells recorders apart only within its namespace. */
static bool prepare(struct fg_probe_definitions *definitions, struct fg_tracefs *tracefs,
                    struct fg_error *error)
{
    if (!fg_tracefs_open(tracefs, error))
        return false;
    if (definitions->group[0])
        return true;
    struct stat namespace = {0};
    stat("/proc/self/ns/pid", &namespace);
    snprintf(definitions->group, sizeof definitions->group, "fgraph_%ju_%d",
             (uintmax_t) namespace.st_ino, getpid());
    remove_orphans(definitions->group, tracefs, UPROBES);
    remove_orphans(definitions->group, tracefs, KPROBES);
    return true;
}

bool fg_define_uprobe(struct fg_probe_definitions *definitions, struct fg_tracefs *tracefs,
                      const char *name, struct fg_probe_site site, bool is_return,
                      const char *fields, struct fg_error *error)
{
    if (!prepare(definitions, tracefs, error))
        return false;
    char semaphore[24] = "";
    if (site.semaphore)
        snprintf(semaphore, sizeof semaphore, "(0x%" PRIx64 ")", site.semaphore);
    /* The kernel tells two probes apart by their paths, which is why the files stay open. */
    int failure = write_command(tracefs, UPROBES,
                                fg_format("%c:%s/%s /proc/self/fd/%d:0x%" PRIx64 "%s %s",
                                          is_return ? 'r' : 'p', definitions->group, name,
                                          fg_binary_file(site.binary)->descriptor, site.offset,
                                          semaphore, fields));
    if (failure)
        return fg_fail(error,
                       "cannot set a probe: %s; that needs %s, and Linux 5.4 with "
                       "CONFIG_UPROBE_EVENTS",
                       strerror(failure), geteuid() ? "root" : "a writable tracefs");
    fg_names_intern(&definitions->uprobes, fg_text_of(name));
    return true;
}

static bool is_kernel_symbol(struct fg_text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (!(c >= 'a' && c <= 'z') && !(c >= 'A' && c <= 'Z') && c != '_' &&
            !(i && (fg_is_digit(c) || c == '.' || c == ':')))
            return false;
    }
    return name.length;
}

bool fg_define_kprobe(struct fg_probe_definitions *definitions, struct fg_tracefs *tracefs,
                      const char *name, struct fg_text function, struct fg_error *error)
{
    if (!is_kernel_symbol(function))
        return fg_fail(error, "a kprobe takes the name of one function of the kernel");
    if (!prepare(definitions, tracefs, error))
        return false;
    if (faccessat(tracefs->root, KPROBES, F_OK, AT_EACCESS) != 0)
        return fg_fail(error, "this kernel has no kprobes, which need CONFIG_KPROBE_EVENTS; use a "
                              "tracepoint instead, such as syscalls:sys_enter_read");
    int failure =
        write_command(tracefs, KPROBES,
                      fg_format("p:%s/%s %.*s", definitions->group, name, FG_PRINTED(function)));
    if (failure == ENOENT || failure == EINVAL || failure == EADDRNOTAVAIL)
        return fg_fail(error, "the kernel has no such function, has several, or forbids probing "
                              "it; /proc/kallsyms lists its functions");
    if (failure)
        return fg_fail(error, "cannot set a probe: %s; that needs %s", strerror(failure),
                       geteuid() ? "root" : "a writable tracefs");
    fg_names_intern(&definitions->kprobes, fg_text_of(name));
    return true;
}

bool fg_find_defined_probe(const struct fg_probe_definitions *definitions,
                           struct fg_tracefs *tracefs, const char *name, uint64_t *id,
                           struct fg_error *error)
{
    tracefs->has_uprobes |=
        fg_names_find(&definitions->uprobes, fg_text_of(name), &(fg_name_id){0});
    return fg_tracefs_find(tracefs, fg_text_of(definitions->group), fg_text_of(name), id, error);
}

static void remove_all(const char *group, struct fg_names *names, const struct fg_tracefs *tracefs,
                       const char *file)
{
    for (size_t i = 0; i < names->texts.count; i++)
        write_command(tracefs, file, fg_format("-:%s/%s", group, names->texts.items[i].data));
    fg_names_free(names);
}

void fg_remove_probes(struct fg_probe_definitions *definitions, const struct fg_tracefs *tracefs)
{
    remove_all(definitions->group, &definitions->uprobes, tracefs, UPROBES);
    remove_all(definitions->group, &definitions->kprobes, tracefs, KPROBES);
    *definitions = (struct fg_probe_definitions){0};
}
