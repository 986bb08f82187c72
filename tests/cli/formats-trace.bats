# Trace-event JSON: V8's profile chunks, and events with durations.

load common

CHROME=$DATA/formats/chrome-trace.json.gz

# Prints a trace of events that are given as 'PHASE NAME START [DURATION [TID]]', in microseconds.
trace() {
  printf '%s\n' "$@" | jq -Rn '[inputs / " " | {ph: .[0], name: .[1], ts: (.[2] | tonumber), pid: 1,
    tid: (.[4] // 1 | tonumber)} + if .[3] then {dur: (.[3] | tonumber)} else {} end]'
}

# Prints the folded stacks in microseconds, and then any messages.
folded() {
  fgraph collapse "$@" 2>messages | awk '{ $NF /= 1000; print }'
  sed -E 's/^fgraph: (in: )?//' messages
}

# Changes the events of Chrome's trace with a filter of jq.
edit_chrome() {
  zcat "$CHROME" | jq ".traceEvents |= ($1)"
}

@test "durations nest into stacks with self times, in any order" {
  trace 'X c 3 2' 'E a 10' 'X b 2 4' 'B a 0' 'X b 7 1' 'X d 20 5' | folded | is 'a 5' 'a;b 3' 'a;b;c 2' 'd 5'
  trace 'B a -5' 'B b -5' 'E b 0' 'B c 0' 'E c 1.5' 'E a 1.5' | folded | is 'a;b 5' 'a;c 1.5'
}

@test "of two events with the same times, the writer's order tells the outer one" {
  trace 'X a 0 9' 'X b 1 2' 'X c 1 2' | folded | is 'a 7' 'a;b;c 2'
  trace 'X c 1 2' 'X b 1 2' 'X a 0 9' | folded | is 'a 7' 'a;b;c 2'
}

@test "overlapping, unfinished and unopened events are counted" {
  trace 'X a 0 100' 'X b 50 60' 'X c 200 100' 'X d 290 100' | folded | is 'a 50' 'a;b 50' 'c 90' 'd 100' \
    '2 events overlapped another without nesting in it, so one of the two is cut short'
  trace 'E z 0' 'B a 1' 'X b 2' 'X c 3 4' | folded | is 'a 1' 'a;b 1' 'a;b;c 4' \
    "2 events did not finish in the trace, and are drawn up to the thread's last event" \
    '1 event began before the trace, and is left out'
  trace 'X a 0 5' 'b r 1' 'e r 9' | folded | is 'a 5' \
    "left out 1 asynchronous event: such events belong to no thread's stack"
}

@test "rounding is no overlap" {
  trace 'X a 0 11' 'X b 10 20' 'X c 20 11' | folded | is 'a 10' 'b 10' 'b;c 10'
}

@test "the array may be bare, unclosed or gzipped, but not cut within an event" {
  event='{"ph": "X", "name": "a", "ts": 0, "dur": 2}'
  for text in "[$event]" "[$event" "[$event, " "{\"x\": 1, \"traceEvents\": [$event]}"; do
    echo "$text" | gzip | folded | is 'a 2'
  done
  echo "[$event, {\"ph\": " >in
  refuses 1 'it is cut short' collapse in
  echo "{\"traceEvents\": [$event" >in
  refuses 1 'it is cut short' collapse in
}

@test "threads are named, grouped and chosen" {
  trace 'X a 0 5 1' 'X a 1 2 2' 'X b 1 3 3' | jq '. + [
    {ph: "M", name: "process_name", pid: 1, args: {name: "app"}},
    {ph: "M", name: "thread_name", pid: 1, tid: (2, 3), args: {name: "pool"}}]' >in
  folded in | is 'app;a 5' 'pool;a 2' 'pool;b 3'
  folded --tid in | is 'app-1/1;a 5' 'pool-1/2;a 2' 'pool-1/3;b 3'
  folded --group-by none --comm pool in | is 'a 2' 'b 3'
  refuses 1 'does not say which CPU' collapse --group-by cpu in
}

@test "--time cuts durations, also by the time of day" {
  trace 'X a 0 3000000' 'X b 1000000 1000000' | jq '{traceEvents: ., beginningOfTime: 1767268800000000}' >in
  folded --time 0.5,1.25 in | is 'a 500000' 'a;b 250000'
  folded --time 12:00:01.5,12:00:02.25 in | is 'a 250000' 'a;b 500000'
}

@test "other events may use the arguments of a chunk in any way" {
  trace 'X a 0 5' | jq '.[0].args.data = {startTime: "soon", timeDeltas: [{}]}' | folded | is 'a 5'
}

@test "what is no profile is refused" {
  trace 'C memory 1' >in
  refuses 1 'neither a whole CPU profile nor events that last' collapse in
  echo '{"traceEvents": [], "samples": [{"sf": 1}], "stackFrames": {}}' >in
  refuses 1 'as Hermes writes' collapse in
  echo '[{"ph": "B", "name": "a"}]' >in
  refuses 1 'phase B has no "ts"' collapse in
  echo '[{"ph": "B", "ts": 1e300}]' >in
  refuses 1 '"1e300" where a time belongs' collapse in
}

@test "the depth of a stack is limited" {
  { echo '[' && repeated 1000001 '{"ph":"B","ts":0},' && echo '{"ph":"E","ts":1}'; } >in
  refuses 1 'deeper than the limit' collapse in
}

@test "Chrome: the samples are the default, each on the thread that was sampled" {
  fgraph collapse --samples "$CHROME" >out 2>messages
  weight '^CrRendererMain;' <out | is 166
  weight '^DedicatedWorker_thread;' <out | is 500
  has 'kept samples and left out durations; choose with --event' <messages
  has "samples end [0-9]+ ms before its other events" <messages
  fgraph collapse -q "$CHROME" | weight ';inWorker;spin [0-9]+$' | is 144902000
  fgraph collapse -q --event durations "$CHROME" | has '^CrRendererMain;RunTask;FunctionCall '
  refuses 1 "no event 'cycles', only samples and durations" collapse --event cycles "$CHROME"
}

@test "Chrome: a sample has its line" {
  fgraph collapse -q --srcline "$CHROME" | has ';inWorker;spin:app.js:4 '
  fgraph annotate -q spin "$CHROME" | has '6.71% +4'
}

@test "Chrome: chunks may come in any order, and processes may use the same ids" {
  fgraph collapse -q "$CHROME" >want
  edit_chrome reverse | fgraph collapse -q | diff want -
  edit_chrome '. + map(.pid = 7)' | fgraph collapse -q --samples --pid >out
  weight '-7;' <out | is 666
  weight <out | is 1332
}

@test "Chrome: lost chunks are counted" {
  edit_chrome 'map(select(.name != "Profile" or .id != "0x1"))' | folded |
    has 'left out 166 samples: the trace lacks the start of their profile'
  edit_chrome 'map(del(select(.id == "0x2").args.data.cpuProfile.nodes))' | folded --samples >out
  has '^DedicatedWorker_thread;\[unknown\] 0.5$' <out
  has 'the stacks of 500 samples are in a chunk that the trace lacks' <out
}

@test "clang: the total is the compiler's time, without the rows that repeat it" {
  needs clang
  echo 'int twice(int x) { return 2 * x; }' >a.c
  clang -O1 -ftime-trace -ftime-trace-granularity=0 -c a.c
  fgraph collapse a.json >out
  weight ';ExecuteCompiler' <out | is "$(jq '.traceEvents[] | select(.name == "ExecuteCompiler").dur * 1000' a.json)"
  has ';OptFunction \(twice\)' <out
  lacks 'Total ' <out
}

@test "node: B and E events" {
  needs node
  node --trace-event-categories node.fs.sync -e 'require("fs").mkdirSync("made")'
  fgraph collapse node_trace.1.log | weight ';fs.sync.mkdir ' |
    is "$(jq '[.traceEvents[] | select(.name == "fs.sync.mkdir").ts] | (.[1] - .[0]) * 1000' node_trace.1.log)"
}

@test "tsc: an event is named with its file" {
  needs node "$ROOT/tests/node_modules/.bin/tsc"
  echo 'export const one = 1;' >a.ts
  "$ROOT/tests/node_modules/.bin/tsc" --lib es5 --noEmit --skipLibCheck --generateTrace . a.ts
  fgraph collapse trace.json | has '^Main;createProgram;(.*;)?createSourceFile \(a.ts\) '
}
