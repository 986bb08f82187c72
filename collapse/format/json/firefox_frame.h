/* firefox_frame.h: what a row of a Firefox profile's frame table says, in either format. */
#ifndef FG_JSON_FIREFOX_FRAME_H
#define FG_JSON_FIREFOX_FRAME_H

#include "collapse/format/json/firefox_file.h"
#include "symbol/symbolizer.h"

enum fg_firefox_frame_kind {
    FG_FIREFOX_LABEL,
    FG_FIREFOX_SCRIPT,
    FG_FIREFOX_SYMBOL,
    FG_FIREFOX_ADDRESS, /* native code that is not named yet */
};

struct fg_firefox_frame {
    enum fg_firefox_frame_kind kind;
    struct fg_text name, module, source;
    uint64_t first_line, line;  /* of the function, and within it; 0 if unknown */
    struct fg_firefox_lib *lib; /* or NULL */
    uint64_t address;           /* from the start of the lib. A caller's is within its call */
    bool is_inlined;
};

/* Fails if the row, or one that it refers to, is missing. */
bool fg_firefox_frame_read(const struct fg_firefox_file *file,
                           const struct fg_firefox_thread *thread, size_t row, bool is_leaf,
                           struct fg_firefox_frame *frame);

/* Finds the binary of a frame that is an address. */
struct fg_raw_frame fg_firefox_raw_frame(const struct fg_firefox_file *file, struct fg_dsos *dsos,
                                         const struct fg_firefox_frame *frame);

#endif
