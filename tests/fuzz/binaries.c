/* binaries.c: the targets whose input is an ELF file, mapped at address 0. */
#include "base/files.h"
#include "process/processes.h"
#include "tests/fuzz/targets.h"

enum { STACK_START = 0x8000, STACK_WORDS = 200, ADDRESS_STEP = 37 };

static struct fg_binary *open_binary(const char *path, int root)
{
    struct fg_elf_file file;
    return fg_elf_open(&file, fg_open_regular(AT_FDCWD, path))
               ? fg_binary_new(&file, "/program", (struct fg_search){root})
               : NULL;
}

void try_elf(const struct trial *trial)
{
    int root = fg_open_directory(AT_FDCWD, ".");
    struct fg_binary *binary = open_binary(trial->path, root);
    struct fg_symbols symbols = {0};
    uint64_t address;
    for (uint64_t offset = trial->variant; binary && offset < STACK_START; offset += ADDRESS_STEP) {
        if (!fg_binary_address(binary, offset, &address))
            continue;
        fg_symbols_reset(&symbols, FG_TEXT(""));
        fg_binary_symbolize(binary, address, FG_DETAIL_LINES, &symbols);
    }
    if (binary)
        fg_binary_find_function(binary, FG_TEXT("main"), &address);
    free(symbols.calls.items);
    fg_binary_free(binary);
    fg_close(root);
}

/* The thread's state comes from the file's last bytes, two bytes per word. Each word is mapped to a
 * code or stack address, which a random 64-bit value would almost never be. */
static void unwind_tail(struct fg_unwinder *unwinder, struct fg_process *process,
                        struct fg_text file, unsigned variant)
{
    uint64_t words[STACK_WORDS + FG_MAX_REGISTERS];
    size_t size = FG_MIN(file.length, 2 * FG_COUNT(words));
    struct fg_cursor tail = fg_cursor_over(fg_text_from(file, fg_text_end(file) - size), false);
    for (size_t i = 0; i < FG_COUNT(words); i++) {
        uint64_t word = fg_cursor_u16(&tail);
        words[i] = word < STACK_START ? word % file.length : STACK_START + word % STACK_WORDS * 8;
    }
    struct fg_text stack = {(const char *)words, STACK_WORDS * sizeof *words};
    struct fg_thread_state state = {
        .stack = {.start = STACK_START, .bytes = fg_cursor_over(stack, false)},
        .frame_pointer_chain =
            fg_cursor_over((struct fg_text){stack.data, variant * sizeof *words}, false)};
    const struct fg_arch *arch = unwinder->arch;
    for (unsigned i = 0; i < arch->register_count; i++)
        fg_registers_set(&state.registers, i, words[STACK_WORDS + i]);
    fg_registers_set(&state.registers, arch->stack_pointer, STACK_START);

    struct fg_raw_frames frames = {0};
    for (uint64_t address = variant; address < file.length; address += ADDRESS_STEP) {
        fg_registers_set(&state.registers, arch->program_counter, address);
        frames.count = 0;
        fg_process_unwind(process, unwinder, &state, &frames);
    }
    free(frames.items);
}

void try_unwind(const struct trial *trial)
{
    struct fg_symbol_options naming = {.symfs = "."};
    struct fg_dsos dsos;
    struct fg_buffer file = {0};
    if (!fg_dsos_init(&dsos, &naming, &(struct fg_error){0}) ||
        !fg_read_and_close(fg_open_regular(AT_FDCWD, trial->path), &file))
        abort();
    struct fg_dso *dso = fg_dsos_get(&dsos, FG_DSO_FILE, FG_TEXT("/program"), NULL);
    if ((dso->binary = open_binary(trial->path, dsos.symfs))) {
        bool is_arm = fg_binary_file(dso->binary)->header.e_machine == EM_AARCH64;
        struct fg_unwinder unwinder = {fg_arch_named(fg_text_of(is_arm ? "aarch64" : "x86_64")),
                                       &dsos};
        struct fg_process process = {0};
        fg_address_space_map(&process.space, (struct fg_mapping){.end = STACK_START, .dso = dso});
        unwind_tail(&unwinder, &process, fg_buffer_text(&file), trial->variant);
        fg_address_space_clear(&process.space);
        fg_unwinder_free(&unwinder);
    }
    fg_buffer_free(&file);
    fg_dsos_free(&dsos);
}
