/* cpython.c: Python's functions, in their places among the C functions of a stack.
 *
 * Their frames are not on the C stack. So the native walk goes first, and each call of the
 * evaluator in it then gets its group of Python frames. */
#include "runtime/cpython/instant.h"
#include "runtime/cpython/late.h"
#include "symbol/advice.h"

#include <errno.h>

enum { INSTANT_PATIENCE = 10 * FG_MILLISECOND, LATE_PATIENCE = FG_MILLISECOND };
enum { STARTUP_TIME = 500 * FG_MILLISECOND };

struct known_build {
    struct fg_cpython_build *build;
    struct fg_cpython_places places;
};

struct shared {
    struct fg_map builds; /* by DSO index */
    struct fg_cpython_instant *instant;
    int instant_error;    /* why there is none */
    uint64_t attached_at; /* to the latest process */

    /* Of the sample in hand: */
    FG_VECTOR(struct fg_cpython_evaluator) evaluators;
    struct fg_cpython_frames python_frames;
    struct fg_raw_frames merged;
};

struct state {
    struct fg_cpython python;
    struct fg_cpython_late late;
    uint64_t checked_at; /* when it was last found to have no perf map */
    bool has_perf_map;
};

static struct shared *shared_of(struct fg_runtime_context *context)
{
    return context->state ? context->state : (context->state = FG_NEW(struct shared, 1));
}

static bool detect(const struct fg_mmap *mmap, const struct fg_dso *dso)
{
    (void)mmap;
    return fg_runtime_is_in(dso, "libpython python", "_PyEval_EvalFrameDefault");
}

static void watch(struct fg_runtime_context *context, int event, const struct perf_event_attr *attr)
{
    struct shared *shared = shared_of(context);
    if (!shared->instant && !shared->instant_error &&
        !(shared->instant = fg_cpython_instant_new(attr)))
        shared->instant_error = errno;
    fg_cpython_instant_watch(shared->instant, event);
}

static void share(struct fg_runtime_context *context, struct bpf_object *object)
{
    struct shared *shared = shared_of(context);
    if (!(shared->instant = fg_cpython_instant_share(object)))
        shared->instant_error = errno;
}

static struct known_build *get_build(struct shared *shared, struct fg_dso *dso)
{
    union fg_value *slot = fg_map_at(&shared->builds, dso->index);
    if (!slot->pointer) {
        struct known_build *known = slot->pointer = FG_NEW(struct known_build, 1);
        known->build = fg_cpython_build_new(dso);
    }
    return slot->pointer;
}

static void attach(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                   const struct fg_runtime_instance *parent)
{
    if (instance->state)
        return;
    struct shared *shared = shared_of(instance->context);
    const struct state *inherited = parent ? parent->state : NULL;
    struct fg_dso *dso = inherited ? inherited->python.build->dso : fg_runtime_dso(instance, mmap);
    struct known_build *known = get_build(shared, dso);
    struct state *state = instance->state = FG_NEW(struct state, 1);
    *state = (struct state){
        .python = {.instance = instance,
                   .build = known->build,
                   .bias = inherited ? inherited->python.bias : fg_runtime_bias(dso, mmap)},
        .late = {.python = &state->python, .places = &known->places},
        .has_perf_map = inherited && inherited->has_perf_map};
    shared->attached_at = fg_now();
    if (!known->build->unsupported)
        fg_cpython_instant_add(
            shared->instant, instance->process->pid,
            &(struct fg_cpython_process){.runtime = known->build->runtime + state->python.bias,
                                         .offsets = known->build->layout.offsets});
}

/* Only notes the evaluators. The frame after one says where its C frame ends. */
static enum fg_step step(struct fg_runtime_instance *instance, const struct fg_raw_frame *frame,
                         struct fg_walk *walk)
{
    struct state *state = instance->state;
    struct shared *shared = instance->context->state;
    size_t index = walk->frames->count;
    while (shared->evaluators.count && fg_vector_last(&shared->evaluators).index >= index)
        shared->evaluators.count--;
    if (shared->evaluators.count && fg_vector_last(&shared->evaluators).index + 1 == index)
        fg_vector_last(&shared->evaluators).frame_end = walk->registers.values[FG_RSP];
    if (fg_cpython_role_of(state->python.build, frame) == FG_PY_EVALUATOR)
        fg_vector_push(&shared->evaluators,
                       (struct fg_cpython_evaluator){.index = index,
                                                     .offset = frame->offset,
                                                     .was_interrupted = walk->was_interrupted,
                                                     .registers = walk->registers,
                                                     .stack = &walk->thread->stack});
    return FG_STEP_NATIVE;
}

static bool is_left_to_perf_map(struct fg_runtime_instance *instance, uint64_t time)
{
    struct state *state = instance->state;
    if (!state->has_perf_map && instance->process->jit && time > state->checked_at + FG_SECOND) {
        state->has_perf_map = fg_runtime_has_perf_map(instance);
        state->checked_at = time;
    }
    return state->has_perf_map;
}

static size_t count_evaluators(struct fg_cpython_build *build, const struct fg_raw_frames *frames)
{
    size_t count = 0;
    for (size_t i = 0; i < frames->count; i++)
        count += fg_cpython_role_of(build, &frames->items[i]) == FG_PY_EVALUATOR;
    return count;
}

/* The Python frames that are still to be placed. */
struct groups {
    const struct fg_cpython_frame *next, *end;
    bool skips_first_evaluator; /* it has not linked its frame yet, or has unlinked it */
};

static void add_group(struct fg_cpython *python, struct groups *groups, struct fg_walk *walk,
                      struct fg_raw_frames *merged)
{
    for (bool is_done = false; !is_done;) {
        bool has_frame = groups->next < groups->end;
        uint32_t number = has_frame ? fg_cpython_name(python, *groups->next) : 0;
        if (number != FG_CPYTHON_NO_FUNCTION)
            fg_vector_push(merged, fg_runtime_frame(python->instance, walk, number));
        is_done = !has_frame || groups->next++->is_entry;
    }
}

/* A greenlet runs on top of C frames that are not its own, so evaluators may be left over even in a
 * whole stack. In a truncated one, groups are. */
static void interleave(struct fg_cpython *python, struct groups groups, bool has_all_groups,
                       struct fg_walk *walk)
{
    struct shared *shared = python->instance->context->state;
    struct fg_raw_frames native = *walk->frames, merged = shared->merged;
    merged.count = 0;
    for (size_t i = 0; i < native.count; i++) {
        enum fg_cpython_role role = fg_cpython_role_of(python->build, &native.items[i]);
        if (role == FG_PY_COLLECTOR)
            fg_vector_push(&merged,
                           fg_runtime_frame(python->instance, walk,
                                            fg_runtime_label(python->instance, "gc_collect_main")));
        else if (role == FG_PY_EVALUATOR && groups.skips_first_evaluator)
            groups.skips_first_evaluator = false;
        else if (role == FG_PY_EVALUATOR && (groups.next < groups.end || !has_all_groups))
            add_group(python, &groups, walk, &merged);
        fg_vector_push(&merged, native.items[i]);
    }
    walk->defects |= groups.next < groups.end ? FG_DEFECT_PAST_COPY : 0;
    while (groups.next < groups.end)
        add_group(python, &groups, walk, &merged);
    *walk->frames = merged;
    shared->merged = native;
}

/* BPF copies pointers to code objects, whose names are still read afterwards. A process that is
 * starting frees each module's code as soon as it has run, and may soon exit. */
static uint64_t instant_patience(const struct shared *shared, const struct fg_walk *walk)
{
    bool is_starting = walk->thread->time < shared->attached_at + STARTUP_TIME;
    return is_starting ? LATE_PATIENCE : INSTANT_PATIENCE;
}

static void add_instant_frames(struct fg_cpython *python, const struct fg_cpython_stack *stack,
                               size_t evaluators, struct fg_walk *walk)
{
    size_t group_count = 0;
    for (size_t i = 0; i < stack->count; i++)
        group_count += stack->frames[i].is_entry;
    struct groups groups = {.next = stack->frames,
                            .end = stack->frames + stack->count,
                            .skips_first_evaluator =
                                stack->is_whole && evaluators == group_count + 1};
    interleave(python, groups, stack->is_whole, walk);
    python->instance->is_too_deep = !stack->is_whole;
    fg_runtime_count(python->instance, walk,
                     instant_patience(python->instance->context->state, walk));
}

static void add_late_frames(struct state *state, struct shared *shared, struct fg_walk *walk,
                            bool is_whole)
{
    struct fg_cpython_frames *frames = &shared->python_frames;
    fg_vector_reserve(frames, 1);
    frames->count = 0;
    struct fg_cpython_verdict verdict = {.is_exact = true};
    if (shared->evaluators.count)
        verdict = fg_cpython_late_read(&state->late, walk->thread, shared->evaluators.items,
                                       shared->evaluators.count, is_whole, frames);
    walk->defects |= verdict.is_exact ? 0 : FG_DEFECT_APPROXIMATE;
    struct groups groups = {.next = frames->items,
                            .end = frames->items + frames->count,
                            .skips_first_evaluator = verdict.skips_first};
    interleave(&state->python, groups, false, walk);
    state->python.instance->is_too_deep = state->late.is_too_deep;
    fg_runtime_count(state->python.instance, walk, LATE_PATIENCE);
}

static void finish(struct fg_runtime_instance *instance, struct fg_walk *walk, bool is_whole)
{
    struct state *state = instance->state;
    struct shared *shared = instance->context->state;
    struct fg_cpython_build *build = state->python.build;
    size_t evaluators = count_evaluators(build, walk->frames);
    const struct fg_cpython_stack *stack = fg_cpython_instant_find(shared->instant, walk->thread);
    bool runs_python = (evaluators || (!is_whole && stack && stack->count)) &&
                       !is_left_to_perf_map(instance, walk->thread->time);
    if (runs_python && build->unsupported)
        fg_runtime_warn(instance, "fgraph reads CPython 3.8 to 3.14, and %s is %s",
                        build->dso->path, build->unsupported);
    else if (runs_python && stack && (stack->count || evaluators == 1))
        add_instant_frames(&state->python, stack, evaluators, walk);
    else if (runs_python)
        add_late_frames(state, shared, walk, is_whole);
    shared->evaluators.count = 0;
}

static void detach(struct fg_runtime_instance *instance)
{
    struct state *state = instance->state;
    fg_cpython_instant_remove(shared_of(instance->context)->instant, instance->process->pid);
    fg_map_free(&state->python.names);
    fg_cpython_late_free(&state->late);
    free(state);
}

#define CHANGED                                                                                    \
    "they had changed before they could be read, so their callers are those seen at other times; "

static const char *explain(const struct fg_runtime_context *context)
{
    const struct shared *shared = context->state;
    if (shared->instant)
        return CHANGED "BPF cannot read them at a tracepoint, or in a process's first milliseconds";
    return shared->instant_error == ENOTSUP
               ? CHANGED "reading them exactly needs Linux 5.17 with BTF"
               : fg_advice_by_user(CHANGED "for exact ones, give fgraph CAP_BPF",
                                   CHANGED "for exact ones, run fgraph with sudo");
}

static void free_shared(struct fg_runtime_context *context)
{
    struct shared *shared = context->state;
    for (size_t i = 0; i < shared->builds.entries.count; i++) {
        struct known_build *known = shared->builds.entries.items[i].value.pointer;
        fg_cpython_build_free(known->build);
        fg_cpython_places_free(&known->places);
        free(known);
    }
    fg_map_free(&shared->builds);
    fg_cpython_instant_free(shared->instant);
    free(shared->evaluators.items);
    free(shared->python_frames.items);
    free(shared->merged.items);
    free(shared);
}

/* All of the interpreter is internal, except the garbage collector, the compiler, the wait for the
 * GIL, and the modules and libraries that some builds link in. */
static bool is_internal(struct fg_text file, struct fg_text name)
{
    static const char *const shown =
        "_start Py_BytesMain Py_Initialize Py_Finalize take_gil gc_collect_main collect. "
        "_PyAST_Compile PyAST_CompileObject _PyPegen_run_parser PyParser_ASTFrom "
        "sre_search sre_ucs scan_once encoder_listencode sqlite3 SSL_ EVP_ inflate deflate BZ2_ "
        "lzma_ ZSTD_ XML_ mpd_ ffi_call";
    if (!fg_text_starts_any(file, "python libpython") || fg_text_find(file, ".cpython-"))
        return fg_text_starts_any(name,
                                  "_PyEval_ PyEval_Eval _PyFunction_ _PyObject_ PyObject_Call");
    return !fg_text_starts_any(name, shown) && !fg_text_is(name, "collect");
}

const struct fg_runtime fg_cpython_runtime = {
    .name = "Python",
    .max_frames = FG_CPYTHON_MAX_FRAMES,
    .detect = detect,
    .attach = attach,
    .step = step,
    .finish = finish,
    .detach = detach,
    .watch = watch,
    .share = share,
    .explain = explain,
    .free = free_shared,
    .is_internal = is_internal,
};
