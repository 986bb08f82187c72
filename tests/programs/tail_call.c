/* A function that ends with a jump into the C library, so that only a return probe sees its end. */
#include <unistd.h>

__attribute__((noipa)) static int nap(void)
{
    return usleep(10000);
}

__attribute__((noipa)) static int serve(void)
{
    return nap() + 1;
}

int main(void)
{
    for (int i = 0; i < 10; i++)
        serve();
}
