#include "unwind/cfi.h"

#include "symbol/elf_symbols.h"

#include <dwarf.h>

struct location {
    Dwarf_Op storage[3], *operations;
    size_t count; /* 0 if the register was not saved */
};

static void locate(struct location *location, Dwarf_Frame *frame, unsigned number)
{
    if (dwarf_frame_register(frame, (int)number, location->storage, &location->operations,
                             &location->count) != 0)
        location->count = 0;
}

static bool fits(Dwarf_Word offset)
{
    return (int64_t)offset == (int32_t)offset;
}

static bool reduce_register(struct fg_cfi_row *row, Dwarf_Frame *frame, unsigned number)
{
    struct location location;
    locate(&location, frame, number);
    const Dwarf_Op *operations = location.operations;
    if (!location.count)
        return true;
    if (location.count > 2 || operations[0].atom != DW_OP_call_frame_cfa ||
        (location.count == 2 &&
         (operations[1].atom != DW_OP_plus_uconst || !fits(operations[1].number))))
        return false;
    fg_cfi_add_saved(row, number, location.count == 2 ? (int32_t)operations[1].number : 0);
    return true;
}

static bool reduce(struct fg_cfi_row *row, const struct fg_arch *arch, Dwarf_Frame *frame)
{
    Dwarf_Op *operations;
    size_t count;
    if (row->is_signal_frame || dwarf_frame_cfa(frame, &operations, &count) != 0 || count != 1 ||
        operations[0].atom != DW_OP_bregx || operations[0].number >= FG_MAX_REGISTERS ||
        !fits(operations[0].number2))
        return false;
    row->base = (uint8_t)operations[0].number;
    row->offset = (int32_t)operations[0].number2;
    for (uint64_t left = arch->preserved | 1ULL << arch->return_address; left; left &= left - 1) {
        if (!reduce_register(row, frame, (unsigned)__builtin_ctzll(left)))
            return false;
    }
    return true;
}

/* Linkers emit no CFI for PLT stubs, and the dynamic linker has none for its entry point. */
static struct fg_cfi_row row_without_cfi(const struct fg_arch *arch, const struct fg_elf_file *file,
                                         uint64_t address)
{
    enum { ENTRY_LENGTH = 128 };
    if (!fg_elf_is_stub(file, address))
        return (struct fg_cfi_row){
            file->header.e_entry && address - file->header.e_entry < ENTRY_LENGTH ? FG_CFI_OUTERMOST
                                                                                  : FG_CFI_NONE};
    if (arch->has_link_register)
        return (struct fg_cfi_row){.kind = FG_CFI_OFFSETS, .base = arch->stack_pointer};
    return (struct fg_cfi_row){.kind = FG_CFI_OFFSETS,
                               .base = arch->stack_pointer,
                               .offset = 8,
                               .saved_count = 1,
                               .saved = {{arch->return_address, -8}}};
}

/* Takes over the frame. */
static struct fg_cfi_row row_of_frame(const struct fg_arch *arch, Dwarf_Frame *frame)
{
    struct fg_cfi_row row = {FG_CFI_OFFSETS};
    struct location caller;
    dwarf_frame_info(frame, NULL, NULL, &row.is_signal_frame);
    locate(&caller, frame, arch->return_address);
    if (!caller.count && caller.operations) /* which is how libdw says "undefined" */
        row.kind = FG_CFI_OUTERMOST;
    else if (!reduce(&row, arch, frame))
        return (struct fg_cfi_row){
            .kind = FG_CFI_GENERAL, .is_signal_frame = row.is_signal_frame, .frame = frame};
    free(frame);
    return row;
}

struct fg_cfi_row fg_cfi_row_at(const struct fg_arch *arch, struct fg_binary *binary,
                                uint64_t address)
{
    Dwarf_Frame *frame = fg_binary_frame(binary, address);
    return frame ? row_of_frame(arch, frame)
                 : row_without_cfi(arch, fg_binary_file(binary), address);
}

/* A general row would need the image to stay open. */
struct fg_cfi_row fg_cfi_row_in_jitdump(const struct fg_arch *arch, struct fg_jit *jit,
                                        uint64_t address)
{
    struct fg_elf_file image;
    struct fg_cfi_row row = {FG_CFI_NONE};
    if (!fg_jit_open_frames(jit, address, arch->elf_machine, &image))
        return row;
    Dwarf_CFI *frames = dwarf_getcfi_elf(image.elf);
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(frames, address, &frame) == 0)
        row = row_of_frame(arch, frame);
    free(row.frame);
    dwarf_cfi_end(frames);
    fg_elf_close(&image);
    return row.kind == FG_CFI_OFFSETS ? row : (struct fg_cfi_row){FG_CFI_NONE};
}

static void restore(struct fg_registers *registers, unsigned number, bool is_known, uint64_t value)
{
    registers->values[number] = value;
    registers->known = (registers->known & ~(1ULL << number)) | (uint64_t)is_known << number;
}

static bool apply_offsets(const struct fg_cfi_row *row, const struct fg_stack_copy *stack,
                          struct fg_registers *registers, uint64_t *cfa)
{
    if (!fg_registers_get(registers, row->base, cfa))
        return false;
    *cfa += (uint64_t)row->offset;
    for (unsigned i = 0; i < row->saved_count; i++) {
        uint64_t address = *cfa + (uint64_t)row->saved[i].offset, value;
        /* An epilogue may have popped the register without updating the CFI. Its current value is
         * then correct. */
        if (address < stack->start)
            continue;
        bool is_known = fg_stack_read(stack, address, &value);
        restore(registers, row->saved[i].number, is_known, value);
    }
    return true;
}

static bool apply_expressions(Dwarf_Frame *frame, const struct fg_arch *arch,
                              const struct fg_stack_copy *stack, struct fg_registers *registers,
                              uint64_t *cfa)
{
    const struct fg_registers callee = *registers;
    struct location location;
    bool is_value;
    if (dwarf_frame_cfa(frame, &location.operations, &location.count) != 0 ||
        !fg_evaluate(location.operations, location.count, &callee, stack, 0, cfa, &is_value))
        return false;
    for (unsigned number = 0; number < arch->register_count; number++) {
        locate(&location, frame, number);
        uint64_t value = 0;
        if (!location.count)
            continue;
        bool is_known = fg_evaluate(location.operations, location.count, &callee, stack, *cfa,
                                    &value, &is_value) &&
                        (is_value || fg_stack_read(stack, value, &value));
        restore(registers, number, is_known, value);
    }
    return true;
}

bool fg_cfi_apply(const struct fg_cfi_row *row, const struct fg_arch *arch,
                  const struct fg_stack_copy *stack, struct fg_registers *registers)
{
    uint64_t cfa, caller;
    if (!(row->kind == FG_CFI_OFFSETS
              ? apply_offsets(row, stack, registers, &cfa)
              : apply_expressions(row->frame, arch, stack, registers, &cfa)) ||
        !fg_registers_get(registers, arch->return_address, &caller))
        return false;
    if (!row->is_signal_frame)
        registers->known &= arch->preserved;
    fg_registers_set(registers, arch->stack_pointer, cfa);
    fg_registers_set(registers, arch->program_counter, caller & arch->address_mask);
    return true;
}

static bool find_saved(const struct fg_cfi_row *row, unsigned number, int32_t *offset)
{
    for (unsigned i = 0; i < row->saved_count; i++) {
        *offset = row->saved[i].offset;
        if (row->saved[i].number == number)
            return true;
    }
    return false;
}

bool fg_cfi_is_leaf(const struct fg_cfi_row *row, const struct fg_arch *arch)
{
    int32_t offset;
    return row->kind == FG_CFI_OFFSETS && !find_saved(row, arch->return_address, &offset);
}

/* On Arm, the frame pointer is set wherever it is saved beside the link register. */
bool fg_cfi_keeps_frame_pointer(const struct fg_cfi_row *row, const struct fg_arch *arch)
{
    int32_t pointer, caller;
    return row->kind == FG_CFI_NONE || row->go.has_frame_record ||
           (find_saved(row, arch->frame_pointer, &pointer) &&
            find_saved(row, arch->return_address, &caller) && (int64_t)caller - pointer == 8 &&
            (arch->has_link_register || row->base == arch->frame_pointer));
}
