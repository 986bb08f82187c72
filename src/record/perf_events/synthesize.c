#include "record/perf_events/synthesize.h"

#include "base/files.h"
#include "base/proc.h"

#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

/* These events have a time of 0, as perf's do. */
static void emit_mmap(struct fg_pipeline *pipeline, int32_t pid, struct fg_mmap mmap)
{
    fg_pipeline_emit(pipeline, &(struct fg_event){.kind = FG_EVENT_MMAP,
                                                  .fields = FG_HAS_PID | FG_HAS_TID,
                                                  .pid = pid,
                                                  .tid = FG_MAX(pid, 0),
                                                  .mmap = mmap});
}

void fg_synthesize_kernel(struct fg_pipeline *pipeline)
{
    struct fg_kernel *kernel = &pipeline->dsos.kernel;
    fg_kernel_load(kernel);
    const struct fg_kallsyms *symbols = &kernel->kallsyms;
    uint64_t start = symbols->text_start ? symbols->text_start : symbols->stext;
    const char *path =
        start == symbols->text_start ? "[kernel.kallsyms]_text" : "[kernel.kallsyms]_stext";
    emit_mmap(pipeline, -1,
              (struct fg_mmap){.start = start,
                               .length = FG_MAX(start, symbols->text_end) - start,
                               .offset = start,
                               .path = fg_text_of(path),
                               .in_kernel = true});
    struct fg_text modules = fg_buffer_text(&kernel->modules);
    for (struct fg_loaded_module module; fg_take_loaded_module(&modules, &module);) {
        char *name = fg_format("[%.*s]", FG_PRINTED(module.name));
        if (module.start)
            emit_mmap(pipeline, -1,
                      (struct fg_mmap){.start = module.start,
                                       .length = module.size,
                                       .path = fg_text_of(name),
                                       .in_kernel = true});
        free(name);
    }
}

static void emit_comms(struct fg_pipeline *pipeline, int32_t pid, struct fg_buffer *buffer)
{
    struct fg_ids threads = {0};
    fg_list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        struct fg_text comm = fg_proc_read(buffer, "/proc/%d/task/%d/comm", pid, threads.items[i]);
        comm.length = FG_MIN(comm.length, FG_MAX_COMM_LENGTH);
        if (comm.length)
            fg_pipeline_emit(pipeline, &(struct fg_event){.kind = FG_EVENT_COMM,
                                                          .fields = FG_HAS_PID | FG_HAS_TID,
                                                          .comm = comm,
                                                          .pid = pid,
                                                          .tid = threads.items[i]});
    }
    free(threads.items);
}

static bool are_maps_unreadable(int32_t pid)
{
    char *path = fg_format("/proc/%d/maps", pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_denied = file < 0 && errno == EACCES;
    fg_close(file);
    free(path);
    return is_denied;
}

void fg_synthesize_process(struct fg_pipeline *pipeline, int32_t pid)
{
    struct fg_buffer buffer = {0};
    emit_comms(pipeline, pid, &buffer);
    struct fg_text maps = fg_proc_read_maps(&buffer, pid);
    struct fg_process *process = fg_processes_find(&pipeline->processes, pid);
    if (process && !maps.length)
        process->has_unreadable_maps = are_maps_unreadable(pid);
    for (struct fg_proc_mapping mapping; fg_proc_next_mapping(&maps, &mapping);) {
        bool has_path = mapping.path.length && mapping.path.length < PATH_MAX;
        emit_mmap(
            pipeline, pid,
            (struct fg_mmap){
                .start = mapping.start,
                .length = mapping.end - mapping.start,
                .offset = mapping.offset,
                .path = has_path ? mapping.path : FG_TEXT("//anon"),
                .identity = {.device = mapping.major << 32 | mapping.minor, .inode = mapping.inode},
                .protection = PROT_READ | PROT_EXEC,
                .flags = MAP_PRIVATE,
            });
    }
    fg_buffer_free(&buffer);
}
