/* rule.h: how to get from a frame to its caller's, worked out once for each address. */
#ifndef FG_RULE_H
#define FG_RULE_H

#include "collapse/symbol/binary.h"
#include "collapse/symbol/machine.h"

enum fg_rule_kind {
    FG_RULE_NONE,      /* there is no call-frame information */
    FG_RULE_OUTERMOST, /* the frame has no caller */
    FG_RULE_OFFSETS,   /* all is at fixed offsets, as it nearly always is */
    FG_RULE_GENERAL,   /* it takes DWARF expressions */
};

enum { FG_MOST_SAVED = 12 };

struct fg_rule {
    enum fg_rule_kind kind;
    bool is_signal_frame;
    uint8_t base, saved_count; /* the frame's address is register `base` plus `offset` */
    int32_t offset;
    struct {
        uint8_t number;
        int32_t offset; /* from the frame's address */
    } saved[FG_MOST_SAVED];
    Dwarf_Frame *frame; /* of a general rule; owned */
};

struct fg_rule fg_rule_at(const struct fg_architecture *architecture, struct fg_binary *binary,
                          uint64_t address);

/* Turns the registers into the caller's, whose program counter is the return address. */
bool fg_rule_apply(const struct fg_rule *rule, const struct fg_architecture *architecture,
                   const struct fg_stack_copy *stack, struct fg_registers *registers);

/* Whether the return address is still in the link register. */
bool fg_rule_is_leaf(const struct fg_rule *rule, const struct fg_architecture *architecture);

/* Whether the frame pointer leads to the frame's own record of its caller. */
bool fg_rule_keeps_frame_pointer(const struct fg_rule *rule,
                                 const struct fg_architecture *architecture);

#endif
