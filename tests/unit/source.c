/* source.c: a file that shrinks while it is read is an error, and no shorter profile. */
#include "base/source.h"
#include "tests/unit/unit.h"

#include <sys/mman.h>
#include <unistd.h>

enum { SIZE = 4 << 20, LEFT = 1 << 20 };

static struct fg_source *open_and_shrink(void)
{
    int file = memfd_create("shrinking", MFD_CLOEXEC);
    assert_return_code(ftruncate(file, SIZE), 0);
    char *path = fg_format("/proc/self/fd/%d", file);
    struct fg_error error;
    struct fg_text start;
    struct fg_source *source = fg_source_open(path, NULL, &error);
    assert_non_null(source);
    assert_true(fg_source_peek(source, 1, &start, &error));
    assert_return_code(ftruncate(file, LEFT), 0);
    close(file);
    free(path);
    return source;
}

TEST(reading_in_order_notices)
{
    struct fg_source *source = open_and_shrink();
    struct fg_error error;
    struct fg_text bytes;
    assert_false(fg_source_peek(source, SIZE, &bytes, &error));
    assert_string_equal(error.message, "it shrank while it was being read");
    fg_source_close(source);
}

TEST(reading_at_an_offset_notices)
{
    struct fg_source *source = open_and_shrink();
    struct fg_error error;
    struct fg_text bytes;
    assert_true(fg_source_peek_at(source, LEFT - 8, 8, &bytes, &error));
    assert_false(fg_source_peek_at(source, LEFT - 8, 9, &bytes, &error));
    assert_string_equal(error.message, "it shrank while it was being read");
    fg_source_close(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_in_order_notices),
        cmocka_unit_test(reading_at_an_offset_notices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
