#!/usr/bin/env bats
# The names of functions as their programmers know them, and advice where there are none.

# bats file_tags=parallel

load common
load recording

# Prints the frame that each symbol becomes: named [OPTION] -- SYMBOL...
named() {
  local options=() symbol
  [[ $1 == -- ]] || { options=("$1") && shift; }
  for symbol in "${@:2}"; do
    sample 'app 1 1.000000: 1 cycles:' "$symbol" | fgraph collapse -q "${options[@]}" | sed 's/^app;//; s/ 1$//'
  done
}

stacks_of() {
  fgraph record -q -e cpu-clock -F 999 --format folded "$@"
}

@test "D's symbols are demangled, and others that start like them are kept" {
  named -- _D4grid4Grid7shuffleMFiZv _Dmain _DYNAMIC | is grid.Grid.shuffle 'D main' _DYNAMIC
  named --no-demangle -- _Dmain | is _Dmain
}

@test "a D symbol that nests too deeply is kept as it is" {
  symbol=_D1aF$(repeated 500000 A | tr -d '\n')iZv
  [[ $(named -- "$symbol") == "$symbol" ]]
}

@test "a D program" {
  needs_permission
  needs gdc
  gdc -g "$PROGRAMS/grid.d" -o grid
  stacks_of ./grid | has ';D main;grid.Grid.shuffle[; ]'
}

@test "OCaml's symbols are demangled, and those of its runtime are kept" {
  # shellcheck disable=SC2016 # OCaml's escapes
  named -- camlStdlib__List__map_236 camlStdlib__List.map_236 'camlStdlib__$40_196' caml_alloc camlCase |
    is Stdlib.List.map_236 Stdlib.List.map_236 Stdlib.@_196 caml_alloc camlCase
}

@test "--signatures keeps argument lists, but no return types or clone suffixes" {
  named --signatures -- _Z4worki _Z4worki.cold _Z3maxIiET_S0_S0_ _ZNK4Grid2atEm 'work(bool)' |
    is 'work(int)' 'work(int)' 'max<int>(int, int)' 'Grid::at(unsigned long) const' 'work(bool)'
  named -- _Z4worki 'work(bool)' | is work work
}

@test "C++ overloads merge, unless --signatures is given" {
  needs_permission
  needs g++
  g++ -O1 "$PROGRAMS/overloads.cpp" -o overloads
  fgraph record -q -e cpu-clock -F 999 -o saved.data ./overloads
  fgraph collapse saved.data | grep -oE ';work\b[^;]*' | sed 's/ [0-9]*$//' | sort -u | is ';work'
  fgraph collapse --signatures saved.data | grep -o ';work[^;]*)' | sort -u |
    is ';work(char const*)' ';work(int)'
}

@test "Rust's async functions are told apart, even with line tables only" {
  needs_permission
  needs rustc
  rustc --edition 2021 -O -g "$PROGRAMS/awaits.rs"
  stacks_of ./awaits | has ';awaits::handle::[^;]*;awaits::parse::[^;]*;awaits::crunch'
  rustc --edition 2021 -O -C debuginfo=line-tables-only "$PROGRAMS/awaits.rs" || skip "needs Rust 1.71"
  stacks_of ./awaits | has ';\{async_fn#0\} at awaits.rs:1[5-7];\{async_fn#0\} at awaits.rs:1[1-3];awaits::crunch'
}

@test "libc's functions have their public names" {
  needs_permission
  build churn
  stacks_of ./churn >stacks
  for name in free malloc open; do
    has ";main;${name}[; ]" <stacks
  done
}

# Prints perf script text in which all samples end unnamed in a module, called from another.
unnamed_in() {
  for _ in {1..20}; do
    sample 'app 1 1.000000: 1 cycles:' "[unknown] ($1)" "start+0x10 ($2)"
  done
}

@test "advice about JIT code is for the runtime that has frames" {
  unnamed_in /tmp/perf-1.map /opt/lib/libjvm.so | fgraph collapse 2>said >/dev/null
  has 'run java with' <said
  lacks 'node' <said
  unnamed_in /tmp/perf-1.map /usr/bin/node | fgraph collapse 2>said >/dev/null
  has 'run node with' <said
  lacks 'java' <said
  unnamed_in /tmp/perf-1.map /usr/bin/app | fgraph collapse 2>said >/dev/null
  has 'if that is generated code' <said
  lacks 'node|java' <said
}

@test "root is not told to be root" {
  needs_nobody
  unnamed_in '[kernel.kallsyms]' /usr/bin/app >text
  fgraph collapse text 2>&1 >/dev/null | has 'read the recording on the machine'
  as_nobody ./fgraph collapse text 2>&1 >/dev/null | has 'read the recording as root'
}
