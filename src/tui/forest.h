/* forest.h: the call tree that the graph draws, and paths through it that outlive a profile. */
#ifndef FG_TUI_FOREST_H
#define FG_TUI_FOREST_H

#include "profile/profile.h"

/* Siblings may have the same frame, and are then drawn as one. */
struct fg_forest {
    const struct fg_profile *profile; /* in preorder */
    bool is_from_leaf;                /* its stacks are to be read backwards */
    fg_stack_id *ends;                /* by stack: the first id after its descendants */
    uint64_t *totals;
    uint64_t *totals_before; /* NULL unless it is a comparison */
};

void fg_forest_build(struct fg_forest *forest, const struct fg_profile *profile, bool is_from_leaf);
void fg_forest_free(struct fg_forest *forest);

/* Identifies a frame in any profile, by a hash of its name and module. */
typedef uint64_t fg_frame_key;

static inline fg_frame_key fg_key_of(struct fg_text name, struct fg_text module)
{
    return fg_hash_pair(fg_hash_text(name), fg_hash_text(module));
}

static inline fg_frame_key fg_key_of_frame(const struct fg_frames *frames, fg_frame_id id)
{
    return fg_key_of(fg_frames_name(frames, id), fg_frames_module(frames, id));
}

/* The frames from the graph's root, which is not listed. free(items) releases it. */
struct fg_path {
    fg_frame_key *items;
    size_t count, capacity;
};

/* Sets `path` to the first `count` frames of `from`. */
void fg_path_assign(struct fg_path *path, const struct fg_path *from, size_t count);
void fg_path_reverse(struct fg_path *path);

struct fg_stack_list {
    fg_stack_id *items;
    size_t count, capacity;
};

/* Lists, widest first, the stacks at which the paths of the forest meet their first match.
 * `has_match` is by stack, as from fg_search_stacks. */
void fg_forest_list_matches(const struct fg_forest *forest, const bool *has_match,
                            struct fg_stack_list *matches);

/* The path to one of those. `is_match` is by frame. */
void fg_forest_path_to_match(const struct fg_forest *forest, fg_stack_id match,
                             const bool *is_match, struct fg_path *path);

#endif
