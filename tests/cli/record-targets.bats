#!/usr/bin/env bats
# fgraph record: the processes that -p selects.
# bats file_tags=parallel

load common
load recording

# A command for fgraph, which lets the family work and lasts until it has.
GO=(timeout 20 sh -c 'sleep 0.1; printf 123 >go; until [ -e done ]; do sleep 0.02; done')

# Starts family.c, under the given name if there is one.
start_family() {
  build family
  [[ ! ${1:-} ]] || mv family "$1"
  mkfifo go
  start "./${1:-family}"
  await test -e ready
  adopt_descendants "$STARTED"
}

# Has teardown kill a process's descendants.
adopt_descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    ALL_STARTED+=("$child")
    adopt_descendants "$child"
  done
}

# The workers of family.c whose weight in ./stacks is between LOW and HIGH.
workers() {
  local name
  for name in in_parent in_child in_grandchild in_new_thread in_new_child; do
    if between "$(weight ";${name}[.; ]" <stacks)" "$1" "$2" >/dev/null; then echo "$name"; fi
  done
}

@test "-p takes the descendants that a process has, and those to come" {
  needs_root
  start_family
  fgraph record -p "$STARTED" -e page-faults -c 1 --format folded -- "${GO[@]}" >stacks
  workers 100 150 | is in_parent in_child in_grandchild in_new_thread in_new_child
}

@test "--no-inherit keeps new threads, and leaves out children" {
  needs_root
  start_family
  fgraph record -p "$STARTED" --no-inherit -e page-faults -c 1 --format folded -- "${GO[@]}" >stacks
  workers 100 150 | is in_parent in_new_thread
  workers 0 0 | is in_child in_grandchild in_new_child
}

@test "--no-inherit with a command does not call the children's time missing" {
  needs_permission
  build shares
  fgraph record --no-inherit -e page-faults --format folded sh -c './shares 0.1; :' >stacks 2>said
  lacks '^shares' <stacks
  run -1 grep 'CPU time is missing' said
  refuses 2 'needs a command or -p' record --no-inherit -a true
}

@test "--alloc takes the descendants" {
  needs_root
  start_family
  fgraph record -p "$STARTED" --alloc --format folded -- "${GO[@]}" >all
  grep ';malloc ' all >stacks
  workers 1000 1000 | is in_parent in_child in_grandchild in_new_thread in_new_child
}

@test "--off-cpu takes the descendants that were already waiting" {
  needs_root
  start_family
  await has_threads "${ALL_STARTED[-1]}" 1 S
  fgraph record -p "$STARTED" --off-cpu --duration 200ms --format folded >stacks
  (($(weight ';wait_for_go;' <stacks) >= 3 * 200000000))
}

@test "-p takes a name, even one that is longer than a comm" {
  needs_root
  start_family "f$$-with-a-long-name"
  fgraph record -p "f$$-with-a-long-name" --no-inherit -e page-faults -c 1 --format folded -- "${GO[@]}" >stacks
  workers 100 150 | is in_parent in_child in_grandchild in_new_thread
}

@test "a name that matches nothing is an error, and fgraph does not match itself" {
  needs_permission
  cp "$FGRAPH" "self$$"
  FGRAPH=./self$$ refuses 1 "no process is named 'self$$'" record -p "self$$" touch ran
  [[ ! -e ran ]]
}

@test "an ancestor does not select fgraph or its command" {
  needs_root
  # shellcheck disable=SC2016 # for the inner shell
  sh -c '"$0" record -p $$ --off-cpu --format folded sleep 0.1; :' "$FGRAPH" >stacks
  cut -d ';' -f 1 stacks | uniq | is sh
}

@test "a long list of processes is summed up in the header" {
  needs_root
  start sh -c 'for i in 1 2 3 4 5 6 7 8 9 10; do sleep 30 & done; : >ready; wait'
  await test -e ready
  adopt_descendants "$STARTED"
  fgraph record -p "$STARTED" --off-cpu --duration 50ms --format text |
    has "off-CPU · [0-9].* · sh \(pid $STARTED\) and 10 more processes"
}

@test "a process that may not be recorded is left out, with a warning" {
  needs_nobody
  build shares
  mv shares "s$$"
  start "./s$$" 30
  local forbidden=$STARTED
  start setpriv --reuid 65534 --regid 65534 --clear-groups "./s$$" 30
  await grep -qx "s$$" "/proc/$STARTED/comm"
  as_nobody ./fgraph record -p "s$$" --duration 300ms --format folded 2>said | has ';main;holder'
  has "left out 1 process that fgraph may not record, such as pid $forbidden; .*sudo" <said
}

@test "root is told of the capability that it lacks, and not to use sudo" {
  needs_nobody
  start setpriv --reuid 65534 --regid 65534 --clear-groups sleep 30
  await grep -qx sleep "/proc/$STARTED/comm"
  local powerless=(setpriv --bounding-set -all ./fgraph record -o out.svg)
  {
    run -1 "${powerless[@]}" -p "$STARTED" true
    has 'CAP_PERFMON and CAP_SYS_PTRACE' <<<"$output"
    echo "$output"
    run -1 "${powerless[@]}" -a true
    has 'root lacks CAP_PERFMON' <<<"$output"
    echo "$output"
    run -1 prlimit --memlock=0 "${powerless[@]}" -m 256M true
    has 'with prlimit' <<<"$output"
    echo "$output"
    run -1 fgraph record -e sched:absent true
    echo "$output"
  } >said
  lacks 'sudo|as root' <said
}
