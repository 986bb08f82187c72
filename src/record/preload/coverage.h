/* coverage.h: finding the programs that ran without the library, or in spite of it. */
#ifndef FG_PRELOAD_COVERAGE_H
#define FG_PRELOAD_COVERAGE_H

#include "process/pipeline.h"

/* A zeroed one is empty. */
struct fg_preload_coverage {
    struct fg_map starting; /* by pid: the programs from which the library has yet to report */
    struct fg_map checked;  /* by DSO index: those from which it has */
    struct fg_names missed; /* a phrase for each program */
};

/* Takes an event that is not a sample. */
void fg_preload_coverage_take(struct fg_preload_coverage *coverage, const struct fg_event *event);

/* Takes the library's first report from a program. */
void fg_preload_coverage_confirm(struct fg_preload_coverage *coverage,
                                 const struct fg_event *report);

/* Adds a warning that names them. */
void fg_preload_coverage_report(struct fg_preload_coverage *coverage, uint64_t now,
                                struct fg_profile *description);

void fg_preload_coverage_free(struct fg_preload_coverage *coverage);

#endif
