/* mappings MAPPINGS CHILDREN MICROSECONDS: makes so many executable mappings at falling addresses,
 * and then runs so many short children that each map one page of code, and then sleep so long. */
#include "common.h"

#include <sys/mman.h>
#include <sys/wait.h>

static void *map_anonymous(size_t size, int protection)
{
    void *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        _exit(1);
    return memory;
}

static OWN_FRAME void afterwards(void)
{
    burn(0.05);
}

int main(int count, char **words)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), mappings = (size_t)argument(count, words, 1, 0);
    /* Each is reported as code and then taken back, so that the kernel's limit is never reached. */
    char *region = map_anonymous(page * (mappings + 1), PROT_NONE);
    for (size_t i = mappings; i--;) {
        mprotect(region + i * page, page, PROT_READ | PROT_EXEC);
        mprotect(region + i * page, page, PROT_NONE);
    }
    for (int children = (int)argument(count, words, 2, 0); children > 0; children--) {
        if (!fork()) {
            map_anonymous(page, PROT_READ | PROT_EXEC);
            usleep((useconds_t)argument(count, words, 3, 0));
            _exit(0);
        }
        wait(NULL);
    }
    afterwards();
    stay();
    return 0;
}
