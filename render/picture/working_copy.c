#include "render/picture/working_copy.h"

#include "profile/calls.h"
#include "profile/timeline.h"

void fg_working_copy_init(struct fg_working_copy *copy, const struct fg_profile *original)
{
    *copy = (struct fg_working_copy){.profile = *original, .original = original};
    struct fg_profile *profile = &copy->profile;
    memset(&profile->notes, 0, sizeof profile->notes);
    memset(&profile->facts, 0, sizeof profile->facts);
    memset(&profile->calls, 0, sizeof profile->calls);
    for (size_t i = 0; i < original->calls.count; i++)
        fg_vector_push(&profile->calls, original->calls.items[i]);
    for (size_t i = 0; i < original->notes.count; i++)
        fg_vector_push(&profile->notes, original->notes.items[i]);
    for (size_t i = 0; i < original->facts.count; i++)
        fg_vector_push(&profile->facts, original->facts.items[i]);
}

static void drop_timeline(struct fg_working_copy *copy)
{
    if (copy->profile.timeline.items != copy->original->timeline.items)
        free(copy->profile.timeline.items);
    memset(&copy->profile.timeline, 0, sizeof copy->profile.timeline);
}

static void unshare_columns(struct fg_working_copy *copy)
{
    for (size_t id = 0; id < FG_COLUMN_COUNT; id++) {
        struct fg_column *column = &copy->profile.columns[id];
        const uint64_t *shared = copy->original->columns[id].items;
        if (!shared || column->items != shared)
            continue;
        column->items = FG_NEW(uint64_t, column->capacity = column->count);
        memcpy(column->items, shared, column->count * sizeof *shared);
    }
}

void fg_working_copy_finish(struct fg_working_copy *copy, struct fg_notes *added)
{
    struct fg_profile *profile = &copy->profile;
    for (size_t i = copy->original->notes.count; i < profile->notes.count; i++)
        fg_vector_push(added, profile->notes.items[i]);
    for (size_t i = copy->original->facts.count; i < profile->facts.count; i++) {
        free(profile->facts.items[i].label);
        free(profile->facts.items[i].value);
    }
    free(profile->notes.items);
    free(profile->facts.items);
    free(profile->calls.items);
    drop_timeline(copy);
    for (size_t id = 0; id < FG_COLUMN_COUNT; id++) {
        if (profile->columns[id].items != copy->original->columns[id].items)
            free(profile->columns[id].items);
    }
}

static void replace_timeline(struct fg_working_copy *copy, struct fg_timed_sample *samples,
                             size_t count)
{
    drop_timeline(copy);
    copy->profile.timeline.items = samples;
    copy->profile.timeline.count = copy->profile.timeline.capacity = count;
}

void fg_working_copy_sort_timeline(struct fg_working_copy *copy)
{
    fg_profile_sort_calls(&copy->profile);
    struct fg_timed_sample *sorted = fg_timeline_sorted(&copy->profile);
    if (sorted)
        replace_timeline(copy, sorted, copy->profile.timeline.count);
}

void fg_working_copy_filter_timeline(struct fg_working_copy *copy,
                                     bool (*keep)(const struct fg_profile *, struct fg_timed_sample,
                                                  const void *context),
                                     const void *context)
{
    struct fg_profile *profile = &copy->profile;
    FG_VECTOR(struct fg_timed_sample) kept = {0};
    for (size_t i = 0; i < profile->timeline.count; i++) {
        if (keep(profile, profile->timeline.items[i], context))
            fg_vector_push(&kept, profile->timeline.items[i]);
    }
    replace_timeline(copy, kept.items, kept.count);
    unshare_columns(copy);
    fg_profile_recount(profile);
}

static bool keeps_all(const struct fg_profile *profile, struct fg_timed_sample sample,
                      const void *context)
{
    (void)profile, (void)sample, (void)context;
    return true;
}

void fg_working_copy_filter_calls(struct fg_working_copy *copy,
                                  bool (*keep)(struct fg_call, bool is_sampled,
                                               const void *context),
                                  const void *context)
{
    fg_working_copy_filter_timeline(copy, keeps_all, NULL); /* which unshares what changes */
    fg_profile_keep_calls(&copy->profile, keep, context);
}
