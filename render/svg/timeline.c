#include "render/svg/timeline.h"

#include <math.h>

enum { SHORTEST_BUCKET = 1000 * 1000 };

static int compare_entries(const void *left, const void *right)
{
    const struct fg_entry *a = left, *b = right;
    if (a->time != b->time)
        return FG_COMPARE(a->time, b->time);
    return a->node != b->node ? FG_COMPARE(a->node, b->node) : FG_COMPARE(a->class, b->class);
}

/* Makes one of the entries from `first` on that are alike. */
static void sum_alike(struct fg_entries *entries, size_t first)
{
    if (entries->count - first < 2)
        return;
    qsort(entries->items + first, entries->count - first, sizeof *entries->items, compare_entries);
    size_t kept = first;
    for (size_t i = first + 1; i < entries->count; i++) {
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

/* Sums each bucket as it ends, and gives up once there are more than `most` entries. */
static bool list_entries(struct fg_entries *entries, const struct fg_document *document,
                         const uint32_t *nodes, size_t most)
{
    const struct fg_profile *profile = document->subject->profile;
    size_t summed = entries->count = 0;
    for (size_t i = 0; i < profile->timeline.count && summed <= most; i++) {
        struct fg_moment moment = profile->timeline.items[i];
        if (!nodes[moment.stack])
            continue;
        uint64_t time = moment.time - (entries->bucket ? moment.time % entries->bucket : 0);
        if (entries->count && (!entries->bucket || time != fg_vector_last(entries).time)) {
            sum_alike(entries, summed);
            summed = entries->count;
        }
        fg_vector_push(entries, (struct fg_entry){time, moment.weight, 1, nodes[moment.stack],
                                                  class_of(document, moment)});
    }
    sum_alike(entries, summed);
    return entries->count <= most;
}

void fg_entries_build(struct fg_entries *entries, const struct fg_document *document)
{
    const struct fg_profile *profile = document->subject->profile;
    *entries = (struct fg_entries){.bucket = profile->origin.bucket};
    uint32_t *nodes = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    for (uint32_t node = 0; node < document->tree->count; node++)
        nodes[document->tree->nodes[node].stack] = node;
    /* A chart needs the order, and a hundred buckets are the fewest that are of any use. */
    uint64_t longest =
        document->subject->options->chart || !profile->timeline.count
            ? 0
            : (fg_vector_last(&profile->timeline).time - profile->timeline.items[0].time) / 100;
    for (;;) {
        uint64_t tenth = FG_MAX(entries->bucket, SHORTEST_BUCKET / 10);
        bool is_last = tenth > longest / 10;
        if (list_entries(entries, document, nodes, is_last ? SIZE_MAX : FG_MOST_TIMELINE_ENTRIES))
            break;
        entries->bucket = 10 * tenth;
    }
    free(nodes);
}
