// operators: allocates known numbers of bytes with new, and fails unless new behaves as it should.
// It can also be a library, with the same check as its function `run`.
#include <cstdint>
#include <cstdlib>
#include <new>

struct alignas(256) Aligned {
    char bytes[512];
};

static void *volatile kept;
static volatile std::size_t too_much = SIZE_MAX / 4;
static int handled;

static bool throws()
{
    std::set_new_handler([] {
        if (++handled == 2)
            std::set_new_handler(nullptr);
    });
    try {
        kept = operator new(too_much);
    } catch (const std::bad_alloc &) {
        return handled == 2 && !operator new(too_much, std::nothrow);
    }
    return false;
}

// Allocates 101,024 bytes and leaks 10,512.
extern "C" __attribute__((noinline)) bool by_new()
{
    for (int i = 0; i < 100; i++) {
        kept = new char[1000];
        if (i % 10)
            delete[] static_cast<char *>(kept);
    }
    kept = new Aligned;
    delete static_cast<Aligned *>(kept);
    kept = new (std::nothrow) Aligned;
    return reinterpret_cast<std::uintptr_t>(kept) % 256 == 0;
}

extern "C" int run()
{
    return !(throws() && by_new());
}

int main()
{
    return run();
}
