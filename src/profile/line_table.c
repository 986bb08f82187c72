#include "profile/line_table.h"

void fg_line_table_free(struct fg_line_table *table)
{
    fg_names_free(&table->names);
    free(table->sums.items);
    free(table->instructions.items);
    free(table->files.items);
    fg_map_free(&table->texts);
    fg_map_free(&table->sum_rows);
    fg_map_free(&table->file_rows);
    *table = (struct fg_line_table){0};
}

fg_name_id fg_line_table_intern(struct fg_line_table *table, struct fg_text text)
{
    if (!table->names.texts.count)
        fg_names_intern(&table->names, FG_TEXT(""));
    return fg_names_intern(&table->names, text);
}

static uint64_t hash_of(struct fg_line_sum sum)
{
    uint64_t names = fg_hash_pair((uint64_t)sum.function << 32 | sum.module, sum.host);
    return fg_hash_pair(names, fg_line_key(sum.file, sum.line));
}

uint32_t fg_line_table_row(struct fg_line_table *table, struct fg_line_sum key)
{
    union fg_value *row = fg_map_at(&table->sum_rows, hash_of(key));
    if (!row->number) {
        fg_vector_push(&table->sums, (struct fg_line_sum){key.function, key.module, key.host,
                                                          key.file, key.line});
        row->number = table->sums.count;
    }
    return (uint32_t)row->number - 1;
}

struct fg_source_file *fg_line_table_file(struct fg_line_table *table, fg_name_id path)
{
    union fg_value *row = fg_map_at(&table->file_rows, path);
    if (!row->number) {
        fg_vector_push(&table->files, (struct fg_source_file){.path = path});
        row->number = table->files.count;
    }
    return &table->files.items[row->number - 1];
}

const struct fg_source_file *fg_line_table_find_file(const struct fg_line_table *table,
                                                     fg_name_id path)
{
    const union fg_value *row = fg_map_find(&table->file_rows, path);
    return row ? &table->files.items[row->number - 1] : NULL;
}

static int compare_names(const struct fg_line_table *table, const fg_name_id (*pairs)[2],
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (pairs[i][0] != pairs[i][1])
            return fg_text_compare(fg_line_table_name(table, pairs[i][0]),
                                   fg_line_table_name(table, pairs[i][1]));
    }
    return 0;
}

static int compare_sums(const void *left, const void *right, void *table)
{
    const struct fg_line_sum *a = left, *b = right;
    const fg_name_id pairs[][2] = {
        {a->module, b->module}, {a->host, b->host}, {a->function, b->function}, {a->file, b->file}};
    int order = compare_names(table, pairs, FG_COUNT(pairs));
    return order ? order : FG_COMPARE(a->line, b->line);
}

static int compare_instructions(const void *left, const void *right, void *table)
{
    const struct fg_instruction *a = left, *b = right;
    const fg_name_id pairs[][2] = {{a->module, b->module}, {a->function, b->function}};
    int order = compare_names(table, pairs, FG_COUNT(pairs));
    return order ? order : FG_COMPARE(a->offset, b->offset);
}

void fg_line_table_sort(struct fg_line_table *table)
{
    struct fg_instruction *instructions = table->instructions.items;
    if (table->sums.count)
        qsort_r(table->sums.items, table->sums.count, sizeof *table->sums.items, compare_sums,
                table);
    for (size_t i = 0; i < table->sums.count; i++)
        fg_map_at(&table->sum_rows, hash_of(table->sums.items[i]))->number = i + 1;
    if (!instructions)
        return;
    qsort_r(instructions, table->instructions.count, sizeof *instructions, compare_instructions,
            table);
    size_t kept = 0;
    for (size_t i = 0; i < table->instructions.count; i++) {
        if (!kept || compare_instructions(&instructions[kept - 1], &instructions[i], table))
            instructions[kept++] = instructions[i];
    }
    table->instructions.count = kept;
}

static void merge_instructions(struct fg_line_table *table, const struct fg_line_table *other,
                               const fg_name_id *ids, const struct fg_builds *builds)
{
    for (size_t i = 0; i < other->instructions.count; i++) {
        struct fg_instruction row = other->instructions.items[i];
        fg_name_id *names[] = {&row.function, &row.module,    &row.host,
                               &row.text,     &row.innermost, &row.file};
        for (size_t k = 0; k < FG_COUNT(names); k++)
            *names[k] = ids[*names[k]];
        fg_vector_push(&table->instructions, row);
    }
    size_t kept = 0;
    for (size_t i = 0; i < table->instructions.count; i++) {
        struct fg_instruction row = table->instructions.items[i];
        if (fg_builds_has_one(builds, fg_line_table_name(table, row.module)))
            table->instructions.items[kept++] = row;
    }
    table->instructions.count = kept;
}

void fg_line_table_merge(struct fg_line_table *table, const struct fg_line_table *other,
                         const struct fg_builds *builds)
{
    fg_name_id *ids = FG_NEW(fg_name_id, other->names.texts.count + 1);
    for (fg_name_id id = 1; id < other->names.texts.count; id++)
        ids[id] = fg_line_table_intern(table, fg_line_table_name(other, id));
    for (size_t i = 0; i < other->sums.count; i++) {
        struct fg_line_sum sum = other->sums.items[i];
        uint32_t row =
            fg_line_table_row(table, (struct fg_line_sum){ids[sum.function], ids[sum.module],
                                                          ids[sum.host], ids[sum.file], sum.line});
        table->sums.items[row].weights.self += sum.weights.self;
        table->sums.items[row].weights.total += sum.weights.total;
    }
    /* The files of several builds may differ, so their texts are read again. */
    for (size_t i = 0; i < other->files.count; i++) {
        struct fg_source_file theirs = other->files.items[i];
        struct fg_source_file *ours = fg_line_table_file(table, theirs.path = ids[theirs.path]);
        if (!ours->built || (theirs.built && theirs.built < ours->built))
            *ours = theirs;
    }
    for (size_t i = 0; i < table->files.count; i++)
        table->files.items[i].state = FG_SOURCE_UNREAD;
    fg_map_free(&table->texts);
    merge_instructions(table, other, ids, builds);
    table->was_dropped |= other->was_dropped;
    if (other->instructions.count)
        fg_line_table_sort(table);
    free(ids);
}
