#!/usr/bin/env bats
# fgraph record: the recorder's own threads.

# bats file_tags=tsan
# shellcheck disable=SC2016 # for the shell that a test starts

load common
load recording

@test "the thread that empties the recorder's buffers hands its samples over" {
  needs_permission
  build threads
  fgraph record -e cpu-clock -o threads.data ./threads 4 0.4
  between "$(fgraph collapse threads.data | weight ';worker')" 0.2e9 0.8e9
}

# A stopped recorder finds thousands of samples at once, which it unwinds on several threads.
@test "a backlog is unwound on several threads, into whole stacks" {
  needs_root
  build threads
  fgraph record -q -e cpu-clock -F 2999 -m 64M --jobs 4 --format folded -- sh -c \
    './threads 2 1 & for pause in 1 2; do sleep 0.1; kill -STOP $PPID; sleep 0.2; kill -CONT $PPID; done; wait' >stacks
  grep '^threads' stacks >own
  between "$(share own ';start_thread;.*worker')" 95 100
  between "$(weight <own)" 0.5e9 1.5e9
}

@test "symbols that are read while a perf.data is unwound give the same graph" {
  needs_perf
  build threads
  perf_record -e cpu-clock -F 999 --call-graph dwarf ./threads 2 0.2 >/dev/null
  fgraph render -q --jobs 1 perf.data >one.svg
  fgraph render -q --jobs 4 perf.data | cmp - one.svg
  fgraph collapse -q one.svg | has ';worker'
}
