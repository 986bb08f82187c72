/* embed.h: files that the build makes, as data in the program. */
#ifndef FG_BASE_EMBED_H
#define FG_BASE_EMBED_H

/* Defines the arrays `symbol`, with the bytes of a file in the build's directory, and `symbol_end`,
 * with a NUL that follows them. */
#define FG_EMBED(symbol, file)                                                                     \
    __asm__(".pushsection .rodata\n.balign 8\n.global " #symbol ", " #symbol "_end\n" #symbol      \
            ":\n.incbin \"" FG_BUILD "/" file "\"\n" #symbol "_end:\n.byte 0\n.popsection")

#endif
