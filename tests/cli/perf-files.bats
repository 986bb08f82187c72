#!/usr/bin/env bats
# perf.data in each of its forms, compared with what perf script prints.

# bats file_tags=parallel

load common
load recording

@test "other machines' recordings have perf's counts" {
  needs_shared
  needs_perf
  for file in "$SHARED"/public/perf-data/perf.data*; do
    counts_as_perf "$file"
  done
}

@test "plain, compressed, split among threads, overwritten, delayed, and with a group's counters" {
  needs_perf
  build threads
  forms=('' -z --threads '--threads -z' --overwrite '-D 20' --buildid-mmap '-e page-faults')
  for form in "${forms[@]}"; do
    rm -rf perf.data
    read -ra flags <<<"$form"
    perf_record -e cpu-clock -g "${flags[@]}" ./threads 3 0.2
    counts_as_perf perf.data
  done
  perf_record --threads -e cpu-clock -o split ./threads 3 0.1
  refuses 1 'give fgraph their directory' collapse split/data
  build shares
  perf_record -e cpu-clock/name=mine/ ./shares 0.1
  fgraph top perf.data | has 'mine · [0-9.]+ ms'
  perf_record --no-inherit -e '{task-clock,page-faults}:S' ./shares 0.2
  counts_as_perf perf.data
}

@test "a file that is cut short gives its whole samples, and a warning" {
  needs_perf
  build shares
  perf_record -e cpu-clock -g ./shares 1
  all=$(fgraph collapse --samples perf.data | weight)
  head -c $(($(stat -c %s perf.data) / 2 + 3)) perf.data >cut.data
  between "$(fgraph collapse --samples cut.data 2>said | weight)" $((all * 35 / 100)) $((all * 65 / 100))
  has 'cut short at byte' <said
  head -c 150 perf.data >stub.data
  refuses 1 'stub.data: its header is cut short' collapse stub.data
}

@test "a file whose recorder was killed is read too" {
  needs_perf
  build shares
  run -137 perf_record -m 8 -e cpu-clock -g sh -c "./shares 0.5; kill -KILL \$PPID"
  fgraph collapse perf.data 2>said | has ';holder'
  has 'cut short' <said
}

@test "--weight sums a tracepoint's field as perf prints it" {
  needs_perf
  perf_record -e kmem:kmalloc -g ls / || skip "needs tracefs for perf"
  bytes=$(perf script -i perf.data -G | sed -n 's/.*bytes_req=\([0-9]*\).*/\1/p' | weight)
  fgraph collapse --weight bytes_req perf.data | weight | is "$bytes"
  fgraph top --weight bytes_req perf.data | has KiB
  refuses 1 "no field 'size'.*bytes_alloc" collapse --weight size perf.data
}
