/* address_space.c: the newest mapping wins, and a fork's copy is independent and costs nothing. */
#include "process/address_space.h"
#include "tests/unit/unit.h"

static uint64_t bias_at(struct fg_address_space *space, uint64_t address)
{
    const struct fg_mapping *mapping = fg_address_space_find(space, address);
    return mapping ? mapping->bias : 0;
}

static void map(struct fg_address_space *space, uint64_t start, uint64_t end, uint64_t bias,
                struct fg_dso *dso)
{
    fg_address_space_map(space,
                         (struct fg_mapping){.start = start, .end = end, .bias = bias, .dso = dso});
}

TEST(a_mapping_splits_the_one_under_it_and_both_ends_keep_their_offsets)
{
    struct fg_address_space space = {0};
    map(&space, 100, 200, 1, NULL);
    assert_int_equal(bias_at(&space, 150), 1);
    map(&space, 140, 160, 2, NULL);
    map(&space, 170, 170, 3, NULL);
    const uint64_t wanted[][2] = {{99, 0},  {100, 1}, {139, 1}, {140, 2}, {150, 2},
                                  {159, 2}, {160, 1}, {170, 1}, {199, 1}, {200, 0}};
    for (size_t i = 0; i < FG_COUNT(wanted); i++)
        assert_int_equal(bias_at(&space, wanted[i][0]), wanted[i][1]);
    map(&space, 0, UINT64_MAX, 4, NULL);
    assert_int_equal(bias_at(&space, 150), 4);
    assert_int_equal(bias_at(&space, UINT64_MAX - 1), 4);
    fg_address_space_clear(&space);
    assert_int_equal(bias_at(&space, 150), 0);
}

TEST(random_mappings_and_forks_agree_with_plain_arrays)
{
    enum { SPACES = 5, SIZE = 400, STEPS = 4000 };
    static struct fg_address_space spaces[SPACES];
    static uint64_t models[SPACES][SIZE];
    struct fg_dso dso = {0};
    uint64_t seed = 1;
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t at = next_random(&seed, SPACES), from = next_random(&seed, SPACES);
        uint64_t start = next_random(&seed, SIZE), length = next_random(&seed, step % 50 ? 6 : 200);
        uint64_t end = FG_MIN(start + length, SIZE);
        if (step % 40) {
            map(&spaces[at], start, end, step, &dso);
            while (start < end)
                models[at][start++] = step;
        } else {
            fg_address_space_copy(&spaces[at], &spaces[from]);
            memmove(models[at], models[from], sizeof *models);
        }
        for (uint64_t address = 0; address < SIZE; address++)
            assert_int_equal(bias_at(&spaces[from], address), models[from][address]);
    }
    for (size_t i = 0; i < SPACES; i++)
        fg_address_space_clear(&spaces[i]);
    assert_int_equal(dso.mappings, 0);
}

/* The nodes that a change copies are one path of the tree, so their number shows its depth. */
TEST(a_child_copies_a_few_nodes_of_many_mappings_at_falling_addresses)
{
    enum { MAPPINGS = 200000, MAX_DEPTH = 26 };
    struct fg_dso dso = {0};
    struct fg_address_space parent = {0}, child = {0};
    for (uint64_t page = MAPPINGS; page > 0; page--)
        map(&parent, page * 4096, page * 4096 + 4096, page, &dso);
    fg_address_space_copy(&child, &parent);
    assert_int_equal(dso.mappings, MAPPINGS);
    map(&child, 0, 4096, 7, NULL);
    assert_in_range(dso.mappings - MAPPINGS, 1, MAX_DEPTH);
    assert_int_equal(bias_at(&child, 0), 7);
    assert_int_equal(bias_at(&parent, 0), 0);
    fg_address_space_clear(&parent);
    assert_int_equal(bias_at(&child, 4096 * 1234), 1234);
    fg_address_space_clear(&child);
    assert_int_equal(dso.mappings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mapping_splits_the_one_under_it_and_both_ends_keep_their_offsets),
        cmocka_unit_test(random_mappings_and_forks_agree_with_plain_arrays),
        cmocka_unit_test(a_child_copies_a_few_nodes_of_many_mappings_at_falling_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
