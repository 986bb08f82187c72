/* map.c: removing keys from a map leaves all the others to be found. */
#include "base/map.h"
#include "tests/unit/unit.h"

TEST(random_additions_and_removals_agree_with_a_plain_array)
{
    enum { KEYS = 300, STEPS = 5000 };
    struct fg_map map = {0};
    uint64_t model[KEYS] = {0}, seed = 1;
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t key = next_random(&seed, KEYS), count = 0;
        if (next_random(&seed, 2)) {
            fg_map_at(&map, key)->number = model[key] = step;
        } else {
            assert_int_equal(fg_map_remove(&map, key).number, model[key]);
            model[key] = 0;
        }
        for (key = 0; key < KEYS; key++) {
            const union fg_value *value = fg_map_find(&map, key);
            assert_int_equal(value ? value->number : 0, model[key]);
            count += model[key] != 0;
        }
        assert_int_equal(map.entries.count, count);
    }
    fg_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_additions_and_removals_agree_with_a_plain_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
