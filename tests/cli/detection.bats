#!/usr/bin/env bats
# Telling formats apart: no file is taken for what it is not.

load common

@test "a known format that is not read is refused by name, with what converts it" {
  local file message
  while read -r file message; do
    refuses 1 "$message" collapse "$DATA/foreign/$file"
    gzip <"$DATA/foreign/$file" >packed
    refuses 1 "$message" heatmap packed
    echo "$file" >>tried
  done <<'EOF'
cachegrind.out callgrind profile.*speedscope
callgrind.out callgrind profile.*speedscope
cprofile.txt cProfile.*fgraph record
ghc.prof GHC.*inferno-collapse-ghcprof
gperftools.heap heap profile of gperftools.*google-pprof --collapsed
gperftools.prof CPU profile of gperftools.*google-pprof --collapsed
heaptrack.txt heaptrack.*heaptrack_print FILE -F
instruments.txt Instruments.*speedscope
jemalloc.heap jemalloc.*jeprof --collapsed
massif.out massif.*ms_print
sample.txt macOS's sample.*inferno-collapse-sample
strace.txt strace -c.*--latency syscall
v8-report.txt report of V8.*--cpu-prof
v8.heapprofile heap profile of V8.*speedscope
v8.heapsnapshot heap snapshot of V8
v8.log log of V8.*--cpu-prof
vtune.csv VTune.*inferno-collapse-vtune
xctrace.xml xctrace.*inferno-collapse-xctrace
EOF
  find "$DATA/foreign" -type f -printf '%f\n' | LC_ALL=C sort | diff - tried
}

@test "the directories of Instruments and VTune are named" {
  mkdir -p app.trace r000hs/config
  touch app.trace/form.template r000hs/config/collection.cfg
  refuses 1 'Instruments.*xctrace export' collapse app.trace
  refuses 1 'VTune.*vtune -R top-down' collapse r000hs
}

@test "tables and source code are not stacks" {
  write counts '    26 /usr/include/a.h' '   210 /usr/include/b.h' '  1236 total'
  write disks 'Filesystem     1K-blocks     Used Available Use% Mounted on' \
    '/dev/vda         264212084 23995796  76341392  24% /' \
    'tmpfs           12340592        0  12340592   0% /dev/shm'
  write python 'class Reader:' '    def read(self): ...' '    def close(self): ...' '    def seek(self): ...'
  write constants 'const (' '	SYS_OPEN = 14' '	SYS_READ = 15' '	SYS_EXEC = 7' '	SYS_DUP = 5' '	SYS_PIPE = 21' ')'
  write table 'work    Main   70.0   90.0' 'main    Main   30.0   10.0'
  write counters '   CPU0  CPU1' '  HI:     0     0' 'TIMER:  1234  5678' '  RCU:    90    12' 'SCHED:    4     7'
  write summary 'Chunks: 1' 'Type      Count  Size' 'Sample      926  18520' 'Park        761  10462' 'Flag 1 2'
  { repeated 10 'unpacking the archive' && printf '\033[1;32mOK\033[0m step 7\n'; } >colours
  for file in counts disks python constants table counters summary colours; do
    refuses 1 'no stacks in a format that fgraph knows' collapse $file
  done
}

@test "stacks are found within a log, whose sentences that end in a number are not stacks" {
  { repeated 10 'INFO the server is starting' && echo 'INFO listening on port 8080'; } >log
  write stacks 'idle 2' 'main;work 7'
  cat log stacks log | fgraph collapse 2>said | is 'idle 2' 'main;work 7'
  has 'skipped 22 lines' <said
  cat log stacks | fgraph collapse --input-format folded 2>said | has '^INFO listening on port 8080$'
}

@test "a stack of one frame with blanks is kept within a log, with a warning unless it has callees" {
  write in 'log one' 'log two' '<module> (a.py:9) 900' 'Web Content 12' 'Web Content;paint 3'
  fgraph collapse in 2>said | is '<module> (a.py:9) 900' 'Web Content 12' 'Web Content;paint 3'
  has '1 stack of one frame, such as "<module> \(a.py:9\)", may be from the log' <said
  sed 1,2d in | fgraph collapse 2>&1 >/dev/null | is_empty
}

@test "odd names and a log of JSON do not hide folded stacks" {
  write in '{"level": "info"}' 'log two' 'main;Box<dyn Future<Output = ()>>::poll 3'
  fgraph collapse --quiet in | is 'main;Box<dyn Future<Output = ()>>::poll 3'
  write in '200 7' '404 4' 'main 3'
  fgraph collapse in | diff - in
  write in '<html>;a 4' 'main;operator = 4'
  fgraph collapse in | diff - in
}

@test "perf script's lines of one frame are found among their source lines" {
  for _ in 1 2 3; do
    printf '%s\n' '    250000            401136 spin' '  app.c:7'
  done >in
  fgraph collapse --quiet in | is 'spin 750000'
  sed 's/^ *250000//' in | fgraph collapse --quiet | is 'spin 3'
}

@test "the first stack can come after 100,000 lines of log" {
  { repeated 100000 'INFO the server is starting' && echo 'main;work 7'; } >in
  fgraph collapse in 2>said | is 'main;work 7'
  has 'skipped 100,000 lines' <said
  { repeated 100000 'INFO the server is starting' && cat "$DATA/real/perf-node-jit.txt"; } >in
  fgraph collapse in 2>said | diff - <(fgraph collapse --quiet "$DATA/real/perf-node-jit.txt")
  { repeated 500000 'INFO the server is starting' && echo 'main;work 7'; } >in
  refuses 1 'limit is 100,000 lines' collapse in
}

@test "a heading's unit is read in any letter case" {
  local heading wanted
  while IFS='|' read -r heading wanted; do
    write in "Time,$heading" 0.1,2 0.4,2
    fgraph heatmap in | xpath '//text/text()' | has "max $wanted\$"
  done <<'EOF'
Latency Ms|2.00 ms
LATENCY_US|2.00 µs
latencyNs|2 ns
LATENCYMs|2.00 ms
LATENCYus|2.00 µs
Latency (MS)|2.00 ms
Duration [Seconds]|2.00 s
latencyMillis|2.00 ms
Items|2
STATUS|2
Latency Min|2
Size (M)|2
CPUs|2
IOs|2
MB/s|2
RTTms|2.00 ms
latency/ms|2.00 ms
EOF
}
