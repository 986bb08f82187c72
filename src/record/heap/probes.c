#include "record/heap/probes.h"

#include "record/heap/allocators.h"
#include "record/perf_events/syscall.h"
#include "record/probes/instructions.h"
#include "symbol/elf_symbols.h"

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

static bool define(struct fg_probes *probes, struct fg_plan *plan, enum fg_probe_kind kind,
                   struct fg_probe_site site, const char *fields, struct fg_error *error)
{
    bool is_return = kind == FG_PROBE_RETURN || kind == FG_PROBE_STORED;
    char *all_fields = fg_format("top=%%sp:u64 %s", fields);
    bool is_done = fg_define_uprobe(&plan->probes, &plan->tracefs, kind_names[kind], site,
                                    is_return, all_fields, error);
    free(all_fields);
    probes->is_defined[kind] |= is_done;
    return is_done;
}

static bool probe_function(void *context, size_t index, struct fg_probe_site site,
                           struct fg_error *error)
{
    struct fg_probes *probes = context;
    struct fg_plan *plan = probes->plan;
    const struct function *function = &functions[index];
    if (function->last_probe == FG_PROBE_FREE)
        return !probes->tracks_frees || define(probes, plan, FG_PROBE_FREE, fg_cheapest_entry(site),
                                               "old=" FIRST ":u64", error);
    /* A return probe must be on the first instruction, so the entry's probe shares that trap. */
    char *fields = fg_format("count=%s:u64 size=%s:u64 old=%s:u64 result=%s:u64", function->count,
                             function->size, function->old, function->result);
    bool is_done =
        define(probes, plan, FG_PROBE_ENTER, site, fields, error) &&
        define(probes, plan, function->last_probe, site,
               function->last_probe == FG_PROBE_STORED ? "value=$retval:u32" : "value=$retval:u64",
               error);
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

static bool visit_file(struct fg_probes *probes, struct fg_binary *binary, const char *const *names,
                       fg_allocator_visitor *visit, void *context, struct fg_error *error)
{
    struct fg_ranges symbols = {0};
    struct fg_probe_sites visited = {0};
    fg_elf_add_symbols(&symbols, fg_binary_file(binary));
    bool ok = true, is_allocator = find_symbol(&symbols, "malloc");
    for (size_t i = 0; ok && is_allocator && names[i]; i++) {
        const struct fg_range *symbol = find_symbol(&symbols, names[i]);
        struct fg_probe_site site = {.binary = binary};
        size_t count = visited.count;
        if (symbol && fg_binary_offset(binary, symbol->start, &site.offset))
            fg_probe_sites_add(&visited, site);
        ok = visited.count == count || visit(context, i, site, error);
    }
    if (is_allocator)
        fg_vector_push(&probes->files, fg_binary_file(binary)->id);
    free(visited.items);
    free(symbols.items);
    return ok;
}

bool fg_visit_allocators(struct fg_probes *probes, struct fg_plan *plan, const char *const *names,
                         fg_allocator_visitor *visit, void *context, struct fg_error *error)
{
    fg_list_allocators(plan->options, &plan->files);
    for (size_t i = 0; i < plan->files.binaries.count; i++) {
        if (!visit_file(probes, plan->files.binaries.items[i], names, visit, context, error)) {
            fg_error_locate(error, "--alloc");
            return false;
        }
    }
    return probes->files.count ||
           fg_fail(error, "the process has no function named malloc to probe; use "
                          "-e page-faults to see which code touches new memory");
}

static bool was_missed(const struct fg_probes *probes, const struct fg_elf_file *file)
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

void fg_probes_note_missed(const struct fg_probes *probes, const struct fg_dsos *dsos,
                           struct fg_profile *description)
{
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *dso = dsos->list.items[i];
        if (dso->binary && was_missed(probes, fg_binary_file(dso->binary))) {
            fg_profile_note(description, FG_WARNING,
                            "%s has a malloc of its own, which was not probed; give its program "
                            "as the command itself, or with -p",
                            dso->path);
            return;
        }
    }
}

bool fg_probes_add(struct fg_probes *probes, struct fg_plan *plan, struct fg_error *error)
{
    probes->tracks_frees = plan->options->allocations == FG_LIVE_ALLOCATIONS;
    probes->plan = plan;
    const char *names[FG_COUNT(functions) + 1] = {0};
    for (size_t i = 0; i < FG_COUNT(functions); i++)
        names[i] = functions[i].name;
    bool ok = fg_tracefs_open(&plan->tracefs, error) &&
              fg_visit_allocators(probes, plan, names, probe_function, probes, error);
    for (size_t kind = 0; ok && kind < FG_PROBE_KINDS; kind++) {
        uint64_t id;
        if (!probes->is_defined[kind] ||
            !(ok = fg_find_defined_probe(&plan->probes, &plan->tracefs, kind_names[kind], &id,
                                         error)))
            continue;
        struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_TRACEPOINT, id);
        attr.exclude_kernel = false;
        attr.sample_period = 1;
        /* The address that posix_memalign stores is usually found in the stack copy. */
        if (kind == FG_PROBE_ENTER || (kind == FG_PROBE_STORED && probes->tracks_frees))
            attr.sample_type = PERF_SAMPLE_CALLCHAIN;
        struct fg_evsel *evsel = fg_evlist_add(&plan->evlist, &attr);
        fg_evsel_rename(evsel, FG_TEXT("a probe on malloc"));
        probes->evsels[kind] = evsel;
    }
    return ok;
}

void fg_probes_free(struct fg_probes *probes)
{
    free(probes->files.items);
}
