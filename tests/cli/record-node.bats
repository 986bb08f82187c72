#!/usr/bin/env bats
# Recording Node.js. make test-runtimes puts each other version on PATH.

load common
load recording
load runtimes

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_x86
  needs node
  # shellcheck disable=SC2153 # common.bash sets it
  cp "$PROGRAMS/shares.mjs" .
  with_options
}

has_maglev() {
  node --version | awk '{ exit substr($0, 2) + 0 < 23 }'
}

with_options() {
  ! has_maglev || set -- --no-maglev-inlining "$@"
  PROGRAM=(node --expose-gc "$@" shares.mjs)
}

IN='\(shares\.mjs\)'
MAIN=";<anonymous>:1 $IN;main $IN"

has_javascript_shares() {
  has_shares 5 "$MAIN;.*shares $IN;half $IN;spin" "$MAIN;.*shares $IN;place $IN;spin" \
    "$MAIN;.*shares $IN;fifth $IN;<anonymous>:[0-9]+ $IN;spin"
  between "$(share_of "$MAIN;.*shares $IN.*spin $IN" "spin $IN|$MAIN.*unknown")" 97 100
  grep -E "$IN" stacks | lacks 'Builtins_|JS:|perf-|<eval>'
}

@test "optimized and inlined functions have their names and true shares, under collection and deoptimization" {
  with_options --max-semi-space-size=1
  without_root
  record_shares churn 2
  has_javascript_shares
}

@test "so do interpreted ones, and baseline code" {
  without_root
  for tier in 0 1; do
    with_options --max-optimized-bytecode-size=0 --no-use-osr "$( ((tier)) && echo --always-sparkplug || echo --jitless)"
    record_shares shares 1
    has_javascript_shares
  done
}

@test "and those of a worker thread" {
  without_root
  record_shares worker 1
  has_javascript_shares
}

@test "code that does not say where it inlined calls is called approximate" {
  needs_permission
  has_maglev || skip "needs Node.js 24"
  with_options --no-turbofan --maglev-inlining
  record_mode shares 0.5
  has 'JavaScript stacks are approximate.*--no-maglev-inlining' <said
}

@test "a .data keeps the lines" {
  needs_permission
  fgraph record -o run.data "${PROGRAM[@]}" shares 0.5
  call=$(line_of shares.mjs 'spin(5 * count)') line=$(line_of shares.mjs 'Math.imul')
  start=$(line_of shares.mjs '[2 * count]')
  rm shares.mjs
  fgraph collapse --srcline run.data | has ";half \(shares.mjs:$call\);spin \(shares.mjs:$line\)"
  fgraph collapse run.data | has ";<anonymous>:$start $IN;spin"
  fgraph annotate main run.data 2>&1 | has 'until V8 has optimized a function'
  fgraph collapse --native run.data | has ";Builtins_[A-Za-z]*;(.*;)?main $IN"
}

@test "a native library, a regular expression and a wait are on top of the function that called them" {
  needs_root
  record_mode compress 0.3
  between "$(share_of ";compress $IN;.*\(node:zlib\);.*deflate" "$MAIN")" 80 100
  record_mode größe 0.3
  between "$(share_of "$MAIN;größe $IN;(.*;)?\[regexp\]" "$MAIN")" 80 100
  record_mode naps 0.5 --off-cpu
  between "$(weight "$MAIN;naps $IN;.*;schedule" <stacks)" 4e8 6e8
}

@test "WebAssembly is directly on top of the function that called it" {
  without_root
  record_mode wasm 0.5
  between "$(share_of "$MAIN;wasm $IN;\[WebAssembly\]" WebAssembly)" 90 100
}

@test "a function does not get the name of one that had its address" {
  without_root
  record_mode reused 1.5
  between "$(share_of ";tick $IN;once $IN;Tick \(Tick.js\)" 'T[io]ck \(')" 30 70
  between "$(share_of ';tick .*Tock|;tock .*Tick' 'T[io]ck \(')" 0 1
}

@test "a script whose name and text the collector moves gets no other file or line" {
  with_options --max-semi-space-size=1
  without_root
  record_mode moved 1 -F 9999
  grep -oE ";moved $IN;<anonymous>:[^;]*\)" stacks | sort -u | is ';moved (shares.mjs);<anonymous>:1 (moved.js)'
}

@test "a running process is read from outside its container" {
  record_in_container shares.mjs "${PROGRAM[@]}"
  between "$(share_of "$MAIN" ';node::Start;')" 97 100
}

@test "damaged memory does no harm" {
  survives_damage reused "main $IN"
}
