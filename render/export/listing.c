#include "render/export/listing.h"

#include "base/number.h"
#include "render/limits.h"

bool fg_listing_build(struct fg_listing *listing, const struct fg_profile *profile,
                      const char *format, struct fg_error *error)
{
    if (profile->is_comparison)
        return fg_fail(error,
                       "the input is a comparison, and %s has no room for two sides; "
                       "write it as folded or svg",
                       format);
    if (!fg_check_listing(profile, error))
        return false;
    *listing = (struct fg_listing){.profile = profile};
    fg_tree_build(&listing->tree, profile);
    fg_numbering_build(&listing->used, profile, &listing->tree);
    return true;
}

void fg_listing_free(struct fg_listing *listing)
{
    fg_numbering_free(&listing->used);
    fg_tree_free(&listing->tree);
    free(listing->path.items);
}

bool fg_listing_next(struct fg_listing *listing, fg_stack_id *stack)
{
    while (++listing->next_node < listing->tree.count) {
        struct fg_node node = listing->tree.nodes[listing->next_node];
        fg_frame_id frame = fg_stacks_get(&listing->profile->stacks, node.stack).frame;
        listing->path.count = node.depth - 1;
        fg_vector_push(&listing->path, listing->used.numbers[frame]);
        *stack = node.stack;
        if (fg_profile_counts(listing->profile, node.stack))
            return true;
    }
    listing->next_node = 0;
    return false;
}

const char *fg_listing_unit(const struct fg_profile *profile)
{
    const char *name = fg_profile_unit_name(profile);
    struct fg_text unit = fg_text_of(name);
    bool is_time = fg_text_ends(unit, "seconds") && fg_time_unit(unit) > 0;
    return is_time || profile->unit == FG_UNIT_BYTES ? name : NULL;
}
