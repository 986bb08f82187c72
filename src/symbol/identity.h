/* identity.h: what a recording says about a mapped file, and whether a file here is that one. */
#ifndef FG_SYMBOL_IDENTITY_H
#define FG_SYMBOL_IDENTITY_H

#include "symbol/elf_file.h"

#include <sys/stat.h>

/* A field that is unknown is 0. The inode's generation has 32 bits. Above those, fgraph's recorder
 * puts a stamp, since a file that is overwritten keeps its inode. */
struct fg_file_identity {
    struct fg_build_id id;
    uint64_t device, inode, generation;
};

/* Saved recordings store these values. Any other stamp is a hash of a size and a time. */
enum {
    FG_STAMP_NONE,
    FG_STAMP_OVERWRITTEN, /* the mapped contents were gone before the recorder saw them */
    FG_STAMP_IN_MEMORY,   /* the recorder saw the file only in the process's memory */
};

uint32_t fg_stamp_of(const struct stat *status);

static inline uint32_t fg_identity_stamp(const struct fg_file_identity *identity)
{
    return (uint32_t)(identity->generation >> 32);
}

static inline void fg_identity_set_stamp(struct fg_file_identity *identity, uint32_t stamp)
{
    identity->generation = (uint64_t)stamp << 32 | (uint32_t)identity->generation;
}

bool fg_identity_has_inode(const struct fg_file_identity *identity, int descriptor);

/* Whether the identity has a stamp, and the file has another. */
bool fg_identity_is_outdated(const struct fg_file_identity *identity, int descriptor);

#endif
