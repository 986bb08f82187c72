#include "runtime/cpython/build.h"

#include "base/cursor.h"
#include "symbol/elf_symbols.h"

/* Returns the address of a USDT probe, or 0. A note has three addresses, the provider and the name.
 */
static uint64_t find_probe(const struct fg_elf_file *file, const char *name)
{
    Elf_Data *notes = elf_getdata(fg_elf_section(file, ".note.stapsdt", &(GElf_Shdr){0}), NULL);
    GElf_Nhdr header;
    for (size_t at = 0, owner, start; (at = gelf_getnote(notes, at, &header, &owner, &start));) {
        struct fg_cursor note =
            fg_cursor_over((struct fg_text){(char *)notes->d_buf + start, header.n_descsz}, false);
        uint64_t address = fg_cursor_u64(&note);
        fg_cursor_bytes(&note, 16);
        fg_cursor_string(&note);
        if (fg_text_is(fg_cursor_string(&note), name))
            return address;
    }
    return 0;
}

/* Distributions strip the collector's symbol, but leave a probe in it. */
static struct fg_split_function find_unnamed_collector(struct fg_binary *binary)
{
    uint64_t probe = find_probe(fg_binary_file(binary), "gc__start");
    struct fg_symbols symbols = {0};
    fg_symbols_reset(&symbols, FG_TEXT(""));
    if (probe)
        fg_binary_symbolize(binary, probe, FG_DETAIL_FUNCTION, &symbols);
    free(symbols.calls.items);
    return symbols.function_start ? fg_split_function_at(binary, probe)
                                  : (struct fg_split_function){0};
}

struct fg_cpython_build *fg_cpython_build_new(struct fg_dso *dso)
{
    const struct fg_elf_file *file = fg_binary_file(dso->binary);
    struct fg_cpython_build *build = FG_NEW(struct fg_cpython_build, 1);
    *build = (struct fg_cpython_build){
        .dso = dso,
        .runtime = fg_elf_find_export(file, "_PyRuntime").start,
        .code_type = fg_elf_find_export(file, "PyCode_Type").start,
        .unicode_type = fg_elf_find_export(file, "PyUnicode_Type").start,
        .bytes_type = fg_elf_find_export(file, "PyBytes_Type").start,
        .evaluator = fg_split_function_at(
            dso->binary, fg_elf_find_export(file, "_PyEval_EvalFrameDefault").start),
        .collector = find_unnamed_collector(dso->binary),
    };
    struct fg_buffer description = {0};
    if (!fg_cpython_find_layout(file, build->runtime, &build->layout, &description))
        build->unsupported = fg_text_copy(fg_buffer_text(&description));
    fg_buffer_free(&description);
    return build;
}

void fg_cpython_build_free(struct fg_cpython_build *build)
{
    fg_map_free(&build->roles);
    free(build->unsupported);
    free(build);
}

enum fg_cpython_role fg_cpython_role_of(struct fg_cpython_build *build,
                                        const struct fg_raw_frame *frame)
{
    if (frame->dso != build->dso)
        return FG_PY_OTHER;
    union fg_value *role = fg_map_at(&build->roles, frame->offset);
    if (!role->number) {
        uint64_t address = 0;
        fg_binary_address(build->dso->binary, frame->offset, &address);
        uint64_t start = fg_binary_function_start(build->dso->binary, address);
        role->number = fg_split_function_has(build->evaluator, start)   ? FG_PY_EVALUATOR
                       : fg_split_function_has(build->collector, start) ? FG_PY_COLLECTOR
                                                                        : FG_PY_OTHER;
    }
    return (enum fg_cpython_role)role->number;
}
