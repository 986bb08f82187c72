/* data_file.h: writing a perf.data. docs/data-format.md says what it holds. */
#ifndef FG_DATA_FILE_H
#define FG_DATA_FILE_H

#include "collapse/perf/features.h"

#include <stdio.h>

struct fg_data_file;

/* The events must not change from now on. Faults in writing are left in `output`'s error state. */
struct fg_data_file *fg_data_file_open(FILE *output, const struct fg_perf_events *events,
                                       bool is_compressed, struct fg_error *error);

/* Records must come in time order. */
void fg_data_file_add(struct fg_data_file *file, struct fg_text record);

/* Whether a write has failed, so that there is no use in going on. */
bool fg_data_file_has_failed(const struct fg_data_file *file);

/* Returns the contents of a feature, for the caller to fill in. It is written unless it is empty.
 */
struct fg_buffer *fg_data_file_feature(struct fg_data_file *file, enum fg_feature feature);

bool fg_data_file_finish(struct fg_data_file *file, struct fg_error *error);
void fg_data_file_free(struct fg_data_file *file);

#endif
