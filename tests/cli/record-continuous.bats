#!/usr/bin/env bats
# Recordings that go on: --switch-output, --last, --trigger, and what a killed recorder leaves.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
}

# The number of files that match a pattern.
count_files() {
  find . -name "$1" | wc -l
}

has_files() {
  (($(count_files "$1") >= $2))
}

has_weight() {
  (($(fgraph collapse -q "$1" 2>/dev/null | weight "$2") > $3))
}

seconds_in() {
  fgraph top -q "$1" | sed -nE '1s/.* over ([0-9.]+) (m?)s.*/\1 \2/p' | awk '{ print $2 ? $1 / 1000 : $1 }'
}

@test "no event falls between two files, and each has its own names" {
  build faults
  fgraph record -q -e page-faults:u -c 1 --call-graph dwarf,2048 --switch-output 200ms -o part.data ./faults 1000
  rm faults
  has_files 'part-????????-??????.???.data' 4
  files=(part-*)
  for file in "${files[@]::${#files[@]}-1}"; do # The last may hold no more than the exit.
    fgraph collapse "$file" | has '^faults;_start;.*;main;touch '
  done
  fgraph collapse -q part-* | weight ';main;touch ' | is 1000
}

@test "SVG and pprof files rotate too, and only the last few stay" {
  build shares
  fgraph record --switch-output 200ms --switch-max-files 2 -o cpu.pb.gz ./shares 1 2>said
  has_files 'cpu-*.pb.gz' 2
  count_files 'cpu*' | is 2
  # A last part without samples has a message, but no file.
  sed -n 's/.* wrote //p' said | tail -2 | diff - <(ls cpu*)
  fgraph record -q --switch-output 200ms -o cpu.svg ./shares 1
  between "$(fgraph collapse -q cpu-*.svg | weight '^shares;_start;.*;main;')" 0.9e9 1.1e9
}

@test "perf reads a rotated file that began in the middle of a process" {
  needs_perf
  build shares
  fgraph record -q --switch-output 200ms -o cpu.data ./shares 0.8
  files=(cpu-*)
  perf script -i "${files[2]}" | has ' main\+0x.*/shares'
  counts_as_perf "${files[2]}"
}

@test "a file is switched by its size, or by a signal" {
  build shares
  fgraph record -q -F 4000 --no-compression --switch-output 100K -o large.data ./shares 1
  has_files 'large-*' 2
  start "$FGRAPH" record -q --switch-output signal -o cpu.data ./shares 30
  await has_files 'cpu-*.data' 1
  kill -USR2 "$STARTED"
  await has_files 'cpu-*.data' 2
  kill -0 "$STARTED"
}

# Records "sleep 1" in several files, with the given options.
check_shared_wait() {
  rm -f wall-*
  fgraph record -q --wall "$@" --switch-output 300ms -o wall.data "${TIMED[@]}" sleep 1
  files=(wall-*)
  between "$(fgraph collapse "${files[1]}" | weight 'nanosleep.*\[blocked\]')" 0.05e9 0.7e9
  between "$(fgraph collapse wall-* 2>said | weight 'nanosleep.*\[blocked\]')" 0.99e9 "$(<elapsed)"
  is_empty <said
}

@test "a long wait is shared among its files, with BPF and without" {
  needs_bpf
  check_shared_wait
  check_shared_wait --switch-events
}

@test "a timed call is whole in the file in which it ends, with what happened within it" {
  needs_bpf
  needs g++
  g++ -O2 -g "$PROGRAMS/requests.cc" -o requests
  fgraph record -q --latency handle --wall --switch-output 150ms -o calls.data ./requests serve >clock
  read -r _ slow_time <clock
  fgraph top -q --format json calls-* | jq .latency.count | is 100
  between "$(fgraph collapse -q --slower-than 150ms calls-* | weight ';handle;fetch;.*\[blocked\]')" 1000e6 "$slow_time"
}

@test "--last keeps only the end, and SIGUSR2 writes a snapshot" {
  build shares
  build visitor
  for format in data svg; do
    start "$FGRAPH" record -q --last 500ms -o "cpu.$format" sh -c './visitor 0.2 >>jit-maps; sleep 0.6; touch ready; exec ./shares 30'
    await test -e ready
    sleep 0.2
    kill -USR2 "$STARTED"
    await has_files "cpu-*.$format" 1
    fgraph collapse cpu-*."$format" | tee stacks | has '^shares;_start;.*;main;'
    lacks '^visitor|;(compiled_)?visit[; ]' <stacks
    kill -TERM "$STARTED"
    wait "$STARTED" || :
    between "$(seconds_in "cpu.$format")" 0.5 1
    rm ready
  done
}

@test "a snapshot has the names of processes that are gone, JIT code included" {
  needs_x86
  build visitor
  fgraph record -q --last 20s -o cpu.data sh -c './visitor 0.2 >>jit-maps; sleep 0.5; rm visitor; xargs rm <jit-maps; sleep 11'
  fgraph collapse cpu.data | has '^visitor;_start;.*;compiled_visit;visit'
}

@test "a recorder lets go of the files of processes that are gone, and reads them again if they return" {
  build shares
  head -c 20M /dev/zero >>shares
  cp shares other
  mkfifo again
  start "$FGRAPH" record -q --switch-output 500ms -o cpu.data sh -c './shares 0.2; touch ran; read -r _ <again; ./other 0.2; ./shares 0.2'
  holds_file() { find "/proc/$STARTED/fd" -lname "$PWD/shares" | grep -q .; }
  lacks_file() { ! holds_file; }
  await test -e ran
  holds_file
  await lacks_file
  rm cpu-*.data
  echo >again
  wait "$STARTED"
  fgraph collapse -q cpu-* >stacks
  between "$(weight '^shares;_start;.*;main;' <stacks)" 0.15e9 0.25e9
  between "$(weight '^other;_start;.*;main;' <stacks)" 0.15e9 0.25e9
}

@test "a rise in CPU use is a trigger, once, with time before and after it" {
  build shares
  fgraph record --trigger cpu=30% --last 3s -o cpu.svg sh -c 'sleep 0.5; ./shares 1; sleep 1.5' 2>said
  has 'wrote cpu-.*svg, after CPU use passed 30%' <said
  count_files 'cpu-*' | is 1
  between "$(seconds_in cpu-*)" 1.7 3.1
  fgraph record --trigger cpu=150% -o none.svg ./shares 0.3
  count_files 'none-*' | is 0
}

@test "a long wait is a trigger if its stack matches, with BPF and without" {
  needs_bpf
  compile ../../samples/stall -o stall
  for source in -g --switch-events; do
    rm -f stall-*
    fgraph record --off-cpu "$source" --trigger wait=150ms --trigger-focus queue_take --last 900ms -o stall.data ./stall 2 2>said
    has 'wrote stall-.*data, after a wait of [0-9]{3} ms in consumer' <said
    files=(stall-*)
    between "$(fgraph collapse "${files[0]}" | weight ';queue_take;')" 150e6 600e6
    fgraph record --off-cpu "$source" --trigger wait=150ms --trigger-focus no_such_frame --last 900ms -o none.data ./stall 2
    count_files 'none-*' | is 0
  done
}

@test "a slow call is a trigger" {
  needs_bpf
  fgraph record --latency syscall:clock_nanosleep --trigger call=250ms --last 600ms -o calls.data \
    sh -c 'sleep 0.01; "$@"; sleep 0.1; sleep 0.1; sleep 0.1' - "${TIMED[@]}" sleep 0.3 2>said
  between "$(sed -nE 's/.*after a call of ([0-9]+) ms in sleep.*/\1/p' said)" 300 $(($(<elapsed) / 1000000 + 1))
}

@test "a file can be read while it is written, and after its recorder is killed" {
  build shares
  for name in cpu.data cpu.svg; do
    cp shares running
    left=$name
    [[ $name == *.data ]] || left=$name.partial.data
    start "$FGRAPH" record -o "$name" ./running 30
    await has_weight "$left" '^running;_start;.*;main;' 500000000
    kill -KILL "$STARTED"
    rm running
    fgraph collapse "$left" 2>said >stacks
    between "$(share stacks '^running;_start;.*;main;')" 97 100
    has 'its recorder was killed' <said
    stat -c %a "$left" | is 600
  done
}

@test "a killed recorder leaves the names of JIT code, and its defaults" {
  needs_x86
  needs_bpf
  build visitor
  start "$FGRAPH" record --wall -o wall.data sh -c './visitor 0.2 >>jit-maps; exec sleep 30'
  await has_weight wall.data compiled_visit 0
  kill -KILL "$STARTED"
  rm visitor
  xargs rm <jit-maps
  fgraph top -q wall.data | has wall-clock
  fgraph collapse -q wall.data | has ';compiled_visit;visit'
}

@test "a recording that ends leaves no spare file, and one that fails leaves the old file" {
  build shares
  fgraph record -o cpu.svg ./shares 0.7
  count_files 'cpu*' | is 1
  echo old >old.data
  run -1 fgraph record -o old.data ./no-such-program
  is old <old.data
}

@test "options that cannot work together are refused" {
  refuses 2 'needs --off-cpu' record --trigger wait=1s -o x.svg true
  refuses 2 'needs --latency' record --trigger call=1s -o x.svg true
  refuses 2 'excludes --off-cpu' record --trigger cpu=50% --off-cpu -o x.svg true
  refuses 2 'not like cpu=80%' record --trigger cpu -o x.svg true
  refuses 2 'below 100%' record -a --trigger cpu=150% -o x.svg true
  refuses 2 'needs --trigger' record --trigger-focus main -o x.svg true
  refuses 2 'needs --switch-output' record --switch-max-files 3 -o x.svg true
  refuses 2 'by its size' record --switch-output 10M -o x.svg true
  refuses 1 'needs cpu-clock' record --trigger cpu=50% -e page-faults -o x.svg true
  refuses 1 'cannot write' record --last 1s -o no/x.svg true
}
