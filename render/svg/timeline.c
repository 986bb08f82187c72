#include "render/svg/timeline.h"

#include <math.h>

static int compare_entries(const void *left, const void *right)
{
    const struct fg_entry *a = left, *b = right;
    if (a->time != b->time)
        return FG_COMPARE(a->time, b->time);
    return a->node != b->node ? FG_COMPARE(a->node, b->node) : FG_COMPARE(a->class, b->class);
}

static void sum_buckets(struct fg_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        entries->items[i].time -= entries->items[i].time % entries->bucket;
    fg_vector_sort(entries, compare_entries);
    size_t kept = 0;
    for (size_t i = 1; i < entries->count; i++) {
        struct fg_entry *sum = &entries->items[kept], entry = entries->items[i];
        if (compare_entries(sum, &entry)) {
            entries->items[++kept] = entry;
        } else {
            sum->weight += entry.weight;
            sum->samples += entry.samples;
        }
    }
    entries->count = kept + 1;
}

static uint32_t class_of(const struct fg_document *document, struct fg_moment moment)
{
    if (!fg_profile_is_wait(document->subject->profile, moment.stack))
        return 0;
    if (document->grid && document->grid->is_latency)
        return (uint32_t)fg_heat_grid_row(document->grid, (double)moment.weight);
    /* Twenty to a decade, as a latency map that is drawn from them has rows. */
    return (uint32_t)(20 * log10((double)moment.weight + 1));
}

void fg_entries_build(struct fg_entries *entries, const struct fg_document *document)
{
    const struct fg_profile *profile = document->subject->profile;
    *entries = (struct fg_entries){.bucket = profile->origin.bucket};
    uint32_t *nodes = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    for (uint32_t node = 0; node < document->tree->count; node++)
        nodes[document->tree->nodes[node].stack] = node;
    fg_vector_reserve(entries, profile->timeline.count);
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_moment moment = profile->timeline.items[i];
        if (nodes[moment.stack])
            fg_vector_push(entries,
                           (struct fg_entry){moment.time, moment.weight, 1, nodes[moment.stack],
                                             class_of(document, moment)});
    }
    free(nodes);
    /* A chart needs the order, and a hundred buckets are the fewest that are of any use. */
    uint64_t longest = document->subject->options->chart || !entries->count
                           ? 0
                           : fg_vector_last(entries).time / 100;
    uint64_t next = FG_MAX(entries->bucket * 10, 1000 * 1000);
    if (entries->bucket && entries->count)
        sum_buckets(entries);
    for (; entries->count > FG_MOST_TIMELINE_ENTRIES && next <= longest; next *= 10) {
        entries->bucket = next;
        sum_buckets(entries);
    }
}
