# Merging many profiles, in one process and in several.

# bats file_tags=tsan

load common
load fleet.bash

RECIPE=$ROOT/samples/fleet/with-parallel

@test "files of any format are summed" {
  fleet 2 >list
  echo 'node;main 5' >more.folded
  fgraph collapse -q more.folded --format speedscope >more.json
  printf '%s\n' more.folded more.json >>list
  while read -r file; do fgraph collapse -q "$file"; done <list |
    awk '{ count = $NF; sub(/ [0-9]+$/, ""); sums[$0] += count }
         END { for (stack in sums) printf "%s %.0f\n", stack, sums[stack] }' | LC_ALL=C sort >want
  fgraph collapse -q --files-from - <list | LC_ALL=C sort | diff want -
}

@test "neither the order of the files nor --jobs changes a byte" {
  fleet 3 >list
  for format in folded pprof speedscope; do
    fgraph collapse -q --jobs 1 --files-from list --format "$format" >want
    for jobs in 2 5 64; do
      tac list | fgraph collapse -q --jobs "$jobs" --files-from - --format "$format" | cmp want -
    done
  done
  fgraph render -q --jobs 1 --files-from list >want
  fgraph render -q --jobs 7 --files-from list | cmp want -
}

@test "partial results in pprof merge to the bytes of one run, however they are cut" {
  fleet 2 >list
  for options in '' --samples '--group-by file' '--all --no-inline'; do
    # shellcheck disable=SC2086 # a list of words
    fgraph collapse -q $options --files-from list --format pprof >want
    for size in 1 5; do
      rm -f batch.*
      split --lines "$size" list batch.
      for batch in batch.*; do
        # shellcheck disable=SC2086
        fgraph collapse -q $options --files-from "$batch" -o "$batch.pb.gz"
      done
      fgraph collapse -q batch.*.pb.gz --format pprof | cmp want -
    done
  done
}

@test "sample counts add up through pprof" {
  fleet 1 >list
  while read -r file; do fgraph collapse -q --samples "$file"; done <list | weight >want
  fgraph collapse -q --files-from list -o once.pb.gz
  fgraph collapse -q once.pb.gz once.pb.gz --format pprof | fgraph collapse -q --samples | weight |
    is $((2 * $(<want)))
}

@test "a file that a filter empties takes no sample counts with it" {
  fgraph collapse "$DATA/formats/go-cpu.pb.gz" "$DATA/real/node.cpuprofile" --focus checksum \
    --format pprof | fgraph collapse --samples | weight | is 50
}

@test "sample counts and order are kept only if every file has them" {
  echo 'main 5' >in
  fgraph top -q --format json "$DATA/formats/go-cpu.pb.gz" | has '"samples": 89'
  fgraph top -q --format json "$DATA/formats/go-cpu.pb.gz" in | lacks '"samples": [0-9]'
  refuses 1 'needs the order of the samples' render --flamechart in "$DATA/formats/go-cpu.pb.gz"
}

@test "fractions merge exactly, also through pprof" {
  write a 'main 0.1'
  write b 'main 0.25'
  fgraph collapse -q a -o a.pb.gz
  fgraph collapse -q a.pb.gz b a | is 'main 0.45'
}

@test "--group-by file keeps hosts apart" {
  write web1 'app;main 1'
  write web2 'app;main 2'
  fgraph collapse --group-by file web1 web2 | is 'web1;app;main 1' 'web2;app;main 2'
}

@test "--files-from adds to the files that are named, and reads a list from Windows" {
  write a 'main 1'
  write 'b c' 'main 2'
  printf '\xef\xbb\xbfb c\r\n\r\nb c' >list
  fgraph collapse a --files-from list | is 'main 5'
  refuses 1 'it lists no files' collapse --files-from /dev/null
}

@test "mixed units are an error that names both files, even with --keep-going" {
  cp "$DATA"/formats/go-{cpu,heap,block}.pb.gz .
  write plain 'main 1'
  refuses 1 'go-cpu.pb.gz and go-heap.pb.gz: one counts nanoseconds and the other bytes' \
    collapse --keep-going plain go-cpu.pb.gz plain go-heap.pb.gz
  refuses 1 'the other nanoseconds of waiting' collapse go-cpu.pb.gz go-block.pb.gz
  fgraph collapse plain go-cpu.pb.gz 2>&1 >out | has 'plain does not say what it counts'
}

@test "histograms merge only with their like" {
  printf '@us:\n[1]  3 |@@|\n' >us
  printf '@ms:\n[1]  3 |@@|\n' >ms
  fgraph heatmap -q us us | has 'count 6<'
  refuses 1 'us and ms: one has values in us and the other in ms' heatmap us ms
  refuses 1 'one has stacks and the other only times' collapse us "$DATA/formats/gdb.txt"
}

@test "an unreadable file fails the run by name, and the first such file does" {
  write good 'main 1'
  write bad 'no stack here'
  write out 'the old result'
  for jobs in 1 4; do
    refuses 1 '^fgraph: bad: no stacks' collapse --jobs "$jobs" good good bad missing good -o out
  done
  is 'the old result' <out
}

@test "--keep-going leaves such files out, and the result remembers it" {
  write good 'main 1'
  fgraph collapse --keep-going missing good good -o out.pb.gz 2>err
  has 'left out missing: cannot open it' <err
  fgraph collapse out.pb.gz 2>err | is 'main 2'
  has 'left out missing' <err
  refuses 1 'none of the 2 files can be read' collapse --keep-going missing absent
}

@test "more files than may be open at once are merged" {
  write in 'main 1'
  repeated 500 in >list
  (ulimit -n 32 && fgraph collapse --jobs 4 --files-from list) | is 'main 500'
}

@test "GNU parallel gives the bytes of one process" {
  needs parallel
  put_fgraph_on_path
  fleet 3 >list
  fgraph collapse -q --group-by file --files-from list --format pprof >want
  HOME=$PWD BATCH=4 "$RECIPE" -q --group-by file <list | cmp want -
}

@test "GNU parallel takes a list with CRLF, and leaves a pattern's braces alone" {
  needs parallel
  put_fgraph_on_path
  write one 'main;aa 1' 'main;b 2'
  printf 'one\r\none\r\n' | HOME=$PWD "$RECIPE" -q --focus 'a{2}' | fgraph collapse -q | is 'main;aa 2'
}

@test "GNU parallel gives the same over several hosts" {
  needs parallel
  put_fgraph_on_path
  # sshd sets SHELL. Without it parallel's wrapper runs nothing, and yet succeeds.
  write bin/ssh '#!/bin/sh' 'export SHELL=/bin/sh' "echo \"\$1\" >>'$PWD/hosts'; shift 2; exec sh -c \"\$*\""
  chmod +x bin/ssh
  fleet 2 >list
  fgraph collapse -q --files-from list --format pprof >want
  HOME=$PWD BATCH=3 PARALLEL='--sshlogin 1/one,1/two' "$RECIPE" -q <list | cmp want -
  sort -u hosts | is one two
}

@test "GNU parallel fails, with no output, if one job does" {
  needs parallel
  put_fgraph_on_path
  { fleet 1 && echo missing; } >list
  HOME=$PWD BATCH=3 run --separate-stderr ! "$RECIPE" -q <list
  [[ -z $output ]]
  # shellcheck disable=SC2154 # set by run
  has 'missing: cannot open it' <<<"$stderr"
}
