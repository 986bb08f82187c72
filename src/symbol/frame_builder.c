#include "symbol/frame_builder.h"

#include "symbol/demangle.h"
#include "symbol/signature.h"

#include <inttypes.h>

void fg_frame_builder_free(struct fg_frame_builder *builder)
{
    fg_buffer_free(&builder->name);
    fg_buffer_free(&builder->demangled);
    free(builder->list.items);
    fg_map_free(&builder->known);
}

static bool is_special_user_mapping(struct fg_text module)
{
    static const char *const prefixes[] = {"[vdso",     "[vsyscall]", "[vvar",     "[heap]",
                                           "[stack",    "[anon",      "[uprobes]", "[sigpage]",
                                           "[vectors]", "[unknown]"};
    for (size_t i = 0; i < FG_COUNT(prefixes); i++) {
        if (fg_text_starts(module, prefixes[i]))
            return true;
    }
    return false;
}

enum fg_kind fg_module_kind(struct fg_text module)
{
    struct fg_text file = fg_text_basename(module);
    if ((fg_text_starts(file, "perf-") && fg_text_ends(file, ".map")) ||
        (fg_text_starts(file, "jitted-") && fg_text_ends(file, ".so")) ||
        (fg_text_starts(file, "jit-") && fg_text_ends(file, ".dump")) ||
        fg_text_starts(module, "[JIT"))
        return FG_KIND_JIT;
    if ((fg_text_starts(module, "[") && !is_special_user_mapping(module)) ||
        fg_text_starts(file, "vmlinux") || fg_text_ends(file, ".ko") ||
        fg_text_find(file, ".ko.") || fg_text_starts(module, "bpf_prog_"))
        return FG_KIND_KERNEL;
    return FG_KIND_NATIVE;
}

/* stackcollapse-perf.pl removes quotes, and names must match those in the folded text that people
 * have. */
static void remove_quotes(struct fg_buffer *name)
{
    if (fg_text_find(fg_buffer_text(name), "operator\"\""))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < name->count; i++) {
        if (name->items[i] != '"' && name->items[i] != '\'')
            name->items[kept++] = name->items[i];
    }
    if (kept)
        name->count = kept;
}

/* "Ljava/lang/String;::hashCode" starts with the JVM's descriptor of its class. */
static bool starts_with_descriptor(struct fg_text symbol, enum fg_kind kind)
{
    if (!fg_text_starts(symbol, "L"))
        return false;
    for (size_t i = 1; i < symbol.length && !strchr(" :.(<", symbol.data[i]); i++) {
        if (symbol.data[i] == ';' ||
            (symbol.data[i] == '/' && (kind == FG_KIND_JIT || fg_text_first(symbol, ';'))))
            return true;
    }
    return false;
}

static fg_frame_id name_function(struct fg_frame_builder *builder, struct fg_text symbol,
                                 struct fg_text module, enum fg_kind kind, bool chained)
{
    /* A class outside any package keeps its "L", as in the folded text that people have. */
    if (starts_with_descriptor(symbol, kind) && fg_text_first(symbol, '/'))
        fg_text_drop_prefix(&symbol, "L");
    if (!builder->options->signatures)
        symbol = fg_without_arguments(symbol);
    unsigned flags = 0;
    if (chained || fg_text_ends(symbol, "_[i]")) {
        fg_text_drop_suffix(&symbol, "_[i]");
        kind = FG_KIND_INLINED;
        flags = FG_FRAME_MARKED;
    } else if (fg_text_drop_suffix(&symbol, "_[j]")) {
        kind = FG_KIND_JIT;
        flags = FG_FRAME_MARKED;
    }
    builder->name.count = 0;
    fg_add_foldable(&builder->name, symbol);
    remove_quotes(&builder->name);
    return fg_frames_add(builder->frames, fg_buffer_text(&builder->name), module, kind, flags);
}

/* Finds an arrow that stands between two methods, and not within a name. */
static const char *find_chain_arrow(struct fg_text symbol)
{
    const char *arrow = fg_text_find(symbol, "->");
    if (!arrow)
        return NULL;
    struct fg_text outer = fg_text_before(symbol, arrow), inner = fg_text_from(symbol, arrow + 2);
    bool is_chain = outer.length && inner.length && !fg_text_first(outer, ' ') &&
                    !fg_text_find(outer, "operator") && !fg_text_starts(outer, "RegExp") &&
                    !fg_text_starts(inner, " ");
    return is_chain ? arrow : NULL;
}

void fg_frame_builder_add(struct fg_frame_builder *builder, struct fg_text symbol,
                          struct fg_text module, enum fg_kind kind, struct fg_frame_list *list)
{
    if (!builder->options->no_demangle)
        symbol = (builder->options->signatures ? fg_demangle_signature
                                               : fg_demangle)(symbol, &builder->demangled);
    bool chained = false;
    if (kind == FG_KIND_JIT || starts_with_descriptor(symbol, kind)) {
        for (const char *arrow; (arrow = find_chain_arrow(symbol)); chained = true) {
            struct fg_text outer = fg_text_before(symbol, arrow);
            fg_vector_push(list, name_function(builder, outer, module, kind, chained));
            symbol = fg_text_from(symbol, arrow + 2);
        }
    }
    fg_vector_push(list, name_function(builder, symbol, module, kind, chained));
}

fg_frame_id fg_frame_builder_unnamed(struct fg_frame_builder *builder, struct fg_text module,
                                     enum fg_kind kind, uint64_t address)
{
    struct fg_buffer *name = &builder->name;
    name->count = 0;
    fg_vector_push(name, '[');
    fg_add_foldable(name, module.length ? fg_text_basename(module) : FG_TEXT("unknown"));
    if (builder->options->addresses)
        fg_buffer_printf(name, " <%" PRIx64 ">", address);
    fg_vector_push(name, ']');
    return fg_frames_add(builder->frames, fg_buffer_text(name), module, kind, FG_FRAME_UNNAMED);
}

/* The frame of a function without a symbol, which is known to start at `offset`. */
static fg_frame_id unnamed_function(struct fg_frame_builder *builder, struct fg_text module,
                                    uint64_t offset)
{
    struct fg_buffer *name = &builder->name;
    name->count = 0;
    fg_add_foldable(name, fg_text_basename(module));
    fg_buffer_printf(name, "+0x%" PRIx64, offset);
    return fg_frames_add(builder->frames, fg_buffer_text(name), module, FG_KIND_NATIVE,
                         FG_FRAME_UNNAMED);
}

/* Many addresses lie in one function, and demangling its symbol is slow. */
static void add_cached(struct fg_frame_builder *builder, struct fg_text symbol,
                       struct fg_text module, enum fg_kind kind)
{
    union fg_value *known =
        fg_map_at(&builder->known, fg_hash_pair(fg_hash_text(symbol), fg_hash_text(module) + kind));
    if (known->number) {
        fg_vector_push(&builder->list, (fg_frame_id)known->number);
        return;
    }
    fg_frame_builder_add(builder, symbol, module, kind, &builder->list);
    if (builder->list.count == 1)
        known->number = builder->list.items[0];
}

static void set_position(struct fg_frame_builder *builder, const struct fg_symbol *symbol,
                         struct fg_location *location)
{
    if (!symbol->file)
        return;
    location->file = fg_names_intern(&builder->frames->names, fg_text_of(symbol->file));
    location->line = symbol->line;
}

fg_location_id fg_frame_builder_locate(struct fg_frame_builder *builder,
                                       const struct fg_symbols *symbols, struct fg_text module,
                                       enum fg_kind kind, uint64_t address,
                                       struct fg_locations *locations)
{
    struct fg_frame_list *list = &builder->list;
    fg_location_id id = FG_NO_LOCATION;
    for (size_t i = 0; i < (builder->options->no_inline ? 1 : symbols->calls.count); i++) {
        const struct fg_symbol *symbol = &symbols->calls.items[i];
        list->count = 0;
        if (symbol->name.length)
            add_cached(builder, symbol->name, module, kind);
        else if (symbols->function_start)
            fg_vector_push(list, unnamed_function(builder, module, symbols->function_start));
        else
            fg_vector_push(list, fg_frame_builder_unnamed(builder, module, kind, address));
        if (i > 0) {
            struct fg_frame inlined = fg_frames_get(builder->frames, fg_vector_last(list));
            inlined.kind = FG_KIND_INLINED;
            fg_vector_last(list) = fg_frames_intern(builder->frames, inlined);
        }
        for (size_t k = 0; k < list->count; k++)
            id = fg_locations_add(locations, (struct fg_location){.function = list->items[k],
                                                                  .inlined_into = id,
                                                                  .address = address});
        set_position(builder, symbol, &locations->items[id]);
    }
    return id;
}

/* "com.acme.Order.place(int)" becomes "Order.place". A script's "place (order.py)" stays. */
static struct fg_text without_package_and_arguments(struct fg_text name)
{
    const char *list = fg_text_first(name, '(');
    if (!list || list == name.data || list[-1] == ' ' || fg_text_find(name, " ("))
        return name;
    name = fg_text_before(name, list);
    const char *method = fg_text_last(name, '.');
    const char *class = method ? fg_text_last(fg_text_before(name, method), '.') : NULL;
    return class ? fg_text_from(name, class + 1) : name;
}

fg_location_id fg_frame_builder_locate_runtime(struct fg_frame_builder *builder,
                                               const struct fg_symbols *symbols,
                                               struct fg_locations *locations)
{
    const struct fg_symbol_options *options = builder->options;
    fg_location_id id = FG_NO_LOCATION;
    for (size_t i = 0; i < (options->no_inline ? 1 : symbols->calls.count); i++) {
        const struct fg_symbol *symbol = &symbols->calls.items[i];
        struct fg_text name = symbol->name.length ? symbol->name : FG_TEXT("[unknown]");
        builder->name.count = 0;
        fg_add_foldable(&builder->name,
                        options->signatures ? name : without_package_and_arguments(name));
        bool is_unnamed = !symbol->file && fg_text_starts(name, "[unknown");
        fg_frame_id function = fg_frames_add(builder->frames, fg_buffer_text(&builder->name),
                                             fg_text_of(symbol->file ? symbol->file : ""),
                                             FG_KIND_JIT, is_unnamed ? FG_FRAME_UNNAMED : 0);
        id = fg_locations_add(locations,
                              (struct fg_location){.function = function, .inlined_into = id});
        set_position(builder, symbol, &locations->items[id]);
    }
    return id;
}
