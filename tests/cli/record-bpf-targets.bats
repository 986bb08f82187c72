#!/usr/bin/env bats
# Timed calls in targets that exit, call exec or never return.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_bpf
}

count_calls() {
  fgraph top -q --format json calls.data | jq .latency.count
}

@test "an execve that succeeds is timed" {
  fgraph record --latency syscall:execve -o calls.data -- sh -c '/bin/true; /bin/true; /bin/true; :'
  count_calls | is 3
}

@test "a call in which the thread exits is noted, but exit itself is not" {
  cat >leave.c <<'END'
#include <stdlib.h>
volatile int calls;
__attribute__((noinline)) void serve(void) { if (++calls == 3) exit(0); }
int main(void) { for (;;) serve(); }
END
  run_cc -O1 leave.c -o leave
  fgraph record --latency serve -o calls.data ./leave 2>said
  has 'left out 1 call that had not returned when the thread exited' <said
  count_calls | is 2
  fgraph record --latency 'syscall:*' -o calls.data ./leave 2>said
  sed -n '/thread exited/p' said | is_empty
}

@test "a goroutine's call that is still open at the end is noted" {
  needs go
  cat >stuck.go <<'END'
package main

var begun = make(chan bool)

//go:noinline
func work(stays bool) {
	if stays {
		begun <- true
		<-make(chan bool)
	}
}

func main() {
	go work(true)
	<-begun
	work(false)
}
END
  GOCACHE=$BATS_SUITE_TMPDIR/go go build stuck.go
  fgraph record --latency main.work -o calls.data ./stuck 2>said
  has 'left out 1 call that had not returned' <said
  count_calls | is 1
}
