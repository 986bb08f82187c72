/* order.c: records from several CPUs come out in time order, and as early as that is safe. */
#include "perf/order.h"
#include "tests/unit/unit.h"

static void append(void *delivered, struct fg_text record)
{
    fg_buffer_add(delivered, record);
}

static void add(struct fg_order *order, uint64_t time, const char *record)
{
    fg_order_add(order, time, fg_text_of(record));
}

TEST(a_round_releases_only_what_the_round_before_has_covered)
{
    struct fg_buffer out = {0};
    struct fg_order order = {.deliver = append, .context = &out};
    add(&order, 10, "a");
    add(&order, 30, "d");
    add(&order, 20, "b");
    fg_order_end_round(&order);
    assert_text_is(fg_buffer_text(&out), "");
    add(&order, 40, "e");
    add(&order, 25, "c"); /* from a CPU that was read before it wrote this */
    fg_order_end_round(&order);
    assert_text_is(fg_buffer_text(&out), "abcd");
    fg_order_flush(&order);
    assert_text_is(fg_buffer_text(&out), "abcde");
    fg_order_free(&order);
    fg_buffer_free(&out);
}

TEST(equal_times_keep_their_order_and_a_straggler_is_not_dropped)
{
    struct fg_buffer out = {0};
    struct fg_order order = {.deliver = append, .context = &out};
    add(&order, 7, "c");
    add(&order, 5, "a");
    add(&order, 7, "d");
    add(&order, 5, "b");
    fg_order_end_round(&order);
    fg_order_end_round(&order);
    add(&order, 1, "!");
    fg_order_end_round(&order);
    assert_text_is(fg_buffer_text(&out), "abcd!");
    fg_order_free(&order);
    fg_buffer_free(&out);
}

struct checker {
    uint64_t last, count;
};

static void check_order(void *context, struct fg_text record)
{
    struct checker *checker = context;
    uint64_t time;
    assert_int_equal(record.length, sizeof time);
    memcpy(&time, record.data, sizeof time);
    assert_true(time >= checker->last);
    checker->last = time;
    checker->count++;
}

/* Each CPU is read up to the present, and the present moves on between the reads. */
TEST(many_cpus_over_many_rounds)
{
    enum { CPUS = 9, ROUNDS = 200 };
    struct checker checker = {0};
    struct fg_order order = {.deliver = check_order, .context = &checker};
    uint64_t seed = 1, now = 0, next[CPUS] = {0}, added = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int cpu = 0; cpu < CPUS; cpu++) {
            for (now += next_random(&seed, 100); next[cpu] <= now; added++) {
                fg_order_add(&order, next[cpu], (struct fg_text){(char *)&next[cpu], sizeof *next});
                next[cpu] += next_random(&seed, 200);
            }
        }
        fg_order_end_round(&order);
    }
    assert_true(checker.count > added * 9 / 10);
    fg_order_flush(&order);
    assert_int_equal(checker.count, added);
    fg_order_free(&order);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_releases_only_what_the_round_before_has_covered),
        cmocka_unit_test(equal_times_keep_their_order_and_a_straggler_is_not_dropped),
        cmocka_unit_test(many_cpus_over_many_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
