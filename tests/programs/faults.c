/* faults COUNT: takes that many page faults in touch, one each millisecond. */
#include "common.h"

#include <sys/mman.h>

enum { PAGE = 1 << 16 };

static OWN_FRAME void touch(volatile char *page)
{
    *page = 1;
}

int main(int count, char **words)
{
    char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int left = (int)argument(count, words, 1, 1000); left; left--) {
        touch(page);
        madvise(page, PAGE, MADV_DONTNEED);
        usleep(1000);
    }
}
