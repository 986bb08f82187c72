/* signature.h: telling a function's argument list from the parentheses in its name. */
#ifndef FG_SYMBOL_SIGNATURE_H
#define FG_SYMBOL_SIGNATURE_H

#include "base/text.h"

/* Drops the argument list and what trails it, so that overloads merge. Keeps lambdas, template
 * arguments, operator(), Go's receivers, and parentheses in the paths of scripts. */
struct fg_text fg_without_arguments(struct fg_text symbol);

#endif
