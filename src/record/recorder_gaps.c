/* recorder_gaps.c: telling the user what the recorder could not see. */
#include "base/number.h"
#include "record/recorder_state.h"
#include "record/refusal.h"

static void note_privileges(const struct fg_recorder *recorder, struct fg_profile *profile)
{
    const struct fg_consumer *consumer = &recorder->consumer;
    const struct fg_relay *relay = &recorder->relay;
    if (!recorder->plan.sees_kernel && consumer->options.measure != FG_MEASURE_WAITS) {
        char *ways = fg_ways_to_gain(1);
        fg_profile_note(profile, FG_WARNING,
                        "kernel frames are missing, and so is the time spent in the kernel; %s",
                        ways);
        free(ways);
    }
    if (consumer->mishaps.lost && !recorder->goes_first)
        fg_profile_note(profile, FG_HINT,
                        "without root fgraph has small buffers and no priority; run it with sudo, "
                        "or the program with nice -n 19");
    if (recorder->unseen_time)
        fg_profile_note(profile, FG_WARNING,
                        "%s of CPU time is missing, since the kernel stops recording a program "
                        "that is setuid, has "
                        "capabilities or cannot be read; record with sudo",
                        fg_number_duration((double)recorder->unseen_time).text);
    if (relay->hidden_samples)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the samples are of processes whose maps cannot be read, and so have "
                        "no names; run fgraph with sudo, or with CAP_SYS_PTRACE",
                        fg_number_share(relay->hidden_samples, consumer->samples).text);
    if (relay->foreign_samples)
        fg_profile_note(profile, FG_WARNING,
                        "%s of the samples are of processes outside this pid namespace, and are "
                        "drawn as swapper; share the host's, "
                        "with docker run --pid host",
                        fg_number_share(relay->foreign_samples, consumer->samples).text);
}

static void note_allocators(const struct fg_recorder *recorder, struct fg_profile *profile)
{
    uint64_t unplaced = recorder->relay.allocations.unplaced;
    if (unplaced)
        fg_profile_note(profile, FG_WARNING,
                        "%s block%s from posix_memalign may have been freed unseen, since the "
                        "address was gone before it could be read",
                        fg_number_grouped(unplaced).text, fg_plural(unplaced));
    const struct fg_dsos *dsos = &recorder->consumer.dsos;
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *dso = dsos->list.items[i];
        if (dso->binary && fg_probes_miss(&recorder->plan.probes, fg_binary_file(dso->binary))) {
            fg_profile_note(profile, FG_WARNING,
                            "%s has a malloc of its own, which was not probed; give its program as "
                            "the command itself, or with -p",
                            dso->path);
            return;
        }
    }
}

void fg_recorder_note_gaps(const struct fg_recorder *recorder)
{
    const struct fg_consumer *consumer = &recorder->consumer;
    struct fg_profile *profile = consumer->profile;
    note_privileges(recorder, profile);
    if (recorder->options->allocations)
        note_allocators(recorder, profile);
    if (recorder->relay.chains.not_unwound)
        fg_profile_note(
            profile, FG_WARNING,
            "%s of the stacks are of 32-bit code, which is followed by frame pointer alone; build "
            "it with -fno-omit-frame-pointer",
            fg_number_share(recorder->relay.chains.not_unwound, consumer->samples).text);
    if (recorder->left_children)
        fg_profile_note(profile, FG_HINT,
                        "the recording ended with the command, though some that it started run on; "
                        "record those with -p");
    if (consumer->options.event && !recorder->outlet.file)
        fg_profile_note(profile, FG_HINT,
                        "drew only %s; to keep every event, save with -o FILE.data",
                        consumer->options.event);
}

bool fg_recorder_explain_emptiness(const struct fg_recorder *recorder, struct fg_error *error)
{
    const struct fg_record_options *options = recorder->options;
    if (recorder->consumer.mishaps.lost || recorder->unseen_time)
        return fg_fail(error, "no samples, for the reason above");
    if (options->allocations)
        return fg_fail(error, "no samples: nothing called the malloc that was probed; for other "
                              "allocators, try -e page-faults");
    if (recorder->relay.idle_samples)
        return fg_fail(error, "no samples: the CPUs were idle throughout; --idle draws that too");
    if (options->event_count)
        return fg_fail(error, "no samples of %s; record a longer run, or sample more often",
                       recorder->consumer.events.list.items[0]->name);
    return fg_fail(error, "no samples: it used next to no CPU time; record a longer run, sample "
                          "more often with -F, or see where it waits with --off-cpu");
}
