#!/usr/bin/env bats
# Recording Go programs, with the go on PATH or the one in $GO.

# bats file_tags=parallel

load common
load recording

GO=${GO:-go}

go_build() {
  GOCACHE=${FGRAPH%/*}/go-cache GOFLAGS=-buildvcs=false "$GO" build "$@"
}

setup_file() {
  command -v "$GO" >/dev/null || return 0
  go_build -o "$BATS_FILE_TMPDIR/full" "$PROGRAMS/modes.go"
  go_build -buildmode=pie -ldflags='-s -w' -o "$BATS_FILE_TMPDIR/stripped" "$PROGRAMS/modes.go"
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs "$GO"
  needs_permission
  needs_x86
}

# stacks_of BUILD MODE [OPTION...]
stacks_of() {
  fgraph record --group-by none --format folded "${@:3}" "$BATS_FILE_TMPDIR/$1" "$2" >stacks 2>said
}

# Fails unless nine tenths of the stacks that have a frame match a pattern.
mostly() {
  grep -E "(^|;)$1[; ]" stacks >chosen
  between "$(share chosen "$2")" 90 100
}

@test "a stripped program has the names, lines and inlined calls of a full one" {
  for build in full stripped; do
    stacks_of $build leaf
    mostly main.leaf '^runtime.goexit;runtime.main;main.main;main.middle;main.inlined;main.leaf'
    stacks_of $build leaf --srcline
    has ';main.middle:modes.go:27;main.inlined:modes.go:22;main.leaf:modes.go:1[67] ' <stacks
  done
}

@test "stacks go on across systemstack, and skip no caller" {
  stacks_of stripped system
  mostly runtime.callers.func1 'main.main;main.system;runtime.Callers;runtime.callers;runtime.systemstack;'
  stacks_of stripped collector
  mostly 'runtime.gcBgMarkWorker.func[0-9]' '^runtime.goexit;.*runtime.gcBgMarkWorker;runtime.systemstack;'
}

@test "stacks go on across the vDSO" {
  stacks_of stripped clock
  mostly time.now '^runtime.goexit;runtime.main;main.main;'
}

@test "morestack is marked as truncated, with advice that fits Go" {
  stacks_of stripped grow
  # Until it has switched stacks, it still has its callers.
  grep runtime.morestack stacks | grep -v '^runtime.goexit;.*;runtime.morestack[a-z_]* ' | lacks '^[^[]'
  has "end in Go's runtime" <said
  lacks 'frame.pointer' <said
}

@test "both halves of a cgo call are there" {
  [[ $("$GO" env CGO_ENABLED) == 1 ]] || skip "needs cgo"
  go_build -o cgo "$PROGRAMS/cgo.go"
  fgraph record -q --format folded ./cgo >stacks
  mostly c_leaf 'main.main;main.viaC;.*runtime.cgocall;runtime.asmcgocall;.*c_entry;c_leaf'
}
