#include "symbol/kallsyms.h"

#include "base/cursor.h"
#include "base/files.h"

/* Nothing says where the last symbol of a module ends. */
enum { PAGE = 4096 };

/* NUL-terminates the line's name and module in place. */
static void add_line(struct fg_kallsyms *kallsyms, char *line, size_t length)
{
    struct fg_text rest = {line, length};
    uint64_t address;
    if (!fg_text_to_hex(fg_text_take_until(&rest, ' '), &address) || !address || rest.length < 3)
        return;
    char type = (char)(rest.data[0] | 0x20), *name = line + (rest.data - line) + 2;
    char *tab = memchr(name, '\t', rest.length - 2);
    if (tab) {
        *tab = line[length] = '\0';
    } else {
        /* Shift the name left by one byte, to make room for an empty module string. */
        name = memmove(name - 1, name, rest.length - 2);
        line[length - 1] = line[length] = '\0';
    }
    if (name[0] == '_' && !tab) {
        kallsyms->text_start = strcmp(name, "_text") ? kallsyms->text_start : address;
        kallsyms->stext = strcmp(name, "_stext") ? kallsyms->stext : address;
        kallsyms->text_end = strcmp(name, "_etext") ? kallsyms->text_end : address;
    }
    /* Nothing runs in the padding before a function, but a frame that was interrupted at the
     * function's first instruction is looked up there. */
    if (!strncmp(name, "__pfx_", 6) || !strncmp(name, "__cfi_", 6))
        name += 6;
    if ((type == 't' || type == 'w') && name[0] != '$')
        fg_vector_push(&kallsyms->symbols, (struct fg_range){.start = address,
                                                             .end = address + PAGE,
                                                             .name = name,
                                                             .value = kallsyms->symbols.count});
}

bool fg_kallsyms_load(struct fg_kallsyms *kallsyms, int descriptor)
{
    fg_kallsyms_free(kallsyms);
    if (!fg_read_and_close(descriptor, &kallsyms->text))
        return false;
    fg_buffer_string(&kallsyms->text);
    for (struct fg_text rest = fg_buffer_text(&kallsyms->text); rest.length;) {
        struct fg_text line = fg_text_trim_end(fg_text_take_until(&rest, '\n'));
        add_line(kallsyms, (char *)line.data, line.length);
    }
    struct fg_ranges *symbols = &kallsyms->symbols;
    fg_ranges_sort(symbols);
    /* Among aliases, all but the last get an empty range. perf also picks the last. */
    for (size_t i = 0; i + 1 < symbols->count; i++) {
        struct fg_range *symbol = &symbols->items[i], *next = symbol + 1;
        if (next->start < symbol->end ||
            !strcmp(fg_kallsyms_module(symbol), fg_kallsyms_module(next)))
            symbol->end = next->start;
        if (symbol->start <= kallsyms->text_end && next->start > kallsyms->text_end)
            symbol->end = FG_MIN(symbol->end, kallsyms->text_end);
    }
    fg_ranges_seal(symbols);
    return symbols->count > 0;
}

void fg_kallsyms_free(struct fg_kallsyms *kallsyms)
{
    fg_buffer_free(&kallsyms->text);
    free(kallsyms->symbols.items);
    *kallsyms = (struct fg_kallsyms){0};
}

struct fg_build_id fg_running_kernel_id(void)
{
    struct fg_buffer notes = {0};
    struct fg_build_id id = {0};
    fg_read_and_close(fg_open_regular(AT_FDCWD, "/sys/kernel/notes"), &notes);
    for (struct fg_cursor cursor = fg_cursor_over(fg_buffer_text(&notes), false);
         !cursor.overrun && !id.length;) {
        uint64_t name_size = fg_cursor_u32(&cursor), size = fg_cursor_u32(&cursor),
                 type = fg_cursor_u32(&cursor);
        struct fg_text name = fg_cursor_padded(&cursor, (name_size + 3) & ~3U);
        struct fg_text bytes = fg_cursor_bytes(&cursor, (size + 3) & ~3U);
        if (type == NT_GNU_BUILD_ID && fg_text_is(name, "GNU"))
            id = fg_build_id_of(bytes);
    }
    fg_buffer_free(&notes);
    return id;
}

/* "ext4 983040 1 - Live 0xffffffffc0a00000" */
bool fg_take_loaded_module(struct fg_text *modules, struct fg_loaded_module *module)
{
    struct fg_text line = fg_text_take_until(modules, '\n');
    *module = (struct fg_loaded_module){.name = fg_text_take_word(&line)};
    fg_text_to_decimal(fg_text_take_word(&line), &module->size);
    const char *address = fg_text_find(line, " 0x");
    if (address) {
        line = fg_text_from(line, address + 3);
        fg_text_to_hex(fg_text_take_word(&line), &module->start);
    }
    return module->name.length > 0;
}
