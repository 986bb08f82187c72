# The Firefox Profiler's processed format, which samply writes, and Gecko's own.

load common

GECKO=$DATA/formats/gecko.json.gz SAMPLY=$DATA/formats/samply.json.gz

# Prints a processed profile, changed by a filter of jq. Its thread works, waits and works again.
processed() {
  jq -n '{
    meta: {version: 24, preprocessedProfileVersion: 49, interval: 1, sampleUnits: {threadCPUDelta: "µs"}},
    libs: [{name: "app", path: "/srv/app/app"}],
    threads: [{name: "app", pid: "7", tid: 8,
      stringArray: ["main", "ns::work(int)", "sleep", "app.c"],
      resourceTable: {lib: [0]},
      funcTable: {name: [0, 1, 2], resource: [0, 0, 0], fileName: [3, 3, null], isJS: [false, false, false]},
      frameTable: {func: [0, 1, 2], address: [16, 16, 48], inlineDepth: [0, 1, 0], line: [3, 9, null]},
      stackTable: {prefix: [null, 0, 0], frame: [0, 1, 2]},
      samples: {stack: [1, 2, 2, 1], time: [10, 11, 15, 16], weight: [1, 1, 4, 1], weightType: "samples",
                threadCPUDelta: [1000, 200, 0, 900]}}]} | '"${1:-.}"
}

# Builds `app` with further flags, and prints a profile with a sample where `inner` is inlined.
profile_of_app() {
  write app.c 'volatile int sink;' 'static inline __attribute__((always_inline)) void inner(void) {' \
    '  __asm__ volatile("sampled: nop");' '}' 'int main(void) {' '  inner();' '}'
  cc -g -Wl,--build-id "$@" -o app app.c
  objcopy --strip-symbol sampled app stripped
  local address id
  address=$((0x$(nm app | awk '$3 == "sampled" { print $1 }') - $(readelf -lW app | awk '$1 == "LOAD" && !n++ { print $3 }')))
  id=$(readelf -n app | awk '/Build ID/ { print $3 }')
  mv stripped app
  processed ".libs[0] += {path: \"$PWD/app\", codeId: \"$id\"} | .threads[0] |= (
    .stringArray[0] = \"$(printf '0x%x' $address)\" | .frameTable.address[0] = $address |
    .samples = {stack: [0], time: [0], threadCPUDelta: [1]})"
}

@test "a sample weighs its CPU time, of which a waiting stack gets none" {
  processed >in
  fgraph collapse in 2>messages | is 'app;[unsampled] 200000' 'app;main;ns::work 1900000'
  has 'left out 4 samples of threads that used no CPU; --event samples counts them' <messages
  fgraph collapse --event samples in | is 'app;main;ns::work 2' 'app;main;sleep 5'
  refuses 1 "no event 'cycles', only cpu and samples" collapse --event cycles in
  refuses 1 'lengths of waits; --event samples' collapse --off-cpu in
}

@test "without CPU times the weights are samples, with a warning" {
  processed 'del(.threads[0].samples.threadCPUDelta)' >in
  fgraph top --format json in | jq -r '.unit, .warnings[]' |
    is samples 'it has no CPU times, so its samples may include threads that were waiting'
  processed '.threads[0].samples.threadCPUDelta[3] = null' | fgraph collapse 2>&1 |
    has 'left out 1 sample whose CPU time was not measured'
}

@test "weights may be milliseconds, bytes or cycles" {
  processed '.threads[0].samples += {weightType: "tracing-ms", weight: [0.25, 1, 0, 1e-6]}' | fgraph collapse |
    is 'app;main;ns::work 250001' 'app;main;sleep 1000000'
  processed '.threads[0].samples.weightType = "bytes"' | fgraph top --format json | jq -r .unit | is bytes
  processed '.meta.sampleUnits.threadCPUDelta = "variable CPU cycles"' | fgraph top -q | has '2,100 cycles'
  processed '.threads[0].samples.weight[0] = -1' >in
  refuses 1 'negative weights' collapse in
  processed '.threads += [.threads[0] | .name = "heap" | .samples.weightType = "bytes"]' >in
  refuses 1 'both samples and bytes; choose with --comm' collapse in
  fgraph collapse --comm heap in | weight | is 7
}

@test "threads, times, lines and inlined calls follow the options" {
  processed >in
  fgraph collapse -q --tid --time 5ms,7ms in | is 'app-7/8;main;ns::work 900000'
  fgraph collapse -q --srcline --time 0,1ms in | is 'app;main:app.c:3;ns::work:app.c:9 1000000'
  fgraph collapse -q --no-inline --group-by none --time 0,1ms in | is 'main 1000000'
}

@test "later versions have time deltas, shared tables, sources and prefix offsets" {
  deltas='.threads[0].samples |= del(.time) + {timeDeltas: [10, 1, 4, 1]}'
  strings="$deltas | .shared.stringArray = .threads[0].stringArray | del(.threads[0].stringArray)"
  tables="$strings"' | .shared += (.threads[0] | {stackTable, frameTable, funcTable, resourceTable}) |
    .threads[0] |= {name, pid, tid, samples} |
    .shared |= (.sources.filename = [3] | .funcTable |= del(.fileName) + {source: [0, 0, null]})'
  latest="$tables"' | .shared |= (.stackTable |= del(.prefix) + {prefixOffset: [0, 1, 2]} |
    del(.resourceTable) | .frameTable.lib = [0, 0, 0])'
  for version in "50 | $deltas" "56 | $strings" "60 | $tables" "70 | $latest"; do
    processed ".meta.preprocessedProfileVersion = $version" | fgraph collapse --event samples --srcline --time 5ms,7ms |
      is 'app;main:app.c:3;ns::work:app.c:9 1' 'app;main:app.c:3;sleep 4'
  done
}

@test "other versions are refused by number" {
  processed '.meta.preprocessedProfileVersion = 71' >in
  refuses 1 'version 71 of the Firefox Profiler.s processed format, and fgraph reads 41 to 70; use a newer' collapse in
  processed '.meta.preprocessedProfileVersion = 40' >in
  refuses 1 'version 40 .*load it in the Firefox Profiler' collapse in
  zcat "$GECKO" | jq '.meta.version = 37' >in
  refuses 1 'version 37 of Gecko.s profile format, and fgraph reads 5 to 36' collapse in
}

@test "damage is named" {
  while IFS='|' read -r change message; do
    processed ".threads[0].$change" >in
    refuses 1 "$message" collapse in
  done <<'END'
stackTable.prefix[0] = 1|stack table is missing or out of order
stackTable.prefix = [null]|stack table is missing or out of order
samples.stack[0] = 3|stack table is missing or out of order
stackTable.frame[0] = 0.5|a row that its frame table lacks
funcTable.name[0] = 4|function, string or lib table lacks
resourceTable.lib = [1]|function, string or lib table lacks
samples.time = [1]|time is missing
samples.time[0] = "soon"|"soon" where a number belongs
samples.stack = []|it has no samples
END
}

@test "threads cannot multiply a shared stack without limit" {
  processed '.shared = .threads[0] + {stackTable: {prefix: [null, range(9999)], frame: [range(10000) | 0]}} |
    .threads = [range(10000) | {name: "t\(.)", samples: {stack: [9999], time: [0]}}]' >in
  refuses 1 'more stacks than the limit' collapse in
  fgraph collapse -q --group-by none in | weight | is 10000
}

@test "addresses are named from the binary, with inlined calls and lines" {
  needs readelf objcopy
  for flag in -pie -no-pie; do
    profile_of_app -fPIE $flag >in
    fgraph collapse --srcline in | is 'app;main:app.c:6;inner:app.c:3 1000'
    fgraph collapse --no-inline in | is 'app;main 1000'
  done
}

@test "a binary that is missing or has changed is said to be, and --symfs finds it" {
  needs readelf objcopy
  profile_of_app >in
  mkdir -p "root$PWD"
  mv app "root$PWD"
  fgraph collapse in 2>messages | is 'app;[app] 1000'
  has 'app; the file is not here' <messages
  profile_of_app -O2 >/dev/null
  fgraph collapse in 2>messages | is 'app;[app] 1000'
  has 'app; the file here has another build id' <messages
  fgraph collapse --symfs root in | is 'app;main;inner 1000'
}

@test "a Breakpad id is checked where there is no code id" {
  needs readelf objcopy
  profile_of_app -Wl,--build-id=0x00112233445566778899aabbccddeeff01020304 |
    jq '.libs[0] |= del(.codeId) + {breakpadId: "33221100554477668899AABBCCDDEEFF0"}' >in
  fgraph collapse in | is 'app;main;inner 1000'
  sed 's/EEFF0/EEFE0/' in | fgraph collapse 2>&1 | has 'another build id'
}

@test "samply: the weights are its CPU times, and the counts its samples" {
  mkdir empty
  fgraph collapse -q --symfs empty "$SAMPLY" | weight |
    is "$(zcat "$SAMPLY" | jq '[.threads[].samples.threadCPUDelta[]] | add * 1000')"
  fgraph collapse -q --symfs empty --event samples "$SAMPLY" | weight |
    is "$(zcat "$SAMPLY" | jq '[.threads[].samples.weight[]] | add')"
}

@test "samply: a converted perf.data has the stacks of the original" {
  needs samply perf
  write app.c 'volatile long sink;' 'static inline __attribute__((always_inline)) void inner(void) {' \
    '  for (long i = 0; i < 100000000; i++) sink += i;' '}' 'int main(void) { inner(); }'
  cc -g -O1 -o app app.c
  perf record -q -N -e cpu-clock:u -F 200 --call-graph dwarf,2048 ./app || skip 'needs permission to record'
  samply import --save-only -o profile.json.gz perf.data
  fgraph collapse -q --srcline --samples --focus '^inner' perf.data >want
  has 'main:app.c:5;inner:app.c:3 ' <want
  fgraph collapse -q --srcline --event samples --focus '^inner' profile.json.gz | diff want -
}

@test "Gecko: each process has its threads and its own clock" {
  mkdir empty
  fgraph collapse -q --symfs empty "$GECKO" >out
  weight '^DOM_Worker;' <out | is 22403808
  weight '^Isolated_Web_Content;' <out | is 148637801
  lacks '\(root\)' <out
  # The content process started 5.7 s later, and was first sampled 1.2 s after the worker.
  fgraph collapse -q --symfs empty --event samples --group-by comm --time 0,1.19 "$GECKO" | lacks Isolated
  fgraph collapse -q --symfs empty --event samples --time 1.19,1.2 "$GECKO" | weight ^Isolated | is 1
}

@test "Gecko: scripts have lines, and labels are left alone" {
  mkdir empty
  fgraph collapse -q --symfs empty "$GECKO" | has ';js::RunScript;\(anonymous\):sync.js:1;heavy;.*spin '
  fgraph collapse -q --symfs empty --srcline "$GECKO" | has ';heavy:sync.js:7;.*spin:sync.js:4 '
}

@test "Gecko: a caller's address is moved into its call, and another process may know the path" {
  cat >in <<'END'
{"libs": [{"path": "/srv/app/lib.so", "codeId": "aa", "breakpadId": ""}], "meta": {"version": 34}, "processes": [
 {"libs": [{"start": 4096, "end": 8192, "offset": 0, "path": "", "codeId": "aa"}], "meta": {"version": 34},
  "threads": [{"stringTable": ["0x1010", "f(int) (in libf.so) + 12"],
   "frameTable": {"data": [[0], [1]], "schema": {"location": 0}},
   "stackTable": {"data": [[0, null], [1, 0]], "schema": {"frame": 0, "prefix": 1}},
   "samples": {"data": [[0, 1], [1, 2]], "schema": {"stack": 0, "time": 1}}}]}]}
END
  fgraph collapse -q --addrs in | is '[lib.so <10>] 1' '[lib.so <f>];f 1'
}
