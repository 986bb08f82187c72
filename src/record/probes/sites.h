/* sites.h: from what the user names to the places in files where probes go. */
#ifndef FG_PROBES_SITES_H
#define FG_PROBES_SITES_H

#include "record/probes/files.h"

/* One name may stand for at most so many. */
enum { FG_MAX_PROBE_SITES = 1000 };

struct fg_probe_site {
    struct fg_binary *binary; /* borrowed from the files */
    uint64_t offset;          /* in that file */
    uint64_t semaphore;       /* the offset of a USDT probe's, or 0 */
};

struct fg_probe_sites {
    struct fg_probe_site *items;
    size_t count, capacity;
};

/* Appends the site, unless the list has it already. */
void fg_probe_sites_add(struct fg_probe_sites *sites, struct fg_probe_site site);

/* Appends the first instruction of each function that "[FILE:]FUNCTION" names. A FILE that is not
 * in the list yet is added. Fails, listing near names, if there is none. */
bool fg_find_functions(struct fg_probe_files *files, struct fg_text name,
                       struct fg_probe_sites *sites, struct fg_error *error);

/* The same for the USDT probes that "[[FILE:]PROVIDER:]NAME" names. */
bool fg_find_usdt_probes(struct fg_probe_files *files, struct fg_text name,
                         struct fg_probe_sites *sites, struct fg_error *error);

#endif
