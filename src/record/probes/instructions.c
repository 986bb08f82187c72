#include "record/probes/instructions.h"

#include "record/probes/code.h"
#include "symbol/elf_symbols.h"
#include "symbol/go_table.h"

enum { MAX_PROLOGUE = 8, MAX_PARTS = 64 };

static bool is_jumped_into(const struct fg_code *code, uint64_t address)
{
    for (size_t i = 0; i < code->count; i++) {
        if (code->items[i].target > code->start && code->items[i].target <= address)
            return true;
    }
    return false;
}

/* Returns an index into the code. */
static size_t choose_entry(const struct fg_code *code)
{
    for (size_t i = 0; i < MAX_PROLOGUE && i + 2 < code->count; i++) {
        if (code->items[i].checks_go_stack && code->items[i + 1].flow == FG_FLOW_BRANCH)
            return i + 2;
    }
    for (size_t i = 0; i < FG_MIN(code->count, MAX_PROLOGUE); i++) {
        if (code->items[i].is_emulated)
            return i;
        if (!code->items[i].keeps_arguments)
            break;
    }
    return 0;
}

bool fg_is_emulated(struct fg_probe_site site)
{
    struct fg_code code = {0};
    uint64_t address;
    bool is_emulated = false;
    if (fg_binary_address(site.binary, site.offset, &address) &&
        fg_code_decode(&code, site.binary, address)) {
        for (size_t i = 0; i < code.count; i++)
            is_emulated |= code.items[i].address == address && code.items[i].is_emulated;
    }
    free(code.items);
    return is_emulated;
}

struct fg_probe_site fg_cheapest_entry(struct fg_probe_site entry)
{
    struct fg_code code = {0};
    uint64_t address;
    if (fg_binary_address(entry.binary, entry.offset, &address) &&
        fg_code_decode(&code, entry.binary, address) && code.start == address) {
        uint64_t chosen = code.items[choose_entry(&code)].address;
        entry.offset += is_jumped_into(&code, chosen) ? 0 : chosen - address;
    }
    free(code.items);
    return entry;
}

/* A walk over all the code that a call can run in its own frame. */
struct walk {
    struct fg_binary *binary;
    FG_VECTOR(struct fg_code) parts;
    FG_VECTOR(uint64_t) targets; /* yet to be visited */
    struct fg_probe_sites returns;
    bool has_unknown_exit;
};

/* A jump table may be the only way into a cold part. */
static void add_cold_parts(struct walk *walk, uint64_t start)
{
    struct fg_ranges symbols = {0};
    fg_elf_add_symbols(&symbols, fg_binary_file(walk->binary));
    for (size_t i = 0; i < symbols.count; i++) {
        for (size_t k = 0; symbols.items[i].start == start && k < symbols.count; k++) {
            struct fg_text rest = fg_text_of(symbols.items[k].name);
            if (fg_text_drop_prefix(&rest, symbols.items[i].name) && fg_text_starts(rest, ".cold"))
                fg_vector_push(&walk->targets, symbols.items[k].start);
        }
    }
    free(symbols.items);
}

static void add_exits(struct walk *walk, const struct fg_code *code)
{
    enum fg_flow last = FG_FLOW_NEXT;
    bool has_table = false;
    for (size_t i = 0; i < code->count; i++) {
        const struct fg_instruction *instruction = &code->items[i];
        struct fg_probe_site site = {.binary = walk->binary};
        if (instruction->flow == FG_FLOW_RETURN &&
            fg_binary_offset(walk->binary, instruction->address, &site.offset))
            fg_vector_push(&walk->returns, site);
        if (instruction->target && instruction->target - code->start >= code->end - code->start)
            fg_vector_push(&walk->targets, instruction->target);
        walk->has_unknown_exit |= instruction->flow == FG_FLOW_UNKNOWN;
        has_table |= instruction->flow == FG_FLOW_TABLE;
        last = instruction->flow == FG_FLOW_PADDING ? last : instruction->flow;
    }
    /* Assembly may run on into the next function. */
    walk->has_unknown_exit |= last == FG_FLOW_NEXT || last == FG_FLOW_BRANCH;
    if (has_table)
        add_cold_parts(walk, code->start);
}

/* Fails if the code there is in doubt. */
static bool visit(struct walk *walk, uint64_t address)
{
    for (size_t i = 0; i < walk->parts.count; i++) {
        const struct fg_code *part = &walk->parts.items[i];
        if (part->start <= address && address < part->end)
            return fg_code_has_target(part, address);
    }
    if (fg_elf_is_stub(fg_binary_file(walk->binary), address) || walk->parts.count == MAX_PARTS) {
        walk->has_unknown_exit = true;
        return true;
    }
    struct fg_code code;
    bool ok = fg_code_decode(&code, walk->binary, address);
    fg_vector_push(&walk->parts, code);
    if (ok)
        add_exits(walk, &code);
    return ok;
}

bool fg_list_returns(struct fg_probe_site entry, struct fg_probe_sites *returns)
{
    struct walk walk = {.binary = entry.binary};
    uint64_t address;
    bool ok = fg_binary_address(entry.binary, entry.offset, &address) && visit(&walk, address);
    while (ok && walk.targets.count)
        ok = visit(&walk, walk.targets.items[--walk.targets.count]);
    for (size_t i = 0; ok && i < walk.returns.count; i++)
        fg_probe_sites_add(returns, walk.returns.items[i]);
    for (size_t i = 0; i < walk.parts.count; i++)
        free(walk.parts.items[i].items);
    free(walk.parts.items);
    free(walk.targets.items);
    free(walk.returns.items);
    return ok && !walk.has_unknown_exit;
}

bool fg_is_go_function(struct fg_probe_site entry)
{
    const struct fg_go_table *table = fg_binary_go_table(entry.binary);
    uint64_t address;
    return table && fg_binary_address(entry.binary, entry.offset, &address) &&
           fg_go_function_at(table, address, &(struct fg_go_function){0});
}
