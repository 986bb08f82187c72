#include "runtime/cpython/late.h"

enum { MAX_ROUNDS = 2000, MAX_HISTORY = 1 << 16, MAX_CODE_SIZE = 16 << 10, PAGE = 4096 };

struct fg_cpython_live_frame {
    struct fg_cpython_frame frame;
    uint64_t address;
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

/* Returns 0 for a place that the sample does not have. */
static uint64_t value_at(const struct reading *reading,
                         const struct fg_cpython_evaluator *evaluator, size_t place)
{
    uint64_t value = 0, slot = evaluator->frame_end - 8 * (place - FG_CPYTHON_REGISTER_PLACES + 1);
    if (place < FG_CPYTHON_REGISTER_PLACES)
        fg_registers_get(&evaluator->registers, place, &value);
    else if (evaluator->frame_end && slot >= evaluator->registers.values[FG_RSP])
        fg_stack_read(&reading->sample->stack, slot, &value);
    return value;
}

static bool holds(const struct reading *reading, const struct fg_cpython_evaluator *evaluator,
                  uint64_t value)
{
    for (size_t place = 0; value && place < FG_CPYTHON_PLACES; place++) {
        if (value_at(reading, evaluator, place) == value)
            return true;
    }
    return false;
}

/* An evaluator always holds the state of its thread. Returns 0 if that is gone. */
static uint64_t find_thread_state(const struct reading *reading,
                                  const struct fg_cpython_evaluator *evaluator)
{
    const struct fg_cpython_offsets *at = reading->at;
    uint64_t *known = fg_cache_at(&reading->late->thread_states, (uint32_t)reading->sample->tid);
    uint64_t runtime = reading->python->build->runtime + reading->python->bias;
    uint64_t interpreter = fg_remote_u64(reading->memory, runtime + at->interpreters_head);
    uint64_t thread = 0;
    if (holds(reading, evaluator, *known))
        return *known;
    for (size_t i = 0; i < FG_CPYTHON_MAX_THREADS && (thread || interpreter); i++) {
        if (!thread) {
            thread = fg_remote_u64(reading->memory, interpreter + at->threads_head);
            interpreter = fg_remote_u64(reading->memory, interpreter + at->interpreter_next);
        }
        if (holds(reading, evaluator, thread))
            return *known = thread;
        thread = fg_remote_u64(reading->memory, thread + at->thread_next);
    }
    return *known;
}

/* Frames lie one above the other in chunks of whole pages, so the offset in a page stands for the
 * depth, in any thread. A generator's frame is within its object instead. */
static uint64_t key_of(const struct reading *reading, uint64_t address,
                       struct fg_cpython_frame frame)
{
    enum { FLAGS = 48, GENERATOR_OR_COROUTINE = 0x2a0 };
    bool has_depth = !(fg_remote_u32(reading->memory, frame.code + FLAGS) & GENERATOR_OR_COROUTINE);
    return fg_hash_pair(frame.code, (uint64_t)frame.fingerprint << 32 | (has_depth ? address % PAGE : 0));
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

/* Lists nothing if the thread changed its frames while they were being read. */
static void list_live_frames(const struct reading *reading, uint64_t thread)
{
    struct fg_cpython_late *late = reading->late;
    const struct fg_cpython_offsets *at = reading->at;
    uint64_t address = fg_cpython_current_frame(at, fg_cpython_read, reading->memory, thread);
    if (fg_cpython_is_shim(at, fg_cpython_read, reading->memory, address))
        address = fg_remote_u64(reading->memory, address + at->previous);
    for (late->live.count = 0; address && late->live.count < FG_CPYTHON_MAX_FRAMES;) {
        struct fg_cpython_live_frame live = {.address = address};
        address = fg_cpython_read_frame(at, fg_cpython_read, reading->memory, address, &live.frame);
        if (!fg_cpython_is_a(reading->python, live.frame.code, reading->python->build->code_type))
            break;
        fg_vector_push(&late->live, live);
        if (!address && live.frame.is_entry)
            return;
    }
    late->live.count = 0;
}

static void remember_live_frames(const struct reading *reading)
{
    struct fg_cpython_late *late = reading->late;
    uint64_t key = 0;
    for (size_t i = reading->at->bytecode ? late->live.count : 0; i--;) {
        struct fg_cpython_live_frame *live = &late->live.items[i];
        live->caller_key = live->frame.is_entry ? 0 : key;
        key = key_of(reading, live->address, live->frame);
        remember(late, key, *live);
    }
}

static void add_vote(uint32_t *votes, size_t place, size_t *best)
{
    if (++votes[place] > votes[*best])
        *best = place;
}

/* A pointer to the start of the bytecode need not be the one that moves. */
static void vote(const struct reading *reading, const struct fg_cpython_evaluator *evaluator,
                 const struct fg_cpython_live_frame *live)
{
    struct fg_cpython_places *places = reading->late->places;
    if (!holds(reading, evaluator, live->address))
        return;
    places->rounds++;
    for (size_t place = 0; place < FG_CPYTHON_PLACES; place++) {
        uint64_t value = value_at(reading, evaluator, place);
        uint32_t offset;
        if (value == live->address)
            add_vote(places->frame_votes, place, &places->frame);
        if (fg_cpython_is_in_code(reading->python, live->frame.code, value, &offset) && offset)
            add_vote(places->instruction_votes, place, &places->instruction);
    }
}

/* Pairs the evaluators with the live groups from the root, where they change least. */
static void learn_places(const struct reading *reading,
                         const struct fg_cpython_evaluator *evaluators, size_t count)
{
    const struct fg_cpython_late *late = reading->late;
    for (size_t i = late->live.count; i-- && count && late->places->rounds < MAX_ROUNDS;) {
        if (!i || late->live.items[i - 1].frame.is_entry)
            vote(reading, &evaluators[--count], &late->live.items[i]);
    }
}

/* From 3.11 the bytecode is within its code object, whose header can be found from there. */
static uint64_t find_code_around(const struct reading *reading, uint64_t instruction,
                                 uint32_t *offset)
{
    uint64_t code = (instruction - reading->at->bytecode) & ~UINT64_C(7);
    for (size_t i = 0; reading->at->bytecode && i < MAX_CODE_SIZE / 8; i++, code -= 8) {
        if (fg_cpython_is_a(reading->python, code, reading->python->build->code_type))
            return fg_cpython_is_in_code(reading->python, code, instruction, offset) ? code : 0;
    }
    return 0;
}

/* Returns a frame without code if the instruction is in none. */
static struct fg_cpython_frame running_frame(const struct reading *reading, uint64_t address,
                                             uint64_t instruction)
{
    struct fg_cpython_frame frame;
    uint32_t offset = 0;
    fg_cpython_read_frame(reading->at, fg_cpython_read, reading->memory, address, &frame);
    if (!fg_cpython_is_in_code(reading->python, frame.code, instruction, &offset)) {
        frame.code = find_code_around(reading, instruction, &offset);
        frame.fingerprint =
            fg_cpython_fingerprint(reading->at, fg_cpython_read, reading->memory, frame.code);
    }
    /* The pointer has moved past the instruction. */
    frame.offset = (offset - FG_MIN(offset, 2)) & INT32_MAX;
    return frame;
}

/* Before 3.11 a group is one frame. It stays with its code object after it returns, for reuse. */
static bool add_frame_object(const struct reading *reading, uint64_t address,
                             struct fg_cpython_frame running)
{
    bool is_frame = fg_cpython_is_a(reading->python, address, reading->python->build->frame_type);
    struct fg_cpython_frame frame = running.code ? running : unknown;
    if (!running.code && is_frame)
        fg_cpython_read_frame(reading->at, fg_cpython_read, reading->memory, address, &frame);
    fg_vector_push(reading->frames, frame);
    return true;
}

static bool add_live_group(const struct reading *reading, uint64_t address,
                           struct fg_cpython_frame running)
{
    const struct fg_cpython_late *late = reading->late;
    const struct fg_cpython_live_frame *live = late->live.items, *end = live + late->live.count;
    while (live < end && live->address != address)
        live++;
    if (live == end || (running.code && running.code != live->frame.code))
        return false;
    running.is_entry = live->frame.is_entry;
    fg_vector_push(reading->frames, running.code ? running : live->frame);
    while (!live->frame.is_entry)
        fg_vector_push(reading->frames, (++live)->frame);
    return true;
}

static const struct fg_cpython_live_frame *recall(const struct fg_cpython_late *late, uint64_t key)
{
    const union fg_value *row = fg_map_find(&late->seen, key);
    return row ? &late->history.items[row->number - 1] : NULL;
}

static void add_remembered_group(const struct reading *reading, uint64_t address,
                                 struct fg_cpython_frame running)
{
    const struct fg_cpython_live_frame *seen =
        running.code ? recall(reading->late, key_of(reading, address, running)) : NULL;
    running.is_entry = seen && seen->frame.is_entry;
    if (running.code)
        fg_vector_push(reading->frames, running);
    for (size_t depth = 0; seen && seen->caller_key && depth < FG_CPYTHON_MAX_FRAMES; depth++) {
        if ((seen = recall(reading->late, seen->caller_key)))
            fg_vector_push(reading->frames, seen->frame);
    }
    if (!seen || seen->caller_key)
        fg_vector_push(reading->frames, unknown);
}

static bool add_group(const struct reading *reading, const struct fg_cpython_evaluator *evaluator)
{
    const struct fg_cpython_places *places = reading->late->places;
    uint64_t address = places->rounds ? value_at(reading, evaluator, places->frame) : 0;
    struct fg_cpython_frame running =
        running_frame(reading, address, value_at(reading, evaluator, places->instruction));
    if (!reading->at->bytecode)
        return add_frame_object(reading, address, running);
    if (add_live_group(reading, address, running))
        return running.code;
    add_remembered_group(reading, address, running);
    return false;
}

bool fg_cpython_late_read(struct fg_cpython_late *late, const struct fg_thread_state *sample,
                          const struct fg_cpython_evaluator *evaluators, size_t count,
                          struct fg_cpython_frames *frames)
{
    struct reading reading = {.late = late,
                              .python = late->python,
                              .at = &late->python->build->layout.offsets,
                              .memory = &late->python->instance->memory,
                              .sample = sample,
                              .frames = frames};
    list_live_frames(&reading, find_thread_state(&reading, &evaluators[count - 1]));
    remember_live_frames(&reading);
    learn_places(&reading, evaluators, count);
    bool is_exact = true;
    for (size_t i = 0; i < count; i++)
        is_exact &= add_group(&reading, &evaluators[i]);
    return is_exact;
}

void fg_cpython_late_free(struct fg_cpython_late *late)
{
    fg_map_free(&late->thread_states);
    fg_map_free(&late->seen);
    free(late->live.items);
    free(late->history.items);
}
