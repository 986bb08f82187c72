#include "process/processes.h"

#include "base/files.h"
#include "process/mmap.h"
#include "symbol/advice.h"
#include "symbol/jit.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

void fg_processes_init(struct fg_processes *processes, struct fg_dsos *dsos)
{
    *processes = (struct fg_processes){.dsos = dsos};
    TAILQ_INIT(&processes->exited);
}

static void drop_mappings(struct fg_process *process)
{
    fg_address_space_clear(&process->space);
    fg_dso_unref(process->jit);
    process->jit = NULL;
    process->jit_advice = NULL;
    process->program = NULL;
    process->awaits_program = false;
}

void fg_processes_free(struct fg_processes *processes)
{
    for (size_t i = 0; i < processes->threads.entries.count; i++)
        free(processes->threads.entries.items[i].value.pointer);
    for (size_t i = 0; i < processes->processes.entries.count; i++) {
        struct fg_process *process = processes->processes.entries.items[i].value.pointer;
        drop_mappings(process);
        free(process);
    }
    fg_map_free(&processes->threads);
    fg_map_free(&processes->processes);
    fg_address_space_clear(&processes->kernel);
}

struct fg_process *fg_processes_find(const struct fg_processes *processes, int32_t pid)
{
    const union fg_value *process = fg_map_find(&processes->processes, (uint32_t)pid);
    return process ? process->pointer : NULL;
}

static struct fg_process *get_process(struct fg_processes *processes, int32_t pid)
{
    union fg_value *slot = fg_map_at(&processes->processes, (uint32_t)pid);
    if (!slot->pointer) {
        struct fg_process *process = slot->pointer = FG_NEW(struct fg_process, 1);
        process->pid = pid;
    }
    return slot->pointer;
}

static void set_comm(struct fg_thread *thread, struct fg_text comm)
{
    thread->comm_length = (uint8_t)FG_MIN(comm.length, sizeof thread->comm - 1);
    memmove(thread->comm, comm.data, thread->comm_length);
    thread->is_named = true;
}

/* A thread whose name is unknown gets the one that perf gives it. */
static void reset_comm(struct fg_thread *thread)
{
    int length = thread->tid ? snprintf(thread->comm, sizeof thread->comm, ":%d", thread->tid)
                             : snprintf(thread->comm, sizeof thread->comm, "swapper");
    thread->comm_length = (uint8_t)length;
    thread->is_named = !thread->tid;
}

static void leave_process(struct fg_thread *thread)
{
    if (!thread->process)
        return;
    thread->process->running_threads -= !thread->has_exited;
    LIST_REMOVE(thread, siblings);
    thread->process = NULL;
}

/* Returns the event's thread, and sets the event's process. */
static struct fg_thread *get_thread(struct fg_processes *processes, struct fg_event *event)
{
    union fg_value *slot = fg_map_at(&processes->threads, (uint32_t)event->tid);
    struct fg_thread *thread = slot->pointer;
    if (!thread) {
        thread = slot->pointer = FG_NEW(struct fg_thread, 1);
        thread->tid = event->tid;
        reset_comm(thread);
    }
    bool is_member = thread->process && thread->process->pid == event->pid;
    event->process = is_member ? thread->process : get_process(processes, event->pid);
    if (!is_member && event->pid > 0 && event->tid > 0) {
        leave_process(thread);
        thread->process = event->process;
        thread->process->running_threads += !thread->has_exited;
        LIST_INSERT_HEAD(&thread->process->threads, thread, siblings);
    }
    return thread;
}

/* Marking an exited thread as exited again puts off its reaping. */
static void set_exited(struct fg_processes *processes, struct fg_thread *thread, bool has_exited,
                       uint64_t time)
{
    if (thread->has_exited)
        TAILQ_REMOVE(&processes->exited, thread, exited);
    if (has_exited)
        TAILQ_INSERT_TAIL(&processes->exited, thread, exited);
    if (thread->process) {
        thread->process->running_threads += thread->has_exited;
        thread->process->running_threads -= has_exited;
    }
    thread->has_exited = has_exited;
    thread->last_time = time;
}

/* The child gets JIT code of its own, since it may put other code in what it inherits. */
static void inherit_mappings(struct fg_processes *processes, struct fg_process *child,
                             const struct fg_process *parent)
{
    drop_mappings(child);
    child->has_unreadable_maps = parent && parent->has_unreadable_maps;
    if (!parent)
        return;
    fg_address_space_copy(&child->space, &parent->space);
    child->program = parent->program;
    child->jit_advice = parent->jit_advice;
    if (parent->jit) {
        child->jit = fg_dso_new_jit(processes->dsos, child->pid, parent->jit);
        child->jit->advice = child->jit_advice;
    }
}

/* The ids may have belonged to an earlier thread, which this replaces. */
static void apply_fork(struct fg_processes *processes, struct fg_thread *thread,
                       const struct fg_event *event)
{
    const union fg_value *slot = fg_map_find(&processes->threads, (uint32_t)event->peer_tid);
    const struct fg_thread *parent = slot ? slot->pointer : NULL;
    if (parent && parent->is_named)
        set_comm(thread, (struct fg_text){parent->comm, parent->comm_length});
    else
        reset_comm(thread);
    set_exited(processes, thread, false, event->time);
    if (fg_event_starts_process(event))
        inherit_mappings(processes, event->process, fg_processes_find(processes, event->peer_pid));
}

/* The thread that calls exec takes the leader's tid, and all the others are gone. */
static void apply_exec(struct fg_processes *processes, struct fg_thread *thread,
                       const struct fg_event *event)
{
    struct fg_thread *other;
    LIST_FOREACH(other, &event->process->threads, siblings)
    {
        if (other != thread && !other->has_exited)
            set_exited(processes, other, true, event->time);
    }
    set_exited(processes, thread, false, event->time);
    drop_mappings(event->process);
    event->process->has_unreadable_maps = false;
    event->process->awaits_program = true;
}

/* A program is never unloaded, so anonymous code in its place is its own text, moved there. */
static bool keep_program_text(struct fg_mmap *mmap, const struct fg_process *process)
{
    if (!process->program || !fg_mmap_is_anonymous(mmap))
        return false;
    const struct fg_mapping *first = fg_address_space_search(&process->space, mmap->start);
    const struct fg_mapping *last =
        fg_address_space_search(&process->space, mmap->start + mmap->length - 1);
    if (!first || !last || first->dso != process->program || last->dso != process->program)
        return false;
    mmap->offset = mmap->start - first->bias;
    mmap->path = fg_text_of(process->program->path);
    mmap->identity = process->program->identity;
    return true;
}

/* perf records the archive that a library was mapped from. Its members never start at offset 0. */
static void enter_recorded_archive(struct fg_mmap *mmap, struct fg_dsos *dsos)
{
    struct fg_dso *dso = fg_mmap_resolve(mmap, dsos).dso;
    if (!dso || dso->kind != FG_DSO_FILE || dso->is_no_archive || !mmap->offset ||
        mmap->identity.id.length)
        return;
    int descriptor = fg_open_regular(dsos->symfs, dso->path);
    dso->is_no_archive = !fg_mmap_enter_archive(mmap, dsos, descriptor);
    fg_close(descriptor);
}

static void correct_mmap(struct fg_processes *processes, struct fg_event *event)
{
    struct fg_process *process = event->process;
    if (keep_program_text(&event->mmap, process))
        return;
    const struct fg_mapping *old = fg_address_space_search(&process->space, event->mmap.start);
    if (processes->backing)
        fg_backing_correct(processes->backing, event, old && old->dso);
    else if (!processes->dsos->is_own)
        enter_recorded_archive(&event->mmap, processes->dsos);
}

static void apply_user_mmap(struct fg_process *process, const struct fg_mmap *mmap,
                            struct fg_dsos *dsos)
{
    struct fg_mapping mapping = fg_mmap_resolve(mmap, dsos);
    fg_address_space_map(&process->space, mapping);
    if (process->awaits_program && mapping.dso && mapping.dso->kind == FG_DSO_FILE) {
        process->program = mapping.dso;
        process->awaits_program = false;
    }
    if (!process->jit_advice)
        process->jit_advice = fg_jit_advice(fg_mmap_path(mmap));
    if (!process->jit && fg_mmap_is_jit(mmap))
        process->jit = fg_dso_new_jit(dsos, process->pid, NULL);
    if (process->jit)
        process->jit->advice = process->jit_advice;
    if (fg_mmap_is_jitdump(mmap) && !dsos->is_live && process->jit)
        fg_jit_set_dump(process->jit->jit, dsos->symfs, fg_mmap_path(mmap));
}

static void apply_mmap(struct fg_processes *processes, struct fg_event *event)
{
    if (event->mmap.in_kernel) {
        fg_address_space_map(&processes->kernel, fg_mmap_resolve(&event->mmap, processes->dsos));
        return;
    }
    correct_mmap(processes, event);
    apply_user_mmap(event->process, &event->mmap, processes->dsos);
}

static void apply_ksymbol(struct fg_processes *processes, const struct fg_mmap *function)
{
    struct fg_dso *dso = fg_dsos_get(processes->dsos, FG_DSO_KSYMBOL, function->path, NULL);
    fg_address_space_map(&processes->kernel,
                         (struct fg_mapping){.start = function->start,
                                             .end = function->start + function->length,
                                             .bias = function->start,
                                             .dso = dso});
}

void fg_processes_update(struct fg_processes *processes, struct fg_event *event)
{
    struct fg_thread *thread = get_thread(processes, event);
    if (event->kind == FG_EVENT_EXIT || thread->has_exited)
        set_exited(processes, thread, true, event->time);
    if (event->kind == FG_EVENT_COMM || event->kind == FG_EVENT_EXEC)
        set_comm(thread, event->comm);
    if (event->kind == FG_EVENT_FORK)
        apply_fork(processes, thread, event);
    else if (event->kind == FG_EVENT_EXEC)
        apply_exec(processes, thread, event);
    else if (event->kind == FG_EVENT_MMAP)
        apply_mmap(processes, event);
    else if (event->kind == FG_EVENT_KSYMBOL)
        apply_ksymbol(processes, &event->mmap);
    event->comm = (struct fg_text){thread->comm, thread->comm_length};
    event->fields |= FG_HAS_COMM;
    event->ends_process = event->kind == FG_EVENT_EXIT && !event->process->running_threads;
}

bool fg_processes_reap(struct fg_processes *processes, uint64_t now, struct fg_event *event)
{
    struct fg_thread *thread = TAILQ_FIRST(&processes->exited);
    if (!thread || now < FG_REAP_DELAY || thread->last_time > now - FG_REAP_DELAY)
        return false;
    struct fg_process *process = thread->process;
    *event = (struct fg_event){.kind = FG_EVENT_REAP,
                               .fields = FG_HAS_TID,
                               .pid = process ? process->pid : -1,
                               .tid = thread->tid};
    TAILQ_REMOVE(&processes->exited, thread, exited);
    leave_process(thread);
    free(fg_map_remove(&processes->threads, (uint32_t)event->tid).pointer);
    if (process && LIST_EMPTY(&process->threads)) {
        drop_mappings(process);
        free(fg_map_remove(&processes->processes, (uint32_t)event->pid).pointer);
    }
    return true;
}

void fg_processes_list_gone(const struct fg_processes *processes, struct fg_ids *tids)
{
    for (size_t i = 0; i < processes->threads.entries.count; i++) {
        const struct fg_thread *thread = processes->threads.entries.items[i].value.pointer;
        if (thread->process && !thread->has_exited &&
            tgkill(thread->process->pid, thread->tid, 0) != 0 && errno == ESRCH)
            fg_vector_push(tids, thread->tid);
    }
}

bool fg_processes_make_exit(const struct fg_processes *processes, int32_t tid, uint64_t time,
                            struct fg_event *event)
{
    const union fg_value *slot = fg_map_find(&processes->threads, (uint32_t)tid);
    const struct fg_thread *thread = slot ? slot->pointer : NULL;
    if (!thread || !thread->process || thread->has_exited)
        return false;
    *event = (struct fg_event){.kind = FG_EVENT_EXIT,
                               .fields = FG_HAS_PID | FG_HAS_TID | FG_HAS_TIME,
                               .pid = thread->process->pid,
                               .tid = tid,
                               .time = time};
    return true;
}

static struct fg_raw_frame locate_for_walker(void *process, uint64_t address)
{
    return fg_process_locate(process, address);
}

unsigned fg_process_unwind(struct fg_process *process, struct fg_unwinder *unwinder,
                           const struct fg_thread_state *state, struct fg_raw_frames *frames)
{
    struct fg_unwind_target target = {.locate = locate_for_walker,
                                      .context = process,
                                      .pid = process->pid,
                                      .stepper = process->stepper};
    return fg_unwind(unwinder, &target, state, frames);
}
