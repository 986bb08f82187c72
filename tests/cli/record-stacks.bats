#!/usr/bin/env bats
# fgraph record: whole, named stacks, in several languages and in containers.

load common
load recording

@test "C without frame pointers: stacks reach main, in the true shares" {
  needs_permission
  build shares
  fgraph record -e cpu-clock --format folded ./shares 2 >stacks
  reaches_main stacks
  between "$(share stacks ';(main;large_frames;large_frames|\[truncated\]);large_frames;')" 47 53
  between "$(share stacks ';main;through_libc;.*qsort.*;compare;')" 27 33
  between "$(share stacks ';main;holder;inlined;')" 17 23
}

@test "through a signal, dlopen, recursion, fork and exec" {
  needs_permission
  build tangle
  build plugin -shared -fPIC
  fgraph record -e cpu-clock --format folded ./tangle ./plugin >stacks
  for path in 'interrupted;.*;on_signal' plugged_in '(descend;)(descend;)+burn' forked after_exec; do
    between "$(share stacks ";main;$path")" 16 24
  done
}

@test "C++" {
  needs_permission
  needs g++
  g++ -O2 -g -fomit-frame-pointer "$PROGRAMS/shapes.cpp" -o shapes
  fgraph record --format folded ./shapes >stacks
  between "$(share stacks ';main;shapes::Grid<unsigned long>::operator\(\)')" 98 100
}

@test "Rust" {
  needs_permission
  needs rustc
  rustc -O -g "$PROGRAMS/shapes.rs"
  fgraph record --format folded ./shapes >stacks
  between "$(share stacks ';shapes::main;.*shapes::Grid<.*>::shuffle')" 98 100
}

@test "node, by its perf map and by its jitdump" {
  needs_permission
  needs node
  for flag in --perf-basic-prof --perf-prof; do
    fgraph record --format folded "${LISTING_MAP[@]}" node $flag --no-turbo-inlining "$PROGRAMS/spin.js" >stacks
    between "$(share stacks ';node::Start;.*(JS|LazyCompile):.*mix ')" 60 100
  done
}

@test "Java, by the map that it writes as it exits" {
  needs_permission
  needs javac java
  javac -d . "$PROGRAMS/Spin.java"
  fgraph record --format folded "${LISTING_MAP[@]}" java -XX:+PreserveFramePointer \
    -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Spin >stacks
  between "$(share stacks ';JavaMain;.*Spin\.m(ix|ain)')" 60 100
}

@test "--call-graph forces one way" {
  needs_permission
  build shares
  fgraph record --call-graph fp --format folded ./shares 0.3 >walked
  between "$(share walked ';main;large_frames')" 0 1
  fgraph record -e cpu-clock --call-graph dwarf,4096 --format folded ./shares 0.3 >short 2>said
  between "$(share short ';\[truncated\];large_frames')" 42 58
  grep -q 'could not be followed' said
}

@test "frame pointers carry a stack on past the end of its copy" {
  needs_permission
  build shares -fno-omit-frame-pointer
  fgraph record -e cpu-clock -m 32 --format folded ./shares 0.3 >stacks
  between "$(share stacks ';main;large_frames;large_frames;large_frames')" 40 60
}

@test "a program keeps its names when its file is replaced or overwritten" {
  needs_permission
  build shares
  build tangle
  cp shares renamed
  cp shares overwritten
  fgraph record --format folded sh -c \
    './renamed 0.2; ./overwritten 0.2; cp tangle new; mv new renamed; cat tangle >overwritten' >stacks
  grep -q '^renamed;.*;large_frames' stacks
  grep -q '^overwritten;.*;large_frames' stacks
}

# Sets CONTAINED to a command that runs $1 in a container, whose box/app differs from the host's.
contain() {
  needs_root
  needs unshare
  mkdir box
  build tangle
  build shares
  cp tangle box/app
  CONTAINED=(unshare --mount --pid --fork --kill-child --mount-proc sh -c
    "mount -t tmpfs none box && cp shares box/app && exec $1")
}

@test "a process in a container is named from its own files, even once they are gone" {
  contain './box/app 1000'
  start "${CONTAINED[@]}"
  await pgrep -P "$STARTED" -x app >pid
  fgraph record -p "$(cat pid)" --duration 0.5 -o one.data
  fgraph record -a -F 999 --duration 0.5 --comm '^app$' --format folded >all
  kill -KILL "$(cat pid)"
  fgraph collapse one.data >one
  between "$(share one ';main;holder;')" 99 100
  between "$(share all ';main;holder;')" 99 100
}

@test "a container that comes and goes while recording is named too" {
  contain './box/app 0.3'
  fgraph record --format folded "${CONTAINED[@]}" >stacks
  grep -q '^app;.*;main;large_frames' stacks
}

@test "a JIT map in a container goes by the pid inside it" {
  needs node
  contain "sh -c 'mount -t tmpfs none /tmp && exec node --perf-basic-prof --no-turbo-inlining -'"
  fgraph record --format folded "${CONTAINED[@]}" <"$PROGRAMS/spin.js" >stacks
  between "$(share stacks '(JS|LazyCompile):.*mix ')" 50 100
}

@test "a sidecar in the same pid namespace needs only two capabilities" {
  needs_nobody
  needs nsenter
  contain './box/app 1000'
  start "${CONTAINED[@]}"
  await pgrep -P "$STARTED" -x app >pid
  wanted=+perfmon,+sys_ptrace
  nsenter --target "$(cat pid)" --pid unshare --mount-proc \
    setpriv --reuid 65534 --regid 65534 --clear-groups --inh-caps $wanted --ambient-caps $wanted \
    ./fgraph record -p 1 --duration 0.5 --format folded >stacks
  between "$(share stacks ';main;holder;')" 99 100
}

@test "through vfork, which keeps its caller in a register" {
  needs_root
  write spawn.c '#include <unistd.h>' 'int main(void) { if (!vfork()) { usleep(50000); _exit(0); } }'
  run_cc -O2 spawn.c -o spawn
  fgraph record --off-cpu --format folded ./spawn | has ';main;[_a-z]*vfork;'
}

@test "JIT code that is replaced while recording never has only another's name" {
  needs_permission
  needs_x86
  build jit
  fgraph record -e cpu-clock -o jit.data ./jit reuse
  fgraph collapse jit.data >stacks
  between "$(share stacks ';first [0-9]')" 25 40
  between "$(share stacks ';second or third [0-9]')" 58 75
}

@test "a child's own JIT map comes before its parent's" {
  needs_permission
  needs_x86
  build jit
  fgraph record -e cpu-clock -o jit.data ./jit fork >jit-maps
  fgraph collapse jit.data >stacks
  between "$(share stacks ';childs_own')" 40 60
  between "$(share stacks ';inherited')" 40 60
}

@test "a child that has exited is named from the map that its parent writes later" {
  needs_permission
  needs_x86
  build jit
  fgraph record -e cpu-clock -o jit.data ./jit late >jit-maps
  fgraph collapse jit.data >stacks
  between "$(share stacks ';inherited')" 80 100
}

@test "the map of an earlier process with the same pid is not used" {
  needs_permission
  needs_x86
  build jit
  for age in now '1 hour ago'; do
    write stale "echo 0 7fffffffffff mapped >/tmp/perf-\$\$.map" \
      "touch -d '$age' /tmp/perf-\$\$.map; exec ./jit plain"
    fgraph record --format folded "${LISTING_MAP[@]}" sh stale >"$age"
  done
  has ';mapped' <now
  lacks ';mapped' <'1 hour ago'
}
