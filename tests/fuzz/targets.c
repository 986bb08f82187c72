#include "tests/fuzz/targets.h"

#include "base/files.h"
#include "collapse/collapse.h"
#include "render/picture/color_map.h"
#include "render/picture/links.h"
#include "runtime/cpython/lines.h"
#include "runtime/hotspot/encodings.h"
#include "runtime/v8/positions.h"
#include "symbol/jit_map.h"
#include "symbol/kallsyms.h"

#include <err.h>

/* Makes the sanitizers look at a string that nothing else would read. */
static void touch(const char *string)
{
    volatile size_t length = strlen(string);
    (void)length;
}

static void try_jit(const struct trial *trial, void (*load)(struct fg_jit_map *, int))
{
    struct fg_jit_map jit = {0};
    load(&jit, fg_open_regular(AT_FDCWD, trial->path));
    for (size_t i = 0; i < jit.code.count; i++)
        touch(fg_jit_map_find(&jit, jit.code.items[i].end - 1, UINT64_MAX)->name);
    fg_jit_map_free(&jit);
}

static void try_perf_map(const struct trial *trial)
{
    try_jit(trial, fg_jit_map_load_perf_map);
}

static void try_jitdump(const struct trial *trial)
{
    try_jit(trial, fg_jit_map_load_jitdump);
}

static void try_kallsyms(const struct trial *trial)
{
    struct fg_kallsyms kallsyms = {0};
    fg_kallsyms_load(&kallsyms, fg_open_regular(AT_FDCWD, trial->path));
    for (size_t i = 0; i < kallsyms.symbols.count; i++) {
        const struct fg_range *symbol =
            fg_ranges_find(&kallsyms.symbols, kallsyms.symbols.items[i].start, NULL);
        if (symbol)
            touch(fg_kallsyms_module(symbol));
    }
    fg_kallsyms_free(&kallsyms);
}

static void try_nameattr(const struct trial *trial)
{
    fg_links_free(fg_links_load(trial->path, &(struct fg_error){0}));
}

static void try_palette(const struct trial *trial)
{
    fg_color_map_free(fg_color_map_load(trial->path, &(struct fg_error){0}));
}

/* The tables that are copied out of a runtime's memory. */
static void try_runtime_tables(const struct trial *trial)
{
    struct fg_buffer bytes = {0}, name = {0};
    fg_read_and_close(fg_open_regular(AT_FDCWD, trial->path), &bytes);
    struct fg_text table = fg_buffer_text(&bytes);
    uint32_t offset = 1U << 2 * trial->variant;
    fg_cpython_line_at(trial->variant % 3, table, 1, offset);
    fg_hotspot_line_at(table, trial->variant % 2, offset);
    fg_hotspot_add_class(&name, table);
    fg_hotspot_add_arguments(&name, table);
    fg_v8_position_at(table, offset);
    fg_buffer_free(&name);
    fg_buffer_free(&bytes);
}

static const struct target targets[] = {
    {"any", try_command},
    {.name = "svg-data", .run = try_command, .format = "svg", .mutates_sections = true},
    {"perf-map", try_perf_map},
    {"jitdump", try_jitdump},
    {"kallsyms", try_kallsyms},
    {"elf", try_elf},
    {"unwind", try_unwind},
    {"runtime-tables", try_runtime_tables},
    {"nameattr", try_nameattr},
    {"palette", try_palette},
};

struct target target_named(const char *name)
{
    for (size_t i = 0; i < FG_COUNT(targets); i++) {
        if (!strcmp(name, targets[i].name))
            return targets[i];
    }
    const char *format;
    for (size_t i = 0; (format = fg_input_format_name(i)); i++) {
        if (!strcmp(name, format))
            return (struct target){.name = format, .run = try_command, .format = format};
    }
    errx(EXIT_FAILURE, "there is no target '%s'", name);
}

/* These libraries leak a little memory on damaged files. */
const char *__lsan_default_suppressions(void); // NOLINT(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void)  // NOLINT(bugprone-reserved-identifier)
{
    return "leak:libelf.so\nleak:libtraceevent.so";
}
