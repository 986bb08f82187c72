/* symbolizer.h: from raw frames to symbols and locations.
 *
 * While events flow, raw frames are only numbered. They are looked up when a profile is needed,
 * each one once: loading debug information would hold up a recording, and a JIT compiler may not
 * have written its map yet. */
#ifndef FG_SYMBOL_SYMBOLIZER_H
#define FG_SYMBOL_SYMBOLIZER_H

#include "profile/profile.h"
#include "symbol/dso.h"
#include "symbol/frame_builder.h"
#include "symbol/jit.h"
#include "symbol/raw_frame.h"
#include "symbol/saved_symbols.h"

/* Ids count from 1. */
typedef uint32_t fg_raw_id;

struct fg_preloader;
struct fg_symbolizer_row;
struct fg_sampled_dso;

/* A zeroed symbolizer needs only its first field. */
struct fg_symbolizer {
    struct fg_dsos *dsos;
    struct fg_saved_symbols saved; /* those that the recording came with */
    bool skips_dwarf;              /* to save memory, look up no inlined calls and no lines */

    FG_VECTOR(struct fg_symbolizer_row) rows; /* by id, less one */
    FG_VECTOR(fg_raw_id) free_ids;
    FG_VECTOR(struct fg_sampled_dso) sampled; /* the DSOs that have frames */
    struct fg_preloader *preloader;           /* or NULL */
    struct fg_map unmapped_ids;
    struct fg_map runtime_frames; /* from the hash of symbols to their number */
};

void fg_symbolizer_free(struct fg_symbolizer *symbolizer);

/* From now on, reads each DSO's tables on that many more threads as soon as it has a frame. It is
 * for a saved recording, whose frames are all looked up at its end. */
void fg_symbolizer_preload(struct fg_symbolizer *symbolizer, unsigned threads);

/* Whether the code at the frame's address can be replaced, so that its id depends on the time. */
static inline bool fg_raw_frame_varies(const struct fg_raw_frame *frame)
{
    return frame->dso && frame->dso->jit && frame->dso->jit->has_dump;
}

/* Returns the id of a frame that was sampled at `time`, adding it if it is new. */
fg_raw_id fg_symbolizer_add(struct fg_symbolizer *symbolizer, const struct fg_raw_frame *frame,
                            uint64_t time);

/* Returns the frame's symbols, which the symbolizer owns. */
struct fg_symbols fg_symbolizer_lookup(struct fg_symbolizer *symbolizer, fg_raw_id id);

/* Looks up all frames ahead of their use, with the DSOs shared among `jobs` threads. */
void fg_symbolizer_lookup_all(struct fg_symbolizer *symbolizer, unsigned jobs);

/* Adds the frame's locations to the table, and returns the innermost. */
fg_location_id fg_symbolizer_locate(struct fg_symbolizer *symbolizer, fg_raw_id id,
                                    struct fg_frame_builder *builder,
                                    struct fg_locations *locations);

/* For functions that only a running process can name: returns the number of the runtime frame that
 * has these symbols, and copies them if they are new. Numbers count from 1. */
uint32_t fg_symbolizer_intern(struct fg_symbolizer *symbolizer, const struct fg_symbols *symbols);

/* Makes later lookups see the JIT symbols that running processes have written since. */
void fg_symbolizer_refresh(struct fg_symbolizer *symbolizer);

/* Says that a process is done with its JIT code, and closes the files. Only the symbols of sampled
 * frames stay in memory, unless a child process has inherited the code. */
void fg_symbolizer_retire_jit(struct fg_symbolizer *symbolizer, struct fg_dso *dso);

/* Forgets the frames of the DSOs that are disused. Their ids will be given to other frames. */
void fg_symbolizer_sweep(struct fg_symbolizer *symbolizer, uint64_t before);

/* Looks up a frame, and adds it to a table that can be saved. */
void fg_symbolizer_save(struct fg_symbolizer *symbolizer, fg_raw_id id,
                        struct fg_saved_symbols *saved);

/* The same without loading DWARF, so inlined calls may be missing. Returns false, and adds nothing,
 * for JIT code that may yet get a name. */
bool fg_symbolizer_save_quickly(struct fg_symbolizer *symbolizer, fg_raw_id id,
                                struct fg_saved_symbols *saved);

/* The index is below `sampled.count`. */
struct fg_dso *fg_symbolizer_sampled_dso(const struct fg_symbolizer *symbolizer, size_t index);

/* Notes in a symbolized profile which builds it saw, which frames have no names or doubtful ones,
 * and why. */
void fg_symbolizer_report(const struct fg_symbolizer *symbolizer, struct fg_profile *profile);

#endif
