/* frames.h: how CPython's frames are linked and read. The BPF program shares this with the C code,
 * so it uses only the kernel's types. */
#ifndef FG_CPYTHON_FRAMES_H
#define FG_CPYTHON_FRAMES_H

#include <linux/types.h>

/* Offsets of fields, named as in CPython. Those that a version lacks are 0. */
struct fg_cpython_offsets {
    __u16 interpreters_head;              /* in _PyRuntime */
    __u16 interpreter_next, threads_head; /* in PyInterpreterState */
    __u16 thread_next, thread_id;         /* in PyThreadState */
    __u16 current_frame;                  /* in PyThreadState, or in its cframe if it has one */
    __u16 cframe;
    __u16 previous, code, instruction; /* in a frame */
    __u16 is_entry, owner;
    __u16 instruction_size; /* before 3.11 `instruction` is an index, and this is its unit */
    __u16 bytecode;         /* in PyCodeObject, from 3.11 */
    __u16 filename;         /* the name and one more pointer follow it */
};

enum {
    FG_CPYTHON_MAX_FRAMES = 1536,
    FG_CPYTHON_MAX_THREADS = 4096,
    FG_CPYTHON_OWNED_BY_EVALUATOR = 3, /* this owner and later ones mark a frame on the C stack */
};

/* The evaluator is the C function that runs bytecode. One call of it runs a group of frames, of
 * which the outermost is the entry frame. */
struct fg_cpython_frame {
    __u64 code;
    __u32 fingerprint; /* tells the code object from later ones at its address */
    __u32 offset : 31; /* in its bytecode */
    __u32 is_entry : 1;
};

/* What the BPF program writes for one sample. Only `count` frames are sent, from the leaf. */
struct fg_cpython_stack {
    __u64 start_time, end_time, stack_pointer;
    __u32 tid;
    __u16 count, is_whole;
    struct fg_cpython_frame frames[FG_CPYTHON_MAX_FRAMES];
};

/* What it must know about a process. */
struct fg_cpython_process {
    __u64 runtime; /* the address of _PyRuntime */
    struct fg_cpython_offsets offsets;
};

/* Reads `size` bytes of the process's memory, or zeroes them. */
typedef void fg_cpython_reader(void *context, __u64 address, void *bytes, __u32 size);

#define FG_CPYTHON_INLINE static inline __attribute__((always_inline, unused))

FG_CPYTHON_INLINE __u64 fg_cpython_word(fg_cpython_reader *read, void *context, __u64 address)
{
    __u64 word;
    read(context, address, &word, sizeof word);
    return word;
}

FG_CPYTHON_INLINE __u64 fg_cpython_current_frame(const struct fg_cpython_offsets *at,
                                                 fg_cpython_reader *read, void *context,
                                                 __u64 thread)
{
    __u64 holder = at->cframe ? fg_cpython_word(read, context, thread + at->cframe) : thread;
    return fg_cpython_word(read, context, holder + at->current_frame);
}

/* A later code object may get the same strings' addresses too, but hardly their lengths and hashes.
 */
FG_CPYTHON_INLINE __u32 fg_cpython_fingerprint(const struct fg_cpython_offsets *at,
                                               fg_cpython_reader *read, void *context, __u64 code)
{
    enum { LENGTH_AND_HASH = 16 };
    __u64 words[7], mixed = 0;
    read(context, code + at->filename, words, 3 * sizeof *words);
    read(context, words[0] + LENGTH_AND_HASH, words + 3, 2 * sizeof *words);
    read(context, words[1] + LENGTH_AND_HASH, words + 5, 2 * sizeof *words);
    for (int i = 0; i < 7; i++)
        mixed = (mixed + words[i]) * 0x9e3779b97f4a7c15;
    return (__u32)(mixed >> 32);
}

/* Whether it is a shim: a frame without code, which follows an entry frame from 3.12 on. */
FG_CPYTHON_INLINE int fg_cpython_is_shim(const struct fg_cpython_offsets *at,
                                         fg_cpython_reader *read, void *context, __u64 address)
{
    return at->owner && (__u8)fg_cpython_word(read, context, address + at->owner) >=
                            FG_CPYTHON_OWNED_BY_EVALUATOR;
}

/* Reads only what is in the frame itself, so no fingerprint, and no sign of a shim after it.
 * Returns the address of the next frame, or 0. */
FG_CPYTHON_INLINE __u64 fg_cpython_read_fields(const struct fg_cpython_offsets *at,
                                               fg_cpython_reader *read, void *context,
                                               __u64 address, struct fg_cpython_frame *frame)
{
    __u64 code = fg_cpython_word(read, context, address + at->code) & ~(__u64)1;
    __u64 instruction = fg_cpython_word(read, context, address + at->instruction);
    frame->code = code;
    frame->offset =
        (at->bytecode ? instruction - code - at->bytecode : instruction * at->instruction_size) &
        0x7fffffff;
    frame->is_entry =
        !at->bytecode ||
        (at->is_entry && (__u8)fg_cpython_word(read, context, address + at->is_entry));
    return fg_cpython_word(read, context, address + at->previous);
}

/* Reads a frame that is no shim. Returns the address of its caller, or 0. */
FG_CPYTHON_INLINE __u64 fg_cpython_read_frame(const struct fg_cpython_offsets *at,
                                              fg_cpython_reader *read, void *context, __u64 address,
                                              struct fg_cpython_frame *frame)
{
    __u64 previous = fg_cpython_read_fields(at, read, context, address, frame);
    frame->fingerprint = fg_cpython_fingerprint(at, read, context, frame->code);
    if (!fg_cpython_is_shim(at, read, context, previous))
        return previous;
    frame->is_entry = 1;
    return fg_cpython_word(read, context, previous + at->previous);
}

#endif
