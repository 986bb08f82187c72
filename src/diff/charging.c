#include "diff/charging.h"

#include "profile/rewrite.h"

static bool starts_with_any(struct fg_text text, const char *const *prefixes)
{
    while (*prefixes && !fg_text_starts(text, *prefixes))
        prefixes++;
    return *prefixes;
}

/* Names are for what is linked into the program, and for input without modules. */
static bool is_system_code(const struct fg_frames *frames, fg_frame_id id)
{
    static const char *const modules[] = {"libc.so",     "libc-2.",     "libpthread",  "ld-",
                                          "libstdc++",   "libc++",      "libgcc_s",    "[vdso]",
                                          "libjemalloc", "libtcmalloc", "libmimalloc", NULL};
    static const char *const prefixes[] = {"operator new", "__libc_",  "__GI_",       "pthread_",
                                           "je_",          "std::",    "__gnu_cxx::", "alloc::",
                                           "__rust_",      "runtime.", "syscall.",    NULL};
    static const char *const names[] = {"malloc",        "calloc",   "realloc",
                                        "reallocarray",  "memalign", "aligned_alloc",
                                        "posix_memalign"};
    enum fg_kind kind = fg_frames_get(frames, id).kind;
    struct fg_text name = fg_frames_name(frames, id);
    bool is_named = starts_with_any(name, prefixes);
    for (size_t i = 0; i < FG_COUNT(names); i++)
        is_named |= fg_text_is(name, names[i]);
    return kind == FG_KIND_KERNEL || kind == FG_KIND_STATE || is_named ||
           starts_with_any(fg_text_basename(fg_frames_module(frames, id)), modules);
}

static fg_frame_id with_charge(struct fg_frames *frames, fg_frame_id id, bool is_charged)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    frame.flags =
        (uint8_t)((frame.flags & ~FG_FRAME_CHARGED) | (is_charged ? FG_FRAME_CHARGED : 0));
    return fg_frames_intern(frames, frame);
}

static bool enters_kernel(const struct fg_profile *profile, struct fg_stack stack)
{
    fg_frame_id caller = fg_stacks_get(&profile->stacks, stack.parent).frame;
    struct fg_frame outer = fg_frames_get(&profile->frames, caller);
    return fg_frames_get(&profile->frames, stack.frame).kind == FG_KIND_KERNEL &&
           caller != FG_ROOT_FRAME && fg_frame_is_function(outer) && outer.kind != FG_KIND_KERNEL;
}

/* A frame of system code is charged in the stacks that end in such code, and not in those that it
 * calls back from. So each stack has two images. */
struct image {
    fg_stack_id plain;
    fg_stack_id charged; /* or FG_NO_STACK if there is no function to charge */
};

void fg_profile_charge_to_program(struct fg_profile *comparison)
{
    if (!fg_profile_has_sizes(comparison))
        return;
    struct fg_frames *frames = &comparison->frames;
    size_t count = fg_profile_stack_count(comparison);
    bool *is_system = FG_NEW(bool, frames->rows.count);
    for (fg_frame_id id = 1; id < frames->rows.count; id++)
        is_system[id] = is_system_code(frames, id);
    struct image *images = FG_NEW(struct image, count);
    fg_stack_id *targets = FG_NEW(fg_stack_id, count);
    struct fg_stacks stacks;
    fg_stacks_init(&stacks);
    images[FG_ROOT_STACK].charged = FG_NO_STACK;
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&comparison->stacks, id);
        struct image parent = images[stack.parent], *own = &images[id];
        fg_frame_id plain = with_charge(frames, stack.frame, false);
        own->plain = fg_stacks_child(&stacks, parent.plain, plain);
        own->charged = FG_NO_STACK;
        /* A library's own thread has no function of the program. It is charged where it enters the
         * kernel. */
        if (parent.charged == FG_NO_STACK && enters_kernel(comparison, stack))
            parent.charged = parent.plain;
        if (!is_system[stack.frame] && fg_frame_is_function(fg_frames_get(frames, plain)))
            own->charged = own->plain;
        else if (is_system[stack.frame] && parent.charged != FG_NO_STACK)
            own->charged =
                fg_stacks_child(&stacks, parent.charged, with_charge(frames, stack.frame, true));
        bool has_size = comparison->unit == FG_UNIT_BYTES || fg_profile_is_wait(comparison, id);
        targets[id] = has_size && own->charged != FG_NO_STACK ? own->charged : own->plain;
    }
    fg_profile_replace_stacks(comparison, &stacks, targets);
    free(targets);
    free(images);
    free(is_system);
}
