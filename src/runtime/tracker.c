#include "runtime/tracker.h"

#include "base/proc.h"
#include "process/mmap.h"
#include "runtime/instance.h"
#include "symbol/advice.h"

#include <assert.h>
#include <errno.h>

/* The runtimes of one process. */
struct attached {
    size_t count;
    struct fg_runtime_instance instances[]; /* by row of the table; `runtime` is NULL if absent */
};

static enum fg_step step(void *context, const struct fg_raw_frame *frame, struct fg_walk *walk)
{
    struct attached *attached = context;
    enum fg_step outcome = FG_STEP_NATIVE;
    for (size_t i = 0; i < attached->count && outcome == FG_STEP_NATIVE; i++) {
        struct fg_runtime_instance *instance = &attached->instances[i];
        instance->memory.not_before = walk->thread->time;
        if (instance->runtime && instance->runtime->step)
            outcome = instance->runtime->step(instance, frame, walk);
    }
    return outcome;
}

static void finish(void *context, struct fg_walk *walk, bool is_whole)
{
    struct attached *attached = context;
    for (size_t i = 0; i < attached->count; i++) {
        struct fg_runtime_instance *instance = &attached->instances[i];
        instance->memory.not_before = walk->thread->time;
        if (instance->runtime && instance->runtime->finish)
            instance->runtime->finish(instance, walk, is_whole);
        if (instance->runtime && instance->has_frames)
            fg_runtime_count(instance, walk, instance->runtime->patience);
        instance->has_frames = false;
    }
}

static struct attached *get_attached(struct fg_runtime_tracker *tracker, struct fg_process *process)
{
    union fg_value *slot = fg_map_at(&tracker->attached, (uint32_t)process->pid);
    if (slot->pointer)
        return slot->pointer;
    struct attached *attached = slot->pointer =
        fg_allocate(1, sizeof *attached + tracker->count * sizeof *attached->instances);
    attached->count = tracker->count;
    return attached;
}

static void attach(struct fg_runtime_tracker *tracker, struct fg_process *process, size_t row,
                   const struct fg_mmap *mmap, const struct fg_runtime_instance *parent)
{
    const struct fg_runtime *runtime = tracker->table[row];
    struct attached *attached = get_attached(tracker, process);
    struct fg_runtime_instance *instance = &attached->instances[row];
    if (!instance->runtime) {
        *instance = (struct fg_runtime_instance){.runtime = runtime,
                                                 .context = &tracker->contexts[row],
                                                 .process = process,
                                                 .pipeline = tracker->pipeline,
                                                 .roots = tracker->roots};
        fg_remote_init(&instance->memory, &tracker->cache, process->pid);
    }
    if (runtime->step)
        process->stepper = (struct fg_stepper){.step = step, .finish = finish, .context = attached};
    runtime->attach(instance, mmap, parent);
}

static void explain_unreadable_memory(struct fg_runtime_instance *instance)
{
    int error = instance->memory.error;
    if (error == EACCES || error == EPERM)
        fg_runtime_warn(instance, "fgraph may not read the process's memory; %s",
                        fg_advice_by_user("give it CAP_SYS_PTRACE",
                                          "run it with sudo, or let it start the program"));
    else if (error == EMFILE || error == ENFILE)
        fg_runtime_warn(instance, "fgraph had too many files open; raise the limit with ulimit -n");
}

static void detach(struct fg_runtime_tracker *tracker, int32_t pid)
{
    struct attached *attached = fg_map_remove(&tracker->attached, (uint32_t)pid).pointer;
    if (!attached)
        return;
    for (size_t i = 0; i < attached->count; i++) {
        struct fg_runtime_instance *instance = &attached->instances[i];
        if (!instance->runtime)
            continue;
        explain_unreadable_memory(instance);
        instance->runtime->detach(instance);
        fg_remote_close(&instance->memory);
        free(instance->reuse.slots);
        free(instance->recent.frames);
    }
    struct fg_process *process = fg_processes_find(&tracker->pipeline->processes, pid);
    if (process)
        process->stepper = (struct fg_stepper){0};
    free(attached);
}

static void inherit(struct fg_runtime_tracker *tracker, const struct fg_event *fork)
{
    const union fg_value *slot = fg_map_find(&tracker->attached, (uint32_t)fork->peer_pid);
    const struct attached *parent = slot ? slot->pointer : NULL;
    for (size_t row = 0; parent && row < parent->count; row++) {
        if (parent->instances[row].runtime)
            attach(tracker, fork->process, row, NULL, &parent->instances[row]);
    }
}

/* Returns a bit for each row of the table. */
static uint64_t detect(struct fg_runtime_tracker *tracker, const struct fg_mmap *mmap)
{
    const struct fg_dso *dso = fg_mmap_resolve(mmap, &tracker->pipeline->dsos).dso;
    bool is_file = dso && dso->binary;
    const union fg_value *known = is_file ? fg_map_find(&tracker->detected, dso->index) : NULL;
    if (known)
        return known->number;
    uint64_t rows = 0;
    for (size_t row = 0; row < tracker->count; row++)
        rows |= (uint64_t)tracker->table[row]->detect(mmap, dso) << row;
    if (is_file)
        fg_map_at(&tracker->detected, dso->index)->number = rows;
    return rows;
}

/* In another namespace's /proc, a pid would lead to the memory and files of some other process. No
 * file was opened through it, so that is done by path. */
static void warn_of_foreign_proc(struct fg_runtime_tracker *tracker, const struct fg_mmap *mmap)
{
    if (tracker->has_warned_of_proc)
        return;
    struct fg_dso *dso = fg_mmap_resolve(mmap, &tracker->pipeline->dsos).dso;
    if (dso)
        fg_dso_binary(&tracker->pipeline->dsos, dso);
    struct fg_error error;
    tracker->has_warned_of_proc = detect(tracker, mmap) && !fg_proc_check(&error);
    if (tracker->has_warned_of_proc)
        fg_profile_note(&tracker->pipeline->recording.description, FG_WARNING,
                        "interpreted and JIT-compiled functions are not named: %s", error.message);
}

static void take_event(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_runtime_tracker *tracker = (struct fg_runtime_tracker *)sink;
    bool is_new_process = fg_event_starts_process(event);
    if (is_new_process || event->kind == FG_EVENT_EXEC || event->ends_process ||
        (event->kind == FG_EVENT_REAP &&
         !fg_processes_find(&tracker->pipeline->processes, event->pid)))
        detach(tracker, event->pid);
    if (is_new_process)
        inherit(tracker, event);
    if (event->kind != FG_EVENT_MMAP || event->mmap.in_kernel)
        return;
    if (!tracker->has_own_proc) {
        warn_of_foreign_proc(tracker, &event->mmap);
        return;
    }
    uint64_t rows = detect(tracker, &event->mmap);
    for (size_t row = 0; row < tracker->count; row++) {
        if (rows >> row & 1)
            attach(tracker, event->process, row, &event->mmap, NULL);
    }
}

void fg_runtime_tracker_init(struct fg_runtime_tracker *tracker,
                             const struct fg_runtime *const *table, struct fg_pipeline *pipeline,
                             struct fg_roots *roots)
{
    static const struct fg_sink_ops ops = {.take = take_event};
    *tracker = (struct fg_runtime_tracker){
        .sink = {&ops}, .table = table, .pipeline = pipeline, .roots = roots};
    tracker->has_own_proc = fg_proc_check(&(struct fg_error){0});
    while (table[tracker->count])
        tracker->count++;
    assert(tracker->count <= FG_MAX_RUNTIMES);
}

void fg_runtime_tracker_watch(struct fg_runtime_tracker *tracker, int event,
                              const struct perf_event_attr *attr)
{
    for (size_t row = 0; attr->sample_type & PERF_SAMPLE_STACK_USER && row < tracker->count;
         row++) {
        if (tracker->table[row]->watch)
            tracker->table[row]->watch(&tracker->contexts[row], event, attr);
    }
}

void fg_runtime_tracker_share(struct fg_runtime_tracker *tracker, struct bpf_object *object)
{
    for (size_t row = 0; row < tracker->count; row++) {
        if (tracker->table[row]->share)
            tracker->table[row]->share(&tracker->contexts[row], object);
    }
}

/* Polling often costs CPU time, so it stops when a runtime has been idle for long. */
uint64_t fg_runtime_tracker_max_pause(const struct fg_runtime_tracker *tracker)
{
    uint64_t pause = UINT64_MAX, now = fg_now();
    for (size_t row = 0; row < tracker->count; row++) {
        const struct fg_runtime_context *context = &tracker->contexts[row];
        if (context->samples && now < context->last_read + 10 * FG_SECOND)
            pause = FG_MIN(pause, context->patience);
    }
    return pause;
}

static bool is_notable(uint64_t count, uint64_t all)
{
    return count > FG_MAX(all / 50, 4);
}

void fg_runtime_tracker_check(struct fg_runtime_tracker *tracker)
{
    for (size_t i = 0; i < tracker->attached.entries.count; i++) {
        struct attached *attached = tracker->attached.entries.items[i].value.pointer;
        for (size_t row = 0; row < attached->count; row++)
            explain_unreadable_memory(&attached->instances[row]);
    }
}

void fg_runtime_tracker_report(const struct fg_runtime_tracker *tracker,
                               struct fg_profile *description)
{
    for (size_t row = 0; row < tracker->count; row++) {
        const struct fg_runtime *runtime = tracker->table[row];
        const struct fg_runtime_context *context = &tracker->contexts[row];
        if (is_notable(context->approximate, context->samples))
            fg_profile_note(description, FG_WARNING, "%s of the %s stacks are approximate: %s",
                            fg_number_share(context->approximate, context->samples).text,
                            runtime->name, runtime->explain(context));
        if (is_notable(context->too_deep, context->samples))
            fg_profile_note(description, FG_WARNING,
                            "%s of the %s stacks are deeper than the %s frames that fgraph reads, "
                            "and lack their outer frames",
                            fg_number_share(context->too_deep, context->samples).text,
                            runtime->name, fg_number_grouped(runtime->max_frames).text);
        if (is_notable(context->unread, context->samples))
            fg_profile_note(description, FG_WARNING,
                            "%s of the %s stacks have frames that could not be read in time, which "
                            "are drawn as [unknown %s]",
                            fg_number_share(context->unread, context->samples).text, runtime->name,
                            runtime->name);
    }
}

void fg_runtime_tracker_detach_all(struct fg_runtime_tracker *tracker)
{
    while (tracker->attached.entries.count)
        detach(tracker, (int32_t)fg_vector_last(&tracker->attached.entries).key);
    for (size_t row = 0; row < tracker->count; row++) {
        struct fg_runtime_context *context = &tracker->contexts[row];
        if (context->state)
            tracker->table[row]->free(context);
        free(context->symbols.calls.items);
        fg_names_free(&context->texts);
        *context = (struct fg_runtime_context){0};
    }
    fg_map_free(&tracker->attached);
    fg_map_free(&tracker->detected);
    fg_remote_cache_free(&tracker->cache);
}
