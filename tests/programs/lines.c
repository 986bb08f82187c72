/* Page faults on known lines, so that their shares are exact. The tests find them by their marks.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile char *page;
static long page_size;

static inline __attribute__((always_inline)) void touch_inline(void)
{
    *(page += page_size) = 3; /* INLINED */
}

__attribute__((noinline)) void touch_called(int depth)
{
    if (depth)
        touch_called(depth - 1); /* RECURSION */
    else
        *(page += page_size) = 4; /* LEAF */
    __asm__ volatile("" ::: "memory");
}

__attribute__((noinline)) void work(int second)
{
    for (int i = 0; i < 1000; i++)
        *(page += page_size) = 1; /* FIRST */
    for (int i = 0; i < second; i++)
        *(page += page_size) = 2; /* SECOND */
    for (int i = 0; i < 300; i++)
        touch_inline(); /* INLINE_CALL */
    for (int i = 0; i < 200; i++)
        touch_called(3); /* CALL */
}

int main(int count, char **words)
{
    page_size = sysconf(_SC_PAGESIZE);
    size_t size = 10000 * (size_t)page_size;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, size, MADV_NOHUGEPAGE);
    page = pages;
    work(count > 1 ? (int)strtol(words[1], NULL, 10) : 500);
    return 0;
}
