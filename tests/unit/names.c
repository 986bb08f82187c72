/* names.c: what becomes of the symbols of each language. */
#include "diff/matching.h"
#include "profile/v8.h"
#include "render/picture/label.h"
#include "symbol/demangle.h"
#include "symbol/signature.h"
#include "tests/unit/unit.h"

/* Without a result, the name must stay as it is. */
struct example {
    const char *name, *result;
};

typedef struct fg_text rewriter(struct fg_text name, struct fg_buffer *storage);

static void check(rewriter *rewrite, const struct example *examples, size_t count)
{
    struct fg_buffer storage = {0};
    for (const struct example *example = examples; example < examples + count; example++) {
        storage.count = 0;
        assert_text_is(rewrite(fg_text_of(example->name), &storage),
                       example->result ? example->result : example->name);
    }
    fg_buffer_free(&storage);
}

static struct fg_text without_arguments(struct fg_text name, struct fg_buffer *storage)
{
    (void)storage;
    return fg_without_arguments(name);
}

TEST(only_the_last_argument_list_is_dropped)
{
    static const struct example examples[] = {
        {"f(int, char const*)", "f"},
        {"A::get() const &&", "A::get"},
        {"A::get() const volatile", "A::get"},
        {"A::operator()"},
        {"A::operator()(int) const", "A::operator()"},
        {"A::operator[](unsigned long)", "A::operator[]"},
        {"operator<<(std::ostream&, A const&)", "operator<<"},
        {"operator new(unsigned long)", "operator new"},
        {"operator delete[](void*)", "operator delete[]"},
        {"A::operator bool() const", "A::operator bool"},
        {"A::operator char const*() const", "A::operator char const*"},
        {"A::operator std::string&()", "A::operator std::string&"},
        {"cooperator()", "cooperator"},
        {"(anonymous namespace)::f(int)", "(anonymous namespace)::f"},
        {"a::(anonymous namespace)::f"},
        {"f(int)::{lambda(int)#2}::operator()(int) const", "f(int)::{lambda(int)#2}::operator()"},
        {"main::$_0::operator()() const", "main::$_0::operator()"},
        {"std::function<void (int)>::operator()"},
        {"run<void (*)(int)>(void (*)(int))", "run<void (*)(int)>"},
        {"f[abi:cxx11](int)", "f[abi:cxx11]"},
        {"f(int) [clone .cold]", "f"},
        {"f(std::vector<int, std::alloc", "f"},
        {"<F as core::ops::FnOnce<(A,)>>::call_once"},
        {"core::ptr::drop_in_place<(u8, u8)>"},
        {"<fn(u8) -> u8 as T>::call"},
        {"net/http.(*conn).serve"},
        {"main.(*List[go.shape.int]).Push.func1"},
        {"java/lang/String.charAt(I)C", "java/lang/String.charAt"},
        {"A.f([BLjava/lang/String;)Ljava/util/List;", "A.f"},
        {"int java.lang.String.hashCode()", "int java.lang.String.hashCode"},
        {"void [App] App.Program::Main(string[])[Optimized]", "void [App] App.Program::Main"},
        {"JS:*parse /app (copy)/main.js:12:3"},
        {"JS:~ /app/pages/(shop)/page.js:1:1"},
        {"RegExp:(\\w+):(\\d+)"},
        {"py::main:/srv/app (old)/main.py"},
        {"py::<module>:/srv/copy(1)/main.py"},
        {"render (app.py:12)"},
        {"-[NSString(Extras) trim]"},
    };
    check(without_arguments, examples, FG_COUNT(examples));
}

TEST(cxx_and_rust_are_demangled)
{
    static const struct example examples[] = {
        {"_ZN4shop6Pricer5quoteEi", "shop::Pricer::quote"},
        {"_ZNSt6vectorIiSaIiEE5clearEv", "std::vector<int, std::allocator<int> >::clear"},
        {"_Znwm@plt", "operator new@plt"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_ZN4core3fmt5write17h0123456789abcdefE.llvm.123", "core::fmt::write"},
        {"core::ptr::drop_in_place$LT$u8$GT$::h0123456789abcdef", "core::ptr::drop_in_place<u8>"},
        {"<A as B>::run::h0123456789abcdef", "<A as B>::run"},
        {"_RNvCs15kBYyAo9fc_7mycrate7example", "mycrate::example"},
        {"_Zebra"},
        {"_Run"},
        {"main"},
    };
    check(fg_demangle, examples, FG_COUNT(examples));
}

static struct fg_text stable_name(struct fg_text name, struct fg_buffer *storage)
{
    fg_stable_name(storage, name);
    return fg_buffer_text(storage);
}

TEST(what_differs_between_builds_is_left_out_of_a_comparison)
{
    static const struct example examples[] = {
        {"parse.isra.0", "parse"},
        {"parse.constprop.3.isra.1.cold", "parse"},
        {"parse.llvm.1234567890", "parse"},
        {"parse [clone .part.2]", "parse"},
        {"core::fmt::write::h0123456789abcdef", "core::fmt::write"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "_ZN4core3fmt5write"},
        {"JS:*parse /app/main.js:12:3", "JS:parse /app/main.js"},
        {"LazyCompile:~parse /app/main.js:14", "JS:parse /app/main.js"},
        {"JS:^ /app/main.js:12:3", "JS: /app/main.js:12:3"},
        {"App::Run[QuickJitted]", "App::Run"},
        {"App$$Lambda$14/0x0000000800c03000.run", "App$$Lambda/0x....run"},
        {"[perf-4100.map]", "[perf-PID.map]"},
        {"[app <401130>]", "[app]"},
        {"libc.so.6+0x4a10", "libc.so.6"},
        {"memcpy@@GLIBC_2.14", "memcpy"},
        {"sort.partition"},
        {"disk.part"},
        {"sha256"},
        {"malloc@plt"},
        {"mat4x4_mul"},
        {"resize_640x480"},
        {"idct_10x10"},
    };
    check(stable_name, examples, FG_COUNT(examples));
}

static struct fg_text label(struct fg_text name, struct fg_buffer *storage)
{
    fg_label_fit(storage, name, 16);
    return fg_buffer_text(storage);
}

TEST(a_short_label_keeps_the_functions_own_name)
{
    static const struct example examples[] = {
        {"shop::handle"},
        {"JS:*checkSourceFile /app/tsc.js:1:2", "checkSourceFile"},
        {"serve (app.py)"},
        {"handle_request (app.py)", "handle_request"},
        {"OrderService.place (orders.py)", "place"},
        {"com.acme.Orders.place", "Orders.place"},
        {"<anonymous>:12 (app.js)", "app.js:12"},
        {"copy_page_range.isra.0", "copy_page_rang.."},
        {"main.serveAll.func1", "serveAll.func1"},
        {"[libpython3.so.debug]", "[libpython3.so.."},
        {"std::vector<std::pair<int, int> >::clear", "vector<…>::clear"},
        {"a::very::long::path::operator<<", "path::operator<<"},
        {"ääääääääääääääääää", "ääääääääääääää.."},
    };
    check(label, examples, FG_COUNT(examples));
}

/* Gives "name|path|line", or nothing for a name that is not that of a function. */
static struct fg_text v8_parts(struct fg_text name, struct fg_buffer *storage)
{
    struct fg_v8_function function;
    if (!fg_v8_parse_function(name, &function))
        return FG_TEXT("");
    fg_buffer_printf(storage, "%.*s|%.*s|%.*s", FG_PRINTED(function.name),
                     FG_PRINTED(function.path), FG_PRINTED(function.line));
    return fg_buffer_text(storage);
}

TEST(v8_s_names_are_split_into_function_path_and_line)
{
    static const struct example examples[] = {
        {"JS:*parse /app/main.js:12:3", "parse|/app/main.js|12"},
        {"LazyCompile:~parse /app/main.js:14", "parse|/app/main.js|14"},
        {"JS:^get size /my app/a b.js:1:2", "get size|/my app/a b.js|1"},
        {"JS:~get size node:fs:7:2", "get size|node:fs|7"},
        {"JS:~./src/a.js file:///app/b.mjs:7:2", "./src/a.js|/app/b.mjs|7"},
        {"Script:~ /app/main.js:1:1", "|/app/main.js|1"},
        {"Eval:~ :1:1", "||1"},
        {"JS:parse /app/main.js", "parse|/app/main.js|"},
        {"JS:*get size", "get size||"},
        {"Script:update", ""},
        {"Function::call", ""},
        {"Builtin:Add", ""},
    };
    check(v8_parts, examples, FG_COUNT(examples));
}

TEST(code_points_become_utf_8)
{
    static const uint32_t codes[] = {0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x10ffff};
    struct fg_buffer text = {0};
    for (size_t i = 0; i < FG_COUNT(codes); i++)
        fg_buffer_add_character(&text, codes[i]);
    assert_string_equal(fg_buffer_string(&text),
                        "\x7f\xc2\x80\u07ff\u0800\uffff\U00010000\U0010ffff");
    fg_buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_last_argument_list_is_dropped),
        cmocka_unit_test(cxx_and_rust_are_demangled),
        cmocka_unit_test(what_differs_between_builds_is_left_out_of_a_comparison),
        cmocka_unit_test(v8_s_names_are_split_into_function_path_and_line),
        cmocka_unit_test(a_short_label_keeps_the_functions_own_name),
        cmocka_unit_test(code_points_become_utf_8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
