#include "render/svg/lines.h"

#include "base/number.h"

enum { MAX_FIELDS = 11 };

/* A count, the factor of all weights, and then a column for each field, since those compress better
 * than rows. */
struct columns {
    struct fg_buffer fields[MAX_FIELDS];
    size_t rows;
    uint64_t step;
};

static uint64_t divide_both(struct fg_line_weights weights, uint64_t step)
{
    return fg_common_divisor(weights.self, fg_common_divisor(weights.total, step));
}

static uint64_t find_step(const struct fg_line_table *table)
{
    uint64_t step = 0;
    for (size_t i = 0; i < table->sums.count; i++)
        step = divide_both(table->sums.items[i].weights, step);
    for (size_t i = 0; i < table->instructions.count; i++)
        step = divide_both(table->instructions.items[i].weights, step);
    return FG_MAX(step, 1);
}

static void add_row(struct columns *columns, const uint64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fg_buffer_add_varint(&columns->fields[i], values[i]);
    columns->rows++;
}

static void finish(struct fg_buffer *section, struct columns *columns)
{
    fg_buffer_add_varint(section, columns->rows);
    fg_buffer_add_varint(section, columns->step);
    for (size_t i = 0; i < MAX_FIELDS; i++) {
        fg_buffer_add(section, fg_buffer_text(&columns->fields[i]));
        fg_buffer_free(&columns->fields[i]);
    }
}

/* Turns the first `count` values from the table's ids into the file's. */
static void add_names(uint64_t *values, size_t count, struct fg_line_encoder encoder)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fg_names_intern(encoder.names,
                                    fg_line_table_name(encoder.table, (fg_name_id)values[i]));
}

void fg_encode_lines(struct fg_buffer *section, struct fg_line_encoder encoder)
{
    struct columns columns = {.step = find_step(encoder.table)};
    for (size_t i = 0; i < encoder.table->sums.count; i++) {
        struct fg_line_sum sum = encoder.table->sums.items[i];
        uint64_t values[] = {sum.function,
                             sum.module,
                             sum.host,
                             sum.file,
                             sum.line,
                             sum.weights.self / columns.step,
                             sum.weights.total / columns.step};
        add_names(values, 4, encoder);
        add_row(&columns, values, FG_COUNT(values));
    }
    finish(section, &columns);
}

void fg_encode_source(struct fg_buffer *section, struct fg_line_encoder encoder)
{
    struct columns columns = {.step = find_step(encoder.table)};
    for (size_t i = 0; i < encoder.table->texts.entries.count; i++) {
        struct fg_map_entry entry = encoder.table->texts.entries.items[i];
        fg_name_id file = (fg_name_id)(entry.key >> 32);
        uint64_t values[] = {file, entry.value.number, (uint32_t)entry.key,
                             fg_line_table_find_file(encoder.table, file)->state};
        add_names(values, 2, encoder);
        add_row(&columns, values, FG_COUNT(values));
    }
    finish(section, &columns);
}

void fg_encode_instructions(struct fg_buffer *section, struct fg_line_encoder encoder)
{
    struct columns columns = {.step = find_step(encoder.table)};
    for (size_t i = 0; i < encoder.table->instructions.count; i++) {
        struct fg_instruction row = encoder.table->instructions.items[i];
        uint64_t values[] = {row.function,
                             row.module,
                             row.host,
                             row.innermost,
                             row.file,
                             row.text,
                             row.line,
                             row.address,
                             row.size,
                             row.weights.self / columns.step,
                             row.weights.total / columns.step};
        add_names(values, 6, encoder);
        add_row(&columns, values, FG_COUNT(values));
    }
    finish(section, &columns);
}
