/* protocol.h: what fgraph and its preloaded library agree on.
 *
 * The library reports by writing to a word at a fixed address, on which fgraph holds a hardware
 * watchpoint. The write becomes an ordinary sample, with the report in its registers:
 *
 *     rax: FG_PRELOAD_TAG plus the flags    rdi: the address    rsi: the size    rdx: the count */
#ifndef FG_PRELOAD_PROTOCOL_H
#define FG_PRELOAD_PROTOCOL_H

#include <stdint.h>

#define FG_PRELOAD_NAME "fgraph-heap.so"

/* Below where linkers put programs, and outside the shadow memory of the sanitizers. */
#define FG_WATCHED_PAGE UINT64_C(0x1f0000)

/* The words of that page. A sample takes up its whole stack copy in the ring buffer, however little
 * of it is filled, so shallow stacks may have a watchpoint of their own. */
enum fg_watched_word { FG_WORD_STACK, FG_WORD_SHALLOW_STACK, FG_WORD_NO_STACK };

enum { FG_SHALLOW_STACK_SIZE = 8192 };

#define FG_PRELOAD_TAG UINT64_C(0x6667726170680000)

enum fg_preload_flag {
    FG_PRELOAD_FREE = 1 << 0,
    FG_PRELOAD_MAPPING = 1 << 1,
    FG_PRELOAD_LOADED = 1 << 2,    /* no block: the library is at work in a new program */
    FG_PRELOAD_UNTRACKED = 1 << 3, /* there was no memory to remember it, so no free will come */
    FG_PRELOAD_FLAGS = 0xffff,
};

#define FG_SETTINGS_MARKER "fgraph settings"

/* fgraph writes these into its copy of the library, so that they do not depend on the environment.
 */
struct fg_preload_settings {
    char marker[16];
    uint64_t max_threshold;
    uint64_t burst; /* the bytes of ring buffer that may be filled in a millisecond */
    uint32_t stack_size;
    uint16_t tracks_frees, has_shallow_word;
};

#endif
