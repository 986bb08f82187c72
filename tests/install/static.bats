#!/usr/bin/env bats
# fgraph-static, in a root that has nothing else but a workload. It has no /dev, /etc, /sys or /tmp.

load ../cli/common
load ../cli/recording
load ../cli/terminal

STATIC=${FGRAPH_STATIC:-$ROOT/build/fgraph-static}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir root
  cp "$STATIC" root/fgraph
}

teardown() {
  [[ ! -e .tmux ]] || close_terminal
}

needs_chroot() {
  chroot / true 2>/dev/null || skip "needs permission to chroot"
}

needs_mounts() {
  needs_chroot
  unshare --mount mount -t proc proc root 2>/dev/null || skip "needs permission to mount"
}

add_workload() {
  needs_permission
  compile shares -static -o root/shares
}

in_root() {
  env -i "$(command -v chroot)" root /fgraph "$@"
}

# The mount goes with its namespace.
in_root_with_proc() {
  mkdir -p root/proc
  unshare --mount sh -c 'mount -t proc proc root/proc && exec chroot root /fgraph "$@"' - "$@"
}

@test "it is hardened, needs no library, and has left out ICU's tables" {
  needs readelf
  readelf --wide --dynamic --segments "$STATIC" >elf
  lacks 'NEEDED|INTERP' <elf
  has 'FLAGS_1.* PIE' <elf
  has GNU_RELRO <elf
  has 'GNU_STACK.* RW ' <elf
  between "$(stat -c %s "$STATIC")" 1e6 20e6
}

@test "it records and draws in an empty root, and reads its SVG back" {
  needs_mounts
  add_workload
  in_root_with_proc record -o cpu.svg -- /shares 0.2
  labels <root/cpu.svg | has '^holder$'
  in_root collapse cpu.svg >stacks
  has '^shares;_start;.*;main;holder;inlined.*;burn' <stacks
  has '^shares;_start;.*;main;through_libc;qsort.*;compare;burn' <stacks
}

@test "without /proc it records a command and says what that costs, and refuses a process" {
  needs_chroot
  add_workload
  in_root record --format folded -- /shares 0.2 2>said | has ';main;holder;'
  has '/proc is not mounted, so .*; run mount -t proc' <said
  lacks CAP_SYSLOG <said
  run -1 in_root record -p $$ --duration 0.1 -o cpu.svg
  [[ $output == *'/proc is not mounted'* ]]
}

@test "without /tmp it writes a recording to a pipe, and reads one from a pipe" {
  needs_mounts
  add_workload
  in_root_with_proc record --format perf -- /shares 0.1 | in_root collapse | has ';main;holder;'
}

@test "without terminfo or a locale it draws on an xterm" {
  needs_mounts
  needs tmux
  mkdir root/dev
  touch root/dev/tty
  write root/app.folded 'main;parse 3' 'main;print 1'
  open_terminal "unshare --mount sh -c 'mount --bind /dev/tty root/dev/tty &&
    TERM=xterm chroot root /fgraph view app.folded'"
  shows 'parse.*print'
  press q
  shows 'status 0'
}

@test "it disassembles as fgraph does" {
  needs_permission
  build shares
  "$STATIC" record -q -o shares.data ./shares 0.1
  "$STATIC" annotate burn shares.data >static
  has ' (movq|ldr) ' <static
  fgraph annotate burn shares.data | diff - static
}

@test "it refuses what would load the host's libraries" {
  DEBUGINFOD_URLS=file://$PWD FGRAPH=$STATIC \
    refuses 1 'a static build cannot load libraries' collapse --debuginfod "$ROOT/samples/fgraph.data"
  write app.folded 'main;work 3'
  "$STATIC" render app.folded | sed '1s/UTF-8/KOI8-R/I' >other.svg
  FGRAPH=$STATIC refuses 1 'Unsupported encoding.* KOI8-R' collapse other.svg
}
