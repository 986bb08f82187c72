#include "runtime/cpython/versions.h"

#include "symbol/elf_symbols.h"

/* From 3.13 _PyRuntime starts with a table of offsets, since some move within a version. These are
 * the positions of its entries. */
struct debug_offsets {
    uint16_t is_free_threaded, interpreters_head, interpreter_next, threads_head;
};

static const struct version {
    unsigned minor;
    const char *first_export; /* tells the versions that lack Py_Version apart */
    struct debug_offsets debug;
    struct fg_cpython_layout layout;
} versions[] = {
    /* clang-format off */
    {8, "Py_RunMain", .layout = {
        {.interpreters_head = 32, .threads_head = 8, .thread_next = 8, .thread_id = 176,
         .current_frame = 24, .previous = 24, .code = 32, .instruction = 104, .instruction_size = 1,
         .filename = 104},
        .name = 112, .first_line = 40, .line_table = 120, .bytecode_object = 48,
        .line_format = FG_PY_LNOTAB, .ascii_data = 48, .unicode_data = 72}},
    {9, "PyFrame_GetCode", .layout = {
        {.interpreters_head = 32, .threads_head = 8, .thread_next = 8, .thread_id = 176,
         .current_frame = 24, .previous = 24, .code = 32, .instruction = 104, .instruction_size = 1,
         .filename = 104},
        .name = 112, .first_line = 40, .line_table = 120, .bytecode_object = 48,
        .line_format = FG_PY_LNOTAB, .ascii_data = 48, .unicode_data = 72}},
    {10, "Py_NewRef", .layout = {
        {.interpreters_head = 32, .threads_head = 8, .thread_next = 8, .thread_id = 176,
         .current_frame = 24, .previous = 24, .code = 32, .instruction = 96, .instruction_size = 2,
         .filename = 104},
        .name = 112, .first_line = 40, .line_table = 120, .bytecode_object = 48,
        .line_format = FG_PY_LINETABLE, .ascii_data = 48, .unicode_data = 72}},
    {11, .layout = {
        {.interpreters_head = 40, .threads_head = 16, .thread_next = 8, .thread_id = 152,
         .cframe = 56, .current_frame = 8, .previous = 48, .code = 32, .instruction = 56,
         .is_entry = 68, .bytecode = 184, .filename = 112},
        .name = 128, .first_line = 72, .line_table = 136,
        .line_format = FG_PY_LOCATIONS, .ascii_data = 48, .unicode_data = 72}},
    {12, .layout = {
        {.interpreters_head = 40, .threads_head = 72, .thread_next = 8, .thread_id = 136,
         .cframe = 56, .current_frame = 0, .previous = 8, .code = 0, .instruction = 56,
         .owner = 70, .bytecode = 192, .filename = 112},
        .name = 128, .first_line = 68, .line_table = 136,
        .line_format = FG_PY_LOCATIONS, .ascii_data = 40, .unicode_data = 56}},
    {13, .debug = {16, 40, 64, 72}, .layout = {
        {.thread_next = 8, .thread_id = 152, .current_frame = 72, .previous = 8, .code = 0,
         .instruction = 56, .owner = 70, .bytecode = 200, .filename = 112},
        .name = 128, .first_line = 68, .line_table = 136,
        .line_format = FG_PY_LOCATIONS, .ascii_data = 40, .unicode_data = 56}},
    {14, .debug = {16, 40, 64, 72}, .layout = {
        {.thread_next = 8, .thread_id = 152, .current_frame = 72, .previous = 8, .code = 0,
         .instruction = 56, .owner = 74, .bytecode = 208, .filename = 112},
        .name = 128, .first_line = 68, .line_table = 136,
        .line_format = FG_PY_LOCATIONS, .ascii_data = 40, .unicode_data = 56}},
    /* clang-format on */
};

static uint64_t word_at(const struct fg_elf_file *file, uint64_t address)
{
    uint64_t word = 0;
    fg_elf_read(file, address, &word, sizeof word);
    return word;
}

/* Returns 0 before 3.8. */
static unsigned minor_version(const struct fg_elf_file *file)
{
    uint64_t stated = fg_elf_find_export(file, "Py_Version").start;
    if (stated)
        return word_at(file, stated) >> 16 & 0xff;
    unsigned minor = 0;
    for (const struct version *version = versions; version->first_export; version++)
        minor = fg_elf_find_export(file, version->first_export).start ? version->minor : minor;
    return minor;
}

bool fg_cpython_find_layout(const struct fg_elf_file *file, uint64_t runtime,
                            struct fg_cpython_layout *layout, struct fg_buffer *description)
{
    unsigned minor = minor_version(file);
    const struct version *version = versions, *end = versions + FG_COUNT(versions);
    while (version < end && version->minor != minor)
        version++;
    if (version == end) {
        fg_buffer_printf(description, minor ? "3.%u" : "older", minor);
        return false;
    }
    *layout = version->layout;
    const struct debug_offsets *debug = &version->debug;
    if (!debug->interpreters_head)
        return true;
    if (word_at(file, runtime + debug->is_free_threaded)) {
        fg_buffer_printf(description, "a free-threaded build");
        return false;
    }
    layout->offsets.interpreters_head = (uint16_t)word_at(file, runtime + debug->interpreters_head);
    layout->offsets.interpreter_next = (uint16_t)word_at(file, runtime + debug->interpreter_next);
    layout->offsets.threads_head = (uint16_t)word_at(file, runtime + debug->threads_head);
    return true;
}
