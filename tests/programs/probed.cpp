// probed.cpp: overloads and a template, each called a known number of times.
static volatile long sink;

namespace shop
{
__attribute__((noinline)) void add(int value)
{
    sink = sink + value;
}

__attribute__((noinline)) void add(const char *text)
{
    sink = sink + *text;
}

template <typename A, typename B> __attribute__((noinline)) void pair(A a, B b)
{
    sink = sink + a * b;
}
} // namespace shop

int main(int count, char **words)
{
    for (int i = 0; i < 10; i++)
        shop::add(i);
    for (int i = 0; i < 5; i++)
        shop::add(words[0]);
    shop::pair(count, sink);
}
