/* java_threads.h: the threads of a JVM's dumps, in any form. Each that has frames is one sample. */
#ifndef FG_DUMPS_JAVA_THREADS_H
#define FG_DUMPS_JAVA_THREADS_H

#include "collapse/format/dumps/clock.h"
#include "collapse/format/dumps/dump.h"

/* The values of java.lang.Thread.State that a thread with frames can have. */
enum fg_java_state {
    FG_JAVA_UNKNOWN,
    FG_JAVA_RUNNABLE,
    FG_JAVA_BLOCKED,
    FG_JAVA_WAITING,
    FG_JAVA_TIMED_WAITING,
    FG_JAVA_STATE_COUNT
};

/* A zeroed set is empty. */
struct fg_java_threads {
    struct fg_dump dump;
    struct fg_buffer name; /* scratch */

    /* The current dump. */
    struct fg_clock clock; /* the last tick is its time */
    bool is_dump_to_file;  /* it lists virtual threads, and puts modules before classes */
    FG_VECTOR(fg_stack_id) kept;

    /* The current thread. */
    enum fg_java_state state;
    bool ends_in_carrier;

    uint64_t counts[FG_JAVA_STATE_COUNT];
    uint64_t bare_carriers; /* whose virtual thread the dump does not show */
};

/* Sets the unit, and clears the options that these functions apply. */
void fg_java_prepare(struct fg_input *input, struct fg_profile *profile);

void fg_java_threads_free(struct fg_java_threads *threads);

/* Reads a state's name, in any letter case. */
enum fg_java_state fg_java_state_named(struct fg_text name);

/* Gives the current thread its root frame. `id` is used under --tid. */
void fg_java_name_thread(struct fg_java_threads *threads, struct fg_text name, struct fg_text id);

/* Adds the caller of the frames so far, from "Demo.run(Demo.java:4)". */
void fg_java_add_frame(struct fg_java_threads *threads, struct fg_text text);

void fg_java_end_thread(struct fg_java_threads *threads);
void fg_java_end_dump(struct fg_java_threads *threads);

/* Call it after the last dump. Fails if no thread was kept. */
bool fg_java_finish(struct fg_java_threads *threads, struct fg_error *error);

#endif
