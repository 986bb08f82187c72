#include "render/svg/folding.h"

#include "profile/rewrite.h"
#include "profile/view.h"

bool fg_folding_build(struct fg_folding *folding, struct fg_working_copy *copy)
{
    *folding = (struct fg_folding){0};
    enum fg_view view = fg_view_needed(&copy->profile, FG_VIEW_RENAMED);
    if (view == FG_VIEW_NATIVE)
        return false;
    struct fg_profile *folded = &folding->profile;
    fg_profile_copy(folded, &copy->profile);
    fg_profile_copy_description(folded, &copy->profile);
    folded->origin.duration = copy->profile.origin.duration;
    fg_profile_apply_view(folded, view);
    fg_tree_build(&folding->tree, folded);
    folding->shown = fg_view_map(&folded->frames, view);
    copy->profile.frames = folded->frames;
    return true;
}

void fg_folding_free(struct fg_folding *folding)
{
    free(folding->shown);
    fg_tree_free(&folding->tree);
    fg_profile_free(&folding->profile);
}
