#include "runtime/hotspot/scopes.h"

#include "runtime/hotspot/encodings.h"

#include <capstone/capstone.h>

enum {
    MAX_INLINING_DEPTH = 128,
    MAX_LOOK_AHEAD = 512,
    PC_DESC_SIZE = 16, /* which starts with the offsets of a pc and of its scope */
};

struct debug_info {
    uint64_t pcs, pc_count, scopes, metadata;
};

static struct debug_info debug_info_of(struct fg_hotspot *jvm, uint64_t blob)
{
    const struct fg_hotspot_layout *at = &jvm->at;
    struct fg_remote *memory = jvm->memory;
    bool is_apart = at->nmethod.immutable_data != FG_HOTSPOT_ABSENT;
    uint64_t base = is_apart ? fg_remote_u64(memory, blob + at->nmethod.immutable_data) : blob;
    uint32_t start = fg_remote_u32(memory, blob + at->nmethod.pcs_offset);
    return (struct debug_info){
        .pcs = base + start,
        .pc_count =
            (fg_remote_u32(memory, blob + at->nmethod.pcs_end_offset) - start) / PC_DESC_SIZE,
        .scopes =
            fg_hotspot_part_of(jvm, blob, at->nmethod.scopes, base, at->nmethod.scopes_offset),
        .metadata = is_apart ? fg_remote_u64(memory, blob + at->blob.mutable_data) +
                                   fg_remote_u32(memory, blob + at->blob.relocation_size)
                             : blob + fg_remote_u32(memory, blob + at->nmethod.metadata_offset)};
}

/* Returns the first descriptor from an offset on. Each describes the code before it, and the table
 * starts with one for offset -1. */
static uint64_t find_pc_desc(struct fg_hotspot *jvm, const struct debug_info *info, uint32_t offset)
{
    uint64_t low = 1, high = info->pc_count;
    while (low < high) {
        uint64_t middle = (low + high) / 2;
        if (fg_remote_u32(jvm->memory, info->pcs + middle * PC_DESC_SIZE) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < info->pc_count ? info->pcs + low * PC_DESC_SIZE : 0;
}

/* A scope has the offset of the one that it is inlined into, a method, and an index plus one. The
 * outermost must be the blob's own method. */
static bool add_scopes(struct fg_hotspot *jvm, const struct debug_info *info, uint32_t scope,
                       uint64_t method)
{
    struct {
        uint64_t method;
        uint32_t index;
    } calls[MAX_INLINING_DEPTH] = {{method, 0}};
    size_t count = 0;
    for (; scope && count < MAX_INLINING_DEPTH; count++) {
        char bytes[15];
        fg_remote_read(jvm->memory, info->scopes + scope, bytes, sizeof bytes);
        struct fg_cursor cursor = fg_cursor_over((struct fg_text){bytes, sizeof bytes}, false);
        scope = fg_hotspot_take_number(&cursor, jvm->at.excluded_bytes);
        uint64_t row = fg_hotspot_take_number(&cursor, jvm->at.excluded_bytes);
        uint32_t index = fg_hotspot_take_number(&cursor, jvm->at.excluded_bytes);
        calls[count].method = fg_remote_u64(jvm->memory, info->metadata + 8 * (row - 1));
        calls[count].index = index - (index > 0);
    }
    count = FG_MAX(count, 1);
    bool is_valid = calls[count - 1].method == method;
    while (is_valid && count--)
        is_valid = fg_hotspot_add_call(jvm, calls[count].method, calls[count].index);
    return is_valid;
}

/* The JVM calls by a relative address, or through a register. */
static bool follows_call(struct fg_hotspot *jvm, uint64_t pc)
{
    uint8_t code[5];
    fg_remote_read(jvm->memory, pc - sizeof code, code, sizeof code);
    return code[0] == 0xe8 || (code[3] == 0xff && code[4] >> 3 == 0xd0 >> 3);
}

/* Returns the target of the first branch from `pc` up to `end` that leads back over `pc`, or 0. */
static uint64_t find_loop_start(struct fg_hotspot *jvm, uint64_t pc, uint64_t end)
{
    uint8_t code[MAX_LOOK_AHEAD];
    size_t size = FG_MIN(end - pc, sizeof code);
    csh disassembler;
    if (!fg_remote_read(jvm->memory, pc, code, size) ||
        cs_open(CS_ARCH_X86, CS_MODE_64, &disassembler) != CS_ERR_OK)
        return 0;
    cs_option(disassembler, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *instructions;
    size_t count = cs_disasm(disassembler, code, size, pc, 0, &instructions);
    uint64_t start = 0;
    for (size_t i = 0; i < count && !start; i++) {
        const cs_x86_op *target = instructions[i].detail->x86.operands;
        if (cs_insn_group(disassembler, &instructions[i], CS_GRP_JUMP) &&
            target->type == X86_OP_IMM && (uint64_t)target->imm <= pc)
            start = (uint64_t)target->imm;
    }
    if (count)
        cs_free(instructions, count);
    cs_close(&disassembler);
    return start;
}

/* The end of a loop leads back to the loop's own safepoint, and not to the code after it. */
static uint64_t find_next_pc_desc(struct fg_hotspot *jvm, const struct debug_info *info,
                                  uint64_t code, uint64_t pc)
{
    uint64_t next = find_pc_desc(jvm, info, (uint32_t)(pc - code) + 1);
    /* With -XX:+DebugNonSafepoints every stretch of code has a descriptor. */
    if (jvm->describes_all_code)
        return next;
    uint64_t start = find_loop_start(jvm, pc, code + fg_remote_u32(jvm->memory, next));
    return start >= code ? find_pc_desc(jvm, info, (uint32_t)(start - code)) : next;
}

static uint32_t read_name(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob, uint64_t pc,
                          bool is_return_address)
{
    uint64_t method = fg_remote_u64(jvm->memory, blob->address + jvm->at.nmethod.method);
    struct debug_info info = {0};
    uint32_t scope = 0, offset = (uint32_t)(pc - blob->code);
    if (blob->kind == FG_BLOB_METHOD && (is_return_address || pc >= blob->frame_complete)) {
        info = debug_info_of(jvm, blob->address);
        uint64_t descriptor = is_return_address ? find_pc_desc(jvm, &info, offset)
                                                : find_next_pc_desc(jvm, &info, blob->code, pc);
        bool is_exact = fg_remote_u32(jvm->memory, descriptor) == offset;
        scope = fg_remote_u32(jvm->memory, descriptor + 4);
        /* A call of the runtime that cannot reach a safepoint has no descriptor of its own. */
        if (is_return_address && !is_exact && !follows_call(jvm, pc))
            return 0;
    }
    return add_scopes(jvm, &info, scope, method) ? fg_runtime_intern(jvm->instance)
                                                 : fg_runtime_abandon(jvm->instance);
}

/* No two compilations have the same id, whatever addresses they get. */
uint32_t fg_hotspot_name_compiled(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob,
                                  uint64_t pc, bool is_return_address)
{
    uint64_t id = fg_remote_u32(jvm->memory, blob->address + jvm->at.nmethod.compile_id);
    if (!fg_runtime_is_code_settled(jvm->instance, blob->code, pc, id))
        return 0;
    uint64_t *number = fg_cache_at(&jvm->names, fg_hash_pair(pc, id << 1 | is_return_address));
    if (!*number)
        *number = read_name(jvm, blob, pc, is_return_address);
    return (uint32_t)*number;
}
