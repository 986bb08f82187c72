#include "symbol/disassembly.h"

#include <capstone/capstone.h>
#include <inttypes.h>

enum {
    MAX_FUNCTION_SIZE = 4 << 20,
    CONTEXT_BYTES = 64,
    COLD_PART = 5000 /* of the whole weight */
};

struct sampled {
    uint64_t address;
    bool is_leaf; /* an instruction begins there, whereas a caller's address lies within one */
};

struct lister {
    struct fg_line_table *table;
    const char *wanted;
    struct fg_binary *binary;
    struct fg_text module;
    FG_VECTOR(struct sampled) sampled; /* in order */
    csh disassembler;

    struct fg_frames frames; /* which only hold names */
    struct fg_frame_builder builder;
    struct fg_locations locations;
    struct fg_symbols symbols;
};

/* Fills in the locations, from the outermost function in. */
static void locate(struct lister *lister, uint64_t address, enum fg_detail detail)
{
    fg_symbols_reset(&lister->symbols, FG_TEXT(""));
    fg_binary_symbolize(lister->binary, address, detail, &lister->symbols);
    lister->locations.count = 0;
    fg_frame_builder_locate(&lister->builder, &lister->symbols, lister->module, FG_KIND_NATIVE,
                            address, &lister->locations);
}

static struct fg_text function_at(const struct lister *lister, size_t depth)
{
    return fg_frames_name(&lister->frames, lister->locations.items[depth].function);
}

static void note_file(struct lister *lister, struct fg_location location, uint64_t address)
{
    struct fg_text path = fg_names_text(&lister->frames.names, location.file);
    struct fg_source_file *file =
        fg_line_table_file(lister->table, fg_line_table_intern(lister->table, path));
    if (file->built)
        return;
    file->built = fg_binary_modified(lister->binary);
    file->has_checksum =
        fg_binary_source_checksum(lister->binary, address, path.data, file->checksum);
}

static void add_rows(struct lister *lister, uint64_t address, uint64_t size, struct fg_text text)
{
    struct fg_line_table *table = lister->table;
    locate(lister, address, FG_DETAIL_LINES);
    size_t count = lister->locations.count;
    struct fg_location innermost = lister->locations.items[count - 1];
    struct fg_instruction row = {
        .module = fg_line_table_intern(table, lister->module),
        .host = fg_line_table_intern(table, function_at(lister, 0)),
        .text = fg_line_table_intern(table, text),
        .innermost = fg_line_table_intern(table, function_at(lister, count - 1)),
        .file = fg_line_table_intern(table, fg_names_text(&lister->frames.names, innermost.file)),
        .line = innermost.line,
        .size = (uint32_t)size,
        .address = address};
    fg_binary_offset(lister->binary, address, &row.offset);
    for (size_t i = 0; i < count; i++) {
        row.function = fg_line_table_intern(table, function_at(lister, i));
        if (!lister->wanted || fg_text_is(function_at(lister, i), lister->wanted))
            fg_vector_push(&table->instructions, row);
        if (lister->locations.items[i].file)
            note_file(lister, lister->locations.items[i], address);
    }
}

/* Capstone writes a direct branch's target as its last operand: "0x11a0", or on Arm "#0x11a0". */
static void name_target(struct lister *lister, const cs_insn *instruction, struct fg_range function,
                        struct fg_buffer *text)
{
    struct fg_text operands = fg_text_of(instruction->op_str),
                   last = fg_text_take_last_word(&operands);
    uint64_t target;
    fg_text_drop_prefix(&last, "#");
    bool branches = cs_insn_group(lister->disassembler, instruction, CS_GRP_BRANCH_RELATIVE);
    if (!branches || !fg_text_drop_prefix(&last, "0x") || !fg_text_to_hex(last, &target) ||
        (target > function.start && target < function.end))
        return;
    locate(lister, target, FG_DETAIL_FUNCTION);
    fg_buffer_printf(text, " <%.*s>", FG_PRINTED(function_at(lister, 0)));
}

/* The first sampled address that is not below `address`, from index `from` on. */
static size_t next_sampled(const struct lister *lister, size_t from, uint64_t address)
{
    while (from < lister->sampled.count && lister->sampled.items[from].address < address)
        from++;
    return from;
}

/* After an instruction that Capstone does not know, the next one that is sure is a sampled one. */
static uint64_t resume_at(const struct lister *lister, size_t from, uint64_t address, uint64_t end)
{
    if (fg_binary_file(lister->binary)->header.e_machine == EM_AARCH64)
        return FG_MIN(address + 4, end);
    for (size_t i = next_sampled(lister, from, address + 1); i < lister->sampled.count; i++) {
        if (lister->sampled.items[i].is_leaf)
            return FG_MIN(lister->sampled.items[i].address, end);
    }
    return end;
}

static void list_function(struct lister *lister, struct fg_range function, size_t near)
{
    size_t size = function.end - function.start;
    uint8_t *bytes = FG_NEW(uint8_t, size);
    function.end =
        function.start + fg_elf_read(fg_binary_file(lister->binary), function.start, bytes, size);
    cs_insn *instruction = fg_allocated(cs_malloc(lister->disassembler));
    struct fg_buffer text = {0};
    for (uint64_t address = function.start, next; address < function.end; address = next) {
        const uint8_t *code = bytes + (address - function.start);
        size_t left = function.end - (next = address);
        bool is_known = cs_disasm_iter(lister->disassembler, &code, &left, &next, instruction);
        next = is_known ? next : resume_at(lister, near, address, function.end);
        near = next_sampled(lister, near, address - FG_MIN(address, CONTEXT_BYTES));
        if (near == lister->sampled.count)
            break;
        if (lister->sampled.items[near].address >= next + CONTEXT_BYTES)
            continue;
        text.count = 0;
        if (is_known) {
            fg_buffer_printf(&text, *instruction->op_str ? "%-7s %s" : "%s%s",
                             instruction->mnemonic, instruction->op_str);
            name_target(lister, instruction, function, &text);
        } else {
            fg_buffer_printf(&text, "(%" PRIu64 " bytes that cannot be decoded)", next - address);
        }
        add_rows(lister, address, next - address, fg_buffer_text(&text));
    }
    fg_buffer_free(&text);
    cs_free(instruction, 1);
    free(bytes);
}

static int by_address(const void *left, const void *right)
{
    return FG_COMPARE(((const struct sampled *)left)->address,
                      ((const struct sampled *)right)->address);
}

static bool open_disassembler(struct lister *lister)
{
    unsigned machine = fg_binary_file(lister->binary)->header.e_machine;
    bool is_x86 = machine == EM_X86_64;
    if ((!is_x86 && machine != EM_AARCH64) ||
        cs_open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_ARM,
                &lister->disassembler) != CS_ERR_OK)
        return false;
    cs_option(lister->disassembler, CS_OPT_DETAIL, CS_OPT_ON);
    if (is_x86)
        cs_option(lister->disassembler, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    return true;
}

static void list_module(struct lister *lister)
{
    fg_vector_sort(&lister->sampled, by_address);
    if (!lister->sampled.count || !open_disassembler(lister))
        return;
    for (size_t i = 0; i < lister->sampled.count;) {
        struct fg_range function = {0};
        uint64_t address = lister->sampled.items[i].address;
        if (fg_binary_function_bounds(lister->binary, address, &function.start, &function.end) &&
            function.end - function.start <= MAX_FUNCTION_SIZE)
            list_function(lister, function, i);
        i = next_sampled(lister, i + 1, function.end);
    }
    cs_close(&lister->disassembler);
}

/* Returns NULL unless exactly one file was sampled under that path, and it is at hand. */
static struct fg_binary *binary_of(struct fg_symbolizer *symbolizer, struct fg_text path)
{
    struct fg_dso *found = NULL;
    for (size_t i = 0; i < symbolizer->sampled.count; i++) {
        struct fg_dso *dso = fg_symbolizer_sampled_dso(symbolizer, i);
        if ((dso->kind != FG_DSO_FILE && dso->kind != FG_DSO_VDSO) || !fg_text_is(path, dso->path))
            continue;
        if (found)
            return NULL;
        found = dso;
    }
    struct fg_binary *binary = found ? fg_dso_binary(symbolizer->dsos, found) : NULL;
    return binary && !fg_binary_has_changed(binary) ? binary : NULL;
}

/* By frame. A recursive frame's total may count a stack twice. */
static struct fg_line_weights *weigh_frames(const struct fg_profile *profile)
{
    struct fg_line_weights *weights = FG_NEW(struct fg_line_weights, profile->frames.rows.count);
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[FG_WEIGHTS]);
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_line_weights *sum = &weights[fg_stacks_get(&profile->stacks, id).frame];
        sum->self += fg_column_get(&profile->columns[FG_WEIGHTS], id);
        sum->total += totals[id];
    }
    free(totals);
    return weights;
}

static int by_module(const void *left, const void *right, void *frames)
{
    return FG_COMPARE(fg_frames_get(frames, *(const fg_frame_id *)left).module,
                      fg_frames_get(frames, *(const fg_frame_id *)right).module);
}

static void choose_frames(struct fg_frame_list *chosen, const struct fg_profile *profile,
                          const struct fg_line_weights *weights, const char *wanted)
{
    const struct fg_frames *frames = &profile->frames;
    uint64_t cold = profile->columns[FG_WEIGHTS].total / COLD_PART;
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (fg_frames_position(frames, id).offset && weights[id].total &&
            (wanted ? fg_text_is(fg_frames_name(frames, id), wanted) : weights[id].total > cold))
            fg_vector_push(chosen, id);
    }
    if (chosen->count)
        qsort_r(chosen->items, chosen->count, sizeof *chosen->items, by_module, (void *)frames);
}

void fg_list_instructions(struct fg_symbolizer *symbolizer, struct fg_profile *profile)
{
    const struct fg_symbol_options *options = symbolizer->dsos->options;
    const struct fg_frames *frames = &profile->frames;
    struct lister lister = {.table = &profile->lines, .wanted = options->annotated};
    fg_frames_init(&lister.frames);
    lister.builder = (struct fg_frame_builder){.frames = &lister.frames, .options = options};
    struct fg_line_weights *weights = weigh_frames(profile);
    struct fg_frame_list chosen = {0};
    choose_frames(&chosen, profile, weights, lister.wanted);
    for (size_t i = 0; i < chosen.count; lister.sampled.count = 0) {
        lister.module = fg_frames_module(frames, chosen.items[i]);
        lister.binary = binary_of(symbolizer, lister.module);
        for (; i < chosen.count &&
               fg_frames_module(frames, chosen.items[i]).data == lister.module.data;
             i++) {
            struct sampled sampled = {.is_leaf = weights[chosen.items[i]].self};
            if (lister.binary &&
                fg_binary_address(lister.binary, fg_frames_position(frames, chosen.items[i]).offset,
                                  &sampled.address))
                fg_vector_push(&lister.sampled, sampled);
        }
        list_module(&lister);
    }
    fg_line_table_sort(&profile->lines);
    free(chosen.items);
    free(weights);
    free(lister.sampled.items);
    free(lister.locations.items);
    free(lister.symbols.calls.items);
    fg_frame_builder_free(&lister.builder);
    fg_frames_free(&lister.frames);
}
