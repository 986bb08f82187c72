#include "collapse/format/json/firefox_stacks.h"

/* Threads share stacks, so a small file could ask for any number of them. */
enum { MIN_STACKS = 2000000, STACKS_PER_ROW = 8 };

#define MISSING_ROW "it refers to a row that its %s table lacks" FG_SAVE_AGAIN

bool fg_firefox_stacks_init(struct fg_firefox_stacks *stacks, const struct fg_firefox_file *file,
                            struct fg_importer *importer, struct fg_error *error)
{
    uint64_t rows = file->shared.columns[FG_FIREFOX_STACK_FRAME].count;
    for (size_t i = 0; i < file->threads.count; i++)
        rows += file->threads.items[i].columns[FG_FIREFOX_STACK_FRAME].count;
    *stacks = (struct fg_firefox_stacks){
        .file = file,
        .importer = importer,
        .symbolizer.dsos = &stacks->dsos,
        .stacks_left = MIN_STACKS + rows * STACKS_PER_ROW,
    };
    return fg_dsos_init(&stacks->dsos, importer->builder.options, error);
}

static void forget_table(struct fg_firefox_stacks *stacks)
{
    fg_map_free(&stacks->stacks);
    fg_map_free(&stacks->frames);
    stacks->list.count = 0;
}

void fg_firefox_stacks_free(struct fg_firefox_stacks *stacks)
{
    forget_table(stacks);
    fg_symbolizer_free(&stacks->symbolizer);
    fg_dsos_free(&stacks->dsos);
    free(stacks->locations.items);
    free(stacks->ancestors.items);
    free(stacks->list.items);
}

static void list_address(struct fg_firefox_stacks *stacks, const struct fg_firefox_frame *frame)
{
    struct fg_importer *importer = stacks->importer;
    struct fg_raw_frame raw = fg_firefox_raw_frame(stacks->file, &stacks->dsos, frame);
    fg_raw_id id = fg_symbolizer_add(&stacks->symbolizer, &raw, 0);
    stacks->locations.count = 0;
    fg_location_id innermost =
        fg_symbolizer_locate(&stacks->symbolizer, id, &importer->builder, &stacks->locations);
    fg_locations_list_frames(&stacks->locations, innermost, importer->grain,
                             &importer->profile->frames, &stacks->list);
}

/* Gecko's "(root)" is not a function. */
static void list_frames(struct fg_firefox_stacks *stacks, const struct fg_firefox_frame *frame)
{
    struct fg_importer *importer = stacks->importer;
    struct fg_frame_list *list = &stacks->list;
    if ((frame->is_inlined && importer->builder.options->no_inline) ||
        (frame->kind == FG_FIREFOX_LABEL && fg_text_is(frame->name, "(root)")))
        return;
    switch (frame->kind) {
    case FG_FIREFOX_ADDRESS:
        list_address(stacks, frame);
        return;
    case FG_FIREFOX_LABEL:
        fg_vector_push(list, fg_importer_label(importer, frame->name));
        break;
    case FG_FIREFOX_SCRIPT:
        fg_vector_push(list, fg_importer_script_function(importer, frame->name, frame->source,
                                                         frame->first_line));
        break;
    case FG_FIREFOX_SYMBOL:
        fg_frame_builder_add(&importer->builder, frame->name, frame->module,
                             frame->is_inlined ? FG_KIND_INLINED : fg_module_kind(frame->module),
                             list);
        break;
    }
    fg_vector_last(list) =
        fg_importer_at_line(importer, fg_vector_last(list), frame->source, frame->line);
}

/* Only in Gecko's format does a row mean something else as a leaf. */
static uint64_t key_of(const struct fg_firefox_stacks *stacks, size_t row, bool is_leaf)
{
    return (uint64_t)row << 1 | (is_leaf && !stacks->file->is_processed);
}

/* Finds the part of the list that a row of the frame table stands for. */
static bool find_frames(struct fg_firefox_stacks *stacks, const struct fg_firefox_thread *thread,
                        double row, bool is_leaf, uint64_t *part, struct fg_error *error)
{
    if (!fg_firefox_is_row(row, UINT32_MAX))
        return fg_fail(error, MISSING_ROW, "frame");
    uint64_t key = key_of(stacks, (size_t)row, is_leaf);
    const union fg_value *known = fg_map_find(&stacks->frames, key);
    if (known) {
        *part = known->number;
        return true;
    }
    struct fg_firefox_frame frame;
    if (!fg_firefox_frame_read(stacks->file, thread, (size_t)row, is_leaf, &frame))
        return fg_fail(error, MISSING_ROW, "frame, function, string or lib");
    size_t start = stacks->list.count;
    if (!fg_importer_afford_name(stacks->importer,
                                 frame.name.length + frame.module.length + frame.source.length))
        return fg_fail(error, FG_TOO_MANY_NAMES);
    list_frames(stacks, &frame);
    *part = (uint64_t)start << 32 | (stacks->list.count - start);
    fg_map_at(&stacks->frames, key)->number = *part;
    return true;
}

static bool extend(struct fg_firefox_stacks *stacks, uint64_t part, fg_stack_id *stack,
                   struct fg_error *error)
{
    size_t start = part >> 32, count = (uint32_t)part;
    if (__builtin_sub_overflow(stacks->stacks_left, FG_MAX(count, 1), &stacks->stacks_left))
        return fg_fail(error, "its threads have more stacks than the limit for a file of its size; "
                              "choose some with --comm, or give --group-by none");
    for (size_t i = start; i < start + count; i++)
        *stack = fg_stacks_child(&stacks->importer->profile->stacks, *stack, stacks->list.items[i]);
    return true;
}

/* NAN for the first row of a stack. */
static double prefix_of(const struct fg_firefox_stacks *stacks,
                        const struct fg_firefox_thread *thread, size_t row)
{
    const struct fg_firefox_file *file = stacks->file;
    double offset =
        fg_firefox_cell(fg_firefox_column(file, thread, FG_FIREFOX_STACK_PREFIX_OFFSET), row);
    if (!isnan(offset))
        return offset == 0 ? NAN : (double)row - offset;
    const struct fg_firefox_column *prefixes =
        fg_firefox_column(file, thread, FG_FIREFOX_STACK_PREFIX);
    return row < prefixes->count ? prefixes->items[row] : INFINITY;
}

bool fg_firefox_stacks_import(struct fg_firefox_stacks *stacks,
                              const struct fg_firefox_thread *thread, double row,
                              fg_stack_id *stack, struct fg_error *error)
{
    const struct fg_firefox_column *table =
        fg_firefox_column(stacks->file, thread, FG_FIREFOX_STACK_FRAME);
    if (table != stacks->table)
        forget_table(stacks);
    stacks->table = table;
    uint64_t root = (uint64_t)*stack << 32;
    stacks->ancestors.count = 0;
    /* A prefix comes before its row, so there is no cycle. */
    size_t limit = FG_MIN(table->count, INT32_MAX);
    while (!isnan(row)) {
        if (!fg_firefox_is_row(row, limit))
            return fg_fail(error,
                           "a row of its stack table is missing or out of order" FG_SAVE_AGAIN);
        limit = (size_t)row;
        const union fg_value *known =
            fg_map_find(&stacks->stacks, root | key_of(stacks, limit, !stacks->ancestors.count));
        if (known) {
            *stack = (fg_stack_id)known->number;
            break;
        }
        fg_vector_push(&stacks->ancestors, limit);
        row = prefix_of(stacks, thread, limit);
    }
    while (stacks->ancestors.count) {
        size_t next = stacks->ancestors.items[--stacks->ancestors.count];
        bool is_leaf = !stacks->ancestors.count;
        uint64_t part;
        if (!find_frames(stacks, thread, table->items[next], is_leaf, &part, error) ||
            !extend(stacks, part, stack, error))
            return false;
        fg_map_at(&stacks->stacks, root | key_of(stacks, next, is_leaf))->number = *stack;
    }
    return true;
}
