#include "unwind/go.h"

#include "symbol/go_table.h"

enum { CALL_OPCODE = 0xe8, CALL_SIZE = 5, MAX_FUNCTION_SIZE = 1 << 20 };

/* Go's tracebacks also end at a signal handler, but that has callers. */
static bool is_root(const struct fg_go_function *function)
{
    return function->is_top_frame && !fg_text_find(function->name, "sig");
}

/* Before Go 1.21, assembly without local variables has no frame record, even if it pushes. */
static bool starts_with_prologue(struct fg_binary *binary, const struct fg_go_function *function)
{
    static const char *const prologues[] = {
        "\x55",         /* push rbp */
        "\x48\x83\xec", /* sub rsp, imm8 */
        "\x48\x81\xec", /* sub rsp, imm32 */
    };
    char bytes[3];
    struct fg_text code = {
        bytes, fg_elf_read(fg_binary_file(binary), function->start, bytes, sizeof bytes)};
    for (size_t i = 0; i < FG_COUNT(prologues); i++) {
        if (fg_text_starts(code, prologues[i]))
            return true;
    }
    return false;
}

/* While a stack is being moved, or the next goroutine resumed, nothing leads back. */
static struct fg_go_traits traits_of(const struct fg_go_function *function, bool has_frame_record)
{
    return (struct fg_go_traits){
        .is_go = true,
        .has_frame_record = has_frame_record,
        .switches_stack = function->switches_stack || function->is_top_frame,
        .loses_caller = function->is_top_frame ||
                        fg_text_starts(function->name, "runtime.morestack") ||
                        fg_text_is(function->name, "gogo"),
        .may_be_root = fg_text_is(function->name, "runtime.mcall"),
    };
}

/* On x86 the frame record is at the top of the frame. On Arm the link register is at its bottom,
 * and the frame pointer just below that. */
struct fg_cfi_row fg_go_row(const struct fg_arch *arch, struct fg_binary *binary, uint64_t address)
{
    const struct fg_go_table *table = fg_binary_go_table(binary);
    struct fg_go_function function;
    if (!fg_go_function_at(table, address, &function))
        return (struct fg_cfi_row){FG_CFI_NONE};
    int32_t size = fg_go_frame_size(table, &function, address);
    if (is_root(&function) || size < 0 || size > INT32_MAX - 8)
        return (struct fg_cfi_row){is_root(&function) ? FG_CFI_OUTERMOST : FG_CFI_NONE};
    bool has_record = size > 0 && (arch->has_link_register || !function.switches_stack ||
                                   starts_with_prologue(binary, &function));
    struct fg_cfi_row row = {.kind = FG_CFI_OFFSETS,
                             .base = arch->stack_pointer,
                             .offset = size + (arch->has_link_register ? 0 : 8),
                             .go = traits_of(&function, has_record)};
    int32_t return_slot = arch->has_link_register ? -size : -8;
    if (return_slot)
        fg_cfi_add_saved(&row, arch->return_address, return_slot);
    if (has_record)
        fg_cfi_add_saved(&row, arch->frame_pointer, return_slot - 8);
    return row;
}

/* Returns where the direct call at `address` leads, or 0 if the bytes are not one. */
static uint64_t call_target(const char *bytes, uint64_t address)
{
    int32_t distance;
    memcpy(&distance, bytes + 1, sizeof distance);
    return (uint8_t)bytes[0] == CALL_OPCODE ? address + CALL_SIZE + (uint64_t)(int64_t)distance : 0;
}

/* Returns the last byte of the function's call to `target`, its start if it has several such calls,
 * and 0 if it has none. */
static uint64_t find_call(struct fg_binary *binary, const struct fg_go_function *function,
                          uint64_t target)
{
    size_t size = FG_MIN(function->end - function->start, MAX_FUNCTION_SIZE);
    char *code = FG_NEW(char, size);
    size = fg_elf_read(fg_binary_file(binary), function->start, code, size);
    uint64_t found = 0;
    for (size_t at = 0; at + CALL_SIZE <= size; at++) {
        if (call_target(code + at, function->start + at) == target)
            found = found ? function->start : function->start + at + CALL_SIZE - 1;
    }
    free(code);
    return found;
}

static bool find_called_from(struct fg_binary *binary, uint64_t address,
                             struct fg_go_function *called)
{
    char call[CALL_SIZE];
    uint64_t start = address + 1 - CALL_SIZE;
    return fg_elf_read(fg_binary_file(binary), start, call, sizeof call) == sizeof call &&
           fg_go_function_at(fg_binary_go_table(binary), call_target(call, start), called) &&
           called->start == call_target(call, start);
}

/* The closure "outer.func1" is defined in "outer". */
static bool find_parent_of_closure(const struct fg_go_table *table, uint64_t address,
                                   struct fg_go_function *parent)
{
    struct fg_go_function closure;
    if (!fg_go_function_at(table, address, &closure))
        return false;
    const char *dot = memrchr(closure.name.data, '.', closure.name.length);
    return dot && fg_go_function_named(table, fg_text_before(closure.name, dot), parent);
}

/* The caller is what the outer frame called or, if that call was indirect, what made the closure
 * that is running. Either must itself call the frameless function. */
uint64_t fg_go_find_skipped_caller(struct fg_binary *binary, struct fg_go_gap gap)
{
    const struct fg_go_table *table = fg_binary_go_table(binary);
    struct fg_go_function frameless, caller;
    if (fg_binary_file(binary)->header.e_machine != EM_X86_64 ||
        !fg_go_function_at(table, gap.frameless, &frameless))
        return 0;
    uint64_t found = find_called_from(binary, gap.outer, &caller)
                         ? find_call(binary, &caller, frameless.start)
                         : 0;
    return !found && find_parent_of_closure(table, gap.callee, &caller)
               ? find_call(binary, &caller, frameless.start)
               : found;
}
