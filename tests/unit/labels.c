/* labels.c: the vectors that the viewer's labels are tested with too. */
#include "render/picture/label.h"
#include "unit.h"

#include <stdio.h>

TEST(names_are_abbreviated_as_in_the_viewer)
{
    FILE *file = fopen("tests/data/label-vectors.txt", "r");
    assert_non_null(file);
    struct fg_buffer label = {0};
    size_t count = 0;
    for (char line[500]; fgets(line, sizeof line, file);) {
        struct fg_text rest = {line, strcspn(line, "\n")};
        uint64_t room;
        if (!fg_text_to_decimal(fg_text_take_until(&rest, '\t'), &room))
            continue;
        fg_label_fit(&label, fg_text_take_until(&rest, '\t'), room);
        if (!fg_text_is(rest, fg_buffer_string(&label)))
            fail_msg("%sgives %s", line, fg_buffer_string(&label));
        count++;
    }
    assert_true(count > 40);
    fg_buffer_free(&label);
    fclose(file);
}

TEST(a_run_shows_as_much_of_its_ends_as_fits)
{
    static const struct {
        size_t room;
        const char *label;
    } examples[] = {
        {60, "12 frames: app::Server::start … app::Loop::poll"},
        {40, "12 frames: Server::start … Loop::poll"},
        {26, "12 frames: start … poll"},
        {25, "12 frames"},
        {8, ""},
    };
    struct fg_buffer label = {0};
    for (size_t i = 0; i < FG_COUNT(examples); i++) {
        fg_label_run(&label, 12, FG_TEXT("app::Server::start"), FG_TEXT("app::Loop::poll"),
                     examples[i].room);
        assert_string_equal(fg_buffer_string(&label), examples[i].label);
    }
    fg_buffer_free(&label);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_abbreviated_as_in_the_viewer),
        cmocka_unit_test(a_run_shows_as_much_of_its_ends_as_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
