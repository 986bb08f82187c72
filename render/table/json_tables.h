/* json_tables.h: the JSON of callers, callees, call trees and breakdowns. */
#ifndef FG_TABLE_JSON_TABLES_H
#define FG_TABLE_JSON_TABLES_H

#include "profile/functions.h"
#include "render/export/json.h"
#include "render/writer.h"

/* Adds to the open object the tables that the subject's options ask for. Returns false if they ask
 * for none. `functions` are the profile's. */
bool fg_json_write_tables(struct fg_json *json, const struct fg_subject *subject,
                          const struct fg_functions *functions);

#endif
