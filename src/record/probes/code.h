/* code.h: the instructions of one contiguous part of a function. */
#ifndef FG_PROBES_CODE_H
#define FG_PROBES_CODE_H

#include "symbol/binary.h"

enum fg_flow {
    FG_FLOW_NEXT,
    FG_FLOW_PADDING,
    FG_FLOW_STOP, /* a trap, or a call, which may be one that never returns */
    FG_FLOW_RETURN,
    FG_FLOW_BRANCH, /* to the target, or on to the next */
    FG_FLOW_JUMP,
    FG_FLOW_TABLE,   /* an indirect jump within the function */
    FG_FLOW_UNKNOWN, /* an indirect jump that may leave it */
};

struct fg_instruction {
    uint64_t address, target;
    enum fg_flow flow;
    bool is_emulated;     /* by the kernel, under a probe */
    bool keeps_arguments; /* and the stack pointer, and goes on to the next */
    bool is_locked;
    bool checks_go_stack;
};

struct fg_code {
    struct fg_instruction *items;
    size_t count, capacity;
    uint64_t start, end;
};

/* Decodes the part that has the address. Fails unless its bounds are known, and it is instructions
 * from end to end whose jumps land on instructions. The caller frees `items` either way. */
bool fg_code_decode(struct fg_code *code, struct fg_binary *binary, uint64_t address);

/* Whether a jump to the address lands on an instruction of the code. */
bool fg_code_has_target(const struct fg_code *code, uint64_t address);

#endif
