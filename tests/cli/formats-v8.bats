# The older .cpuprofile, the lines of V8's profiles, and how the JSON formats are told apart.

load common

# Prints a profile in the older form, with further members.
older() {
  cat <<END
{"head": {"functionName": "(root)", "id": 1, "hitCount": 0, "children": [
  {"children": [{"functionName": "", "url": "a.js", "lineNumber": 5, "id": 7, "hitCount": 2, "children": []}],
   "functionName": "main", "url": "a.js", "lineNumber": 1, "id": 2, "hitCount": 1}]}${1:+, $1}}
END
}

@test "older form: a sample lasts until the next timestamp, or until the end" {
  older '"startTime": 1, "endTime": 1.003, "samples": [2, 7, 7], "timestamps": [1000000, 1001000, 1002000]' >in
  fgraph collapse in | is 'main 1000000' 'main;(anonymous):a.js:5 2000000'
  fgraph collapse --time 1ms,2ms in | is 'main;(anonymous):a.js:5 1000000'
  fgraph collapse --srcline --samples in | is 'main:a.js:1 1' 'main:a.js:1;(anonymous):a.js:5 2'
}

@test "older form: an end in whole seconds does not stretch the last sample" {
  older '"endTime": 2, "samples": [2, 7], "timestamps": [1000000, 1001000]' | fgraph collapse |
    is 'main 1000000' 'main;(anonymous):a.js:5 1000000'
  older '"endTime": 1, "samples": [2, 7], "timestamps": [1000000, 1001000, 1004000]' | fgraph collapse |
    is 'main 1000000' 'main;(anonymous):a.js:5 3000000'
}

@test "older form: hit counts alone are samples without times" {
  older | sed 's/"id": [0-9]*,//' >in
  fgraph collapse in | is 'main 1' 'main;(anonymous):a.js:5 2'
  fgraph top --format json in | jq -r .unit | is samples
  refuses 1 'no times for --time' collapse --time 0,1 in
}

@test "older form: V8's deepest stack is read" {
  {
    printf '{"head": '
    repeated 255 '{"functionName": "f", "children": ['
    echo '{"functionName": "g", "hitCount": 4}'
    repeated 255 ']}'
    echo '}'
  } | fgraph collapse | awk -F ';' '{ print NF, $NF }' | is '256 g 4'
}

@test "older form: damage is named" {
  older '"samples": [2, 3], "timestamps": [1, 2]' >in
  refuses 1 'node 3, which is missing' collapse in
  older '"samples": [2, 2, 2], "timestamps": [1, 2]' >in
  refuses 1 '3 samples but 2 times' collapse in
  echo '{"head": {"hitCount": 1, "children": [2]}}' >in
  refuses 1 '"2" where a node belongs' collapse in
}

@test "a node's ticks give the lines of a function" {
  cat >in <<'END'
{"nodes": [{"positionTicks": [{"line": 3, "ticks": 1}, {"line": 4, "ticks": 3}], "id": 1, "hitCount": 4,
            "callFrame": {"functionName": "f", "url": "file:///srv/app/a.js", "lineNumber": 1}}]}
END
  fgraph annotate -q f in | awk '/^ *[0-9.]+%/ { print $1, $3 }' | is '25.00% 3' '75.00% 4'
  fgraph collapse --srcline in | is 'f:a.js:2 4'
}

@test "a format is told by its structure, and not by a function's name" {
  for word in traceEvents speedscope.app preprocessedProfileVersion selfSize '\"shared\": {\"frames\":'; do
    printf '{"nodes": [{"id": 1, "hitCount": 2, "callFrame": {"functionName": "%s"}}]}' "$word" |
      fgraph collapse | weight | is 2
  done
  for word in nodes callFrame profiles shared frames; do
    printf '[{"ph": "X", "ts": 0, "dur": 1, "name": "%s", "args": {"nodes": [{"callFrame": 0}]}}]' $word |
      fgraph collapse | is "$word 1000"
  done
  echo '[traceEvents];"ph": 3' | fgraph collapse | is '[traceEvents];"ph": 3'
}

@test "V8's heap profiles and heap snapshots are not taken for CPU profiles" {
  needs node
  node --heap-prof --heap-prof-name=profile -e 'require("v8").writeHeapSnapshot("snapshot")'
  echo '{"head": {"functionName": "(root)", "selfSize": 8, "children": []}}' >older
  for input in profile snapshot older; do
    refuses 1 "^fgraph: $input: it is " collapse $input
  done
}

@test "lines cannot multiply a long name without limit" {
  jq -n '{nodes: [{id: 1, callFrame: {functionName: ("f" * 100000), url: "a.js"}}],
    samples: [range(5000) | 1], timeDeltas: [range(5000) | 1], lines: [range(5000)]}' >in
  refuses 1 'names of its frames add up to more than the limit' collapse --srcline in
}
