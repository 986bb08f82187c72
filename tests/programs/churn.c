/* churn.c: calls functions of libc that have several names. */
#include "common.h"

#include <fcntl.h>

int main(void)
{
    while (seconds_of(CLOCK_THREAD_CPUTIME_ID) < 0.3) {
        for (int i = 0; i < 100; i++)
            free(malloc(2000));
        for (int i = 0; i < 5; i++)
            close(open("/dev/null", O_RDONLY));
    }
    return 0;
}
