#include "render/svg/entries.h"

#include "profile/timeline.h"

static int compare_entries(const void *left, const void *right)
{
    const struct fg_entry *a = left, *b = right;
    if (a->time != b->time)
        return FG_COMPARE(a->time, b->time);
    return a->node != b->node ? FG_COMPARE(a->node, b->node) : FG_COMPARE(a->class, b->class);
}

/* Merges the entries from `first` on that have the same time, node and class. */
static void merge_equal_entries(struct fg_entries *entries, size_t first)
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

static uint32_t class_of(const struct fg_document *document, struct fg_timed_sample sample)
{
    const struct fg_profile *profile = document->subject->profile;
    bool has_row =
        document->grid && document->grid->is_latency && fg_profile_is_wait(profile, sample.stack);
    return has_row ? (uint32_t)fg_heat_grid_row(document->grid, fg_timed_sample_mean(sample))
                   : fg_timed_sample_class(profile, sample);
}

/* Sums each bucket as it ends, and gives up once there are more than `max_count` entries. */
static bool list_entries(struct fg_entries *entries, const struct fg_document *document,
                         const uint32_t *nodes, size_t max_count)
{
    const struct fg_profile *profile = document->subject->profile;
    size_t summed = entries->count = 0;
    for (size_t i = 0; i < profile->timeline.count && summed <= max_count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        if (!nodes[sample.stack])
            continue;
        uint64_t time = sample.time - (entries->bucket ? sample.time % entries->bucket : 0);
        if (entries->count && (!entries->bucket || time != fg_vector_last(entries).time)) {
            merge_equal_entries(entries, summed);
            summed = entries->count;
        }
        fg_vector_push(entries,
                       (struct fg_entry){time, sample.weight, sample.samples, nodes[sample.stack],
                                         entries->bucket ? class_of(document, sample) : 0,
                                         entries->bucket ? 0 : sample.tid});
    }
    merge_equal_entries(entries, summed);
    return entries->count <= max_count;
}

void fg_entries_build(struct fg_entries *entries, const struct fg_document *document)
{
    const struct fg_profile *profile = document->subject->profile;
    *entries = (struct fg_entries){.bucket = profile->origin.bucket};
    fg_vector_reserve(entries, FG_MIN(profile->timeline.count, FG_MAX_TIMED_SAMPLES));
    uint32_t *nodes = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    for (uint32_t node = 0; node < document->tree->count; node++)
        nodes[document->tree->nodes[node].stack] = node;
    for (;;) {
        /* A flame chart needs every sample in order, so it is never summed. */
        uint64_t next = document->subject->options->chart
                            ? 0
                            : fg_profile_next_bucket(profile, entries->bucket);
        if (list_entries(entries, document, nodes, next ? FG_MAX_TIMED_SAMPLES : SIZE_MAX))
            break;
        entries->bucket = next;
    }
    free(nodes);
}
