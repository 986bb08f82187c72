#include "profile/run.h"

struct fg_run fg_run_pack(struct fg_run_columns columns, bool is_baseline)
{
    struct fg_run run = {.has_samples = columns.samples.total, .is_baseline = is_baseline};
    for (fg_stack_id id = 0; id < FG_MAX(columns.weights.count, columns.samples.count); id++) {
        struct fg_run_entry entry = {fg_column_get(&columns.weights, id),
                                     fg_column_get(&columns.samples, id), id};
        if (entry.weight || entry.samples)
            fg_vector_push(&run.entries, entry);
    }
    return run;
}

struct fg_run_columns fg_run_unpack(const struct fg_run *run, const fg_stack_id *targets)
{
    struct fg_run_columns columns = {0};
    /* From the last, so that a column grows once. */
    for (size_t i = run->entries.count; i--;) {
        struct fg_run_entry entry = run->entries.items[i];
        fg_stack_id stack = targets ? targets[entry.stack] : entry.stack;
        if (stack == FG_NO_STACK)
            continue;
        fg_column_add(&columns.weights, stack, entry.weight);
        fg_column_add(&columns.samples, stack, entry.samples);
    }
    return columns;
}

void fg_run_columns_free(struct fg_run_columns *columns)
{
    fg_column_clear(&columns->weights);
    fg_column_clear(&columns->samples);
}
