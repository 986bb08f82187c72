#include "collapse/format/perf_script/perf_frame.h"

#include "base/memory.h"

static bool drop_offset(struct fg_text *text, uint64_t *offset)
{
    const char *plus = fg_text_last(*text, '+');
    struct fg_text digits = plus ? fg_text_from(*text, plus) : FG_TEXT("");
    if (!fg_text_drop_prefix(&digits, "+0x") || !fg_text_to_hex(digits, offset))
        return false;
    *text = fg_text_before(*text, plus);
    return true;
}

static const char *find_opening(struct fg_text text)
{
    size_t depth = 0;
    for (size_t i = text.length; i--;) {
        depth += text.data[i] == ')';
        if (text.data[i] == '(' && --depth == 0)
            return text.data + i;
    }
    return NULL;
}

/* Returns the '(' that opens the module, in a text that ends with ')'. A path may have unbalanced
 * parentheses, so the text before the '(' is checked first, and counting is the fallback. */
static const char *find_module(struct fg_text text)
{
    if (fg_text_starts(text, "(/") || fg_text_starts(text, "(["))
        return text.data;
    const char *last_path = NULL;
    struct fg_text rest = text;
    for (const char *open; (open = fg_text_first(rest, '('));) {
        rest = fg_text_from(text, open + 1);
        struct fg_text symbol = fg_text_before(text, open);
        uint64_t offset;
        if (!fg_text_drop_suffix(&symbol, " "))
            continue;
        if (fg_text_is(symbol, "[unknown]") || drop_offset(&symbol, &offset))
            return open;
        if (fg_text_starts(rest, "/") || fg_text_starts(rest, "["))
            last_path = open;
    }
    if (last_path)
        return last_path;
    const char *open = find_opening(text);
    return open && (open == text.data || fg_is_blank(open[-1])) ? open : NULL;
}

static void parse_module(struct fg_text module, struct fg_perf_frame *frame)
{
    uint64_t offset;
    drop_offset(&module, &offset);
    fg_text_drop_suffix(&module, " (deleted)");
    frame->has_module = true;
    frame->inlined = fg_text_is(module, "inlined");
    if (!frame->inlined && !fg_text_is(module, "[unknown]"))
        frame->module = module;
}

const char *fg_perf_find_trailer(struct fg_text line)
{
    static const char *const labels[] = {" ABI:", " insn: ", " ilen: ", " IPC: "};
    const char *first = NULL;
    for (size_t i = 0; i < FG_COUNT(labels); i++) {
        const char *label = fg_text_find(line, labels[i]);
        first = label && (!first || label < first) ? label : first;
    }
    return first;
}

bool fg_perf_frame_parse(struct fg_text line, struct fg_perf_frame *frame)
{
    *frame = (struct fg_perf_frame){.symbol = FG_TEXT(""), .module = FG_TEXT("")};
    if (!fg_text_to_hex(fg_text_take_word(&line), &frame->address))
        return false;
    line = fg_text_trim(line);
    const char *open = fg_text_ends(line, ")") ? find_module(line) : NULL;
    if (open) {
        parse_module(fg_text_between(open + 1, fg_text_end(line) - 1), frame);
        line = fg_text_trim_end(fg_text_before(line, open));
    }
    frame->has_offset = drop_offset(&line, &frame->offset);
    if (!fg_text_is(line, "[unknown]"))
        frame->symbol = line;
    return true;
}

bool fg_perf_source_line_parse(struct fg_text line, struct fg_text *position, bool *inlined)
{
    if (!fg_text_starts(line, " ") && !fg_text_starts(line, "\t"))
        return false;
    struct fg_text rest = line = fg_text_trim(line);
    uint64_t number;
    if (fg_text_to_hex(fg_text_take_word(&rest), &number))
        return false;
    *inlined = fg_text_drop_suffix(&line, " (inlined)") || fg_text_is(line, "(inlined)");
    const char *colon = fg_text_last(line, ':'), *bracket = fg_text_last(line, '[');
    if (colon && fg_text_to_decimal(fg_text_from(line, colon + 1), &number))
        *position = line;
    else if (bracket && fg_text_ends(line, "]"))
        *position = fg_text_before(line, fg_text_starts(line, "[") ? line.data : bracket);
    else if (*inlined)
        *position = FG_TEXT("");
    else
        return false;
    return true;
}
