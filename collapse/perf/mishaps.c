/* mishaps.c: telling the user what a recording lacks, and what to do about it. */
#include "base/number.h"
#include "collapse/perf/consumer.h"

static void note_losses(const struct fg_consumer *consumer)
{
    const struct fg_mishaps *mishaps = &consumer->mishaps;
    struct fg_profile *profile = consumer->profile;
    uint64_t lost = FG_MAX(mishaps->lost, mishaps->lost_by_count);
    if (lost)
        fg_profile_note(
            profile, FG_WARNING,
            "the kernel lost %s record%s (%s), since they were not read in time; record with a "
            "larger -m%s",
            fg_number_grouped(lost).text, fg_plural(lost),
            fg_number_share(lost, lost + consumer->samples + consumer->aggregator.switches).text,
            consumer->aggregator.measures_waits || profile->unit == FG_UNIT_BYTES
                ? ""
                : " or sample less often");
    if (lost && consumer->heap.blocks.count)
        fg_profile_note(profile, FG_WARNING,
                        "some of the lost records may be of free, so a block that is drawn need "
                        "not have leaked");
    if (mishaps->throttles)
        fg_profile_note(profile, FG_WARNING,
                        "the kernel throttled sampling %s time%s, so some time is missing; record "
                        "with a lower -F",
                        fg_number_grouped(mishaps->throttles).text, fg_plural(mishaps->throttles));
    if (mishaps->damaged)
        fg_profile_note(profile, FG_WARNING, "skipped %s damaged record%s; copy the file again",
                        fg_number_grouped(mishaps->damaged).text, fg_plural(mishaps->damaged));
    if (mishaps->negative_weights)
        fg_profile_note(profile, FG_WARNING,
                        "--weight is negative in %s sample%s, which count as 0",
                        fg_number_grouped(mishaps->negative_weights).text,
                        fg_plural(mishaps->negative_weights));
    if (mishaps->has_hardware_trace)
        fg_profile_note(
            profile, FG_WARNING,
            "its hardware trace is not decoded; make samples of it with perf inject --itrace");
}

/* A few are cut in any recording, as a process starts or ends. */
static bool is_notable(uint64_t count, uint64_t all)
{
    return count > 2 && count > all / 100;
}

void fg_consumer_note_mishaps(const struct fg_consumer *consumer)
{
    const struct fg_chain_builder *chains = &consumer->chains;
    struct fg_profile *profile = consumer->profile;
    uint64_t all = consumer->chains_built;
    note_losses(consumer);
    if (is_notable(consumer->mishaps.cut, all))
        fg_profile_note(
            profile, FG_WARNING,
            "%s of the stacks could not be followed to their root, and stand on " FG_TRUNCATED
            "; %s",
            fg_number_share(consumer->mishaps.cut, all).text,
            consumer->dsos.is_own
                ? "if they are very deep or in JIT code, keep frame pointers "
                  "(-fno-omit-frame-pointer, java -XX:+PreserveFramePointer)"
                : "copy more of each with --call-graph dwarf,65528, or use fgraph record");
    if (is_notable(chains->at_depth_limit, all))
        fg_profile_note(profile, FG_WARNING,
                        "%s of the stacks reach the kernel's limit on depth, and so lack their "
                        "root; raise it with sudo sysctl kernel.perf_event_max_stack=1024, and "
                        "give perf no lower one",
                        fg_number_share(chains->at_depth_limit, all).text);
    if (is_notable(chains->without_callers / 10, all))
        fg_profile_note(profile, FG_WARNING,
                        "%s of the stacks lack their callers, since the code has no frame "
                        "pointers; record with fgraph record, "
                        "or with --call-graph dwarf",
                        fg_number_share(chains->without_callers, all).text);
    if (chains->not_unwound)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the stacks were not unwound, since fgraph does that only for 64-bit "
                        "x86 and Arm; "
                        "use perf script, or --call-graph fp",
                        fg_number_share(chains->not_unwound, all).text);
    if (is_notable(consumer->mishaps.unfinished, all))
        fg_profile_note(profile, FG_WARNING,
                        "%s of the stacks lack their user part, which the kernel deferred and "
                        "never wrote; record "
                        "without defer",
                        fg_number_share(consumer->mishaps.unfinished, all).text);
}
