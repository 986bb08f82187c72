/* shares [SECONDS]: spends 50% in large_frames, 30% in a callback of qsort and 20% in an inlined
 * call. */
#include "common.h"

static double unit;

/* Most of the buffer is never touched, so the stack has holes. */
static OWN_FRAME void large_frames(int depth)
{
    volatile char buffer[12 * 1024];
    buffer[0] = 1;
    if (depth)
        large_frames(depth - 1);
    else
        burn(5 * unit);
    sink += (uint64_t)buffer[0];
}

static int compare(const void *left, const void *right)
{
    burn(3 * unit);
    return *(const int *)left - *(const int *)right;
}

static OWN_FRAME void through_libc(void)
{
    int numbers[] = {2, 1};
    qsort(numbers, 2, sizeof *numbers, compare);
    stay();
}

static INLINED void inlined(void)
{
    burn(2 * unit);
}

static OWN_FRAME void holder(void)
{
    inlined();
}

int main(int count, char **words)
{
    unit = argument(count, words, 1, 1) / 10;
    holder();
    through_libc();
    large_frames(2);
    return 0;
}
