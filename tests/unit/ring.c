/* ring.c: records come out of a ring buffer whole, wherever they wrap around its end. */
#include "record/perf_events/ring.h"
#include "perf/coder.h"
#include "tests/unit/unit.h"

enum { RING_SIZE = 1024, STACK_ROOM = 256 };

static struct perf_event_mmap_page page;
static char data[RING_SIZE], scratch[FG_RECORD_SIZE_LIMIT];
static const struct fg_ring ring = {.page = &page, .data = data, .size = RING_SIZE};

/* As the kernel does. */
static void write_to_ring(struct fg_text record)
{
    for (size_t i = 0; i < record.length; i++)
        data[page.data_head++ % RING_SIZE] = record.data[i];
}

/* A sample with a time and a stack copy, of which `used` bytes are the thread's. */
static void make_sample(struct fg_buffer *bytes, uint64_t time, uint64_t used)
{
    struct perf_event_header header = {.type = PERF_RECORD_SAMPLE, .size = 32 + STACK_ROOM};
    bytes->count = 0;
    fg_buffer_add_bytes(bytes, &header, sizeof header);
    fg_put_u64(bytes, time);
    fg_put_u64(bytes, STACK_ROOM);
    for (uint64_t i = 0; i < STACK_ROOM; i++)
        fg_vector_push(bytes, (char)(i < used ? time + i : 0xee));
    fg_put_u64(bytes, used);
}

TEST(a_record_is_whole_at_every_position)
{
    struct fg_buffer first = {0}, second = {0};
    for (uint64_t start = 0; start < 3 * RING_SIZE; start += 8) {
        page.data_head = page.data_tail = start;
        make_sample(&first, start, 100);
        make_sample(&second, start + 1, 200);
        write_to_ring(fg_buffer_text(&first));
        write_to_ring(fg_buffer_text(&second));
        assert_int_equal(fg_ring_used(&ring), first.count + second.count);
        for (int i = 0; i < 2; i++) {
            struct fg_text record = fg_ring_peek(&ring, scratch);
            assert_true(fg_text_equal(record, fg_buffer_text(i ? &second : &first)));
            fg_ring_consume(&ring, record);
        }
        assert_int_equal(fg_ring_used(&ring), 0);
    }
    fg_buffer_free(&first);
    fg_buffer_free(&second);
}

TEST(trimming_a_wrapped_sample_keeps_the_used_part_of_its_stack)
{
    struct fg_evlist evlist = {0};
    fg_evlist_add(&evlist, &(struct perf_event_attr){.sample_type = PERF_SAMPLE_TIME |
                                                                    PERF_SAMPLE_STACK_USER});
    struct fg_buffer sample = {0}, trimmed = {0};
    for (uint64_t used = 0; used <= STACK_ROOM; used++) {
        page.data_head = page.data_tail = RING_SIZE - 8 * (used % 40);
        make_sample(&sample, 77, used);
        write_to_ring(fg_buffer_text(&sample));
        struct fg_perf_record record;
        fg_perf_record_open(&record, fg_ring_peek(&ring, scratch), false);
        assert_true(fg_perf_record_decode(&record, &evlist));
        trimmed.count = 0;
        fg_perf_record_copy_trimmed(&record, &trimmed);
        assert_true(trimmed.count < 32 + used + 8);

        assert_int_equal(fg_perf_record_open(&record, fg_buffer_text(&trimmed), false),
                         trimmed.count);
        assert_true(fg_perf_record_decode(&record, &evlist));
        assert_int_equal(record.time, 77);
        assert_int_equal(fg_cursor_left(&record.stack), used);
        assert_memory_equal(record.stack.at, sample.items + 24, used);
    }
    fg_buffer_free(&sample);
    fg_buffer_free(&trimmed);
    fg_evlist_free(&evlist);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_is_whole_at_every_position),
        cmocka_unit_test(trimming_a_wrapped_sample_keeps_the_used_part_of_its_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
