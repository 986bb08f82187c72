/* binaries.c: the targets whose input is an ELF file, mapped at address 0. */
#include "base/files.h"
#include "tests/fuzz/targets.h"
#include "unwind/walker.h"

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
    struct fg_symbols location = {0};
    uint64_t address;
    for (uint64_t offset = trial->variant; binary && offset < STACK_START; offset += ADDRESS_STEP) {
        if (!fg_binary_address(binary, offset, &address))
            continue;
        location.calls.count = 0;
        fg_vector_push(&location.calls, (struct fg_symbol){FG_TEXT("")});
        fg_binary_describe(binary, address, FG_DETAIL_LINES, &location);
    }
    if (binary)
        fg_binary_find_function(binary, FG_TEXT("main"), &address);
    free(location.calls.items);
    fg_binary_free(binary);
    fg_close(root);
}

/* The thread's state is made of the file's last bytes, two to a word. Nearly any such word is an
 * address in the code or in the stack, where one of 64 bits would nearly never be. */
static void unwind_tail(struct fg_unwinder *unwinder, struct fg_space *space, struct fg_text file,
                        unsigned variant)
{
    uint64_t words[STACK_WORDS + FG_MAX_REGISTERS];
    size_t size = FG_MIN(file.length, 2 * FG_COUNT(words));
    struct fg_cursor tail = fg_cursor_over(fg_text_from(file, fg_text_end(file) - size), false);
    for (size_t i = 0; i < FG_COUNT(words); i++) {
        uint64_t word = fg_cursor_u16(&tail);
        words[i] = word < STACK_START ? word % file.length : STACK_START + word % STACK_WORDS * 8;
    }
    struct fg_text stack = {(const char *)words, STACK_WORDS * sizeof *words};
    struct fg_snapshot snapshot = {space, .stack = {STACK_START, fg_cursor_over(stack, false)},
                                   .walked = words, .walked_count = variant};
    const struct fg_arch *arch = unwinder->arch;
    for (unsigned i = 0; i < arch->register_count; i++)
        fg_registers_set(&snapshot.registers, i, words[STACK_WORDS + i]);
    fg_registers_set(&snapshot.registers, arch->stack_pointer, STACK_START);

    struct fg_addresses addresses = {0};
    for (uint64_t address = variant; address < file.length; address += ADDRESS_STEP) {
        fg_registers_set(&snapshot.registers, arch->program_counter, address);
        addresses.count = 0;
        fg_unwind(unwinder, &snapshot, &addresses);
    }
    free(addresses.items);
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
        struct fg_space space = {0};
        fg_space_map(&space, (struct fg_mapping){.end = STACK_START, .dso = dso});
        unwind_tail(&unwinder, &space, fg_buffer_text(&file), trial->variant);
        free(space.items);
    }
    fg_buffer_free(&file);
    fg_dsos_free(&dsos);
}
