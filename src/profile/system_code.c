#include "profile/system_code.h"

#include "profile/v8.h"

static bool is_any(struct fg_text name, const char *words)
{
    for (struct fg_text rest = fg_text_of(words); rest.length;) {
        if (fg_text_equal(name, fg_text_take_until(&rest, ' ')))
            return true;
    }
    return false;
}

static bool is_allocator(struct fg_text name, struct fg_text file)
{
    return fg_text_starts_any(file, "libjemalloc libtcmalloc libmimalloc fgraph-heap") ||
           fg_text_starts(name, "operator new") ||
           fg_text_starts_any(name, "je_ _rjem_ tcmalloc::") ||
           is_any(name, "malloc calloc realloc reallocarray memalign aligned_alloc posix_memalign "
                        "mmap mmap64 __mmap __mmap64");
}

bool fg_is_allocator(const struct fg_frames *frames, fg_frame_id id)
{
    struct fg_text name = fg_frames_name(frames, id);
    fg_text_drop_prefix(&name, "__GI_");
    fg_text_drop_prefix(&name, "__libc_");
    return is_allocator(name, fg_text_basename(fg_frames_module(frames, id)));
}

/* These names are for what is linked into the program. */
static bool is_library(struct fg_text name, struct fg_text file)
{
    return fg_text_starts_any(file,
                              "libc.so libc-2. libpthread ld- libstdc++ libc++ libgcc_s [vdso]") ||
           fg_text_starts_any(name, "__libc_ __GI_ pthread_ __pthread_ std:: "
                                    "<std:: __gnu_cxx:: __gthread_ alloc:: <alloc:: __rust_ __rdl_ "
                                    "__rustc:: runtime. syscall. sync. internal/ time.Sleep") ||
           is_allocator(name, file);
}

/* The next two are for input without modules, such as bcc's. */
static bool has_kernel_name(struct fg_text name)
{
    return fg_text_starts_any(name, "finish_task_switch schedule_timeout schedule_hrtimeout "
                                    "__wake_up __x64_sys_ __arm64_sys_") ||
           is_any(name, "schedule __schedule io_schedule try_to_wake_up ttwu_do_activate "
                        "default_wake_function autoremove_wake_function wake_up_q");
}

static bool has_libc_name(struct fg_text name)
{
    if (fg_text_ends(name, "__") || fg_text_ends(name, ")")) /* as Python's __init__ does */
        return false;
    return fg_text_starts_any(name, "__ lll_ futex_ _IO_ epoll_ sem_") ||
           fg_text_is(name, "[Missed User Stack]") || fg_text_is(name, "[Missed Kernel Stack]") ||
           is_any(name, "- -- read write readv writev pread pwrite pread64 pwrite64 open open64 "
                        "openat close fsync fdatasync recv recvfrom recvmsg send sendto sendmsg "
                        "accept accept4 connect poll ppoll select pselect sleep usleep nanosleep "
                        "clock_nanosleep pause wait4 waitpid waitid flock syscall");
}

static bool has_extension(struct fg_text file, const char *extensions)
{
    const char *dot = fg_text_last(file, '.');
    return dot && is_any(fg_text_from(file, dot), extensions);
}

bool fg_is_javascript(struct fg_text module)
{
    return fg_text_starts(module, "node:") || has_extension(module, ".js .mjs .cjs");
}

/* A waker's frame has lost its kind, but a runtime's frames have a source file as their module. */
static bool is_source_file(struct fg_text file)
{
    return has_extension(file, ".py .java") || fg_is_javascript(file);
}

enum fg_role fg_role_of(const struct fg_frames *frames, fg_frame_id id)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    struct fg_text name = fg_frames_name(frames, id);
    struct fg_text file = fg_text_basename(fg_frames_module(frames, id));
    bool is_kernel = frame.kind == FG_KIND_KERNEL || fg_text_starts_any(file, "[kernel vmlinux") ||
                     (frame.kind == FG_KIND_WAKER && fg_text_find(file, ".ko"));
    if ((is_kernel || !file.length) &&
        fg_text_starts_any(name, "entry_SYSCALL do_syscall_64 system_call_fastpath asm_exc_ "
                                 "asm_sysvec_ asm_common_interrupt el0_ el0t_ ret_from_fork"))
        return FG_ROLE_KERNEL_ENTRY;
    if (is_kernel)
        return FG_ROLE_KERNEL;
    if (frame.flags & FG_FRAME_INTERNAL || fg_v8_is_builtin(name))
        return FG_ROLE_LIBRARY;
    if (frame.kind == FG_KIND_JIT || (frame.kind == FG_KIND_WAKER && is_source_file(file)))
        return FG_ROLE_LANGUAGE;
    if (!file.length && has_kernel_name(name))
        return FG_ROLE_KERNEL;
    return is_library(name, file) || (!file.length && has_libc_name(name)) ? FG_ROLE_LIBRARY
                                                                           : FG_ROLE_PROGRAM;
}
