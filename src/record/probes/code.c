#include "record/probes/code.h"

#include "symbol/elf_symbols.h"
#include "symbol/go_table.h"

#include <capstone/capstone.h>
#include <dwarf.h>

enum { MAX_SIZE = 1 << 20, DWARF_RSP = 7, GO_STACK_GUARD = 16, MAX_TABLE_DISTANCE = 8 };

/* Whether the unwind tables say that something lies on the stack above the return address. */
static bool has_frame(struct fg_binary *binary, uint64_t address)
{
    struct fg_go_table *go = fg_binary_go_table(binary);
    struct fg_go_function function;
    if (fg_go_function_at(go, address, &function))
        return fg_go_frame_size(go, &function, address) > 0;
    Dwarf_Frame *frame = fg_binary_frame(binary, address);
    Dwarf_Op *cfa;
    size_t count;
    bool has_any = frame && dwarf_frame_cfa(frame, &cfa, &count) == 0 && count &&
                   !(count == 1 && cfa->atom == DW_OP_bregx && cfa->number == DWARF_RSP &&
                     cfa->number2 == sizeof(uint64_t));
    free(frame);
    return has_any;
}

struct decoder {
    struct fg_code *code;
    struct fg_binary *binary;
    csh disassembler;
    bool is_go;
    /* The latest steps of "movsxd offset, [table + index * 4]; add offset, table". */
    size_t loaded_at, added_at; /* counted from 1 */
    x86_reg sum;
};

static void follow_table_steps(struct decoder *decoder, const cs_insn *instruction)
{
    const cs_x86_op *operands = instruction->detail->x86.operands;
    size_t now = decoder->code->count + 1;
    if (instruction->id == X86_INS_MOVSXD && operands[1].type == X86_OP_MEM &&
        operands[1].mem.scale == 4)
        decoder->loaded_at = now;
    if (instruction->id == X86_INS_ADD && operands[0].type == X86_OP_REG &&
        operands[1].type == X86_OP_REG && decoder->loaded_at &&
        now - decoder->loaded_at <= MAX_TABLE_DISTANCE) {
        decoder->added_at = now;
        decoder->sum = operands[0].reg;
    }
}

static bool is_table_jump(const struct decoder *decoder, const cs_insn *jump)
{
    const struct fg_code *code = decoder->code;
    const cs_x86_op *operand = &jump->detail->x86.operands[0];
    if (has_frame(decoder->binary, jump->address))
        return true;
    if (operand->type == X86_OP_REG)
        return operand->reg == decoder->sum && code->count - decoder->added_at < MAX_TABLE_DISTANCE;
    if (operand->type != X86_OP_MEM || operand->mem.scale != 8)
        return false;
    /* An array of function pointers is used in the same way, but leads elsewhere. */
    uint64_t first = 0;
    if (operand->mem.base == X86_REG_INVALID)
        fg_elf_read(fg_binary_file(decoder->binary), (uint64_t)operand->mem.disp, &first,
                    sizeof first);
    return decoder->is_go || (first > code->start && first < code->end);
}

static enum fg_flow flow_of(const struct decoder *decoder, const cs_insn *instruction)
{
    switch (instruction->id) {
    case X86_INS_RET:
        return FG_FLOW_RETURN;
    case X86_INS_NOP:
        return FG_FLOW_PADDING;
    case X86_INS_CALL:
    case X86_INS_UD2:
    case X86_INS_HLT:
    case X86_INS_INT3:
        return FG_FLOW_STOP;
    default:
        break;
    }
    if (!cs_insn_group(decoder->disassembler, instruction, CS_GRP_JUMP) &&
        !cs_insn_group(decoder->disassembler, instruction, CS_GRP_BRANCH_RELATIVE))
        return FG_FLOW_NEXT;
    if (instruction->detail->x86.operands[0].type == X86_OP_IMM)
        return instruction->id == X86_INS_JMP ? FG_FLOW_JUMP : FG_FLOW_BRANCH;
    return is_table_jump(decoder, instruction) ? FG_FLOW_TABLE : FG_FLOW_UNKNOWN;
}

/* These are the ones since Linux 4.16: a push of a register, and relative jumps and calls. */
static bool is_emulated(const uint8_t *bytes)
{
    uint8_t opcode = bytes[0];
    return opcode >> 3 == 0x50 >> 3 || (opcode == 0x41 && bytes[1] >> 3 == 0x50 >> 3) ||
           opcode >> 4 == 7 || (opcode == 0x0f && bytes[1] >> 4 == 8) || opcode == 0xe8 ||
           opcode == 0xe9 || opcode == 0xeb || opcode == 0x90;
}

static bool keeps_arguments(const struct decoder *decoder, const cs_insn *instruction)
{
    const cs_x86_op *first = &instruction->detail->x86.operands[0];
    switch (instruction->id) {
    case X86_INS_ENDBR64:
    case X86_INS_NOP:
    case X86_INS_TEST:
    case X86_INS_CMP:
        return true;
    case X86_INS_MOV:
    case X86_INS_MOVZX:
    case X86_INS_LEA:
    case X86_INS_XOR:
        /* Go passes an argument in rax. */
        return !decoder->is_go && first->type == X86_OP_REG &&
               (first->reg == X86_REG_RAX || first->reg == X86_REG_EAX);
    default:
        return false;
    }
}

static struct fg_instruction describe(const struct decoder *decoder, const cs_insn *instruction)
{
    const cs_x86 *x86 = &instruction->detail->x86;
    const cs_x86_op *second = &x86->operands[1];
    enum fg_flow flow = flow_of(decoder, instruction);
    return (struct fg_instruction){
        .address = instruction->address,
        .target =
            flow == FG_FLOW_JUMP || flow == FG_FLOW_BRANCH ? (uint64_t)x86->operands[0].imm : 0,
        .flow = flow,
        .is_emulated = is_emulated(instruction->bytes),
        .keeps_arguments = keeps_arguments(decoder, instruction),
        .is_locked = instruction->bytes[0] == X86_PREFIX_LOCK,
        .checks_go_stack = decoder->is_go && instruction->id == X86_INS_CMP &&
                           second->type == X86_OP_MEM && second->mem.base == X86_REG_R14 &&
                           second->mem.disp == GO_STACK_GUARD};
}

/* A return where the tables have a frame is a byte of data or of another instruction. */
static bool decode_x86(struct fg_code *code, struct fg_binary *binary, const uint8_t *bytes)
{
    struct decoder decoder = {.code = code,
                              .binary = binary,
                              .is_go = fg_go_function_at(fg_binary_go_table(binary), code->start,
                                                         &(struct fg_go_function){0})};
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &decoder.disassembler) != CS_ERR_OK)
        return false;
    cs_option(decoder.disassembler, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *instruction = fg_allocated(cs_malloc(decoder.disassembler));
    size_t left = code->end - code->start;
    bool is_sound = true;
    for (uint64_t address = code->start;
         is_sound && cs_disasm_iter(decoder.disassembler, &bytes, &left, &address, instruction);) {
        struct fg_instruction described = describe(&decoder, instruction);
        follow_table_steps(&decoder, instruction);
        fg_vector_push(code, described);
        is_sound = described.flow != FG_FLOW_RETURN || !has_frame(binary, described.address);
    }
    cs_free(instruction, 1);
    cs_close(&decoder.disassembler);
    return is_sound && !left;
}

static uint64_t arm_target(uint64_t address, uint32_t word, unsigned first_bit, unsigned bits)
{
    uint64_t field = word >> first_bit & ((1U << bits) - 1), sign = 1ULL << (bits - 1);
    return address + ((field ^ sign) - sign) * sizeof word;
}

static struct fg_instruction describe_arm(uint64_t address, uint32_t word)
{
    struct fg_instruction instruction = {.address = address, .flow = FG_FLOW_BRANCH};
    if ((word & 0xfffff000) == 0xd65f0000) { /* ret, retaa, retab */
        instruction.flow = FG_FLOW_RETURN;
    } else if ((word & 0xfefff000) == 0xd61f0000) { /* br */
        instruction.flow = FG_FLOW_UNKNOWN;
    } else if (word >> 26 == 0x05) { /* b */
        instruction.flow = FG_FLOW_JUMP;
        instruction.target = arm_target(address, word, 0, 26);
    } else if (word >> 24 == 0x54 || (word >> 25 & 0x3f) == 0x1a) { /* b.cond, cbz, cbnz */
        instruction.target = arm_target(address, word, 5, 19);
    } else if ((word >> 25 & 0x3f) == 0x1b) { /* tbz, tbnz */
        instruction.target = arm_target(address, word, 5, 14);
    } else if (word >> 26 == 0x25 || word >> 21 == 0x6a1) { /* bl, brk */
        instruction.flow = FG_FLOW_STOP;
    } else {
        instruction.flow = !word || word == 0xd503201f ? FG_FLOW_PADDING : FG_FLOW_NEXT;
    }
    return instruction;
}

static bool decode_arm(struct fg_code *code, const uint8_t *bytes)
{
    uint32_t word;
    for (uint64_t at = 0; at + sizeof word <= code->end - code->start; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        fg_vector_push(code, describe_arm(code->start + at, word));
    }
    return code->count && code->start % sizeof word == 0;
}

/* glibc jumps over a lock prefix while a process has only one thread. */
bool fg_code_has_target(const struct fg_code *code, uint64_t address)
{
    size_t low = 0;
    for (size_t high = code->count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(code->items[middle].address <= address ? &low : &high) = middle;
    }
    return code->count && (code->items[low].address == address ||
                           (code->items[low].is_locked && code->items[low].address + 1 == address));
}

bool fg_code_decode(struct fg_code *code, struct fg_binary *binary, uint64_t address)
{
    const struct fg_elf_file *file = fg_binary_file(binary);
    *code = (struct fg_code){0};
    if (!fg_binary_function_bounds(binary, address, &code->start, &code->end) ||
        code->end - code->start > MAX_SIZE)
        return false;
    size_t size = code->end - code->start;
    uint8_t *bytes = FG_NEW(uint8_t, size);
    bool ok = fg_elf_read(file, code->start, bytes, size) == size &&
              (file->header.e_machine == EM_X86_64
                   ? decode_x86(code, binary, bytes)
                   : file->header.e_machine == EM_AARCH64 && decode_arm(code, bytes));
    free(bytes);
    for (size_t i = 0; ok && i < code->count; i++) {
        uint64_t target = code->items[i].target;
        ok = target - code->start >= size || fg_code_has_target(code, target);
    }
    return ok && fg_code_has_target(code, address);
}
