#include "collapse/format/svg/boxes.h"

#include "base/lines.h"

#include <math.h>

enum { MAX_COUNT_LENGTH = 32 };

/* Reads the first word of the text as a count, which may have commas. */
static bool to_weight(struct fg_text text, uint64_t *weight)
{
    text.length = FG_MIN(text.length, MAX_COUNT_LENGTH);
    struct fg_text word = fg_text_take_word(&text);
    char digits[MAX_COUNT_LENGTH];
    size_t count = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (word.data[i] != ',')
            digits[count++] = word.data[i];
    }
    return fg_text_to_decimal((struct fg_text){digits, count}, weight);
}

/* The name and the unit may contain parentheses too. The one wanted is followed by a count. An
 * early kind of differential graph has the change first: "(-2 sample weight, 5 samples, 1%)". */
static const char *find_count(struct fg_drawn_boxes *boxes, struct fg_text title, uint64_t *weight)
{
    static const char change[] = " sample weight, ";
    for (const char *open; (open = fg_text_last(title, '(')); title = fg_text_before(title, open)) {
        struct fg_text rest = fg_text_from(title, open + 1);
        const char *after_change = fg_text_find(rest, change);
        if (to_weight(after_change ? fg_text_from(rest, after_change + strlen(change)) : rest,
                      weight)) {
            boxes->is_differential |= after_change || fg_text_find(rest, "%; ");
            return open;
        }
    }
    return NULL;
}

void fg_drawn_boxes_add(struct fg_drawn_boxes *boxes, struct fg_profile *profile,
                        struct fg_text title, struct fg_drawn_box box)
{
    if (!title.length)
        return;
    const char *open = fg_text_ends(title, "%)") ? find_count(boxes, title, &box.weight) : NULL;
    box.has_weight = open;
    if (!open)
        open = fg_text_end(title);
    struct fg_buffer name = {0};
    fg_add_foldable(&name, fg_text_trim_end(fg_text_before(title, open)));
    box.frame = fg_frames_add_spelled(&profile->frames, fg_buffer_text(&name));
    fg_buffer_free(&name);
    fg_vector_push(boxes, box);
}

static int by_row(const void *left, const void *right)
{
    const struct fg_drawn_box *a = left, *b = right;
    return a->y != b->y ? FG_COMPARE(a->y, b->y)
                        : FG_COMPARE(a->x + a->width / 2, b->x + b->width / 2);
}

static bool is_called_root(const struct fg_profile *profile, const struct fg_drawn_box *box)
{
    struct fg_text name = fg_frames_name(&profile->frames, box->frame);
    return box->has_weight && (fg_text_is(name, "all") || fg_text_is(name, "all samples"));
}

static bool is_root(const struct fg_profile *profile, const struct fg_drawn_box *box,
                    const struct fg_drawn_box *neighbour)
{
    return box->y != neighbour->y && is_called_root(profile, box);
}

/* Puts the root first, whichever way up the graph is. */
static bool sort_from_root(struct fg_drawn_boxes *boxes, const struct fg_profile *profile)
{
    fg_vector_sort(boxes, by_row);
    struct fg_drawn_box *items = boxes->items, *last = &fg_vector_last(boxes);
    if (!is_root(profile, last, last - 1) ||
        (is_root(profile, items, items + 1) && items->weight > last->weight))
        return is_root(profile, items, items + 1);
    for (size_t i = 0; i < boxes->count; i++)
        items[i].y = -items[i].y;
    fg_vector_sort(boxes, by_row);
    return true;
}

/* Positions are rounded, so a thin box at the edge of its parent may appear to be on the neighbour.
 * It goes to whichever has enough weight left. */
static size_t find_parent(const struct fg_drawn_box *items, size_t parent, size_t row_end,
                          const struct fg_drawn_box *box)
{
    const double rounding = 0.11;
    double middle = box->x + box->width / 2;
    for (; parent + 1 < row_end; parent++) {
        bool fits = items[parent].weight >= box->weight;
        if (middle < items[parent + 1].x + (fits ? 0 : -rounding) ||
            (fits && middle <= items[parent].x + items[parent].width))
            break;
    }
    return parent;
}

/* Drops boxes narrower than the precision of positions, as --minwidth 0 draws them. Their parent is
 * ambiguous. */
static void drop_unplaceable(struct fg_drawn_boxes *boxes)
{
    const double precision = 0.099;
    struct fg_drawn_box root = boxes->items[0];
    size_t kept = 1;
    for (size_t i = 1; i < boxes->count; i++) {
        struct fg_drawn_box box = boxes->items[i];
        if (!box.has_weight || (double)box.weight * root.width >= precision * (double)root.weight)
            boxes->items[kept++] = box;
    }
    boxes->count = kept;
}

static uint64_t weight_by_width(double share, uint64_t whole)
{
    return share > 0 && share < 1 ? (uint64_t)roundl((long double)whole * share) : whole;
}

static bool refuse(const struct fg_drawn_boxes *boxes, const struct fg_profile *profile,
                   struct fg_error *error)
{
    size_t roots = 0;
    for (size_t i = 0; i < boxes->count; i++)
        roots += is_called_root(profile, &boxes->items[i]);
    if (roots > 1)
        return fg_fail(error, "it has several flame graphs side by side, as a hot/cold graph does; "
                              "use the folded text that it came from");
    return fg_fail(error,
                   "it is an SVG, but holds no flame graph from fgraph, flamegraph.pl or inferno");
}

bool fg_drawn_boxes_stack(struct fg_drawn_boxes *boxes, struct fg_profile *profile,
                          struct fg_error *error)
{
    if (boxes->count < 2 || !sort_from_root(boxes, profile))
        return refuse(boxes, profile, error);
    drop_unplaceable(boxes);
    struct fg_drawn_box *items = boxes->items;
    uint64_t whole = items[0].weight;
    size_t parent = 0, row_start = 0, depth = 0;
    for (size_t i = 1; i < boxes->count; i++) {
        if (items[i].y != items[i - 1].y) {
            parent = row_start;
            row_start = i;
            if (++depth > FG_DEPTH_LIMIT)
                return fg_fail(error, FG_TOO_DEEP);
        }
        if (!items[i].has_weight)
            items[i].weight = weight_by_width(items[i].width / items[0].width, whole);
        parent = find_parent(items, parent, row_start, &items[i]);
        items[i].stack = fg_stacks_child(&profile->stacks, items[parent].stack, items[i].frame);
        items[i].weight = FG_MIN(items[i].weight, items[parent].weight);
        items[parent].weight -= items[i].weight;
    }
    /* The root's remaining weight belongs to stacks whose first frame was too thin to draw. */
    fg_frame_id thin = fg_frames_add(&profile->frames, FG_TEXT("[too thin]"), FG_TEXT(""),
                                     FG_KIND_NATIVE, FG_FRAME_UNNAMED);
    items[0].stack = fg_stacks_child(&profile->stacks, FG_ROOT_STACK, thin);
    for (size_t i = 0; i < boxes->count; i++)
        fg_column_add(&profile->columns[FG_WEIGHTS], items[i].stack, items[i].weight);
    fg_profile_note(
        profile, FG_WARNING,
        "another tool drew this SVG and left out its thin frames, whose weight now counts "
        "as their callers' own%s; use the folded text if you have it",
        boxes->is_differential ? ", and only the after profile can be read" : "");
    return true;
}
