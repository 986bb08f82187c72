/* raw_frame.h: a frame as the unwinder finds it, before it is symbolized. */
#ifndef FG_SYMBOL_RAW_FRAME_H
#define FG_SYMBOL_RAW_FRAME_H

#include "base/vector.h"

#include <stdint.h>

enum fg_raw_kind {
    FG_RAW_USER,
    FG_RAW_KERNEL,
    FG_RAW_GUEST,   /* in a virtual machine or a hypervisor, whose mappings are unknown */
    FG_RAW_RUNTIME, /* a function of an interpreter or a VM; the offset is its number in the DSO */
    FG_RAW_TRUNCATED, /* stands for the callers that could not be unwound */
    FG_RAW_UNSAMPLED, /* the whole stack of CPU time that no sample saw */
};

struct fg_raw_frame {
    struct fg_dso *dso; /* NULL where nothing is mapped */
    uint64_t offset;    /* in the DSO; without one, the address */
    uint64_t address;   /* of the instruction: for a caller, within its call and not after it */
    enum fg_raw_kind kind;
};

/* Frames from the leaf to the root. */
struct fg_raw_frames {
    struct fg_raw_frame *items;
    size_t count, capacity;
};

/* What is wrong with a stack, in bits. */
enum fg_stack_defect {
    FG_DEFECT_TRUNCATED = 1 << 0,    /* unwinding stopped before the root */
    FG_DEFECT_DEPTH_LIMIT = 1 << 1,  /* the kernel's walk stopped at its limit */
    FG_DEFECT_NO_CALLERS = 1 << 2,   /* the code has no frame pointers for that walk */
    FG_DEFECT_NOT_UNWOUND = 1 << 3,  /* fgraph cannot unwind its architecture */
    FG_DEFECT_NO_USER_PART = 1 << 4, /* the kernel deferred that part, and never wrote it */
    FG_DEFECT_APPROXIMATE = 1 << 5,  /* a runtime's frames may not be the sample's own */
    FG_DEFECT_UNREAD = 1 << 6,       /* some of a runtime's frames could not be read */
    FG_DEFECT_PAST_COPY = 1 << 7,    /* they go on past the end of the stack copy */
};

enum { FG_DEFECT_COUNT = 8 };

#endif
