#include "process/description.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

static void describe_mappings(const struct fg_address_space *space, int32_t pid,
                              struct fg_sink *sink)
{
    for (const struct fg_mapping *mapping = fg_address_space_next(space, 0); mapping;
         mapping = fg_address_space_next(space, mapping->end)) {
        const struct fg_dso *dso = mapping->dso;
        bool is_function = dso && dso->kind == FG_DSO_KSYMBOL;
        sink->ops->take(
            sink,
            &(struct fg_event){
                .kind = is_function ? FG_EVENT_KSYMBOL : FG_EVENT_MMAP,
                .fields = FG_HAS_PID | FG_HAS_TID,
                .pid = pid,
                .tid = pid,
                .mmap = {.start = mapping->start,
                         .length = mapping->end - mapping->start,
                         .offset = mapping->start - mapping->bias,
                         .path = fg_text_of(dso ? dso->path : "//anon"),
                         .identity = dso ? dso->identity : (struct fg_file_identity){.inode = 0},
                         .protection = PROT_READ | PROT_EXEC,
                         .flags = is_function ? PERF_RECORD_KSYMBOL_TYPE_BPF : MAP_PRIVATE}});
    }
}

void fg_processes_describe(const struct fg_processes *processes, struct fg_sink *sink)
{
    for (size_t i = 0; i < processes->threads.entries.count; i++) {
        const struct fg_thread *thread = processes->threads.entries.items[i].value.pointer;
        if (thread->is_named)
            sink->ops->take(sink, &(struct fg_event){.kind = FG_EVENT_COMM,
                                                     .fields = FG_HAS_PID | FG_HAS_TID,
                                                     .comm = {thread->comm, thread->comm_length},
                                                     .pid = thread->process ? thread->process->pid
                                                                            : thread->tid,
                                                     .tid = thread->tid});
    }
    for (size_t i = 0; i < processes->processes.entries.count; i++) {
        const struct fg_process *process = processes->processes.entries.items[i].value.pointer;
        describe_mappings(&process->space, process->pid, sink);
    }
    describe_mappings(&processes->kernel, 0, sink);
}
