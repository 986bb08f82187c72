/* instructions.c: the entries and returns that are chosen in functions of this very program. */
#include "unit.h"

#include "record/probes/instructions.h"

#if defined(__x86_64__)
#define FUNCTION(name, body)                                                                       \
    __asm__(".pushsection .text\n.type " name ", @function\n" name ": .cfi_startproc\n" body       \
            "\n.cfi_endproc\n.size " name ", . - " name "\n.popsection")

FUNCTION("two_exits", "test %rdi, %rdi; je 1f; ret; 1: ret");
FUNCTION("changes_argument", "inc %rdi; je 1f; 1: ret");
FUNCTION("loops", "test %rdi, %rdi; 1: je 1b; ret");
FUNCTION("tail_call", "je two_exits; ret");
FUNCTION("tail_call_by_pointer", "je 1f; jmp *%rdi; 1: ret");
FUNCTION("tail_call_to_library", "jmp getppid@PLT");
FUNCTION("table", "movslq (%rdx,%rdi,4), %rax; add %rdx, %rax; jmp *%rax; ret");
FUNCTION("table.cold", "ret");
FUNCTION("ret_in_operand", "mov $0xc3c3c3c3, %eax; ret");
FUNCTION("jump_into_operand", "je 1f + 1; 1: mov $0xc3c3c3c3, %eax; ret");
FUNCTION("data_in_code", "ret; .byte 0x06, 0xc3");

static struct fg_probe_files files;

static struct fg_probe_site entry_of(const char *name)
{
    static char program[] = "/proc/self/exe";
    static char *const command[] = {program, NULL};
    struct fg_probe_sites sites = {0};
    struct fg_error error;
    fg_probe_files_list(&files, &(struct fg_record_options){.command = command});
    assert_true(fg_find_functions(&files, fg_text_of(name), &sites, &error));
    assert_int_equal(sites.count, 1);
    struct fg_probe_site site = sites.count ? sites.items[0] : (struct fg_probe_site){0};
    free(sites.items);
    return site;
}

TEST(functions_have_their_probe_sites)
{
    static const struct {
        const char *name;
        size_t cheapest, returns;
        bool is_complete;
    } cases[] = {
        {"two_exits", 3, 2, true},
        {"changes_argument", 0, 1, true},
        {"loops", 0, 1, true},
        {"tail_call", 0, 3, true},
        {"tail_call_by_pointer", 0, 1, false},
        {"tail_call_to_library", 0, 0, false},
        {"table", 0, 2, true},
        {"ret_in_operand", 0, 1, true},
        {"jump_into_operand", 0, 0, false},
        {"data_in_code", 0, 0, false},
    };
    for (size_t i = 0; i < FG_COUNT(cases); i++) {
        struct fg_probe_site entry = entry_of(cases[i].name);
        struct fg_probe_sites returns = {0};
        assert_int_equal(fg_cheapest_entry(entry).offset - entry.offset, cases[i].cheapest);
        assert_int_equal(fg_list_returns(entry, &returns), cases[i].is_complete);
        assert_int_equal(returns.count, cases[i].returns);
        free(returns.items);
    }
    fg_probe_files_free(&files);
}
#else
TEST(functions_have_their_probe_sites)
{
    skip();
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions_have_their_probe_sites)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
