#include "record/bpf/unfinished.h"

#include "base/number.h"
#include "base/stack_memory.h"
#include "record/bpf/stacks.h"

#include <time.h>

enum { MAX_STACK_SIZE = 1 << 20, PROGRAM_COUNTER = 0, STACK_POINTER = 1 };

enum {
    MIN_LOOK_INTERVAL = 20 * 1000 * 1000,
    MAX_LOOK_INTERVAL = 1000 * 1000 * 1000,
    LOOKS_IN_ELAPSED_TIME = 16,
    /* The looks may cost so much CPU time, and a share of the elapsed time. */
    INITIAL_ALLOWANCE = 100 * 1000 * 1000,
    ELAPSED_TIME_PER_COST = 200,
};

static bool is_waiting(const struct fg_unfinished *thread)
{
    return thread->wait.report.start && !(thread->wait.report.flags & FG_REPORT_IN_CALL);
}

/* A second list shows which waits lasted while their stacks were read. */
void fg_survey_take(struct fg_survey *survey, const struct fg_tracer *tracer)
{
    struct fg_stack_mappings mappings = {0};
    fg_tracer_list_unfinished(tracer, &survey->threads);
    survey->stacks = FG_NEW(struct fg_buffer, survey->threads.count + 1);
    for (size_t i = 0; i < survey->threads.count; i++) {
        const struct fg_unfinished *thread = &survey->threads.items[i];
        if (is_waiting(thread) && thread->registers[PROGRAM_COUNTER])
            fg_read_stack(&mappings, thread->wait.report.pid, thread->wait.report.tid,
                          thread->registers[STACK_POINTER], MAX_STACK_SIZE, &survey->stacks[i]);
    }
    struct fg_unfinished_list later;
    fg_tracer_list_unfinished(tracer, &later);
    const struct fg_tracer_state state = fg_tracer_state(tracer);
    survey->goroutines = state.goroutines;
    survey->oldest_start = state.oldest_start;
    for (size_t i = 0; i < later.count; i++)
        fg_map_at(&survey->open_waits, (uint32_t)later.items[i].wait.report.tid)->number =
            later.items[i].wait.report.start;
    free(later.items);
    free(mappings.items);
}

void fg_survey_see(struct fg_survey *survey, const struct fg_perf_record *sample)
{
    if (!survey->open_waits.entries.count)
        return;
    const struct fg_report report = fg_report_of(sample).report;
    uint32_t tid = (uint32_t)(report.flags & FG_REPORT_REMOTE ? report.tid : sample->tid);
    const union fg_value *start = fg_map_find(&survey->open_waits, tid);
    if (report.kind == FG_REPORT_WAIT && start && start->number == report.start)
        fg_map_remove(&survey->open_waits, tid);
}

static unsigned unwind(const struct fg_unfinished *thread, const struct fg_buffer *stack,
                       const struct fg_event *event, struct fg_pipeline *pipeline,
                       struct fg_raw_frames *frames)
{
    static const uint8_t dwarf_numbers[FG_SAVED_REGISTERS] = {16, 7, 6, 3, 12, 13, 14, 15};
    struct fg_thread_state state = {
        .tid = event->tid,
        .time = event->time,
        .stack = {thread->registers[STACK_POINTER], fg_cursor_over(fg_buffer_text(stack), false)},
        .frame_pointer_chain = fg_cursor_over(FG_TEXT(""), false)};
    for (size_t i = 0; i < FG_SAVED_REGISTERS; i++)
        fg_registers_set(&state.registers, dwarf_numbers[i], thread->registers[i]);
    return fg_process_unwind(event->process, &pipeline->unwinder, &state, frames);
}

static void deliver_wait(const struct fg_unfinished *thread, const struct fg_buffer *stack,
                         struct fg_reports *reports)
{
    struct fg_pipeline *pipeline = reports->intake->pipeline;
    struct fg_report report = thread->wait.report;
    report.count = 1;
    report.runnable.count = report.runnable.length > 0;
    struct fg_event event = {.fields = FG_HAS_PID | FG_HAS_TID | FG_HAS_CPU | FG_HAS_TIME,
                             .pid = report.pid,
                             .tid = report.tid,
                             .time = pipeline->recording.end_time,
                             .is_provisional = true};
    fg_pipeline_prepare(pipeline, &event);
    reports->frames.count = 0;
    fg_add_kernel_frames(&reports->frames, pipeline, &thread->wait);
    unsigned defects = thread->registers[PROGRAM_COUNTER]
                           ? unwind(thread, stack, &event, pipeline, &reports->frames)
                           : 0;
    event.stack = fg_raw_stack_of(&reports->frames, defects);
    fg_reports_deliver(reports, &report, &event);
}

void fg_survey_deliver_waits(const struct fg_survey *survey, struct fg_reports *reports)
{
    for (size_t i = 0; i < survey->threads.count; i++) {
        const struct fg_unfinished *thread = &survey->threads.items[i];
        const struct fg_report *report = &thread->wait.report;
        const union fg_value *start = fg_map_find(&survey->open_waits, (uint32_t)report->tid);
        if (is_waiting(thread) && start && start->number == report->start)
            deliver_wait(thread, &survey->stacks[i], reports);
    }
}

void fg_survey_note_calls(const struct fg_survey *survey, struct fg_recording *recording)
{
    uint64_t calls = survey->goroutines;
    uint64_t oldest = calls ? survey->oldest_start : recording->end_time;
    for (size_t i = 0; i < survey->threads.count; i++) {
        const struct fg_unfinished *thread = &survey->threads.items[i];
        calls += thread->call_start != 0;
        oldest = thread->call_start ? FG_MIN(oldest, thread->call_start) : oldest;
    }
    if (calls)
        fg_profile_note(&recording->description, FG_HINT,
                        "left out %s call%s that had not returned by the end, after up to %s",
                        fg_number_grouped(calls).text, fg_plural(calls),
                        fg_number_duration((double)(recording->end_time - oldest)).text);
}

void fg_survey_free(struct fg_survey *survey)
{
    for (size_t i = 0; i < survey->threads.count; i++)
        fg_buffer_free(&survey->stacks[i]);
    free(survey->stacks);
    free(survey->threads.items);
    fg_map_free(&survey->open_waits);
    *survey = (struct fg_survey){0};
}

static void read_long_wait(const struct fg_unfinished *thread, struct fg_stack_mappings *mappings,
                           struct fg_reports *reports)
{
    struct fg_pipeline *pipeline = reports->intake->pipeline;
    const struct fg_report *report = &thread->wait.report;
    struct fg_event event = {.process = fg_processes_find(&pipeline->processes, report->pid),
                             .tid = report->tid,
                             .time = fg_now()};
    if (!event.process)
        return;
    struct fg_long_wait wait = {.start = report->start};
    struct fg_buffer stack = {0};
    fg_read_stack(mappings, report->pid, report->tid, thread->registers[STACK_POINTER],
                  MAX_STACK_SIZE, &stack);
    unsigned defects = unwind(thread, &stack, &event, pipeline, &wait.frames);
    if (fg_raw_stack_of(&wait.frames, defects).defects)
        wait.frames.count = 0;
    wait.read_at = fg_now();
    fg_long_waits_put(&reports->long_waits, report->tid, wait);
    fg_buffer_free(&stack);
}

static uint64_t own_cpu_time(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * FG_SECOND + (uint64_t)time.tv_nsec;
}

/* A wait that is missed is short beside the recording, since the interval is a share of that. */
void fg_patrol_look(struct fg_patrol *patrol, const struct fg_tracer *tracer,
                    struct fg_reports *reports)
{
    uint64_t now = fg_now(), elapsed = now - reports->intake->pipeline->recording.start_time;
    uint64_t interval =
        FG_MIN(FG_MAX(elapsed / LOOKS_IN_ELAPSED_TIME, MIN_LOOK_INTERVAL), MAX_LOOK_INTERVAL);
    uint64_t allowance = INITIAL_ALLOWANCE + elapsed / ELAPSED_TIME_PER_COST;
    if (now < patrol->last_look + interval || patrol->cost >= allowance)
        return;
    uint64_t origin = own_cpu_time() - patrol->cost;
    struct fg_stack_mappings mappings = {0};
    struct fg_unfinished_list threads;
    fg_tracer_list_unfinished(tracer, &threads);
    for (size_t i = 0; i < threads.count; i++) {
        const struct fg_unfinished *thread = &threads.items[i];
        const struct fg_report *report = &thread->wait.report;
        if (!is_waiting(thread) || !thread->registers[PROGRAM_COUNTER] ||
            report->start > patrol->last_look || report->flags & FG_REPORT_REMOTE ||
            fg_long_waits_has(&reports->long_waits, report->tid, report->start))
            continue;
        read_long_wait(thread, &mappings, reports);
        if (own_cpu_time() - origin >= allowance)
            break;
    }
    free(threads.items);
    free(mappings.items);
    *patrol = (struct fg_patrol){.last_look = now, .cost = own_cpu_time() - origin};
}
