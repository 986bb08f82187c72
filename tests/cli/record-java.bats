#!/usr/bin/env bats
# Recording Java. make test-runtimes puts each other version on PATH.

load common
load recording
load runtimes

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_x86
  needs java javac
  # shellcheck disable=SC2153 # common.bash sets it
  [[ -d $BATS_FILE_TMPDIR/com ]] || javac -d "$BATS_FILE_TMPDIR" "$PROGRAMS/Shares.java"
  cp -r "$BATS_FILE_TMPDIR/com" .
  with_options
}

with_options() {
  PROGRAM=(java -XX:-UsePerfData "$@" com.acme.Shares)
}

MAIN=';JavaMain;(.*;)?Shares\.main;.*'

has_java_shares() {
  has_shares 5 "$MAIN;Shares.shares;Shares.half;Shares.spin" "$MAIN;Shares.shares;Shares.Order.place;Shares.spin" \
    "$MAIN;Shares.shares;Shares.fifth;Shares.lambda.fifth.0;Shares.spin"
  between "$(share_of "${MAIN}Shares.spin" 'Shares.spin|unknown Java')" 97 100
}

@test "compiled and inlined methods have their names and true shares, under a busy collector" {
  with_options -Xmx16m
  without_root
  record_shares churn 2
  has_java_shares
  grep Shares stacks | lacks 'call_stub|JavaCalls|perf-|[$]Lambda[.]'
}

@test "so do interpreted ones" {
  with_options -Xint
  without_root
  record_shares shares 1
  has_java_shares
}

@test "and those whose frames are deoptimized" {
  without_root
  record_shares deoptimized 2
  has_java_shares
}

@test "a .data keeps the lines, packages and argument lists" {
  needs_permission
  fgraph record -o run.data "${PROGRAM[@]}" shares 0.5
  call=$(line_of "$PROGRAMS/Shares.java" 'spin(5 * count)') line=$(line_of "$PROGRAMS/Shares.java" 'value >>> 29')
  fgraph collapse --srcline run.data | has ";Shares.half:Shares.java:$call;Shares.spin:Shares.java:$line"
  fgraph collapse --signatures run.data | has ';com.acme.Shares.Order.place\(int, String\[\]\);'
  fgraph collapse --show com/acme run.data | has '^java;Shares.main;Shares.shares;Shares.half;Shares.spin '
  fgraph collapse --native run.data | has ';JavaCalls::call_helper;stub: call_stub;Shares.main;'
}

@test "a native method leads into its library, and a wait into the kernel" {
  needs_root
  record_mode compress 2
  between "$(share_of "${MAIN}Deflater.deflateBytesBytes;Java_java_util_zip" 'Java_java_util_zip_Deflater_deflate')" 97 100
  record_mode naps 0.5 --off-cpu
  between "$(weight "${MAIN}Shares.naps;Thread.sleep.*;schedule" <stacks)" 4e8 6e8
}

@test "a method does not get the name of one that had its address" {
  without_root
  record_mode reused 1.5
  has 'Shares.tick;.*Tick.run' <stacks
  has 'Shares.tock;.*Tock.run' <stacks
  # A sanitized recorder lags by more than a class's life, and meets some addresses only once reused.
  limit=1
  ! is_sanitized || limit=10
  between "$(share_of 'Shares.tick;.*Tock|Shares.tock;.*Tick' 'T[io]ck.run')" 0 $limit
}

@test "a virtual thread's methods are on top of its carrier's" {
  without_root
  java --version | awk 'NR == 1 { exit $2 + 0 < 21 }' || skip "needs JDK 21"
  record_mode virtual 1
  between "$(share_of ';ForkJoinWorkerThread.run;.*;Continuation.run;.*Shares.shares;' 'Shares.spin|unknown Java')" 95 100
}

@test "a running process is read from outside its container" {
  record_in_container com "${PROGRAM[@]}"
  between "$(share_of ';JavaMain;(.*;)?Shares.main' '^java;')" 95 100
}

@test "damaged memory does no harm" {
  survives_damage reused Shares.main
}
