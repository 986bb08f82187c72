#include "process/pins.h"

#include "base/files.h"
#include "process/loaded_image.h"
#include "process/mapped_file.h"
#include "process/mmap.h"
#include "process/processes.h"
#include "symbol/advice.h"

#define ONLY_EXPORTS "its file is gone, and memory has only the names that it exports, so "

enum { MAX_FILE_IN_MEMORY = 16 << 20, MAX_ALL_IN_MEMORY = 128 << 20 };

struct pin {
    struct fg_dso *dso;
    struct fg_root *root; /* where its debug files are searched for; NULL for fgraph's own */
    uint64_t bytes_in_memory;
    uint64_t time; /* when it was last mapped */
};

struct attempt {
    struct fg_dsos *dsos;
    struct fg_dso *dso;
    struct fg_root *root;
};

/* Each candidate is checked against the recorded identity, so none can be a wrong file. */
static bool try_file(void *context, int descriptor, struct fg_root *root)
{
    struct attempt *attempt = context;
    attempt->root = root;
    return fg_dso_try_file(attempt->dsos, attempt->dso, descriptor, fg_root_directory(root));
}

/* Memory shows what a file holds now, so it is no source for one that has been overwritten. */
static bool try_memory(struct attempt *attempt, struct fg_roots *roots, int32_t pid,
                       const struct fg_mmap *mmap)
{
    uint32_t stamp = fg_identity_stamp(&mmap->identity);
    struct fg_elf_file file;
    if ((stamp && stamp != FG_STAMP_IN_MEMORY) || !fg_open_loaded_image(&file, pid, mmap))
        return false;
    attempt->root = fg_roots_get(roots, pid);
    fg_dso_adopt(attempt->dsos, attempt->dso, &file, fg_root_directory(attempt->root));
    attempt->dso->diagnostic =
        fg_advice_by_user(ONLY_EXPORTS "keep the file, or give fgraph CAP_SYS_ADMIN",
                          ONLY_EXPORTS "keep the file, or record as root");
    return true;
}

static bool open_file(struct attempt *attempt, struct fg_roots *roots, int32_t pid,
                      const struct fg_mmap *mmap)
{
    if (fg_find_mapped_file(roots, pid, mmap, try_file, attempt))
        return true;
    attempt->dso->diagnostic = fg_out_of_descriptors() ? FG_OUT_OF_DESCRIPTORS : NULL;
    return !attempt->dso->diagnostic && try_memory(attempt, roots, pid, mmap);
}

static void pin_file(struct fg_pins *pins, struct fg_dso *dso, int32_t pid,
                     const struct fg_mmap *mmap)
{
    struct attempt attempt = {.dsos = pins->dsos, .dso = dso};
    if (!open_file(&attempt, &pins->roots, pid, mmap))
        return;
    struct pin *pin = fg_map_at(&pins->pins, dso->index)->pointer = FG_NEW(struct pin, 1);
    *pin = (struct pin){.dso = dso, .root = attempt.root};
    if (pin->root)
        pin->root->users++;
    if (pins->bytes_in_memory <= MAX_ALL_IN_MEMORY && fg_memory_has_room(4 * MAX_FILE_IN_MEMORY))
        pin->bytes_in_memory = fg_binary_keep_in_memory(dso->binary, MAX_FILE_IN_MEMORY);
    pins->bytes_in_memory += pin->bytes_in_memory;
}

static void pin_mapping(struct fg_pins *pins, const struct fg_event *event)
{
    if (event->mmap.in_kernel)
        return;
    struct fg_mapping mapping = fg_mmap_resolve(&event->mmap, pins->dsos);
    if (!mapping.dso || mapping.dso->kind != FG_DSO_FILE)
        return;
    if (!mapping.dso->binary)
        pin_file(pins, mapping.dso, event->pid, &event->mmap);
    union fg_value *pin = fg_map_find(&pins->pins, mapping.dso->index);
    if (pin)
        ((struct pin *)pin->pointer)->time = event->time;
}

void fg_pins_add(struct fg_pins *pins, const struct fg_event *event)
{
    struct fg_event corrected = *event;
    corrected.mmap = fg_backing_look_ahead(&pins->backing, event);
    pin_mapping(pins, &corrected);
}

static void unpin(struct fg_pins *pins, const struct pin *pin)
{
    fg_binary_free(pin->dso->binary);
    pin->dso->binary = NULL;
    pin->dso->was_searched_for = false;
    pin->dso->last_sampled = 0;
    pins->bytes_in_memory -= pin->bytes_in_memory;
    if (pin->root)
        pin->root->users--;
}

static bool was_used(const struct fg_dso *dso)
{
    return dso->was_searched_for || dso->raw_ids.entries.count || dso->last_sampled;
}

/* `unwinder` is NULL to keep the files that were used. */
static void sweep(struct fg_pins *pins, uint64_t now, uint64_t before, struct fg_unwinder *unwinder)
{
    for (size_t i = pins->pins.entries.count; i-- && !pins->keeps_all;) {
        const struct pin *pin = pins->pins.entries.items[i].value.pointer;
        struct fg_dso *dso = pin->dso;
        if (dso->mappings || pin->time + FG_REAP_DELAY > now ||
            (unwinder ? !fg_dso_is_disused(dso, before) : was_used(dso)))
            continue;
        if (unwinder)
            fg_unwinder_forget(unwinder, dso);
        unpin(pins, pin);
        free(fg_map_remove(&pins->pins, dso->index).pointer);
    }
    pins->last_sweep = now;
}

void fg_pins_sweep(struct fg_pins *pins, uint64_t before, struct fg_unwinder *unwinder)
{
    sweep(pins, fg_now(), before, unwinder);
}

static void take_event(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_pins *pins = (struct fg_pins *)sink;
    if (event->kind != FG_EVENT_MMAP)
        return;
    if (event->time > pins->last_sweep + FG_SECOND)
        sweep(pins, event->time, 0, NULL);
    pin_mapping(pins, event);
}

void fg_pins_init(struct fg_pins *pins, struct fg_dsos *dsos)
{
    static const struct fg_sink_ops ops = {.take = take_event};
    *pins = (struct fg_pins){
        .sink = {&ops}, .dsos = dsos, .backing = {.dsos = dsos, .roots = &pins->roots}};
}

void fg_pins_free(struct fg_pins *pins)
{
    for (size_t i = 0; i < pins->pins.entries.count; i++)
        free(pins->pins.entries.items[i].value.pointer);
    fg_map_free(&pins->pins);
    fg_backing_free(&pins->backing);
    fg_roots_free(&pins->roots);
}
