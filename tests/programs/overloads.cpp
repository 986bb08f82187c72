// overloads.cpp: two functions of one name.
#include "common.h"

OWN_FRAME void work(int)
{
    burn(0.05);
}

OWN_FRAME void work(const char *)
{
    burn(0.06);
}

int main(int count, char **words)
{
    work(count);
    work(words[0]);
    stay();
}
