/* annotate_report.h: a function's source lines and instructions, from the table of lines. */
#ifndef FG_TABLE_ANNOTATE_REPORT_H
#define FG_TABLE_ANNOTATE_REPORT_H

#include "render/export/json.h"
#include "render/table/report.h"

/* These write each function of the name that the options give. */
void fg_report_annotations(struct fg_report *report);
void fg_json_write_annotations(struct fg_json *json, const struct fg_subject *subject);

#endif
