#include "unwind/epilogue.h"

#include "base/map.h"

#include <capstone/capstone.h>

/* DWARF's numbers. */
enum { RBP = 6, RSP = 7, RETURN_ADDRESS = 16 };

static const struct {
    x86_reg name;
    uint8_t number;
} preserved[] = {{X86_REG_RBX, 3},  {X86_REG_RBP, RBP}, {X86_REG_R12, 12},
                 {X86_REG_R13, 13}, {X86_REG_R14, 14},  {X86_REG_R15, 15}};

#define UNKNOWN INT64_MIN

enum { MAX_FRAME_SIZE = 1 << 28, WINDOW_SIZE = 256, MAX_INSTRUCTION_SIZE = 15 };

/* One way through the code. Heights are offsets from what the register `base` held at the start. */
struct path {
    uint64_t address;
    uint8_t base;
    int64_t stack;     /* the height of rsp */
    int64_t frame;     /* of rbp, once the path has set it from rsp */
    int64_t untouched; /* the stack is as it was at the start from this height up */
    int64_t last_call; /* the height of rsp then */
    int64_t slots[FG_COUNT(preserved)]; /* where each was popped from */
    unsigned previous;                  /* the id of the last instruction */
    bool has_called, has_popped_rbp;
};

enum outcome { GOES_ON, ENDS, RETURNS, EXITS };

struct search {
    struct fg_code code;
    csh disassembler;
    cs_insn *instruction;
    FG_VECTOR(struct path) queue;
    struct fg_map visited;
    uint8_t window[WINDOW_SIZE];
    uint64_t window_start;
    size_t window_size;
};

static void rebase(struct path *path, uint8_t base, int64_t height)
{
    path->base = base;
    path->stack = path->untouched = height;
    path->frame = path->last_call = UNKNOWN;
    for (size_t i = 0; i < FG_COUNT(preserved); i++)
        path->slots[i] = UNKNOWN;
}

static void set_stack(struct path *path, int64_t height, int64_t change)
{
    bool is_known = height != UNKNOWN && change > -MAX_FRAME_SIZE && change < MAX_FRAME_SIZE &&
                    llabs(height + change) < MAX_FRAME_SIZE;
    path->stack = is_known ? height + change : UNKNOWN;
    path->untouched = FG_MAX(path->untouched, path->stack);
}

static void set_stack_from_rbp(struct path *path, int64_t change)
{
    if (path->frame == UNKNOWN && !path->has_popped_rbp && llabs(change) < MAX_FRAME_SIZE)
        rebase(path, RBP, change);
    else
        set_stack(path, path->frame, change);
}

/* What the path has pushed itself is still in its register at the start. */
static void pop(struct path *path, x86_reg name)
{
    for (size_t i = 0; i < FG_COUNT(preserved); i++) {
        if (preserved[i].name == name && path->stack == path->untouched)
            path->slots[i] = path->stack;
    }
    if (name == X86_REG_RBP) {
        path->has_popped_rbp = true;
        path->frame = UNKNOWN;
    }
    set_stack(path, name == X86_REG_RSP ? UNKNOWN : path->stack, 8);
}

static x86_reg register_of(const cs_x86 *details, size_t operand)
{
    return operand < details->op_count && details->operands[operand].type == X86_OP_REG
               ? details->operands[operand].reg
               : X86_REG_INVALID;
}

static void write_rsp(struct path *path, unsigned id, const cs_x86 *details)
{
    const cs_x86_op *source = &details->operands[1];
    bool is_plain_lea = id == X86_INS_LEA && source->mem.index == X86_REG_INVALID;
    if ((id == X86_INS_ADD || id == X86_INS_SUB) && source->type == X86_OP_IMM)
        set_stack(path, path->stack, (id == X86_INS_ADD ? 1 : -1) * (int64_t)(int32_t)source->imm);
    else if (id == X86_INS_MOV && register_of(details, 1) == X86_REG_RBP)
        set_stack_from_rbp(path, 0);
    else if (is_plain_lea && source->mem.base == X86_REG_RBP)
        set_stack_from_rbp(path, source->mem.disp);
    else if (is_plain_lea && source->mem.base == X86_REG_RSP)
        set_stack(path, path->stack, source->mem.disp);
    else if (id != X86_INS_CMP && id != X86_INS_TEST)
        path->stack = UNKNOWN;
}

/* A function that calls has a frame, to align the stack. So a return at the height of a call
 * belongs to the next function, into which the path ran because that call never returns. */
static bool is_own_return(const struct path *path)
{
    return path->stack == path->untouched && path->stack != path->last_call;
}

/* A switch adds a table's entry to its base and jumps there. Its cases are unknown, but the code
 * that follows is of the same function. */
static enum outcome jump(struct search *search, struct path *path, const cs_insn *instruction)
{
    const cs_x86_op *target = &instruction->detail->x86.operands[0];
    struct path taken = *path;
    if (target->type == X86_OP_IMM)
        taken.address = (uint64_t)target->imm;
    if (target->type == X86_OP_IMM ||
        (path->previous == X86_INS_ADD && path->stack <= 0 && path->base == RSP))
        fg_vector_push(&search->queue, taken);
    return instruction->id == X86_INS_JMP || instruction->id == X86_INS_LJMP ? ENDS : GOES_ON;
}

static enum outcome execute(struct search *search, struct path *path, const cs_insn *instruction)
{
    const cs_x86 *details = &instruction->detail->x86;
    switch (instruction->id) {
    case X86_INS_RET:
        return !details->op_count && is_own_return(path) ? RETURNS : ENDS;
    case X86_INS_HLT:
        return path->previous == X86_INS_SYSCALL && !path->has_called ? EXITS : ENDS;
    case X86_INS_INT3:
    case X86_INS_UD2:
        return ENDS;
    case X86_INS_CALL:
        path->last_call = path->stack;
        path->has_called = true;
        return GOES_ON;
    case X86_INS_PUSH:
    case X86_INS_PUSHFQ:
        set_stack(path, path->stack, -8);
        return GOES_ON;
    case X86_INS_POP:
    case X86_INS_POPFQ:
        pop(path, register_of(details, 0));
        return GOES_ON;
    case X86_INS_LEAVE:
        set_stack_from_rbp(path, 0);
        pop(path, X86_REG_RBP);
        return GOES_ON;
    default:
        break;
    }
    if (cs_insn_group(search->disassembler, instruction, CS_GRP_JUMP))
        return jump(search, path, instruction);
    if (register_of(details, 0) == X86_REG_RSP)
        write_rsp(path, instruction->id, details);
    else if (instruction->id == X86_INS_MOV && register_of(details, 0) == X86_REG_RBP &&
             register_of(details, 1) == X86_REG_RSP)
        path->frame = path->stack;
    return GOES_ON;
}

static bool decode(struct search *search, uint64_t *address)
{
    uint64_t within = *address - search->window_start;
    if (within >= search->window_size || within + MAX_INSTRUCTION_SIZE > WINDOW_SIZE) {
        search->window_start = *address;
        search->window_size =
            search->code.read(search->code.context, *address, search->window, WINDOW_SIZE);
        within = 0;
    }
    const uint8_t *bytes = search->window + within;
    size_t size = search->window_size - within;
    return cs_disasm_iter(search->disassembler, &bytes, &size, address, search->instruction);
}

static enum outcome follow(struct search *search, struct path *path)
{
    enum outcome outcome = GOES_ON;
    while (outcome == GOES_ON) {
        /* Running on after a call that never returns can reach the same code at another height. */
        uint64_t *visits =
            &fg_map_at(&search->visited, fg_hash_pair(path->address, (uint64_t)path->stack))
                 ->number;
        if ((*visits)++ || search->visited.entries.count > search->code.max_instructions ||
            !decode(search, &path->address))
            return ENDS;
        outcome = execute(search, path, search->instruction);
        path->previous = search->instruction->id;
    }
    return outcome;
}

static struct fg_cfi_row row_of(const struct path *path)
{
    int64_t cfa = path->stack + 8;
    struct fg_cfi_row row = {
        .kind = FG_CFI_OFFSETS, .is_inferred = true, .base = path->base, .offset = (int32_t)cfa};
    fg_cfi_add_saved(&row, RETURN_ADDRESS, -8);
    for (size_t i = 0; i < FG_COUNT(preserved); i++) {
        if (path->slots[i] != UNKNOWN)
            fg_cfi_add_saved(&row, preserved[i].number, (int32_t)(path->slots[i] - cfa));
    }
    return row;
}

/* Code that can only exit its thread, as in clone, is the outermost. */
static struct fg_cfi_row find_return(struct search *search)
{
    struct fg_cfi_row row = {FG_CFI_NONE};
    for (size_t next = 0; next < search->queue.count; next++) {
        struct path path = search->queue.items[next];
        enum outcome outcome = follow(search, &path);
        if (outcome == RETURNS)
            return row_of(&path);
        if (outcome == EXITS)
            row.kind = FG_CFI_OUTERMOST;
    }
    return row;
}

struct fg_cfi_row fg_epilogue_row(struct fg_code code, uint64_t address, bool is_caller)
{
    struct search search = {.code = code};
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &search.disassembler) != CS_ERR_OK)
        return (struct fg_cfi_row){FG_CFI_NONE};
    cs_option(search.disassembler, CS_OPT_DETAIL, CS_OPT_ON);
    if (!(search.instruction = cs_malloc(search.disassembler)))
        fg_memory_exhausted();
    struct path start = {.address = address + is_caller};
    rebase(&start, RSP, 0);
    start.last_call = is_caller ? 0 : UNKNOWN;
    fg_vector_push(&search.queue, start);
    struct fg_cfi_row row = find_return(&search);
    free(search.queue.items);
    fg_map_free(&search.visited);
    cs_free(search.instruction, 1);
    cs_close(&search.disassembler);
    return row;
}
