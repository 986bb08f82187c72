#include "record/heap/probes.h"

#include "base/files.h"
#include "record/heap/allocators.h"
#include "record/perf_events/syscall.h"
#include "symbol/binary.h"
#include "symbol/elf_symbols.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Function arguments and constants, in uprobe_events syntax. */
#if defined(__aarch64__)
#define FIRST "%x0"
#define SECOND "%x1"
#define THIRD "%x2"
#else
#define FIRST "%di"
#define SECOND "%si"
#define THIRD "%dx"
#endif
#define ZERO "\\0"
#define ONE "\\1"

static const char *const kind_names[] = {"enter", "return", "stored", "free"};

static const struct function {
    const char *name;
    const char *count, *size, *old, *result;
    enum fg_probe_kind last_probe;
} functions[] = {
    {.name = "malloc",
     .count = ONE,
     .size = FIRST,
     .old = ZERO,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "calloc",
     .count = FIRST,
     .size = SECOND,
     .old = ZERO,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "realloc",
     .count = ONE,
     .size = SECOND,
     .old = FIRST,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "aligned_alloc",
     .count = ONE,
     .size = SECOND,
     .old = ZERO,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "memalign",
     .count = ONE,
     .size = SECOND,
     .old = ZERO,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "valloc",
     .count = ONE,
     .size = FIRST,
     .old = ZERO,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "pvalloc",
     .count = ONE,
     .size = FIRST,
     .old = ZERO,
     .result = ZERO,
     .last_probe = FG_PROBE_RETURN},
    {.name = "posix_memalign",
     .count = ONE,
     .size = THIRD,
     .old = ZERO,
     .result = FIRST,
     .last_probe = FG_PROBE_STORED},
    {.name = "free", .last_probe = FG_PROBE_FREE},
};

/* Writes `command` and frees it. */
static bool write_uprobe_events(const struct fg_tracefs *tracefs, char *command)
{
    int control = openat(tracefs->root, "uprobe_events", O_WRONLY | O_APPEND | O_CLOEXEC);
    bool is_done = control >= 0 && write(control, command, strlen(command)) >= 0;
    int failure = errno;
    fg_close(control);
    free(command);
    errno = failure;
    return is_done;
}

/* A pid tells recorders apart only within its namespace. */
static void name_group(struct fg_probes *probes)
{
    struct stat namespace = {0};
    stat("/proc/self/ns/pid", &namespace);
    snprintf(probes->group, sizeof probes->group, "fgraph_%ju_%d", (uintmax_t) namespace.st_ino,
             getpid());
}

/* A recorder that was killed leaves its probes defined. The kernel refuses to remove those that are
 * in use, so this need only skip those of a live recorder that has not opened them yet. */
static void remove_orphans(const struct fg_probes *probes, const struct fg_tracefs *tracefs)
{
    struct fg_buffer buffer = {0};
    struct fg_text own = fg_text_of(probes->group);
    size_t namespace_length = (size_t)(fg_text_last(own, '_') + 1 - own.data);
    fg_read_and_close(fg_open_regular(tracefs->root, "uprobe_events"), &buffer);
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
            write_uprobe_events(tracefs, fg_format("-:%.*s", FG_PRINTED(name)));
    }
    fg_buffer_free(&buffer);
}

struct probe_point {
    int file;
    uint64_t offset;
};

static bool define(struct fg_probes *probes, const struct fg_tracefs *tracefs,
                   enum fg_probe_kind kind, struct probe_point point, const char *fields)
{
    bool is_return = kind == FG_PROBE_RETURN || kind == FG_PROBE_STORED;
    bool is_done = write_uprobe_events(
        tracefs,
        fg_format("%c:%s/%s /proc/self/fd/%d:0x%" PRIx64 " top=%%sp:u64 %s", is_return ? 'r' : 'p',
                  probes->group, kind_names[kind], point.file, point.offset, fields));
    probes->is_defined[kind] |= is_done;
    return is_done;
}

static bool probe_function(struct fg_probes *probes, const struct fg_tracefs *tracefs,
                           const struct function *function, struct probe_point point)
{
    if (function->last_probe == FG_PROBE_FREE)
        return !probes->tracks_frees ||
               define(probes, tracefs, FG_PROBE_FREE, point, "old=" FIRST ":u64");
    char *fields = fg_format("count=%s:u64 size=%s:u64 old=%s:u64 result=%s:u64", function->count,
                             function->size, function->old, function->result);
    bool is_done =
        define(probes, tracefs, FG_PROBE_ENTER, point, fields) &&
        define(probes, tracefs, function->last_probe, point,
               function->last_probe == FG_PROBE_STORED ? "value=$retval:u32" : "value=$retval:u64");
    free(fields);
    return is_done;
}

static const struct fg_range *find_symbol(const struct fg_ranges *symbols, const char *name)
{
    for (size_t i = 0; i < symbols->count; i++) {
        struct fg_text rest = fg_text_of(symbols->items[i].name);
        if (fg_text_drop_prefix(&rest, name) && (!rest.length || rest.data[0] == '@'))
            return &symbols->items[i];
    }
    return NULL;
}

static bool probe_file(struct fg_probes *probes, const struct fg_tracefs *tracefs,
                       const struct fg_binary *binary)
{
    struct fg_ranges symbols = {0};
    uint64_t starts[FG_COUNT(functions)];
    fg_elf_add_symbols(&symbols, fg_binary_file(binary));
    bool ok = true, is_allocator = find_symbol(&symbols, "malloc");
    for (size_t i = 0; ok && is_allocator && i < FG_COUNT(functions); i++) {
        const struct fg_range *symbol = find_symbol(&symbols, functions[i].name);
        starts[i] = symbol ? symbol->start : 0;
        size_t first_alias = 0;
        while (starts[first_alias] != starts[i])
            first_alias++;
        struct probe_point point = {fg_binary_file(binary)->descriptor};
        if (symbol && first_alias == i && fg_binary_offset(binary, symbol->start, &point.offset))
            ok = probe_function(probes, tracefs, &functions[i], point);
    }
    if (is_allocator)
        fg_vector_push(&probes->files, fg_binary_file(binary)->id);
    free(symbols.items);
    return ok;
}

bool fg_probes_missed(const struct fg_probes *probes, const struct fg_elf_file *file)
{
    for (size_t i = 0; i < probes->files.count; i++) {
        if (fg_build_id_equal(&probes->files.items[i], &file->id))
            return false;
    }
    struct fg_ranges symbols = {0};
    fg_elf_add_symbols(&symbols, file);
    bool is_allocator = find_symbol(&symbols, "malloc");
    free(symbols.items);
    return is_allocator;
}

static bool define_all(struct fg_probes *probes, const struct fg_record_options *options,
                       const struct fg_tracefs *tracefs, struct fg_error *error)
{
    struct fg_elf_files files = {0};
    fg_list_allocators(options, &files);
    /* The kernel tells two probes apart by their paths, so all the files stay open to the end. */
    struct fg_binary **binaries = FG_NEW(struct fg_binary *, files.count);
    bool ok = true;
    for (size_t i = 0; i < files.count; i++) {
        binaries[i] = fg_binary_new(&files.items[i], "", (struct fg_search){AT_FDCWD});
        if (ok && !probe_file(probes, tracefs, binaries[i]))
            ok = fg_fail(error,
                         "cannot set a probe on malloc: %s; --alloc needs %s, and Linux "
                         "5.4 with CONFIG_UPROBE_EVENTS",
                         strerror(errno), geteuid() ? "root" : "a writable tracefs");
    }
    for (size_t i = 0; i < files.count; i++)
        fg_binary_free(binaries[i]);
    free(binaries);
    free(files.items);
    return ok && (probes->is_defined[FG_PROBE_ENTER] ||
                  fg_fail(error, "the process has no function named malloc to probe; use "
                                 "-e page-faults to see which code touches new memory"));
}

bool fg_probes_add(struct fg_probes *probes, const struct fg_record_options *options,
                   struct fg_tracefs *tracefs, struct fg_evlist *evlist, struct fg_error *error)
{
    if (!fg_tracefs_open(tracefs, error))
        return false;
    name_group(probes);
    remove_orphans(probes, tracefs);
    probes->tracks_frees = options->allocations == FG_LIVE_ALLOCATIONS;
    bool ok = define_all(probes, options, tracefs, error);
    for (size_t kind = 0; ok && kind < FG_PROBE_KINDS; kind++) {
        uint64_t id;
        if (!probes->is_defined[kind] ||
            !(ok = fg_tracefs_find(tracefs, fg_text_of(probes->group), fg_text_of(kind_names[kind]),
                                   &id, error)))
            continue;
        struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_TRACEPOINT, id);
        attr.exclude_kernel = false;
        attr.sample_period = 1;
        /* The address that posix_memalign stores is usually found in the stack copy. */
        if (kind == FG_PROBE_ENTER || (kind == FG_PROBE_STORED && probes->tracks_frees))
            attr.sample_type = PERF_SAMPLE_CALLCHAIN;
        struct fg_evsel *evsel = fg_evlist_add(evlist, &attr);
        fg_evsel_rename(evsel, FG_TEXT("a probe on malloc"));
        probes->evsels[kind] = evsel;
    }
    return ok;
}

void fg_probes_remove(struct fg_probes *probes, const struct fg_tracefs *tracefs)
{
    for (size_t kind = 0; kind < FG_PROBE_KINDS; kind++) {
        if (probes->is_defined[kind])
            write_uprobe_events(tracefs, fg_format("-:%s/%s", probes->group, kind_names[kind]));
    }
    free(probes->files.items);
}
