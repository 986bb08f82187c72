#include "symbol/split_function.h"

#include "base/map.h"

enum { MAX_SIZE = 1 << 18, MIN_JUMPS = 3 };

static size_t size_of(struct fg_binary *binary, uint64_t start)
{
    size_t size = 0;
    for (size_t step = MAX_SIZE / 2; step; step /= 2)
        size += fg_binary_function_start(binary, start + size + step) == start ? step : 0;
    return size + 1;
}

/* Counts the jumps into each other function. Bytes that only look like a jump lead anywhere, so it
 * need not know where instructions start. */
static void count_jumps(struct fg_binary *binary, uint64_t start, struct fg_map *counts)
{
    size_t size = size_of(binary, start);
    uint8_t *code = FG_NEW(uint8_t, size);
    size = fg_elf_read(fg_binary_file(binary), start, code, size);
    for (size_t i = 1; i + 5 <= size; i++) {
        int32_t displacement;
        memcpy(&displacement, code + i + 1, sizeof displacement);
        uint64_t target = start + i + 5 + (uint64_t)displacement;
        bool is_jump = code[i] == 0xe9 || (code[i - 1] == 0x0f && code[i] >> 4 == 8);
        uint64_t other =
            is_jump && target - start >= size ? fg_binary_function_start(binary, target) : 0;
        /* A jump to a function's start is a tail call. */
        if (other && other != target)
            fg_map_at(counts, other)->number++;
    }
    free(code);
}

struct fg_split_function fg_split_function_at(struct fg_binary *binary, uint64_t address)
{
    struct fg_split_function function = {{fg_binary_function_start(binary, address)}};
    struct fg_map counts = {0};
    if (function.starts[0])
        count_jumps(binary, function.starts[0], &counts);
    uint64_t most = MIN_JUMPS - 1;
    for (size_t i = 0; i < counts.entries.count; i++) {
        struct fg_map_entry entry = counts.entries.items[i];
        if (entry.value.number > most) {
            most = entry.value.number;
            function.starts[1] = entry.key;
        }
    }
    fg_map_free(&counts);
    return function;
}
