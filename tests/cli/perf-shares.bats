#!/usr/bin/env bats
# The shares of time in a perf.data, against programs with known shares.

# bats file_tags=unsanitized

load common
load recording

@test "from a pipe, compressed or not, and gzipped" {
  needs_perf
  build shares
  for flags in -g -gz; do
    perf_record -e cpu-clock $flags -o - ./shares 0.2 | tee piped.data | fgraph collapse >folded
    counts_as_perf piped.data
    between "$(share folded ';large_frames')" 40 60
  done
  perf_record -e cpu-clock -g ./shares 0.2
  fgraph collapse perf.data >plain
  gzip <perf.data | fgraph collapse | diff - plain
}

@test "a stack that the copy cuts is marked, and counted" {
  needs_perf
  build shares
  perf_record -e cpu-clock --call-graph dwarf ./shares 0.3
  fgraph collapse perf.data >folded 2>said
  between "$(share folded '^shares;\[truncated\];large_frames')" 42 58
  has '[45].% of the stacks could not be followed.*dwarf,65528' <said
}

@test "a jitdump needs no perf inject" {
  needs_perf
  needs node
  perf_record -k mono -e cpu-clock -g node --perf-prof --no-turbo-inlining "$PROGRAMS/spin.js"
  fgraph collapse perf.data >folded
  between "$(share folded '(JS|LazyCompile):.*mix ')" 50 100
}

@test "a jitdump's names follow replaced code" {
  needs_perf
  needs_x86
  build jit
  perf_record -k mono -e cpu-clock -g ./jit reuse
  fgraph collapse perf.data >stacks
  for name in first second third; do
    between "$(share stacks ";$name [0-9]")" 25 40
  done
}
