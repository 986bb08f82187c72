#include "render/svg/folding.h"

#include "profile/rewrite.h"
#include "profile/view.h"

bool fg_folding_build(struct fg_folding *folding, const struct fg_profile *profile)
{
    *folding = (struct fg_folding){0};
    enum fg_view view = fg_view_needed(profile, FG_VIEW_RENAMED);
    if (view == FG_VIEW_NATIVE)
        return false;
    struct fg_profile *folded = &folding->profile;
    fg_profile_copy_frames(folded, profile);
    fg_profile_copy_description(folded, profile);
    folded->origin.duration = profile->origin.duration;
    fg_frame_id *shown = fg_view_map(&folded->frames, view);
    fg_profile_copy_stacks(folded, profile, shown);
    free(shown);
    folding->shown = fg_view_map(&folded->frames, view); /* now also of the renamed frames */
    if (!fg_profile_fact(folded, FG_FOLDED_FACT))
        fg_profile_add_fact(folded, FG_FOLDED_FACT, "folded");
    fg_tree_build(&folding->tree, folded);
    return true;
}

void fg_folding_free(struct fg_folding *folding)
{
    free(folding->shown);
    fg_tree_free(&folding->tree);
    fg_profile_free(&folding->profile);
}
