#include "collapse/format/perf_script/inline_finder.h"

#include "base/files.h"

#include "symbol/binary.h"
#include "symbol/demangle.h"
#include "symbol/signature.h"

enum { PAGE = 4096 };

struct fg_inline_finder {
    const struct fg_symbol_options *options;
    int root;
    struct fg_names modules;
    FG_VECTOR(struct fg_binary *)
    binaries; /* by id in `modules`; NULL where the file is not here */
    struct fg_symbols symbols;
    struct fg_locations locations;
    struct fg_buffer wanted, found;
};

struct fg_inline_finder *fg_inline_finder_new(const struct fg_symbol_options *options)
{
    struct fg_inline_finder *finder = FG_NEW(struct fg_inline_finder, 1);
    finder->options = options;
    finder->root = options->symfs ? fg_open_directory(AT_FDCWD, options->symfs) : AT_FDCWD;
    return finder;
}

void fg_inline_finder_free(struct fg_inline_finder *finder)
{
    if (!finder)
        return;
    for (size_t i = 0; i < finder->binaries.count; i++)
        fg_binary_free(finder->binaries.items[i]);
    fg_close(finder->root);
    fg_names_free(&finder->modules);
    fg_buffer_free(&finder->wanted);
    fg_buffer_free(&finder->found);
    free(finder->binaries.items);
    free(finder->symbols.calls.items);
    free(finder->locations.items);
    free(finder);
}

static struct fg_binary *binary_of(struct fg_inline_finder *finder, struct fg_text module)
{
    fg_name_id id = fg_names_intern(&finder->modules, module);
    if (id == finder->binaries.count) {
        const char *path = fg_names_text(&finder->modules, id).data;
        struct fg_elf_file file;
        bool is_here = path[0] == '/' && fg_elf_open(&file, fg_open_regular(finder->root, path));
        struct fg_search search = {finder->root, finder->options->debuginfod};
        fg_vector_push(&finder->binaries, is_here ? fg_binary_new(&file, path, search) : NULL);
    }
    return finder->binaries.items[id];
}

static void symbolize(struct fg_inline_finder *finder, struct fg_binary *binary, uint64_t address,
                      enum fg_detail detail)
{
    fg_symbols_reset(&finder->symbols, FG_TEXT(""));
    fg_binary_symbolize(binary, address, detail, &finder->symbols);
}

static bool is_in_function(struct fg_inline_finder *finder, struct fg_binary *binary,
                           uint64_t address, struct fg_text symbol)
{
    symbolize(finder, binary, address, FG_DETAIL_FUNCTION);
    struct fg_text found = fg_demangle(finder->symbols.calls.items[0].name, &finder->found);
    return fg_text_equal(fg_without_arguments(found),
                         fg_without_arguments(fg_demangle(symbol, &finder->wanted)));
}

/* Depending on its version, perf prints a file offset or a run-time address. The text has no build
 * id, so the file is trusted only if it has the function, at the same page offset. */
static bool find_address(struct fg_inline_finder *finder, struct fg_binary *binary,
                         struct fg_text symbol, uint64_t offset, uint64_t printed,
                         uint64_t *address)
{
    symbol = fg_text_take_until(&symbol, '@');
    if (fg_binary_address(binary, printed, address) &&
        is_in_function(finder, binary, *address, symbol))
        return true;
    if (is_in_function(finder, binary, *address = printed, symbol))
        return true;
    return fg_binary_find_function(binary, symbol, address) &&
           (*address += offset) % PAGE == printed % PAGE;
}

bool fg_inline_finder_add(struct fg_inline_finder *finder, struct fg_frame_builder *builder,
                          struct fg_text module, struct fg_text symbol, uint64_t offset,
                          uint64_t address, bool is_leaf, struct fg_frame_list *list)
{
    struct fg_binary *binary = binary_of(finder, module);
    if (!binary || !symbol.length ||
        !find_address(finder, binary, symbol, offset, address, &address))
        return false;
    bool with_lines = finder->options->inline_context || finder->options->source_lines;
    symbolize(finder, binary, address - (!is_leaf && offset),
              with_lines ? FG_DETAIL_LINES : FG_DETAIL_INLINES);
    finder->symbols.calls.items[0].name = symbol;
    finder->locations.count = 0;
    fg_location_id innermost = fg_frame_builder_locate(builder, &finder->symbols, module,
                                                       FG_KIND_NATIVE, address, &finder->locations);
    fg_locations_list_frames(&finder->locations, innermost,
                             with_lines ? FG_GRAIN_LABELLED_LINE : FG_GRAIN_FUNCTION,
                             builder->frames, list);
    return true;
}
