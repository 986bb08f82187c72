/* request: computes, waits and allocates in separate functions, each as much as it is told to.
 *
 *     request CHECKSUM_MS SLEEP_MS BLOCK_BYTES
 */
#include "common.h"

enum { REQUESTS = 10 };

static OWN_FRAME void parse(void)
{
    burn(0.003);
    free(malloc(3000));
}

static OWN_FRAME void render(void)
{
    burn(0.002);
    usleep(1000);
    free(malloc(2000));
}

static OWN_FRAME void checksum(double milliseconds)
{
    burn(milliseconds / 1000);
}

static OWN_FRAME void query(double milliseconds, size_t bytes)
{
    usleep((useconds_t)(1000 * milliseconds));
    free(malloc(bytes));
    stay();
}

int main(int count, char **words)
{
    for (int i = 0; i < REQUESTS; i++) {
        parse();
        checksum(argument(count, words, 1, 1));
        query(argument(count, words, 2, 0), (size_t)argument(count, words, 3, 1000));
        render();
    }
    return 0;
}
