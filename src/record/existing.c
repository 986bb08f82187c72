#include "record/existing.h"

#include "base/files.h"
#include "record/encoding.h"
#include "record/maps.h"
#include "record/system.h"

#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

static struct fg_buffer *begin_mapping(struct fg_outlet *outlet, uint32_t type, int32_t pid,
                                       uint64_t start, uint64_t end, uint64_t offset)
{
    struct fg_buffer *body =
        fg_outlet_begin(outlet, type, pid < 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);
    fg_put_u32(body, (uint32_t)pid);
    fg_put_u32(body, (uint32_t)FG_MAX(pid, 0));
    fg_put_u64(body, start);
    fg_put_u64(body, end - start);
    fg_put_u64(body, offset);
    return body;
}

static void send_kernel_mapping(struct fg_outlet *outlet, uint64_t start, uint64_t end,
                                uint64_t offset, const char *name)
{
    fg_put_padded(begin_mapping(outlet, PERF_RECORD_MMAP, -1, start, end, offset),
                  fg_text_of(name));
    fg_outlet_end(outlet, &(struct fg_perf_record){0});
}

void fg_send_kernel(struct fg_outlet *outlet)
{
    struct fg_kernel *kernel = &outlet->consumer->dsos.kernel;
    fg_kernel_load(kernel);
    const struct fg_kallsyms *symbols = &kernel->kallsyms;
    uint64_t start = symbols->text_start ? symbols->text_start : symbols->stext;
    send_kernel_mapping(outlet, start, FG_MAX(start, symbols->text_end), start,
                        start == symbols->text_start ? "[kernel.kallsyms]_text"
                                                     : "[kernel.kallsyms]_stext");
    struct fg_text modules = fg_buffer_text(&kernel->modules);
    for (struct fg_loaded_module module; fg_take_loaded_module(&modules, &module);) {
        char *name = fg_format("[%.*s]", FG_PRINTED(module.name));
        if (module.start)
            send_kernel_mapping(outlet, module.start, module.start + module.size, 0, name);
        free(name);
    }
}

static void send_code(struct fg_outlet *outlet, int32_t pid, const struct fg_mapped_code *code)
{
    struct fg_buffer *body =
        begin_mapping(outlet, PERF_RECORD_MMAP2, pid, code->start, code->end, code->offset);
    fg_put_u32(body, (uint32_t)code->major);
    fg_put_u32(body, (uint32_t)code->minor);
    fg_put_u64(body, code->inode);
    fg_put_u64(body, 0); /* its generation */
    fg_put_u32(body, PROT_READ | PROT_EXEC);
    fg_put_u32(body, MAP_PRIVATE);
    fg_put_padded(body, code->path.length && code->path.length < PATH_MAX ? code->path
                                                                          : FG_TEXT("//anon"));
    fg_outlet_end(outlet, &(struct fg_perf_record){0});
}

bool fg_send_process(struct fg_outlet *outlet, int32_t pid)
{
    struct fg_buffer buffer = {0};
    struct fg_ids threads = {0};
    fg_list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        struct fg_text name =
            fg_system_read(&buffer, "/proc/%d/task/%d/comm", pid, threads.items[i]);
        struct fg_buffer *body = fg_outlet_begin(outlet, PERF_RECORD_COMM, 0);
        fg_put_u32(body, (uint32_t)pid);
        fg_put_u32(body, (uint32_t)threads.items[i]);
        fg_put_padded(body, fg_text_before(name, name.data + FG_MIN(name.length, 15)));
        if (name.length)
            fg_outlet_end(outlet, &(struct fg_perf_record){0});
    }
    struct fg_text maps = fg_read_maps(&buffer, pid);
    char *path = fg_format("/proc/%d/maps", pid);
    int file = maps.length ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    bool is_hidden = !maps.length && file < 0 && errno == EACCES;
    for (struct fg_mapped_code code; fg_take_mapped_code(&maps, &code);)
        send_code(outlet, pid, &code);
    fg_close(file);
    free(path);
    free(threads.items);
    fg_buffer_free(&buffer);
    return !is_hidden;
}

int32_t fg_process_of(int32_t tid)
{
    struct fg_buffer status = {0};
    uint64_t pid;
    bool is_known = fg_text_to_decimal(
        fg_system_field(fg_system_read(&status, "/proc/%d/status", tid), "Tgid:"), &pid);
    fg_buffer_free(&status);
    return is_known ? (int32_t)pid : tid;
}
