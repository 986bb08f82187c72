#!/usr/bin/env bats
# The time of day: where it is kept, choosing and merging by it, and the axes that show it.
# bats file_tags=parallel

load common
load recording

# Writes NAME.svg, with a sample in NAME each second for ten: made NAME START [HOST [STEP]].
# START is in UTC+05:30, and STEP is the seconds between samples.
made() {
  local i epoch
  epoch=$(date -d "$2 +0530" +%s%N)
  for i in {0..10}; do
    sample "app 1 $((100 + i * ${4:-1})).000000: 1 cycles:" "$1"
  done | fgraph render | dated "$epoch" "${3:-web1}" >"$1.svg"
}

dated() {
  sed "/<profile /s/ duration=/ host=\"$2\" epoch=\"$1\" zone=\"UTC+05:30\"&/"
}

span() {
  fgraph top -q --format json "$@" | jq -r '.start + " " + .end' | sed 's/\.000000000//g'
}

ticks() {
  grep -oE '>[0-9]{2,4}[-:][-:.0-9]+</text>' | sed -E 's/^>|<.*//g' | paste -sd ' '
}

@test "headers say when it was, in the recorded zone whatever TZ is" {
  made a '2026-03-14 23:59:55'
  TZ=EST5 fgraph top a.svg | has '2026-03-14 23:59:55 to 2026-03-15 00:00:05 UTC\+05:30$'
  span a.svg | is '2026-03-14T23:59:55+05:30 2026-03-15T00:00:05+05:30'
  cmp <(TZ=EST5 fgraph heatmap --axis clock a.svg) <(TZ=JST-9 fgraph heatmap --axis clock a.svg)
  fgraph diff -q a.svg a.svg | xpath 'count(//profile/@epoch)' | is 0
}

@test "SVG and pprof keep the part that was chosen" {
  made a '2026-03-14 10:16:00'
  for file in part.svg part.pb.gz; do
    fgraph render --time 2,5 --focus a --reverse -q a.svg -o "$file"
    span "$file" | is '2026-03-14T10:16:02+05:30 2026-03-14T10:16:05+05:30'
  done
  span --time 10:16:04, part.svg | is '2026-03-14T10:16:04+05:30 2026-03-14T10:16:05+05:30'
  fgraph collapse --time 10:16,10:17 part.pb.gz | is 'app;a 3'
  refuses 1 'it has no times' collapse --time 10:16:03,10:17 part.pb.gz
}

@test "--time takes a time of day at either end, across midnight too" {
  made a '2026-03-14 23:59:55'
  for range in 23:59:58,00:00:02 23:59:57.5,0:00:01.000000001 3,00:00:02 23:59:58,7 ,23:59:59 '00:00:02,' \
    2026-03-14T23:59:58,00:00:02 '23:59:58,2026-03-15 00:00:02' 2026-03-13T00:00,2026-03-14T23:59:59; do
    fgraph collapse --time "$range" a.svg | is 'app;a 4'
  done
  fgraph collapse --time 23:00, a.svg | is 'app;a 11'
  fgraph collapse --time ,01:00 a.svg | is 'app;a 11'
}

@test "--time says why it cannot choose" {
  made a '2026-03-14 10:16:00'
  made b '2026-03-15 10:16:00'
  made long '2026-03-14 10:16:00' web1 10000
  for time in 24:00 10:60 10:1 10:16:05. 10:16:05x 2026-02-30T10:16 2026-03-14T; do
    refuses 2 'is not a time' top --time "$time," a.svg
  done
  refuses 2 'ends before it starts' top --time 10:16:05,10:16:00 a.svg
  refuses 1 'outside what it covers, 2026-03-14 10:16:00 to 10:16:10 UTC' top --time 10:17, a.svg
  refuses 1 'they span 2026-03-14 10:16:00 to 2026-03-15 10:16:10' top --time 11:00,11:01 a.svg b.svg
  refuses 1 'could mean several days' top --time 11:00,11:01 long.svg
  refuses 1 'a.svg and b.svg: --time could mean several days' top --time 10:16,10:17 a.svg b.svg
  fgraph collapse --time 2026-03-15T10:16,10:17 a.svg b.svg | is 'app;b 11'
  sample 'app 1 1.000000: 1 cycles:' main >text
  refuses 1 'does not have the time of day' top --time 10:16, text
  refuses 1 'needs the time of day' render --axis clock text
}

@test "the files of one host merge on it, in any order" {
  made a '2026-03-14 10:16:00.25'
  made b '2026-03-14 10:16:30'
  made c '2026-03-14 10:17:00'
  fgraph heatmap c.svg a.svg b.svg -o all.svg 2>&1 | is_empty
  fgraph heatmap --jobs 1 a.svg b.svg c.svg | cmp - all.svg
  span all.svg | is '2026-03-14T10:16:00.250000000+05:30 2026-03-14T10:17:10+05:30'
  boxes <all.svg | has '^time 10:16:10, 200 ms to 300 ms, count 1'
  boxes <all.svg | lacks '^time 10:16:2'
  ticks <all.svg | is '10:16:00 10:16:10 10:16:20 10:16:30 10:16:40 10:16:50 10:17:00 10:17:10'
  fgraph heatmap --axis seconds all.svg | boxes | has '^time 30 s, '
  fgraph collapse --time 10:16:08,10:16:32 all.svg | is 'app;a 3' 'app;b 2'
  fgraph collapse --time 10:16:08,10:16:32 c.svg b.svg a.svg | is 'app;a 3' 'app;b 2'
  fgraph collapse --time 0,2 a.svg b.svg | is 'app;a 2' 'app;b 2'
}

@test "with another host among them, each file counts from its own start" {
  made a '2026-03-14 10:16:00'
  made b '2026-03-14 10:16:30'
  made c '2026-03-14 10:17:00' web2
  fgraph heatmap a.svg b.svg c.svg -o all.svg
  fgraph heatmap c.svg a.svg b.svg | boxes | diff - <(boxes <all.svg)
  xpath 'concat(//profile/@duration, //profile/@epoch)' <all.svg | is 10000000000
  fgraph collapse --time 0,2 all.svg | is 'app;a 2' 'app;b 2' 'app;c 2'
}

@test "files that overlap get a warning" {
  made a '2026-03-14 10:16:00'
  made b '2026-03-14 10:16:07'
  fgraph top b.svg a.svg 2>&1 | has 'overlap by 3.00 s, first at 2026-03-14 10:16:07 .* counts twice'
}

@test "many files do not give as many warnings" {
  for i in {10..29}; do
    made "f$i" "2026-03-14 10:$i:00"
    sed -i "s|<profile [^>]*>|&<warning>$i samples were lost</warning>|" "f$i.svg"
  done
  fgraph top -q --format json f*.svg | jq -r '.warnings | length, last' >said
  has '^11$' <said
  has '^more files have such notes' <said
}

@test "a flame chart has ticks on round times, and the date at midnight" {
  made a '2026-03-14 23:57:30' web1 60
  fgraph render --flamechart --axis clock a.svg | ticks | has '^23:58 23:59 2026-03-15 00:01 '
}

@test "a recording keeps it, and --time chooses the same in its .data and its SVG" {
  needs_permission
  build shares
  before=$(date +%s)
  TZ=XXX3 fgraph record -q -o run.data ./shares 0.4
  read -r start _ < <(span run.data)
  [[ $start == *-03:00 ]]
  (($(date -d "$start" +%s) >= before && $(date -d "$start" +%s) <= $(date +%s)))
  from=$(TZ=XXX3 date -d "$start + 0.1 seconds" +%T.%N)
  fgraph render -q run.data -o run.svg
  fgraph collapse -q --time 0.1, run.data >wanted
  fgraph collapse -q --time "$from," run.data | diff wanted -
  fgraph collapse -q --time "$from," run.svg | diff wanted -
}

@test "perf record -k gives it, in UTC" {
  needs_permission
  needs_perf
  build shares
  perf_record -k mono -e cpu-clock ./shares 0.3
  TZ=UTC perf script -i perf.data -F tod --ns >clock.txt
  read -r day first <clock.txt
  span perf.data | has "^${day}T${first}Z"
  middle=$(awk 'NR == 11 { print $2 }' clock.txt)
  fgraph collapse -q --samples --time ",$middle" perf.data | weight | is 10
  fgraph collapse -q --samples --time "$middle," perf.data | weight | is $(($(wc -l <clock.txt) - 10))
}
