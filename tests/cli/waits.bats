#!/usr/bin/env bats
# Time off the CPU: recorded by fgraph, and read from perf's files.

load common
load recording

# Fails unless each function's time in the folded file is within 3% of what the program measured.
matches_clock() {
  local folded=$1 function took
  shift
  for function; do
    took=$(awk -v name="$function" '$1 == name { print $2 }' clock)
    between "$(weight ";${function}[.;]" <"$folded")" $((took * 97 / 100)) $((took * 103 / 100))
  done
}

@test "the known answer, from perf script text" {
  fgraph collapse --off-cpu "$DATA/real/perf-switch-events.txt" >stacks
  between "$(weight producer <stacks)" 144.5e6 153.5e6
  between "$(weight consumer <stacks)" 122.2e6 129.8e6
}

@test "--off-cpu agrees with the program's clock, and a saved recording remembers its mode" {
  needs_root
  build waits
  fgraph record --off-cpu -o waits.data ./waits >clock
  fgraph collapse waits.data >stacks
  matches_clock stacks nap read_pipe take_lock
  grep -q ';main;.*;read_pipe;.*pipe_read;.*\[blocked\] ' stacks
  fgraph heatmap waits.data | has p99
}

@test "--wall adds the running time" {
  needs_root
  build waits
  fgraph record --wall -o wall.data ./waits >clock
  fgraph collapse wall.data >stacks
  matches_clock stacks nap read_pipe take_lock
  between "$(grep -v '\] [0-9]*$' stacks | weight ';work;')" 160e6 300e6
}

@test "preempted is distinguished from blocked" {
  needs_root
  build threads
  fgraph record --off-cpu -o both.data taskset -c 0 ./threads 2 0.4 0.3
  between "$(fgraph collapse --state blocked both.data | weight ';worker;.*nanosleep')" 582e6 900e6
  fgraph collapse --state preempted both.data >runnable
  share runnable '\[preempted\]' | is 100
  between "$(weight ';worker;burn' <runnable)" 300e6 60e9
}

@test "--min-wait leaves out short waits, and is saved" {
  needs_root
  build waits
  fgraph record --off-cpu --min-wait 120ms -o long.data ./waits >clock
  fgraph collapse long.data >stacks
  matches_clock stacks read_pipe
  weight ';nap;' <stacks | is 0
}

@test "a thread that sleeps throughout an attach has the whole time, and its stack" {
  needs_root
  build threads
  start ./threads 2 0 1000
  await has_threads "$STARTED" 1 Z # the main thread exits once it has started the others
  await has_threads "$STARTED" 2 S
  fgraph record --off-cpu -p "$STARTED" --duration 0.5 --format folded >stacks
  between "$(weight ';worker;usleep;.*nanosleep;.*\[blocked\]' <stacks)" 1e9 1.5e9
}

@test "lost records invent no wait" {
  needs_root
  build switches
  began=$(date +%s%N)
  start "$FGRAPH" record --off-cpu -m 1 --call-graph fp --format folded ./switches 200000 >stacks 2>said
  # Pause the recorder repeatedly. Otherwise it may keep up, and lose nothing.
  while kill -STOP "$STARTED" 2>/dev/null; do
    sleep 0.02
    kill -CONT "$STARTED" 2>/dev/null || :
    sleep 0.02
  done
  wait "$STARTED"
  grep -q 'the kernel lost' said
  between "$(weight <stacks)" 1 $((2 * ($(date +%s%N) - began)))
}

@test "without root, waits are drawn by thread, with the reason" {
  needs_nobody
  build waits
  as_nobody ./fgraph record --off-cpu --format folded ./waits >stacks 2>said
  between "$(weight '^waits;\[blocked\]' <stacks)" 1.05e9 2e9
  grep -q 'drawn by thread.*CAP_PERFMON' said
  as_nobody ./fgraph record --off-cpu --format text sleep 0.1 | has '100.00% .* sleep$'
}

@test "perf's switch events, as a file and as text" {
  needs_perf
  build waits
  perf_record -e context-switches -c 1 --switch-events --call-graph dwarf ./waits >clock
  fgraph collapse --off-cpu perf.data >stacks
  matches_clock stacks nap read_pipe take_lock
  perf script -i perf.data --no-inline --show-switch-events | fgraph collapse --off-cpu >stacks
  matches_clock stacks nap read_pipe take_lock
  fgraph collapse perf.data 2>said | weight ';nap;.*do_nanosleep' | is 20
  grep -q -- '--off-cpu weighs' said
}

@test "the sched_switch tracepoint, as a file and as text" {
  needs_perf
  build waits
  for scope in -a --switch-events; do
    perf_record $scope -e sched:sched_switch --call-graph dwarf,4096 ./waits >clock ||
      skip "needs tracefs for perf"
    fgraph collapse --off-cpu --comm '^waits$' perf.data >stacks
    matches_clock stacks nap read_pipe take_lock
    perf script -i perf.data --no-inline --show-switch-events | fgraph collapse --off-cpu --comm '^waits$' >text
    between "$(weight <text)" $(($(weight <stacks) - 1000000)) $(($(weight <stacks) + 1000000))
  done
}

@test "perf sched record" {
  needs_perf
  build waits
  perf sched record -o perf.data --quiet --no-bpf-event --no-buildid-cache ./waits >clock || skip "needs tracefs for perf"
  between "$(fgraph collapse --off-cpu --state blocked --comm '^waits$' perf.data | weight)" 1.05e9 2e9
}

@test "a recording without switches says how to get them" {
  refuses 1 'fgraph record --off-cpu' collapse --off-cpu "$ROOT/samples/stall-cpu.data"
}

@test "--wall is refused where running was not recorded" {
  refuses 1 'fgraph record --wall' collapse --wall "$ROOT/samples/stall-waits.data"
}

@test "a program that another thread than the first has started still waits" {
  needs_root
  build takeover
  between "$(fgraph record --off-cpu --format folded ./takeover | weight '^sleep;.*nanosleep')" 291e6 900e6
}

@test "sched_switch in a pid namespace keeps the first wait's stack" {
  needs_root
  unshare --pid --fork --mount-proc "$FGRAPH" record --off-cpu -e sched:sched_switch --format folded sleep 0.1 |
    has 'do_nanosleep.*\[blocked\]'
}
