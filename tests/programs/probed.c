/* probed.c: calls each function, and passes each USDT probe, a known number of times.
 *
 * With an argument, it first waits for that file to exist. */
#include "common.h"

/* What sys/sdt.h makes of a probe without arguments. */
#define USDT(provider, name, semaphore)                                                            \
    __asm__ volatile("990: nop\n"                                                                  \
                     ".pushsection .note.stapsdt, \"\", \"note\"\n"                                \
                     ".balign 4\n"                                                                 \
                     ".4byte 8, 992f - 991f, 3\n"                                                  \
                     ".asciz \"stapsdt\"\n"                                                        \
                     "991: .8byte 990b, 0, " #semaphore "\n"                                       \
                     ".asciz \"" #provider "\", \"" #name "\", \"\"\n"                             \
                     "992: .balign 4\n"                                                            \
                     ".popsection")

__attribute__((section(".probes"), used)) volatile unsigned short is_traced;

OWN_FRAME void handle_request(void)
{
    USDT(shop, order__start, 0);
    if (is_traced)
        USDT(shop, order__done, is_traced);
    stay();
}

void serve(void) __attribute__((alias("handle_request")));

/* GCC makes a clone of this for its constant argument. */
static OWN_FRAME void scale(uint64_t factor)
{
    sink *= factor;
}

static INLINED void only_inlined(void)
{
    sink += 7;
}

OWN_FRAME void often(void)
{
    for (int i = 0; i < 300; i++)
        handle_request();
    stay();
}

OWN_FRAME void seldom(void)
{
    for (int i = 0; i < 20; i++) {
        handle_request();
        scale(3);
        only_inlined();
        sink += (uint64_t)getppid();
    }
}

int main(int count, char **words)
{
    while (count > 1 && access(words[1], F_OK) != 0)
        usleep(1000);
    often();
    seldom();
    return 0;
}
