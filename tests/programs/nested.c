/* nested.c: a library that needs no relocation, in which outer calls middle, which calls leaf. */
#include "common.h"

#ifndef LEAF
#define LEAF leaf
#endif

#define EXPORTED __attribute__((noinline, visibility("protected")))

EXPORTED void LEAF(void);
EXPORTED void outer(int (*is_done)(void));

void LEAF(void)
{
    for (volatile int i = 0; i < 1000000; i++)
        ;
}

static OWN_FRAME void middle(void)
{
    LEAF();
    __asm__ volatile("");
}

void outer(int (*is_done)(void))
{
    while (!is_done())
        middle();
}
