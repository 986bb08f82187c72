/* raw_frame.h: a frame as the unwinder finds it, before it is symbolized. */
#ifndef FG_SYMBOL_RAW_FRAME_H
#define FG_SYMBOL_RAW_FRAME_H

#include "base/vector.h"

#include <stdint.h>

enum fg_raw_kind {
    FG_RAW_USER,
    FG_RAW_KERNEL,
    FG_RAW_GUEST,     /* in a virtual machine or a hypervisor, whose mappings are unknown */
    FG_RAW_RUNTIME,   /* a function of an interpreter or a VM; the offset is the runtime's own id */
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

#endif
