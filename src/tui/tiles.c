#include "tui/tiles.h"

#include <math.h>

struct step {
    struct fg_tile_member member;
    fg_frame_id frame;
};

struct tiler {
    struct fg_tiles *tiles;
    const struct fg_forest *forest;
    const struct fg_tiling *tiling;
    double columns_per_weight;
    /* Of the tile in hand: where its members lead, and those steps summed by frame. */
    FG_VECTOR(struct step) steps;
    FG_VECTOR(struct fg_tile) children;
    uint32_t *child_of_frame; /* an index plus one, or 0 */
};

static double weight_of(const struct fg_tiling *tiling, const struct fg_tile *tile)
{
    return (double)tile->total * tiling->after + (double)tile->total_before * tiling->before;
}

static void add_step(struct tiler *tiler, struct fg_tile_member member, uint64_t weight)
{
    const struct fg_forest *forest = tiler->forest;
    uint64_t before = forest->totals_before ? forest->totals_before[member.stack] : 0;
    if (!weight && !before)
        return;
    fg_frame_id frame = fg_stacks_get(&forest->profile->stacks, member.at).frame;
    if (!tiler->child_of_frame[frame]) {
        fg_vector_push(&tiler->children, (struct fg_tile){.frame = frame});
        tiler->child_of_frame[frame] = (uint32_t)tiler->children.count;
    }
    struct fg_tile *child = &tiler->children.items[tiler->child_of_frame[frame] - 1];
    child->total += weight;
    child->total_before += before;
    child->member_count++;
    fg_vector_push(&tiler->steps, (struct step){member, frame});
}

static void step_from(struct tiler *tiler, struct fg_tile_member member)
{
    const struct fg_forest *forest = tiler->forest;
    const struct fg_column *self = &forest->profile->columns[FG_WEIGHTS];
    if (!forest->is_from_leaf) {
        for (fg_stack_id id = member.at + 1; id < forest->ends[member.at]; id = forest->ends[id])
            add_step(tiler, (struct fg_tile_member){id, id}, forest->totals[id]);
    } else if (member.at == FG_ROOT_STACK) {
        for (fg_stack_id id = 1; id < self->count; id++) {
            if (self->items[id])
                add_step(tiler, (struct fg_tile_member){id, id}, self->items[id]);
        }
    } else if ((member.at = fg_stacks_get(&forest->profile->stacks, member.at).parent)) {
        add_step(tiler, member, self->items[member.stack]);
    }
}

/* Finds all children of a tile, and so its self weight. */
static void gather_children(struct tiler *tiler, uint32_t index)
{
    struct fg_tile *tile = &tiler->tiles->items[index];
    tiler->steps.count = tiler->children.count = 0;
    for (size_t i = 0; i < tile->member_count; i++)
        step_from(tiler, tiler->tiles->members.items[tile->first_member + i]);
    tile->self = tile->total;
    tile->self_before = tile->total_before;
    for (size_t i = 0; i < tiler->children.count; i++) {
        tile->self -= tiler->children.items[i].total;
        tile->self_before -= tiler->children.items[i].total_before;
        tiler->child_of_frame[tiler->children.items[i].frame] = 0;
    }
}

/* Makes tiles of the children that were given columns. */
static void adopt_children(struct tiler *tiler, uint32_t parent)
{
    struct fg_tiles *tiles = tiler->tiles;
    size_t first = tiles->count, members = tiles->members.count;
    for (size_t i = 0; i < tiler->children.count; i++) {
        struct fg_tile child = tiler->children.items[i];
        if (child.left == child.right)
            continue;
        child.parent = parent;
        child.depth = tiles->items[parent].depth + 1;
        child.first_member = members;
        members += child.member_count;
        child.member_count = 0;
        tiler->child_of_frame[child.frame] = (uint32_t)tiles->count + 1;
        fg_vector_push(tiles, child);
    }
    tiles->items[parent].first_child = (uint32_t)first;
    tiles->items[parent].child_count = (uint32_t)(tiles->count - first);
    fg_vector_extend(&tiles->members, members);
    for (size_t i = 0; i < tiler->steps.count; i++) {
        struct step step = tiler->steps.items[i];
        if (!tiler->child_of_frame[step.frame])
            continue;
        struct fg_tile *child = &tiles->items[tiler->child_of_frame[step.frame] - 1];
        tiles->members.items[child->first_member + child->member_count++] = step.member;
    }
    for (size_t i = first; i < tiles->count; i++)
        tiler->child_of_frame[tiles->items[i].frame] = 0;
}

static int compare_children(const void *left, const void *right, void *context)
{
    const struct fg_tile *a = left, *b = right;
    const struct tiler *tiler = context;
    const struct fg_frames *frames = &tiler->forest->profile->frames;
    int order = tiler->tiling->is_by_weight
                    ? FG_COMPARE(weight_of(tiler->tiling, b), weight_of(tiler->tiling, a))
                    : 0;
    if (!order)
        order = fg_text_compare(fg_frames_name(frames, a->frame), fg_frames_name(frames, b->frame));
    return order ? order : FG_COMPARE(a->frame, b->frame);
}

static void place_children(struct tiler *tiler, const struct fg_tile *parent)
{
    if (tiler->children.count > 1)
        qsort_r(tiler->children.items, tiler->children.count, sizeof *tiler->children.items,
                compare_children, tiler);
    double start = parent->start;
    for (size_t i = 0; i < tiler->children.count; i++) {
        struct fg_tile *child = &tiler->children.items[i];
        child->start = start;
        child->size = weight_of(tiler->tiling, child) * tiler->columns_per_weight;
        start += child->size;
        child->left = FG_MIN((int)lround(child->start), parent->right);
        child->right = FG_MIN((int)lround(start), parent->right);
    }
}

static void zoom_into(struct tiler *tiler, fg_frame_key key)
{
    gather_children(tiler, tiler->tiles->zoomed);
    for (size_t i = 0; i < tiler->children.count; i++) {
        struct fg_tile *child = &tiler->children.items[i];
        if (fg_key_of_frame(&tiler->forest->profile->frames, child->frame) == key &&
            weight_of(tiler->tiling, child) > 0) {
            child->size = child->right = tiler->tiling->columns;
            adopt_children(tiler, tiler->tiles->zoomed++);
            return;
        }
    }
}

void fg_tiles_lay_out(struct fg_tiles *tiles, const struct fg_forest *forest,
                      const struct fg_tiling *tiling)
{
    struct tiler tiler = {.tiles = tiles,
                          .forest = forest,
                          .tiling = tiling,
                          .child_of_frame = FG_NEW(uint32_t, forest->profile->frames.rows.count)};
    tiles->count = tiles->members.count = tiles->zoomed = 0;
    fg_vector_push(&tiles->members, (struct fg_tile_member){FG_ROOT_STACK, FG_ROOT_STACK});
    fg_vector_push(tiles, (struct fg_tile){
                              .right = tiling->columns,
                              .size = tiling->columns,
                              .total = forest->totals[FG_ROOT_STACK],
                              .total_before = forest->profile->columns[FG_BASELINE_WEIGHTS].total,
                              .member_count = 1,
                          });
    for (size_t i = 0; i < tiling->zoom->count; i++)
        zoom_into(&tiler, tiling->zoom->items[i]);
    double whole = weight_of(tiling, &tiles->items[tiles->zoomed]);
    tiler.columns_per_weight = whole > 0 ? tiling->columns / whole : 0;
    for (uint32_t index = tiles->zoomed; index < tiles->count; index++) {
        gather_children(&tiler, index);
        place_children(&tiler, &tiles->items[index]);
        adopt_children(&tiler, index);
    }
    free(tiler.steps.items);
    free(tiler.children.items);
    free(tiler.child_of_frame);
}

void fg_tiles_free(struct fg_tiles *tiles)
{
    free(tiles->items);
    free(tiles->members.items);
}

uint32_t fg_tiles_find(const struct fg_tiles *tiles, const struct fg_forest *forest,
                       const struct fg_path *path)
{
    uint32_t found = 0;
    for (size_t i = 0; i < path->count; i++) {
        const struct fg_tile *tile = &tiles->items[found];
        for (uint32_t k = tile->first_child; k < tile->first_child + tile->child_count; k++) {
            if (fg_key_of_frame(&forest->profile->frames, tiles->items[k].frame) == path->items[i])
                found = k;
        }
    }
    return found;
}

void fg_tiles_path(const struct fg_tiles *tiles, const struct fg_forest *forest, uint32_t index,
                   struct fg_path *path)
{
    path->count = 0;
    for (; index; index = tiles->items[index].parent)
        fg_vector_push(path, fg_key_of_frame(&forest->profile->frames, tiles->items[index].frame));
    fg_path_reverse(path);
}

uint64_t fg_tiles_samples(const struct fg_tiles *tiles, const struct fg_forest *forest,
                          uint32_t index, const bool *is_left_out)
{
    const struct fg_tile *tile = &tiles->items[index];
    const struct fg_column *samples = &forest->profile->columns[FG_SAMPLES];
    uint64_t sum = 0;
    for (size_t i = 0; samples->total && i < tile->member_count; i++) {
        fg_stack_id first = tiles->members.items[tile->first_member + i].stack;
        fg_stack_id end = forest->is_from_leaf && index ? first + 1 : forest->ends[first];
        for (fg_stack_id id = first; id < end; id++)
            sum += is_left_out && is_left_out[id] ? 0 : fg_column_get(samples, id);
    }
    return sum;
}
