/* Computes in one function until SIGUSR1, and from then on in another. */
#include <signal.h>

static volatile sig_atomic_t has_changed;
static volatile unsigned long work;

static void change(int number)
{
    has_changed = number;
}

__attribute__((noinline)) void before_change(void)
{
    while (!has_changed)
        work++;
}

__attribute__((noinline)) void after_change(void)
{
    while (has_changed)
        work--;
}

int main(void)
{
    signal(SIGUSR1, change);
    before_change();
    after_change();
    return 0;
}
