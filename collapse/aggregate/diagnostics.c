#include "collapse/aggregate/diagnostics.h"

#include "base/number.h"

static const struct defect_message {
    enum fg_stack_defect defect;
    unsigned
        min_percent; /* A few stacks are defective in any recording, as processes start and end. */
    const char *problem; /* follows "N% of the stacks" */
    const char *perf_remedy, *own_remedy;
} defect_messages[] = {
    {
        .defect = FG_DEFECT_TRUNCATED,
        .min_percent = 1,
        .problem = "could not be followed to their root, and are drawn under " FG_TRUNCATED,
        .perf_remedy = "copy more of each with --call-graph dwarf,65528, or use fgraph record",
        .own_remedy = "", /* The recorder knows the cause, and saves its advice. */
    },
    {
        .defect = FG_DEFECT_DEPTH_LIMIT,
        .min_percent = 1,
        .problem = "reach the kernel's limit on depth, and so lack their root",
        .perf_remedy = "raise it with sysctl kernel.perf_event_max_stack=1024, and give perf "
                       "no lower one",
        .own_remedy = "raise it with sysctl kernel.perf_event_max_stack=1024",
    },
    {
        .defect = FG_DEFECT_NO_CALLERS,
        .min_percent = 10,
        .problem = "lack their callers, since the code has no frame pointers",
        .perf_remedy = "record with fgraph record, or with --call-graph dwarf",
        .own_remedy = "build it with -fno-omit-frame-pointer, or leave out --call-graph fp",
    },
    {
        .defect = FG_DEFECT_NOT_UNWOUND,
        .problem = "were not unwound, since fgraph does that only for 64-bit x86 and Arm",
        .perf_remedy = "use perf script, or --call-graph fp",
        /* The recorder has its own warning for this, which is saved with the recording. */
    },
    {
        .defect = FG_DEFECT_NO_USER_PART,
        .min_percent = 1,
        .problem = "lack their user part, which the kernel deferred and never wrote",
        .perf_remedy = "record without defer",
    },
};

static bool is_notable(uint64_t count, uint64_t all, unsigned min_percent)
{
    return min_percent ? count / min_percent > FG_MAX(all / 100, 2) : count > 0;
}

uint64_t fg_truncated_total(const struct fg_profile *profile, enum fg_column_id column)
{
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[column]), total = 0;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        fg_frame_id frame = fg_stacks_get(&profile->stacks, id).frame;
        total += fg_frames_get(&profile->frames, frame).flags & FG_FRAME_CUT ? totals[id] : 0;
    }
    free(totals);
    return total;
}

void fg_note_stack_defects(struct fg_profile *profile, const struct fg_stack_stats *stats,
                           bool is_own, bool measures_waits)
{
    for (size_t i = 0; i < FG_COUNT(defect_messages); i++) {
        const struct defect_message *message = &defect_messages[i];
        const char *remedy = is_own ? message->own_remedy : message->perf_remedy;
        uint64_t count = stats->with_defect[__builtin_ctz(message->defect)], all = stats->stacks;
        /* One wait can outweigh thousands. */
        bool is_by_time = count && message->defect == FG_DEFECT_TRUNCATED && measures_waits;
        if (is_by_time) {
            count = fg_truncated_total(profile, FG_WEIGHTS);
            all = profile->columns[FG_WEIGHTS].total;
        }
        if (remedy && is_notable(count, all, message->min_percent))
            fg_profile_note(profile, FG_WARNING, "%s of the %s %s%s%s",
                            fg_number_share(count, all).text,
                            is_by_time ? "time is in stacks that" : "stacks", message->problem,
                            *remedy ? "; " : "", remedy);
    }
}

void fg_note_losses(struct fg_profile *profile, const struct fg_recording *recording,
                    const struct fg_aggregator *aggregator)
{
    uint64_t lost = fg_recording_losses(recording);
    uint64_t all = lost + recording->samples + aggregator->off_cpu.switches;
    bool has_rate = !aggregator->measures_waits && profile->unit != FG_UNIT_BYTES;
    if (lost)
        fg_profile_note(
            profile, FG_WARNING,
            "the kernel lost %s record%s (%s), since they were not read in time; record "
            "with a larger -m%s",
            fg_number_grouped(lost).text, fg_plural(lost), fg_number_share(lost, all).text,
            has_rate ? " or sample less often" : "");
    if (lost && aggregator->heap.has_had_blocks)
        fg_profile_note(profile, FG_WARNING,
                        "some of the lost records may be calls of free, so a block that is drawn "
                        "need not have leaked");
    if (recording->throttles)
        fg_profile_note(profile, FG_WARNING,
                        "the kernel throttled sampling %s time%s, so some time is missing; record "
                        "with a lower -F",
                        fg_number_grouped(recording->throttles).text,
                        fg_plural(recording->throttles));
}
