#!/usr/bin/env bats
# fgraph live: its screens in tmux, and its tables in a pipe.

load common
load recording
load terminal

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  needs tmux
  build phases
}

teardown() {
  close_terminal
  [[ ! ${STARTED:-} ]] || { kill -KILL "$STARTED" && wait "$STARTED"; } 2>/dev/null || :
  sanitizers_found_nothing
}

@test "it follows a process, looks back, shows the change from a baseline, and saves what it holds" {
  start ./phases
  open_terminal "fgraph live -p $STARTED -F 499 --interval 200ms"
  shows 'LIVE' '▏before_change' 'over [1-5]\.[0-9]+ s'
  press - - t
  shows '(9[0-9]|100)\.[0-9]+% .*  before_change'
  press v
  shows 'Kept as the baseline'
  kill -USR1 "$STARTED"
  shows '\+([5-9][0-9]|[1-9][0-9][0-9])\.[0-9]+% .*  after_change' ' -100.00% .*  before_change| -9[0-9]\.[0-9]+% .*  before_change'
  press Escape
  eventually is_gone before_change
  for _ in {1..60}; do press '['; done
  shows PAUSED '  before_change'
  press W
  shows 'Saved flame.svg'
  fgraph collapse flame.svg | has ';main;before_change'
  fgraph collapse flame.svg | has ';main;after_change'
  press p
  shows LIVE '  after_change'
  press q
  shows '^status 0'
  is_restored
  kill -0 "$STARTED"
}

@test "a command's output waits until the screen is closed, and its status is passed on" {
  open_terminal "fgraph live --interval 200ms -- sh -c 'echo out; echo err >&2; timeout 1 ./phases; exit 5'"
  shows FAILED 'exited with 5' '▏before_change'
  is_gone '^(out|err)'
  press O
  shows '^out$' '^err$'
  press Enter q
  shows '^out$' '^err$' '^status 5'
  is_restored
}

@test "q stops the command, and a signal restores the terminal" {
  open_terminal "fgraph live -- sh -c 'echo \$\$ >pid; exec ./phases'"
  shows '▏before_change'
  press q
  shows '^status 0'
  [[ ! -e /proc/$(<pid) ]]
  start ./phases
  open_terminal "fgraph live -p $STARTED"
  shows LIVE
  kill -TERM "$(fgraph_pid)"
  shows '^status 0'
  is_restored
}

@test "a command cannot reach the terminal, and q stops its children too" {
  open_terminal "fgraph live -- sh -c 'echo junk >/dev/tty; ./phases & echo \$! >pid; wait'"
  shows '▏before_change'
  is_gone '^junk'
  press q
  shows '^status 0'
  eventually test ! -e "/proc/$(<pid)/exe"
}

@test "the strip keeps the seconds that the graph no longer shows, and a pause has their stacks" {
  start ./phases
  open_terminal "fgraph live -p $STARTED -F 499 --interval 200ms"
  shows '▏before_change'
  kill -USR1 "$STARTED"
  press - - - -
  eventually is_gone before_change
  shows '(▁|▂|▃|▄|▅|▆|▇|█){50}'
  press p + + + + + + + + + t
  shows PAUSED '  before_change'
}

@test "a part of a recording of live memory says what it lacks" {
  build blocks
  fgraph record --alloc=live --last 300ms -o late.svg sh -c 'sleep 0.6; ./blocks' 2>&1 |
    has 'the total and the peak lack the blocks from before'
}

@test "an idle process shows as idle, and with --off-cpu as waiting" {
  start sleep 1000
  await has_threads "$STARTED" 1 S
  open_terminal "fgraph live -p $STARTED --interval 100ms"
  shows 'nothing was recorded'
  needs_root
  open_terminal "fgraph live -p $STARTED --interval 100ms --off-cpu"
  shows '^off-CPU' 'nanosleep'
}

@test "--latency shows a map, and the percentiles of the calls" {
  needs_bpf
  open_terminal "fgraph live --latency syscall:clock_nanosleep --interval 200ms -- sh -c 'while sleep 0.02; do :; done'"
  shows ' ms +.*[░▒▓█]'
  press t
  shows 'Calls +p50' '^ +[0-9]+ +2[0-9.]+ ms .*clock_nanosleep'
}

@test "in a pipe it prints a table for each interval, and no event falls between two" {
  build faults
  fgraph live -q -e page-faults:u -c 1 --call-graph dwarf,2048 --interval 200ms --format json ./faults 1000 >tables
  (($(jq -s length tables) >= 3))
  jq -s '[.[].functions[] | select(.name == "touch") | .self] | add' tables | is 1000
  fgraph live -q --limit 1 --interval 200ms --duration 1 ./phases >tables
  (($(grep -c '%.* before_change$' tables) >= 3))
}

@test "it refuses what it cannot honour" {
  refuses 2 'say what to record' live
  refuses 2 'needs a terminal' live --last 5 true
  refuses 2 'does not write svg' live -o x.svg true
  refuses 2 'at least 100ms' live --interval 1ms true
  refuses 1 'cannot run nosuch' live nosuch
}
