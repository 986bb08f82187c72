# Threads, pipes and the places where input is cut into chunks change nothing.

# bats file_tags=tsan

load common

COPIES=12

# Prints a file COPIES times, so that it fills several chunks.
repeat() {
  local copy
  for ((copy = 0; copy < COPIES; copy++)); do cat "$1"; done
}

# Fails unless any number of threads, reading a file or a pipe, prints the same as one thread.
agree() {
  local input=$1 jobs
  shift
  fgraph "$@" --jobs 1 <"$input" >want 2>want.said
  for jobs in 2 7; do
    fgraph "$@" --jobs $jobs <"$input" >got 2>got.said
    cmp want got
    diff want.said got.said
  done
  fgraph "$@" --jobs 3 < <(dd if="$input" bs=4093 status=none) >got 2>got.said
  cmp want got
}

@test "perf script text gives the same stacks, graph and chart" {
  repeat "$DATA"/real/perf-dwarf-inline-cpp.txt >text
  agree text render
  agree text render --flamechart --tid
  agree text heatmap
  agree text collapse --time 0.2,0.6 --focus sort
  agree text collapse --samples
  weight <want | is $((COPIES * 93))
}

@test "waits are the same" {
  awk 'BEGIN {
    for (i = 0; i < 6000; i++) {
      printf "app %5d [000] %12.6f: 1 context-switches: \n\t1000 wait%d+0x1 (/app)\n\n", 100 + i % 3, i, i % 7
      printf "app %5d [000] %12.6f: PERF_RECORD_SWITCH OUT\n", 100 + i % 3, i
      printf "app %5d [000] %12.6f: PERF_RECORD_SWITCH IN\n", 100 + i % 3, i + 0.25
    }
  }' >text
  agree text heatmap
  agree text collapse --off-cpu
  weight <want | is $((6000 * 250000000))
}

@test "folded text, with whole counts, fractions or two counts, gives the same" {
  for counts in '%d' '%d.25' '%d 7'; do
    awk -v counts="$counts" 'BEGIN {
      for (i = 0; i < 40000; i++) printf "main;f%d;g%d;leaf " counts "\n", i % 977, i % 31, 1 + i % 5
    }' >text
    agree text render
    agree text collapse
    weight <want | is "$(weight <text)"
    [[ $counts == *7 ]] || agree text render --flamechart
  done
}

@test "a sample is whole wherever a chunk ends" {
  COPIES=3
  repeat "$DATA"/real/perf-node-jit.txt >text
  fgraph collapse --jobs 1 text >want
  # The shifts move the end of the first chunk through a header, its frames and the blank line.
  for shift in $(seq 1 37 1500); do
    { printf '#%*s\n' "$shift" ''; cat text; } | fgraph collapse --jobs 2 | cmp want -
  done
}

@test "lines that are longer than a chunk's tail, or than a piece of the output, stay whole" {
  awk 'BEGIN { for (name = "x"; length(name) < 30000;) name = name name
    for (i = 100; i < 400; i++) print "main;" substr(name, 1, 70 * i) ";f" i, i }' >text
  agree text collapse
  LC_ALL=C sort text | cmp - want
}

@test "stacks that are spelled alike make one line, wherever a piece of the output ends" {
  awk 'BEGIN { for (i = 0; i < 3000; i++)
    printf "app 1 %d.000000: 1 cpu-clock:\n\t1000 f%d+0x1 (/lib%d.so)\n\t2000 main+0x1 (/app)\n\n", i, i % 10, i }' >text
  agree text collapse
  seq -f 'app;main;f%g 300' 0 9 | cmp - want
}

@test "the first skipped line and the first error have their true numbers" {
  seq -f 'main;some_function_%g 1' 60000 | sed '30000s/ 1$//; 55000s/ 1$//' >text
  agree text collapse
  has 'skipped 2 lines .* line 30000: ' <want.said
  sed -i '25000s/ 1$/ -1/; 50000s/ 1$/ -2/' text
  refuses 1 'line 25000: the count -1' collapse --jobs 5 text
}

@test "the order of lines and of files changes nothing" {
  fgraph collapse "$DATA"/real/perf-node-jit.txt >text
  fgraph render text >want
  tac text | fgraph render | cmp want -
  split -n r/5 text part.
  fgraph render --jobs 2 part.a{e,c,a,d,b} | cmp want -
}

@test "a recording gives the same bytes on one thread as on several" {
  fgraph render --jobs 1 "$ROOT/samples/stall-waits.data" >one.svg
  fgraph render --jobs 4 "$ROOT/samples/stall-waits.data" | cmp - one.svg
}
