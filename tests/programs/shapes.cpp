// shapes: templates, a lambda and an operator, behind a frame of 12 KB.
#include <algorithm>
#include <ctime>
#include <vector>

namespace shapes {

template <typename T> struct Grid {
    std::vector<T> cells = std::vector<T>(20000);

    __attribute__((noinline)) void operator()(unsigned seed)
    {
        volatile char scratch[12 * 1024];
        scratch[0] = 1;
        for (T &cell : cells)
            cell = seed = seed * 1664525 + 1013904223;
        std::sort(cells.begin(), cells.end(), [](T left, T right) { return left % 1009 < right % 1009; });
        cells[0] += scratch[0];
    }
};

} // namespace shapes

int main()
{
    shapes::Grid<unsigned long> grid;
    for (unsigned seed = 0; std::clock() < CLOCKS_PER_SEC; seed++)
        grid(seed);
}
