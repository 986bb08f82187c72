/* line_table.h: the weights of source lines and instructions, and their text.
 *
 * It lies beside the stacks, so that lines do not multiply those. Its sums are made once, of
 * frames that have positions, and so do not follow a later filter. */
#ifndef FG_PROFILE_LINE_TABLE_H
#define FG_PROFILE_LINE_TABLE_H

#include "base/map.h"
#include "base/names.h"
#include "profile/builds.h"

/* Each id in this file is of the table's own names, and is 0 for none. */

struct fg_line_weights {
    uint64_t self, total; /* a stack counts once in a total, however often it passes there */
};

struct fg_line_sum {
    fg_name_id function, module;
    /* The function that it was inlined into. Each line also has a row without, for all its uses. */
    fg_name_id host;
    fg_name_id file;
    uint32_t line;
    struct fg_line_weights weights;

    /* In a comparison: */
    struct fg_line_weights before;
    int8_t self_verdict, total_verdict; /* 1 for a significant rise, and -1 for a fall */
};

/* An instruction has a row for its host, and for each inlined function that it belongs to. */
struct fg_instruction {
    fg_name_id function, module, host;
    fg_name_id text;
    fg_name_id innermost, file; /* the function whose source it comes from, and where */
    uint32_t line, size;
    uint64_t address, offset; /* as the file has it, and as a position has it */
    struct fg_line_weights weights;
};

/* SVG files hold these values. */
enum fg_source_state {
    FG_SOURCE_UNREAD,
    FG_SOURCE_CURRENT,
    FG_SOURCE_NEWER,   /* than the build or the recording */
    FG_SOURCE_DIFFERS, /* from the compiler's checksum */
    FG_SOURCE_MISSING,
    FG_SOURCE_STATE_COUNT
};

enum { FG_MD5_SIZE = 16 };

struct fg_source_file {
    fg_name_id path;
    fg_name_id found; /* where its text was read; not saved */
    enum fg_source_state state;
    uint64_t built; /* the time of day at which the code was, or 0 */
    bool has_checksum;
    uint8_t checksum[FG_MD5_SIZE];
};

/* A zeroed table is empty. */
struct fg_line_table {
    struct fg_names names;
    FG_VECTOR(struct fg_line_sum) sums;
    FG_VECTOR(struct fg_instruction) instructions;
    FG_VECTOR(struct fg_source_file) files;
    struct fg_map texts; /* from fg_line_key to the id of that line's text */
    struct fg_map sum_rows, file_rows;
    uint64_t whole;   /* the profile's weight when the sums were made, or 0 */
    bool was_dropped; /* since a filter changed that weight */
};

void fg_line_table_free(struct fg_line_table *table);

fg_name_id fg_line_table_intern(struct fg_line_table *table, struct fg_text text);

static inline struct fg_text fg_line_table_name(const struct fg_line_table *table, fg_name_id id)
{
    return id ? fg_names_text(&table->names, id) : FG_TEXT("");
}

static inline uint64_t fg_line_key(fg_name_id file, uint32_t line)
{
    return (uint64_t)file << 32 | line;
}

/* Returns the index of the row that has the ids and the line of `key`, adding it without weights if
 * it is new. */
uint32_t fg_line_table_row(struct fg_line_table *table, struct fg_line_sum key);

/* The first adds the file if it is new, and the second returns NULL. */
struct fg_source_file *fg_line_table_file(struct fg_line_table *table, fg_name_id path);
const struct fg_source_file *fg_line_table_find_file(const struct fg_line_table *table,
                                                     fg_name_id path);

/* Sorts the rows by their texts, so that their order does not depend on how they were added. Equal
 * instructions become one. */
void fg_line_table_sort(struct fg_line_table *table);

/* Adds `other`. Instructions stay only for the modules of which there is one of the `builds`. */
void fg_line_table_merge(struct fg_line_table *table, const struct fg_line_table *other,
                         const struct fg_builds *builds);

#endif
