#include "profile/merge.h"

#include "base/number.h"
#include "profile/calls.h"
#include "profile/run.h"

static fg_stack_id *import_stacks(struct fg_profile *profile, const struct fg_profile *from)
{
    fg_frame_id *frames = FG_NEW(fg_frame_id, from->frames.rows.count);
    for (fg_frame_id id = 1; id < from->frames.rows.count; id++)
        frames[id] = fg_frames_import(&profile->frames, &from->frames, id);
    fg_stack_id *stacks = fg_stacks_import(&profile->stacks, FG_ROOT_STACK, &from->stacks, frames);
    free(frames);
    return stacks;
}

/* `stacks` maps the ids of `from`, or is NULL if they are the same. */
static void add_column(struct fg_column *column, const struct fg_column *from,
                       const fg_stack_id *stacks)
{
    for (fg_stack_id id = 0; id < from->count; id++)
        fg_column_add(column, stacks ? stacks[id] : id, from->items[id]);
    column->overflowed |= from->overflowed;
}

fg_stack_id *fg_profile_add_stacks(struct fg_profile *profile, const struct fg_profile *from)
{
    fg_stack_id *stacks = import_stacks(profile, from);
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++)
        add_column(&profile->columns[i], &from->columns[i], stacks);
    return stacks;
}

static void raise_decimals(struct fg_profile *profile, unsigned decimals)
{
    if (decimals <= profile->decimals)
        return;
    uint64_t factor = fg_power_of_ten(decimals - profile->decimals);
    fg_column_scale(&profile->columns[FG_WEIGHTS], factor);
    fg_column_scale(&profile->columns[FG_BASELINE_WEIGHTS], factor);
    for (size_t i = 0; i < profile->timeline.count; i++)
        profile->timeline.items[i].weight *= factor;
    for (size_t i = 0; i < profile->runs.count; i++) {
        struct fg_run *run = &profile->runs.items[i];
        for (size_t k = 0; k < run->entries.count; k++)
            run->entries.items[k].weight *= factor;
    }
    profile->decimals = decimals;
}

static bool have_same_unit(const struct fg_profile *a, const struct fg_profile *b)
{
    if (a->unit == FG_UNIT_UNKNOWN || b->unit == FG_UNIT_UNKNOWN)
        return true;
    return a->origin.waits == b->origin.waits &&
           !strcmp(fg_profile_unit_name(a), fg_profile_unit_name(b));
}

/* Brings both to one unit and one number of decimals. */
static bool reconcile(struct fg_profile *profile, struct fg_profile *other, struct fg_error *error)
{
    if (!have_same_unit(profile, other))
        return fg_fail(error,
                       "one counts %s%s and the other %s%s; pick an event that both have with "
                       "--event, or count samples with --samples",
                       fg_profile_unit_name(profile), profile->origin.waits ? " of waiting" : "",
                       fg_profile_unit_name(other), other->origin.waits ? " of waiting" : "");
    if (other->unit == FG_UNIT_UNKNOWN)
        profile->unit = FG_UNIT_UNKNOWN;
    raise_decimals(profile, other->decimals);
    raise_decimals(other, profile->decimals);
    return true;
}

static void keep_if_same(char **kept, const char *other)
{
    if (*kept && (!other || strcmp(*kept, other) != 0)) {
        free(*kept);
        *kept = NULL;
    }
}

static void merge_change_options(struct fg_profile *profile, const struct fg_change_options *other)
{
    struct fg_change_options *own = &profile->origin.judged;
    if (own->scaling == other->scaling && own->scale == other->scale &&
        own->alpha == other->alpha && own->period == other->period &&
        own->untested == other->untested && own->drift == other->drift) {
        own->pairing = FG_UNPAIRED;
        return;
    }
    *own = (struct fg_change_options){0};
    fg_profile_note(profile, FG_HINT,
                    "the comparisons were not judged alike, so their sum is neither scaled nor "
                    "tested; give all the runs to one fgraph diff");
}

/* Keeps what is true of both, and the notes on either. */
static void merge_descriptions(struct fg_profile *profile, struct fg_profile *other)
{
    struct fg_origin *origin = &profile->origin;
    keep_if_same(&origin->event, other->origin.event);
    keep_if_same(&origin->command, other->origin.command);
    keep_if_same(&origin->host, other->origin.host);
    origin->start = (struct fg_time_of_day){0};
    origin->skipped = FG_MIN(origin->skipped, other->origin.skipped);
    origin->joined = false;
    origin->drops_short_waits |= other->origin.drops_short_waits;
    origin->drops_a_state |= other->origin.drops_a_state;
    origin->gaps.count = 0;
    origin->duration = FG_MAX(origin->duration, other->origin.duration);
    origin->bucket = FG_MAX(origin->bucket, other->origin.bucket);
    origin->timed &= other->origin.timed;
    origin->waits &= other->origin.waits;
    merge_change_options(profile, &other->origin.judged);
    fg_builds_intersect(&profile->builds, &other->builds);
    fg_profile_forget_facts(profile);
    fg_profile_take_notes(profile, other);
}

/* For measurements, `origin.event` holds the unit. */
static bool check_measurements(const struct fg_profile *a, const struct fg_profile *b,
                               struct fg_error *error)
{
    if (!a->measurements.count && !b->measurements.count)
        return true;
    if (!fg_profile_is_empty(a) || !fg_profile_is_empty(b))
        return fg_fail(error, "one has stacks and the other only times and values");
    const char *ours = a->origin.event, *theirs = b->origin.event;
    return !ours || !theirs || !*ours || !*theirs || !strcmp(ours, theirs) ||
           fg_fail(error, "one has values in %s and the other in %s; draw them separately", ours,
                   theirs);
}

/* Sample counts and times must cover all of the weight, or they would mislead. A profile that a
 * filter has emptied counts as having both. */
static bool is_counted(const struct fg_profile *profile)
{
    const struct fg_column *columns = profile->columns;
    return (columns[FG_SAMPLES].total || !columns[FG_WEIGHTS].total) &&
           (columns[FG_BASELINE_SAMPLES].total || !columns[FG_BASELINE_WEIGHTS].total);
}

static void forget_samples(struct fg_profile *profile)
{
    fg_column_clear(&profile->columns[FG_SAMPLES]);
    fg_column_clear(&profile->columns[FG_BASELINE_SAMPLES]);
    fg_column_clear(&profile->columns[FG_UNOBSERVED]);
}

static bool is_ordered(const struct fg_profile *profile)
{
    return profile->timeline.count || fg_profile_is_empty(profile);
}

/* Calls must cover all of the weight too. Times that are those of calls mean nothing without them.
 */
static void merge_calls(struct fg_profile *profile, struct fg_profile *other)
{
    if (!profile->calls.count && !other->calls.count)
        return;
    if ((profile->calls.count || fg_profile_is_empty(profile)) &&
        (other->calls.count || fg_profile_is_empty(other))) {
        fg_profile_add_calls(profile, other);
        return;
    }
    profile->calls.count = profile->timeline.count = other->timeline.count = 0;
    fg_profile_note(profile, FG_HINT,
                    "only some of the inputs have timed calls, so their sum has none");
}

static bool merge(struct fg_profile *profile, struct fg_profile *other, struct fg_error *error)
{
    if (profile->is_comparison != other->is_comparison)
        return fg_fail(error, "one is a comparison and the other is not");
    if (!check_measurements(profile, other, error) || !reconcile(profile, other, error))
        return false;
    bool all_counted = is_counted(profile) && is_counted(other);
    merge_calls(profile, other);
    profile->levels.count = 0;
    if (!is_ordered(profile) || !is_ordered(other))
        profile->timeline.count = other->timeline.count = 0;
    fg_stack_id *stacks = fg_profile_add_stacks(profile, other);
    if (!all_counted)
        forget_samples(profile);
    for (size_t i = 0; i < other->timeline.count; i++) {
        struct fg_timed_sample sample = other->timeline.items[i];
        sample.stack = stacks[sample.stack];
        fg_vector_push(&profile->timeline, sample);
    }
    for (size_t i = 0; i < other->measurements.count; i++)
        fg_vector_push(&profile->measurements, other->measurements.items[i]);
    free(stacks);
    if (profile->is_comparison)
        fg_profile_runs_from_sums(profile);
    merge_descriptions(profile, other);
    fg_line_table_merge(&profile->lines, &other->lines, &profile->builds);
    return fg_profile_check(profile, error);
}

bool fg_profile_merge(struct fg_profile *profile, struct fg_profile *other, struct fg_error *error)
{
    bool merged = merge(profile, other, error);
    fg_profile_free(other);
    return merged;
}

/* The first run becomes the comparison, which saves copying its stacks. */
static void adopt_run(struct fg_profile *comparison, struct fg_profile *run, bool is_baseline)
{
    fg_profile_free(comparison);
    *comparison = *run;
    fg_profile_init(run);
    fg_vector_push(&comparison->runs, fg_run_of(comparison, NULL, is_baseline));
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++)
        fg_column_clear(&comparison->columns[i]);
    comparison->is_comparison = true;
}

static void import_run(struct fg_profile *comparison, struct fg_profile *run, bool is_baseline)
{
    fg_stack_id *stacks = import_stacks(comparison, run);
    fg_vector_push(&comparison->runs, fg_run_of(run, stacks, is_baseline));
    free(stacks);
    merge_descriptions(comparison, run);
    /* The source at hand is more likely that of the runs after, which come last. */
    struct fg_line_table earlier = comparison->lines;
    comparison->lines = run->lines;
    run->lines = earlier;
}

static void add_to_sums(struct fg_column *columns, const struct fg_run *run)
{
    for (size_t i = 0; i < run->entries.count; i++) {
        struct fg_run_entry entry = run->entries.items[i];
        fg_column_add(&columns[run->is_baseline ? FG_BASELINE_WEIGHTS : FG_WEIGHTS], entry.stack,
                      entry.weight);
        fg_column_add(&columns[run->is_baseline ? FG_BASELINE_SAMPLES : FG_SAMPLES], entry.stack,
                      entry.samples);
    }
}

static bool add_run(struct fg_profile *comparison, struct fg_profile *run, bool is_baseline,
                    struct fg_error *error)
{
    if (run->is_comparison)
        return fg_fail(error, "it is a comparison already; give it to fgraph diff by itself");
    if ((comparison->runs.count && !reconcile(comparison, run, error)) ||
        !fg_profile_check(run, error))
        return false;
    (comparison->runs.count ? import_run : adopt_run)(comparison, run, is_baseline);
    add_to_sums(comparison->columns, &fg_vector_last(&comparison->runs));
    for (size_t i = 0; i < comparison->runs.count; i++) {
        if (!comparison->runs.items[i].has_samples)
            forget_samples(comparison);
    }
    comparison->origin.start = (struct fg_time_of_day){0};
    comparison->origin.skipped = comparison->origin.duration = 0;
    comparison->timeline.count = comparison->calls.count = comparison->levels.count = 0;
    return fg_profile_check(comparison, error);
}

bool fg_profile_add_run(struct fg_profile *comparison, struct fg_profile *run, bool is_baseline,
                        struct fg_error *error)
{
    bool added = add_run(comparison, run, is_baseline, error);
    fg_profile_free(run);
    return added;
}
