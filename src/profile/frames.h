/* frames.h: every distinct frame, stored once. */
#ifndef FG_FRAMES_H
#define FG_FRAMES_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/names.h"

typedef uint32_t fg_frame_id;

/* SVG files hold the values of these two enumerations. */
enum fg_kind {
    FG_KIND_NATIVE,
    FG_KIND_KERNEL,
    FG_KIND_JIT,
    FG_KIND_INLINED,
    FG_KIND_THREAD,
    FG_KIND_WAKER,
    FG_KIND_STATE, /* ends the stack of a wait: FG_BLOCKED, FG_PREEMPTED or FG_RUNNABLE */
    FG_KIND_COUNT
};

enum fg_frame_flag {
    FG_FRAME_MARKED = 1,    /* folded text shows its kind, as in "read_[k]" */
    FG_FRAME_UNNAMED = 2,   /* it has no symbol, and is called "[gzip]" or "gzip+0x4a10" */
    FG_FRAME_CUT = 4,       /* it stands for the missing root end of a stack */
    FG_FRAME_WAITING = 8,   /* among samples of running code, it is part of a wait */
    FG_FRAME_CHARGED = 16,  /* in a comparison, its weight is self weight of its caller */
    FG_FRAME_INTERNAL = 32, /* it only runs a language's code, as an interpreter's loop does */
};

#define FG_TRUNCATED "[truncated]"
#define FG_UNSAMPLED "[unsampled]"
#define FG_DISK "[disk]"
#define FG_BLOCKED "[blocked]"
#define FG_PREEMPTED "[preempted]"
#define FG_RUNNABLE "[runnable]"   /* woken, and waiting for a CPU */
#define FG_INTERRUPT "[interrupt]" /* ends the stack of a waker that is no thread */

/* The empty name, and the frame of the root, which has no name. */
enum { FG_NO_NAME = 0, FG_ROOT_FRAME = 0 };

/* Where in its function a frame is. Readers give frames these only on request, since they multiply
 * the stacks. Each part is 0 if it is unknown. */
struct fg_position {
    fg_name_id file;
    uint32_t line;
    uint64_t offset; /* in the frame's module */
};

enum { FG_NO_POSITION = 0 };

struct fg_frame {
    fg_name_id name;
    fg_name_id module; /* a path */
    uint32_t raw;      /* the symbolizer's id, in a frame that is not symbolized yet; else 0 */
    uint32_t position; /* an index plus one, or FG_NO_POSITION */
    uint8_t kind;
    uint8_t flags;
};

static inline bool fg_frame_is_function(struct fg_frame frame)
{
    return frame.kind != FG_KIND_THREAD && frame.kind != FG_KIND_STATE &&
           frame.kind != FG_KIND_WAKER && !(frame.flags & (FG_FRAME_CUT | FG_FRAME_CHARGED));
}

struct fg_frames {
    struct fg_names names;
    FG_VECTOR(struct fg_frame) rows;
    struct fg_index index;
    FG_VECTOR(struct fg_position) positions;
    struct fg_map position_ids; /* by hash */
};

/* Frames from the outermost in. */
struct fg_frame_list {
    fg_frame_id *items;
    size_t count, capacity;
};

void fg_frames_init(struct fg_frames *frames);
void fg_frames_free(struct fg_frames *frames);

/* Returns the frame's id, adding it if it is new. */
fg_frame_id fg_frames_intern(struct fg_frames *frames, struct fg_frame frame);
fg_frame_id fg_frames_add(struct fg_frames *frames, struct fg_text name, struct fg_text module,
                          enum fg_kind kind, unsigned flags);

/* Returns the frame that is like this one, but at the position. */
fg_frame_id fg_frames_place(struct fg_frames *frames, fg_frame_id id, struct fg_position position);

static inline struct fg_position fg_frames_position(const struct fg_frames *frames, fg_frame_id id)
{
    uint32_t position = frames->rows.items[id].position;
    return position ? frames->positions.items[position - 1] : (struct fg_position){0};
}

/* Adds a frame of another table. */
fg_frame_id fg_frames_import(struct fg_frames *frames, const struct fg_frames *from,
                             fg_frame_id id);

static inline struct fg_frame fg_frames_get(const struct fg_frames *frames, fg_frame_id id)
{
    return frames->rows.items[id];
}

static inline struct fg_text fg_frames_name(const struct fg_frames *frames, fg_frame_id id)
{
    return fg_names_text(&frames->names, frames->rows.items[id].name);
}

static inline struct fg_text fg_frames_module(const struct fg_frames *frames, fg_frame_id id)
{
    return fg_names_text(&frames->names, frames->rows.items[id].module);
}

/* Returns each frame's rank by name, for the caller to free. Ids depend on how the input was
 * divided among threads, so all output is ordered by rank instead. */
uint32_t *fg_frames_rank(const struct fg_frames *frames);

/* Appends text to a name, replacing the semicolons and newlines that would split it in folded
 * text. */
void fg_add_foldable(struct fg_buffer *name, struct fg_text text);

/* Appends the frame's name and any mark, as folded text has them. */
void fg_frames_spell(const struct fg_frames *frames, fg_frame_id id, struct fg_buffer *text);

/* Parses a frame from its folded spelling, and adds it. */
fg_frame_id fg_frames_add_spelled(struct fg_frames *frames, struct fg_text spelling);

#endif
