#!/usr/bin/env bats
# Threads and processes that are over within a sampling period.

# bats file_tags=unsanitized

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  build short_tasks
}

# The percentage of the time that was charged which is in the stacks that match a pattern.
of_charged() {
  awk -v part="$(weight "$1" <stacks)" '{ print 100 * part / $1 }' charged
}

@test "with root they are sampled by CPU, and other programs stay out" {
  needs_root
  build shares
  start ./shares 1000
  for kind in threads processes; do
    fgraph record -q -e cpu-clock --format folded ./short_tasks $kind >stacks
    between "$(of_charged '')" 90 110
    between "$(of_charged '\[unsampled\]')" 0 35
    between "$(of_charged ';task')" 30 100
    lacks '^shares' <stacks
  done
}

@test "without root the rate is raised" {
  needs_nobody
  as_nobody ./fgraph record -q -e cpu-clock --format folded ./short_tasks threads >stacks
  between "$(of_charged '')" 90 110
  between "$(of_charged ';task')" 25 100
}

@test "what is not sampled is stated and drawn, and saved" {
  needs_nobody
  as_nobody ./fgraph record -e cpu-clock -F 999 -o run.data ./short_tasks processes 2>said
  has 'of the CPU time .* was not sampled, since tasks were short' <said
  fgraph collapse -q run.data >stacks
  between "$(of_charged '^\[other\];\[unsampled\] ')" 80 105
  lacks 'unnamed' <said
  fgraph collapse -q --samples --time 0,0.3 run.data >early
  between "$(share early '\[unsampled\]')" 70 100
}

@test "a pool of threads that exit together is not taken for short tasks" {
  build threads
  fgraph record -e cpu-clock -o graph.svg ./threads 12 0.6 0.3 2>said
  lacks 'unsampled\]|short tasks' <graph.svg
}
