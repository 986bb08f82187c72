#include "collapse/format/svg/lines.h"

enum { MAX_FIELDS = 11, MAX_ROWS = 4 * 1000 * 1000 };

/* The first `names` of the fields are names, and the last `weights` are weights. */
struct columns {
    struct fg_line_decoder decoder;
    size_t count, names, weights;
    struct fg_cursor fields[MAX_FIELDS];
    uint64_t rows_left, step;
    bool is_damaged;
};

static void open_columns(struct columns *columns, struct fg_cursor section)
{
    columns->rows_left = fg_cursor_varint(&section);
    columns->step = fg_cursor_varint(&section);
    for (size_t i = 0; i < columns->count; i++) {
        columns->fields[i] = section;
        for (uint64_t row = 0; row < columns->rows_left && !section.overrun; row++)
            fg_cursor_varint(&section);
    }
    columns->is_damaged = section.overrun || columns->rows_left > MAX_ROWS;
}

/* Replaces the index of one of the file's names by its id in the table of lines. */
static bool import_name(struct fg_line_decoder decoder, uint64_t *value)
{
    if (*value >= decoder.name_count)
        return false;
    struct fg_text name = fg_names_text(&decoder.profile->frames.names, decoder.names[*value]);
    *value = fg_line_table_intern(&decoder.profile->lines, name);
    return fg_budget_spend(decoder.budget, name.length);
}

/* No weight is above that of the whole profile. */
static bool next_row(struct columns *columns, uint64_t *values)
{
    struct fg_line_decoder decoder = columns->decoder;
    columns->is_damaged |= !fg_budget_spend(decoder.budget, FG_ROW_COST);
    for (size_t i = 0; i < columns->count && columns->rows_left && !columns->is_damaged; i++) {
        values[i] = fg_cursor_varint(&columns->fields[i]);
        if (i >= columns->count - columns->weights)
            columns->is_damaged = __builtin_mul_overflow(values[i], columns->step, &values[i]) ||
                                  values[i] > decoder.profile->columns[FG_WEIGHTS].total;
        else if (i < columns->names)
            columns->is_damaged = !import_name(decoder, &values[i]);
    }
    return !columns->is_damaged && columns->rows_left--;
}

bool fg_decode_lines(struct fg_cursor section, struct fg_line_decoder decoder)
{
    struct fg_line_table *table = &decoder.profile->lines;
    struct columns columns = {decoder, .count = 7, .names = 4, .weights = 2};
    open_columns(&columns, section);
    for (uint64_t v[MAX_FIELDS] = {0}; next_row(&columns, v);) {
        uint32_t row = fg_line_table_row(
            table, (struct fg_line_sum){(fg_name_id)v[0], (fg_name_id)v[1], (fg_name_id)v[2],
                                        (fg_name_id)v[3], (uint32_t)v[4]});
        table->sums.items[row].weights = (struct fg_line_weights){v[5], v[6]};
    }
    return !columns.is_damaged;
}

bool fg_decode_source(struct fg_cursor section, struct fg_line_decoder decoder)
{
    struct fg_line_table *table = &decoder.profile->lines;
    struct columns columns = {decoder, .count = 4, .names = 2};
    open_columns(&columns, section);
    for (uint64_t v[MAX_FIELDS] = {0}; next_row(&columns, v);) {
        fg_map_at(&table->texts, fg_line_key((fg_name_id)v[0], (uint32_t)v[2]))->number = v[1];
        fg_line_table_file(table, (fg_name_id)v[0])->state =
            v[3] < FG_SOURCE_STATE_COUNT ? (enum fg_source_state)v[3] : FG_SOURCE_DIFFERS;
    }
    return !columns.is_damaged;
}

bool fg_decode_instructions(struct fg_cursor section, struct fg_line_decoder decoder)
{
    struct columns columns = {decoder, .count = 11, .names = 6, .weights = 2};
    open_columns(&columns, section);
    for (uint64_t v[MAX_FIELDS] = {0}; next_row(&columns, v);)
        fg_vector_push(&decoder.profile->lines.instructions,
                       (struct fg_instruction){.function = (fg_name_id)v[0],
                                               .module = (fg_name_id)v[1],
                                               .host = (fg_name_id)v[2],
                                               .innermost = (fg_name_id)v[3],
                                               .file = (fg_name_id)v[4],
                                               .text = (fg_name_id)v[5],
                                               .line = (uint32_t)v[6],
                                               .address = v[7],
                                               .offset = v[7],
                                               .size = (uint32_t)v[8],
                                               .weights = {v[9], v[10]}});
    return !columns.is_damaged;
}
