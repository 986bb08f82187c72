#include "symbol/extent.h"

#include <capstone/capstone.h>

enum { MAX_SIZE = 4096 };

static bool has_ended(csh disassembler, const cs_insn *instructions, size_t count, uint64_t limit)
{
    uint64_t furthest = 0;
    for (const cs_insn *at = instructions; at < instructions + count; at++) {
        const cs_x86_op *target = &at->detail->x86.operands[0];
        bool is_jump = cs_insn_group(disassembler, at, CS_GRP_JUMP);
        if (is_jump && target->type != X86_OP_IMM)
            return false;
        if (is_jump && (uint64_t)target->imm < limit)
            furthest = FG_MAX(furthest, (uint64_t)target->imm);
        if ((at->id == X86_INS_RET || at->id == X86_INS_JMP) && at->address >= furthest)
            return true;
    }
    return false;
}

bool fg_code_ends_before(const struct fg_elf_file *file, uint64_t start, uint64_t address)
{
    csh disassembler;
    if (file->header.e_machine != EM_X86_64 ||
        cs_open(CS_ARCH_X86, CS_MODE_64, &disassembler) != CS_ERR_OK)
        return false;
    cs_option(disassembler, CS_OPT_DETAIL, CS_OPT_ON);
    uint8_t code[MAX_SIZE];
    size_t size = fg_elf_read(file, start, code, FG_MIN(address - start, sizeof code));
    cs_insn *instructions = NULL;
    size_t count = cs_disasm(disassembler, code, size, start, 0, &instructions);
    bool ends = has_ended(disassembler, instructions, count, start + MAX_SIZE);
    cs_free(instructions, count);
    cs_close(&disassembler);
    return ends;
}
