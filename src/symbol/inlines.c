#include "symbol/inlines.h"

#include "base/arena.h"
#include "base/map.h"
#include "symbol/line_header.h"
#include "symbol/ranges.h"

#include <dwarf.h>

enum { MAX_NESTING = 1024 };

/* DIEs, indexed by the address ranges that they cover. */
struct entries {
    FG_VECTOR(Dwarf_Die) dies;
    struct fg_ranges ranges; /* whose values index `dies` */
    uint64_t base;           /* what to add to the addresses in `dies` */
    bool is_built;
};

/* .debug_aranges is missing from clang's output, so the units are indexed here. */
struct fg_inlines {
    struct fg_dwarf_file *file;
    struct entries units;
    struct entries *functions; /* by unit, each built when it is first needed */
    struct fg_arena names;
    struct fg_map paths; /* from the address of a relative one, which its unit owns, to the whole */
};

static void add_entry(struct entries *entries, Dwarf_Die *covering, Dwarf_Die die)
{
    size_t before = entries->ranges.count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(covering, next, &base, &start, &end)) > 0;) {
        start += entries->base;
        end += entries->base;
        /* Linkers move the code that they discard to 0, or to 1 in a list. */
        if (start > 1 && end > start)
            fg_vector_push(
                &entries->ranges,
                (struct fg_range){.start = start, .end = end, .value = entries->dies.count});
    }
    if (entries->ranges.count > before)
        fg_vector_push(&entries->dies, die);
}

static void seal(struct entries *entries)
{
    fg_ranges_sort(&entries->ranges);
    fg_ranges_seal(&entries->ranges);
    entries->is_built = true;
}

static void free_entries(struct entries *entries)
{
    free(entries->dies.items);
    free(entries->ranges.items);
}

struct fg_inlines *fg_inlines_new(struct fg_dwarf_file *file)
{
    struct fg_inlines *inlines = FG_NEW(struct fg_inlines, 1);
    inlines->file = file;
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         file->has_units && dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        add_entry(&inlines->units, &die, die);
    seal(&inlines->units);
    inlines->functions = FG_NEW(struct entries, inlines->units.dies.count);
    return inlines;
}

void fg_inlines_free(struct fg_inlines *inlines)
{
    if (!inlines)
        return;
    for (size_t i = 0; i < inlines->units.dies.count; i++)
        free_entries(&inlines->functions[i]);
    fg_arena_free(&inlines->names);
    fg_map_free(&inlines->paths);
    free(inlines->functions);
    free_entries(&inlines->units);
    free(inlines);
}

/* Functions nest in namespaces, types and each other, so the whole unit is walked. */
static void index_functions(struct entries *functions, struct fg_dwarf_unit unit)
{
    functions->base = unit.base;
    FG_VECTOR(Dwarf_Die) path = {0};
    Dwarf_Die die;
    for (bool has_die = dwarf_child(&unit.die, &die) == 0; has_die || path.count;) {
        Dwarf_Die child;
        if (has_die && dwarf_tag(&die) == DW_TAG_subprogram)
            add_entry(functions, &die, die);
        if (has_die && path.count < MAX_NESTING && dwarf_tag(&die) != DW_TAG_inlined_subroutine &&
            dwarf_child(&die, &child) == 0) {
            fg_vector_push(&path, die);
            die = child;
            continue;
        }
        if (!has_die)
            die = path.items[--path.count];
        has_die = dwarf_siblingof(&die, &die) == 0;
    }
    free(path.items);
    seal(functions);
}

static struct fg_text name_of(Dwarf_Die *die)
{
    static const unsigned kinds[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    for (size_t i = 0; i < FG_COUNT(kinds); i++) {
        Dwarf_Attribute attribute;
        const char *name = dwarf_formstring(dwarf_attr_integrate(die, kinds[i], &attribute));
        if (name)
            return fg_text_of(name);
    }
    return FG_TEXT("");
}

static void set_call_site(struct fg_symbol *caller, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) == 0 &&
        dwarf_getsrcfiles(unit, &files, NULL) == 0) {
        caller->file = dwarf_filesrc(files, file, NULL, NULL);
        caller->line = (unsigned)line;
    }
}

static bool is_block(Dwarf_Die *die)
{
    int tag = dwarf_tag(die);
    return tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
           tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

/* Moves to the block within the entry that holds the address. */
static bool enter_block(Dwarf_Die *die, uint64_t address)
{
    int status = dwarf_child(die, die);
    while (status == 0 && (!is_block(die) || dwarf_haspc(die, address) != 1))
        status = dwarf_siblingof(die, die);
    return status == 0;
}

/* The same for an inlined call, which may lie within other blocks. */
static bool enter_call(Dwarf_Die *die, uint64_t address)
{
    while (enter_block(die, address)) {
        if (dwarf_tag(die) == DW_TAG_inlined_subroutine && name_of(die).length)
            return true;
    }
    return false;
}

static void set_line(struct fg_symbol *symbol, Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Line *line = dwarf_getsrc_die(unit, address);
    int number;
    if (line && dwarf_lineno(line, &number) == 0) {
        symbol->file = dwarf_linesrc(line, NULL, NULL);
        symbol->line = (unsigned)number;
    }
}

/* The lowest line of an inlined function at which one of its ranges starts. */
static struct fg_symbol first_line(Dwarf_Die *call, Dwarf_Die *unit, uint64_t unit_base)
{
    struct fg_symbol first = {0};
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(call, next, &base, &start, &end)) > 0;) {
        struct fg_symbol position = {0};
        Dwarf_Die inner = *call;
        if (enter_call(&inner, start))
            set_call_site(&position, unit, &inner);
        else
            set_line(&position, unit, start + unit_base);
        if (position.file && position.line && (!first.line || position.line < first.line))
            first = position;
    }
    return first;
}

/* With line tables only, rustc calls every inlined async function "{async_fn#0}", and records
 * neither its path nor its declaration. Its place in the source is all that tells it apart. */
static struct fg_text name_of_call(struct fg_inlines *inlines, Dwarf_Die *call, Dwarf_Die *unit,
                                   uint64_t unit_base)
{
    struct fg_text name = name_of(call);
    if (!fg_text_starts(name, "{async_"))
        return name;
    struct fg_symbol first = first_line(call, unit, unit_base);
    if (!first.file)
        return name;
    char *placed = fg_format("%s at %s:%u", name.data,
                             fg_text_basename(fg_text_of(first.file)).data, first.line);
    name = fg_arena_copy(&inlines->names, fg_text_of(placed));
    free(placed);
    return name;
}

/* A distribution's directories are relative themselves, and lead nowhere on any machine. */
static const char *whole_path(struct fg_inlines *inlines, Dwarf_Die *unit, const char *path)
{
    if (!path || *path == '/')
        return path;
    union fg_value *whole = fg_map_at(&inlines->paths, (uintptr_t)path);
    if (whole->pointer)
        return whole->pointer;
    Dwarf_Attribute attribute;
    const char *directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    char *joined = directory && *directory == '/'
                       ? fg_format("%s/%s", directory, path + (strncmp(path, "./", 2) ? 0 : 2))
                       : fg_format("%s", path);
    whole->pointer = (void *)fg_arena_copy(&inlines->names, fg_text_of(joined)).data;
    free(joined);
    return whole->pointer;
}

bool fg_inlines_checksum(struct fg_inlines *inlines, uint64_t address, const char *path,
                         uint8_t checksum[16])
{
    const struct fg_range *range = fg_ranges_find(&inlines->units.ranges, address, NULL);
    Dwarf_Die *unit = range ? &inlines->units.dies.items[range->value] : NULL;
    Dwarf_Files *files;
    size_t count;
    if (!unit || dwarf_getsrcfiles(unit, &files, &count) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *listed = whole_path(inlines, unit, dwarf_filesrc(files, i, NULL, NULL));
        if (listed && !strcmp(listed, path))
            return fg_line_header_checksum(inlines->file->file, unit, i, checksum);
    }
    return false;
}

void fg_inlines_symbolize(struct fg_inlines *inlines, uint64_t address, bool with_lines,
                          struct fg_symbols *symbols)
{
    const struct fg_range *range = fg_ranges_find(&inlines->units.ranges, address, NULL);
    if (!range)
        return;
    Dwarf_Die *unit = &inlines->units.dies.items[range->value];
    struct entries *functions = &inlines->functions[range->value];
    if (!functions->is_built)
        index_functions(functions, fg_dwarf_full_unit(inlines->file, unit));
    if ((range = fg_ranges_find(&functions->ranges, address, NULL))) {
        Dwarf_Die die = functions->dies.items[range->value];
        if (!symbols->calls.items[0].name.length)
            symbols->calls.items[0].name = name_of(&die);
        while (enter_call(&die, address - functions->base)) {
            if (with_lines)
                set_call_site(&fg_vector_last(&symbols->calls), unit, &die);
            struct fg_text name = name_of_call(inlines, &die, unit, functions->base);
            fg_vector_push(&symbols->calls, (struct fg_symbol){.name = name});
        }
    }
    if (with_lines)
        set_line(&fg_vector_last(&symbols->calls), unit, address);
    for (size_t i = 0; with_lines && i < symbols->calls.count; i++)
        symbols->calls.items[i].file = whole_path(inlines, unit, symbols->calls.items[i].file);
}
