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
  needs_leave
  build blocks
  between "$(fgraph record -e page-faults --format folded ./blocks | weight ';main;touch_pages')" 4950 5050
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
  fgraph top live.data | grep -q KiB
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
  start sh -c 'read -r line <go; exec ./blocks'
  fgraph record --alloc -p "$STARTED" --format folded sh -c "echo \$PPID >pid; echo >go; sleep 100" >stacks
  sizes stacks | is 1000000 60000 7000 15360 0 10000
  mkdir tracing
  unshare --mount sh -c 'mount -t tracefs none tracing && cat tracing/uprobe_events' >probes
  grep -c "fgraph_$(cat pid)/" probes | is 0
}
