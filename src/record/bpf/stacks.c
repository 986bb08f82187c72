#include "record/bpf/stacks.h"

#include "record/bpf/timed.h"

void fg_undo_diversions(const struct fg_perf_record *record, const struct fg_report *report,
                        const struct fg_arch *arch)
{
    uint64_t top, size = fg_cursor_left(&record->stack);
    if (size < 8 || !fg_perf_record_register(record, arch->perf_numbers[arch->stack_pointer], &top))
        return;
    for (size_t i = 0; i < FG_COUNT(report->diversions); i++) {
        const struct fg_diversion *diversion = &report->diversions[i];
        if (diversion->slot - top <= size - 8)
            memcpy((char *)record->stack.at + (diversion->slot - top), &diversion->address, 8);
    }
}

void fg_add_kernel_frames(struct fg_raw_frames *frames, struct fg_pipeline *pipeline,
                          const struct fg_wait_report *wait)
{
    for (size_t i = 0; i < FG_COUNT(wait->kernel_frames) && wait->kernel_frames[i]; i++)
        fg_vector_push(frames, fg_kernel_locate(&pipeline->processes, wait->kernel_frames[i] - 1));
}

static bool is_kernel(const struct fg_raw_stack *stack, size_t index)
{
    return index < stack->count && stack->frames[index].kind == FG_RAW_KERNEL;
}

/* The tracer's own frames are on top, up to the tracepoint. */
static size_t count_own_frames(const struct fg_raw_stack *stack, struct fg_kernel *kernel)
{
    size_t count = 0;
    for (; is_kernel(stack, count); count++) {
        const char *name = fg_kernel_name(kernel, stack->frames[count].address);
        if (name && !fg_text_starts_any(fg_text_of(name), "bpf_ __bpf_ __traceiter_"))
            break;
    }
    return count;
}

static size_t count_kernel_frames(const struct fg_raw_stack *stack)
{
    size_t count = 0;
    while (is_kernel(stack, count))
        count++;
    return count;
}

/* A few system calls are defined under a newer name than their number's. */
static void add_syscall(struct fg_raw_frames *frames, struct fg_pipeline *pipeline, uint64_t number)
{
    static const char *const spellings[][2] = {{"new", ""}, {"", "64"}, {"", ""}};
    uint64_t address = 0;
    for (size_t i = 0; !address && fg_syscall_name(number) && i < FG_COUNT(spellings); i++) {
        char *name = fg_format("__x64_sys_%s%s%s", spellings[i][0], fg_syscall_name(number),
                               spellings[i][1]);
        address = fg_kernel_address(&pipeline->dsos.kernel, fg_text_of(name));
        free(name);
    }
    if (address)
        fg_vector_push(frames, fg_kernel_locate(&pipeline->processes, address));
}

/* A return instruction may be in another function, which the timed one jumped to. After a return
 * probe the leaf is the caller, at its return address. */
static size_t add_function(struct fg_raw_frames *frames, const struct fg_event *sampled,
                           const struct fg_report *report)
{
    const struct fg_raw_stack *stack = &sampled->stack;
    size_t leaf = count_kernel_frames(stack);
    fg_vector_push(frames, fg_process_locate(sampled->process, report->key));
    if (leaf == stack->count || stack->frames[leaf].kind != FG_RAW_USER)
        return leaf;
    if (report->flags & FG_REPORT_RETURNED)
        fg_vector_push(frames,
                       fg_process_locate(sampled->process, stack->frames[leaf].address - 1));
    return leaf + 1;
}

void fg_shape_stack(struct fg_raw_frames *frames, struct fg_pipeline *pipeline,
                    const struct fg_event *sampled, const struct fg_wait_report *report)
{
    const struct fg_raw_stack *stack = &sampled->stack;
    enum fg_report_kind kind = report->report.kind;
    size_t first = 0;
    frames->count = 0;
    if (kind == FG_REPORT_FUNCTION || kind == FG_REPORT_ALLOC) {
        first = add_function(frames, sampled, &report->report);
    } else if (kind == FG_REPORT_SYSCALL) {
        add_syscall(frames, pipeline, report->report.key);
        first = count_kernel_frames(stack);
    } else if (report->kernel_frames[0]) {
        fg_add_kernel_frames(frames, pipeline, report);
        first = count_kernel_frames(stack);
    } else if (kind != FG_REPORT_RUN) {
        first = count_own_frames(stack, &pipeline->dsos.kernel);
    }
    for (size_t i = first; i < stack->count; i++)
        fg_vector_push(frames, stack->frames[i]);
}

/* A softirq outside an interrupt does its own thread's work, as when that sends to a local socket.
 */
bool fg_cut_at_interrupt(struct fg_raw_frames *frames, struct fg_kernel *kernel)
{
    static const char entries[] = "asm_sysvec_ asm_common_interrupt fred_sysvec_ fred_extint";
    for (size_t i = 0; i < frames->count && frames->items[i].kind == FG_RAW_KERNEL; i++) {
        const char *name = fg_kernel_name(kernel, frames->items[i].address);
        if (name && fg_text_starts_any(fg_text_of(name), entries)) {
            frames->count = i + 1;
            return true;
        }
    }
    return false;
}
