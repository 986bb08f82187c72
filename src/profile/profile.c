#include "profile/profile.h"

#include "base/number.h"

void fg_profile_init(struct fg_profile *profile)
{
    *profile = (struct fg_profile){0};
    fg_frames_init(&profile->frames);
    fg_stacks_init(&profile->stacks);
}

void fg_profile_forget_runs(struct fg_profile *profile)
{
    for (; profile->runs.count; profile->runs.count--)
        free(fg_vector_last(&profile->runs).entries.items);
}

void fg_profile_free(struct fg_profile *profile)
{
    fg_frames_free(&profile->frames);
    fg_stacks_free(&profile->stacks);
    fg_line_table_free(&profile->lines);
    fg_builds_free(&profile->builds);
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++)
        free(profile->columns[i].items);
    free(profile->timeline.items);
    free(profile->measurements.items);
    free(profile->calls.items);
    free(profile->levels.items);
    fg_profile_forget_runs(profile);
    free(profile->runs.items);
    free(profile->origin.event);
    free(profile->origin.command);
    free(profile->origin.host);
    free(profile->origin.gaps.items);
    for (size_t i = 0; i < profile->notes.count; i++)
        free(profile->notes.items[i].text);
    free(profile->notes.items);
    fg_profile_forget_facts(profile);
    free(profile->facts.items);
    *profile = (struct fg_profile){0};
}

void fg_column_add(struct fg_column *column, fg_stack_id stack, uint64_t amount)
{
    if (!amount)
        return;
    fg_vector_extend(column, (size_t)stack + 1);
    column->items[stack] += amount;
    column->overflowed |= __builtin_add_overflow(column->total, amount, &column->total);
}

void fg_column_clear(struct fg_column *column)
{
    free(column->items);
    *column = (struct fg_column){0};
}

void fg_column_scale(struct fg_column *column, uint64_t factor)
{
    column->overflowed |= __builtin_mul_overflow(column->total, factor, &column->total);
    for (size_t i = 0; i < column->count; i++)
        column->items[i] *= factor;
}

bool fg_profile_is_empty(const struct fg_profile *profile)
{
    return !profile->columns[FG_WEIGHTS].total && !profile->columns[FG_BASELINE_WEIGHTS].total;
}

bool fg_profile_check(const struct fg_profile *profile, struct fg_error *error)
{
    for (size_t i = 0; i < FG_COLUMN_COUNT; i++) {
        if (profile->columns[i].overflowed)
            return fg_fail(error, "the weights add up to more than 64 bits hold; "
                                  "use a larger unit, or count samples with --samples");
    }
    return true;
}

uint64_t *fg_profile_totals(const struct fg_profile *profile, const struct fg_column *column)
{
    size_t count = fg_profile_stack_count(profile);
    uint64_t *totals = FG_NEW(uint64_t, count);
    count = FG_MIN(count, column->count); /* The stacks beyond have no counted descendants. */
    if (count)
        memcpy(totals, column->items, count * sizeof *totals);
    while (count-- > 1)
        totals[fg_stacks_get(&profile->stacks, (fg_stack_id)count).parent] += totals[count];
    return totals;
}

uint64_t fg_column_step(const struct fg_column *column, uint64_t step)
{
    for (size_t i = 0; i < column->count && step != 1; i++) {
        if (column->items[i] && column->items[i] != step)
            step = fg_common_divisor(column->items[i], step);
    }
    return step;
}

uint64_t fg_profile_step(const struct fg_profile *profile)
{
    uint64_t step = fg_column_step(&profile->columns[FG_WEIGHTS], 0);
    step = fg_column_step(&profile->columns[FG_BASELINE_WEIGHTS], step);
    for (size_t i = 0; i < profile->runs.count; i++) {
        const struct fg_run *run = &profile->runs.items[i];
        for (size_t k = 0; k < run->entries.count && step != 1; k++)
            step = fg_common_divisor(run->entries.items[k].weight, step);
    }
    for (size_t i = 0; i < profile->timeline.count && step != 1; i++) {
        if (profile->timeline.items[i].weight != step)
            step = fg_common_divisor(profile->timeline.items[i].weight, step);
    }
    return step ? step : 1;
}

bool fg_profile_is_wait(const struct fg_profile *profile, fg_stack_id stack)
{
    fg_frame_id leaf = fg_stacks_get(&profile->stacks, stack).frame;
    return profile->origin.waits || fg_frames_get(&profile->frames, leaf).flags & FG_FRAME_WAITING;
}

bool fg_profile_is_preemption(const struct fg_profile *profile, fg_stack_id stack)
{
    fg_frame_id leaf = fg_stacks_get(&profile->stacks, stack).frame;
    struct fg_text name = fg_frames_name(&profile->frames, leaf);
    return fg_frames_get(&profile->frames, leaf).kind == FG_KIND_STATE &&
           (fg_text_is(name, FG_PREEMPTED) || fg_text_is(name, FG_RUNNABLE));
}

uint64_t fg_profile_peak(const struct fg_profile *profile)
{
    uint64_t peak = 0;
    for (size_t i = 0; i < profile->levels.count; i++)
        peak = FG_MAX(peak, profile->levels.items[i].bytes);
    return peak;
}

bool fg_profile_is_charged(const struct fg_profile *profile, fg_stack_id stack)
{
    fg_frame_id leaf = fg_stacks_get(&profile->stacks, stack).frame;
    return fg_frames_get(&profile->frames, leaf).flags & FG_FRAME_CHARGED;
}

bool fg_profile_has_sizes(const struct fg_profile *profile)
{
    const char *event = profile->origin.event;
    return profile->unit == FG_UNIT_BYTES ||
           (profile->unit == FG_UNIT_NANOSECONDS &&
            (profile->origin.waits ||
             (event && (!strcmp(event, FG_WALL_CLOCK) || !strcmp(event, FG_LATENCY)))));
}

void fg_profile_note(struct fg_profile *profile, enum fg_severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct fg_note note = {.severity = severity, .text = fg_format_list(format, arguments)};
    va_end(arguments);
    fg_vector_push(&profile->notes, note);
}

bool fg_profile_next_warning(const struct fg_profile *profile, const struct fg_note **note)
{
    size_t next = *note ? (size_t)(*note - profile->notes.items) + 1 : 0;
    while (next < profile->notes.count && profile->notes.items[next].severity != FG_WARNING)
        next++;
    *note = next < profile->notes.count ? &profile->notes.items[next] : NULL;
    return *note;
}

void fg_profile_add_fact(struct fg_profile *profile, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct fg_fact fact = {fg_format("%s", label), fg_format_list(format, arguments)};
    va_end(arguments);
    fg_vector_push(&profile->facts, fact);
}

const char *fg_profile_fact(const struct fg_profile *profile, const char *label)
{
    for (size_t i = 0; i < profile->facts.count; i++) {
        if (!strcmp(profile->facts.items[i].label, label))
            return profile->facts.items[i].value;
    }
    return NULL;
}

void fg_profile_forget_facts(struct fg_profile *profile)
{
    for (; profile->facts.count; profile->facts.count--) {
        free(fg_vector_last(&profile->facts).label);
        free(fg_vector_last(&profile->facts).value);
    }
}

void fg_profile_copy_description(struct fg_profile *profile, const struct fg_profile *from)
{
    profile->origin.command = from->origin.command ? fg_format("%s", from->origin.command) : NULL;
    profile->origin.host = from->origin.host ? fg_format("%s", from->origin.host) : NULL;
    for (size_t i = 0; i < from->notes.count; i++)
        fg_profile_note(profile, from->notes.items[i].severity, "%s", from->notes.items[i].text);
    for (size_t i = 0; i < from->facts.count; i++)
        fg_profile_add_fact(profile, from->facts.items[i].label, "%s", from->facts.items[i].value);
}

void fg_profile_take_notes(struct fg_profile *profile, struct fg_profile *other)
{
    size_t own = profile->notes.count;
    for (size_t i = 0; i < other->notes.count; i++) {
        struct fg_note note = other->notes.items[i];
        size_t same = 0;
        while (same < own && strcmp(profile->notes.items[same].text, note.text) != 0)
            same++;
        if (same == own) {
            fg_vector_push(&profile->notes, note);
        } else {
            profile->notes.items[same].repeats += 1 + note.repeats;
            free(note.text);
        }
    }
    other->notes.count = 0;
}

static bool is_plural_ending(const char *at)
{
    return *at == 's' && strchr(" ,;", at[1]);
}

static bool differ_only_in_numbers(const char *a, const char *b)
{
    static const char numeric[] = "0123456789.,<";
    for (;; a++, b++) {
        a += strspn(a, numeric);
        b += strspn(b, numeric);
        if (*a != *b) {
            a += is_plural_ending(a);
            b += is_plural_ending(b);
            a += strspn(a, numeric);
            b += strspn(b, numeric);
        }
        if (*a != *b || !*a)
            return *a == *b;
    }
}

void fg_profile_drop_similar_notes(struct fg_profile *profile, const struct fg_profile *other)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->notes.count; i++) {
        struct fg_note note = profile->notes.items[i];
        bool is_known = false;
        for (size_t k = 0; k < other->notes.count; k++)
            is_known |= differ_only_in_numbers(note.text, other->notes.items[k].text);
        if (is_known)
            free(note.text);
        else
            profile->notes.items[kept++] = note;
    }
    profile->notes.count = kept;
}

const char *fg_column_name(enum fg_column_id column)
{
    return (const char *[]){"weights", "samples", "baseline-weights", "baseline-samples",
                            "unobserved"}[column];
}

const char *fg_unit_name(enum fg_unit unit)
{
    static const char *const names[FG_UNIT_COUNT] = {
        [FG_UNIT_UNKNOWN] = "unknown", [FG_UNIT_SAMPLES] = "samples",
        [FG_UNIT_EVENTS] = "events",   [FG_UNIT_NANOSECONDS] = "nanoseconds",
        [FG_UNIT_BYTES] = "bytes",
    };
    return names[unit];
}

const char *fg_profile_unit_name(const struct fg_profile *profile)
{
    bool named = profile->unit == FG_UNIT_EVENTS && profile->origin.event;
    return named ? profile->origin.event : fg_unit_name(profile->unit);
}
