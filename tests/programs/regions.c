/* regions: maps known numbers of bytes, and unmaps parts of them. */
#include "common.h"

#include <fcntl.h>
#include <sys/mman.h>

enum { MIB = 1 << 20, WRITABLE = PROT_READ | PROT_WRITE, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS };

/* Maps 16 MiB, which is the peak, and keeps 5 in two parts. */
static OWN_FRAME void in_parts(void)
{
    char *memory = mmap(NULL, 16 * MIB, WRITABLE, ANONYMOUS, -1, 0);
    munmap(memory + 2 * MIB, 10 * MIB);
    sink += (uintptr_t)mmap(memory + 15 * MIB, MIB, PROT_NONE, ANONYMOUS | MAP_FIXED, -1, 0);
}

/* Maps 1 MiB and then 3, which it keeps. */
static OWN_FRAME void by_mremap(void)
{
    void *memory = mmap(NULL, MIB, WRITABLE, ANONYMOUS, -1, 0);
    sink += (uintptr_t)mremap(memory, MIB, 3 * MIB, MREMAP_MAYMOVE);
}

static OWN_FRAME void not_counted(void)
{
    sink += (uintptr_t)mmap(NULL, MIB, PROT_NONE, ANONYMOUS, -1, 0);
    sink += (uintptr_t)mmap(NULL, MIB, WRITABLE, ANONYMOUS | MAP_STACK, -1, 0);
    void *file = mmap(NULL, MIB, WRITABLE, MAP_PRIVATE, open("/proc/self/exe", O_RDONLY), 0);
    sink += (uintptr_t)mremap(file, MIB, 2 * MIB, MREMAP_MAYMOVE);
}

int main(void)
{
    in_parts();
    by_mremap();
    not_counted();
    return 0;
}
