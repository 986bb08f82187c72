#include "tui/excerpt.h"

#include "profile/counts.h"
#include "profile/rewrite.h"

#include <assert.h>

/* Which rules a frame matches, or a stack has matched: a bit for each focus, and one for the rest.
 */
typedef uint8_t marks;
enum { IGNORED = 1 << FG_MAX_FOCUS_RULES };

struct frame_fate {
    fg_frame_id shown; /* FG_ROOT_FRAME if it is left out */
    marks matched;
};

uint64_t fg_selection_length(struct fg_selection selection, const struct fg_model *model)
{
    if (!selection.to)
        return model->end - model->start;
    uint64_t from = FG_MAX(selection.from, model->start), to = FG_MIN(selection.to, model->end);
    return from < to ? to - from : selection.to - selection.from;
}

static bool holds(struct fg_selection selection, uint64_t time, double latency)
{
    return time >= selection.from && time < selection.to &&
           (selection.max_latency <= 0 ||
            (latency >= selection.min_latency && latency < selection.max_latency));
}

/* Cuts a wait down to the selection, as --time does, and tells whether anything is left. */
static bool clip(const struct fg_model *model, struct fg_selection selection,
                 struct fg_timed_sample *sample)
{
    uint64_t span = selection.is_of_map ? 0 : fg_sample_span(&model->profile, *sample);
    if (!span)
        return holds(selection, sample->time,
                     selection.max_latency > 0 ? fg_sample_latency(&model->profile, *sample) : 0);
    uint64_t from = FG_MAX(sample->time, selection.from),
             to = FG_MIN(sample->time + span, selection.to);
    if (from >= to)
        return false;
    sample->time = from;
    sample->weight = to - from == span ? sample->weight : (to - from) * sample->samples;
    return true;
}

/* Fills in only the columns, the timeline and the calls, on the model's stacks. */
static void count_selection(struct fg_profile *counts, const struct fg_model *model,
                            struct fg_selection selection)
{
    const struct fg_profile *profile = &model->profile;
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        if (!clip(model, selection, &sample))
            continue;
        fg_vector_push(&counts->timeline, sample);
        fg_column_add(&counts->columns[FG_WEIGHTS], sample.stack, sample.weight);
        if (!profile->columns[FG_SAMPLES].total)
            continue;
        fg_column_add(&counts->columns[FG_SAMPLES], sample.stack, sample.samples);
        fg_column_add(&counts->columns[FG_UNOBSERVED], sample.stack,
                      fg_timed_sample_unobserved(profile, sample));
    }
    for (size_t i = 0; i < profile->calls.count; i++) {
        struct fg_call call = profile->calls.items[i];
        if (holds(selection, call.time, (double)call.duration))
            fg_vector_push(&counts->calls, call);
    }
}

/* Marks the stacks that lead to a timed sample, for the caller to free. */
static bool *find_used(const struct fg_stacks *stacks, const struct fg_profile *counts)
{
    bool *is_used = FG_NEW(bool, stacks->rows.count);
    is_used[FG_ROOT_STACK] = true;
    for (size_t i = 0; i < counts->timeline.count; i++) {
        for (fg_stack_id id = counts->timeline.items[i].stack; !is_used[id];
             id = fg_stacks_get(stacks, id).parent)
            is_used[id] = true;
    }
    return is_used;
}

/* A rule matches a frame by its own name, and by its name when the interpreter is folded away.
 * Returns the marks of the stacks to keep. */
static marks judge_frames(struct frame_fate *fates, const struct fg_model *model,
                          const struct fg_shape *shape)
{
    const struct fg_frames *frames = &model->profile.frames;
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (!shape->merges_threads || fg_frames_get(frames, id).kind != FG_KIND_THREAD)
            fates[id].shown = shape->folds_interpreter && model->folded ? model->folded[id] : id;
    }
    marks wanted = 0;
    for (size_t i = 0; i < shape->rules.count; i++) {
        struct fg_rule rule = shape->rules.items[i];
        marks mark = rule.kind == FG_FOCUS    ? (marks)(wanted + 1)
                     : rule.kind == FG_IGNORE ? IGNORED
                                              : 0;
        wanted |= rule.kind == FG_FOCUS ? mark : 0;
        fg_name_id name;
        if (!fg_names_find(&frames->names, fg_text_of(rule.name), &name))
            continue;
        for (fg_frame_id id = 1; id < frames->rows.count; id++) {
            if (fg_frames_get(frames, id).name != name &&
                !(model->folded && fg_frames_get(frames, model->folded[id]).name == name))
                continue;
            fates[id].matched |= mark;
            fates[id].shown = rule.kind == FG_HIDE ? FG_ROOT_FRAME : fates[id].shown;
        }
    }
    assert(wanted < IGNORED);
    return wanted;
}

static bool is_same_function(const struct fg_frames *frames, fg_frame_id caller, fg_frame_id callee)
{
    struct fg_frame outer = fg_frames_get(frames, caller), inner = fg_frames_get(frames, callee);
    return outer.name == inner.name && outer.module == inner.module && outer.kind != FG_KIND_THREAD;
}

/* Fills in the excerpt's stacks, and returns where the counts of each of the model's go. */
static fg_stack_id *reshape(struct fg_stacks *stacks, const struct fg_model *model,
                            const struct fg_shape *shape, const bool *is_used)
{
    const struct fg_profile *profile = &model->profile;
    size_t count = fg_profile_stack_count(profile);
    struct frame_fate *fates = FG_NEW(struct frame_fate, profile->frames.rows.count);
    marks wanted = judge_frames(fates, model, shape), *matched = FG_NEW(marks, count);
    bool drops_first = shape->merges_threads && !model->has_threads;
    fg_stack_id *targets = FG_NEW(fg_stack_id, count), kept = 1;
    struct fg_stack *rows = fg_reallocate(NULL, count + 1, sizeof *rows);
    rows[FG_ROOT_STACK] = fg_stacks_get(&profile->stacks, FG_ROOT_STACK);
    for (fg_stack_id id = 1; id < count; id++) {
        if (is_used && !is_used[id])
            continue;
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        struct frame_fate fate = fates[stack.frame];
        fg_stack_id parent = targets[id] = targets[stack.parent];
        matched[id] = matched[stack.parent] | fate.matched;
        if (!fate.shown || (drops_first && stack.parent == FG_ROOT_STACK))
            continue;
        if (shape->folds_recursion &&
            is_same_function(&profile->frames, rows[parent].frame, fate.shown))
            continue;
        rows[targets[id] = kept++] = (struct fg_stack){parent, fate.shown};
    }
    rows[kept] = (struct fg_stack){FG_ROOT_STACK, model->hidden};
    for (fg_stack_id id = 1; id < count; id++)
        targets[id] = matched[id] != wanted ? FG_NO_STACK : targets[id] ? targets[id] : kept;
    *stacks = (struct fg_stacks){.rows = {rows, (size_t)kept + 1, count + 1}};
    free(matched);
    free(fates);
    return targets;
}

static void move_counts(struct fg_profile *to, const struct fg_model *model,
                        const struct fg_profile *counts, const fg_stack_id *targets)
{
    fg_vector_reserve(&to->timeline, counts->timeline.count);
    fg_profile_remap_counts(
        to, &(struct fg_profile){.timeline = counts->timeline, .runs = counts->runs}, targets);
    for (size_t c = 0; c < FG_COLUMN_COUNT; c++) {
        if (!counts->columns[c].total)
            continue;
        fg_vector_extend(&to->columns[c], fg_profile_stack_count(to));
        for (size_t i = 0; i < model->counted.count; i++) {
            fg_stack_id id = model->counted.items[i];
            if (targets[id] != FG_NO_STACK)
                fg_column_add(&to->columns[c], targets[id], fg_column_get(&counts->columns[c], id));
        }
    }
}

void fg_excerpt_build(struct fg_excerpt *excerpt, const struct fg_model *model,
                      const struct fg_shape *shape, struct fg_selection selection)
{
    const struct fg_profile *all = &model->profile, *counts = all;
    struct fg_profile selected = {0}, *profile = &excerpt->profile;
    bool *is_used = NULL;
    *profile = (struct fg_profile){.frames = all->frames,
                                   .builds = all->builds,
                                   .levels = all->levels,
                                   .measurements = all->measurements,
                                   .unit = all->unit,
                                   .decimals = all->decimals,
                                   .is_comparison = all->is_comparison,
                                   .origin = all->origin,
                                   .notes = all->notes,
                                   .facts = all->facts};
    if (selection.to) {
        count_selection(&selected, model, selection);
        counts = &selected;
        is_used = find_used(&all->stacks, counts);
        profile->origin.skipped = FG_MAX(selection.from, model->start);
        profile->origin.duration = fg_selection_length(selection, model);
    }
    excerpt->whole = counts->columns[FG_WEIGHTS].total;
    fg_stack_id *targets = reshape(&profile->stacks, model, shape, is_used);
    move_counts(profile, model, counts, targets);
    for (size_t i = 0; i < counts->calls.count; i++)
        fg_vector_push(&profile->calls, counts->calls.items[i]);
    free(targets);
    free(is_used);
    fg_profile_free(&selected);
}

void fg_excerpt_free(struct fg_excerpt *excerpt)
{
    const struct fg_profile *profile = &excerpt->profile;
    struct fg_profile own = {.stacks = profile->stacks,
                             .timeline = profile->timeline,
                             .calls = profile->calls,
                             .runs = profile->runs};
    memcpy(own.columns, profile->columns, sizeof own.columns);
    fg_profile_free(&own);
}

void fg_excerpt_copy(struct fg_profile *copy, const struct fg_profile *excerpt)
{
    fg_profile_copy(copy, excerpt);
    fg_profile_copy_description(copy, excerpt);
    copy->origin.duration = excerpt->origin.duration;
    copy->origin.bucket = excerpt->origin.bucket;
    copy->origin.timed = excerpt->origin.timed;
}
