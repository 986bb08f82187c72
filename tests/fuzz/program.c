/* program.c: compiled into seeds, for any architecture and without a C library. It has a PLT stub,
 * an inlined call, a leaf, a variable-size frame, and CFI with DWARF expressions. */
int imported(char *bytes);
int leaf(int number);
int variable(unsigned size);
int handler(void);

static inline __attribute__((always_inline)) int inlined(char *bytes)
{
    return imported(bytes) + imported(bytes + 1);
}

int leaf(int number)
{
    return number * number;
}

int variable(unsigned size)
{
    return leaf(inlined(__builtin_alloca(size)));
}

int handler(void)
{
    __asm__(".cfi_signal_frame\n"
            ".cfi_escape 0x0f, 5, 0x77, 8, 0x06, 0x38, 0x22\n" /* the frame is at *(r7 + 8) + 8 */
            ".cfi_escape 0x10, 16, 2, 0x77, 16\n");            /* r16 is saved at r7 + 16 */
    return variable(8) + 1;
}
