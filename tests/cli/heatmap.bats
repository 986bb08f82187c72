# fgraph heatmap: its inputs, its bins, and trace2heatmap.pl's flags.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  write trace '0 100' '200000 150' '1000000 150' '2500000 390' '2600000 395'
}

# The cells of the trace, in columns of a second and rows of 100 µs.
cells_of() {
  fgraph heatmap --unitstime us --unitslabel us --stepsec 1 --steplat 100 "$@" | boxes
}

CELLS=('time 0, 100 µs to 200 µs, count 2' 'time 1 s, 100 µs to 200 µs, count 1'
  'time 2 s, 300 µs to 400 µs, count 2')

# An attribute of the heat map on standard input.
shape() {
  xpath "string(//heatmap/@$1)"
}

counted() {
  boxes | tr -d , | weight
}

# Prints perf script text of COUNT waits spread over SECONDS, each a tenth or a third of their spacing.
waits() {
  awk -v count="$1" -v gap="$2" 'BEGIN {
    gap /= count
    for (i = 0; i < count; i++) {
      printf "app  4312 %.9f: 1 context-switches: \n\t1000 f%d+0x1 (/app)\n\n", 100 + i * gap, i % 2
      printf "app  4312 %.9f: PERF_RECORD_SWITCH OUT\n", 100 + i * gap
      printf "app  4312 %.9f: PERF_RECORD_SWITCH IN\n", 100 + (i + (i % 2 ? 0.33 : 0.1)) * gap
    }
  }'
}

@test "values fall in the cells of their time and size" {
  cells_of trace | is "${CELLS[@]}"
  sort -r trace | cells_of | is "${CELLS[@]}"
}

@test "commas, semicolons, tabs, headings, quotes and CRLF change nothing" {
  for separator in ',' ';' '\t' ', '; do
    sed "s/ /$separator/" trace | cells_of | is "${CELLS[@]}"
    { printf '\xef\xbb\xbfDisk I/O of Tuesday\n\ntime latency\n'; cat trace; } |
      sed "3,\$s/ /$separator/; s/\$/\r/" | cells_of | is "${CELLS[@]}"
  done
  awk 'BEGIN { print "latency,disk,time" } { printf "\"%s\",sda,\"%s\"\n", $2, $1 }' trace |
    cells_of | is "${CELLS[@]}"
}

@test "a heading gives the units, and a decimal comma is read where it is certain" {
  write trace 'time (ms);latency (ms)' '0;0,1' '200;0,15' '1000;0,15' '2500;0,39' '2600;0,395'
  fgraph heatmap --stepsec 1 --steplat 0.1 trace | boxes | is "${CELLS[@]}"
  write trace '0;1,234' '1;2,345'
  refuses 1 'line 1: a comma there could mean thousands' heatmap trace
}

@test "a latency map states its percentiles, and has labelled axes and a legend" {
  seq 200 | awk '{ print $1, $1 }' | fgraph heatmap --unitslabel ms | labels >text
  for label in '200 values · p50 100 ms · p99 198 ms · max 200 ms' Latency Time '10 ms' '100 s' 'in a cell'; do
    has "$label" <text
  done
}

@test "rows grow by a factor, unless they are --linear" {
  write trace '0 1' '1 10' '2 100' '3 1000'
  fgraph heatmap trace | shape edges | has ' 8 9 10 12 13 .* 800 900 1000 1120$'
  fgraph heatmap --linear trace | shape edges | has '^0 20 40 60 .* 1000 1020$'
  fgraph heatmap --rows 3 trace | shape edges | is '1 10 100 1100'
  fgraph heatmap --linear --rows 4 --maxlat 2000 trace | shape edges | has '^0 500 1000 1500 2000'
}

@test "--rows counts the row of zeros" {
  write trace '0 0' '1 10' '2 100' '3 1000'
  for rows in 1 2 3; do
    fgraph heatmap --rows $rows trace | shape edges | wc -w | is $((rows + 1))
  done
}

@test "one outlier does not flatten the rest" {
  { seq 1000 | awk '{ print $1, 100 + $1 % 100 }' && echo '500 1e9'; } >trace
  for scale in --grid --linear; do
    fgraph heatmap $scale trace >map.svg
    counted <map.svg | is 1001
    between "$(boxes <map.svg | cut -d , -f 2 | sort -u | wc -l)" 7 50
  done
}

@test "--minlat, --maxlat and --maxcol leave values out, and say how many" {
  cells_of --minlat 200 trace 2>said | is "${CELLS[2]}"
  has 'left out 3 of 5 values' <said
  cells_of --maxlat 200 trace | is "${CELLS[@]:0:2}"
  cells_of --maxcol 1 trace | is "${CELLS[0]}"
  refuses 1 'leave nothing to draw' heatmap --minlat 1000 trace
}

@test "what those leave out of the map leaves the stacks too" {
  waits 100 1 >text
  fgraph heatmap --minlat 2000 text | fgraph collapse | is 'app;f1;[blocked] 165000000'
  fgraph heatmap --maxlat 2000 text | fgraph collapse | is 'app;f0;[blocked] 50000000'
  fgraph heatmap --stepsec 0.1 --maxcol 2 text | fgraph collapse --samples | weight | is 20
}

@test "--boxsize, --grid, --accstats and --title change the picture" {
  draw() { fgraph heatmap --unitstime us --stepsec 1 --steplat 100 trace "$@"; }
  draw --boxsize 12 | xpath 'concat(//rect[title]/@width, " ", //rect[title]/@height)' | is '12 12'
  draw --grid | xpath 'count(//rect[@width=1][@height>100])' | is 5
  draw | xpath 'count(//rect[@width=1][@height>100])' | is 1
  draw --steplat 50 --accstats | boxes | has "^time 0, 100 to 150, .*50% of the column's 2"
  draw --title Disk | labels | has '^Disk$'
}

@test "bins suit recordings from 50 ms to hours" {
  for seconds in 0.05 2 60 3600 40000; do
    waits 2000 $seconds >text
    fgraph heatmap text >map.svg
    between "$(shape columns <map.svg)" 50 150
    counted <map.svg | is 2000
    fgraph heatmap --kind subsecond text >map.svg
    between "$(shape columns <map.svg)" 3 400
    counted <map.svg | is 2000
  done
}

@test "the kind follows the input, unless --kind says" {
  fgraph heatmap "$DATA"/real/perf-switch-events.txt | shape kind | is latency
  fgraph heatmap "$DATA"/real/perf-node-jit.txt | shape kind | is subsecond
  fgraph heatmap --kind subsecond trace | shape kind | is subsecond
  refuses 1 'needs waits.*--off-cpu' heatmap --kind latency "$DATA"/real/perf-node-jit.txt
}

@test "a subsecond map has seconds across and the offset in each up" {
  for time in 10.000 10.010 11.500 13.990; do sample "app 7 ${time}000: 1 cpu-clock:" f; done |
    fgraph heatmap --rows 50 | boxes | is 'time 0, 0 to 20 ms, count 2' \
    'time 1 s, 500 ms to 520 ms, count 1' 'time 3 s, 980 ms to 1 s, count 1'
}

@test "input without times is an error that says how to record them" {
  refuses 1 'needs times.*fgraph record' heatmap "$DATA"/real/diff-B.folded
  refuses 1 'needs times' heatmap "$DATA"/text/perf-fields-no-time.in
  refuses 1 'no stacks; draw it with fgraph heatmap' render trace
}

@test "an SVG of waits gives the same map, and --time cuts its waits as it does the text's" {
  text=$DATA/real/perf-switch-events.txt
  fgraph render --off-cpu "$text" -o graph.svg
  fgraph heatmap graph.svg | cmp - <(fgraph heatmap "$text")
  fgraph collapse --time 0.04,0.1 graph.svg | diff - <(fgraph collapse --off-cpu --time 0.04,0.1 "$text")
}

@test "--time makes a map of that part alone, with the times of the whole" {
  cells_of --time 1, trace | is "${CELLS[@]:1}"
  fgraph heatmap --unitstime us --stepsec 1 --time 1, trace | fgraph heatmap | shape start | is 1000000000
  waits 2000 200 | fgraph heatmap --time 100,103 >map.svg
  counted <map.svg | is 30
  shape columns <map.svg | is 30
  labels <map.svg | has '^101.5 s$'
}

@test "a map of bare values reads back with its counts" {
  fgraph heatmap --unitstime us --unitslabel us --stepsec 1 --steplat 100 trace | fgraph heatmap |
    boxes | is "${CELLS[@]}"
}

@test "over a million waits are summed in buckets, which is said, and none is lost" {
  waits 1100000 220 | fgraph heatmap -o map.svg 2>said
  has 'keeps times to 1.00 ms' <said
  counted <map.svg | is 1100000
  fgraph collapse --time 10,20 map.svg 2>said | is 'app;f0;[blocked] 500000000' 'app;f1;[blocked] 1650000000'
  has 'known to 1.00 ms' <said
  fgraph heatmap map.svg | boxes | cmp - <(boxes <map.svg)
}

@test "the example of trace2heatmap.pl is drawn whole, in the units of its heading" {
  needs_shared
  fgraph heatmap "$SHARED"/public/heatmap-trace.txt >map.svg
  counted <map.svg | is "$(grep -c '^[0-9]' "$SHARED"/public/heatmap-trace.txt)"
  labels <map.svg | has 'p50 853 µs'
  shape columns <map.svg | is 121
}
