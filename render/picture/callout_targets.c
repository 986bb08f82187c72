#include "render/picture/callout_targets.h"

#include "diff/verdict.h"
#include "render/picture/label.h"

#include <math.h>

enum { READABLE_LENGTH = 20 }; /* a name that is cut to this length can still be recognized */

/* The function of the nearest frame that has one, from `stack` towards the root. */
static uint32_t nearest_function(const struct fg_subject *subject, fg_stack_id stack)
{
    while (stack != FG_ROOT_STACK) {
        struct fg_stack row = fg_stacks_get(&subject->profile->stacks, stack);
        uint32_t function = subject->change->functions.of_frame[row.frame];
        if (function != FG_NO_FUNCTION)
            return function;
        stack = row.parent;
    }
    return FG_NO_FUNCTION;
}

/* The function whose self change gives a box its colour, or FG_NO_FUNCTION. Merged from the leaf,
 * callers only repeat the colour of the first function. */
static uint32_t owner_of(const struct fg_subject *subject, fg_stack_id stack)
{
    fg_stack_id parent = fg_stacks_get(&subject->profile->stacks, stack).parent;
    if (subject->options->reverse && nearest_function(subject, parent) != FG_NO_FUNCTION)
        return FG_NO_FUNCTION;
    return nearest_function(subject, stack);
}

/* The change that the tables give for a function, or 0 if they leave it out. */
static double listed_share(const struct fg_subject *subject, uint32_t function)
{
    if (function == FG_NO_FUNCTION)
        return 0;
    double share = fg_change_share(subject->change, subject->profile, function, FG_SELF);
    return fg_change_is_reported(subject->change, function, FG_SELF, share) ? share : 0;
}

static void lay_out_every_box(struct fg_layout *layout, const struct fg_subject *subject,
                              const struct fg_tree *tree, const uint32_t *folds)
{
    struct fg_render_options options = *subject->options;
    struct fg_subject unlimited = *subject;
    options.min_width = (struct fg_min_width){.given = true, .value = 0};
    unlimited.options = &options;
    fg_layout_build(layout, &unlimited, tree, folds, 1);
}

/* A box in the rows that are drawn is better than any beyond them. */
static bool is_better(const struct fg_box *box, const struct fg_box *other, uint32_t rows)
{
    bool is_drawn = box->depth < rows;
    return is_drawn == (other->depth < rows) ? box->width > other->width : is_drawn;
}

/* Returns a target for each function. It is empty unless a box has the colour of its change. */
static struct fg_callout_target *find_boxes(const struct fg_subject *subject,
                                            const struct fg_tree *tree, const uint32_t *folds,
                                            const struct fg_shades *shades, uint32_t rows)
{
    const struct fg_functions *functions = &subject->change->functions;
    struct fg_callout_target *all = FG_NEW(struct fg_callout_target, functions->count);
    struct fg_layout layout;
    lay_out_every_box(&layout, subject, tree, folds);
    for (size_t i = 0; i < layout.boxes.count; i++) {
        const struct fg_box *box = &layout.boxes.items[i];
        int shade = shades->real[FG_SELF][box->stack] - FG_RAMP_MIDDLE;
        uint32_t owner = shade ? owner_of(subject, box->stack) : FG_NO_FUNCTION;
        double share = listed_share(subject, owner);
        if (share * shade > 0 && (!all[owner].function || is_better(box, &all[owner].box, rows)))
            all[owner] = (struct fg_callout_target){&functions->items[owner], share, *box};
    }
    free(layout.boxes.items);
    return all;
}

static bool shows_name(const struct fg_canvas *canvas, const struct fg_callout_target *target)
{
    struct fg_text name = target->function->name;
    double width = target->box.width * (canvas->width - 2 * FG_MARGIN);
    size_t room = fg_label_room(name, width, canvas->character_width);
    struct fg_buffer label = {0};
    bool is_readable = room >= READABLE_LENGTH || fg_label_fit(&label, name, room);
    fg_buffer_free(&label);
    return is_readable;
}

static int compare_targets(const void *left, const void *right)
{
    const struct fg_callout_target *a = left, *b = right;
    int by_size = FG_COMPARE(fabs(b->share), fabs(a->share));
    return by_size ? by_size : FG_COMPARE(a->function, b->function);
}

void fg_callout_targets_find(struct fg_callout_targets *targets, const struct fg_canvas *canvas,
                             const struct fg_subject *subject, const struct fg_tree *tree,
                             const uint32_t *folds, const struct fg_shades *shades, uint32_t rows)
{
    struct fg_callout_target *all = find_boxes(subject, tree, folds, shades, rows);
    FG_VECTOR(struct fg_callout_target) nameless = {0};
    for (size_t i = 0; i < subject->change->functions.count; i++) {
        if (all[i].function && (all[i].box.depth >= rows || !shows_name(canvas, &all[i])))
            fg_vector_push(&nameless, all[i]);
    }
    fg_vector_sort(&nameless, compare_targets);
    targets->count = FG_MIN(nameless.count, FG_MAX_CALLOUTS);
    for (size_t i = 0; i < targets->count; i++)
        targets->items[i] = nameless.items[i];
    free(nameless.items);
    free(all);
}
