# V8's profiles, pprof and speedscope. tests/peers has the tests that run the real programs.

load common

REAL=$DATA/formats

# Prints a speedscope file with the frames a, b and c, and the given profiles.
speedscope() {
  local IFS=,
  echo "{\"profiles\": [$*], \"shared\": {\"frames\": [{\"name\": \"a\"}, {\"name\": \"b\"}, {\"name\": \"c\"}]}}"
}

# Prints a profile of samples: its name, unit, samples and weights.
sampled() {
  printf '{"type": "sampled", "name": "%s", "unit": "%s", "samples": [%s], "weights": [%s]}' "$@"
}

# Prints a profile of events in milliseconds, each given as a type, a frame and a time.
evented() {
  local events
  events=$(printf '{"type": "%s", "frame": %s, "at": %s},' "$@")
  echo "{\"type\": \"evented\", \"unit\": \"milliseconds\", \"events\": [${events%,}]}"
}

@test "cpuprofile: the weights run from the first sample to the end, and the samples are counted" {
  input=$DATA/real/node.cpuprofile
  fgraph collapse "$input" | weight | is "$(jq '(.endTime - .startTime - .timeDeltas[0]) * 1000' "$input")"
  fgraph collapse --samples "$input" | weight | is "$(jq '.samples | length' "$input")"
}

@test "cpuprofile: a function's time is what speedscope makes of the same file" {
  fgraph collapse "$REAL/node.speedscope.json.gz" | weight ';fib [0-9]+$' | is 272436000
  fgraph collapse "$DATA/real/node.cpuprofile" | weight ';fib [0-9]+$' | is 272436000
}

@test "cpuprofile: samples out of order, --time and anonymous functions" {
  cat >in <<'END'
{"nodes": [{"id": 3, "callFrame": {"functionName": "", "url": "file:///a.js", "lineNumber": 6}},
           {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
           {"id": 2, "callFrame": {"functionName": "main"}, "children": [3]}],
 "startTime": 1000, "endTime": 11000, "samples": [2, 2, 3], "timeDeltas": [0, 5000, -3000]}
END
  fgraph collapse in | is 'main 7000000' 'main;(anonymous):a.js:7 3000000'
  fgraph collapse --time 1ms,4ms in | is 'main;(anonymous):a.js:7 3000000'
}

@test "cpuprofile: damage is named" {
  head -c 5000 "$DATA/real/node.cpuprofile" >in
  refuses 1 'byte 5000: its JSON is damaged' collapse in
  node='{"id": 1, "callFrame": {"functionName": "f"}'
  echo "{\"nodes\": [$node, \"children\": [1]}]}" >in
  refuses 1 'its own ancestor' collapse in
  echo "{\"nodes\": [$node}], \"samples\": [2], \"timeDeltas\": [1]}" >in
  refuses 1 'node 2, which is missing' collapse in
  echo '{"events": []}' >in
  refuses 1 'JSON, but no profile' collapse in
}

# The numbers are those of go tool pprof -top.
@test "pprof: Go's CPU profile, with its inlined calls, samples and lines" {
  input=$REAL/go-cpu.pb.gz
  fgraph collapse "$input" | weight | is 890000000
  fgraph collapse "$input" | weight ';main.checksum;main.mix [0-9]' | is 410000000
  fgraph collapse --no-inline "$input" | weight ';main.checksum [0-9]' | is 480000000
  fgraph collapse --samples "$input" | weight | is 89
  fgraph collapse --srcline "$input" >lines
  grep -qF ';main.(*Cache[go.shape.int,go.shape.string]).Put:shop.go:14;' lines
  gunzip <"$input" | fgraph collapse | weight | is 890000000
}

@test "pprof: --event picks the sample type" {
  input=$REAL/go-heap.pb.gz
  fgraph collapse "$input" 2>err | is 'runtime.main;main.main;main.keep 23041236'
  grep -q 'kept inuse_space and left out alloc_objects, alloc_space, inuse_objects' err
  fgraph collapse --event inuse_objects "$input" | is 'runtime.main;main.main;main.keep 21'
  fgraph collapse --event alloc_objects "$input" | weight | is 4217
  refuses 1 "no event 'cpu', only alloc_objects" collapse --event cpu "$input"
}

@test "pprof: a block profile is waiting time" {
  fgraph collapse --off-cpu "$REAL/go-block.pb.gz" | weight WaitGroup | is 50157684
  refuses 1 'no waits' collapse --off-cpu "$REAL/go-cpu.pb.gz"
}

@test "pprof: damage is named" {
  head -c 600 "$REAL/go-cpu.pb.gz" >in
  refuses 1 'gzip data is cut short' collapse in
  gunzip <"$REAL/go-cpu.pb.gz" >whole
  head -c 600 whole >in
  refuses 1 'damaged pprof profile' collapse in
  cat "$REAL/go-cpu.pb.gz" "$REAL/go-cpu.pb.gz" >in
  refuses 1 'several pprof profiles joined' collapse in
}

@test "speedscope: samples in any unit of time become nanoseconds" {
  speedscope "$(sampled main seconds '[0, 1], [0], [0, 1], []' '0.25, 1e-3, 2, 1')" | fgraph collapse |
    is '[unknown] 1000000000' 'a 1000000' 'a;b 2250000000'
}

@test "speedscope: several profiles are threads, and --event picks one" {
  speedscope "$(sampled one none '[0]' 1.5)" "$(sampled two none '[0, 2]' 2)" >in
  fgraph collapse in | is 'one;a 1.5' 'two;a;c 2'
  fgraph collapse --event two in | is 'a;c 2'
  speedscope "$(sampled one bytes '[0]' 1)" "$(sampled two seconds '[0]' 2)" >in
  refuses 1 "'one' and 'two' have different units" collapse in
}

@test "speedscope: events keep their times" {
  speedscope "$(evented O 0 10 O 1 11 C 1 14.5 C 0 20)" >in
  fgraph collapse in | is 'a 6500000' 'a;b 3500000'
  fgraph collapse --time 2ms,5ms in | is 'a 500000' 'a;b 2500000'
}

@test "speedscope: damage is named" {
  speedscope "$(evented O 0 1 C 1 2)" >in
  refuses 1 'frame 1 is closed, but is not the last one open' collapse in
  speedscope "$(evented O 0 2 C 0 1)" >in
  refuses 1 'earlier than the one before' collapse in
  speedscope "$(sampled main none '[3]' 1)" >in
  refuses 1 'uses frame 3, but has only 3' collapse in
  speedscope "$(sampled main none '[0], [1]' 1)" >in
  refuses 1 '2 samples but 1 weights' collapse in
}

@test "both outputs read back to the same stacks and kinds" {
  for input in "$DATA"/text/*.in "$DATA"/real/*.{txt,cpuprofile} "$REAL"/go-*; do
    fgraph collapse -q --all "$input" >want
    [[ -s want ]]
    for format in pprof speedscope; do
      echo "$input $format"
      # Its counts are more than pprof holds.
      [[ $input$format == *huge*pprof ]] && continue
      fgraph collapse -q --format "$format" "$input" | fgraph collapse -q --all | diff want -
    done
  done
}

@test "pprof output keeps the unit, the sample counts, the modules and the warnings" {
  for input in "$DATA"/real/{perf-dwarf-inline-cpp.txt,node.cpuprofile,bpftrace-offcpu.txt} "$REAL"/go-*; do
    fgraph collapse -q "$input" -o out.pb.gz
    fgraph top -q --format json "$input" >want
    [[ -s want ]]
    fgraph top -q --format json out.pb.gz | diff want -
  done
}

# Prints the sample types of the pprof that fgraph writes with the given arguments.
types_of() {
  fgraph render -q "$@" -o out.pb.gz
  { fgraph collapse --event '?' out.pb.gz 2>&1 || true; } | sed 's/.* only //'
}

@test "pprof output calls only CPU time 'cpu' or 'samples', and has no '-' in a type" {
  switches=$DATA/real/perf-switch-events.txt
  types_of "$REAL/go-cpu.pb.gz" | is 'samples, cpu'
  types_of --samples "$REAL/go-cpu.pb.gz" | is samples
  types_of --off-cpu "$switches" | is 'waits, off_CPU'
  types_of --off-cpu --samples "$switches" | is waits
  types_of "$REAL/go-heap.pb.gz" | is inuse_space
  types_of "$DATA/real/node.cpuprofile" | is 'time_samples, time'
  for case in 'cpu-clock samples, cpu' 'latency calls, latency' 'alloc alloc_objects, alloc_space' \
    'wall-clock wall_samples, wall' 'cpu-migrations CPU_migrations_samples, CPU_migrations' 'io:done io_done_samples, io_done'; do
    sample "app 7 1.000000: 5 ${case%% *}:" f >in
    types_of in | is "${case#* }"
    fgraph collapse --samples out.pb.gz | is 'app;f 1'
  done
  write in 'a 5'
  types_of in | is samples
  types_of "$DATA/real/jstack.txt" | is threads_samples
  types_of --countname 'off-cpu us' in | is off_CPU_us
  fgraph collapse out.pb.gz | is 'a 5'
}

# Never regenerate the file of 0.1.0.
@test "pprof: waits read back under each of their names, from version 0.1.0 too" {
  switches=$DATA/real/perf-switch-events.txt
  fgraph collapse --off-cpu "$switches" -o new.pb.gz
  for input in new.pb.gz "$REAL/fgraph-0.1.0-waits.pb.gz"; do
    for options in '' --off-cpu '--event off-cpu'; do
      read -ra options <<<"$options"
      fgraph collapse "${options[@]}" "$input" | weight '^producer' | is "$(fgraph collapse --off-cpu "$switches" | weight '^producer')"
    done
    fgraph collapse --event samples "$input" | diff - <(fgraph collapse --samples "$input")
  done
}

@test "pprof output has the same bytes on any day" {
  cp "$DATA/real/perf-node-jit.txt" in
  fgraph collapse in -o first.pb.gz
  touch -d 2020-01-01 in
  fgraph collapse --format pprof in | cmp first.pb.gz -
}

@test "speedscope output has the unit and the total" {
  fgraph collapse "$REAL/go-cpu.pb.gz" -o out.speedscope.json
  jq -r '.profiles[] | .unit, .endValue, (.weights | add)' out.speedscope.json |
    is nanoseconds 890000000 890000000
}

@test "what the outputs cannot hold is refused" {
  echo 'a 1 2' >in
  refuses 1 'no room for two sides' collapse --format speedscope in
  echo 'a 9223372036854775808' >in
  refuses 1 '63 bits' collapse --format pprof in
}

@test "every command reads every format" {
  for input in "$REAL"/{go-cpu.pb.gz,node.*,jstack.txt,gdb.txt,bcc-offcputime.txt} \
    "$DATA"/real/{node.cpuprofile,bpftrace-offcpu.txt}; do
    echo "$input"
    fgraph collapse -q "$input" >want
    [[ -s want ]]
    fgraph render -q "$input" | fgraph collapse -q | diff want -
    fgraph top -q "$input" | has Self
    fgraph diff -q --format folded "$input" "$input" | awk '$NF != $(NF - 1) { differs = 1 } END { exit differs || !NR }'
  done
  fgraph heatmap "$DATA/real/node.cpuprofile" | fgraph collapse | weight | is 818255000
}
