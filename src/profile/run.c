#include "profile/run.h"

#include "profile/timeline.h"

static int compare_entries(const void *left, const void *right)
{
    const struct fg_run_entry *a = left, *b = right;
    return a->stack != b->stack ? FG_COMPARE(a->stack, b->stack) : FG_COMPARE(a->block, b->block);
}

static void add_entry(struct fg_run *run, struct fg_run_entry entry, const fg_stack_id *targets)
{
    entry.stack = targets ? targets[entry.stack] : entry.stack;
    if (entry.stack != FG_NO_STACK && (entry.weight || entry.samples))
        fg_vector_push(&run->entries, entry);
}

static void merge_equal_entries(struct fg_run *run)
{
    fg_vector_sort(&run->entries, compare_entries);
    struct fg_run_entry *entries = run->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < run->entries.count; i++) {
        if (kept && !compare_entries(&entries[kept - 1], &entries[i])) {
            entries[kept - 1].weight += entries[i].weight;
            entries[kept - 1].samples += entries[i].samples;
            entries[kept - 1].unobserved += entries[i].unobserved;
        } else {
            entries[kept++] = entries[i];
        }
    }
    run->entries.count = kept;
}

struct fg_run fg_run_of_columns(const struct fg_column *weights, const struct fg_column *samples,
                                const fg_stack_id *targets, bool is_baseline)
{
    struct fg_run run = {.blocks = 1, .has_samples = samples->total, .is_baseline = is_baseline};
    for (fg_stack_id id = 0; id < FG_MAX(weights->count, samples->count); id++)
        add_entry(&run,
                  (struct fg_run_entry){fg_column_get(weights, id), fg_column_get(samples, id), id},
                  targets);
    return run;
}

static struct fg_run run_of_sums(const struct fg_column *columns, const fg_stack_id *targets,
                                 bool is_baseline)
{
    struct fg_run run =
        fg_run_of_columns(&columns[FG_WEIGHTS], &columns[FG_SAMPLES], NULL, is_baseline);
    for (size_t i = 0; i < run.entries.count; i++) {
        struct fg_run_entry *entry = &run.entries.items[i];
        entry->unobserved =
            FG_MIN(fg_column_get(&columns[FG_UNOBSERVED], entry->stack), entry->samples);
        entry->stack = targets ? targets[entry->stack] : entry->stack;
    }
    return run;
}

/* Returns how many samples the timeline has, or 0 if it does not have all of the weight. */
static uint64_t count_timed_samples(const struct fg_profile *recording)
{
    uint64_t weight = 0, samples = 0;
    for (size_t i = 0; recording->origin.timed && i < recording->timeline.count; i++) {
        weight += recording->timeline.items[i].weight;
        samples += recording->timeline.items[i].samples;
    }
    return weight == recording->columns[FG_WEIGHTS].total ? samples : 0;
}

struct fg_run fg_run_of(const struct fg_profile *recording, const fg_stack_id *targets,
                        bool is_baseline)
{
    const struct fg_column *columns = recording->columns;
    uint64_t count = count_timed_samples(recording), earlier = 0;
    if (!count)
        return run_of_sums(columns, targets, is_baseline);
    struct fg_run run = {.blocks = (uint32_t)FG_MIN(count, FG_MAX_BLOCKS),
                         .has_samples = columns[FG_SAMPLES].total,
                         .is_baseline = is_baseline};
    struct fg_timed_sample *sorted = fg_timeline_sorted(recording);
    /* By stack: its latest entry, plus one. */
    size_t *latest = FG_NEW(size_t, fg_profile_stack_count(recording));
    for (size_t i = 0; i < recording->timeline.count; i++) {
        struct fg_timed_sample sample = (sorted ? sorted : recording->timeline.items)[i];
        uint32_t block = (uint32_t)(earlier * run.blocks / count);
        size_t *slot = &latest[sample.stack];
        if (!*slot || run.entries.items[*slot - 1].block != block) {
            fg_vector_push(&run.entries,
                           (struct fg_run_entry){.stack = sample.stack, .block = block});
            *slot = run.entries.count;
        }
        run.entries.items[*slot - 1].weight += sample.weight;
        run.entries.items[*slot - 1].samples += run.has_samples ? sample.samples : 0;
        run.entries.items[*slot - 1].unobserved +=
            run.has_samples ? fg_timed_sample_unobserved(recording, sample) : 0;
        earlier += sample.samples;
    }
    struct fg_run moved = fg_run_remap(&run, targets);
    free(run.entries.items);
    free(latest);
    free(sorted);
    return moved;
}

struct fg_run fg_run_remap(const struct fg_run *run, const fg_stack_id *targets)
{
    struct fg_run moved = *run;
    memset(&moved.entries, 0, sizeof moved.entries);
    for (size_t i = 0; i < run->entries.count; i++)
        add_entry(&moved, run->entries.items[i], targets);
    merge_equal_entries(&moved);
    return moved;
}

void fg_profile_runs_from_sums(struct fg_profile *comparison)
{
    const struct fg_column *columns = comparison->columns;
    fg_profile_forget_runs(comparison);
    fg_vector_push(&comparison->runs, fg_run_of_columns(&columns[FG_BASELINE_WEIGHTS],
                                                        &columns[FG_BASELINE_SAMPLES], NULL, true));
    fg_vector_push(&comparison->runs,
                   fg_run_of_columns(&columns[FG_WEIGHTS], &columns[FG_SAMPLES], NULL, false));
}
