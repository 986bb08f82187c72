/* heat_report.h: a heat map as characters or as JSON, with its percentiles and outliers. */
#ifndef FG_TABLE_HEAT_REPORT_H
#define FG_TABLE_HEAT_REPORT_H

#include "base/number.h"
#include "render/picture/heat_outliers.h"
#include "render/writer.h"

struct fg_heat_report {
    struct fg_working_copy copy;
    struct fg_subject subject; /* its profile is the copy, which lacks what the options leave out */
    struct fg_heat_grid grid;
    struct fg_heat_summary summary;
    bool has_buckets; /* the input is a histogram, so each value is a bucket's upper bound */
};

/* `heat` replaces the subject's options of that name. The report must not move, and is to be
 * finished even if this fails. Finishing passes its notes to the subject. */
bool fg_heat_report_build(struct fg_heat_report *report, const struct fg_subject *subject,
                          const struct fg_heat_options *heat, size_t max_outliers,
                          struct fg_error *error);
void fg_heat_report_finish(struct fg_heat_report *report);

/* The value of --time that selects the outlier from the same input: "1.25,1.5". Seconds count from
 * the start of each file, so for joined files it is "2026-03-14T10:16:01.25,10:16:01.5". */
struct fg_time_text fg_outlier_range(const struct fg_outlier *outlier,
                                     const struct fg_origin *origin);

/* The text is ASCII, and fits 80 columns. */
bool fg_heat_write_text(const struct fg_subject *subject, FILE *stream, struct fg_error *error);
bool fg_heat_write_json(const struct fg_subject *subject, FILE *stream, struct fg_error *error);

#endif
