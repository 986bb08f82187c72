/* mappings.h: telling from the record of a mapping what its code is. */
#ifndef FG_PERF_MAPPINGS_H
#define FG_PERF_MAPPINGS_H

#include "collapse/perf/record.h"
#include "process/address_space.h"

struct fg_perf_mapping {
    struct fg_mapping mapping;
    int32_t pid;
    bool in_kernel;
};

/* Returns false unless the record maps code. Parsing one twice does no harm. */
bool fg_perf_mapping_parse(struct fg_perf_mapping *mapped, struct fg_dsos *dsos,
                           const struct fg_perf_record *record);

#endif
