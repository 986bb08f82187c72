/* reuse.c: which samples may be named after a runtime has put other code at their address. */
#include "runtime/reuse.h"
#include "base/number.h"
#include "unit.h"

#include <stdlib.h>

enum { ADDRESS = 0x10000, OLD_CODE = 1, NEW_CODE = 2 };

TEST(samples_from_before_a_change_was_seen_get_no_name)
{
    struct fg_reuse reuse = {0};
    uint64_t earlier = fg_now() - 10;
    assert_true(fg_reuse_is_settled(&reuse, ADDRESS, OLD_CODE, earlier));
    assert_true(fg_reuse_is_settled(&reuse, ADDRESS, OLD_CODE, earlier + 1));
    assert_false(fg_reuse_is_settled(&reuse, ADDRESS, NEW_CODE, earlier + 2));
    assert_false(fg_reuse_is_settled(&reuse, ADDRESS, NEW_CODE, earlier + 3));
    assert_true(fg_reuse_is_settled(&reuse, ADDRESS, NEW_CODE, fg_now()));
    free(reuse.slots);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_from_before_a_change_was_seen_get_no_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
