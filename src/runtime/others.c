#include "runtime/others.h"

enum { MIN_PERCENT = 10 };

/* .NET is not here, since its unnamed JIT code gets advice as any other does. */
static const struct {
    const char *language;
    const char *files; /* the starts of their names */
    const char *remedy;
} interpreters[] = {
    {"Python 2", "python2 libpython2", "record with py-spy record --format raw"},
    {"Ruby", "ruby libruby", "record with rbspy record --format collapsed"},
    {"PHP", "php libphp", "record with phpspy, fold its output with stackcollapse-phpspy.pl"},
    {"Perl", "perl libperl", "run perl -d:NYTProf, fold its output with nytprofcalls"},
};

/* Returns a bit for each interpreter that the frame belongs to. */
static uint8_t interpreters_of(const struct fg_frames *frames, fg_frame_id id)
{
    struct fg_text file = fg_text_basename(fg_frames_module(frames, id));
    uint8_t bits = 0;
    for (size_t i = 0; i < FG_COUNT(interpreters); i++)
        bits |= (uint8_t)(fg_text_starts_any(file, interpreters[i].files) << i);
    return fg_frames_get(frames, id).kind == FG_KIND_NATIVE ? bits : 0;
}

static void note_shares(struct fg_profile *profile, const uint8_t *by_frame)
{
    const struct fg_column *weights = &profile->columns[FG_WEIGHTS];
    uint64_t sums[FG_COUNT(interpreters)] = {0};
    uint8_t *by_stack = FG_NEW(uint8_t, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        by_stack[id] = by_stack[stack.parent] | by_frame[stack.frame];
        for (size_t i = 0; i < FG_COUNT(interpreters); i++)
            sums[i] += by_stack[id] >> i & 1 ? fg_column_get(weights, id) : 0;
    }
    free(by_stack);
    for (size_t i = 0; i < FG_COUNT(interpreters); i++) {
        if (sums[i] > weights->total / 100 * MIN_PERCENT)
            fg_profile_note(profile, FG_HINT,
                            "only the C functions of %s's interpreter are shown; for the script's "
                            "own, %s, and draw that with fgraph render",
                            interpreters[i].language, interpreters[i].remedy);
    }
}

void fg_note_other_runtimes(struct fg_profile *profile)
{
    uint8_t *by_frame = FG_NEW(uint8_t, profile->frames.rows.count), any = 0;
    for (fg_frame_id id = 1; id < profile->frames.rows.count; id++)
        any |= by_frame[id] = interpreters_of(&profile->frames, id);
    if (any)
        note_shares(profile, by_frame);
    free(by_frame);
}
