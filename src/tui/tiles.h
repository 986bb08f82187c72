/* tiles.h: the boxes of a flame graph in whole columns. Only the boxes that get a column are
 * merged and looked into, so the cost follows the screen and not the profile. */
#ifndef FG_TUI_TILES_H
#define FG_TUI_TILES_H

#include "tui/forest.h"

struct fg_tile {
    fg_frame_id frame;
    uint32_t parent, depth;
    uint32_t first_child, child_count;
    int left, right;    /* columns */
    double start, size; /* the same before rounding */
    uint64_t total, self, total_before, self_before;
    size_t first_member, member_count;
};

/* One of the stacks that a tile merges. From the leaf, `at` walks from `stack` towards the root. */
struct fg_tile_member {
    fg_stack_id stack, at;
};

struct fg_tiling {
    const struct fg_path *zoom; /* frames that the forest lacks are passed over */
    int columns;
    double after, before; /* what each side's weight counts for in a width */
    bool is_by_weight;    /* siblings are in that order, and not by name */
};

/* The root comes first, then the path to the zoomed tile, and then row by row from the left. */
struct fg_tiles {
    struct fg_tile *items;
    size_t count, capacity;
    uint32_t zoomed; /* its index, which is also its depth */
    FG_VECTOR(struct fg_tile_member) members;
};

/* `tiles` is zeroed, or holds an earlier layout whose memory is reused. */
void fg_tiles_lay_out(struct fg_tiles *tiles, const struct fg_forest *forest,
                      const struct fg_tiling *tiling);
void fg_tiles_free(struct fg_tiles *tiles);

/* The tile at the end of a path, passing over frames that have none. */
uint32_t fg_tiles_find(const struct fg_tiles *tiles, const struct fg_forest *forest,
                       const struct fg_path *path);
void fg_tiles_path(const struct fg_tiles *tiles, const struct fg_forest *forest, uint32_t index,
                   struct fg_path *path);

/* The tile's samples, without those of the stacks that `is_left_out` marks. That may be NULL. */
uint64_t fg_tiles_samples(const struct fg_tiles *tiles, const struct fg_forest *forest,
                          uint32_t index, const bool *is_left_out);

#endif
