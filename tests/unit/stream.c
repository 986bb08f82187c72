/* stream.c: a file that shrinks while it is read is an error, and no shorter profile. */
#include "base/stream.h"
#include "tests/unit/unit.h"

#include <sys/mman.h>
#include <unistd.h>

enum { SIZE = 4 << 20, LEFT = 1 << 20 };

static struct fg_stream *open_and_shrink(void)
{
    int file = memfd_create("shrinking", MFD_CLOEXEC);
    assert_return_code(ftruncate(file, SIZE), 0);
    char *path = fg_format("/proc/self/fd/%d", file);
    struct fg_error error;
    struct fg_text start;
    struct fg_stream *stream = fg_stream_open(path, NULL, &error);
    assert_non_null(stream);
    assert_true(fg_stream_peek(stream, 1, &start, &error));
    assert_return_code(ftruncate(file, LEFT), 0);
    close(file);
    free(path);
    return stream;
}

TEST(reading_in_order_notices)
{
    struct fg_stream *stream = open_and_shrink();
    struct fg_error error;
    struct fg_text bytes;
    assert_false(fg_stream_peek(stream, SIZE, &bytes, &error));
    assert_string_equal(error.message, "it shrank while it was being read");
    fg_stream_close(stream);
}

TEST(reading_at_an_offset_notices)
{
    struct fg_stream *stream = open_and_shrink();
    struct fg_error error;
    struct fg_text bytes;
    assert_true(fg_stream_peek_at(stream, LEFT - 8, 8, &bytes, &error));
    assert_false(fg_stream_peek_at(stream, LEFT - 8, 9, &bytes, &error));
    assert_string_equal(error.message, "it shrank while it was being read");
    fg_stream_close(stream);
}

TEST(reading_what_was_deferred_notices)
{
    struct fg_stream *stream = open_and_shrink();
    struct fg_error error;
    char *bytes = FG_NEW(char, LEFT);
    size_t count;
    assert_true(fg_stream_read(stream, bytes, LEFT / 2, &count, &error));
    struct fg_stream_span span = fg_stream_defer(stream, LEFT);
    assert_int_equal(span.offset, LEFT / 2);
    assert_false(fg_stream_read_span(stream, span, bytes, &error));
    assert_string_equal(error.message, "it shrank while it was being read");
    free(bytes);
    fg_stream_close(stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_in_order_notices),
        cmocka_unit_test(reading_at_an_offset_notices),
        cmocka_unit_test(reading_what_was_deferred_notices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
