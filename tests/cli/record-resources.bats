#!/usr/bin/env bats
# fgraph record: its memory and descriptors follow what is alive, and a lack of memory loses nothing.

# bats file_tags=unsanitized

load common
load recording

# A sanitizer's own memory would be counted, and does not fit under a limit.
needs_plain_build() {
  ! is_sanitized || skip "needs a build without sanitizers"
}

# Runs fgraph, and leaves its peak memory in KiB in ./peak.
measured() {
  /usr/bin/time --format %M --output peak "$FGRAPH" "$@"
}

# An orphan stays a zombie in a container whose first process reaps nothing.
has_ended() {
  ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

@test "1,000 children of a process with 10,000 mappings take little memory" {
  needs_permission
  needs_plain_build
  needs /usr/bin/time
  build mappings
  measured record --call-graph fp -o children.data ./mappings 10000 1000
  between "$(cat peak)" 1 100000
  measured collapse --no-inline children.data | has afterwards
  between "$(cat peak)" 1 100000
}

@test "processes that map anonymous code leave no descriptors open" {
  needs_permission
  build mappings
  build shares
  ulimit -n $((64 + 2 * $(getconf _NPROCESSORS_ONLN)))
  fgraph record --format folded sh -c './mappings 0 150 4000; ./shares 0.2' >stacks 2>said
  between "$(share stacks '^shares;.*;main;')" 10 100
  weight '^shares;.*\[shares\]' <stacks | is 0
  sed -n '/unnamed frames/p' said | is_empty
}

@test "when descriptors do run out, the advice is to raise that limit" {
  needs_root
  build shares
  mkdir many
  for i in {1..60}; do
    cp shares "many/$i"
    truncate --size 17M "many/$i" # too large to be kept in memory
  done
  ulimit -n $((40 + 2 * $(getconf _NPROCESSORS_ONLN)))
  # shellcheck disable=SC2016 # for the inner shell
  fgraph record -o out.svg sh -c 'for program in many/*; do "$program" 0.01; done' 2>said
  has 'unnamed frames in .*ulimit -n' <said
  lacks 'as root' <said
}

@test "when memory runs out, the recording so far is saved and the command is stopped" {
  needs_permission
  needs_plain_build
  build wander
  for saved in out.data out.svg; do
    # shellcheck disable=SC2016 # for the inner shells
    run -1 timeout 120 bash -c 'ulimit -v 250000; exec "$@"' - "$FGRAPH" record -F 4999 -m 4M -o $saved \
      sh -c './wander & echo $! >pid; wait'
    [[ $output == *'running out of memory'* ]]
    await has_ended "$(cat pid)"
  done
  for saved in out.data out.svg; do
    fgraph top $saved 2>said | has ' turn$'
    has 'running out of memory' <said
  done
}

@test "a recording that fits under a limit on memory is not stopped" {
  needs_permission
  needs_plain_build
  build shares
  ulimit -v 200000
  fgraph record --wall -j 2 --format folded sh -c './shares 0.3; sleep 0.1' >stacks 2>said
  has '^sleep;' <stacks
  sed -n '/memory/p' said | is_empty
}

@test "the command does not outlive a recorder that is killed" {
  needs_permission
  # shellcheck disable=SC2016 # for the inner shell
  start "$FGRAPH" record -o out.svg sh -c 'trap "touch ended; exit" TERM; touch begun; for i in $(seq 300); do sleep 0.1; done'
  await test -e begun
  kill -KILL "$STARTED"
  await test -e ended
}
