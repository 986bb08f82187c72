/* demangle.h: C++, Rust, D and OCaml symbols as their programmers wrote them. */
#ifndef FG_SYMBOL_DEMANGLE_H
#define FG_SYMBOL_DEMANGLE_H

#include "base/buffer.h"

/* Returns the readable name, without C++'s arguments or Rust's hash, or else the symbol as it is.
 * The result may lie in `storage`. */
struct fg_text fg_demangle(struct fg_text symbol, struct fg_buffer *storage);

/* The same, with C++'s arguments. */
struct fg_text fg_demangle_signature(struct fg_text symbol, struct fg_buffer *storage);

#endif
