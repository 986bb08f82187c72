/* advice.h: remedies for unnamed frames that depend on the program or on the user. */
#ifndef FG_SYMBOL_ADVICE_H
#define FG_SYMBOL_ADVICE_H

#include "base/text.h"

/* If the file is a runtime that can write a perf map, says how to make it. Otherwise NULL. */
const char *fg_jit_advice(struct fg_text path);

/* Picks the advice that fits the user who runs fgraph. */
const char *fg_advice_by_user(const char *for_root, const char *for_others);

#endif
