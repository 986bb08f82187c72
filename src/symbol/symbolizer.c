#include "symbol/symbolizer.h"

#include "base/parallel.h"
#include "symbol/preloader.h"

#include <assert.h>

struct fg_symbolizer_row {
    struct fg_dso *dso;
    uint64_t offset;
    enum fg_raw_kind kind;
    bool is_settled;                /* it was named from a JIT map that is gone */
    uint64_t first_time, last_time; /* of its samples */

    struct fg_symbols symbols; /* in its DSO's arena; without calls until it is looked up */
};

/* Each has its own memory, so that DSOs can be looked up side by side. */
struct fg_sampled_dso {
    struct fg_dso *dso; /* referenced */
    struct fg_arena arena;
    struct fg_symbols scratch;
};

static void free_sampled(struct fg_sampled_dso *sampled)
{
    fg_map_free(&sampled->dso->raw_ids);
    fg_dso_unref(sampled->dso);
    fg_arena_free(&sampled->arena);
    free(sampled->scratch.calls.items);
}

void fg_symbolizer_free(struct fg_symbolizer *symbolizer)
{
    fg_preloader_free(symbolizer->preloader);
    for (size_t i = 0; i < symbolizer->sampled.count; i++)
        free_sampled(&symbolizer->sampled.items[i]);
    free(symbolizer->free_ids.items);
    fg_saved_symbols_free(&symbolizer->saved);
    fg_map_free(&symbolizer->unmapped_ids);
    fg_map_free(&symbolizer->runtime_frames);
    free(symbolizer->rows.items);
    free(symbolizer->sampled.items);
}

static struct fg_sampled_dso *sampled_of(const struct fg_symbolizer *symbolizer,
                                         const struct fg_dso *dso)
{
    return &symbolizer->sampled.items[dso->sampled_index];
}

static struct fg_symbolizer_row *row_of(const struct fg_symbolizer *symbolizer, fg_raw_id id)
{
    assert(id && id <= symbolizer->rows.count);
    return &symbolizer->rows.items[id - 1];
}

/* Returns the JIT function that the process itself had put at the offset at `time`, or NULL. */
static const struct fg_range *find_own_jit_code(const struct fg_symbolizer *symbolizer,
                                                const struct fg_dso *dso, uint64_t offset,
                                                uint64_t time)
{
    const struct fg_jit_map *map = fg_jit_symbols(dso->jit);
    bool has_times = map->has_times && symbolizer->dsos->has_monotonic_times;
    return fg_jit_map_find(map, offset, has_times ? time : UINT64_MAX);
}

/* The same, but it may also be inherited. */
static const struct fg_range *find_jit_code(const struct fg_symbolizer *symbolizer,
                                            const struct fg_dso *dso, uint64_t offset,
                                            uint64_t time)
{
    const struct fg_range *code = NULL;
    for (; dso && !code; dso = dso->jit->parent)
        code = find_own_jit_code(symbolizer, dso, offset, time);
    return code;
}

/* A finished jitdump tells apart the functions that had one address at different times. One that
 * is still being written cannot, and saved symbols have one entry for an address. */
static uint64_t key_of(const struct fg_symbolizer *symbolizer, const struct fg_raw_frame *frame,
                       uint64_t time)
{
    if (!fg_raw_frame_varies(frame) || symbolizer->dsos->is_live || symbolizer->saved.count)
        return frame->offset;
    const struct fg_range *code = find_jit_code(symbolizer, frame->dso, frame->offset, time);
    return code ? ~(uint64_t)(uintptr_t)code : frame->offset;
}

fg_raw_id fg_symbolizer_add(struct fg_symbolizer *symbolizer, const struct fg_raw_frame *frame,
                            uint64_t time)
{
    struct fg_dso *dso = frame->dso;
    if (dso && !dso->raw_ids.entries.count) {
        dso->sampled_index = (uint32_t)symbolizer->sampled.count;
        fg_vector_push(&symbolizer->sampled, (struct fg_sampled_dso){.dso = fg_dso_ref(dso)});
        if (!symbolizer->saved.count)
            fg_preloader_add(symbolizer->preloader, dso);
    }
    uint64_t shown_address = symbolizer->dsos->options->addresses ? frame->offset : 0;
    union fg_value *id =
        dso ? fg_map_at(&dso->raw_ids, key_of(symbolizer, frame, time))
            : fg_map_at(&symbolizer->unmapped_ids, fg_hash_pair(frame->kind, shown_address));
    if (!id->number) {
        id->number = symbolizer->free_ids.count
                         ? symbolizer->free_ids.items[--symbolizer->free_ids.count]
                         : symbolizer->rows.count + 1;
        fg_vector_extend(&symbolizer->rows, id->number);
        *row_of(symbolizer, (fg_raw_id)id->number) =
            (struct fg_symbolizer_row){.dso = dso,
                                       .offset = frame->offset,
                                       .kind = frame->kind,
                                       .first_time = time,
                                       .last_time = UINT64_MAX};
    }
    if (fg_raw_frame_varies(frame))
        row_of(symbolizer, (fg_raw_id)id->number)->last_time = time;
    return (fg_raw_id)id->number;
}

/* Samples from before and after the code was replaced may share a row, which gets both names. The
 * result is a copy, because the map may be read again or freed. */
static struct fg_text jit_name(struct fg_symbolizer *symbolizer,
                               const struct fg_symbolizer_row *row)
{
    struct fg_arena *arena = &sampled_of(symbolizer, row->dso)->arena;
    const struct fg_range *last = find_jit_code(symbolizer, row->dso, row->offset, row->last_time);
    const struct fg_range *first =
        row->dso->jit->has_dump ? find_jit_code(symbolizer, row->dso, row->offset, row->first_time)
                                : NULL;
    if (!last || !first || !strcmp(first->name, last->name))
        return fg_arena_copy(arena, fg_text_of(last ? last->name : ""));
    char *both = fg_format("%s or %s", first->name, last->name);
    struct fg_text copy = fg_arena_copy(arena, fg_text_of(both));
    free(both);
    return copy;
}

static struct fg_text kernel_name(struct fg_kernel *kernel, struct fg_dso *dso, uint64_t offset)
{
    const char *name = dso->kind == FG_DSO_KERNEL
                           ? fg_kernel_name(kernel, offset)
                           : fg_kernel_module_name(kernel, dso->path, dso->module_start, offset);
    dso->diagnostic = kernel->diagnostic;
    return fg_text_of(name ? name : "");
}

static enum fg_detail wanted_detail(const struct fg_symbolizer *symbolizer)
{
    const struct fg_symbol_options *options = symbolizer->dsos->options;
    return symbolizer->skips_dwarf ? FG_DETAIL_FUNCTION
           : fg_grain_of(options)  ? FG_DETAIL_LINES
           : options->no_inline    ? FG_DETAIL_FUNCTION
                                   : FG_DETAIL_INLINES;
}

void fg_symbolizer_preload(struct fg_symbolizer *symbolizer, unsigned threads)
{
    symbolizer->preloader = fg_preloader_new(symbolizer->dsos, wanted_detail(symbolizer), threads);
}

static void look_up_in_binary(struct fg_symbolizer *symbolizer, struct fg_dso *dso, uint64_t offset,
                              enum fg_detail detail, struct fg_symbols *symbols)
{
    struct fg_binary *binary = fg_dso_binary(symbolizer->dsos, dso);
    uint64_t address;
    if (binary && symbolizer->dsos->is_live && fg_binary_has_changed(binary))
        dso->diagnostic = FG_OVERWRITTEN;
    else if (binary && fg_binary_address(binary, offset, &address))
        fg_binary_symbolize(binary, address, detail, symbols);
}

/* Saved symbols lose to the file itself if they lack lines that are needed, or inlined calls, or if
 * they have no name, since debug symbols may have been installed since. They also lose to
 * --kallsyms. */
static bool use_saved(struct fg_symbolizer *symbolizer, const struct fg_symbolizer_row *row,
                      struct fg_symbols *symbols)
{
    const struct fg_symbol_options *options = symbolizer->dsos->options;
    if (!fg_saved_symbols_find(&symbolizer->saved, row->dso->key, row->offset, symbols))
        return false;
    bool needs_lines = options->source_lines || options->positions >= FG_POSITIONS_LINES;
    row->dso->has_saved_lines |= symbols->calls.items[0].file != NULL;
    bool wants_file = (needs_lines && !symbols->calls.items[0].file) ||
                      symbolizer->saved.lacks_inlines || !symbols->calls.items[0].name.length;
    return !(wants_file && fg_dso_binary(symbolizer->dsos, row->dso)) &&
           !(options->kallsyms && row->dso->kind == FG_DSO_KERNEL);
}

static void look_up(struct fg_symbolizer *symbolizer, const struct fg_symbolizer_row *row,
                    enum fg_detail detail, struct fg_symbols *symbols)
{
    struct fg_dso *dso = row->dso;
    if (use_saved(symbolizer, row, symbols))
        return;
    fg_symbols_reset(symbols, FG_TEXT(""));
    struct fg_text *name = &symbols->calls.items[0].name;
    switch (dso->kind) {
    case FG_DSO_FILE:
    case FG_DSO_VDSO:
        look_up_in_binary(symbolizer, dso, row->offset, detail, symbols);
        break;
    case FG_DSO_JIT:
        *name = jit_name(symbolizer, row);
        break;
    case FG_DSO_KERNEL:
    case FG_DSO_MODULE:
        *name = kernel_name(&symbolizer->dsos->kernel, dso, row->offset);
        break;
    case FG_DSO_KSYMBOL:
        *name = fg_text_of(dso->path);
        break;
    case FG_DSO_RUNTIME:
    case FG_DSO_OTHER:
        break;
    }
}

static void store(struct fg_symbolizer_row *row, struct fg_arena *arena,
                  const struct fg_symbols *symbols)
{
    size_t size = symbols->calls.count * sizeof *symbols->calls.items;
    row->symbols = *symbols;
    row->symbols.calls.items = memcpy(fg_arena_allocate(arena, size), symbols->calls.items, size);
}

struct fg_symbols fg_symbolizer_lookup(struct fg_symbolizer *symbolizer, fg_raw_id id)
{
    static struct fg_symbol unknown = {.name = {""}};
    struct fg_symbolizer_row *row = row_of(symbolizer, id);
    if (!row->dso)
        return (struct fg_symbols){.calls = {.items = &unknown, .count = 1}};
    if (!row->symbols.calls.count) {
        struct fg_sampled_dso *sampled = sampled_of(symbolizer, row->dso);
        look_up(symbolizer, row, wanted_detail(symbolizer), &sampled->scratch);
        store(row, &sampled->arena, &sampled->scratch);
    }
    return row->symbols;
}

static fg_raw_id sampled_id(const struct fg_dso *dso, size_t index)
{
    return (fg_raw_id)dso->raw_ids.entries.items[index].value.number;
}

static void look_up_dso(struct fg_symbolizer *symbolizer, struct fg_dso *dso)
{
    if (!symbolizer->saved.count)
        fg_preloader_hand_over(symbolizer->preloader, dso);
    for (size_t i = 0; i < dso->raw_ids.entries.count; i++)
        fg_symbolizer_lookup(symbolizer, sampled_id(dso, i));
}

/* Each file is a task of its own. The other DSOs share the kernel's table or a parent's JIT map, so
 * they are all in the first. */
static void look_up_task(void *context, size_t task)
{
    struct fg_symbolizer *symbolizer = context;
    const struct fg_sampled_dso *sampled = symbolizer->sampled.items;
    if (task && sampled[task - 1].dso->kind == FG_DSO_FILE)
        look_up_dso(symbolizer, sampled[task - 1].dso);
    for (size_t i = 0; !task && i < symbolizer->sampled.count; i++) {
        if (sampled[i].dso->kind != FG_DSO_FILE)
            look_up_dso(symbolizer, sampled[i].dso);
    }
}

void fg_symbolizer_lookup_all(struct fg_symbolizer *symbolizer, unsigned jobs)
{
    fg_parallel_run(jobs, symbolizer->sampled.count + 1, look_up_task, symbolizer);
}

static void define(struct fg_symbolizer *symbolizer, fg_raw_id id, const struct fg_symbols *symbols)
{
    struct fg_symbolizer_row *row = row_of(symbolizer, id);
    struct fg_arena *arena = &sampled_of(symbolizer, row->dso)->arena;
    store(row, arena, symbols);
    for (size_t i = 0; i < symbols->calls.count; i++) {
        struct fg_symbol *symbol = &row->symbols.calls.items[i];
        symbol->name = fg_arena_copy(arena, symbol->name);
        if (symbol->file)
            symbol->file = fg_arena_copy(arena, fg_text_of(symbol->file)).data;
    }
}

uint32_t fg_symbolizer_intern(struct fg_symbolizer *symbolizer, const struct fg_symbols *symbols)
{
    assert(symbols->calls.count);
    uint64_t hash = 0;
    for (size_t i = 0; i < symbols->calls.count; i++) {
        const struct fg_symbol *symbol = &symbols->calls.items[i];
        hash = fg_hash_pair(hash + symbol->line, fg_hash_text(symbol->name));
        hash = fg_hash_pair(hash, symbol->file ? fg_hash_text(fg_text_of(symbol->file)) : 0);
    }
    union fg_value *number = fg_map_at(&symbolizer->runtime_frames, hash);
    if (!number->number) {
        number->number = symbolizer->runtime_frames.entries.count;
        struct fg_raw_frame frame = fg_runtime_raw_frame(symbolizer->dsos, number->number);
        define(symbolizer, fg_symbolizer_add(symbolizer, &frame, 0), symbols);
    }
    return (uint32_t)number->number;
}

fg_location_id fg_symbolizer_locate(struct fg_symbolizer *symbolizer, fg_raw_id id,
                                    struct fg_frame_builder *builder,
                                    struct fg_locations *locations)
{
    const struct fg_symbolizer_row *row = row_of(symbolizer, id);
    if (row->kind == FG_RAW_TRUNCATED || row->kind == FG_RAW_UNSAMPLED)
        return fg_locations_add(
            locations,
            (struct fg_location){
                .function = fg_frames_add_spelled(
                    builder->frames,
                    fg_text_of(row->kind == FG_RAW_TRUNCATED ? FG_TRUNCATED : FG_UNSAMPLED)),
                .inlined_into = FG_NO_LOCATION});
    struct fg_symbols symbols = fg_symbolizer_lookup(symbolizer, id);
    if (row->kind == FG_RAW_RUNTIME)
        return fg_frame_builder_locate_runtime(builder, &symbols, locations);
    const struct fg_dso *dso = row->dso;
    struct fg_text module = fg_text_of(!dso                          ? ""
                                       : dso->kind == FG_DSO_KSYMBOL ? "[bpf]"
                                                                     : dso->path);
    enum fg_kind kind = row->kind == FG_RAW_KERNEL ? FG_KIND_KERNEL : fg_module_kind(module);
    return fg_frame_builder_locate(builder, &symbols, module, kind, row->offset, locations);
}

/* Reads what has been written since, and forgets the results that this changes. */
static void refresh_jit(struct fg_symbolizer *symbolizer, struct fg_dso *dso)
{
    for (const struct fg_dso *owner = dso; owner; owner = owner->jit->parent)
        fg_jit_refresh(owner->jit);
    for (size_t i = 0; i < dso->raw_ids.entries.count; i++) {
        struct fg_symbolizer_row *row = row_of(symbolizer, sampled_id(dso, i));
        if (row->is_settled || !row->symbols.calls.count)
            continue;
        const struct fg_range *code = find_jit_code(symbolizer, dso, row->offset, row->last_time);
        if (code && !fg_text_ends(row->symbols.calls.items[0].name, code->name))
            row->symbols.calls.count = 0;
    }
}

void fg_symbolizer_refresh(struct fg_symbolizer *symbolizer)
{
    for (size_t i = 0; i < symbolizer->sampled.count; i++) {
        if (symbolizer->sampled.items[i].dso->jit)
            refresh_jit(symbolizer, symbolizer->sampled.items[i].dso);
    }
}

/* Inherited code waits for a snapshot, because the parent may write its map only as it exits. */
void fg_symbolizer_retire_jit(struct fg_symbolizer *symbolizer, struct fg_dso *dso)
{
    struct fg_jit *jit = dso->jit;
    fg_jit_refresh(jit);
    for (size_t i = 0; i < dso->raw_ids.entries.count; i++) {
        struct fg_symbolizer_row *row = row_of(symbolizer, sampled_id(dso, i));
        row->is_settled = find_own_jit_code(symbolizer, dso, row->offset, row->last_time);
        if (row->is_settled) {
            row->symbols.calls.count = 0;
            fg_symbolizer_lookup(symbolizer, sampled_id(dso, i));
        }
    }
    if (jit->children)
        fg_jit_symbols(jit);
    else
        fg_jit_map_free(&jit->symbols);
    fg_jit_close(jit);
}

void fg_symbolizer_sweep(struct fg_symbolizer *symbolizer, uint64_t before)
{
    for (size_t i = symbolizer->sampled.count; i--;) {
        struct fg_sampled_dso sampled = symbolizer->sampled.items[i];
        if (!fg_dso_is_disused(sampled.dso, before))
            continue;
        for (size_t k = 0; k < sampled.dso->raw_ids.entries.count; k++)
            fg_vector_push(&symbolizer->free_ids, sampled_id(sampled.dso, k));
        symbolizer->sampled.items[i] = symbolizer->sampled.items[--symbolizer->sampled.count];
        symbolizer->sampled.items[i].dso->sampled_index = (uint32_t)i;
        free_sampled(&sampled);
    }
}

void fg_symbolizer_save(struct fg_symbolizer *symbolizer, fg_raw_id id,
                        struct fg_saved_symbols *saved)
{
    const struct fg_symbolizer_row *row = row_of(symbolizer, id);
    struct fg_symbols symbols = fg_symbolizer_lookup(symbolizer, id);
    if (row->dso)
        fg_saved_symbols_add(saved, row->dso->key, row->offset, &symbols);
}

bool fg_symbolizer_save_quickly(struct fg_symbolizer *symbolizer, fg_raw_id id,
                                struct fg_saved_symbols *saved)
{
    const struct fg_symbolizer_row *row = row_of(symbolizer, id);
    if (row->dso && row->dso->kind == FG_DSO_JIT && !row->is_settled &&
        !find_jit_code(symbolizer, row->dso, row->offset, row->last_time))
        return false;
    if (!row->dso || row->symbols.calls.count) {
        fg_symbolizer_save(symbolizer, id, saved);
        return true;
    }
    struct fg_symbols *scratch = &sampled_of(symbolizer, row->dso)->scratch;
    look_up(symbolizer, row, FG_DETAIL_FUNCTION, scratch);
    fg_saved_symbols_add(saved, row->dso->key, row->offset, scratch);
    return true;
}

struct fg_dso *fg_symbolizer_sampled_dso(const struct fg_symbolizer *symbolizer, size_t index)
{
    return symbolizer->sampled.items[index].dso;
}
