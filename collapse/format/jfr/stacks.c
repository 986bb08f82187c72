#include "collapse/format/jfr/stacks.h"

#include "base/lines.h"
#include "collapse/format/jfr/names.h"

#define VIRTUAL_THREAD "[virtual]" /* the name of one that was given none */

/* Each thread that shares a stack trace gets a copy, so a small file could ask for very many
 * frames. It may have as many as one deep stack, and more for each of its bytes. */
enum { MAX_FRAMES_PER_BYTE = 32 };

void fg_jfr_stacks_init(struct fg_jfr_stacks *stacks, struct fg_profile *profile,
                        const struct fg_read_options *options)
{
    *stacks = (struct fg_jfr_stacks){
        .profile = profile,
        .options = options,
        .builder = {&profile->frames, &options->naming},
        .frames_left = FG_DEPTH_LIMIT,
        .truncated = fg_frames_add_spelled(&profile->frames, FG_TEXT(FG_TRUNCATED)),
    };
}

static void forget_keys(struct fg_jfr_stacks *stacks)
{
    fg_map_free(&stacks->roots);
    fg_map_free(&stacks->methods);
    fg_map_free(&stacks->classes);
    fg_map_free(&stacks->traces);
    fg_map_free(&stacks->paths);
    stacks->list.count = 0;
}

void fg_jfr_stacks_free(struct fg_jfr_stacks *stacks)
{
    forget_keys(stacks);
    fg_frame_builder_free(&stacks->builder);
    fg_threads_free(&stacks->threads);
    fg_map_free(&stacks->lines);
    free(stacks->list.items);
    free(stacks->values.items);
    fg_buffer_free(&stacks->class);
    fg_buffer_free(&stacks->name);
    fg_buffer_free(&stacks->descriptor);
}

void fg_jfr_stacks_begin_chunk(struct fg_jfr_stacks *stacks, const struct fg_jfr_records *records,
                               int32_t pid)
{
    forget_keys(stacks);
    stacks->records = records;
    stacks->pid = pid;
    stacks->frames_left += (uint64_t)MAX_FRAMES_PER_BYTE * records->chunk.bytes.length;
}

/* A virtual thread has only its Java id. */
static struct fg_jfr_thread name_thread(struct fg_jfr_stacks *stacks, struct fg_jfr_record thread)
{
    bool is_virtual = fg_jfr_integer(thread, FG_JFR_VIRTUAL);
    int64_t tid = fg_jfr_integer(thread, is_virtual ? FG_JFR_JAVA_THREAD_ID : FG_JFR_OS_THREAD_ID);
    struct fg_event event = {
        .comm = fg_jfr_string(stacks->records, thread, FG_JFR_JAVA_NAME, &stacks->name),
        .pid = stacks->pid,
        .tid = tid > 0 ? (int32_t)(tid & INT32_MAX) : 0,
        .fields = FG_HAS_COMM | (stacks->pid ? FG_HAS_PID : 0U) | (tid > 0 ? FG_HAS_TID : 0U),
    };
    if (!event.comm.length)
        event.comm = is_virtual
                         ? FG_TEXT(VIRTUAL_THREAD)
                         : fg_jfr_string(stacks->records, thread, FG_JFR_OS_NAME, &stacks->name);
    return (struct fg_jfr_thread){
        .root = fg_threads_stack(&stacks->threads, stacks->profile, stacks->options, &event),
        .tid = (uint32_t)event.tid,
    };
}

struct fg_jfr_thread fg_jfr_thread_of(struct fg_jfr_stacks *stacks, struct fg_jfr_record event)
{
    enum fg_jfr_field_name field =
        fg_jfr_has(event, FG_JFR_SAMPLED_THREAD) ? FG_JFR_SAMPLED_THREAD : FG_JFR_EVENT_THREAD;
    uint64_t key = (uint64_t)fg_jfr_integer(event, field);
    const union fg_value *known = fg_map_find(&stacks->roots, key);
    if (known)
        return (struct fg_jfr_thread){(fg_stack_id)(known->number >> 32), (uint32_t)known->number};
    struct fg_jfr_thread thread =
        name_thread(stacks, fg_jfr_constant(stacks->records, event, field));
    fg_map_at(&stacks->roots, key)->number = (uint64_t)thread.root << 32 | thread.tid;
    return thread;
}

static bool has_type(struct fg_jfr_stacks *stacks, struct fg_jfr_record frame, const char *type)
{
    return fg_text_is(fg_jfr_string(stacks->records, frame, FG_JFR_TYPE, &stacks->name), type);
}

static fg_frame_id function_of(struct fg_jfr_stacks *stacks, struct fg_jfr_record frame)
{
    const struct fg_jfr_records *records = stacks->records;
    union fg_value *known =
        fg_map_at(&stacks->methods, (uint64_t)fg_jfr_integer(frame, FG_JFR_METHOD));
    if (known->number)
        return (fg_frame_id)known->number;
    struct fg_jfr_record method = fg_jfr_constant(records, frame, FG_JFR_METHOD);
    struct fg_jfr_record class = fg_jfr_constant(records, method, FG_JFR_TYPE);
    bool is_in_kernel = has_type(stacks, frame, "Kernel");
    struct fg_jfr_method texts = {
        .class = fg_jfr_string(records, class, FG_JFR_NAME, &stacks->class),
        .name = fg_jfr_string(records, method, FG_JFR_NAME, &stacks->name),
        .descriptor = fg_jfr_string(records, method, FG_JFR_DESCRIPTOR, &stacks->descriptor),
        .is_in_kernel = is_in_kernel,
    };
    known->number = fg_jfr_method_frame(&stacks->builder, texts);
    return (fg_frame_id)known->number;
}

/* A Java method's module is its source file. */
static fg_frame_id frame_of(struct fg_jfr_stacks *stacks, struct fg_jfr_record frame)
{
    struct fg_frames *frames = &stacks->profile->frames;
    enum fg_grain grain = fg_grain_of(&stacks->options->naming);
    fg_frame_id function = function_of(stacks, frame);
    int64_t line = grain ? fg_jfr_integer(frame, FG_JFR_LINE_NUMBER) : 0;
    fg_name_id file = fg_frames_get(frames, function).module;
    if (line <= 0 || !file)
        return function;
    union fg_value *known = fg_map_at(&stacks->lines, (uint64_t)function << 32 | (uint32_t)line);
    if (!known->number)
        known->number =
            fg_frames_refine(frames, function, (struct fg_position){file, (uint32_t)line}, grain);
    return (fg_frame_id)known->number;
}

/* Appends them from the leaf to the root, and then FG_ROOT_FRAME. */
static bool list_frames(struct fg_jfr_stacks *stacks, struct fg_jfr_record trace,
                        struct fg_error *error)
{
    struct fg_jfr_array frames = fg_jfr_array(stacks->records, trace, FG_JFR_FRAMES);
    if (frames.count > FG_DEPTH_LIMIT)
        return fg_fail(error, FG_TOO_DEEP);
    for (size_t i = 0; i < frames.count; i++) {
        struct fg_jfr_record frame =
            fg_jfr_take_record(stacks->records, frames.type, &frames.items, &stacks->values);
        if (!stacks->options->naming.no_inline || !has_type(stacks, frame, "Inlined"))
            fg_vector_push(&stacks->list, frame_of(stacks, frame));
    }
    if (fg_jfr_integer(trace, FG_JFR_TRUNCATED))
        fg_vector_push(&stacks->list, stacks->truncated);
    fg_vector_push(&stacks->list, FG_ROOT_FRAME);
    return true;
}

static bool add_frames(struct fg_jfr_stacks *stacks, const fg_frame_id *frames, fg_stack_id *stack,
                       struct fg_error *error)
{
    size_t count = 0;
    while (frames[count] != FG_ROOT_FRAME)
        count++;
    if (count > stacks->frames_left)
        return fg_fail(error,
                       "its threads' stacks are over the limit of %d frames for each byte of the "
                       "file; merge the threads with --group-by none",
                       MAX_FRAMES_PER_BYTE);
    stacks->frames_left -= count;
    while (count--)
        *stack = fg_stacks_child(&stacks->profile->stacks, *stack, frames[count]);
    return true;
}

bool fg_jfr_add_trace(struct fg_jfr_stacks *stacks, struct fg_jfr_record event, fg_stack_id *stack,
                      struct fg_error *error)
{
    uint64_t key = (uint64_t)fg_jfr_integer(event, FG_JFR_STACK_TRACE);
    if (!fg_map_find(&stacks->traces, key)) {
        fg_map_at(&stacks->traces, key)->number = stacks->list.count;
        if (!list_frames(stacks, fg_jfr_constant(stacks->records, event, FG_JFR_STACK_TRACE),
                         error))
            return false;
    }
    uint64_t first = fg_map_find(&stacks->traces, key)->number;
    union fg_value *known = fg_map_at(&stacks->paths, first << 32 | *stack);
    if (known->number)
        *stack = (fg_stack_id)known->number;
    else if (!add_frames(stacks, stacks->list.items + first, stack, error))
        return false;
    known->number = *stack;
    return true;
}

fg_stack_id fg_jfr_add_class(struct fg_jfr_stacks *stacks, struct fg_jfr_record event,
                             enum fg_jfr_field_name field, fg_stack_id stack)
{
    struct fg_jfr_record class = fg_jfr_constant(stacks->records, event, field);
    if (!class.type)
        return stack;
    union fg_value *known = fg_map_at(&stacks->classes, (uint64_t)fg_jfr_integer(event, field));
    if (!known->number) {
        struct fg_text name = fg_jfr_string(stacks->records, class, FG_JFR_NAME, &stacks->class);
        if (!name.length)
            return stack;
        known->number = fg_jfr_class_frame(&stacks->builder, name);
    }
    return fg_stacks_child(&stacks->profile->stacks, stack, (fg_frame_id)known->number);
}
