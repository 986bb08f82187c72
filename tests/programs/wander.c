/* wander: runs until it is stopped, and nearly every sample has a deep stack that none had before.
 */
#include "common.h"

static void turn(uint64_t path, int depth);

static OWN_FRAME void left(uint64_t path, int depth)
{
    turn(path, depth);
    stay();
}

static OWN_FRAME void right(uint64_t path, int depth)
{
    turn(path, depth);
    stay();
    stay();
}

static OWN_FRAME void turn(uint64_t path, int depth)
{
    if (depth)
        (path >> 63 ? left : right)(path * 6364136223846793005 + 1, depth - 1);
    stay();
}

int main(void)
{
    for (uint64_t path = 1;; path++)
        turn(path * 0x9e3779b97f4a7c15, 800);
}
