#include "runtime/v8/versions.h"

#include "symbol/elf_symbols.h"

/* Node.js exports constants for debuggers, but they leave out some of these offsets in every
 * version. */
static const struct fg_v8_layout versions[] = {
    /* clang-format off */
    {10, 2, /* Node.js 18 */
     .function_shared = 24, .baseline_kind = 11, .shared = {.name_or_scope = 16, .script = 32},
     .scope = {.first_local = 3}, .stream = {.instructions = 128},
     .code = {.deoptimization = 16, .positions = 24, .flags = 48, .size = 40},
     .deoptimization = {.literals = 2, .id = 5, .shared = 6, .inlinings = 7}},
    {11, 3, /* Node.js 20 */
     .function_shared = 24, .baseline_kind = 11, .shared = {.name_or_scope = 16, .script = 32},
     .scope = {.first_local = 3}, .stream = {.code = 8, .instructions = 16},
     .code = {.deoptimization = 16, .positions = 24, .flags = 48, .size = 56},
     .deoptimization = {.literals = 2, .id = 5, .shared = 6, .inlinings = 7}},
    {12, 4, /* Node.js 22 */
     .function_shared = 32, .baseline_kind = 10, .shared = {.name_or_scope = 16, .script = 32},
     .scope = {.first_local = 3}, .stream = {.code = 8, .instructions = 32},
     .code = {.deoptimization = 8, .positions = 16, .flags = 48, .size = 52},
     .deoptimization = {.literals = 2, .id = 5, .shared = 6, .inlinings = 7}},
    {13, 6, /* Node.js 24 */
     .function_shared = 32, .baseline_kind = 10, .shared = {.name_or_scope = 24, .script = 40},
     .scope = {.first_local = 5, .position = 3}, .stream = {.code = 8, .instructions = 32},
     .code = {.deoptimization = 8, .positions = 16, .flags = 52, .size = 56},
     .deoptimization = {.literals = 3, .id = 6, .shared = 7, .inlinings = 8}},
    /* clang-format on */
};

struct constants {
    const struct fg_elf_file *file;
    struct fg_ranges exports;
};

/* Returns the first whose name has this prefix, or 0. */
static uint16_t constant(const struct constants *constants, const char *prefix)
{
    uint16_t value = 0;
    for (size_t i = 0; i < constants->exports.count; i++) {
        const struct fg_range *symbol = &constants->exports.items[i];
        if (fg_text_starts(fg_text_of(symbol->name), prefix) &&
            fg_elf_read(constants->file, symbol->start, &value, sizeof value))
            break;
    }
    return value;
}

static void read_types(const struct constants *constants, struct fg_v8_layout *layout)
{
    layout->types.map = constant(constants, "v8dbg_type_Map__");
    layout->types.function = constant(constants, "v8dbg_type_JSFunction__");
    layout->types.shared = constant(constants, "v8dbg_type_SharedFunctionInfo__");
    layout->types.shared_wrapper = constant(constants, "v8dbg_type_SharedFunctionInfoWrapper__");
    layout->types.scope = constant(constants, "v8dbg_type_ScopeInfo__");
    layout->types.script = constant(constants, "v8dbg_type_Script__");
    layout->types.debug_info = constant(constants, "v8dbg_type_DebugInfo__");
    layout->types.wasm_export = constant(constants, "v8dbg_type_WasmExportedFunctionData__");
    layout->types.code = constant(constants, "v8dbg_type_Code__");
    layout->types.stream = layout->stream.code
                               ? constant(constants, "v8dbg_type_InstructionStream__")
                               : layout->types.code;
}

bool fg_v8_find_layout(const struct fg_elf_file *file, struct fg_v8_layout *layout,
                       struct fg_buffer *description)
{
    struct constants constants = {.file = file};
    fg_elf_list_exports(&constants.exports, file, "v8dbg_");
    fg_elf_list_exports(&constants.exports, file, "_ZN2v88internal7Version");
    unsigned major = constant(&constants, "_ZN2v88internal7Version6major_E");
    unsigned minor = constant(&constants, "_ZN2v88internal7Version6minor_E");
    bool has_whole_pointers = constant(&constants, "v8dbg_SmiShiftSize"), is_known = false;
    for (size_t i = 0; i < FG_COUNT(versions) && !is_known; i++) {
        *layout = versions[i];
        is_known = layout->major == major && layout->minor == minor && has_whole_pointers;
    }
    read_types(&constants, layout);
    fg_buffer_printf(description, "V8 %u.%u%s", major, minor,
                     has_whole_pointers ? "" : " with compressed pointers");
    free(constants.exports.items);
    return is_known;
}
