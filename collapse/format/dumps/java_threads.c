#include "collapse/format/dumps/java_threads.h"

#include "profile/timeline.h"

#include <strings.h>

/* The leaf of a platform thread's own frames, while it runs a virtual thread. */
#define CARRIER_LEAF "jdk.internal.vm.Continuation.run"

void fg_java_prepare(struct fg_input *input, struct fg_profile *profile)
{
    fg_dump_count_threads(profile);
    input->unmet.event = NULL;
    if (input->options->group_by == FG_GROUP_TID)
        input->unmet.group_by = FG_GROUP_COMM;
}

void fg_java_threads_free(struct fg_java_threads *threads)
{
    free(threads->clock.ticks.items);
    free(threads->kept.items);
    fg_buffer_free(&threads->name);
}

enum fg_java_state fg_java_state_named(struct fg_text name)
{
    static const char *const names[] = {
        [FG_JAVA_RUNNABLE] = "runnable",
        [FG_JAVA_BLOCKED] = "blocked",
        [FG_JAVA_WAITING] = "waiting",
        [FG_JAVA_TIMED_WAITING] = "timed_waiting",
    };
    for (enum fg_java_state state = FG_JAVA_RUNNABLE; state < FG_JAVA_STATE_COUNT; state++) {
        if (strlen(names[state]) == name.length &&
            !strncasecmp(names[state], name.data, name.length))
            return state;
    }
    return FG_JAVA_UNKNOWN;
}

void fg_java_name_thread(struct fg_java_threads *threads, struct fg_text name, struct fg_text id)
{
    fg_dump_add_thread(&threads->dump, name.length ? name : FG_TEXT("[unnamed]"),
                       threads->dump.options->group_by == FG_GROUP_TID ? id : FG_TEXT(""));
}

/* Removes the "app//" or "java.base/" that names a class's loader and module. The slash in the name
 * of a lambda's class has a digit after it. */
static struct fg_text without_module(struct fg_text method)
{
    for (int parts = 0; parts < 2; parts++) {
        struct fg_text rest = method;
        fg_text_take_until(&rest, '/');
        if (!rest.length || fg_is_digit(rest.data[0]))
            break;
        method = rest;
    }
    return method;
}

/* A lambda's class has an address in its name, which is dropped, since it would keep the stacks of
 * two runs apart. */
void fg_java_add_frame(struct fg_java_threads *threads, struct fg_text text)
{
    struct fg_text method = fg_text_take_until(&text, '('),
                   location = fg_text_take_until(&text, ')');
    if (threads->is_dump_to_file)
        method = without_module(method);
    if (threads->dump.frames.count == threads->dump.part)
        threads->ends_in_carrier = fg_text_is(method, CARRIER_LEAF);
    const char *address = fg_text_find(method, "/0x");
    threads->name.count = 0;
    fg_buffer_add(&threads->name, address ? fg_text_before(method, address) : method);
    const char *dot = address ? fg_text_first(fg_text_from(method, address), '.') : NULL;
    if (dot)
        fg_buffer_add(&threads->name, fg_text_from(method, dot));
    fg_dump_add_symbol(&threads->dump, fg_buffer_text(&threads->name), FG_TEXT(""),
                       fg_text_ends(location, "Native Method") ? FG_KIND_NATIVE : FG_KIND_JIT);
    if (fg_text_first(location, ':'))
        fg_dump_locate(&threads->dump, location);
}

static bool is_wanted(const struct fg_java_threads *threads)
{
    const char *wanted = threads->dump.options->event;
    return !wanted || (threads->state && threads->state == fg_java_state_named(fg_text_of(wanted)));
}

/* A carrier is no sample if its virtual thread is one, or the work would count twice. */
void fg_java_end_thread(struct fg_java_threads *threads)
{
    struct fg_dump *dump = &threads->dump;
    if (dump->frames.count && !(threads->ends_in_carrier && threads->is_dump_to_file)) {
        threads->bare_carriers += threads->ends_in_carrier;
        threads->counts[threads->state]++;
        if (is_wanted(threads))
            fg_vector_push(&threads->kept, fg_dump_count(dump, 1));
    }
    fg_dump_drop_stack(dump);
    threads->state = FG_JAVA_UNKNOWN;
}

void fg_java_end_dump(struct fg_java_threads *threads)
{
    bool timed = threads->clock.ticks.count;
    uint64_t time = timed ? fg_vector_last(&threads->clock.ticks) : 0;
    if (fg_wants_timeline(threads->dump.options, timed)) {
        for (size_t i = 0; i < threads->kept.count; i++)
            fg_timeline_add(threads->dump.profile, time, threads->kept.items[i], 1);
    }
    threads->kept.count = 0;
}

static void note_quality(const struct fg_java_threads *threads, uint64_t with_state)
{
    struct fg_profile *profile = threads->dump.profile;
    uint64_t without_state = threads->counts[FG_JAVA_UNKNOWN];
    if (threads->dump.options->event && without_state)
        fg_profile_note(profile, FG_WARNING, "--event left out %s thread%s without a state",
                        fg_number_grouped(without_state).text, fg_plural(without_state));
    if (!threads->dump.options->event && threads->counts[FG_JAVA_RUNNABLE] < with_state)
        fg_profile_note(profile, FG_HINT,
                        "waiting threads count as much as running ones; "
                        "keep only those that could run with --event runnable");
    if (threads->bare_carriers)
        fg_profile_note(profile, FG_WARNING,
                        "the frames of a virtual thread are missing in %s sample%s; "
                        "jcmd PID Thread.dump_to_file FILE has them",
                        fg_number_grouped(threads->bare_carriers).text,
                        fg_plural(threads->bare_carriers));
}

bool fg_java_finish(struct fg_java_threads *threads, struct fg_error *error)
{
    struct fg_profile *profile = threads->dump.profile;
    const char *wanted = threads->dump.options->event;
    if (threads->clock.ticks.count) {
        profile->origin.timed = true;
        profile->origin.duration = fg_vector_last(&threads->clock.ticks);
    }
    uint64_t with_state = 0;
    for (enum fg_java_state state = FG_JAVA_RUNNABLE; state < FG_JAVA_STATE_COUNT; state++)
        with_state += threads->counts[state];
    if (!with_state && !threads->counts[FG_JAVA_UNKNOWN])
        return fg_fail(error, "no thread in it has a Java frame; take the dump again");
    if (!with_state && wanted)
        return fg_fail(error, "it has no thread states for --event; jstack prints them, and so "
                              "does Thread.dump_to_file from JDK 25 on");
    note_quality(threads, with_state);
    return !fg_profile_is_empty(profile) ||
           fg_fail(error,
                   "no thread is in the state '%s'; --event takes runnable, blocked, "
                   "waiting or timed_waiting",
                   wanted);
}
