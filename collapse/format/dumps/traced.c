#include "collapse/format/dumps/traced.h"

struct fg_text fg_traced_unquote(struct fg_text text)
{
    struct fg_text inner = text;
    return fg_text_drop_prefix(&inner, "b'") && fg_text_drop_suffix(&inner, "'") ? inner : text;
}

static bool is_hexadecimal(struct fg_text word)
{
    uint64_t value;
    fg_text_drop_prefix(&word, "0x");
    return fg_text_to_hex(word, &value);
}

/* Removes an address before a symbol. It must have a digit, as "add" or "face" could be a name. */
static struct fg_text take_address(struct fg_text *line)
{
    struct fg_text rest = *line, word = fg_text_take_word(&rest);
    bool has_digit = false;
    for (size_t i = 0; i < word.length; i++)
        has_digit |= fg_is_digit(word.data[i]);
    if (!rest.length || !has_digit || !is_hexadecimal(word))
        return FG_TEXT("");
    fg_text_drop_prefix(&rest, " :");
    *line = fg_text_trim(rest);
    return word;
}

/* Takes " (module)" or " [module]" off the end. A path may have brackets of its own. */
static struct fg_text take_module(struct fg_text *line)
{
    char close = line->length ? fg_text_end(*line)[-1] : '\0', open = close == ')' ? '(' : '[';
    size_t depth = 0;
    for (size_t i = line->length; (close == ')' || close == ']') && i--;) {
        depth += line->data[i] == close;
        if (line->data[i] != open || --depth)
            continue;
        if (i && line->data[i - 1] != ' ')
            break;
        struct fg_text module = fg_text_between(line->data + i + 1, fg_text_end(*line) - 1);
        *line = fg_text_trim_end(fg_text_before(*line, line->data + i));
        return module;
    }
    return FG_TEXT("");
}

/* The offset is "+12", "+0xc" or, with the function's size, "+0xc/0x30". */
static struct fg_text without_offset(struct fg_text symbol)
{
    const char *plus = fg_text_last(symbol, '+');
    if (!plus || plus == symbol.data)
        return symbol;
    struct fg_text rest = fg_text_from(symbol, plus + 1), offset = fg_text_take_until(&rest, '/');
    return is_hexadecimal(offset) && fg_is_digit(offset.data[0]) ? fg_text_before(symbol, plus)
                                                                 : symbol;
}

/* Takes "@file:line" off the end. A symbol and a path may both have an '@' of their own. */
static struct fg_text take_location(struct fg_text *line, bool has_offset)
{
    const char *colon = fg_text_last(*line, ':');
    if (!colon || !fg_dump_is_number(fg_text_from(*line, colon + 1)))
        return FG_TEXT("");
    for (const char *at = line->data; (at = fg_text_first(fg_text_from(*line, at), '@')); at++) {
        struct fg_text symbol = fg_text_before(*line, at), location = fg_text_from(*line, at + 1);
        if (!has_offset || (symbol.length && fg_is_digit(at[-1]))) {
            *line = symbol;
            return location;
        }
    }
    return FG_TEXT("");
}

bool fg_traced_has_offset(struct fg_text line)
{
    return without_offset(line).length < line.length;
}

bool fg_traced_has_offset_and_module(struct fg_text line)
{
    return fg_text_ends(line, "]") && take_module(&line).length && fg_traced_has_offset(line);
}

/* The name keeps its module, as in the output of stackcollapse.pl. */
static void add_dtrace_frame(struct fg_dump *dump, struct fg_text symbol)
{
    struct fg_text module = fg_text_take_until(&symbol, '`');
    fg_dump_add_symbol(dump, symbol, module, FG_KIND_NATIVE);
    struct fg_frames *frames = dump->builder.frames;
    struct fg_buffer *name = &dump->builder.name;
    name->count = 0;
    fg_add_foldable(name, module);
    fg_vector_push(name, '`');
    fg_buffer_add(name, fg_frames_name(frames, fg_vector_last(&dump->frames)));
    fg_vector_last(&dump->frames) =
        fg_frames_add(frames, fg_buffer_text(name), module, FG_KIND_NATIVE, 0);
}

void fg_traced_add_frame(struct fg_dump *dump, struct fg_text line)
{
    line = fg_traced_unquote(fg_text_trim(line));
    fg_text_drop_suffix(&line, " (inexact)");
    struct fg_text address = take_address(&line), module = FG_TEXT("");
    if ((address.length && !fg_text_is(line, "[unknown]")) || fg_traced_has_offset_and_module(line))
        module = without_offset(take_module(&line));
    bool is_inlined = fg_text_drop_prefix(&line, "[inlined] ") || fg_text_is(module, "inlined");
    if (is_inlined || fg_text_is(module, "[unknown]"))
        module = FG_TEXT("");
    struct fg_text location = take_location(&line, !is_inlined);
    struct fg_text symbol = line.length ? fg_traced_unquote(without_offset(line)) : address;
    dump->frame_count++;
    dump->address_count += fg_text_starts(symbol, "0x") && is_hexadecimal(symbol);
    if (fg_text_starts(symbol, "[") || fg_text_ends(symbol, "_[k]"))
        fg_dump_add_spelled(dump, symbol);
    else if (fg_text_first(symbol, '`'))
        add_dtrace_frame(dump, symbol);
    else
        fg_dump_add_symbol(dump, symbol, module,
                           is_inlined ? FG_KIND_INLINED : fg_module_kind(module));
    fg_dump_locate(dump, location);
}

/* Whether a word of the list is the name or, if the word ends in '*', starts it. */
static bool is_among(struct fg_text name, const char *list)
{
    for (struct fg_text rest = fg_text_of(list); rest.length;) {
        struct fg_text word = fg_text_take_word(&rest);
        if (fg_text_drop_suffix(&word, "*") ? fg_text_common_prefix(name, word) == word.length
                                            : fg_text_equal(name, word))
            return true;
    }
    return false;
}

/* Most tracers do not mark kernel frames, but the kernel's entry points have known names. */
static bool is_in_kernel(const struct fg_frames *frames, fg_frame_id frame)
{
    return fg_frames_get(frames, frame).kind == FG_KIND_KERNEL ||
           is_among(fg_frames_module(frames, frame), "kernel unix genunix mach_kernel vmlinux") ||
           is_among(
               fg_frames_name(frames, frame),
               "entry_SYSCALL* entry_SYSENTER* entry_INT80* do_syscall_64 system_call_fastpath "
               "asm_exc_* asm_sysvec_* asm_common_interrupt apic_timer_interrupt ret_from_* "
               "secondary_startup_64* common_startup_64 cpu_startup_entry el0t_* el0_sync* "
               "el0_svc* __secondary_switched __primary_switched __schedule 0xffff*");
}

static bool is_in_user_space(const struct fg_frames *frames, fg_frame_id frame)
{
    return is_among(fg_frames_name(frames, frame),
                    "main _start __libc_start* start_thread clone* "
                    "__clone* thread_start runtime.goexit* 0x* libc.*");
}

void fg_traced_end_part(struct fg_dump *dump)
{
    const struct fg_frames *frames = dump->builder.frames;
    fg_frame_id *stack = dump->frames.items;
    size_t start = dump->part, end = dump->frames.count;
    if (start == end)
        return;
    size_t kernel_end = end;
    while (kernel_end > start && !is_in_kernel(frames, stack[kernel_end - 1]))
        kernel_end--;
    int side = kernel_end > start ? 1 : -is_in_user_space(frames, stack[end - 1]);
    for (size_t i = start; i < kernel_end; i++)
        fg_dump_set_kind(dump, i, FG_KIND_KERNEL);
    if (start && side > dump->previous_side)
        fg_dump_move_part_to_leaf(dump);
    dump->previous_side = start ? FG_MAX(side, dump->previous_side) : side;
    dump->part = end;
}
