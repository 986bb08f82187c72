/* runtime_tables.c: the line tables and names of CPython, HotSpot and V8. */
#include "runtime/cpython/lines.h"
#include "runtime/hotspot/encodings.h"
#include "runtime/v8/positions.h"
#include "tests/unit/unit.h"

TEST(each_of_cpythons_line_tables_can_step_backwards)
{
    /* Line 11 from offset 0, line 14 from 4, and line 12 from 10. */
    static const struct fg_text tables[] = {
        [FG_PY_LNOTAB] = {"\x00\x01\x04\x03\x06\xfe", 6},
        [FG_PY_LINETABLE] = {"\x04\x01\x06\x03\x02\xfe", 6},
        [FG_PY_LOCATIONS] = {"\xd9\x00\x05\xea\x06\xf0\x05\x00\x01\x01", 10},
    };
    static const unsigned lines[] = {11, 11, 14, 14, 14, 12};
    for (enum fg_cpython_line_format format = 0; format < FG_COUNT(tables); format++) {
        for (uint32_t i = 0; i < FG_COUNT(lines); i++)
            assert_int_equal(fg_cpython_line_at(format, tables[format], 10, 2 * i), lines[i]);
        assert_int_equal(fg_cpython_line_at(format, tables[format], 10, INT32_MAX), 10);
    }
}

TEST(hotspots_numbers_may_exclude_the_nul_byte)
{
    struct fg_cursor old = fg_cursor_over(FG_TEXT("\x05\xc8\x02"), false), new = old;
    assert_int_equal(fg_hotspot_take_number(&old, 0), 5);
    assert_int_equal(fg_hotspot_take_number(&old, 0), 200 + 2 * 64);
    assert_int_equal(fg_hotspot_take_number(&new, 1), 4);
    assert_int_equal(fg_hotspot_take_number(&new, 1), 199 + 1 * 64);
}

TEST(hotspots_line_table_need_not_be_in_order)
{
    /* Line 40 from index 0, line 42 from 9, and line 41 from 5. */
    struct fg_text table = FG_TEXT("\xff\x00\x50\x4a\xff\x07\x01\x00\x09");
    assert_int_equal(fg_hotspot_line_at(table, 0, 4), 40);
    assert_int_equal(fg_hotspot_line_at(table, 0, 8), 41);
    assert_int_equal(fg_hotspot_line_at(table, 0, 20), 42);
}

TEST(a_java_name_is_the_same_in_every_run)
{
    struct fg_buffer text = {0};
    assert_false(fg_hotspot_add_class(&text, FG_TEXT("java/util/Map$Entry")));
    fg_hotspot_add_arguments(&text, FG_TEXT("(J[[Ljava/lang/String;Z)V"));
    assert_true(fg_hotspot_add_class(&text, FG_TEXT(" a/B$$Lambda$14+0x0000000800c03000")));
    assert_text_is(fg_buffer_text(&text),
                   "java.util.Map$Entry(long, String[][], boolean) a.B$$Lambda");
    fg_buffer_free(&text);
}

TEST(v8s_positions_say_which_inlined_call_they_are_in)
{
    /* Position 9 from offset 2, and position 4 of the first inlined call from offset 7. */
    struct fg_text table = FG_TEXT("\x04\x28\x0b\xec\xff\xff\xff\x0f");
    assert_int_equal(fg_v8_position_at(table, 1).offset, UINT32_MAX);
    assert_int_equal(fg_v8_position_at(table, 6).offset, 9);
    assert_int_equal(fg_v8_position_at(table, 6).inlining, UINT32_MAX);
    assert_int_equal(fg_v8_position_at(table, 7).offset, 4);
    assert_int_equal(fg_v8_position_at(table, 7).inlining, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_cpythons_line_tables_can_step_backwards),
        cmocka_unit_test(hotspots_numbers_may_exclude_the_nul_byte),
        cmocka_unit_test(hotspots_line_table_need_not_be_in_order),
        cmocka_unit_test(a_java_name_is_the_same_in_every_run),
        cmocka_unit_test(v8s_positions_say_which_inlined_call_they_are_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
