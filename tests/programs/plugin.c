/* plugin.c: a library that tangle loads with dlopen. */
#include "common.h"

void plugged_in(void);

void plugged_in(void)
{
    burn(0.1);
}
