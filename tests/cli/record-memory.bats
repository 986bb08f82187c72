#!/usr/bin/env bats
# fgraph record: page faults and allocations, against a program with known sizes.

load common
load recording

sizes() {
  for function in by_malloc by_calloc by_realloc by_alignment in_vain elsewhere; do
    weight ";${function}[.;]" <"$1"
  done
}

@test "page faults go to who touches the pages" {
  needs_permission
  build blocks
  fgraph record -e page-faults --call-graph dwarf,2048 --format folded ./blocks >stacks
  has_faults_of_blocks <stacks
}

@test "--alloc counts the bytes asked for, in threads and children too" {
  needs_root
  build blocks
  fgraph record --alloc --format folded ./blocks >stacks
  sizes stacks | is 1000000 60000 7000 15360 0 10000
}

@test "--alloc=live counts those never freed, and a saved recording does the same" {
  needs_root
  build blocks
  fgraph record --alloc=live -o live.data ./blocks
  fgraph collapse live.data >stacks
  sizes stacks | is 100000 60000 4000 3072 0 10000
  fgraph top live.data | has KiB
}

@test "--alloc finds the malloc of a static program" {
  needs_root
  build blocks -static || skip "needs a static libc"
  fgraph record --alloc --format folded ./blocks >stacks
  sizes stacks | is 1000000 60000 7000 15360 0 10000
}

@test "--alloc attaches to a process, and leaves no probe behind" {
  needs_root
  build blocks
  mkfifo go
  start sh -c ': >ready; read -r line <go; exec ./blocks'
  await test -e ready
  fgraph record --alloc -p "$STARTED" --format folded sh -c "echo \$PPID >pid; echo >go; exec sleep 100" >stacks
  sizes stacks | is 1000000 60000 7000 15360 0 10000
  mkdir tracing
  unshare --mount sh -c 'mount -t tracefs none tracing && cat tracing/uprobe_events' >probes
  has '^[0-9]+$' <pid
  run -1 grep "fgraph_[0-9]*_$(cat pid)/" probes
}

@test "blocks from before an exec are no leaks, and a program without any is said to have none" {
  needs_root
  build blocks
  fgraph record --alloc=live --format folded sh -c 'exec ./blocks' | lacks '^sh;'
  fgraph record --alloc=live -o none.data sh -c 'exec /bin/true'
  refuses 1 'every block was freed' top none.data
}

@test "a malloc that was not probed is named" {
  needs_root
  build blocks -static || skip "needs a static libc"
  fgraph record --alloc -o out.svg sh -c './blocks; sleep 0.1' 2>&1 | has '/blocks has a malloc of its own'
}

@test "with lost records, leaks are said to be in doubt" {
  needs_root
  build steady
  fgraph record --alloc=live -m 1 --call-graph fp -o out.data \
    sh -c "./steady 1 0 10; kill -STOP \$PPID; ./steady 1 0 1000; kill -CONT \$PPID" 2>&1 | has 'need not have leaked'
}

@test "perf script prints the stacks of allocations" {
  needs_perf
  build blocks
  fgraph record --alloc -o blocks.data ./blocks
  perf script -i blocks.data | fgraph collapse | weight ';by_malloc' | is 1000000
}

@test "two recorders with one pid, in two namespaces, do not share their probes" {
  needs_root
  build blocks
  start unshare --pid --fork --mount-proc --kill-child "$FGRAPH" record --alloc -o first.data sh -c 'touch begun; exec sleep 100'
  await test -e begun
  unshare --pid --fork --mount-proc "$FGRAPH" record --alloc --format folded ./blocks | weight ';by_malloc' | is 1000000
  pkill -TERM -P "$STARTED"
  wait "$STARTED" || (($? == 143))
}
