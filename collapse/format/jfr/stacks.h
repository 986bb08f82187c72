/* stacks.h: from JFR's threads and stack traces to a profile's stacks. */
#ifndef FG_JFR_STACKS_H
#define FG_JFR_STACKS_H

#include "collapse/aggregate/threads.h"
#include "collapse/format/jfr/records.h"
#include "symbol/frame_builder.h"

struct fg_jfr_thread {
    fg_stack_id root; /* FG_NO_STACK if --comm rejects it */
    uint32_t tid;     /* 0 if unknown */
};

struct fg_jfr_stacks {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    struct fg_frame_builder builder;
    struct fg_threads threads;
    struct fg_map lines;  /* from a function's frame and a line to the frame of that line */
    uint64_t frames_left; /* that the chunks so far allow it to add to stacks */
    fg_frame_id truncated;

    /* The current chunk, and what its constants' keys have been found to stand for. */
    const struct fg_jfr_records *records;
    int32_t pid;
    struct fg_map roots, methods, classes;
    struct fg_map traces; /* to where their frames start in `list` */
    struct fg_frame_list list;
    struct fg_map paths; /* from that start and a thread's root to the whole stack */

    /* Scratch. */
    struct fg_jfr_values values;
    struct fg_buffer class, name, descriptor;
};

void fg_jfr_stacks_init(struct fg_jfr_stacks *stacks, struct fg_profile *profile,
                        const struct fg_read_options *options);
void fg_jfr_stacks_free(struct fg_jfr_stacks *stacks);

/* `pid` is 0 if it is unknown. */
void fg_jfr_stacks_begin_chunk(struct fg_jfr_stacks *stacks, const struct fg_jfr_records *records,
                               int32_t pid);

struct fg_jfr_thread fg_jfr_thread_of(struct fg_jfr_stacks *stacks, struct fg_jfr_record event);

/* Extends `*stack` by the event's stack trace. Fails if that is over a limit. */
bool fg_jfr_add_trace(struct fg_jfr_stacks *stacks, struct fg_jfr_record event, fg_stack_id *stack,
                      struct fg_error *error);

/* Returns the stack extended by the class in a field of the event, if there is one. */
fg_stack_id fg_jfr_add_class(struct fg_jfr_stacks *stacks, struct fg_jfr_record event,
                             enum fg_jfr_field_name field, fg_stack_id stack);

#endif
