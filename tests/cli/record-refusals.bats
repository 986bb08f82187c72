#!/usr/bin/env bats
# fgraph record: without root, and when it cannot.

load common
load recording

# Like refuses, but runs fgraph record as the user nobody.
refuses_nobody() {
  run -1 as_nobody ./fgraph record -o out.svg "${@:2}"
  [[ $output =~ $1 && ! -e out.svg ]]
}

@test "wrong usage" {
  refuses 2 'say what to record' record
  refuses 2 '-F and -c' record -F 9 -c 9 true
  refuses 2 '-p and -t exclude' record -a -p 1
  refuses 2 'not a list' record -p 1,,2
  refuses 2 'not fp, lbr, dwarf' record --call-graph dwarf,70000 true
  refuses 2 'neither pages' record -m lots true
  refuses 2 'counts every call' record --alloc -e cycles true
  refuses 2 'another CPU' record --off-cpu -C 0 true
}

@test "what does not exist is named" {
  needs_permission
  refuses 1 "no event 'cylces'" record -e cylces true
  refuses 1 'unknown modifier' record -e cpu-clock:x true
  refuses 1 'no such process as 2000000000' record -p 2000000000
  refuses 1 'no CPU 60000' record -C 60000 true
  refuses 1 'cannot open the cgroup' record -G no/such true
  refuses 1 'cannot run ./absent' record ./absent
  refuses 1 'no samples.*--off-cpu' record -c 1000000000000 true
}

@test "a missing tracepoint is named" {
  needs_root
  refuses 1 'no tracepoint sched:absent' record -e sched:absent true
}

@test "the command does not run if the output cannot be written, or the event opened" {
  refuses 1 'absent/cpu.svg: cannot write' record -o absent/cpu.svg touch ran
  refuses 1 . record -e cylces touch ran
  [[ ! -e ran ]]
}

@test "a seccomp filter is distinguished from other refusals" {
  needs_permission
  build confine
  run -1 ./confine "$FGRAPH" record -o out.svg true
  [[ $output == *seccomp*'--cap-add PERFMON'* ]]
}

@test "without root, stacks are whole, and the kernel is said to be missing" {
  needs_nobody
  build shares
  as_nobody ./fgraph record --format folded ./shares 2 >stacks 2>said
  reaches_main stacks
  grep -q 'kernel frames are missing.*sudo sysctl kernel.perf_event_paranoid=1' said
}

@test "without root, each refusal has its cause and its remedy" {
  needs_nobody
  refuses_nobody 'whole CPUs.*CAP_PERFMON.*perf_event_paranoid=0' -a true
  refuses_nobody 'the kernel.*perf_event_paranoid=1' -e cpu-clock:k true
  refuses_nobody "process $$ is another user's" -p $$ true
  refuses_nobody 'tracefs.*sudo' -e sched:sched_switch true
  refuses_nobody 'tracefs.*sudo' --alloc -p $$ true
  ulimit -l 1024
  refuses_nobody 'locked memory.*prlimit' -m 256M true
}

@test "with little locked memory it takes smaller buffers" {
  needs_nobody
  build shares
  ulimit -l 0
  as_nobody ./fgraph record --format folded ./shares 0.3 | has ';main;holder'
}

@test "the capabilities that it asks for are enough" {
  needs_nobody
  build shares
  start ./shares 1000
  wanted=+perfmon,+syslog,+sys_ptrace
  as_nobody --inh-caps $wanted --ambient-caps $wanted ./fgraph record -a -F 999 --kernel --format folded \
    dd if=/dev/zero of=/dev/null bs=1 count=1000000 status=none >stacks
  grep -q '^shares;.*;main;holder' stacks
  grep -q '^dd;.*;ksys_read_\[k\]' stacks
}

@test "what would fail after the recording fails before it" {
  needs_permission
  refuses 1 'dummy event has no samples' record -e dummy touch ran
  refuses 1 'cpu-clock twice' record -e cpu-clock,cpu-clock touch ran
  refuses 1 'no measure of time' record --wall -e page-faults touch ran
  refuses 1 'only tracepoints have fields' record --weight size touch ran
  refuses 1 'never be sampled' record -e cs:u touch ran
  [[ ! -e ran ]]
}

@test "another namespace's /proc is not trusted" {
  needs_root
  run -1 unshare --pid --fork "$FGRAPH" record -p 1 -o out.svg true
  [[ $output == *'another pid namespace'* ]]
}

@test "time in a program that the kernel will not show is counted" {
  needs_nobody
  build shares
  cp shares unreadable
  chmod 711 unreadable
  as_nobody ./fgraph record -o out.svg sh -c './shares 0.05; ./unreadable 0.5' 2>&1 |
    has '[45][0-9]{2} ms of CPU time is missing.*setuid'
}
