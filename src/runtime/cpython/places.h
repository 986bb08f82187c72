/* places.h: where one build's evaluator keeps the pointers to its frame and its instruction.
 *
 * That is the compiler's choice, so it is learnt from the samples whose frames are still live. A
 * place is a register, or a word of the evaluator's C frame counted from the end. */
#ifndef FG_CPYTHON_PLACES_H
#define FG_CPYTHON_PLACES_H

#include "runtime/cpython/code.h"

enum { FG_CPYTHON_REGISTER_PLACES = 16, FG_CPYTHON_PLACES = 128 };

/* One call of the evaluator in a sample. */
struct fg_cpython_evaluator {
    size_t index;    /* among the walk's frames */
    uint64_t offset; /* of its program counter, in the build */
    bool was_interrupted;
    struct fg_registers registers;
    const struct fg_stack_copy *stack;
    uint64_t frame_end; /* of its C frame; 0 if unknown */
};

/* Returns 0 for a place that the sample does not have. */
uint64_t fg_cpython_value_at(const struct fg_cpython_evaluator *evaluator, size_t place);
bool fg_cpython_holds(const struct fg_cpython_evaluator *evaluator, uint64_t value);

/* How often each place had the pointer. */
struct fg_cpython_votes {
    uint16_t counts[FG_CPYTHON_PLACES], most;
};

struct fg_cpython_tally {
    struct fg_cpython_votes frame, instruction;
};

/* A zeroed one knows nothing. */
struct fg_cpython_places {
    struct fg_cpython_tally anywhere;
    struct fg_map
        sites; /* the tallies of evaluators at a call, by its offset, and of running ones */
};

/* Learns from an evaluator that may be running the live frame at an address. */
void fg_cpython_places_learn(struct fg_cpython_places *places, struct fg_cpython *python,
                             const struct fg_cpython_evaluator *evaluator, uint64_t frame,
                             uint64_t code);

/* Returns the tally that fits the evaluator best. */
const struct fg_cpython_tally *fg_cpython_places_of(const struct fg_cpython_places *places,
                                                    const struct fg_cpython_evaluator *evaluator);

void fg_cpython_places_free(struct fg_cpython_places *places);

#endif
