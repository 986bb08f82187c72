#include "symbol/unnamed.h"

#include "base/number.h"
#include "symbol/advice.h"
#include "symbol/frame_builder.h"

enum { MAX_MODULES = 4, MIN_PERCENT = 5, MIN_SAMPLES = 10 };

struct tally {
    struct fg_text module;
    uint64_t leaf_samples;  /* samples whose leaf is an unnamed frame of the module */
    uint64_t stack_samples; /* samples with such a frame anywhere in the stack */
    const char *reason, *advice;
};

fg_stack_id fg_stack_or_unknown(struct fg_profile *profile, fg_stack_id stack)
{
    if (stack != FG_ROOT_STACK)
        return stack;
    fg_frame_id unknown = fg_frames_add(&profile->frames, FG_TEXT("[unknown]"), FG_TEXT(""),
                                        FG_KIND_NATIVE, FG_FRAME_UNNAMED);
    return fg_stacks_child(&profile->stacks, stack, unknown);
}

static bool may_be_jit(struct fg_text module)
{
    return !module.length || fg_text_starts(module, "//anon") ||
           fg_module_kind(module) == FG_KIND_JIT;
}

/* Text does not say what each process has loaded, so go by the one runtime that has frames. */
static const char *advice_by_modules(const struct fg_frames *frames)
{
    const char *found = NULL;
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        const char *advice = fg_jit_advice(fg_frames_module(frames, id));
        if (advice && found && strcmp(advice, found) != 0)
            return NULL;
        found = advice ? advice : found;
    }
    return found;
}

static const char *default_advice(const struct fg_frames *frames, struct fg_text module,
                                  bool can_look_up)
{
    if (may_be_jit(module)) {
        const char *advice = can_look_up ? NULL : advice_by_modules(frames);
        return advice ? advice
                      : "if that is generated code, have the program list its functions in "
                        "/tmp/perf-PID.map";
    }
    if (fg_module_kind(module) == FG_KIND_KERNEL)
        return fg_advice_by_user(
            "read the recording on the machine that made it, or give --kallsyms",
            "read the recording as root on the machine that made it, or give --kallsyms");
    return can_look_up ? "install its debug symbols, or fetch them with --debuginfod"
                       : "install its debug symbols, or build it without stripping";
}

/* A runtime explains its own unnamed frames, which have no module. Its internals need no names. */
static bool lacks_symbol(struct fg_frame frame)
{
    return (frame.flags & (FG_FRAME_UNNAMED | FG_FRAME_INTERNAL)) == FG_FRAME_UNNAMED &&
           (frame.kind != FG_KIND_JIT || frame.module);
}

static fg_name_id unnamed_module(const struct fg_profile *profile, fg_stack_id stack,
                                 bool *is_unnamed)
{
    struct fg_frame frame =
        fg_frames_get(&profile->frames, fg_stacks_get(&profile->stacks, stack).frame);
    *is_unnamed = lacks_symbol(frame);
    return frame.module;
}

static void count_samples(const struct fg_profile *profile, struct tally *tallies)
{
    const struct fg_column *samples = &profile->columns[FG_SAMPLES];
    for (fg_stack_id id = 1; id < samples->count; id++) {
        bool is_unnamed;
        fg_name_id module =
            samples->items[id] ? unnamed_module(profile, id, &is_unnamed) : FG_NO_NAME;
        if (samples->items[id] && is_unnamed)
            tallies[module].leaf_samples += samples->items[id];
    }
}

/* Only for the few modules with a reason, since it takes a pass over all stacks. */
static uint64_t count_stack_samples(const struct fg_profile *profile, fg_name_id module)
{
    bool *passes = FG_NEW(bool, fg_profile_stack_count(profile)), is_unnamed;
    uint64_t samples = 0;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        passes[id] = passes[fg_stacks_get(&profile->stacks, id).parent] ||
                     (unnamed_module(profile, id, &is_unnamed) == module && is_unnamed);
        samples += passes[id] ? fg_column_get(&profile->columns[FG_SAMPLES], id) : 0;
    }
    free(passes);
    return samples;
}

static int by_samples_descending(const void *left, const void *right)
{
    const struct tally *a = left, *b = right;
    return a->stack_samples != b->stack_samples ? FG_COMPARE(b->stack_samples, a->stack_samples)
                                                : fg_text_compare(a->module, b->module);
}

void fg_note_unnamed(struct fg_profile *profile, fg_explainer *explain, const void *context)
{
    const struct fg_frames *frames = &profile->frames;
    uint64_t all = profile->columns[FG_SAMPLES].total;
    struct tally *tallies = FG_NEW(struct tally, frames->names.texts.count);
    count_samples(profile, tallies);
    FG_VECTOR(struct tally) reported = {0};
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        struct fg_frame frame = fg_frames_get(frames, id);
        struct tally *tally = &tallies[frame.module];
        if (!lacks_symbol(frame) || tally->module.data)
            continue;
        tally->module = fg_frames_module(frames, id);
        struct fg_explanation known =
            explain ? explain(context, tally->module) : (struct fg_explanation){0};
        tally->reason = known.reason;
        tally->advice = known.reason ? known.reason : known.advice;
        tally->stack_samples =
            tally->reason ? count_stack_samples(profile, frame.module) : tally->leaf_samples;
        if (tally->reason ? tally->stack_samples > 0
                          : tally->leaf_samples >= MIN_SAMPLES &&
                                tally->leaf_samples >= all / 100 * MIN_PERCENT)
            fg_vector_push(&reported, *tally);
    }
    fg_vector_sort(&reported, by_samples_descending);
    for (size_t i = 0; i < FG_MIN(reported.count, MAX_MODULES); i++) {
        struct tally tally = reported.items[i];
        fg_profile_note(profile, FG_WARNING, "%s of the samples %s in %s; %s",
                        fg_number_share(tally.stack_samples, all).text,
                        tally.reason ? "have unnamed frames" : "end in unnamed code",
                        tally.module.length ? tally.module.data : "no known file",
                        tally.advice ? tally.advice
                                     : default_advice(frames, tally.module, explain));
    }
    if (reported.count > MAX_MODULES)
        fg_profile_note(profile, FG_WARNING, "%zu more module%s unnamed frames",
                        reported.count - MAX_MODULES,
                        reported.count - MAX_MODULES == 1 ? " has" : "s have");
    free(reported.items);
    free(tallies);
}
