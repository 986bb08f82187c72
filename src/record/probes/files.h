/* files.h: the programs and libraries in which probes can go. */
#ifndef FG_PROBES_FILES_H
#define FG_PROBES_FILES_H

#include "base/error.h"
#include "record/options.h"
#include "symbol/binary.h"

enum fg_file_role {
    FG_FILE_PROGRAM,
    FG_FILE_LIBRARY,
    FG_FILE_EXTRA, /* not known to be in use, and so searched only when it is named */
};

struct fg_file_origin {
    enum fg_file_role role;
    int root; /* of the process that maps the file, or AT_FDCWD */
};

/* The programs and libraries that the options' command or processes use. A zeroed list is empty.
 * The three vectors have one item for each file. */
struct fg_probe_files {
    FG_VECTOR(struct fg_binary *) binaries; /* open, with a descriptor each */
    FG_VECTOR(char *) paths;                /* as the user knows them */
    FG_VECTOR(struct fg_file_origin) origins;
    const char *command; /* the one that is recorded, or NULL; borrowed from the options */
    bool is_listed;
};

/* Listing them again does nothing. */
void fg_probe_files_list(struct fg_probe_files *files, const struct fg_record_options *options);
void fg_probe_files_free(struct fg_probe_files *files);

/* Takes the descriptor, which may be -1. Returns the file's index, whether or not it is new, or -1
 * if it is not an ELF file. */
int32_t fg_probe_files_add(struct fg_probe_files *files, int descriptor, struct fg_text path,
                           struct fg_file_origin origin);

/* Appends the indexes of the files that a path, a command's name or a library's short name stands
 * for. One that is not in the list yet is added. */
bool fg_probe_files_find(struct fg_probe_files *files, struct fg_text name, struct fg_ids *indexes,
                         struct fg_error *error);

#endif
