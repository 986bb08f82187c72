#!/usr/bin/env bats
# Waits, wakers and blocks as BPF records them.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_bpf
}

# Runs fgraph as on a kernel without sched_exit_tp.
fgraph_on_older_kernel() {
  [[ -e older.so ]] || compile no_sched_exit -shared -fPIC -o older.so
  LD_PRELOAD=$PWD/older.so ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0" fgraph "$@"
}

near() {
  between "$1" $(($2 * (100 - $3) / 100)) $(($2 * (100 + $3) / 100))
}

@test "the header says how waits were traced" {
  fgraph record --off-cpu sleep 0.05 >waits.svg
  has 'traced by.*BPF' <waits.svg
  fgraph record --off-cpu --switch-events sleep 0.05 >waits.svg
  has 'traced by.*perf events' <waits.svg
}

@test "a flood of waits is sampled, and each thread still adds up to its lifetime" {
  build ping_pong
  for recorder in fgraph fgraph_on_older_kernel; do
    $recorder record --wall --call-graph dwarf,4096 -o run.data taskset -c 0 ./ping_pong 300000 >lifetime 2>said
    has 'over 10,000 waits a second' <said
    fgraph collapse -q --comm ping_pong run.data >stacks
    near "$(weight ';answer[; ]' <stacks)" "$(<lifetime)" 8
    near "$(weight ';main[; ]' <stacks)" "$(<lifetime)" 8
    between "$(fgraph collapse -q --off-cpu --samples run.data | weight)" 560000 700000
  done
}

@test "--exact keeps every wait" {
  build ping_pong
  fgraph record --off-cpu --exact --call-graph dwarf,4096 -o run.data taskset -c 0 ./ping_pong 15000 >lifetime 2>said
  ! grep -E 'sampled|lost' said || false
  between "$(fgraph collapse --samples run.data | weight)" 29990 40000
}

@test "as many waits are found as the kernel counted" {
  grep -q sched_exit_tp /sys/kernel/btf/vmlinux || skip 'it needs Linux 6.16'
  write naps.c '#include <stdio.h>' '#include <sys/resource.h>' '#include <unistd.h>' 'int main(void) {' \
    'struct rusage a, b; getrusage(RUSAGE_SELF, &a);' 'for (int i = 0; i < 500; i++) usleep(2000);' \
    'getrusage(RUSAGE_SELF, &b); printf("%ld\n", b.ru_nvcsw - a.ru_nvcsw); }'
  cc naps.c -o naps
  fgraph record --off-cpu --exact --call-graph dwarf,1024 -o run.data sh -c 'for i in 1 2 3 4 5 6 7 8; do ./naps & done; wait' >counts
  counted=$(awk '{ sum += $1 } END { print sum }' counts)
  between "$(fgraph collapse --samples run.data | weight '^naps;.*\[blocked\]')" "$counted" $((counted + 100))
}

@test "without sched_exit_tp, blocked and preempted threads keep their stacks" {
  build threads
  fgraph_on_older_kernel record --off-cpu --format folded taskset -c 0 ./threads 2 0.4 0.3 >stacks
  between "$(weight ';worker;usleep;.*nanosleep;.*\[blocked\]' <stacks)" 582e6 900e6
  between "$(weight ';worker;burn.*\[preempted\]' <stacks)" 300e6 60e9
}

@test "a thread that was asleep at the attach has a whole stack, though it needs its frame pointer" {
  write asleep.c '#include <unistd.h>' 'int inner(void) { return pause() + 1; }' \
    'int outer(void) { return inner() + 1; }' 'int main(void) { return outer(); }'
  cc -O0 asleep.c -o asleep
  start ./asleep
  await has_threads "$STARTED" 1 S
  fgraph record --off-cpu -p "$STARTED" --duration 0.5 --format folded >stacks
  between "$(weight '^asleep;_start;.*;main;outer;inner;pause;' <stacks)" 480e6 700e6
}

@test "one recording leads from the stalled consumer to the producer that held the lock" {
  cc -O2 -g -pthread "$ROOT/samples/stall.c" -o stall
  fgraph record --wakers -o stall.data ./stall 2
  fgraph collapse --min-wait 100ms stall.data >long
  has ';queue_take;.*;queue_put_\[w\];.*;\[blocked\] ' <long
  fgraph top --min-wait 100ms stall.data | has 'queue_put .* queue_take$'
}

@test "a timer's wake-up is an interrupt's, and the run queue is told from the time blocked" {
  for recorder in fgraph fgraph_on_older_kernel; do
    $recorder record --wakers --format folded "${TIMED[@]}" sleep 0.2 >stacks
    between "$(weight 'nanosleep;.*;hrtimer_wakeup_\[w\];.*;\[interrupt\]_\[w\];\[blocked\]' <stacks)" 195e6 "$(<elapsed)"
    between "$(weight 'nanosleep;.*\[runnable\]' <stacks)" 1 $(($(<elapsed) - 195000000))
  done
}

@test "a wall-clock profile counts a wait once, and not again when it is woken" {
  fgraph record --wall --wakers -o run.data sh -c 'sleep 0.05; sleep 0.05'
  fgraph collapse --samples run.data >stacks
  between "$(weight '\[runnable\]' <stacks)" 2 100
  fgraph top run.data | has ", $(weight '\[(blocked|preempted)\]' <stacks) waits "
}

@test "a waker that is not recorded has its stack and its name, also when saved" {
  write waker.c '#include <unistd.h>' 'int tell(void) { return write(1, "x", 1) + 1; }' \
    'int main(void) { for (;;) { usleep(50000); tell(); } }'
  cc -O0 waker.c -o waker
  mkfifo pipe
  start sh -c 'exec ./waker >pipe'
  fgraph record --wakers -o woken.data dd if=pipe of=/dev/null bs=1 count=10 status=none
  fgraph collapse woken.data >stacks
  between "$(weight 'pipe_read;.*;tell_\[w\];main_\[w\];.*;waker_\[w\];\[blocked\]' <stacks)" 400e6 5e9
}

@test "Python's frames are in the stacks of its waits" {
  needs /usr/bin/python3
  write naps.py 'import time' 'def short(): time.sleep(0.001)' 'def long(): time.sleep(0.003)' \
    'def timed(nap): start = time.monotonic_ns(); nap(); return time.monotonic_ns() - start' \
    'times = [(timed(short), timed(long)) for _ in range(200)]' \
    'print(*map(sum, zip(*times)), file=open("clock", "w"))'
  fgraph record --off-cpu --state blocked --format folded /usr/bin/python3 naps.py >stacks
  read -r short long <clock
  between "$(weight ';short \(naps.py\)' <stacks)" 180e6 "$short"
  between "$(weight ';long \(naps.py\)' <stacks)" 560e6 "$long"
}

@test "a busy process's blocks are sampled, and its large leak is exact" {
  build leak
  start sh -c 'until [ -e go ]; do sleep 0.01; done; exec ./leak 200000 >/dev/null'
  fgraph record --alloc=live --call-graph dwarf,4096 -p "$STARTED" -o live.data 2>said -- \
    sh -c "touch go; while grep -qs . /proc/$STARTED/maps; do sleep 0.01; done"
  has 'over 10,000 blocks a second' <said
  fgraph collapse -q live.data >stacks
  weight ';main;work;leak_large;malloc' <stacks | is 1048576
  weight ';churn;' <stacks | is 0
}

has_tracer() {
  grep -qs '^link_type:' "/proc/$1"/fdinfo/*
}

@test "a recording hides no switch from perf, and leaves no program behind when it is killed" {
  needs_perf
  needs bpftool
  build ping_pong
  start sleep 100
  start "$FGRAPH" record --wakers -p "$STARTED" -o waits.data
  await has_tracer "$STARTED"
  await sh -c 'bpftool prog | grep -q "name on_waking"'
  perf stat -x , -o counts -e sched:sched_switch taskset -c 0 ./ping_pong 1000
  between "$(awk -F , '/sched_switch/ { print $1 }' counts)" 1990 4000
  kill -KILL "$STARTED"
  await sh -c '! bpftool prog | grep -q "name on_waking"'
}

@test "what needs BPF is refused without it, with the reason" {
  needs_nobody
  run -1 as_nobody ./fgraph record --wakers -o waits.svg true
  has '--wakers: needs BPF; run fgraph with sudo' <<<"$output"
  refuses 2 '--wakers excludes -e' record --wakers -e cycles true
}

@test "a thread that waits until its process exits keeps its whole stack" {
  compile idler -pthread -o idler
  for recorder in fgraph fgraph_on_older_kernel; do
    "$recorder" record --off-cpu --format folded ./idler >stacks
    grep idle_deeply stacks >waits
    between "$(share waits ';idler;idle_deeply;')" 90 100
  done
}
