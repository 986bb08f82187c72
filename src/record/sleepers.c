#include "record/sleepers.h"

#include "process/event_name.h"
#include "record/system.h"

enum { MAX_STACK = 1 << 20 };

struct fg_sleeper {
    int32_t pid, tid;
    struct fg_addresses chain;
};

static bool take_hex(struct fg_text word, uint64_t *value)
{
    return fg_text_drop_prefix(&word, "0x") && fg_text_to_hex(word, value);
}

static uint64_t kernel_address(struct fg_sleepers *sleepers, const struct fg_kernel *kernel,
                               struct fg_text name)
{
    const struct fg_ranges *symbols = &kernel->kallsyms.symbols;
    for (size_t i = 0, is_new = !sleepers->kernel_functions.entries.count;
         is_new && i < symbols->count; i++)
        fg_map_at(&sleepers->kernel_functions, fg_hash_text(fg_text_of(symbols->items[i].name)))
            ->number = symbols->items[i].start;
    const union fg_value *address = fg_map_find(&sleepers->kernel_functions, fg_hash_text(name));
    return address ? address->number : 0;
}

/* A line is "[<0>] do_nanosleep+0x6b/0x140". */
static void add_kernel_frames(struct fg_sleepers *sleepers, const struct fg_kernel *kernel,
                              struct fg_text lines, struct fg_addresses *chain)
{
    while (lines.length) {
        struct fg_text line = fg_text_take_until(&lines, '\n');
        fg_text_take_word(&line);
        uint64_t start =
            kernel_address(sleepers, kernel, fg_text_trim(fg_text_take_until(&line, '+')));
        if (start && !chain->count)
            fg_vector_push(chain, (uint64_t)PERF_CONTEXT_KERNEL);
        /* Of several functions with one name this may be another, in which the offset means
         * nothing. */
        if (start)
            fg_vector_push(chain, start + 1);
    }
}

/* The line ends with the stack pointer and the program counter. No other register is to be had. */
static void add_user_frames(struct fg_consumer *consumer, struct fg_sleeper *sleeper,
                            struct fg_text line)
{
    const struct fg_arch *arch = consumer->chains.unwinder.arch;
    struct fg_snapshot snapshot = {fg_tasks_space(&consumer->tasks, sleeper->pid)};
    uint64_t counter;
    if (!arch || !take_hex(fg_text_take_last_word(&line), &counter) || !counter ||
        !take_hex(fg_text_take_last_word(&line), &snapshot.stack.start))
        return;
    fg_registers_set(&snapshot.registers, arch->program_counter, counter);
    fg_registers_set(&snapshot.registers, arch->stack_pointer, snapshot.stack.start);
    char *copy = fg_reallocate(NULL, MAX_STACK, 1);
    snapshot.stack.bytes = fg_cursor_over(
        (struct fg_text){copy, fg_read_memory(sleeper->tid, snapshot.stack.start, copy, MAX_STACK)},
        false);
    fg_vector_push(&sleeper->chain, (uint64_t)PERF_CONTEXT_USER);
    fg_unwind(&consumer->chains.unwinder, &snapshot, &sleeper->chain);
    free(copy);
}

void fg_sleepers_look_at(struct fg_sleepers *sleepers, struct fg_consumer *consumer, int32_t pid,
                         int32_t tid)
{
    struct fg_buffer buffer = {0};
    struct fg_text state =
        fg_system_field(fg_system_read(&buffer, "/proc/%d/task/%d/status", pid, tid), "State:");
    if (state.length && !strchr("RZX", state.data[0])) {
        struct fg_sleeper sleeper = {pid, tid};
        add_kernel_frames(sleepers, &consumer->dsos.kernel,
                          fg_system_read(&buffer, "/proc/%d/task/%d/stack", pid, tid),
                          &sleeper.chain);
        add_user_frames(consumer, &sleeper,
                        fg_system_read(&buffer, "/proc/%d/task/%d/syscall", pid, tid));
        fg_vector_push(&sleepers->list, sleeper);
    }
    fg_buffer_free(&buffer);
}

static void find_switched(struct fg_text records, const struct fg_perf_events *events,
                          struct fg_map *tids)
{
    for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
        if ((record.type == PERF_RECORD_SWITCH || record.type == PERF_RECORD_SWITCH_CPU_WIDE) &&
            fg_perf_record_identify(&record, events))
            fg_map_at(tids, (uint32_t)record.tid);
    }
}

static const struct fg_perf_event *switch_event(const struct fg_perf_events *events)
{
    size_t i = 0;
    while (!fg_event_is_switch(fg_text_of(events->list.items[i]->name)))
        i++;
    return events->list.items[i];
}

void fg_sleepers_send(const struct fg_sleepers *sleepers, struct fg_outlet *outlet, uint64_t start,
                      struct fg_text records, const struct fg_perf_events *events)
{
    struct fg_map switched = {0};
    find_switched(records, events, &switched);
    for (size_t i = 0; i < sleepers->list.count; i++) {
        const struct fg_sleeper *sleeper = &sleepers->list.items[i];
        if (fg_map_find(&switched, (uint32_t)sleeper->tid))
            continue;
        struct fg_perf_record stamp = {.misc = PERF_RECORD_MISC_KERNEL,
                                       .pid = sleeper->pid,
                                       .tid = sleeper->tid,
                                       .time = start,
                                       .period = 1};
        if (sleeper->chain.count)
            fg_outlet_sample(outlet, switch_event(&outlet->consumer->events), &stamp,
                             &sleeper->chain);
        fg_outlet_begin(outlet, PERF_RECORD_SWITCH, PERF_RECORD_MISC_SWITCH_OUT);
        fg_outlet_end(outlet, &stamp);
    }
    fg_map_free(&switched);
}

void fg_sleepers_free(struct fg_sleepers *sleepers)
{
    for (size_t i = 0; i < sleepers->list.count; i++)
        free(sleepers->list.items[i].chain.items);
    free(sleepers->list.items);
    fg_map_free(&sleepers->kernel_functions);
}
