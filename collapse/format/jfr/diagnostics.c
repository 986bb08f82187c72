#include "collapse/format/jfr/diagnostics.h"

#include "base/number.h"
#include "collapse/aggregate/diagnostics.h"

bool fg_jfr_check_file(const struct fg_jfr_file *file, struct fg_profile *profile,
                       struct fg_error *error)
{
    const char *fault = file->is_cut          ? "it is cut short"
                        : file->is_unfinished ? "the recording was not finished"
                                              : "it has bytes that are in no JFR chunk";
    const char *remedy = file->is_unfinished && !file->is_cut
                             ? "stop the recording first, or use jcmd PID JFR.dump"
                             : "copy it again";
    if (!file->chunks)
        return fg_fail(error, "%s, and no JFR chunk in it can be read; %s", fault, remedy);
    if (file->skipped_bytes)
        fg_profile_note(profile, FG_WARNING, "%s, so %s of it could not be read; %s", fault,
                        fg_number_bytes((double)file->skipped_bytes).text, remedy);
    else if (file->is_cut || file->is_unfinished)
        fg_profile_note(profile, FG_WARNING, "%s, so its end is missing; %s", fault, remedy);
    return true;
}

void fg_jfr_note_stats(struct fg_profile *profile, const struct fg_jfr_stats *stats)
{
    uint64_t samples = profile->columns[FG_SAMPLES].total,
             truncated = fg_truncated_total(profile, FG_SAMPLES);
    uint64_t weight = profile->columns[FG_WEIGHTS].total;
    if (truncated > samples / 100)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the stacks lack their root, and are drawn under " FG_TRUNCATED
                        "; raise the limit, as with java -XX:FlightRecorderOptions:stackdepth=2048",
                        fg_number_share(truncated, samples).text);
    if (stats->without_stack > samples / 100)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the events have no stack trace, and are drawn by thread",
                        fg_number_share(stats->without_stack, samples).text);
    if (stats->unspread)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the samples have the time at which their thread became idle, and "
                        "not their own; record with --nobatch",
                        fg_number_share(stats->unspread, samples).text);
    if (stats->early_bytes > weight / 10)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the bytes are in the first sample of a thread, which may count what "
                        "it allocated before the recording; --time 1, skips the first second",
                        fg_number_share(stats->early_bytes, weight).text);
}

void fg_jfr_note_losses(struct fg_profile *profile, const struct fg_jfr_settings *settings,
                        const struct fg_jfr_choice *choice)
{
    uint64_t lost = settings->lost_cpu_time_samples;
    if (lost && choice->meaning->weight == FG_JFR_SAMPLING_PERIOD)
        fg_profile_note(
            profile, FG_WARNING, "the JVM lost %s sample%s (%s); sample less often",
            fg_number_grouped(lost).text, fg_plural(lost),
            fg_number_share(lost, lost + choice->tallies.items[choice->name].count).text);
    if (settings->lost_bytes)
        fg_profile_note(profile, FG_WARNING,
                        "the JVM lost %s of events, since its buffers were full; record fewer "
                        "events, or raise memorysize in -XX:FlightRecorderOptions",
                        fg_number_bytes((double)settings->lost_bytes).text);
    if (choice->undeclared)
        fg_profile_note(profile, FG_WARNING, "left out %s event%s whose type is not declared",
                        fg_number_grouped(choice->undeclared).text, fg_plural(choice->undeclared));
}
