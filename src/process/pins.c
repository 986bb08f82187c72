#include "process/pins.h"

#include "base/files.h"
#include "base/proc.h"
#include "process/mmap.h"
#include "process/processes.h"

enum { MAX_FILE_IN_MEMORY = 16 << 20, MAX_ALL_IN_MEMORY = 128 << 20 };

struct pin {
    struct fg_dso *dso;
    struct fg_root *root; /* where its debug files are searched for; NULL for fgraph's own */
    uint64_t bytes_in_memory;
    uint64_t time; /* when it was last mapped */
};

static int directory_of(const struct fg_root *root)
{
    return root ? root->directory : AT_FDCWD;
}

static bool try_path(struct fg_pins *pins, struct fg_dso *dso, const struct fg_root *root)
{
    return fg_dso_try_file(pins->dsos, dso, fg_open_regular(directory_of(root), dso->path),
                           directory_of(root));
}

/* Each candidate is checked against the recorded identity, so none can be a wrong file. */
static bool open_file(struct fg_pins *pins, int32_t pid, const struct fg_mapping *mapping,
                      struct fg_root **root)
{
    struct fg_dso *dso = mapping->dso;
    *root = fg_roots_get(&pins->roots, pid);
    if (fg_dso_try_file(pins->dsos, dso, fg_proc_open_mapping(pid, mapping->start, mapping->end),
                        directory_of(*root)) ||
        try_path(pins, dso, *root) ||
        fg_dso_try_file(pins->dsos, dso, fg_open_formatted(AT_FDCWD, "/proc/%d/exe", pid),
                        directory_of(*root)))
        return true;
    /* A short-lived process is gone by now, but others in its container may have been seen. */
    for (size_t i = 0; i < pins->roots.count; i++) {
        if (try_path(pins, dso, *root = pins->roots.items[i]))
            return true;
    }
    return false;
}

static void pin_file(struct fg_pins *pins, int32_t pid, const struct fg_mapping *mapping)
{
    struct fg_dso *dso = mapping->dso;
    struct fg_root *root;
    bool is_open = open_file(pins, pid, mapping, &root);
    dso->diagnostic = !is_open && fg_out_of_descriptors() ? FG_OUT_OF_DESCRIPTORS : NULL;
    if (!is_open)
        return;
    struct pin *pin = fg_map_at(&pins->pins, dso->index)->pointer = FG_NEW(struct pin, 1);
    *pin = (struct pin){.dso = dso, .root = root};
    if (root)
        root->users++;
    if (pins->bytes_in_memory <= MAX_ALL_IN_MEMORY && fg_memory_has_room(4 * MAX_FILE_IN_MEMORY))
        pin->bytes_in_memory = fg_binary_keep_in_memory(dso->binary, MAX_FILE_IN_MEMORY);
    pins->bytes_in_memory += pin->bytes_in_memory;
}

void fg_pins_add(struct fg_pins *pins, const struct fg_event *event)
{
    if (event->mmap.in_kernel)
        return;
    struct fg_mapping mapping = fg_mmap_resolve(&event->mmap, pins->dsos);
    if (!mapping.dso || mapping.dso->kind != FG_DSO_FILE)
        return;
    if (!mapping.dso->binary)
        pin_file(pins, event->pid, &mapping);
    union fg_value *pin = fg_map_find(&pins->pins, mapping.dso->index);
    if (pin)
        ((struct pin *)pin->pointer)->time = event->time;
}

static void unpin(struct fg_pins *pins, const struct pin *pin)
{
    fg_binary_free(pin->dso->binary);
    pin->dso->binary = NULL;
    pins->bytes_in_memory -= pin->bytes_in_memory;
    if (pin->root)
        pin->root->users--;
}

/* A file that the unwinder or the symbolizer needs stays open to the end, and leaves the list. */
static void sweep(struct fg_pins *pins, uint64_t now)
{
    for (size_t i = pins->pins.entries.count; i--;) {
        const struct pin *pin = pins->pins.entries.items[i].value.pointer;
        const struct fg_dso *dso = pin->dso;
        bool is_needed = dso->was_searched_for || dso->raw_ids.entries.count;
        if (!is_needed && (dso->mappings || pin->time + FG_REAP_DELAY > now))
            continue;
        if (!is_needed)
            unpin(pins, pin);
        free(fg_map_remove(&pins->pins, dso->index).pointer);
    }
    pins->last_sweep = now;
}

static void take_event(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_pins *pins = (struct fg_pins *)sink;
    if (event->kind != FG_EVENT_MMAP)
        return;
    if (!pins->keeps_all && event->time > pins->last_sweep + FG_SECOND)
        sweep(pins, event->time);
    fg_pins_add(pins, event);
}

void fg_pins_init(struct fg_pins *pins, struct fg_dsos *dsos)
{
    static const struct fg_sink_ops ops = {.take = take_event};
    *pins = (struct fg_pins){.sink = {&ops}, .dsos = dsos};
}

void fg_pins_free(struct fg_pins *pins)
{
    for (size_t i = 0; i < pins->pins.entries.count; i++)
        free(pins->pins.entries.items[i].value.pointer);
    fg_map_free(&pins->pins);
    fg_roots_free(&pins->roots);
}
