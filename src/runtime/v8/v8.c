/* v8.c: the JavaScript functions of Node.js, whether interpreted, optimized or inlined. */
#include "runtime/v8/frames.h"
#include "runtime/v8/scripts.h"

/* The collector moves young closures, and then reuses their memory. */
enum { PATIENCE = 4 * FG_MILLISECOND };

struct build {
    struct fg_v8_library library;
    struct fg_v8_layout layout;
    char *unsupported; /* which V8 it is, if its layout is not known; otherwise NULL */
};

enum naming { UNDECIDED, FROM_MEMORY, FROM_PERF_MAP };

struct state {
    struct build *build;
    struct fg_v8 v8;
    enum naming naming;
};

static bool detect(const struct fg_mmap *mmap, const struct fg_dso *dso)
{
    (void)mmap;
    return fg_runtime_is_in(dso, "libnode libv8", "v8dbg_SmiTag");
}

/* The context's state is a map of builds, by DSO index. */
static struct build *get_build(struct fg_runtime_context *context, struct fg_dso *dso)
{
    if (!context->state)
        context->state = FG_NEW(struct fg_map, 1);
    union fg_value *slot = fg_map_at(context->state, dso->index);
    if (slot->pointer)
        return slot->pointer;
    const struct fg_elf_file *file = fg_binary_file(dso->binary);
    struct build *build = slot->pointer = FG_NEW(struct build, 1);
    build->library = (struct fg_v8_library){
        .dso = dso, .has_symbols = fg_elf_section(file, ".symtab", &(GElf_Shdr){0})};
    struct fg_buffer description = {0};
    if (!fg_v8_find_layout(file, &build->layout, &description))
        build->unsupported = fg_text_copy(fg_buffer_text(&description));
    fg_buffer_free(&description);
    return build;
}

static void attach(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                   const struct fg_runtime_instance *parent)
{
    if (instance->state)
        return;
    struct state *state = instance->state = FG_NEW(struct state, 1);
    state->build = parent ? ((const struct state *)parent->state)->build
                          : get_build(instance->context, fg_runtime_dso(instance, mmap));
    state->v8 = (struct fg_v8){
        .instance = instance, .memory = &instance->memory, .at = &state->build->layout};
}

/* V8 opens a perf map before it generates any code. Until then it runs only its builtins. */
static enum fg_step step(struct fg_runtime_instance *instance, const struct fg_raw_frame *frame,
                         struct fg_walk *walk)
{
    struct state *state = instance->state;
    struct build *build = state->build;
    if (state->naming == FROM_PERF_MAP || !fg_v8_owns(&build->library, frame))
        return FG_STEP_NATIVE;
    if (state->naming == UNDECIDED && instance->process->jit) {
        bool has_perf_map = fg_runtime_has_perf_map(instance);
        if (build->unsupported && !has_perf_map)
            fg_runtime_warn(instance, "fgraph reads Node.js 18, 20, 22 and 24, and %s has %s",
                            build->library.dso->path, build->unsupported);
        state->naming = has_perf_map || build->unsupported ? FROM_PERF_MAP : FROM_MEMORY;
    }
    if (state->naming == FROM_PERF_MAP || build->unsupported)
        return FG_STEP_NATIVE;
    instance->has_frames = true;
    return fg_v8_step(&state->v8, &build->library, frame, walk);
}

static void detach(struct fg_runtime_instance *instance)
{
    struct state *state = instance->state;
    fg_v8_forget_scripts(&state->v8);
    fg_map_free(&state->v8.names);
    fg_map_free(&state->v8.streams);
    free(state);
}

static const char *explain(const struct fg_runtime_context *context)
{
    (void)context;
    return "V8's Maglev compiler does not record where it inlined calls, so those count for their "
           "callers; for exact stacks, run node with --no-maglev-inlining";
}

static void free_builds(struct fg_runtime_context *context)
{
    struct fg_map *builds = context->state;
    for (size_t i = 0; i < builds->entries.count; i++) {
        struct build *build = builds->entries.items[i].value.pointer;
        fg_map_free(&build->library.builtins);
        free(build->unsupported);
        free(build);
    }
    fg_map_free(builds);
    free(builds);
}

static bool is_internal(struct fg_text file, struct fg_text name)
{
    (void)file;
    return fg_text_starts_any(name, "Builtins_ v8::internal::Execution:: v8::Function::Call "
                                    "v8::Object::CallAsFunction "
                                    "v8::internal::Builtin_HandleApi "
                                    "v8::internal::FunctionCallbackArguments::Call") ||
           fg_text_starts(name, "v8::internal::(anonymous namespace)::Invoke") ||
           fg_text_starts(name, "v8::internal::(anonymous namespace)::HandleApiCall");
}

const struct fg_runtime fg_v8_runtime = {
    .name = "JavaScript",
    .patience = PATIENCE,
    .detect = detect,
    .attach = attach,
    .step = step,
    .detach = detach,
    .explain = explain,
    .free = free_builds,
    .is_internal = is_internal,
};
