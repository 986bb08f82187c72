/* hotspot.c: the methods of a HotSpot JVM, whether interpreted, compiled or inlined. */
#include "runtime/hotspot/frames.h"

/* Code is freed only after a collection has found it unused. */
enum { PATIENCE = 10 * FG_MILLISECOND };

struct state {
    struct fg_dso *library;
    uint64_t bias;
    enum fg_hotspot_status status;
    uint64_t tried_at;
    bool is_left_to_perf_map;
    struct fg_hotspot jvm;
    struct fg_hotspot_code_cache cache;
};

static bool detect(const struct fg_mmap *mmap, const struct fg_dso *dso)
{
    (void)mmap;
    return fg_runtime_is_in(dso, "libjvm", "gHotSpotVMStructs");
}

static void attach(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                   const struct fg_runtime_instance *parent)
{
    if (instance->state)
        return;
    const struct state *inherited = parent ? parent->state : NULL;
    struct state *state = instance->state = FG_NEW(struct state, 1);
    state->library = inherited ? inherited->library : fg_runtime_dso(instance, mmap);
    state->bias = inherited ? inherited->bias : fg_runtime_bias(state->library, mmap);
    state->jvm = (struct fg_hotspot){.instance = instance, .memory = &instance->memory};
    state->cache.jvm = &state->jvm;
}

/* A perf map only names frames. Walking them without this runtime takes frame pointers. */
static bool was_started_for_perf_map(struct fg_hotspot *jvm)
{
    return fg_hotspot_has_flag(jvm->memory, &jvm->at, "PreserveFramePointer") &&
           (fg_runtime_has_perf_map(jvm->instance) ||
            fg_hotspot_has_flag(jvm->memory, &jvm->at, "DumpPerfMapAtExit"));
}

/* The tables are filled in as the JVM starts, so they are read when it first runs generated code.
 */
static void prepare(struct fg_runtime_instance *instance, uint64_t time)
{
    struct state *state = instance->state;
    if (state->status != FG_HOTSPOT_STARTING || time < state->tried_at)
        return;
    state->tried_at = fg_now();
    unsigned major;
    state->status =
        fg_hotspot_read_layout(&instance->memory, fg_binary_file(state->library->binary),
                               state->bias, &state->jvm.at, &major);
    if (state->status == FG_HOTSPOT_READY && !fg_hotspot_open_code_cache(&state->cache))
        state->status = FG_HOTSPOT_STARTING;
    if (state->status == FG_HOTSPOT_READY) {
        state->is_left_to_perf_map = was_started_for_perf_map(&state->jvm);
        state->jvm.describes_all_code =
            fg_hotspot_has_flag(&instance->memory, &state->jvm.at, "DebugNonSafepoints");
    }
    if (state->status == FG_HOTSPOT_UNSUPPORTED && !fg_runtime_has_perf_map(instance))
        fg_runtime_warn(instance,
                        "fgraph reads JDK 11, 17, 21 and 25, and %s is of another version",
                        state->library->path);
}

static enum fg_step step(struct fg_runtime_instance *instance, const struct fg_raw_frame *frame,
                         struct fg_walk *walk)
{
    struct state *state = instance->state;
    if (frame->dso->kind != FG_DSO_JIT)
        return FG_STEP_NATIVE;
    prepare(instance, walk->thread->time);
    if (state->status != FG_HOTSPOT_READY || state->is_left_to_perf_map ||
        !fg_hotspot_heap_at(&state->cache, frame->address))
        return FG_STEP_NATIVE;
    instance->has_frames = true;
    return fg_hotspot_walk(&state->cache, walk);
}

static void detach(struct fg_runtime_instance *instance)
{
    struct state *state = instance->state;
    fg_hotspot_close_code_cache(&state->cache);
    fg_map_free(&state->jvm.names);
    free(state);
}

/* Stubs, lambda classes and method-handle adapters have no source file. Java's own stack traces
 * hide them too. */
static bool is_internal(struct fg_text file, struct fg_text name)
{
    if (!file.length)
        return fg_text_starts(name, FG_HOTSPOT_STUB) || fg_text_find(name, "$$Lambda.") ||
               fg_text_find(name, "LambdaForm$") || fg_text_find(name, "$Holder.");
    return fg_text_is(file, "libjvm.so") &&
           fg_text_starts_any(name, "JavaCalls:: os::os_exception_wrapper jni_invoke jni_Call "
                                    "thread_entry JVM_InvokeMethod Reflection::invoke invoke");
}

const struct fg_runtime fg_hotspot_runtime = {
    .name = "Java",
    .patience = PATIENCE,
    .detect = detect,
    .attach = attach,
    .step = step,
    .detach = detach,
    .is_internal = is_internal,
};
