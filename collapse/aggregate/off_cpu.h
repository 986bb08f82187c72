/* off_cpu.h: weighing stacks by the time that their threads spend off the CPU. */
#ifndef FG_AGGREGATE_OFF_CPU_H
#define FG_AGGREGATE_OFF_CPU_H

#include "collapse/aggregate/calls.h"
#include "collapse/aggregate/waits.h"

/* A zeroed one is empty. */
struct fg_off_cpu {
    struct fg_waits waits;
    struct fg_map last_switch; /* by CPU: the time */
    struct fg_map wakers;      /* by the tid of a thread that was woken: the waker's stack */
    bool has_switch_events;    /* as opposed to samples of sched:sched_switch alone */
    uint64_t switches, wait_count, waits_without_frames;

    FG_VECTOR(fg_stack_id) waiting_stacks; /* by stack: its copy with waiting frames, or 0 */
    FG_VECTOR(fg_stack_id) path;
};

void fg_off_cpu_free(struct fg_off_cpu *off_cpu);

/* Takes a sample of a thread that is about to leave its CPU, for good if `is_exiting`. The stack is
 * FG_NO_STACK if the thread is not wanted. */
void fg_off_cpu_add_switch_sample(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                                  const struct fg_event *sample, fg_stack_id stack,
                                  bool is_exiting);

/* Takes a sample that is a whole wait. It is stamped with the wait's end, and weighs its length. */
void fg_off_cpu_add_wait(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                         const struct fg_event *sample, fg_stack_id stack);

/* Takes a sample with a span, which is a whole wait or the part of one after its wake-up. */
void fg_off_cpu_add_span(struct fg_off_cpu *off_cpu, struct fg_sums *sums, struct fg_calls *calls,
                         const struct fg_event *sample, fg_stack_id stack);

/* Returns the stack that a wake-up's frames go on top of. */
fg_stack_id fg_waker_stack(struct fg_profile *profile, const struct fg_event *wakeup);

/* Keeps that stack for the next span of the woken thread. */
void fg_off_cpu_add_waker(struct fg_off_cpu *off_cpu, const struct fg_event *wakeup,
                          fg_stack_id stack);

/* Takes a switch out or in. A wait that no sample preceded is counted on the stack `thread`. */
void fg_off_cpu_switch(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                       const struct fg_event *event, fg_stack_id thread);

/* Takes an event of any other kind. */
void fg_off_cpu_take(struct fg_off_cpu *off_cpu, const struct fg_event *event);

/* Makes `ended` a copy in which every wait is over and counted in `sums`. `stacks` maps the ids of
 * stacks to those in the profile of `sums`, or is NULL if they are the same. */
void fg_off_cpu_end(struct fg_off_cpu *ended, const struct fg_off_cpu *off_cpu,
                    struct fg_sums *sums, const fg_stack_id *stacks);

#endif
