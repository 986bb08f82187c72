#include "render/summary/owned.h"

#include "profile/owners.h"

#include <math.h>

enum { MAX_KINDS = 3, MIN_PERCENT = 10, NEARLY_ALL_PERCENT = 95 };

struct waking {
    uint32_t function;
    struct fg_text waker;
    uint64_t weight;
};

static int compare_wakings(const void *left, const void *right)
{
    const struct waking *a = left, *b = right;
    return a->function != b->function ? FG_COMPARE(a->function, b->function)
                                      : fg_text_compare(a->waker, b->waker);
}

static void choose_wakers(struct fg_owned *owned, const struct waking *sorted, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (i && !compare_wakings(&sorted[i - 1], &sorted[i]) ? sum : 0) + sorted[i].weight;
        struct fg_owned *row = &owned[sorted[i].function];
        if (sum > row->woken) {
            row->woken = sum;
            row->waker = sorted[i].waker;
        }
    }
}

struct fg_owned *fg_owned_sum(const struct fg_profile *profile,
                              const struct fg_functions *functions)
{
    struct fg_ownership *owners = fg_profile_find_owners(profile);
    if (!owners)
        return NULL;
    struct fg_owned *owned = FG_NEW(struct fg_owned, functions->count);
    FG_VECTOR(struct waking) wakings = {0};
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_ownership own = owners[id];
        if (!own.is_system && functions->of_self[id] != FG_NO_FUNCTION)
            owned[functions->of_self[id]].is_program = true;
        uint64_t weight = fg_column_get(&profile->columns[FG_WEIGHTS], id);
        uint32_t function = functions->of_self[own.applies && own.owner ? own.owner : id];
        if (!weight || function == FG_NO_FUNCTION)
            continue;
        owned[function].weight += weight;
        owned[function].waits[own.kind] += weight;
        fg_frame_id waker = fg_stacks_get(&profile->stacks, own.waker).frame;
        if (own.waker)
            fg_vector_push(
                &wakings,
                (struct waking){function, fg_frames_name(&profile->frames, waker), weight});
    }
    fg_vector_sort(&wakings, compare_wakings);
    choose_wakers(owned, wakings.items, wakings.count);
    free(wakings.items);
    free(owners);
    return owned;
}

void fg_owned_describe_waits(const struct fg_owned *owned, struct fg_buffer *text)
{
    struct fg_owned rest = *owned;
    for (int listed = 0; listed < MAX_KINDS && owned->weight; listed++) {
        enum fg_wait_kind largest = FG_WAIT_FOR_OTHER;
        for (enum fg_wait_kind kind = largest; kind < FG_WAIT_KIND_COUNT; kind++)
            largest = rest.waits[kind] > rest.waits[largest] ? kind : largest;
        double percent = round(100 * (double)rest.waits[largest] / (double)owned->weight);
        if (percent < MIN_PERCENT)
            return;
        fg_buffer_printf(text, "%s%s", listed ? ", " : "", fg_wait_kind_name(largest));
        if (percent < NEARLY_ALL_PERCENT)
            fg_buffer_printf(text, " %.0f%%", percent);
        rest.waits[largest] = 0;
    }
}
