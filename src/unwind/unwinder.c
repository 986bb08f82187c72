#include "unwind/unwinder.h"

#include "base/proc.h"
#include "unwind/epilogue.h"
#include "unwind/go.h"

#include <assert.h>

enum {
    MAX_FILE_INSTRUCTIONS = 4096,
    /* JIT code is replaced, so only that of a trampoline is trusted to stay as it was read. */
    MAX_JIT_INSTRUCTIONS = 6,
    MAX_JIT_ROWS = 1 << 16,
};

/* Most JIT code has no row, so all of it shares this one. */
static struct fg_cfi_row no_row = {.kind = FG_CFI_NONE};

static void free_rows(struct fg_map *rows)
{
    for (size_t i = 0; i < rows->entries.count; i++) {
        struct fg_cfi_row *row = rows->entries.items[i].value.pointer;
        if (row != &no_row) {
            free(row->frame);
            free(row);
        }
    }
    fg_map_free(rows);
}

void fg_unwinder_free(struct fg_unwinder *unwinder)
{
    for (size_t i = 0; i < unwinder->rows.count; i++)
        free_rows(&unwinder->rows.items[i]);
    free(unwinder->rows.items);
    free_rows(&unwinder->jit_rows);
    fg_map_free(&unwinder->skipped_callers);
}

static size_t read_file(const void *file, uint64_t address, void *bytes, size_t size)
{
    return fg_elf_read(file, address, bytes, size);
}

static size_t read_process(const void *pid, uint64_t address, void *bytes, size_t size)
{
    enum { PAGE = 4096 }; /* The next page may be anything. */
    return fg_proc_read_memory(*(const int32_t *)pid, address, bytes,
                               FG_MIN(size, PAGE - address % PAGE));
}

static struct fg_cfi_row row_in_file(const struct fg_unwinder *unwinder,
                                     const struct fg_raw_frame *frame, bool is_caller)
{
    const struct fg_arch *arch = unwinder->arch;
    struct fg_binary *binary = fg_dso_binary(unwinder->dsos, frame->dso);
    uint64_t address;
    if (!binary || fg_binary_file(binary)->header.e_machine != arch->elf_machine ||
        !fg_binary_address(binary, frame->offset, &address))
        return no_row;
    struct fg_cfi_row row = fg_go_row(arch, binary, address);
    if (row.kind == FG_CFI_NONE)
        row = fg_cfi_row_at(arch, binary, address);
    if (row.kind == FG_CFI_NONE && arch->elf_machine == EM_X86_64)
        row = fg_epilogue_row(
            (struct fg_code){read_file, fg_binary_file(binary), MAX_FILE_INSTRUCTIONS}, address,
            is_caller);
    return row;
}

static struct fg_cfi_row row_in_jit(const struct fg_unwinder *unwinder,
                                    const struct fg_raw_frame *frame, bool is_caller, int32_t pid)
{
    struct fg_cfi_row row = no_row;
    for (struct fg_dso *dso = frame->dso; dso && row.kind == FG_CFI_NONE; dso = dso->jit->parent)
        row = fg_cfi_row_in_jitdump(unwinder->arch, dso->jit, frame->address);
    if (row.kind != FG_CFI_NONE || !unwinder->dsos->is_live ||
        unwinder->arch->elf_machine != EM_X86_64)
        return row;
    row = fg_epilogue_row((struct fg_code){read_process, &pid, MAX_JIT_INSTRUCTIONS},
                          frame->address, is_caller);
    return row.kind == FG_CFI_OFFSETS && row.saved_count == 1 ? row : no_row;
}

static struct fg_cfi_row *keep(struct fg_cfi_row row)
{
    if (row.kind == FG_CFI_NONE)
        return &no_row;
    return memcpy(FG_NEW(struct fg_cfi_row, 1), &row, sizeof row);
}

/* Returns NULL for a DSO that has no rows yet. */
static struct fg_map *rows_of(struct fg_unwinder *unwinder, const struct fg_dso *dso)
{
    if (dso->kind == FG_DSO_JIT)
        return &unwinder->jit_rows;
    if (!unwinder->is_read_only)
        fg_vector_extend(&unwinder->rows, (size_t)dso->index + 1);
    return dso->index < unwinder->rows.count ? &unwinder->rows.items[dso->index] : NULL;
}

const struct fg_cfi_row *fg_unwinder_row(struct fg_unwinder *unwinder,
                                         const struct fg_raw_frame *frame, bool is_caller,
                                         int32_t pid)
{
    assert(frame->dso);
    bool is_jit = frame->dso->kind == FG_DSO_JIT;
    if (!is_jit && frame->dso->kind != FG_DSO_FILE && frame->dso->kind != FG_DSO_VDSO)
        return &no_row;
    uint64_t key = frame->offset << 1 | is_caller;
    if (is_jit)
        key = fg_hash_pair(key, (uint32_t)pid);
    struct fg_map *rows = rows_of(unwinder, frame->dso);
    const union fg_value *cached = rows ? fg_map_find(rows, key) : NULL;
    if (cached)
        return cached->pointer;
    if (unwinder->is_read_only) {
        unwinder->has_missed = true;
        return &no_row;
    }
    struct fg_cfi_row *row = keep(is_jit ? row_in_jit(unwinder, frame, is_caller, pid)
                                         : row_in_file(unwinder, frame, is_caller));
    return fg_map_at(rows, key)->pointer = row;
}

void fg_unwinder_forget(struct fg_unwinder *unwinder, const struct fg_dso *dso)
{
    if (dso->index < unwinder->rows.count)
        free_rows(&unwinder->rows.items[dso->index]);
}

void fg_unwinder_trim(struct fg_unwinder *unwinder)
{
    if (!unwinder->is_read_only && unwinder->jit_rows.entries.count > MAX_JIT_ROWS)
        free_rows(&unwinder->jit_rows);
}

/* Returns the caller's offset, or 0. */
static uint64_t find_skipped_caller(struct fg_unwinder *unwinder,
                                    const struct fg_raw_frame frames[3])
{
    struct fg_binary *binary = fg_dso_binary(unwinder->dsos, frames[1].dso);
    uint64_t addresses[3] = {0}, offset;
    for (size_t i = 0; i < 3; i++) {
        if (frames[i].dso == frames[1].dso)
            fg_binary_address(binary, frames[i].offset, &addresses[i]);
    }
    uint64_t found = fg_go_find_skipped_caller(
        binary, (struct fg_go_gap){addresses[0], addresses[1], addresses[2]});
    return found && fg_binary_offset(binary, found, &offset) ? offset : 0;
}

bool fg_unwinder_find_skipped_caller(struct fg_unwinder *unwinder,
                                     const struct fg_raw_frame frames[3],
                                     struct fg_raw_frame *caller)
{
    uint64_t key = frames[1].dso->index;
    for (size_t i = 0; i < 3; i++)
        key = fg_hash_pair(key, frames[i].dso == frames[1].dso ? frames[i].offset : 0);
    bool is_known = fg_map_find(&unwinder->skipped_callers, key);
    if (!is_known && unwinder->is_read_only) {
        unwinder->has_missed = true;
        return false;
    }
    if (!is_known)
        fg_map_at(&unwinder->skipped_callers, key)->number = find_skipped_caller(unwinder, frames);
    *caller = frames[1];
    caller->offset = fg_map_find(&unwinder->skipped_callers, key)->number;
    caller->address += caller->offset - frames[1].offset;
    return caller->offset;
}
