/* perf_map.c: any JIT compiler that describes its code in a perf map or a jitdump.
 *
 * Its frames unwind by frame pointer, and the symbolizer reads those files. This finds them from
 * inside the process's container, and holds them only as long as the process lives. */
#include "base/files.h"
#include "base/proc.h"
#include "process/mmap.h"
#include "runtime/runtime.h"

struct state {
    struct fg_dso *code;
    struct fg_root *root; /* NULL if the process could not be reached */
};

/* A perf map is named after the pid that the process itself sees. */
static void find_perf_map(struct fg_jit *jit, const struct fg_root *root, int32_t pid)
{
    char *name = fg_format("perf-%d.map", fg_proc_namespace_pid(pid));
    fg_jit_set_map(jit, root->tmp, name);
    free(name);
    /* A second earlier, since files are stamped coarsely. */
    uint64_t start = fg_proc_start_time(pid);
    jit->not_before = start - FG_MIN(start, FG_SECOND);
}

/* A child that has exited already most likely had its parent's root. */
static struct state *new_state(const struct fg_runtime_instance *instance,
                               const struct state *parent)
{
    struct fg_process *process = instance->process;
    struct fg_root *root = fg_roots_get(instance->roots, process->pid);
    struct state *state = FG_NEW(struct state, 1);
    *state = (struct state){.code = fg_dso_ref(process->jit),
                            .root = root || !parent ? root : parent->root};
    if (state->root) {
        state->root->users++;
        find_perf_map(state->code->jit, state->root, process->pid);
    }
    return state;
}

static void attach(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                   const struct fg_runtime_instance *parent)
{
    bool is_new = !instance->state;
    if (is_new)
        instance->state = new_state(instance, parent ? parent->state : NULL);
    struct state *state = instance->state;
    struct fg_jit *jit = state->code->jit;
    bool is_dump = mmap && state->root && fg_mmap_is_jitdump(mmap);
    if (is_dump)
        fg_jit_set_dump(jit, state->root->directory, fg_mmap_path(mmap));
    if (!is_new && !is_dump)
        return;
    fg_jit_pin(jit);
    if (fg_out_of_descriptors())
        state->code->diagnostic = FG_OUT_OF_DESCRIPTORS;
}

static void detach(struct fg_runtime_instance *instance)
{
    struct state *state = instance->state;
    fg_symbolizer_retire_jit(&instance->pipeline->symbolizer, state->code);
    fg_dso_unref(state->code);
    if (state->root)
        state->root->users--;
    free(state);
}

static bool detect(const struct fg_mmap *mmap, const struct fg_dso *dso)
{
    (void)dso;
    return fg_mmap_is_jit(mmap);
}

const struct fg_runtime fg_perf_map_runtime = {
    .name = "perf map",
    .detect = detect,
    .attach = attach,
    .detach = detach,
};
