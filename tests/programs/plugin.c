/* plugin.c: a library for tangle to open. */
#include "common.h"

void plugged_in(void);

void plugged_in(void)
{
    burn(0.1);
}
