#include "collapse/perf/tasks.h"

#include "collapse/perf/mappings.h"
#include "collapse/symbol/live.h"

#include <stdio.h>

enum { KSYMBOL_UNREGISTERED = 1 };

void fg_tasks_free(struct fg_tasks *tasks)
{
    for (size_t i = 0; i < tasks->threads.entries.count; i++)
        free(tasks->threads.entries.items[i].value.pointer);
    for (size_t i = 0; i < tasks->spaces.entries.count; i++) {
        struct fg_space *space = tasks->spaces.entries.items[i].value.pointer;
        free(space->items);
        free(space);
    }
    fg_map_free(&tasks->threads);
    fg_map_free(&tasks->spaces);
    free(tasks->kernel.items);
}

/* As perf names them. */
static void forget_name(struct fg_thread *thread, int32_t tid)
{
    int length = tid ? snprintf(thread->comm, sizeof thread->comm, ":%d", tid)
                     : snprintf(thread->comm, sizeof thread->comm, "swapper");
    thread->comm_length = (uint8_t)length;
    thread->is_named = !tid;
}

struct fg_thread *fg_tasks_thread(struct fg_tasks *tasks, int32_t tid)
{
    union fg_value *thread = fg_map_at(&tasks->threads, (uint32_t)tid);
    if (!thread->pointer)
        forget_name(thread->pointer = FG_NEW(struct fg_thread, 1), tid);
    return thread->pointer;
}

struct fg_space *fg_tasks_space(struct fg_tasks *tasks, int32_t pid)
{
    union fg_value *space = fg_map_at(&tasks->spaces, (uint32_t)pid);
    if (!space->pointer)
        space->pointer = FG_NEW(struct fg_space, 1);
    return space->pointer;
}

static struct fg_space *to_change(struct fg_tasks *tasks, struct fg_space *space)
{
    space->version = ++tasks->last_version;
    return space;
}

static void take_comm(struct fg_tasks *tasks, const struct fg_perf_record *record)
{
    struct fg_cursor body = record->body;
    int32_t pid = (int32_t)fg_cursor_u32(&body), tid = (int32_t)fg_cursor_u32(&body);
    struct fg_text comm = fg_cursor_string(&body);
    struct fg_thread *thread = fg_tasks_thread(tasks, tid);
    *thread = (struct fg_thread){
        .comm_length = (uint8_t)FG_MIN(comm.length, sizeof thread->comm - 1), .is_named = true};
    memcpy(thread->comm, comm.data, thread->comm_length);
    if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
        to_change(tasks, fg_tasks_space(tasks, pid))->count = 0;
}

/* The child may put code of its own in what it inherits. */
static void inherit_space(struct fg_tasks *tasks, int32_t pid, int32_t parent_pid)
{
    struct fg_space *space = to_change(tasks, fg_tasks_space(tasks, pid));
    fg_space_copy(space, fg_tasks_space(tasks, parent_pid));
    struct fg_dso *own = NULL;
    for (size_t i = 0; i < space->count; i++) {
        struct fg_mapping *mapping = &space->items[i];
        if (mapping->dso->kind != FG_DSO_JIT)
            continue;
        if (!own) {
            fg_dso_inherit(own = fg_dsos_jit_of(tasks->dsos, pid), mapping->dso);
            if (tasks->dsos->is_live)
                fg_live_identify(own, pid);
        }
        mapping->dso = own;
    }
}

/* A task is forgotten only when its id is used again, since samples may trail its exit. */
static void take_fork(struct fg_tasks *tasks, const struct fg_perf_record *record)
{
    struct fg_cursor body = record->body;
    int32_t pid = (int32_t)fg_cursor_u32(&body), parent_pid = (int32_t)fg_cursor_u32(&body);
    int32_t tid = (int32_t)fg_cursor_u32(&body), parent_tid = (int32_t)fg_cursor_u32(&body);
    struct fg_thread *thread = fg_tasks_thread(tasks, tid);
    *thread = *fg_tasks_thread(tasks, parent_tid);
    if (!thread->is_named)
        forget_name(thread, tid);
    if (pid != parent_pid && pid == tid && !(record->misc & PERF_RECORD_MISC_FORK_EXEC))
        inherit_space(tasks, pid, parent_pid);
}

static void take_kernel_symbol(struct fg_tasks *tasks, const struct fg_perf_record *record)
{
    struct fg_cursor body = record->body;
    uint64_t start = fg_cursor_u64(&body), length = fg_cursor_u32(&body);
    fg_cursor_u16(&body);
    if (fg_cursor_u16(&body) & KSYMBOL_UNREGISTERED || body.overrun)
        return;
    struct fg_dso *function =
        fg_dsos_get(tasks->dsos, FG_DSO_KERNEL_FUNCTION, fg_cursor_string(&body), NULL);
    fg_space_map(to_change(tasks, &tasks->kernel),
                 (struct fg_mapping){start, start + length, start, function});
}

void fg_tasks_take(struct fg_tasks *tasks, const struct fg_perf_record *record)
{
    struct fg_perf_mapping mapped;
    if (record->type == PERF_RECORD_COMM)
        take_comm(tasks, record);
    else if (record->type == PERF_RECORD_FORK)
        take_fork(tasks, record);
    else if (record->type == PERF_RECORD_KSYMBOL)
        take_kernel_symbol(tasks, record);
    else if (fg_perf_mapping_parse(&mapped, tasks->dsos, record))
        fg_space_map(
            to_change(tasks, mapped.in_kernel ? &tasks->kernel : fg_tasks_space(tasks, mapped.pid)),
            mapped.mapping);
}

void fg_tasks_anticipate(struct fg_tasks *tasks, const struct fg_perf_record *record)
{
    struct fg_perf_mapping mapped;
    if (fg_perf_mapping_parse(&mapped, tasks->dsos, record) && !mapped.in_kernel)
        fg_live_secure(tasks->dsos, mapped.pid, &mapped.mapping);
}
