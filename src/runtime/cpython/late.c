#include "runtime/cpython/late.h"

enum { MAX_HISTORY = 1 << 16, MAX_CODE_SIZE = 16 << 10, PAGE = 4096, ANY_DEPTH = 1 };

/* A group's `outer` is the code object that the next evaluator towards the root is running. */
enum { UNKNOWN_OUTER, NO_OUTER };

struct fg_cpython_live_frame {
    struct fg_cpython_frame frame;
    uint64_t address;
    uint64_t outer;      /* of its group */
    size_t callers;      /* how many it has within its group */
    uint64_t caller_key; /* 0 for an entry frame */
};

static const struct fg_cpython_frame unknown = {.is_entry = true};

struct reading {
    struct fg_cpython_late *late;
    struct fg_cpython *python;
    const struct fg_cpython_offsets *at;
    struct fg_remote *memory;
    const struct fg_thread_state *sample;
    struct fg_cpython_frames *frames;
};

/* An evaluator always holds the state of its thread. Returns 0 if that is gone. */
static uint64_t find_thread_state(const struct reading *reading,
                                  const struct fg_cpython_evaluator *evaluator)
{
    const struct fg_cpython_offsets *at = reading->at;
    uint64_t *known = fg_cache_at(&reading->late->thread_states, (uint32_t)reading->sample->tid);
    uint64_t runtime = reading->python->build->runtime + reading->python->bias;
    uint64_t interpreter = fg_remote_u64(reading->memory, runtime + at->interpreters_head);
    uint64_t thread = 0;
    if (fg_cpython_holds(evaluator, *known))
        return *known;
    for (size_t i = 0; i < FG_CPYTHON_MAX_THREADS && (thread || interpreter); i++) {
        if (!thread) {
            thread = fg_remote_u64(reading->memory, interpreter + at->threads_head);
            interpreter = fg_remote_u64(reading->memory, interpreter + at->interpreter_next);
        }
        if (fg_cpython_holds(evaluator, thread))
            return *known = thread;
        thread = fg_remote_u64(reading->memory, thread + at->thread_next);
    }
    return *known;
}

/* Frames lie one above the other in chunks of whole pages, so the offset in a page stands for the
 * depth, in any thread. A generator's frame is within its object instead. */
static uint64_t key_of(const struct reading *reading, uint64_t address, uint64_t outer,
                       struct fg_cpython_frame frame)
{
    enum { FLAGS = 48, GENERATOR_OR_COROUTINE = 0x2a0 };
    bool has_depth = !(fg_remote_u32(reading->memory, frame.code + FLAGS) & GENERATOR_OR_COROUTINE);
    return fg_hash_pair(frame.code ^ (uint64_t)frame.fingerprint << 32,
                        outer * PAGE + (has_depth ? address % PAGE : 0));
}

static void remember(struct fg_cpython_late *late, uint64_t key, struct fg_cpython_live_frame live)
{
    if (late->history.count == MAX_HISTORY) {
        late->history.count = 0;
        fg_map_free(&late->seen);
    }
    union fg_value *row = fg_map_at(&late->seen, key);
    if (!row->number) {
        fg_vector_push(&late->history, live);
        row->number = late->history.count;
    }
    late->history.items[row->number - 1] = live;
}

static const struct fg_cpython_live_frame *recall(const struct fg_cpython_late *late, uint64_t key)
{
    const union fg_value *row = fg_map_find(&late->seen, key);
    return row ? &late->history.items[row->number - 1] : NULL;
}

/* The links are followed first, which brings the frames into the cache in the least time. */
static bool list_frames(const struct reading *reading, uint64_t thread,
                        struct fg_cpython_live_frames *list)
{
    const struct fg_cpython_offsets *at = reading->at;
    struct fg_remote *memory = reading->memory;
    memory->not_before = fg_now();
    uint64_t address = fg_cpython_current_frame(at, fg_cpython_read, memory, thread);
    for (uint64_t i = 0, next = address; next && i < FG_CPYTHON_MAX_FRAMES; i++)
        next = fg_remote_u64(memory, next + at->previous);
    memory->not_before = reading->sample->time;
    if (fg_cpython_is_shim(at, fg_cpython_read, memory, address))
        address = fg_remote_u64(memory, address + at->previous);
    for (list->count = 0; address && list->count < FG_CPYTHON_MAX_FRAMES;) {
        struct fg_cpython_live_frame live = {.address = address};
        address = fg_cpython_read_frame(at, fg_cpython_read, memory, address, &live.frame);
        fg_vector_push(list, live);
    }
    reading->late->is_too_deep = address != 0;
    return !address && list->count && fg_vector_last(list).frame.is_entry;
}

/* The thread runs on while it is read. So only those frames count that two reads agree on. */
static void list_live_frames(const struct reading *reading, uint64_t thread)
{
    enum { MAX_READS = 4 };
    struct fg_cpython_late *late = reading->late;
    struct fg_cpython_live_frames *lists[] = {&late->live, &late->check};
    size_t done = 0, agreed = 0;
    for (size_t reads = 0; reads < MAX_READS && done < 2; reads++)
        done += list_frames(reading, thread, lists[done]);
    for (; done == 2 && agreed < FG_MIN(late->live.count, late->check.count); agreed++) {
        const struct fg_cpython_live_frame *one = &fg_vector_last(&late->live) - agreed;
        const struct fg_cpython_live_frame *other = &fg_vector_last(&late->check) - agreed;
        if (one->address != other->address || one->frame.code != other->frame.code ||
            !fg_cpython_is_a(reading->python, one->frame.code, reading->python->build->code_type))
            break;
    }
    if (agreed)
        memmove(late->live.items, late->live.items + late->live.count - agreed,
                agreed * sizeof *late->live.items);
    late->live.count = agreed;
}

static void update_live_frames(const struct reading *reading, uint64_t thread)
{
    struct fg_cpython_late *late = reading->late;
    if (late->live_thread == thread && late->live_time >= reading->sample->time)
        return;
    late->live_thread = thread;
    late->live_time = fg_now();
    list_live_frames(reading, thread);
    uint64_t key = 0;
    struct fg_cpython_live_frame caller = {.frame.code = NO_OUTER};
    for (size_t i = late->live.count; i--;) {
        struct fg_cpython_live_frame *live = &late->live.items[i];
        live->outer = live->frame.is_entry ? caller.frame.code : caller.outer;
        live->callers = live->frame.is_entry ? 0 : caller.callers + 1;
        live->caller_key = live->frame.is_entry ? 0 : key;
        uint16_t bytes = reading->python->build->layout.bytecode_object;
        key = bytes ? fg_remote_u64(reading->memory, live->frame.code + bytes)
                    : key_of(reading, live->address, live->outer, live->frame);
        remember(late, key, *live);
        remember(late, key_of(reading, ANY_DEPTH, live->outer, live->frame), *live);
        caller = *live;
    }
}

/* Counts the live frames from the leaf up to the first that the evaluator holds; 0 if none. */
static size_t count_frames_to(const struct fg_cpython_live_frames *live,
                              const struct fg_cpython_evaluator *evaluator)
{
    for (size_t i = 0; i < live->count; i++) {
        if (fg_cpython_holds(evaluator, live->items[i].address))
            return i + 1;
    }
    return 0;
}

/* Pairs the evaluators with the live groups from the outermost in, since those change least. A
 * truncated sample has no evaluators for the groups near the root. */
static void learn_places(const struct reading *reading,
                         const struct fg_cpython_evaluator *evaluators, size_t count, bool is_whole)
{
    const struct fg_cpython_late *late = reading->late;
    size_t i = is_whole ? late->live.count : count_frames_to(&late->live, &evaluators[count - 1]);
    while (i-- && count) {
        if (!i || late->live.items[i - 1].frame.is_entry)
            fg_cpython_places_learn(late->places, reading->python, &evaluators[--count],
                                    late->live.items[i].address, late->live.items[i].frame.code);
    }
}

/* The bytecode follows the header of its code object, or before 3.11 that of a bytes object. */
static uint64_t find_code_around(const struct reading *reading, uint64_t instruction)
{
    const struct fg_cpython_build *build = reading->python->build;
    bool is_inline = reading->at->bytecode;
    uint64_t header =
        (instruction - (is_inline ? reading->at->bytecode : FG_PY_BYTES_DATA)) & ~UINT64_C(7);
    for (size_t i = 0; i < MAX_CODE_SIZE / 8; i++, header -= 8) {
        if (!fg_cpython_is_a(reading->python, header,
                             is_inline ? build->code_type : build->bytes_type))
            continue;
        const struct fg_cpython_live_frame *seen = is_inline ? NULL : recall(reading->late, header);
        return seen ? seen->frame.code : header;
    }
    return 0;
}

/* Returns a frame without code unless the instruction is in that code. */
static struct fg_cpython_frame frame_at(const struct reading *reading, uint64_t code,
                                        uint64_t instruction)
{
    uint32_t offset;
    if (!fg_cpython_is_in_code(reading->python, code, instruction, &offset))
        return unknown;
    /* The pointer has moved past the instruction. */
    return (struct fg_cpython_frame){
        .code = code,
        .fingerprint = fg_cpython_fingerprint(reading->at, fg_cpython_read, reading->memory, code),
        .offset = (offset - FG_MIN(offset, 2)) & INT32_MAX,
        .is_entry = true};
}

/* The pointer moves between a register and the C frame, where an old value stays behind. So
 * registers come first, and a pointer that agrees with the frame's own code is best. */
static struct fg_cpython_frame find_running_frame(const struct reading *reading,
                                                  const struct fg_cpython_evaluator *evaluator,
                                                  uint64_t code_in_frame)
{
    const struct fg_cpython_tally *tally = fg_cpython_places_of(reading->late->places, evaluator);
    struct fg_cpython_frame frame = unknown;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t place = 0; place < FG_CPYTHON_PLACES && !frame.code; place++) {
            uint64_t instruction = fg_cpython_value_at(evaluator, place);
            bool trusts_frame = !pass && place >= FG_CPYTHON_REGISTER_PLACES;
            if (!instruction || tally->instruction.counts[place] <= tally->frame.most / 3)
                continue;
            frame = frame_at(reading, code_in_frame, instruction);
            if (!frame.code && !trusts_frame)
                frame = frame_at(reading, find_code_around(reading, instruction), instruction);
        }
    }
    return frame;
}

/* What the sample says of one evaluator. */
struct group {
    uint64_t address; /* of its innermost frame */
    struct fg_cpython_frame running;
    bool is_confirmed; /* by the instruction pointer */
};

static bool add_live_group(const struct reading *reading, struct group group, uint64_t outer)
{
    const struct fg_cpython_late *late = reading->late;
    const struct fg_cpython_live_frame *live = late->live.items, *end = live + late->live.count;
    while (live < end && live->address != group.address)
        live++;
    if (live == end || group.running.code != live->frame.code ||
        (outer != UNKNOWN_OUTER && outer != live->outer))
        return false;
    group.running.is_entry = live->frame.is_entry;
    fg_vector_push(reading->frames, group.running);
    while (!live->frame.is_entry)
        fg_vector_push(reading->frames, (++live)->frame);
    return true;
}

/* An unconfirmed function may only have reused the frame's memory, so it must have been seen under
 * this outer function. In a deep recursion, frames of different depths share a key, and the count
 * of callers ends that cycle. */
static void add_remembered_group(const struct reading *reading, struct group group, uint64_t outer)
{
    const struct fg_cpython_live_frame *seen =
        recall(reading->late, key_of(reading, group.address, outer, group.running));
    if (!seen)
        seen = recall(reading->late, key_of(reading, ANY_DEPTH, outer, group.running));
    group.running.is_entry = seen && seen->frame.is_entry;
    if (seen || group.is_confirmed)
        fg_vector_push(reading->frames, group.running);
    while (seen && seen->callers) {
        const struct fg_cpython_live_frame *caller = recall(reading->late, seen->caller_key);
        seen = caller && caller->callers < seen->callers ? caller : NULL;
        if (seen)
            fg_vector_push(reading->frames, seen->frame);
    }
    if (!seen)
        fg_vector_push(reading->frames, unknown);
}

/* This pointer too may have several places, of which the registers are the most current. */
static uint64_t frame_address(const struct reading *reading,
                              const struct fg_cpython_evaluator *evaluator)
{
    const struct fg_cpython_votes *votes =
        &fg_cpython_places_of(reading->late->places, evaluator)->frame;
    uint64_t usual = 0;
    for (size_t place = 0; votes->most && place < FG_CPYTHON_PLACES; place++) {
        if (4 * votes->counts[place] <= 3 * votes->most)
            continue;
        uint64_t address = fg_cpython_value_at(evaluator, place);
        uint64_t code = fg_remote_u64(reading->memory, address + reading->at->code) & ~UINT64_C(1);
        if (fg_cpython_is_a(reading->python, code, reading->python->build->code_type))
            return address;
        usual = votes->counts[place] == votes->most ? address : usual;
    }
    return usual;
}

static struct group read_group(const struct reading *reading,
                               const struct fg_cpython_evaluator *evaluator)
{
    struct group group = {.address = frame_address(reading, evaluator)};
    struct fg_cpython_frame stored;
    fg_cpython_read_frame(reading->at, fg_cpython_read, reading->memory, group.address, &stored);
    group.running = find_running_frame(reading, evaluator, stored.code);
    group.is_confirmed = group.running.code;
    if (!group.is_confirmed &&
        fg_cpython_is_a(reading->python, stored.code, reading->python->build->code_type))
        group.running = stored;
    return group;
}

/* Returns whether it is exact. Before 3.11 a group is one frame, which usually stays with its code
 * object after it returns. */
static bool add_group(const struct reading *reading, struct group group, uint64_t outer)
{
    if (!reading->at->bytecode)
        fg_vector_push(reading->frames, group.running);
    else if (!add_live_group(reading, group, outer)) {
        add_remembered_group(reading, group, outer);
        return false;
    }
    return group.is_confirmed;
}

/* In its first and last instructions, the innermost evaluator has only a part of its C frame, or
 * still has the registers of the next one. */
static bool is_between_frames(const struct reading *reading,
                              const struct fg_cpython_evaluator evaluators[2])
{
    uint64_t sizes[2], address = frame_address(reading, evaluators);
    for (size_t i = 0; i < 2; i++)
        sizes[i] = evaluators[i].frame_end - evaluators[i].registers.values[FG_RSP];
    return (address && address == frame_address(reading, evaluators + 1)) ||
           (evaluators[0].frame_end && evaluators[1].frame_end && sizes[0] < sizes[1] / 2);
}

struct fg_cpython_verdict fg_cpython_late_read(struct fg_cpython_late *late,
                                               const struct fg_thread_state *sample,
                                               const struct fg_cpython_evaluator *evaluators,
                                               size_t count, bool is_whole,
                                               struct fg_cpython_frames *frames)
{
    struct reading reading = {.late = late,
                              .python = late->python,
                              .at = &late->python->build->layout.offsets,
                              .memory = &late->python->instance->memory,
                              .sample = sample,
                              .frames = frames};
    update_live_frames(&reading, find_thread_state(&reading, &evaluators[count - 1]));
    learn_places(&reading, evaluators, count, is_whole);
    struct fg_cpython_verdict verdict = {
        .is_exact = true, .skips_first = count > 1 && is_between_frames(&reading, evaluators)};
    struct group group = read_group(&reading, &evaluators[verdict.skips_first]);
    for (size_t i = verdict.skips_first + 1u; i < count; i++) {
        struct group outer = read_group(&reading, &evaluators[i]);
        verdict.is_exact &= add_group(&reading, group, outer.running.code);
        group = outer;
    }
    verdict.is_exact &= add_group(&reading, group, is_whole ? NO_OUTER : UNKNOWN_OUTER);
    return verdict;
}

void fg_cpython_late_free(struct fg_cpython_late *late)
{
    fg_map_free(&late->thread_states);
    fg_map_free(&late->seen);
    free(late->live.items);
    free(late->check.items);
    free(late->history.items);
}
