#!/usr/bin/env bats
# fgraph record --latency, against calls whose number and length are known.

load common
load recording

setup_file() {
  command -v g++ >/dev/null || return 0
  g++ -O2 -g "$PROGRAMS/requests.cc" -o "$BATS_FILE_TMPDIR/requests"
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_bpf
  needs g++
  cp "$BATS_FILE_TMPDIR/requests" .
}

latency() {
  fgraph top -q --format json "${@:2}" calls.data | jq ".latency.$1"
}

@test "a function's calls are counted and timed, by their callers" {
  fgraph record --latency handle -o calls.data ./requests serve >clock
  read -r slow_calls slow_time <clock
  latency count | is 100
  between "$(latency p50)" 2e6 20e6
  between "$(latency p99)" 202e6 $((slow_time - 800000000))
  latency count --slower-than 150ms | is "$slow_calls"
  fgraph collapse calls.data | has '^requests;_start;.*;main;handle [0-9]+$'
  fgraph record --latency handle ./requests serve | has p99
}

@test "--wall shows why the slow calls were slow, and nothing from between the calls" {
  fgraph record --latency handle --wall -o calls.data ./requests serve >clock
  read -r _ slow_time <clock
  fgraph collapse --slower-than 150ms calls.data >slow
  between "$(weight ';handle;fetch;.*\[blocked\]' <slow)" 1000e6 "$slow_time"
  fgraph collapse --faster-than 150ms calls.data >fast
  lacks ';fetch;|;main;compute' <fast
  between "$(grep -v '\] [0-9]*$' fast | weight ';handle;compute')" 140e6 260e6
}

@test "a recursion is one call" {
  fgraph record --latency recurse -o calls.data ./requests recurse 2>said
  has '45 recursive calls' <said
  latency count | is 5
  between "$(latency p50)" 20e6 200e6
}

@test "calls that an exception or a longjmp leaves give no durations, and are counted" {
  fgraph record --latency fail -o calls.data ./requests fail 2>said
  has 'left out [56] calls whose end was not seen' <said
  latency count | is 3
  between "$(latency max)" 1 90e6
}

@test "a function that ends with a jump into a library is timed, with whole stacks within it" {
  build tail_call
  fgraph record --latency nap --wall -o calls.data ./tail_call
  latency count | is 10
  between "$(fgraph collapse calls.data | weight ';_start;.*;main;serve;usleep;')" 100e6 1e9
  fgraph collapse --event latency calls.data | has ';main;serve;nap [0-9]+$'
}

@test "a match of a glob that cannot be timed is named" {
  fgraph record --latency 'fetch*' -o calls.data ./requests serve 2>said
  has 'the calls of fetch_later are not timed' <said
  lacks 'single-steps' <said
  latency count | is 5
}

@test "short calls with probes inside them come with a warning" {
  build leak -fno-builtin -pthread
  fgraph record --latency churn --latency libc:free -o calls.data ./leak 2000 2>&1 | has 'under 100 µs.*single-steps'
}

@test "Go's calls are timed while their stacks grow and they change threads" {
  needs go
  GOCACHE=$BATS_SUITE_TMPDIR/go go build -ldflags '-s -w' -o goroutines "$PROGRAMS/goroutines.go"
  fgraph record --latency main.handle -o calls.data ./goroutines | is 'done'
  latency count | is 100
  between "$(latency p50)" 20e6 200e6
  refuses 1 'a goroutine leaves its thread' record --latency main.handle --wall ./goroutines
}

@test "a flood of calls is sampled, and the count is weighted" {
  fgraph record --latency trivial --call-graph dwarf,4096 -o calls.data ./requests flood 2>said
  has 'over 10,000 calls a second' <said
  between "$(latency count)" 280000 320000
}

@test "system calls are chosen by a glob" {
  fgraph record --latency 'syscall:f*sync' -o calls.data ./requests save
  latency count | is 10
  fgraph collapse calls.data | has ';main;save;fsync;(.*syscall_cancel;)?__x64_sys_fsync [0-9]+$'
}

@test "requests to the disk go to the stack that issued them" {
  [[ $(stat -f -c %T .) == @(ext2/ext3|xfs) ]] || skip "needs a file system on a disk"
  # Some kernels leave out a tracepoint now and then, so the 50 writes are spread over time.
  fgraph record --latency disk -o calls.data -- sh -c 'for i in 1 2 3 4 5; do ./requests save; sleep 0.1; done'
  between "$(fgraph collapse --samples calls.data | weight ';main;save;fsync;.*;\[disk\]')" 30 250
}

@test "a pair of USDT probes is a call" {
  build probed
  fgraph record --latency usdt:shop:order__start,order__done -o calls.data ./probed
  latency count | is 320
  fgraph collapse --samples calls.data | weight ';main;seldom;(handle_request|serve)' | is 20
}

@test "what cannot be timed is refused with the reason" {
  refuses 1 'did you mean handle' record --latency hnadle ./requests serve
  refuses 1 "no system call 'raed'; did you mean read" record --latency syscall:raed true
  refuses 1 'name two probes' record --latency usdt:shop:order__start ./requests serve
  refuses 1 'leave out --wall' record --latency disk --wall true
  refuses 1 'no call of fetch returned' record --latency fetch ./requests recurse
  refuses 2 '--latency excludes --off-cpu' record --latency handle --off-cpu ./requests serve
}
