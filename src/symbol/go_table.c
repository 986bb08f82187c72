#include "symbol/go_table.h"

#include "base/cursor.h"
#include "symbol/go_module.h"

/* These are the Go runtime's numbers. */
enum { FLAG_TOP_FRAME = 1, FLAG_WRITES_SP = 2 };
enum { PCDATA_INLINE_INDEX = 2, FUNCDATA_INLINE_TREE = 3 };
#define NO_DATA UINT32_MAX

enum { INDEX_ENTRY_SIZE = 8, MAX_INLINE_DEPTH = 256 };

struct fg_go_table {
    const struct fg_elf_file *file;
    struct fg_go_module module;
    bool has_sought_data;
    uint64_t data; /* the address that inline trees count from, or 0 */
};

struct fg_go_table *fg_go_table_new(const struct fg_elf_file *file)
{
    struct fg_go_table *table = FG_NEW(struct fg_go_table, 1);
    table->file = file;
    if (fg_go_module_load(&table->module, file))
        return table;
    fg_go_table_free(table);
    return NULL;
}

void fg_go_table_free(struct fg_go_table *table)
{
    if (table)
        fg_go_module_free(&table->module);
    free(table);
}

static struct fg_cursor seek(const struct fg_go_table *table, enum fg_go_part part, uint64_t offset)
{
    struct fg_cursor cursor = fg_cursor_over(fg_buffer_text(&table->module.parts[part]), false);
    fg_cursor_bytes(&cursor, offset);
    return cursor;
}

static uint32_t u32_at(const struct fg_go_table *table, enum fg_go_part part, uint64_t offset)
{
    struct fg_cursor cursor = seek(table, part, offset);
    return fg_cursor_u32(&cursor);
}

/* The result is followed by a NUL. */
static struct fg_text string_at(const struct fg_go_table *table, enum fg_go_part part,
                                uint32_t offset)
{
    struct fg_cursor cursor = seek(table, part, offset);
    return fg_cursor_string(&cursor);
}

/* The index has one more entry than there are functions, for the end of the last. */
static uint64_t start_of(const struct fg_go_table *table, uint64_t index)
{
    return table->module.text_start + u32_at(table, FG_GO_FUNCTIONS, index * INDEX_ENTRY_SIZE);
}

static uint32_t take_item(struct fg_cursor *record, uint32_t count, size_t index, uint32_t absent)
{
    struct fg_cursor items = fg_cursor_array(record, count, sizeof(uint32_t));
    fg_cursor_bytes(&items, index * sizeof(uint32_t));
    uint32_t item = fg_cursor_u32(&items);
    return items.overrun ? absent : item;
}

/* Reads the runtime's _func. */
static bool read_function(const struct fg_go_table *table, uint64_t index,
                          struct fg_go_function *function)
{
    struct fg_cursor record =
        seek(table, FG_GO_FUNCTIONS, u32_at(table, FG_GO_FUNCTIONS, index * INDEX_ENTRY_SIZE + 4));
    function->start = start_of(table, index);
    function->end = start_of(table, index + 1);
    fg_cursor_u32(&record); /* its start again */
    function->name = string_at(table, FG_GO_NAMES, fg_cursor_u32(&record));
    fg_cursor_bytes(&record, 8); /* the size of its arguments, and where deferred calls return */
    function->frame_sizes = fg_cursor_u32(&record);
    function->files = fg_cursor_u32(&record);
    function->lines = fg_cursor_u32(&record);
    uint32_t pcdata_count = fg_cursor_u32(&record);
    function->unit = fg_cursor_u32(&record);
    fg_cursor_bytes(&record, table->module.has_start_lines ? 5 : 1); /* that, and its kind */
    uint8_t flags = fg_cursor_u8(&record);
    fg_cursor_u8(&record);
    uint8_t funcdata_count = fg_cursor_u8(&record);
    function->is_top_frame = flags & FLAG_TOP_FRAME;
    function->switches_stack = flags & FLAG_WRITES_SP;
    function->inline_indexes = take_item(&record, pcdata_count, PCDATA_INLINE_INDEX, 0);
    function->inline_tree = take_item(&record, funcdata_count, FUNCDATA_INLINE_TREE, NO_DATA);
    /* C code that the Go linker took in has no frame sizes, and is left to the ELF tables. */
    return !record.overrun && function->frame_sizes;
}

bool fg_go_function_at(const struct fg_go_table *table, uint64_t address,
                       struct fg_go_function *function)
{
    if (!table || address < start_of(table, 0) ||
        address >= start_of(table, table->module.function_count))
        return false;
    uint64_t low = 0;
    for (uint64_t high = table->module.function_count; high - low > 1;) {
        uint64_t middle = (low + high) / 2;
        *(start_of(table, middle) <= address ? &low : &high) = middle;
    }
    return read_function(table, low, function);
}

bool fg_go_function_named(const struct fg_go_table *table, struct fg_text name,
                          struct fg_go_function *function)
{
    for (uint64_t i = 0; table && i < table->module.function_count; i++) {
        if (read_function(table, i, function) && fg_text_equal(function->name, name))
            return true;
    }
    return false;
}

/* A value table is a list of pairs: a zigzag change to the value, and for how much code it then
 * holds. Returns -1 if there is no value for the address. */
static int32_t value_at(const struct fg_go_table *table, const struct fg_go_function *function,
                        uint32_t values, uint64_t address)
{
    struct fg_cursor cursor = seek(table, FG_GO_VALUES, values);
    uint32_t value = UINT32_MAX;
    for (uint64_t end = function->start; values && !cursor.overrun;) {
        uint32_t change = (uint32_t)fg_cursor_varint(&cursor);
        if (!change && end != function->start)
            break;
        value += (change >> 1) ^ -(change & 1);
        end += fg_cursor_varint(&cursor) * table->module.instruction_unit;
        if (address < end)
            return (int32_t)value;
    }
    return -1;
}

int32_t fg_go_frame_size(const struct fg_go_table *table, const struct fg_go_function *function,
                         uint64_t address)
{
    return value_at(table, function, function->frame_sizes, address);
}

struct inlined_call {
    uint32_t name;
    uint64_t call_site; /* an address that has the caller's position */
};

/* Reads the runtime's inlinedCall. Returns false unless it makes sense. */
static bool read_inlined_call(const struct fg_go_table *table, uint64_t data,
                              const struct fg_go_function *function, int32_t index,
                              struct inlined_call *call)
{
    uint32_t words[5];
    size_t size = table->module.has_start_lines ? 16 : 20;
    size_t first = table->module.has_start_lines ? 1 : 3;
    if (index < 0 || function->inline_tree == NO_DATA ||
        fg_elf_read(table->file, data + function->inline_tree + (uint64_t)index * size, words,
                    size) != size)
        return false;
    *call = (struct inlined_call){words[first], function->start + words[first + 1]};
    return call->name && call->call_site < function->end &&
           !string_at(table, FG_GO_NAMES, call->name - 1).length &&
           string_at(table, FG_GO_NAMES, call->name).length;
}

static bool holds_inline_trees(const struct fg_go_table *table, uint64_t data)
{
    enum { TRIALS = 16 };
    size_t passed = 0;
    struct fg_go_function function;
    for (uint64_t i = 0; i < table->module.function_count && passed < TRIALS; i++) {
        if (!read_function(table, i, &function) || function.inline_tree == NO_DATA)
            continue;
        if (!read_inlined_call(table, data, &function, 0, &(struct inlined_call){0}))
            return false;
        passed++;
    }
    return passed;
}

static uint64_t data_of(struct fg_go_table *table)
{
    for (size_t i = 0; !table->has_sought_data && !table->data && i < FG_GO_DATA_CANDIDATES; i++) {
        if (holds_inline_trees(table, table->module.data_candidates[i]))
            table->data = table->module.data_candidates[i];
    }
    table->has_sought_data = true;
    return table->data;
}

static void set_position(const struct fg_go_table *table, const struct fg_go_function *function,
                         uint64_t address, struct fg_symbol *symbol)
{
    int32_t file = value_at(table, function, function->files, address);
    int32_t line = value_at(table, function, function->lines, address);
    uint64_t entry = ((uint64_t)function->unit + (uint32_t)file) * sizeof(uint32_t);
    struct fg_text path = string_at(table, FG_GO_FILES, u32_at(table, FG_GO_UNITS, entry));
    if (file >= 0 && line > 0 && path.length) {
        symbol->file = path.data;
        symbol->line = (unsigned)line;
    }
}

/* The tree leads from the innermost call outwards, so each is put in front of the last. */
bool fg_go_symbolize(struct fg_go_table *table, uint64_t address, enum fg_detail detail,
                     struct fg_symbols *symbols)
{
    struct fg_go_function function;
    if (!fg_go_function_at(table, address, &function))
        return false;
    for (bool is_inlined = true; is_inlined;) {
        struct inlined_call call = {0};
        is_inlined =
            detail != FG_DETAIL_FUNCTION && symbols->calls.count < MAX_INLINE_DEPTH &&
            data_of(table) &&
            read_inlined_call(table, table->data, &function,
                              value_at(table, &function, function.inline_indexes, address), &call);
        struct fg_symbol *symbol = &symbols->calls.items[0];
        *symbol = (struct fg_symbol){.name = is_inlined ? string_at(table, FG_GO_NAMES, call.name)
                                                        : function.name};
        if (detail == FG_DETAIL_LINES)
            set_position(table, &function, address, symbol);
        if (is_inlined) {
            fg_vector_extend(&symbols->calls, symbols->calls.count + 1);
            memmove(symbols->calls.items + 1, symbols->calls.items,
                    (symbols->calls.count - 1) * sizeof *symbol);
            address = call.call_site;
        }
    }
    return true;
}
