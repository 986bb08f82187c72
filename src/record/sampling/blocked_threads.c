#include "record/sampling/blocked_threads.h"

#include "base/stack_memory.h"
#include "perf/convert.h"

enum { MAX_STACK_SIZE = 1 << 20 };

struct blocked_thread {
    int32_t pid, tid;
    struct fg_raw_frames frames;
};

struct survey {
    struct fg_pipeline *pipeline;
    FG_VECTOR(struct blocked_thread) threads;
    struct fg_buffer buffer;
    struct fg_stack_mappings mappings; /* of the process being surveyed */
};

/* A line is "[<0>] do_nanosleep+0x6b/0x140". Its offset is not used, because several functions may
 * have that name. */
static void add_kernel_frames(struct survey *survey, struct blocked_thread *thread)
{
    struct fg_text lines =
        fg_proc_read(&survey->buffer, "/proc/%d/task/%d/stack", thread->pid, thread->tid);
    while (lines.length) {
        struct fg_text line = fg_text_take_until(&lines, '\n');
        fg_text_take_word(&line);
        uint64_t start = fg_kernel_address(&survey->pipeline->dsos.kernel,
                                           fg_text_trim(fg_text_take_until(&line, '+')));
        if (start)
            fg_vector_push(&thread->frames, fg_kernel_locate(&survey->pipeline->processes, start));
    }
}

static bool take_last_hex(struct fg_text *line, uint64_t *value)
{
    struct fg_text word = fg_text_take_last_word(line);
    return fg_text_drop_prefix(&word, "0x") && fg_text_to_hex(word, value);
}

/* The line ends with the stack pointer and the program counter. It has no other register. */
static void add_user_frames(struct survey *survey, struct blocked_thread *thread)
{
    struct fg_unwinder *unwinder = &survey->pipeline->unwinder;
    struct fg_process *process = fg_processes_find(&survey->pipeline->processes, thread->pid);
    struct fg_text line =
        fg_proc_read(&survey->buffer, "/proc/%d/task/%d/syscall", thread->pid, thread->tid);
    struct fg_thread_state state = {.tid = thread->tid,
                                    .time = fg_now(),
                                    .frame_pointer_chain = fg_cursor_over(FG_TEXT(""), false)};
    uint64_t counter;
    if (!unwinder->arch || !process || !take_last_hex(&line, &counter) || !counter ||
        !take_last_hex(&line, &state.stack.start))
        return;
    fg_registers_set(&state.registers, unwinder->arch->program_counter, counter);
    fg_registers_set(&state.registers, unwinder->arch->stack_pointer, state.stack.start);
    struct fg_buffer copy = {0};
    fg_read_stack(&survey->mappings, thread->pid, thread->tid, state.stack.start, MAX_STACK_SIZE,
                  &copy);
    state.stack.bytes = fg_cursor_over(fg_buffer_text(&copy), false);
    fg_process_unwind(process, unwinder, &state, &thread->frames);
    fg_buffer_free(&copy);
}

static void survey_thread(struct survey *survey, int32_t pid, int32_t tid)
{
    struct fg_text state =
        fg_proc_field(fg_proc_read(&survey->buffer, "/proc/%d/task/%d/status", pid, tid), "State:");
    if (!state.length || strchr("RZX", state.data[0]))
        return;
    struct blocked_thread thread = {.pid = pid, .tid = tid};
    add_kernel_frames(survey, &thread);
    add_user_frames(survey, &thread);
    fg_vector_push(&survey->threads, thread);
}

static void survey_process(struct survey *survey, const struct fg_targets *targets, int32_t pid)
{
    struct fg_ids threads = {0};
    if (fg_targets_cgroups_contain(targets, pid))
        fg_list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        if (fg_record_is_wide(targets->options) || fg_ids_contain(&targets->ids, threads.items[i]))
            survey_thread(survey, pid, threads.items[i]);
    }
    free(threads.items);
}

static void find_switched(struct fg_text records, const struct fg_evlist *evlist,
                          struct fg_map *tids)
{
    for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
        if ((record.type == PERF_RECORD_SWITCH || record.type == PERF_RECORD_SWITCH_CPU_WIDE) &&
            fg_perf_record_identify(&record, evlist))
            fg_map_at(tids, (uint32_t)record.tid);
    }
}

static void begin_wait(struct fg_pipeline *pipeline, const struct blocked_thread *thread,
                       const struct fg_evsel *evsel)
{
    struct fg_event switch_out = {.kind = FG_EVENT_SWITCH_OUT,
                                  .fields = FG_HAS_PID | FG_HAS_TID | FG_HAS_CPU | FG_HAS_TIME,
                                  .pid = thread->pid,
                                  .tid = thread->tid,
                                  .time = pipeline->recording.start_time,
                                  .count = 1};
    struct fg_event sample = switch_out;
    fg_event_set_evsel(&sample, evsel);
    sample.fields |= FG_HAS_NAME | FG_HAS_WEIGHT | FG_HAS_CHAIN;
    sample.weight = 1;
    sample.stack = fg_raw_stack_of(&thread->frames, 0);
    if (sample.stack.count)
        fg_pipeline_emit(pipeline, &sample);
    fg_pipeline_emit(pipeline, &switch_out);
}

/* A thread that has switched since the events were turned on is timed by its own records. */
void fg_synthesize_blocked_threads(struct fg_sampler *sampler, const struct fg_evsel *evsel)
{
    struct survey survey = {.pipeline = sampler->context->pipeline};
    for (size_t i = 0; i < sampler->processes.count; i++)
        survey_process(&survey, &sampler->targets, sampler->processes.items[i]);

    const struct fg_batch *batch = fg_drain_take(sampler->drain);
    struct fg_map switched = {0};
    for (size_t i = 0; i < batch->count; i++)
        find_switched(batch->items[i], &sampler->plan.evlist, &switched);
    for (size_t i = 0; i < survey.threads.count; i++) {
        if (!fg_map_find(&switched, (uint32_t)survey.threads.items[i].tid))
            begin_wait(survey.pipeline, &survey.threads.items[i], evsel);
        free(survey.threads.items[i].frames.items);
    }
    fg_intake_add(&sampler->intake, batch);

    fg_map_free(&switched);
    fg_buffer_free(&survey.buffer);
    free(survey.mappings.items);
    free(survey.threads.items);
}
