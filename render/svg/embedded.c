#include "render/svg/embedded.h"

#define EMBED(symbol, file)                                                                        \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n"                            \
            ".incbin \"" FG_BUILD "/" file "\"\n.byte 0\n.popsection")

EMBED(fg_viewer_script, "viewer.js");
EMBED(fg_viewer_style, "viewer.css");
