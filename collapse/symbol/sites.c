#include "collapse/symbol/sites.h"

#include "profile/rewrite.h"
#include "symbol/unnamed.h"

/* A placeholder frame has this module, and its index among the pending sites as its name. */
#define PENDING "(pending)"

struct fg_pending_site {
    struct fg_dso *dso;
    uint64_t place;
    uint64_t first_time, last_time; /* of its samples, where code comes and goes */
    uint64_t site;                  /* its placeholder, until it is named */
};

void fg_sites_init(struct fg_sites *sites, struct fg_dsos *dsos, struct fg_profile *profile)
{
    *sites =
        (struct fg_sites){dsos, profile, {.frames = &profile->frames, .options = dsos->options}};
}

void fg_sites_free(struct fg_sites *sites)
{
    fg_frame_builder_free(&sites->builder);
    fg_saved_names_free(&sites->saved);
    fg_map_free(&sites->unmapped[0]);
    fg_map_free(&sites->unmapped[1]);
    free(sites->frames.items);
    free(sites->location.calls.items);
    free(sites->pending.items);
}

static fg_frame_id finish_frame(struct fg_frame_builder *builder, fg_frame_id id,
                                const struct fg_symbol *call, bool is_inlined)
{
    struct fg_frame frame = fg_frames_get(builder->frames, id);
    if (is_inlined) {
        frame.kind = FG_KIND_INLINED;
        id = fg_frames_intern(builder->frames, frame);
    }
    return call->file && call->line
               ? fg_frame_builder_locate_line(builder, id, fg_text_of(call->file), call->line)
               : id;
}

void fg_name_location(struct fg_frame_builder *builder, const struct fg_symbols *location,
                      struct fg_text module, enum fg_kind kind, uint64_t place,
                      struct fg_frame_list *list)
{
    for (size_t i = 0; i < (builder->options->no_inline ? 1 : location->calls.count); i++) {
        const struct fg_symbol *call = &location->calls.items[i];
        if (call->symbol.length)
            fg_frame_builder_add(builder, call->symbol, module, kind, list);
        else if (location->function_start)
            fg_vector_push(
                list, fg_frame_builder_unnamed_function(builder, module, location->function_start));
        else
            fg_vector_push(list, fg_frame_builder_unnamed(builder, module, kind, place));
        fg_vector_last(list) = finish_frame(builder, fg_vector_last(list), call, i > 0);
    }
}

/* A site is where its frames start in the list, in the high half, and how many they are. */
static uint64_t site_from(const struct fg_sites *sites, size_t first)
{
    return (uint64_t)first << 32 | (sites->frames.count - first);
}

/* Samples from before and after code was replaced share a placeholder, which gets both names. */
static void add_earlier_name(struct fg_sites *sites, const struct fg_pending_site *site)
{
    struct fg_text *name = &sites->location.calls.items[0].symbol;
    const struct fg_range *earlier =
        site->dso->has_dump ? fg_jit_find(&site->dso->jit, site->place, site->first_time) : NULL;
    if (!earlier || !site->dso->jit.has_times || fg_text_is(*name, earlier->name))
        return;
    char *both = fg_format("%s or %.*s", earlier->name, FG_PRINTED(*name));
    *name = fg_arena_copy(&site->dso->jit.names, fg_text_of(both));
    free(both);
}

static void describe(struct fg_sites *sites, const struct fg_pending_site *site)
{
    const struct fg_symbol_options *options = sites->dsos->options;
    struct fg_dso *dso = site->dso;
    /* The file itself has the lines, and debug symbols may have been installed since. */
    if (fg_saved_names_find(&sites->saved, dso, site->place, &sites->location) &&
        !((options->source_lines || !sites->location.calls.items[0].symbol.length) &&
          fg_dso_binary(sites->dsos, dso)) &&
        !(options->kallsyms && dso->kind == FG_DSO_KERNEL))
        return;
    enum fg_detail detail = options->source_lines ? FG_DETAIL_LINES
                            : options->no_inline  ? FG_DETAIL_FUNCTION
                                                  : FG_DETAIL_INLINES;
    fg_dso_describe(sites->dsos, dso, site->place, site->last_time, detail, &sites->location);
    add_earlier_name(sites, site);
    if (sites->saves)
        fg_saved_names_add(&sites->saved, dso, site->place, &sites->location);
}

static uint64_t name_site(struct fg_sites *sites, const struct fg_pending_site *site)
{
    describe(sites, site);
    const struct fg_dso *dso = site->dso;
    struct fg_text module = fg_text_of(dso->kind == FG_DSO_KERNEL_FUNCTION ? "[bpf]" : dso->path);
    size_t first = sites->frames.count;
    enum fg_kind kind = dso->kind >= FG_DSO_KERNEL && dso->kind != FG_DSO_OTHER
                            ? FG_KIND_KERNEL
                            : fg_module_kind(module);
    fg_name_location(&sites->builder, &sites->location, module, kind, site->place, &sites->frames);
    return site_from(sites, first);
}

static uint64_t put_off(struct fg_sites *sites, struct fg_pending_site site)
{
    union fg_value *known = fg_map_at(&site.dso->sites, site.place);
    if (!known->number) {
        char *index = fg_format("%zu", sites->pending.count);
        fg_vector_push(&sites->frames, fg_frames_add(sites->builder.frames, fg_text_of(index),
                                                     FG_TEXT(PENDING), FG_KIND_NATIVE, 0));
        free(index);
        site.site = site_from(sites, sites->frames.count - 1);
        fg_vector_push(&sites->pending, site);
        known->number = sites->pending.count;
    }
    sites->vary |= site.dso->has_dump;
    sites->pending.items[known->number - 1].last_time =
        site.dso->has_dump ? site.last_time : UINT64_MAX;
    return sites->pending.items[known->number - 1].site;
}

static uint64_t mapped_site(struct fg_sites *sites, struct fg_dso *dso, uint64_t place,
                            bool in_kernel, uint64_t time)
{
    struct fg_pending_site unnamed = {dso, place, time, time};
    if (sites->dsos->is_live && !in_kernel)
        return put_off(sites, unnamed);
    uint64_t key = place;
    if (dso->has_dump && !sites->saved.count && fg_dso_jit(sites->dsos, dso)->has_times) {
        const struct fg_range *code = fg_jit_find(&dso->jit, place, time);
        key = code ? ~code->value : place;
        sites->vary = true;
    }
    union fg_value *site = fg_map_at(&dso->sites, key);
    if (!site->number)
        site->number = name_site(sites, &unnamed);
    return site->number;
}

static uint64_t unmapped_site(struct fg_sites *sites, uint64_t address, bool in_kernel)
{
    union fg_value *site =
        fg_map_at(&sites->unmapped[in_kernel], sites->dsos->options->addresses ? address : 0);
    if (!site->number) {
        fg_vector_push(&sites->frames, fg_frame_builder_unnamed(
                                           &sites->builder, FG_TEXT(""),
                                           in_kernel ? FG_KIND_KERNEL : FG_KIND_NATIVE, address));
        site->number = site_from(sites, sites->frames.count - 1);
    }
    return site->number;
}

fg_stack_id fg_sites_extend(struct fg_sites *sites, fg_stack_id stack,
                            const struct fg_mapping *mapping, uint64_t address, bool in_kernel,
                            uint64_t time)
{
    uint64_t site = mapping
                        ? mapped_site(sites, mapping->dso, address - mapping->bias, in_kernel, time)
                        : unmapped_site(sites, address, in_kernel);
    const fg_frame_id *frames = sites->frames.items + (site >> 32);
    for (uint32_t i = 0; i < (uint32_t)site; i++)
        stack = fg_stacks_child(&sites->profile->stacks, stack, frames[i]);
    return stack;
}

static fg_stack_id extend_named(struct fg_sites *sites, struct fg_stacks *named, fg_stack_id stack,
                                fg_frame_id id)
{
    struct fg_frames *frames = &sites->profile->frames;
    uint64_t index;
    if (!fg_text_is(fg_frames_module(frames, id), PENDING) ||
        !fg_text_to_decimal(fg_frames_name(frames, id), &index))
        return fg_stacks_child(named, stack, id);
    uint64_t site = sites->pending.items[index].site;
    uint8_t flags = fg_frames_get(frames, id).flags;
    for (uint32_t i = 0; i < (uint32_t)site; i++) {
        struct fg_frame frame = fg_frames_get(frames, sites->frames.items[(site >> 32) + i]);
        frame.flags |= flags;
        stack = fg_stacks_child(named, stack, fg_frames_intern(frames, frame));
    }
    return stack;
}

static void name_pending(struct fg_sites *sites)
{
    for (size_t i = 0; i < sites->pending.count; i++) {
        struct fg_pending_site *pending = &sites->pending.items[i];
        pending->site = name_site(sites, pending);
    }
    struct fg_profile *profile = sites->profile;
    struct fg_stacks named;
    fg_stacks_init(&named);
    fg_stack_id *targets = FG_NEW(fg_stack_id, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        targets[id] = extend_named(sites, &named, targets[stack.parent], stack.frame);
    }
    fg_profile_replace_stacks(profile, &named, targets);
    free(targets);
}

static const char *explain(void *context, struct fg_text module)
{
    const struct fg_dsos *dsos = context;
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *dso = dsos->list.items[i];
        if (dso->diagnostic && module.length && fg_text_is(module, dso->path))
            return dso->diagnostic;
    }
    return NULL;
}

static bool note_doubt(struct fg_profile *profile, const struct fg_dso *dso)
{
    if (!dso->is_doubtful || !dso->sites.entries.count)
        return false;
    fg_profile_note(profile, FG_WARNING,
                    "names in %s may be wrong: the file here is not the one that ran, and perf may "
                    "have listed its build id in error; record with --buildid-mmap",
                    dso->path);
    return true;
}

static bool note_missing_file(struct fg_profile *profile, const struct fg_dso *dso)
{
    const char *missing = fg_binary_missing_file(dso->binary);
    if (missing)
        fg_profile_note(profile, FG_HINT,
                        "inlined calls in %s are left out: they are in %s, which is missing or "
                        "cannot be opened safely",
                        dso->path, missing);
    return missing;
}

void fg_sites_finish(struct fg_sites *sites)
{
    if (sites->pending.count)
        name_pending(sites);
    fg_note_unnamed(sites->profile, explain, sites->dsos);
    bool said_doubt = false, said_missing = false;
    for (size_t i = 0; i < sites->dsos->list.count; i++) {
        const struct fg_dso *dso = sites->dsos->list.items[i];
        said_doubt = said_doubt || note_doubt(sites->profile, dso);
        said_missing = said_missing || note_missing_file(sites->profile, dso);
    }
}
