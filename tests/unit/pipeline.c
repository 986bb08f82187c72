/* pipeline.c: made-up events, through the process table and the runtimes to snapshots. */
#include "collapse/aggregate/profile_sink.h"
#include "process/pins.h"
#include "runtime/instance.h"
#include "runtime/tracker.h"
#include "tests/unit/folded.h"

#include <unistd.h>

enum { PID = 100, MAIN = 0x1000, WORK = 0x1100, WAKE = 0x1200, INTERPRETER = 0x5000 };

struct rig {
    struct fg_read_options options;
    struct fg_pipeline pipeline;
    struct fg_roots roots;
    struct fg_runtime_tracker runtimes;
    struct fg_sink *sink;
};

static void emit(struct rig *rig, struct fg_event event)
{
    event.fields |= FG_HAS_PID | FG_HAS_TID | FG_HAS_TIME;
    event.count = FG_MAX(event.count, 1);
    fg_pipeline_emit(&rig->pipeline, &event);
}

static void emit_task(struct rig *rig, enum fg_event_kind kind, int32_t pid, int32_t tid,
                      uint64_t time)
{
    emit(rig, (struct fg_event){.kind = kind,
                                .pid = pid,
                                .tid = tid,
                                .time = time,
                                .peer_pid = PID,
                                .peer_tid = PID,
                                .comm = FG_TEXT("app")});
}

static void emit_mmap(struct rig *rig, enum fg_event_kind kind, uint64_t start, const char *path)
{
    emit(rig,
         (struct fg_event){.kind = kind,
                           .pid = PID,
                           .tid = PID,
                           .mmap = {.start = start, .length = 0x100, .path = fg_text_of(path)}});
}

/* The kernel functions that events announce have names, and need no files. */
static void set_up(struct rig *rig, enum fg_measure measure, const struct fg_runtime *const *table)
{
    static const struct fg_runtime *const none[] = {NULL};
    *rig = (struct rig){.options = {.measure = measure, .naming.source_lines = true, .jobs = 1}};
    assert_true(fg_pipeline_init(&rig->pipeline, &rig->options.naming, &(struct fg_error){0}));
    fg_runtime_tracker_init(&rig->runtimes, table ? table : none, &rig->pipeline, &rig->roots);
    fg_pipeline_add_sink(&rig->pipeline, &rig->runtimes.sink);
    fg_pipeline_add_sink(&rig->pipeline, rig->sink = fg_profile_sink_new(&rig->options));
    rig->pipeline.recording.has_switches = measure != FG_MEASURE_SAMPLES;
    rig->pipeline.recording.start_time = 1;
    fg_pipeline_begin(&rig->pipeline);
    emit_task(rig, FG_EVENT_EXEC, PID, PID, 1);
    emit_mmap(rig, FG_EVENT_KSYMBOL, MAIN, "main");
    emit_mmap(rig, FG_EVENT_KSYMBOL, WORK, "work");
    emit_mmap(rig, FG_EVENT_KSYMBOL, WAKE, "wake");
}

static void tear_down(struct rig *rig)
{
    fg_runtime_tracker_detach_all(&rig->runtimes);
    fg_profile_sink_free(rig->sink);
    fg_pipeline_free(&rig->pipeline);
}

static struct fg_event sample_of(const char *name, uint64_t time, uint64_t weight)
{
    return (struct fg_event){.fields = FG_HAS_NAME | FG_HAS_WEIGHT | FG_HAS_CHAIN,
                             .pid = PID,
                             .tid = PID,
                             .time = time,
                             .name = fg_text_of(name),
                             .weight = weight};
}

/* The stack is main and one function on top of it. */
static struct fg_raw_stack stack_to(struct rig *rig, uint64_t leaf, struct fg_raw_frame frames[2])
{
    frames[0] = fg_kernel_locate(&rig->pipeline.processes, leaf);
    frames[1] = fg_kernel_locate(&rig->pipeline.processes, MAIN);
    return (struct fg_raw_stack){.frames = frames, .count = 2};
}

static void emit_sample(struct rig *rig, struct fg_event sample, uint64_t leaf)
{
    struct fg_raw_frame frames[2];
    sample.stack = stack_to(rig, leaf, frames);
    emit(rig, sample);
}

/* Returns the number of samples. */
static uint64_t assert_snapshot(struct rig *rig, uint64_t time, const char *wanted)
{
    struct fg_profile profile;
    struct fg_error error;
    fg_profile_init(&profile);
    rig->pipeline.recording.end_time = time;
    if (!rig->sink->ops->snapshot(rig->sink, &profile, &error))
        fail_msg("%s", error.message);
    char *text = folded_text(&profile);
    assert_string_equal(text, wanted);
    uint64_t samples = profile.columns[FG_SAMPLES].total;
    free(text);
    fg_profile_free(&profile);
    return samples;
}

TEST(addresses_in_one_function_make_one_stack_and_a_sample_may_stand_for_several)
{
    struct rig rig;
    set_up(&rig, FG_MEASURE_SAMPLES, NULL);
    emit_sample(&rig, sample_of("cycles", 10, 5), WORK);
    assert_snapshot(&rig, 15, "app;main;work 5\n");
    struct fg_event several = sample_of("cycles", 20, 30);
    several.count = 6;
    emit_sample(&rig, several, WORK + 8);
    assert_int_equal(assert_snapshot(&rig, 25, "app;main;work 35\n"), 7);
    tear_down(&rig);
}

TEST(a_snapshot_counts_an_open_wait_so_far_and_does_not_end_it)
{
    struct rig rig;
    set_up(&rig, FG_MEASURE_WAITS, NULL);
    emit_sample(&rig, sample_of("context-switches", 100, 1), WORK);
    emit_task(&rig, FG_EVENT_SWITCH_OUT, PID, PID, 100);
    assert_snapshot(&rig, 130, "app;main;work;[blocked] 30\n");
    assert_snapshot(&rig, 150, "app;main;work;[blocked] 50\n");
    emit_task(&rig, FG_EVENT_SWITCH_IN, PID, PID, 170);
    assert_int_equal(assert_snapshot(&rig, 200, "app;main;work;[blocked] 70\n"), 1);
    tear_down(&rig);
}

TEST(a_snapshot_has_the_blocks_that_are_live_at_its_time)
{
    struct rig rig;
    set_up(&rig, FG_MEASURE_SAMPLES, NULL);
    for (uint64_t size = 100; size <= 200; size += 100) {
        struct fg_event block = sample_of("alloc-live", size, size);
        block.kind = FG_EVENT_ALLOC;
        block.address = 16 * size;
        emit_sample(&rig, block, WORK);
    }
    assert_snapshot(&rig, 250, "app;main;work 300\n");
    emit(&rig, (struct fg_event){
                   .kind = FG_EVENT_FREE, .pid = PID, .tid = PID, .time = 300, .address = 1600});
    assert_snapshot(&rig, 350, "app;main;work 200\n");
    tear_down(&rig);
}

TEST(a_wakers_stack_goes_on_top_from_its_leaf)
{
    struct rig rig;
    set_up(&rig, FG_MEASURE_WAITS, NULL);
    struct fg_event wakeup = sample_of("wakeup", 90, 1),
                    wait = sample_of("context-switches", 100, 3);
    wakeup.peer_tid = wait.tid;
    wait.fields |= FG_HAS_SPAN;
    wait.span = (struct fg_span){.age = 50, .length = 40};
    wait.count = 3;
    emit_sample(&rig, wakeup, WAKE);
    emit_sample(&rig, wait, WORK);
    wait.prev_state = FG_STATE_WOKEN;
    wait.span = (struct fg_span){.age = 10, .length = 10};
    wait.count = 1;
    emit_sample(&rig, wait, WORK);
    assert_snapshot(&rig, 100,
                    "app;main;work;[runnable] 10\n"
                    "app;main;work;wake_[w];main_[w];app_[w];[blocked] 120\n");
    tear_down(&rig);
}

TEST(a_process_is_freed_a_while_after_its_last_threads_last_event)
{
    enum { CHILD = 200, THREAD = 201 };
    struct rig rig;
    set_up(&rig, FG_MEASURE_SAMPLES, NULL);
    struct fg_processes *processes = &rig.pipeline.processes;
    emit_mmap(&rig, FG_EVENT_MMAP, 0x9000, "//anon");
    emit_task(&rig, FG_EVENT_FORK, CHILD, CHILD, 10);
    emit_task(&rig, FG_EVENT_FORK, CHILD, THREAD, 11);
    emit_task(&rig, FG_EVENT_EXIT, CHILD, CHILD, 12);
    emit_task(&rig, FG_EVENT_COMM, PID, PID, 2 * FG_REAP_DELAY);
    assert_non_null(fg_process_locate(fg_processes_find(processes, CHILD), 0x9000).dso);

    emit_task(&rig, FG_EVENT_EXIT, CHILD, THREAD, 3 * FG_REAP_DELAY);
    struct fg_event late = sample_of("cycles", 5 * FG_REAP_DELAY, 1);
    late.pid = CHILD;
    late.tid = THREAD;
    emit_sample(&rig, late, WORK);
    emit_task(&rig, FG_EVENT_COMM, PID, PID, 6 * FG_REAP_DELAY - 1);
    assert_non_null(fg_processes_find(processes, CHILD));
    emit_task(&rig, FG_EVENT_COMM, PID, PID, 6 * FG_REAP_DELAY);
    assert_null(fg_processes_find(processes, CHILD));
    assert_int_equal(processes->threads.entries.count, 1);
    assert_int_equal(fg_processes_find(processes, PID)->jit->references, 1);
    assert_snapshot(&rig, 0, "app;main;work 1\n");
    tear_down(&rig);
}

/* Maps the test's own program under a name of its own, and returns its DSO. */
static struct fg_dso *map_own_file(struct fg_pipeline *pipeline, uint64_t start, const char *path,
                                   uint64_t time)
{
    struct fg_event event = {.kind = FG_EVENT_MMAP,
                             .pid = getpid(),
                             .tid = getpid(),
                             .time = time,
                             .mmap = {.start = start, .length = 0x100, .path = fg_text_of(path)}};
    fg_pipeline_emit(pipeline, &event);
    return fg_process_locate(event.process, start).dso;
}

TEST(a_pinned_file_is_closed_once_it_is_unmapped_unless_it_has_samples)
{
    struct fg_symbol_options options = {0};
    struct fg_pipeline pipeline;
    struct fg_pins pins;
    assert_true(fg_pipeline_init(&pipeline, &options, &(struct fg_error){0}));
    pipeline.dsos.is_live = true;
    fg_pins_init(&pins, &pipeline.dsos);
    fg_pipeline_add_sink(&pipeline, &pins.sink);
    fg_pipeline_begin(&pipeline);

    struct fg_dso *unused = map_own_file(&pipeline, 0x1000, "/absent/unused", 1);
    struct fg_dso *sampled = map_own_file(&pipeline, 0x1000, "/absent/sampled", 2);
    fg_symbolizer_add(&pipeline.symbolizer, &(struct fg_raw_frame){.dso = sampled}, 2);
    struct fg_dso *mapped = map_own_file(&pipeline, 0x1000, "/absent/mapped", FG_REAP_DELAY);
    assert_non_null(unused->binary);
    map_own_file(&pipeline, 0x2000, "/absent/later", 3 * FG_REAP_DELAY);
    assert_null(unused->binary);
    assert_non_null(sampled->binary);
    assert_non_null(mapped->binary);
    map_own_file(&pipeline, 0x3000, "/absent/unused", 3 * FG_REAP_DELAY);
    assert_non_null(unused->binary);
    fg_pipeline_free(&pipeline);
    fg_pins_free(&pins);
}

/* A runtime whose interpreter keeps the ids of its functions on the stack, up to a 0. */
static struct {
    int attached, inherited, detached;
} toy;

static bool toy_detect(const struct fg_mmap *mmap, const struct fg_dso *dso)
{
    (void)dso;
    return fg_text_is(mmap->path, "[toy]");
}

static void toy_attach(struct fg_runtime_instance *instance, const struct fg_mmap *mmap,
                       const struct fg_runtime_instance *parent)
{
    (void)instance;
    toy.attached += mmap != NULL;
    toy.inherited += parent != NULL;
}

static enum fg_step toy_step(struct fg_runtime_instance *instance, const struct fg_raw_frame *frame,
                             struct fg_walk *walk)
{
    (void)frame;
    const struct fg_stack_copy *stack = &walk->thread->stack;
    for (uint64_t at = stack->start, id; fg_stack_read(stack, at, &id) && id; at += 8) {
        char name[] = {'f', (char)('0' + id), 0};
        fg_runtime_add_script_call(instance, fg_text_of(name), FG_TEXT("/srv/app.toy"),
                                   10 * (unsigned)id);
        fg_vector_push(walk->frames, fg_runtime_frame(instance, walk, fg_runtime_intern(instance)));
    }
    return FG_STEP_AT_ROOT;
}

static void toy_detach(struct fg_runtime_instance *instance)
{
    (void)instance;
    toy.detached++;
}

static void sample_interpreter(struct rig *rig, uint64_t time)
{
    static const uint64_t ids[] = {2, 1, 0};
    struct fg_unwinder *unwinder = &rig->pipeline.unwinder;
    unwinder->arch = fg_arch_named(FG_TEXT("x86_64"));
    struct fg_thread_state state = {
        .stack = {.start = 0x8000,
                  .bytes = fg_cursor_over((struct fg_text){(const char *)ids, sizeof ids}, false)}};
    fg_registers_set(&state.registers, unwinder->arch->program_counter, INTERPRETER);
    struct fg_raw_frames frames = {0};
    fg_process_unwind(fg_processes_find(&rig->pipeline.processes, PID), unwinder, &state, &frames);
    struct fg_event sample = sample_of("cycles", time, 1);
    sample.stack = fg_raw_stack_of(&frames, 0);
    emit(rig, sample);
    free(frames.items);
}

TEST(a_runtimes_frames_have_names_and_lines_that_outlive_its_process)
{
    static const struct fg_runtime runtime = {.name = "toy",
                                              .detect = toy_detect,
                                              .attach = toy_attach,
                                              .step = toy_step,
                                              .detach = toy_detach};
    struct rig rig;
    set_up(&rig, FG_MEASURE_SAMPLES, (const struct fg_runtime *const[]){&runtime, NULL});
    emit_mmap(&rig, FG_EVENT_MMAP, 0x4000, "[other]");
    assert_int_equal(toy.attached, 0);
    emit_mmap(&rig, FG_EVENT_MMAP, INTERPRETER, "[toy]");
    assert_int_equal(toy.attached, 1);
    sample_interpreter(&rig, 10);
    sample_interpreter(&rig, 20);
    assert_int_equal(rig.pipeline.symbolizer.rows.count, 2);

    emit_task(&rig, FG_EVENT_FORK, 200, 200, 30);
    assert_int_equal(toy.inherited, 1);
    emit_task(&rig, FG_EVENT_EXEC, 200, 200, 40);
    assert_int_equal(toy.detached, 1);
    emit_task(&rig, FG_EVENT_EXIT, PID, PID, 50);
    assert_int_equal(toy.detached, 2);
    emit_task(&rig, FG_EVENT_COMM, 200, 200, 2 * FG_REAP_DELAY);
    assert_snapshot(&rig, 0, "app;f1 (app.toy:10);f2 (app.toy:20) 2\n");
    tear_down(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            addresses_in_one_function_make_one_stack_and_a_sample_may_stand_for_several),
        cmocka_unit_test(a_snapshot_counts_an_open_wait_so_far_and_does_not_end_it),
        cmocka_unit_test(a_snapshot_has_the_blocks_that_are_live_at_its_time),
        cmocka_unit_test(a_wakers_stack_goes_on_top_from_its_leaf),
        cmocka_unit_test(a_process_is_freed_a_while_after_its_last_threads_last_event),
        cmocka_unit_test(a_pinned_file_is_closed_once_it_is_unmapped_unless_it_has_samples),
        cmocka_unit_test(a_runtimes_frames_have_names_and_lines_that_outlive_its_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
