#include "record/perf_events/truncation.h"

#include "symbol/go_table.h"

/* Each follows "N% of the stacks". */
static const char *const advice[FG_CUT_CAUSE_COUNT] = {
    [FG_CUT_BY_LBR] = "are deeper than the CPU's branch record; leave out --call-graph lbr",
    [FG_CUT_IN_JIT] = "end in JIT code without frame pointers; have its runtime keep them, which "
                      "for a JVM is -XX:+PreserveFramePointer",
    [FG_CUT_IN_RUNTIME] = "end in a runtime's frame that was half built, or whose code was gone "
                          "before it could be read",
    [FG_CUT_BY_COPY_IN_RUNTIME] = "go on past their copy, and lack their outer frames",
    [FG_CUT_IN_MISSING_FILE] = "end in a file that could not be read",
    [FG_CUT_IN_CGO] = "end between Go and C, since the C code has no frame pointers; build it "
                      "with CGO_CFLAGS='-O2 -fno-omit-frame-pointer'",
    [FG_CUT_IN_GO_RUNTIME] = "end in Go's runtime, which keeps no trace of the goroutine while it "
                             "grows a stack, preempts, or handles a signal",
    [FG_CUT_BY_COPY] =
        "are deeper than their copy; for frames beyond it, build with -fno-omit-frame-pointer",
    [FG_CUT_BY_HOLE] =
        "could be copied only in part, as when a task starts or first uses more stack",
    [FG_CUT_IN_NATIVE] =
        "end at a coroutine or a signal handler that has its own stack, or in code "
        "without call-frame information",
};

static bool is_in_cgo_call(struct fg_binary *binary, const struct fg_raw_frame *frame)
{
    uint64_t address;
    struct fg_go_function function;
    return fg_binary_address(binary, frame->offset, &address) &&
           fg_go_function_at(fg_binary_go_table(binary), address, &function) &&
           fg_text_find(function.name, "cgo");
}

enum fg_truncation_cause fg_truncation_cause_of(struct fg_pipeline *pipeline,
                                                const struct fg_perf_record *record,
                                                const struct fg_event *sample)
{
    const struct fg_raw_stack *stack = &sample->stack;
    const struct fg_raw_frame *outermost =
        stack->count > 1 ? &stack->frames[stack->count - 2] : NULL;
    if (record->evsel->attr.branch_sample_type)
        return FG_CUT_BY_LBR;
    if (stack->defects & FG_DEFECT_PAST_COPY)
        return FG_CUT_BY_COPY_IN_RUNTIME;
    if (!outermost || !outermost->dso || outermost->dso->kind == FG_DSO_JIT)
        return outermost && outermost->dso ? FG_CUT_IN_JIT : FG_CUT_IN_NATIVE;
    if (outermost->kind == FG_RAW_RUNTIME)
        return FG_CUT_IN_RUNTIME;
    struct fg_binary *binary = fg_dso_binary(&pipeline->dsos, outermost->dso);
    if (!binary)
        return FG_CUT_IN_MISSING_FILE;
    const struct fg_cfi_row *row =
        fg_unwinder_row(&pipeline->unwinder, outermost, stack->count > 2, 0);
    if (row->go.is_go)
        return is_in_cgo_call(binary, outermost) ? FG_CUT_IN_CGO : FG_CUT_IN_GO_RUNTIME;
    if (fg_binary_go_table(binary))
        return FG_CUT_IN_CGO;
    const struct fg_raw_frame *callee = stack->count > 2 ? outermost - 1 : outermost;
    if (callee->dso && callee->dso->kind == FG_DSO_FILE &&
        fg_unwinder_row(&pipeline->unwinder, callee, true, 0)->is_signal_frame)
        return FG_CUT_IN_NATIVE;
    /* A JIT compiler's own assembly has no CFI either. */
    if (row->kind == FG_CFI_NONE)
        return sample->process->jit ? FG_CUT_IN_JIT : FG_CUT_IN_NATIVE;
    /* The kernel shortens the largest copies by the size of the rest of the record. */
    bool is_full = fg_cursor_left(&record->stack) >= record->evsel->attr.sample_stack_user / 8 * 7;
    if (!is_full)
        return FG_CUT_BY_HOLE;
    /* Frame pointers would not lead through a runtime's frames. */
    return sample->process->stepper.step ? FG_CUT_BY_COPY_IN_RUNTIME : FG_CUT_BY_COPY;
}

void fg_truncation_count(struct fg_truncation_stats *stats, struct fg_pipeline *pipeline,
                         const struct fg_perf_record *record, const struct fg_event *sample)
{
    stats->stacks++;
    if (sample->stack.defects & FG_DEFECT_TRUNCATED)
        stats->by_cause[fg_truncation_cause_of(pipeline, record, sample)]++;
}

void fg_truncation_advise(const struct fg_truncation_stats *stats, struct fg_profile *description)
{
    for (size_t i = 0; i < FG_CUT_CAUSE_COUNT; i++) {
        if (stats->by_cause[i] > FG_MAX(stats->stacks / 100, 2))
            fg_profile_note(description, FG_HINT, "%s of the stacks %s",
                            fg_number_share(stats->by_cause[i], stats->stacks).text, advice[i]);
    }
}
