#include "symbol/identity.h"

#include "base/index.h"
#include "base/number.h"

#include <linux/fs.h>
#include <sys/ioctl.h>

uint32_t fg_stamp_of(const struct stat *status)
{
    uint64_t hash = fg_hash_pair((uint64_t)status->st_size, fg_nanoseconds(status->st_mtim));
    return (uint32_t)hash | 1U << 31;
}

/* An overlay file system has a device of its own, and may put its layer in an inode's high bits. */
bool fg_identity_has_inode(const struct fg_file_identity *identity, int descriptor)
{
    struct stat status;
    uint32_t wanted = (uint32_t)identity->generation;
    long generation = 0;
    return fstat(descriptor, &status) == 0 &&
           (uint32_t)status.st_ino == (uint32_t)identity->inode &&
           (!wanted || ioctl(descriptor, FS_IOC_GETVERSION, &generation) != 0 ||
            (uint32_t)generation == wanted);
}

bool fg_identity_is_outdated(const struct fg_file_identity *identity, int descriptor)
{
    struct stat status;
    return fg_identity_stamp(identity) && fstat(descriptor, &status) == 0 &&
           fg_stamp_of(&status) != fg_identity_stamp(identity);
}
