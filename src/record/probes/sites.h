/* sites.h: from what the user names to the places in files where probes go. */
#ifndef FG_PROBES_SITES_H
#define FG_PROBES_SITES_H

#include "base/error.h"
#include "record/options.h"
#include "symbol/binary.h"

/* The programs and libraries that the options' command or processes use. A zeroed list is empty. */
struct fg_probe_files {
    FG_VECTOR(struct fg_binary *) binaries; /* open, with a descriptor each */
    FG_VECTOR(char *) paths;                /* as the user knows them */
};

void fg_probe_files_list(struct fg_probe_files *files, const struct fg_record_options *options);
void fg_probe_files_free(struct fg_probe_files *files);

struct fg_probe_site {
    struct fg_binary *binary; /* borrowed from the files */
    uint64_t offset;          /* in that file */
    uint64_t semaphore;       /* the offset of a USDT probe's, or 0 */
};

struct fg_probe_sites {
    struct fg_probe_site *items;
    size_t count, capacity;
};

/* Appends the first instruction of each function that "[FILE:]FUNCTION" names. A FILE that is not
 * in the list yet is added. Fails, listing near names, if there is none. */
bool fg_find_functions(struct fg_probe_files *files, struct fg_text name,
                       struct fg_probe_sites *sites, struct fg_error *error);

/* The same for the USDT probes that "[[FILE:]PROVIDER:]NAME" names. */
bool fg_find_usdt_probes(struct fg_probe_files *files, struct fg_text name,
                         struct fg_probe_sites *sites, struct fg_error *error);

#endif
