# Timed calls, from a saved wall-clock profile. `handle` has 900 calls of 1 ms, of which 90 were kept,
# and 10 of 20.5 to 29.5 ms that wait in `save`. `ping` has 90 calls of 50 us, and no samples.

load common

CALLS=$DATA/svg/version-1-calls.svg

latency() {
  fgraph top --format json "$@" | jq -c '[.latency[]]'
}

@test "tables give weighted percentiles, for each function and for all" {
  fgraph top --format json "$CALLS" > top.json
  jq -c .latency top.json | is '{"count":1000,"p50":1000000,"p90":1000000,"p99":1000000,"max":29500000}'
  jq -c '[.calls[] | [.name, .count, .p99]]' top.json | is '[["handle",910,20500000],["ping",90,50000]]'
  jq '.functions[] | select(.name == "handle").latency.p99' top.json | is 20500000
  fgraph top "$CALLS" | has '910  1.00 ms  1.00 ms  20.5 ms  29.5 ms  handle'
  fgraph top --format markdown "$CALLS" | has '| Calls | p50 | p90 | p99 | Max | Function |'
}

@test "--slower-than and --faster-than split the calls and their stacks" {
  latency --slower-than 1ms "$CALLS" | is '[10,24500000,28500000,29500000,29500000]'
  latency --faster-than 1ms "$CALLS" | is '[990,1000000,1000000,1000000,1000000]'
  latency --slower-than 25ms --faster-than 27ms "$CALLS" | is '[2,25500000,26500000,26500000,26500000]'
  fgraph collapse --faster-than 15ms "$CALLS" | is 'server;main;handle;parse 900000000'
  fgraph collapse --slower-than 15ms "$CALLS" | has 'server;main;handle;parse 10000000'
}

@test "slow calls are compared with fast ones" {
  fgraph render --faster-than 15ms "$CALLS" -o fast.svg
  fgraph render --slower-than 15ms "$CALLS" -o slow.svg
  fgraph diff --format json fast.svg slow.svg | jq -c '.functions[0] | [.name, .significant]' | is '["save",true]'
  fgraph diff --format json --focus parse --slower-than 15ms "$CALLS" "$CALLS" | jq .total_after | is 10000000
}

@test "the ratio of the counts as the scale compares slow and fast per call" {
  fgraph render --faster-than 15ms --focus parse "$CALLS" -o fast.svg
  fgraph render --slower-than 15ms "$CALLS" -o slow.svg
  fgraph diff --scale 0.0111111 --format json fast.svg slow.svg |
    jq -c '[.functions[] | select(.significant).name]' | is '["save"]'
}

@test "the filters are refused without calls, and say when nothing is left" {
  refuses 1 'no timed calls for --slower-than' top --slower-than 1ms "$DATA"/svg/version-1-timed.svg
  refuses 1 'no timed calls for --faster-than' collapse --faster-than 1ms "$ROOT"/samples/stall-waits.data
  refuses 2 'record --latency' record --slower-than 1ms -o out.svg -- true
  refuses 2 'no call can pass both' top --slower-than 2ms --faster-than 1ms "$CALLS"
  refuses 1 'no stack is left after --slower-than' top --slower-than 1s "$CALLS"
  refuses 1 'no sample or wait fell within' top --faster-than 100us "$CALLS"
}

@test "other filters drop the calls that they leave nothing of" {
  latency --focus save "$CALLS" | is '[10,24500000,28500000,29500000,29500000]'
  latency --ignore parse "$CALLS" | is '[100,50000,50000,28500000,29500000]'
  latency --time 0.1,0.11 "$CALLS" | is '[1,20500000,20500000,20500000,20500000]'
  fgraph top --format json --time 0.1,0.11 "$CALLS" | jq .total | is 20500000
  latency --hide handle "$CALLS" | is "$(latency "$CALLS")"
}

@test "calls survive an SVG, and merging with calls of the same times" {
  fgraph render "$CALLS" "$CALLS" -o twice.svg
  latency twice.svg | is '[2000,1000000,1000000,1000000,29500000]'
  fgraph collapse --faster-than 15ms twice.svg | is 'server;main;handle;parse 1800000000'
}

@test "the latency map counts calls, and --minlat drops their stacks too" {
  fgraph heatmap "$CALLS" -o map.svg
  grep -o 'count [0-9]*' map.svg | awk '{ sum += $2 } END { print sum }' | is 1000
  has 'p50 1.00 ms · p99 1.00 ms · max 29.5 ms' < map.svg
  fgraph heatmap --minlat 15000 "$CALLS" -o slow.svg
  fgraph collapse slow.svg | is "$(fgraph collapse --slower-than 15ms "$CALLS")"
  latency slow.svg | is "$(latency --slower-than 15ms "$CALLS")"
}
