/* switches COUNT [MICROSECONDS]: two processes pass a byte back and forth, and work between turns.
 * It prints the seconds that this took. */
#include "common.h"

#include <sys/wait.h>

static OWN_FRAME void volley(int from, int to, long count, double work)
{
    for (char byte; count-- && read(from, &byte, 1) == 1;) {
        for (double end = seconds_of(CLOCK_MONOTONIC) + work; seconds_of(CLOCK_MONOTONIC) < end;)
            stay();
        sink += (uint64_t)write(to, &byte, 1);
    }
}

int main(int count, char **words)
{
    int there[2], back[2];
    if (pipe(there) != 0 || pipe(back) != 0 || write(there[1], "", 1) != 1)
        return 1;
    double start = seconds_of(CLOCK_MONOTONIC);
    int is_child = fork() == 0;
    volley(is_child ? there[0] : back[0], is_child ? back[1] : there[1],
           (long)argument(count, words, 1, 1000) / 2, argument(count, words, 2, 0) / 1e6);
    if (!is_child)
        printf("%f\n", seconds_of(CLOCK_MONOTONIC) - start);
    return !is_child && wait(NULL) < 0;
}
