#!/usr/bin/env bats
# fgraph record: what it records, how it ends, and what it saves.

load common
load recording

@test "a command is drawn with its counts, and its own output stays out of the graph" {
  needs_permission
  build shares
  fgraph record -- sh -c 'echo from the command; ./shares 0.3' >cpu.svg 2>said
  xmllint --noout cpu.svg
  grep -q '^from the command$' said
  grep -q 'CPU time' cpu.svg
  grep -q 'context switches' cpu.svg
  grep -q 'page faults' cpu.svg
  fgraph collapse cpu.svg | has ';main;large_frames;'
}

@test "a command of several lines is named on one" {
  needs_permission
  build shares
  fgraph record -o cpu.svg -- sh -c $'true\n\t./shares  0.1\n'
  fgraph top cpu.svg | has ' · sh -c true ./shares 0.1$'
}

@test "with -o the command keeps standard output" {
  needs_permission
  build shares
  fgraph record -o cpu.svg sh -c 'echo mine; ./shares 0.1' | is mine
}

@test "it exits as the command did, after drawing" {
  needs_permission
  build shares
  run -7 fgraph record -o failed.svg sh -c './shares 0.1; exit 7'
  run -139 "$FGRAPH" record -o crashed.svg sh -c 'ulimit -c 0; ./shares 0.1; kill -SEGV $$'
  fgraph collapse failed.svg | has large_frames
  fgraph collapse crashed.svg | has large_frames
}

@test "SIGINT and SIGTERM end the command and still give the graph" {
  needs_permission
  build shares
  for signal in INT TERM; do
    rm -f begun
    start "$FGRAPH" record -o $signal.svg sh -c './shares 0.1; touch begun; exec sleep 100'
    await test -e begun
    kill -$signal "$STARTED"
    ended=0
    wait "$STARTED" || ended=$?
    ((ended == 143))
    fgraph collapse $signal.svg | has large_frames
  done
}

@test "--duration ends a command, which is no failure" {
  needs_permission
  build shares
  fgraph record --duration 0.5 --format folded ./shares 1000 >stacks
  has holder <stacks
}

@test "-p takes every thread of a process, and -t only one" {
  needs_permission
  build threads
  start ./threads 3 1000
  await has_threads "$STARTED" 1 Z # the main thread exits once it has started the others
  fgraph record -p "$STARTED" --group-by tid --format folded -- sleep 1 >all
  cut -d';' -f1 all | sort -u | wc -l | is 3
  between "$(share all ';worker')" 99 100
  tid=$(cut -d';' -f1 all | sed -n '$s|.*/||p')
  fgraph record -t "$tid" --duration 1 --group-by tid --format folded | cut -d';' -f1 | sort -u |
    is "threads-$STARTED/$tid"
}

@test "-p ends when the process does" {
  needs_permission
  build threads
  mkfifo go
  start sh -c ': >ready; read -r line <go; exec ./threads 2 0.3'
  await test -e ready
  timeout 60 "$FGRAPH" record -p "$STARTED" --format folded sh -c 'echo >go; exec sleep 1000' >stacks
  has ';worker' <stacks
}

@test "-a and -C see other processes, and say how idle the CPUs were" {
  needs_root
  build shares
  start taskset -c 0 ./shares 1000
  fgraph record -ag -- sleep 1 >all.svg
  grep -q '% of [0-9]* CPU' all.svg
  fgraph collapse all.svg >all
  grep -q '^shares;.*;main;holder' all
  fgraph record -C 0 --duration 1 --group-by cpu --format folded >one
  cut -d';' -f1 one | sort -u | is cpu-0
  grep -q ';main;holder' one
}

@test "the idle loop is left out unless asked for" {
  needs_root
  fgraph record -a -e cpu-clock -F 999 --idle --samples --format folded -- \
    sh -c 'cat /proc/stat >before; sleep 1; cat /proc/stat >after' >with
  hundredths=$(awk '$1 == "cpu0" { idle = $5 - idle } END { print idle }' before after)
  ((hundredths >= 50)) || skip "needs an idle CPU"
  (($(weight '^swapper;' <with) > 100))
  build shares
  fgraph record -a -F 999 --samples --format folded -- sh -c './shares 0.05; sleep 1' >without
  has '^shares;' <without
  awk '/^swapper;/ && !/sysvec|interrupt|irq/' without | is_empty
}

@test "-G takes the processes of a cgroup alone" {
  needs_root
  hierarchy=$(awk '$3 == "cgroup" && /perf_event/ { old = $2 } $3 == "cgroup2" { new = $2 }
                   END { print old ? old : new }' /proc/mounts)
  [[ $hierarchy ]] && mkdir "$hierarchy/fgraph-test-$$" || skip "needs a cgroup of its own"
  build shares
  cp shares outside
  start ./outside 1000
  fgraph record -G "fgraph-test-$$" --format folded -- \
    sh -c "echo \$\$ >$hierarchy/fgraph-test-$$/cgroup.procs; ./shares 0.3" >stacks || failed=$?
  rmdir "$hierarchy/fgraph-test-$$"
  [[ ! ${failed:-} ]]
  between "$(share stacks '^shares;.*;main;')" 90 100
  weight '^outside' <stacks | is 0
}

# Fails unless a flag gives samples of PERIOD nanoseconds, and about as many as fit in a second. The
# range is wide because cpu-clock counts time that a hypervisor steals, and the program's clock does not.
samples_every() {
  local period=$1 samples
  fgraph record -e cpu-clock "${@:2}" -o rate.data ./shares 1
  samples=$(fgraph collapse --samples rate.data | weight)
  fgraph collapse rate.data | weight | is $((samples * period))
  between $((samples * period)) 0.7e9 1.9e9
}

@test "-F and -c set the rate" {
  needs_permission
  build shares
  samples_every 5000000 -F 200
  samples_every 2000000 -c 2000000
}

@test ":u and :k separate user time from kernel time" {
  needs_root
  work=(dd if=/dev/zero of=/dev/null bs=1 count=500000 status=none)
  fgraph record -e cpu-clock:u --kernel --format folded "${work[@]}" >user
  lacks '_\[k\]' <user
  fgraph record -e cpu-clock:k --kernel --format folded "${work[@]}" >kernel
  share kernel '_\[k\] [0-9]+$' | is 100
  grep -q ';read.*;ksys_read' kernel
}

@test "a tracepoint is counted, or weighed by a field" {
  needs_root
  work=(dd if=/dev/zero of=/dev/null bs=300 count=70 status=none)
  fgraph record -e syscalls:sys_enter_write --format folded "${work[@]}" | weight | is 70
  fgraph record -e syscalls:sys_enter_write --weight count --format folded "${work[@]}" | weight | is 21000
}

@test "no sample is lost among 1,000 threads, even ones of high priority" {
  needs_root
  chrt --fifo 1 true || skip "needs real-time priority"
  build threads
  for niceness in 0 -15; do
    fgraph record --format folded -e cpu-clock -o stacks nice -n $niceness \
      bash -c 'LC_ALL=C TIMEFORMAT="%U %S"; { time ./threads 1000 4 0.5; } 2>used' 2>said
    sed -n /lost/p said | is_empty
    between "$(awk -v drawn="$(weight ';worker' <stacks)" '{ print drawn / 1e9 / ($1 + $2) }' used)" 0.8 1.2
  done
}

@test "the command keeps the priority that it was started with" {
  needs_root
  build shares
  priority='cut -d " " -f 19,40,41 /proc/self/stat' # niceness, real-time priority and policy
  fgraph record -o cpu.svg sh -c "./shares 0.1; $priority" | is "$(sh -c "$priority")"
}

@test "lost samples are counted" {
  needs_root
  count=100000
  fgraph record -m 1 --call-graph fp -e syscalls:sys_enter_write --format folded \
    sh -c "kill -STOP \$PPID; dd if=/dev/zero of=/dev/null bs=1 count=$count status=none; kill -CONT \$PPID" \
    >stacks 2>said
  lost=$(sed -n 's/.*the kernel lost \([0-9,]*\) record.*/\1/p' said | tr -d ,)
  ((lost > 0))
  between $((lost + $(weight <stacks))) $count $((count + 50))
}

@test "a saved recording draws whole without its program, and holds no stack memory" {
  needs_permission
  build shares
  SECRET=hunter2-on-the-stack fgraph record -e cpu-clock --no-compression -o saved.data ./shares 0.5
  rm shares
  lacks hunter2 <saved.data
  fgraph collapse saved.data >stacks
  between "$(share stacks ';main;holder;inlined;burn')" 15 25
}

@test "perf reads a saved recording, compressed or not, from a file or a pipe" {
  needs_perf
  build shares
  fgraph record -o packed.data ./shares 0.3
  fgraph record --no-compression --format perf ./shares 0.3 | cat >plain.data
  for file in packed.data plain.data; do
    perf report -i $file --stdio | has large_frames
    perf script -i $file | fgraph collapse >theirs
    fgraph collapse --no-inline $file >ours
    weight <theirs | is "$(weight <ours)"
    weight ';main;large_frames' <theirs | is "$(weight ';main;large_frames' <ours)"
  done
}

@test "a saved recording is a twentieth of perf's, at most" {
  needs_perf
  build shares
  fgraph record -F 999 -o ours.data ./shares 0.5
  perf_record -F 999 --call-graph dwarf -o theirs.data ./shares 0.5
  (($(stat -c %s ours.data) * 20 < $(stat -c %s theirs.data)))
}

@test "a saved recording keeps each of several events, with its names" {
  needs_permission
  build blocks
  build shares
  fgraph record -e cpu-clock,page-faults --call-graph dwarf,2048 -o both.data sh -c './shares 0.1; ./blocks'
  rm blocks shares
  fgraph top both.data | has cpu-clock
  fgraph collapse -e page-faults both.data | has_faults_of_blocks
}

@test "the recording of each format version still opens" {
  for file in "$DATA"/versions/*.data; do
    fgraph collapse "$file" | diff - "${file%.data}.folded"
  done
}

@test "a full disk is an error, and leaves no file" {
  needs_permission
  build shares
  run -1 bash -c "ulimit -f 1; exec '$FGRAPH' record -o full.data ./shares 0.3"
  [[ $output == *'File too large'* ]]
  find . -name 'full.data*' | is_empty
}

@test "a recording is saved though its first event never fired, and only for its owner" {
  needs_permission
  build shares
  fgraph record -e alignment-faults,cpu-clock -o late.data ./shares 0.1
  fgraph collapse late.data | has holder
  stat -c %a late.data | is 600
}

@test "a clock is not asked to fire faster than it can" {
  needs_permission
  build shares
  fgraph record -e cpu-clock -c 1 --call-graph fp --format folded ./shares 0.02 >stacks 2>said
  has 'every 10 microseconds' <said
  has '^shares;' <stacks
  awk '$NF % 10000' stacks | is_empty
}

@test "a command that is slow to stop is signalled once, and waited for" {
  needs_permission
  build shares
  write slow "trap 'echo told >>log' TERM" './shares 0.1' 'touch begun' 'for i in 1 2 3 4 5; do sleep 1; done' 'echo done >>log'
  start "$FGRAPH" record -o slow.svg sh slow
  await test -e begun
  kill -USR1 "$STARTED"
  wait "$STARTED"
  is told 'done' <log
  [[ -s slow.svg ]]
}

@test "children that outlive the command are mentioned" {
  needs_permission
  build shares
  fgraph record -o left.svg sh -c './shares 0.1; sleep 100 >/dev/null 2>&1 3>&- & echo $! >pid' 2>said
  kill "$(cat pid)"
  has 'run on; record those with -p' <said
  fgraph record -o none.svg sh -c './shares 0.1; echo over' 2>&1 | lacks 'run on'
}
