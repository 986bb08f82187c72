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
    fg_profile_mark_folded(folded);
    folded->origin.duration = profile->origin.duration;
    fg_frame_id hidden = fg_frames_add_hidden(&folded->frames);
    folding->shown = fg_view_map(&folded->frames, view);
    fg_profile_copy_stacks(folded, profile, folding->shown);
    if (fg_profile_counts(folded, fg_stacks_child(&folded->stacks, FG_ROOT_STACK, hidden)))
        folding->hidden = hidden;
    return true;
}

void fg_folding_number(const struct fg_folding *folding, struct fg_numbering *used)
{
    for (size_t i = 0; i < used->frames.count; i++)
        fg_numbering_add(used, folding->shown[used->frames.items[i]]);
    fg_numbering_add(used, folding->hidden);
}

void fg_folding_free(struct fg_folding *folding)
{
    free(folding->shown);
    fg_profile_free(&folding->profile);
}
