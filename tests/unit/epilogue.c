/* epilogue.c: the CFI rows that are inferred from x86-64 instructions. */
#include "unwind/epilogue.h"
#include "tests/unit/unit.h"

enum { RBX = 3, RBP = 6, RSP = 7, START = 0x1000 };

static size_t read_code(const void *context, uint64_t address, void *bytes, size_t size)
{
    struct fg_cursor cursor = fg_cursor_over(*(const struct fg_text *)context, false);
    fg_cursor_bytes(&cursor, address - START);
    size = FG_MIN(size, fg_cursor_left(&cursor));
    fg_cursor_copy(&cursor, bytes, size);
    return size;
}

static struct fg_cfi_row row_at(struct fg_text code, bool is_after_call)
{
    return fg_epilogue_row((struct fg_code){read_code, &code, 100}, START - is_after_call,
                           is_after_call);
}

/* Returns the register's offset from the CFA, or 0 if it is not saved. */
static int32_t slot_of(struct fg_cfi_row row, unsigned number)
{
    for (size_t i = 0; i < row.saved_count; i++) {
        if (row.saved[i].number == number)
            return row.saved[i].offset;
    }
    return 0;
}

static void assert_cfa(struct fg_cfi_row row, unsigned base, int32_t offset)
{
    assert_int_equal(row.kind, FG_CFI_OFFSETS);
    assert_int_equal(row.base, base);
    assert_int_equal(row.offset, offset);
}

TEST(an_epilogue_gives_the_frame_and_the_saved_registers)
{
    /* add rsp, 24; pop rbx; pop rbp; ret */
    struct fg_cfi_row row = row_at(FG_TEXT("\x48\x83\xc4\x18\x5b\x5d\xc3"), true);
    assert_cfa(row, RSP, 48);
    assert_int_equal(slot_of(row, RBX), -24);
    assert_int_equal(slot_of(row, RBP), -16);
}

TEST(in_a_prologue_nothing_is_saved_yet)
{
    /* push rbp; mov rbp, rsp; push rbx; sub rsp, rax; lea rsp, [rbp - 8]; pop rbx; pop rbp; ret */
    struct fg_cfi_row row =
        row_at(FG_TEXT("\x55\x48\x89\xe5\x53\x48\x29\xc4\x48\x8d\x65\xf8\x5b\x5d\xc3"), false);
    assert_cfa(row, RSP, 8);
    assert_int_equal(row.saved_count, 1);
}

TEST(a_frame_of_variable_size_is_found_from_rbp)
{
    /* sub rsp, rax; leave; ret */
    struct fg_cfi_row row = row_at(FG_TEXT("\x48\x29\xc4\xc9\xc3"), false);
    assert_cfa(row, RBP, 16);
    assert_int_equal(slot_of(row, RBP), -16);
}

TEST(the_function_after_a_call_that_never_returns_is_not_followed)
{
    /* jne +6; call; ret, of the next function; then the branch: pop rbx; ret */
    assert_cfa(row_at(FG_TEXT("\x75\x06\xe8\0\0\0\0\xc3\x5b\xc3"), false), RSP, 16);
    assert_int_equal(row_at(FG_TEXT("\x53\x5b\xc3"), true).kind, FG_CFI_NONE);
}

TEST(code_that_only_exits_its_thread_is_outermost)
{
    /* mov al, 60; syscall; hlt */
    assert_int_equal(row_at(FG_TEXT("\xb0\x3c\x0f\x05\xf4"), true).kind, FG_CFI_OUTERMOST);
}

TEST(a_loop_and_an_unknown_stack_pointer_give_no_row)
{
    assert_int_equal(row_at(FG_TEXT("\x50\xeb\xfd"), false).kind, FG_CFI_NONE); /* push; jmp */
    assert_int_equal(row_at(FG_TEXT("\x48\x89\xdc\xc3"), false).kind,
                     FG_CFI_NONE); /* mov rsp, rbx */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_epilogue_gives_the_frame_and_the_saved_registers),
        cmocka_unit_test(in_a_prologue_nothing_is_saved_yet),
        cmocka_unit_test(a_frame_of_variable_size_is_found_from_rbp),
        cmocka_unit_test(the_function_after_a_call_that_never_returns_is_not_followed),
        cmocka_unit_test(code_that_only_exits_its_thread_is_outermost),
        cmocka_unit_test(a_loop_and_an_unknown_stack_pointer_give_no_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
