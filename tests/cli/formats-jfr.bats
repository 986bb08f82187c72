#!/usr/bin/env bats
# Java Flight Recorder files. The recordings in tests/data are of Flight.java, with flight.jfc for the
# JDKs. What is expected of them is what the JDK's own parser reads.
# shellcheck disable=SC2016 # Java's names have dollar signs

load common

FORMATS=$DATA/formats
ASYNC=$FORMATS/async-profiler.jfr.gz
REPEATED='Thread.run;Flight.lambda$repeated$0'

# Writes the chunks of forge_jfr.py's cases to forged.jfr.
forge() {
  needs /usr/bin/python3
  /usr/bin/python3 "$PROGRAMS/forge_jfr.py" "$@" >forged.jfr
}

total() {
  fgraph collapse --quiet "$@" | weight
}

# Records with the JDK on PATH, once for all tests.
record_flight() {
  needs java javac jfr jq
  FLIGHT=$BATS_FILE_TMPDIR/flight.jfr
  [[ ! -s $FLIGHT ]] || return 0
  javac -d . "$PROGRAMS/Flight.java"
  java -XX:-UsePerfData "-XX:StartFlightRecording=filename=$FLIGHT,settings=$PROGRAMS/flight.jfc" com.acme.Flight 1000
}

@test "jfr: the counts are those of jfr summary" {
  record_flight
  jfr summary "$FLIGHT" >counts
  summed() { awk -v types="^jdk.($1)\$" '$1 ~ types { sum += $2 } END { print sum }' counts; }
  total "$FLIGHT" | is "$(summed ExecutionSample)"
  total --samples --event alloc "$FLIGHT" | is "$(summed 'ObjectAllocation(InNew|Outside)TLAB')"
  total --samples --event lock "$FLIGHT" | is "$(summed JavaMonitorEnter)"
  total --samples --event park "$FLIGHT" | is "$(summed ThreadPark)"
  total --samples --event sleep "$FLIGHT" | is "$(summed ThreadSleep)"
}

@test "jfr: the stacks, lines and threads are those of jfr print" {
  record_flight
  for event in ExecutionSample JavaMonitorEnter; do
    # Generated classes have numbers that fgraph drops, and no lines.
    jfr print --json --stack-depth 64 --events $event "$FLIGHT" | jq -r '
      def frame: (.method.type.name | gsub("/"; ".")) as $class |
        if $class | test("\\$\\$Lambda|LambdaForm\\$|invoke.*\\$Holder$") then empty
        else "\($class).\(.method.name)" + if .lineNumber > 0 then ":\(.lineNumber)" else "" end end;
      .recording.events[].values |
        [(.sampledThread // .eventThread | if .virtual then "[virtual]" else .javaName end | gsub("[^!-~]"; "")),
         (select(.stackTrace.truncated) | "[truncated]"), (.stackTrace.frames | reverse[] | frame),
         (.monitorClass.name // empty | gsub("/"; "."))] | join(";")' |
      awk '{ count[$0]++ } END { for (stack in count) print stack, count[stack] }' | LC_ALL=C sort >theirs
    fgraph collapse --quiet --samples --signatures --srcline --event $event "$FLIGHT" |
      LC_ALL=C sed -E 's/\([^)]*\)(:[^:;]*\.java)?//g; s/[^ -~]//g; :a; s/^([^;_]*)_/\1/; ta' | LC_ALL=C sort >ours
    has 'com.acme.Flight.(spin|hold):[0-9]+' <ours
    diff theirs ours
  done
}

@test "jfr: JDK 11, 21 and 25 give execution samples, and list their other events" {
  total "$FORMATS/jdk11.jfr.gz" | is 51
  total "$FORMATS/jdk21.jfr.gz" | is 47
  fgraph collapse "$FORMATS/jdk25.jfr.gz" >stacks 2>notes
  weight <stacks | is 67
  weight '^spinner_é世;Thread.run;.*;Flight.lambda.main.1;Flight.spin ' <stacks | is 27
  weight '^déep;\[truncated\];(Flight.descend;)+Flight.spin ' <stacks | is 20
  weight '^\[virtual\];' <stacks | is 18
  has 'kept cpu \(67\) and left out cpu-time \(91\), alloc \(2,158\), lock \(46\), park \(45\), sleep \(97\); ' <notes
  has '30% of the stacks lack their root' <notes
}

@test "jfr: generated classes have no numbers, and are folded away as in a recording" {
  for file in jdk11 jdk21 jdk25 async-profiler; do
    fgraph collapse --quiet --native --event lock "$FORMATS/$file.jfr.gz" |
      has ';Flight\$\$Lambda.run;Flight.lambda\$repeated\$0;Flight\$\$Lambda.run;Flight.hold;'
    fgraph collapse --quiet --native --event alloc "$FORMATS/$file.jfr.gz" | lacks '0x|[0-9]{6}\.'
  done
  fgraph collapse --quiet --event lock "$ASYNC" | is "holder;$REPEATED;Flight.hold;Flight\$Ledger 1379471808"
}

@test "jfr: allocations are bytes, counted once, with the class as the leaf" {
  total --event alloc "$FORMATS/jdk11.jfr.gz" | is $((32405312 + 26465616))
  total --event alloc "$FORMATS/jdk25.jfr.gz" | is $((24347240 + 33897968))
  total --event ObjectAllocationSample "$FORMATS/jdk25.jfr.gz" | is 65418288
  total --event alloc "$ASYNC" | is 42467247
  fgraph collapse --quiet --event alloc --signatures "$FORMATS/jdk21.jfr.gz" >stacks
  has ';com.acme.Flight.allocate\(\);long\[\] ' <stacks
  has ';com.acme.Flight.allocate\(\);java.lang.String\[\]\[\] ' <stacks
  fgraph top --quiet --event alloc "$ASYNC" >table
  has '^alloc · 40.5 MiB, 81 samples' <table
  sed -n 4p table | has ' Flight.allocate$'
}

@test "jfr: a first allocation sample that may predate the recording gets a warning" {
  forge allocations
  fgraph collapse forged.jfr 2>notes | is 'main;Main.main;Main.work;int[][] 4000'
  has '75% of the bytes are in the first sample' <notes
  fgraph collapse --time 1, forged.jfr 2>&1 | is 'main;Main.main;Main.work;int[][] 1000'
}

@test "jfr: waits are nanoseconds, and --off-cpu adds them up" {
  local file=$FORMATS/jdk11.jfr.gz
  fgraph collapse --event lock "$file" 2>notes | is "holder;$REPEATED;Flight.hold;Flight\$Ledger 1429708463"
  has 'recorded with threshold=10 ms, so it has only some of the waits' <notes
  fgraph collapse --event park "$file" 2>&1 |
    is "allocator;$REPEATED;Flight.allocate;LockSupport.parkNanos;Unsafe.park;Flight\$Ledger 1469868323"
  total --off-cpu "$file" | is $((1429708463 + 1469868323 + 3124524809))
  fgraph top --quiet --event sleep "$file" | has '^off-CPU · 3.12 s, 97 waits'
  forge locks
  total --min-wait 2s forged.jfr | is 4000000000
  total --time 1.5,5 forged.jfr | is 1500000000
}

@test "jfr: JDK 25's CPU-time samples are nanoseconds, and the lost ones are counted" {
  fgraph top --event cpu-time "$FORMATS/jdk25.jfr.gz" 2>notes | has '^cpu-time · 910 ms, 91 samples'
  has 'the JVM lost 4 samples \(4.2%\)' <notes
}

@test "jfr: async-profiler's native, kernel and truncated frames" {
  fgraph collapse --quiet --all "$ASYNC" >stacks
  weight <stacks | is 58
  has ';Flight.allocate_\[j\];InterpreterRuntime::newarray;.*;asm_exc_page_fault_\[k\];' <stacks
  has '^déep;\[truncated\];Flight.descend' <stacks
  fgraph top --quiet --sort total --limit 100 "$ASYNC" | has ' libjvm.so +InterpreterRuntime::newarray$'
}

@test "jfr: async-profiler's execution samples are named for what they sampled" {
  local file=$FORMATS/async-profiler-nobatch.jfr.gz
  fgraph top "$file" 2>notes | has '^page-faults · 48 samples'
  has 'left out wall \(292\), malloc \(12\)' <notes
  total --wall "$file" | is 292
  total --event jdk.ExecutionSample "$file" | is 340
  refuses 1 "no event 'cpu', only page-faults" collapse --event cpu "$file"
  fgraph collapse --event malloc "$file" 2>notes | weight ';malloc ' | is 329992
  has 'recorded with nativemem=102400' <notes
}

@test "jfr: a batch of wall-clock samples is spread over its time" {
  total --event wall "$ASYNC" | is 850
  forge batch
  total --time 1.5,4.5 forged.jfr | is 3
  forge huge-batch
  fgraph collapse --time 0,2 forged.jfr 2>notes | weight | is 2147483647
  has 'have the time at which their thread became idle' <notes
}

@test "jfr: threads" {
  local file=$FORMATS/jdk25.jfr.gz
  total --comm '^spinner' "$file" | is 27
  fgraph collapse --quiet --tid "$file" | has '^\[virtual\]-30625/33;'
  fgraph collapse --quiet --tid --event lock "$file" | cut -d ';' -f 1 | sort -u | grep -c '^holder-30625/' | is 2
  fgraph collapse --quiet --pid --event lock "$file" | cut -d ';' -f 1 | is holder-30625
  fgraph collapse --quiet --group-by none --event lock "$file" | has '^Thread.run;'
  forge names
  fgraph collapse forged.jfr | cut -d ';' -f 1 | is main pooled 'w🔥' ét
}

@test "jfr: lines and inlined calls" {
  forge samples
  fgraph collapse forged.jfr | is 'main;Main.main;Main.work 3'
  fgraph collapse --no-inline forged.jfr | is 'main;Main.main 1' 'main;Main.main;Main.work 2'
  fgraph collapse --srcline forged.jfr |
    is 'main;Main.main:Main.java:3;Main.work 1' 'main;Main.main:Main.java:3;Main.work:Main.java:7 2'
  mkdir -p com/acme
  cp "$PROGRAMS/Flight.java" com/acme
  fgraph annotate --quiet --source-path . Flight.allocate --event park "$FORMATS/jdk21.jfr.gz" |
    has '100.00% +30 +LockSupport.parkNanos'
}

@test "jfr: times, and the time of day in the JVM's zone" {
  forge samples
  fgraph top forged.jfr | has 'over 10.0 s · 2026-03-14 05:16:05 to 05:16:15 UTC-05:00'
  total --time 1.5,8 forged.jfr | is 2
  total --time 05:16:11,05:16:13 forged.jfr | is 1
  fgraph render forged.jfr -o saved.svg
  total --time ,1.5 saved.svg | is 1
  fgraph heatmap forged.jfr | has 'Subsecond Heat Map'
  fgraph top --quiet "$FORMATS/jdk11.jfr.gz" | has ' 15:27:38 to 15:27:40 UTC\+05:30 .* java com.acme.Flight 1500$'
}

@test "jfr: concatenated files are one profile, in any order" {
  forge locks samples earlier
  fgraph collapse forged.jfr 2>notes | is 'main;Main.main;Main.work 4'
  has 'kept cpu \(4\) and left out lock \(2\)' <notes
  total --time ,60 forged.jfr | is 1
  cat "$FORMATS"/{jdk25,async-profiler-nobatch,jdk11}.jfr.gz | total - | is $((67 + 51))
}

@test "jfr: any event with a stack trace is counted by the name of its type" {
  forge samples
  fgraph top --event app.Order forged.jfr | has '^1 app.Order'
  refuses 1 "no event 'lock', only cpu \(3\), app.Order \(1\)$" collapse --event lock forged.jfr
}

@test "jfr: a file that is cut is read up to its last flush" {
  gunzip <"$FORMATS/jdk25.jfr.gz" >whole.jfr
  head -c -100 whole.jfr >cut.jfr
  fgraph collapse cut.jfr 2>notes | weight >count
  between "$(<count)" 1 66
  has 'it is cut short, so [0-9.]+ KiB of it could not be read' <notes
  head -c 20000 whole.jfr >start.jfr
  refuses 1 'it is cut short, and no JFR chunk in it can be read' collapse start.jfr
  cat whole.jfr start.jfr | fgraph collapse - 2>notes | weight | is 67
  has 'it is cut short, so 19.5 KiB of it could not be read' <notes
}

# Overwrites bytes of forged.jfr: poke OFFSET BYTES.
poke() {
  printf %b "$2" | dd of=forged.jfr bs=1 seek="$1" conv=notrunc status=none
}

@test "jfr: an unfinished chunk is read as far as it was flushed" {
  forge samples earlier
  poke 64 '\x03'
  fgraph collapse forged.jfr 2>notes | weight | is 4
  has 'the recording was not finished, so its end is missing' <notes
  poke 24 '\0\0\0\0\0\0\0\0'
  fgraph collapse forged.jfr 2>notes | weight | is 1
  has 'the recording was not finished, so 1.47 KiB of it could not be read' <notes
}

@test "jfr: what is lost or missing is counted" {
  forge missing
  fgraph collapse forged.jfr 2>notes | is 'main 1' 'main;[truncated];[unknown Java] 1'
  has '50% of the events have no stack trace' <notes
  has 'the JVM lost 2.00 KiB of events' <notes
  has 'left out 1 event whose type is not declared' <notes
}

@test "jfr: options that cannot be honoured are refused" {
  forge samples
  refuses 1 'which CPU' collapse --group-by cpu forged.jfr
  refuses 1 'is for tracepoints' collapse --weight size forged.jfr
  refuses 1 'only waits in which a thread was blocked' collapse --state preempted forged.jfr
  refuses 1 'it has no locks, parks, waits or sleeps' collapse --off-cpu forged.jfr
  refuses 1 'cpu is not a wait' collapse --off-cpu --event cpu forged.jfr
  refuses 1 "no event 'wall'" collapse --wall forged.jfr
}

@test "jfr: damage, other versions and files over the limits are refused" {
  forge idle
  refuses 1 'no events with stack traces' collapse forged.jfr
  forge cycle
  refuses 1 'chunk at byte 0 has damaged events' collapse forged.jfr
  forge samples empty-items
  refuses 1 'chunk at byte 1502 has damaged events' collapse forged.jfr
  forge deep
  refuses 1 'deeper than the limit of 1,000,000 frames' collapse forged.jfr
  forge shared
  refuses 1 'over the limit of 32 frames for each byte' collapse forged.jfr
  total --group-by none forged.jfr | is 2000
  forge samples
  poke 11 '\x01'
  refuses 1 'over the limit of 512 MiB' collapse forged.jfr
  forge samples
  poke 56 '\0\0\0\0\0\0\0\0'
  refuses 1 'damaged header' collapse forged.jfr
  forge samples
  poke 4 '\0\0\0\x09'
  refuses 1 "version 0.9, as Oracle's JDK 7 and 8" collapse forged.jfr
  write text.folded 'FLR;main 1'
  fgraph collapse text.folded | is 'FLR;main 1'
  refuses 1 'it is not a JFR file' collapse --input-format jfr text.folded
}
