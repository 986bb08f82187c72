#include "runtime/tracker.h"

/* The runtimes of one process. */
struct attached {
    struct fg_runtime_tracker *tracker;
    size_t count;
    struct fg_runtime_instance instances[]; /* by row of the table; `runtime` is NULL if absent */
};

/* Only the running process can name a runtime's frames, so that is done as they are found. */
static void symbolize_new_frames(struct fg_runtime_tracker *tracker,
                                 struct fg_runtime_instance *instance,
                                 const struct fg_raw_frames *frames, size_t first)
{
    struct fg_symbolizer *symbolizer = &tracker->pipeline->symbolizer;
    for (const struct fg_raw_frame *frame = frames->items + first;
         frame < frames->items + frames->count; frame++) {
        fg_raw_id id = frame->kind == FG_RAW_RUNTIME ? fg_symbolizer_add(symbolizer, frame, 0) : 0;
        if (!id || fg_symbolizer_is_defined(symbolizer, id))
            continue;
        fg_symbols_reset(&tracker->symbols, FG_TEXT(""));
        instance->runtime->symbolize(instance, frame->offset, &tracker->symbols);
        fg_symbolizer_define(symbolizer, id, &tracker->symbols);
    }
}

static enum fg_step step(void *context, const struct fg_raw_frame *frame,
                         struct fg_registers *registers, const struct fg_stack_copy *stack,
                         struct fg_raw_frames *frames)
{
    struct attached *attached = context;
    enum fg_step outcome = FG_STEP_NATIVE;
    for (size_t i = 0; i < attached->count && outcome == FG_STEP_NATIVE; i++) {
        struct fg_runtime_instance *instance = &attached->instances[i];
        if (!instance->runtime || !instance->runtime->step)
            continue;
        size_t first = frames->count;
        outcome = instance->runtime->step(instance, frame, registers, stack, frames);
        if (frames->count > first)
            symbolize_new_frames(attached->tracker, instance, frames, first);
    }
    return outcome;
}

static struct attached *get_attached(struct fg_runtime_tracker *tracker, struct fg_process *process)
{
    union fg_value *slot = fg_map_at(&tracker->attached, (uint32_t)process->pid);
    if (slot->pointer)
        return slot->pointer;
    size_t count = 0;
    while (tracker->table[count])
        count++;
    struct attached *attached = slot->pointer =
        fg_allocate(1, sizeof *attached + count * sizeof *attached->instances);
    attached->tracker = tracker;
    attached->count = count;
    return attached;
}

static void attach(struct fg_runtime_tracker *tracker, struct fg_process *process, size_t row,
                   const struct fg_mmap *mmap, const struct fg_runtime_instance *parent)
{
    const struct fg_runtime *runtime = tracker->table[row];
    struct attached *attached = get_attached(tracker, process);
    struct fg_runtime_instance *instance = &attached->instances[row];
    if (!instance->runtime)
        *instance = (struct fg_runtime_instance){
            .runtime = runtime,
            .process = process,
            .pipeline = tracker->pipeline,
            .roots = tracker->roots,
            .dso = runtime->step ? fg_dso_new_runtime(runtime->name) : NULL,
        };
    if (runtime->step)
        process->stepper = (struct fg_stepper){.step = step, .context = attached};
    runtime->attach(instance, mmap, parent);
}

static void detach(struct fg_runtime_tracker *tracker, int32_t pid)
{
    struct attached *attached = fg_map_remove(&tracker->attached, (uint32_t)pid).pointer;
    if (!attached)
        return;
    for (size_t i = 0; i < attached->count; i++) {
        struct fg_runtime_instance *instance = &attached->instances[i];
        if (instance->runtime)
            instance->runtime->detach(instance);
        fg_dso_unref(instance->dso);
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

static void take_event(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_runtime_tracker *tracker = (struct fg_runtime_tracker *)sink;
    bool is_new_process = fg_event_starts_process(event);
    if (is_new_process || event->kind == FG_EVENT_EXEC ||
        (event->kind == FG_EVENT_EXIT && !event->process->running_threads) ||
        (event->kind == FG_EVENT_REAP &&
         !fg_processes_find(&tracker->pipeline->processes, event->pid)))
        detach(tracker, event->pid);
    if (is_new_process)
        inherit(tracker, event);
    for (size_t row = 0; event->kind == FG_EVENT_MMAP && tracker->table[row]; row++) {
        if (tracker->table[row]->detect(&event->mmap))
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
}

void fg_runtime_tracker_detach_all(struct fg_runtime_tracker *tracker)
{
    while (tracker->attached.entries.count)
        detach(tracker, (int32_t)fg_vector_last(&tracker->attached.entries).key);
    fg_map_free(&tracker->attached);
    free(tracker->symbols.calls.items);
    tracker->symbols = (struct fg_symbols){0};
}
