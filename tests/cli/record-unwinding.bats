#!/usr/bin/env bats
# Stacks that neither call-frame information nor their copy leads to the root of.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
}

@test "musl's functions keep their callers, and its start code is a root" {
  needs musl-gcc
  needs_x86
  for linking in -static -pie; do
    CC=musl-gcc build libc_calls $linking
    fgraph record -q --no-inline --format folded ./libc_calls >stacks
    between "$(share stacks '\[truncated\]')" 0 4
    between "$(share stacks '^libc_calls;_start;[^;]*;main;copying;memcpy')" 15 50
    between "$(share stacks '^libc_calls;_start;[^;]*;main;sorting;')" 15 50
    between "$(share stacks '^libc_calls;[^;]*;[^;]*;worker;printing;snprintf;vsnprintf;vfprintf;')" 15 50
    lacks '^libc_calls;mem' <stacks
    lacks ';(main|worker);(memcpy|v?snprintf|vfprintf)' <stacks
  done
}

@test "a JIT trampoline without frame pointers is unwound by its instructions" {
  needs_x86
  build unwinding_jit
  fgraph record -q --format folded ./unwinding_jit trampoline >stacks
  between "$(share stacks ';main;outer;[^;]*;inner')" 90 100
}

@test "JIT code is unwound by its jitdump, live and in perf's recording" {
  needs_x86
  build unwinding_jit
  fgraph record -q --format folded ./unwinding_jit dump >stacks
  between "$(share stacks ';main;outer;generated;inner')" 90 100
  needs_perf
  perf_record -F 499 --call-graph dwarf ./unwinding_jit dump
  fgraph collapse -q perf.data >stacks
  between "$(share stacks ';main;outer;generated;inner')" 90 100
}

@test "a stack that is deeper than its copy is completed from memory, and that is said" {
  build far_stacks
  fgraph record --no-inline --format folded ./far_stacks deep >stacks 2>said
  between "$(share stacks ';main;deep;descend')" 70 100
  has 'outer frames were read from memory' <said
}

@test "a deep stack does not get the callers that the thread has moved on to" {
  build far_stacks
  fgraph record -q --no-inline --format folded ./far_stacks flipping >stacks
  between "$(share stacks descend)" 25 75
  lacks 'shallow;descend' <stacks
  fgraph record -q --no-inline --format folded ./far_stacks phases >stacks
  between "$(share stacks 'first_leaf')" 25 75
  between "$(share stacks 'first_phase.*second_leaf|second_phase.*first_leaf')" 0 5
}

@test "reading a stack touches nothing beyond its mapping" {
  build far_stacks
  fgraph record -o shared.data ./far_stacks shared 2>said | is 0
  has 'end at a coroutine' <said
  lacks 'JVM|frame.pointer' <said
  ./far_stacks coroutine || skip "needs userfaultfd"
  fgraph record -q -o faults.data ./far_stacks coroutine | is 0
}

@test "a small ring buffer lowers the default rate and not the stack copy, and says so" {
  build shares
  fgraph record -m 512K --format folded ./shares 0.5 >stacks 2>said
  has 'sampled at 499 Hz, since -m is below 1024K' <said
  between "$(share stacks ';main;')" 90 100
  fgraph record -m 512K -F 999 -o run.data ./shares 0.1 2>&1 | has 'copied only 32 KiB of each stack'
  fgraph record -F 99 -o run.data ./shares 0.1 2>&1 | { grep 'copied only' || :; } | is_empty
}

@test "without root, short locked memory gets the ulimit that would help" {
  needs_nobody
  build shares
  (ulimit -l 0 && as_nobody ./fgraph record -o run.data ./shares 0.1) 2>said
  limit=$(grep -oP 'raise it with ulimit -l \K[0-9]+' said)
  (ulimit -l "$limit" && as_nobody ./fgraph record -o run.data ./shares 0.1) 2>&1 | lacks 'ulimit -l'
}
