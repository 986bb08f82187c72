#!/usr/bin/env bats
# fgraph record -e uprobe:, usdt: and kprobe:, against programs with known numbers of calls.

load common
load recording

hits() {
  fgraph record --format folded -e "$@" | weight
}

callers() {
  weight ';_start;.*;main;often;' <"$1"
  weight ';_start;.*;main;seldom;' <"$1"
}

@test "a uprobe draws every call with its whole stack, and a saved recording keeps its name" {
  needs_root
  build probed
  fgraph record -e uprobe:handle_request,uprobe:./probed:often -o saved.data ./probed
  fgraph collapse --event uprobe:handle_request saved.data >stacks
  callers stacks | is 300 20
  fgraph collapse --event uprobe:./probed:often saved.data | weight | is 1
}

@test "aliases are one site, a clone is its function, and a glob takes several" {
  needs_root
  build probed
  hits 'uprobe:[hs][ae][nr][dv]*' ./probed | is 320
  hits uprobe:scale ./probed | is 20
  hits 'uprobe:[os][fe][tl]*' ./probed | is 2
}

@test "functions are found in a library, in a debug file and behind a script" {
  needs_root
  needs objcopy
  build probed
  hits uprobe:getppid ./probed | is 20
  objcopy --only-keep-debug probed probed.debug
  objcopy --strip-all --add-gnu-debuglink=probed.debug probed
  hits uprobe:seldom ./probed | is 1
  echo "#!$PWD/probed" >script
  chmod +x script
  hits uprobe:seldom ./script | is 1
}

@test "a library is found through RUNPATH, and by its short name" {
  needs_root
  mkdir lib
  compile probed -shared -fPIC -o lib/libprobed.so.1
  # shellcheck disable=SC2016 # for the loader
  run_cc -o program -Llib -l:libprobed.so.1 -Wl,-rpath,'$ORIGIN/lib'
  hits uprobe:handle_request ./program | is 320
  hits uprobe:libprobed:often ./program | is 1
}

@test "C++ names are those that are shown" {
  needs_root
  needs c++
  c++ -O2 "$PROGRAMS/probed.cpp" -o probed
  hits uprobe:shop::add ./probed | is 15
  hits 'uprobe:./probed:shop::add(int)' ./probed | is 10
  hits uprobe:_ZN4shop3addEPKc ./probed | is 5
  hits 'uprobe:shop::pair<int, long>' ./probed | is 1
}

@test "a call in stripped Go counts once, even if its stack has to grow" {
  needs_root
  needs_x86
  needs go
  go build -ldflags='-s -w' -o probed "$PROGRAMS/probed.go"
  hits 'uprobe:main.(*tree).descend' ./probed | is 2000
}

@test "a USDT probe is found by either spelling, and its semaphore is raised" {
  needs_root
  build probed
  fgraph record --format folded -e usdt:shop:order-done ./probed >stacks
  callers stacks | is 300 20
  hits usdt:order__start ./probed | is 320
  hits 'usdt:./probed:shop:order*' ./probed | is 640
}

@test "a running process is probed, even if its file is gone" {
  needs_root
  build probed
  start ./probed go
  await grep -q libc "/proc/$STARTED/maps"
  await test "/proc/$STARTED/exe" -ef probed
  rm probed
  hits uprobe:probed:handle_request -p "$STARTED" -- \
    sh -c "touch go; while grep -qs . /proc/$STARTED/maps; do sleep 0.01; done" | is 320
}

@test "a name that cannot be probed is refused with the reason" {
  needs_root
  build probed
  refuses 1 'did you mean handle_request' record -e uprobe:handle_requst ./probed
  refuses 1 'did you mean shop:order__start' record -e usdt:shop:ordr-start ./probed
  refuses 1 'exists only inlined' record -e uprobe:only_inlined ./probed
  refuses 1 'more than 1,000' record -e 'uprobe:libc:*' ./probed
  refuses 1 'is an ifunc' record -e uprobe:libc:strlen ./probed
  refuses 1 "no program or library 'absent'" record -e uprobe:absent:often ./probed
  refuses 1 'give FILE:FUNCTION' record -e uprobe:often -a true
  refuses 1 'give FILE:FUNCTION' record -e uprobe:often timeout 9 ./probed
  hits uprobe:./probed:often timeout 9 ./probed | is 1
}

@test "a kprobe draws who gets there, or is refused by a kernel without them" {
  needs_root
  needs_x86
  build probed
  if [[ -e /sys/bus/event_source/devices/kprobe ]]; then
    hits kprobe:__x64_sys_getppid ./probed | is 20
  else
    refuses 1 'this kernel has no kprobes' record -e kprobe:vfs_read ./probed
  fi
}

@test "a child keeps its probes after it has joined a thread" {
  needs_root
  build joins_thread -static || skip "needs a static libc"
  fgraph record --alloc --format folded ./joins_thread 0.2 | weight ';after;' | is 200000
  fgraph record -e uprobe:./joins_thread:malloc --format folded \
    timeout 9 sh -c './joins_thread 0.2; :' | weight ';after;' | is 100
}

@test "before Linux 6.12 it keeps them too" {
  needs_root
  build joins_thread -static || skip "needs a static libc"
  compile old_inherit -shared -fPIC -o old_inherit.so -ldl
  LD_PRELOAD=$PWD/old_inherit.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
    fgraph record -e uprobe:malloc --format folded ./joins_thread 0.5 | weight ';after;' | is 100
}
