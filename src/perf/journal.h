/* journal.h: features among the records of a .data, so that it can be read before it is finished.
 *
 * They are in records of a type that perf skips. docs/data-format.md has the layout. */
#ifndef FG_PERF_JOURNAL_H
#define FG_PERF_JOURNAL_H

#include "perf/features.h"

/* In place of a feature: no more records follow. */
enum { FG_JOURNAL_END = 0 };

enum { FG_JOURNAL_HEADER_SIZE = FG_RECORD_HEADER_SIZE + 16 };

/* Appends a record with the next piece of a feature, which it takes from `rest`. */
void fg_journal_put(struct fg_buffer *records, uint32_t feature, struct fg_text *rest);

/* A zeroed one has read nothing. */
struct fg_journal {
    struct fg_buffer pieces;
    bool has_entries, has_ended;
};

/* Takes the body of such a record. Fails as fg_feature_take does. */
bool fg_journal_take(struct fg_journal *journal, struct fg_perf_file *file, struct fg_cursor body,
                     struct fg_error *error);

#endif
