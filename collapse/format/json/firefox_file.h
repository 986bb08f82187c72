/* firefox_file.h: the tables of a profile of the Firefox Profiler.
 *
 * The processed format, which samply writes too, has tables of columns. Gecko's own format has
 * tables of rows, which are turned into columns here. */
#ifndef FG_JSON_FIREFOX_FILE_H
#define FG_JSON_FIREFOX_FILE_H

#include "collapse/format/json/importer.h"

#include <math.h>

enum fg_firefox_column_id {
    FG_FIREFOX_SAMPLE_STACK,
    FG_FIREFOX_SAMPLE_TIME,
    FG_FIREFOX_SAMPLE_TIME_DELTA,
    FG_FIREFOX_SAMPLE_WEIGHT,
    FG_FIREFOX_SAMPLE_CPU,
    FG_FIREFOX_STACK_FRAME,
    FG_FIREFOX_STACK_PREFIX,
    FG_FIREFOX_STACK_PREFIX_OFFSET,
    FG_FIREFOX_FRAME_FUNCTION,
    FG_FIREFOX_FRAME_LOCATION, /* Gecko's, in place of a function */
    FG_FIREFOX_FRAME_ADDRESS,
    FG_FIREFOX_FRAME_LINE,
    FG_FIREFOX_FRAME_INLINE_DEPTH,
    FG_FIREFOX_FRAME_LIB,
    FG_FIREFOX_FUNCTION_NAME,
    FG_FIREFOX_FUNCTION_IS_JS,
    FG_FIREFOX_FUNCTION_RESOURCE,
    FG_FIREFOX_FUNCTION_FILE,
    FG_FIREFOX_FUNCTION_SOURCE,
    FG_FIREFOX_FUNCTION_LINE,
    FG_FIREFOX_RESOURCE_LIB,
    FG_FIREFOX_SOURCE_FILE,
    FG_FIREFOX_STRINGS, /* ids in the file's texts */
    FG_FIREFOX_COLUMN_COUNT
};

/* Numbers as JavaScript has them. A null is NAN. */
struct fg_firefox_column {
    double *items;
    size_t count, capacity;
};

/* Each fg_name_id in this file is of the file's texts, in which 0 is the empty one. */

struct fg_firefox_thread {
    fg_name_id name, process_name, pid, tid, weight_type;
    size_t process;
    struct fg_firefox_column columns[FG_FIREFOX_COLUMN_COUNT];
};

struct fg_firefox_lib {
    fg_name_id name, path, code_id, breakpad_id;
    double start, end, offset; /* Gecko's */
    struct fg_dso *dso;        /* NULL until a frame needs it */
};

/* The processed format has just one, which stands for all. */
struct fg_firefox_process {
    double start_time; /* in milliseconds since 1970; its samples' times count from it */
    FG_VECTOR(struct fg_firefox_lib) libs; /* Gecko's are sorted by their starts */
};

struct fg_firefox_file {
    struct fg_names texts;
    bool is_processed, has_allocations;
    fg_name_id product, system, time_unit, cpu_unit;
    FG_VECTOR(struct fg_firefox_process) processes;
    FG_VECTOR(struct fg_firefox_thread) threads; /* those that have samples */
    struct fg_firefox_thread shared;             /* the columns that are not each thread's own */
};

/* The file must be freed even if this fails. */
bool fg_firefox_parse(struct fg_firefox_file *file, struct fg_stream *stream,
                      struct fg_error *error);
void fg_firefox_free(struct fg_firefox_file *file);

/* The thread's own column, or else the shared one. */
static inline const struct fg_firefox_column *
fg_firefox_column(const struct fg_firefox_file *file, const struct fg_firefox_thread *thread,
                  enum fg_firefox_column_id id)
{
    return thread->columns[id].count ? &thread->columns[id] : &file->shared.columns[id];
}

static inline double fg_firefox_cell(const struct fg_firefox_column *column, size_t row)
{
    return row < column->count ? column->items[row] : NAN;
}

/* A cell as a count or an address, or 0 if it is none. */
static inline uint64_t fg_firefox_whole(double cell)
{
    return cell >= 0 && cell < 0x1p64 ? (uint64_t)cell : 0;
}

/* Whether a cell is an index in a table of `count` rows. */
static inline bool fg_firefox_is_row(double cell, size_t count)
{
    return cell >= 0 && cell < (double)count && cell == floor(cell);
}

#endif
