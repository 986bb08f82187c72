#!/usr/bin/env bats
# Heat maps as text and as JSON: their cells, percentiles and outliers.
# bats file_tags=parallel

load common

# Prints a sample every 2 ms for 4 s. There are none in [1, 1.3), and four times as many in [2.5, 2.7).
samples() {
  awk 'function put(t, name) { printf "app 1 %.6f: 1 cycles:\n\t1000 %s+0x1 (/app)\n\n", 100 + t / 1e6, name }
    BEGIN { for (t = 0; t < 4e6; t += 500)
      if (t >= 2.5e6 && t < 2.7e6) put(t, "spike")
      else if (t % 2000 == 0 && (t < 1e6 || t >= 1.3e6)) put(t, "work") }'
}

# Writes those samples to NAME.svg, as if recorded from START in UTC+05:30: dated NAME START.
dated() {
  samples | fgraph render |
    sed "/<profile /s/ duration=/ host=\"web1\" epoch=\"$(date -d "$2 +0530" +%s%N)\" zone=\"UTC+05:30\"&/" >"$1.svg"
}

json() {
  local filter=$1
  shift
  fgraph heatmap -q --format json "$@" | jq -r "$filter"
}

outliers() {
  fgraph heatmap -q --format text "$@" | sed -n 's/^  --time //p' | tr -s ' '
}

@test "each value is in its row and column" {
  write in 'time (s),latency (us)' 0,10 0,10 0,10 1,20 2,10 2,30
  fgraph heatmap --format text --steplat 10 --stepsec 1 in >map
  grep -F ' |' map | is '     30 us |            ......' '     20 us |      ......' \
    '     10 us |@@@@@@      ......' '         0 |'
  has '^Percentiles: p50 10.0 us, p90 30.0 us, p99 30.0 us, max 30.0 us$' <map
  json '.kind, .unit, .count, .from, .column_seconds, (.edges, .columns, .percentiles | tojson)' \
    --steplat 10 --stepsec 1 in |
    is latency nanoseconds 6 0 1 '[0,10000,20000,30000,40000]' '[[0,3,0,0],[0,0,1,0],[0,1,0,1]]' \
      '{"p50":10000,"p90":30000,"p99":30000,"max":30000}'
}

@test "a slow value is an outlier, and its --time selects it" {
  awk 'BEGIN { for (i = 0; i < 1000; i++) print i / 100, i == 437 ? 9000 : 100 + i % 7 }' >in
  json '.outliers[] | "\(.kind) \(.count) \(.max)"' in | is 'slow 1 9000'
  read -r range value < <(outliers in)
  [[ $value == 9000 ]]
  json '.percentiles.max, .count < 50' --time "$range" in | is 9000 true
  grep -v 9000 in | fgraph heatmap --format text | has '^No outliers\.$'
}

@test "busy and quiet stretches are outliers" {
  samples >in
  outliers in | is '2.5,2.7 busy: 400, where 100 is usual' '1,1.3 quiet: 0, where 150 is usual'
  fgraph collapse --time 2.5,2.7 in | is 'app;spike 400'
  json '.kind, .count, ([.columns[][]] | add), (.outliers[] | "\(.kind) \(.time) \(.count) \(.usual)")' in |
    is subsecond 2150 2150 'busy 2.5,2.7 400 100' 'quiet 1,1.3 0 150'
}

@test "the --time of a wait holds all of it" {
  data=$ROOT/samples/stall-waits.data
  read -r range longest < <(json '.outliers[0] | "\(.time) \(.max)"' --min-wait 0 --comm consumer "$data")
  ((longest > 100000000))
  json .percentiles.max --min-wait 0 --comm consumer --time "$range" "$data" | is "$longest"
}

@test "one file's outliers have the time of day beside their seconds" {
  dated a '2026-03-14 10:16:00.25'
  outliers a.svg | has '^2.5,2.7 at 10:16:02.750 busy'
  json '.time_of_day, .outliers[0].time_of_day' a.svg |
    is 2026-03-14T10:16:00.250000000+05:30 2026-03-14T10:16:02.750000000+05:30
}

@test "the --time of joined files selects from the same files" {
  dated a '2026-03-14 23:59:53.4'
  dated b '2026-03-14 23:59:57.4'
  dated c '2026-03-15 23:59:57.4'
  json '.outliers[] | select(.kind == "busy").time' a.svg b.svg >ranges
  is 2026-03-14T23:59:55.9,23:59:56.1 2026-03-14T23:59:59.9,2026-03-15T00:00:00.1 <ranges
  outliers --time 2026-03-15T23:59,2026-03-16T00:01 a.svg b.svg c.svg | awk '/busy/ { print $1 }' >>ranges
  tail -n 1 ranges | is 2026-03-15T23:59:59.9,2026-03-16T00:00:00.1
  while read -r range; do
    fgraph collapse --time "$range" a.svg b.svg c.svg | is 'app;spike 400'
  done <ranges
}

@test "a gap between files is not quiet, and does not make the files busy" {
  dated a '2026-03-14 10:16:00'
  dated b '2026-03-14 10:16:30'
  outliers a.svg b.svg | is \
    '2026-03-14T10:16:02.5,10:16:02.7 busy: 400, where 100 is usual' \
    '2026-03-14T10:16:32.5,10:16:32.7 busy: 400, where 100 is usual' \
    '2026-03-14T10:16:01,10:16:01.3 quiet: 0, where 150 is usual' \
    '2026-03-14T10:16:31,10:16:31.3 quiet: 0, where 150 is usual'
}

@test "the text is ASCII in 80 columns, however many columns the map has" {
  samples >in
  printf 'time,latency (\e[31m\xe2\x80\xae)\n0,1\n1,2\n' >values
  for input in in values "$ROOT/samples/stall-waits.data"; do
    fgraph heatmap -q --format text "$input" | lacks '[^ -~]|.{81}'
    fgraph heatmap -q --format text --stepsec 0.02 "$input" | lacks '[^ -~]|.{81}'
  done
}

@test "options of the picture are refused" {
  samples >in
  refuses 2 '--title does not apply to text' heatmap --format text --title x in
  refuses 2 '--grid does not apply to json' heatmap -o map.json --grid in
  refuses 1 'needs the time of day' heatmap --format text --axis clock in
}
