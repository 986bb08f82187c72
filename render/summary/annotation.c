#include "render/summary/annotation.h"

#include "render/summary/lookup.h"

/* The rows of a comparison have no module, since its sides may have different ones. */
static bool is_of(const struct fg_line_table *table, fg_name_id name, fg_name_id module,
                  const struct fg_function *function)
{
    return fg_text_equal(fg_line_table_name(table, name), function->name) &&
           (!module || fg_text_equal(fg_line_table_name(table, module), function->module));
}

static int own_first(const void *left, const void *right)
{
    const struct fg_line_run *a = left, *b = right;
    int order = FG_COMPARE(a->sums->host != 0, b->sums->host != 0);
    order = order ? order : FG_COMPARE(b->weight, a->weight);
    return order ? order : FG_COMPARE(a->sums, b->sums);
}

/* A function that was inlined into itself has those lines among its own. */
static void find_runs(struct fg_annotation *annotation, const struct fg_line_table *table)
{
    uint64_t self = 0;
    for (size_t i = 0; i < table->sums.count; i++) {
        const struct fg_line_sum *sum = &table->sums.items[i];
        if (sum->host == sum->function || !is_of(table, sum->host ? sum->host : sum->function,
                                                 sum->module, annotation->function->function))
            continue;
        const struct fg_line_sum *last =
            annotation->runs.count ? fg_vector_last(&annotation->runs).sums : NULL;
        if (!last || last->function != sum->function || last->file != sum->file)
            fg_vector_push(&annotation->runs, (struct fg_line_run){sum});
        fg_vector_last(&annotation->runs).count++;
        fg_vector_last(&annotation->runs).weight += sum->weights.total + sum->before.total;
        self += sum->host ? 0 : sum->weights.self;
    }
    fg_vector_sort(&annotation->runs, own_first);
    annotation->self_without_line =
        annotation->function->self - FG_MIN(self, annotation->function->self);
}

static void find_instructions(struct fg_annotation *annotation, const struct fg_line_table *table)
{
    for (size_t i = 0; i < table->instructions.count; i++) {
        const struct fg_instruction *row = &table->instructions.items[i];
        if (is_of(table, row->function, row->module, annotation->function->function) &&
            !annotation->instruction_count++)
            annotation->instructions = row;
    }
}

void fg_annotations_build(struct fg_annotations *annotations, const struct fg_subject *subject,
                          const char *name)
{
    *annotations = (struct fg_annotations){0};
    struct fg_ranking *ranking = &annotations->ranking;
    fg_ranking_build(ranking, subject, FG_TOTAL);
    fg_ranking_prefer_owners(ranking, FG_TOTAL);
    for (size_t i = 0; i < ranking->count; i++) {
        struct fg_annotation annotation = {.function = &ranking->items[i]};
        if (!fg_function_is_named(annotation.function->function, name))
            continue;
        find_runs(&annotation, &subject->profile->lines);
        find_instructions(&annotation, &subject->profile->lines);
        fg_vector_push(annotations, annotation);
    }
}

void fg_annotations_free(struct fg_annotations *annotations)
{
    for (size_t i = 0; i < annotations->count; i++)
        free(annotations->items[i].runs.items);
    free(annotations->items);
    fg_ranking_free(&annotations->ranking);
}

bool fg_find_line_text(const struct fg_line_table *table, fg_name_id file, uint32_t line,
                       struct fg_text *text)
{
    const union fg_value *id = fg_map_find(&table->texts, fg_line_key(file, line));
    *text = fg_line_table_name(table, id ? (fg_name_id)id->number : 0);
    return id;
}
