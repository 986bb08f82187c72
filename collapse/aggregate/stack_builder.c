#include "collapse/aggregate/stack_builder.h"

#include "profile/rewrite.h"

#define GOLDEN_RATIO 0x9e3779b97f4a7c15 /* the multiplier of Fibonacci hashing */

enum { FRAME_CACHE_BITS = 15, PATH_COUNT = 64 };

/* A raw frame, and the id of its frame or of the stack that it ends. It matches nothing without a
 * DSO. */
struct entry {
    const struct fg_dso *dso;
    uint64_t offset;
    uint32_t id;
};

/* The last stack of a thread, from the root. */
struct path {
    fg_stack_id base;
    FG_VECTOR(struct entry) entries;
};

/* Both are direct-mapped. */
struct fg_stack_caches {
    struct entry frames[1 << FRAME_CACHE_BITS]; /* by offset */
    struct path paths[PATH_COUNT];              /* by tid */
};

void fg_stack_builder_free(struct fg_stack_builder *builder)
{
    for (size_t i = 0; builder->caches && i < PATH_COUNT; i++)
        free(builder->caches->paths[i].entries.items);
    free(builder->caches);
    free(builder->frames.items);
}

static bool matches(const struct entry *entry, const struct fg_raw_frame *raw)
{
    return entry->offset == raw->offset && entry->dso == raw->dso && raw->dso;
}

static fg_frame_id intern_frame(struct fg_stack_builder *builder, const struct fg_raw_frame *raw,
                                uint64_t time)
{
    fg_raw_id id = fg_symbolizer_add(builder->symbolizer, raw, time);
    fg_vector_extend(&builder->frames, (size_t)id + 1);
    fg_frame_id *frame = &builder->frames.items[id];
    if (!*frame)
        *frame = fg_frames_intern(
            &builder->profile->frames,
            (struct fg_frame){
                .raw = id, .kind = raw->kind == FG_RAW_KERNEL ? FG_KIND_KERNEL : FG_KIND_NATIVE});
    return *frame;
}

/* A frame whose code may be replaced is looked up every time. */
static struct entry find_frame(struct fg_stack_builder *builder, const struct fg_raw_frame *raw,
                               uint64_t time)
{
    struct entry *cached =
        &builder->caches->frames[raw->offset * GOLDEN_RATIO >> (64 - FRAME_CACHE_BITS)];
    if (!matches(cached, raw))
        *cached = (struct entry){.dso = fg_raw_frame_varies(raw) ? NULL : raw->dso,
                                 .offset = raw->offset,
                                 .id = intern_frame(builder, raw, time)};
    return *cached;
}

/* A thread's samples mostly share their callers with the one before. All other frames are found
 * before any of their stacks, so that those cache misses overlap. */
fg_stack_id fg_stack_builder_add(struct fg_stack_builder *builder, fg_stack_id base,
                                 const struct fg_event *sample)
{
    if (!builder->caches)
        builder->caches = FG_NEW(struct fg_stack_caches, 1);
    const struct fg_raw_frame *frames = sample->stack.frames;
    struct path *path = &builder->caches->paths[(uint32_t)sample->tid % PATH_COUNT];
    size_t count = sample->stack.count, shared = 0;
    size_t known = path->base == base ? FG_MIN(path->entries.count, count) : 0;
    fg_vector_reserve(&path->entries, count);
    struct entry *entries = path->entries.items;
    path->entries.count = count;
    path->base = base;

    fg_stack_id stack = base;
    while (shared < known && matches(&entries[shared], &frames[count - 1 - shared]))
        stack = entries[shared++].id;
    for (size_t i = shared; i < count; i++)
        entries[i] = find_frame(builder, &frames[count - 1 - i], sample->time);
    for (size_t i = shared; i < count; i++)
        stack = entries[i].id = fg_stacks_child(&builder->profile->stacks, stack, entries[i].id);
    return stack;
}

/* The frames that each frame of the builder's profile becomes. Those of frame `id` are
 * list.items[starts[id]] up to list.items[starts[id + 1]]. */
struct expansion {
    size_t *starts;
    struct fg_frame_list list;
};

/* Symbolized frames keep the flags of the raw one. A waker's run from the leaf to the root. */
static void restore_traits(struct fg_frames *frames, struct fg_frame raw, fg_frame_id *list,
                           size_t count)
{
    bool is_waker = raw.kind == FG_KIND_WAKER;
    for (size_t i = 0; i < count && (raw.flags || is_waker); i++) {
        struct fg_frame frame = fg_frames_get(frames, list[i]);
        frame.flags |= raw.flags;
        frame.kind = is_waker ? FG_KIND_WAKER : frame.kind;
        list[i] = fg_frames_intern(frames, frame);
    }
    for (size_t i = 0; is_waker && i < count / 2; i++) {
        fg_frame_id outer = list[i];
        list[i] = list[count - 1 - i];
        list[count - 1 - i] = outer;
    }
}

/* Where one function is annotated, the positions of all others would only multiply the stacks. A
 * name may lack its file, as "fib" does of "fib (app.py)". */
static enum fg_grain grain_at(const struct fg_locations *chain, const struct fg_frames *frames,
                              const struct fg_symbol_options *options)
{
    bool is_wanted = !options->annotated;
    for (size_t i = 0; !is_wanted && i < chain->count; i++)
        is_wanted =
            fg_text_starts(fg_frames_name(frames, chain->items[i].function), options->annotated);
    return is_wanted ? fg_grain_of(options) : FG_GRAIN_FUNCTION;
}

static void expand_frames(struct expansion *expansion, const struct fg_stack_builder *builder,
                          struct fg_profile *symbolized)
{
    const struct fg_frames *frames = &builder->profile->frames;
    const struct fg_symbol_options *options = builder->symbolizer->dsos->options;
    struct fg_frame_builder frame_builder = {.frames = &symbolized->frames, .options = options};
    struct fg_frame_list *list = &expansion->list;
    struct fg_locations locations = {0};
    expansion->starts = FG_NEW(size_t, frames->rows.count + 1);
    fg_vector_reserve(list, frames->rows.count + 1);
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        struct fg_frame frame = fg_frames_get(frames, id);
        size_t start = list->count;
        if (frame.raw) {
            locations.count = 0;
            fg_location_id location =
                fg_symbolizer_locate(builder->symbolizer, frame.raw, &frame_builder, &locations);
            fg_locations_list_frames(&locations, location,
                                     grain_at(&locations, &symbolized->frames, options),
                                     &symbolized->frames, list);
            restore_traits(&symbolized->frames, frame, list->items + start, list->count - start);
        } else {
            fg_vector_push(list, fg_frames_import(&symbolized->frames, frames, id));
        }
        expansion->starts[id + 1] = list->count;
    }
    free(locations.items);
    fg_frame_builder_free(&frame_builder);
}

fg_stack_id *fg_stack_builder_symbolize(const struct fg_stack_builder *builder,
                                        struct fg_profile *symbolized)
{
    const struct fg_profile *raw = builder->profile;
    struct expansion expansion = {0};
    expand_frames(&expansion, builder, symbolized);
    fg_stack_id *targets = FG_NEW(fg_stack_id, fg_profile_stack_count(raw));
    fg_vector_reserve(&symbolized->stacks.rows, fg_profile_stack_count(raw));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(raw); id++) {
        struct fg_stack row = fg_stacks_get(&raw->stacks, id);
        fg_stack_id stack = targets[row.parent];
        for (size_t i = expansion.starts[row.frame]; i < expansion.starts[row.frame + 1]; i++)
            stack = fg_stacks_child(&symbolized->stacks, stack, expansion.list.items[i]);
        targets[id] = stack;
    }
    fg_profile_remap_counts(symbolized, raw, targets);
    for (size_t i = 0; i < raw->calls.count; i++) {
        struct fg_call call = raw->calls.items[i];
        call.function = expansion.list.items[expansion.starts[call.function]];
        fg_vector_push(&symbolized->calls, call);
    }
    symbolized->origin.bucket = raw->origin.bucket;
    free(expansion.starts);
    free(expansion.list.items);
    return targets;
}
