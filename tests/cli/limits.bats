# Input at and beyond the limits of docs/limits.md, and running out of memory or disk space.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  mkdir out
  echo old >out/graph.svg
}

# Limits the address space, in MiB, for the rest of the test.
cap_memory() {
  ! is_sanitized || skip "sanitizers need more address space"
  ulimit -v $(($1 * 1024))
}

deep_stack() {
  seq -f 'f%.0f' -s ';' "$1" | sed 's/$/ 5/'
}

old_output_is_all_that_is_left() {
  cat out/* | is old
}

@test "a stack 100,000 frames deep works in every command" {
  deep_stack 100000 >text
  for options in '' --reverse --flamechart --fold-recursion; do
    fgraph render $options text | fgraph collapse | cmp text -
  done
  fgraph top --format json text | jq '.functions | length' | is 100000
  fgraph diff text text | fgraph collapse | cmp - <(sed 's/$/ 5/' text)
  { echo 'app 7 1.000000: 5 cpu-clock:'; seq -f $'\t1000 f%.0f+0x1 (/app)' 100000 -1 1; } |
    fgraph heatmap | fgraph collapse --group-by none | cmp text -
}

@test "a stack beyond the limit of depth is refused" {
  cap_memory 400
  repeated 1000000 a | paste -sd ';' | sed 's/$/ 1/' >text
  fgraph collapse text | cmp text -
  refuses 1 'line 1: the stack is deeper than the limit' collapse < <(
    repeated 20000000 a | tr '\n' ';'
    echo 'b 1'
  )
  refuses 1 'the stack is deeper than the limit' collapse < <(
    echo 'app 7 1.000000: 5 cpu-clock:'
    repeated 1000001 $'\t1 f (/a)'
  )
}

@test "an endless line or sample is refused, gzipped or not" {
  cap_memory 400
  refuses 1 'longer than the limit of 64 MiB' collapse < <(
    repeated 100003 'a;b 1' && head -c 65M /dev/zero | tr '\0' a && echo ' 1'
  )
  refuses 1 'longer than the limit of 64 MiB' collapse < <(tr '\0' a </dev/zero | gzip -1)
  refuses 1 'longer than the limit of 64 MiB' collapse < <(
    repeated 100000 'a;b 1'
    tr '\0' a </dev/zero
  )
  refuses 1 'binary data' collapse /dev/zero
}

@test "an SVG that inflates beyond the limit is refused" {
  cap_memory 400
  # A zlib stream is gzip's with another header.
  bomb=$({ printf '\x78\x01'; head -c 300M /dev/zero | gzip -1 | tail -c +11; } | base64 -w 0)
  echo "<svg><profile xmlns='urn:fgraph:profile' version='1'><section name='names'>$bomb</section></profile></svg>" >bomb.svg
  refuses 1 'more than the limit of 256 MiB' collapse bomb.svg
}

@test "a heat map with too many cells is refused" {
  cap_memory 100
  write values '0 1' '9000 1999'
  refuses 1 'the limit is 10000; raise --stepsec' heatmap --stepsec 0.001 values
  refuses 1 'limit of 2000 rows' heatmap --steplat 0.000001 values
  refuses 1 '2000000 cells' heatmap --steplat 1 --stepsec 1 values
}

@test "weights that would overflow are an error" {
  most=18446744073709551615
  write most "a $most"
  refuses 1 'line 1: .* does not fit in 64 bits' collapse <<<'a 18446744073709551616'
  refuses 1 'more than 64 bits' collapse <<<"a $most"$'\nb 1'
  refuses 1 'more than 64 bits' collapse <<<"a $most"$'\nb 0.5'
  refuses 1 'more than 64 bits' render most most
  refuses 1 'more than 64 bits' diff most most --vs most
  refuses 1 'more than 64 bits' top < <(sample "app 7 1.000000: $most cycles:" f && sample 'app 7 2.000000: 1 cycles:' g)
  fgraph diff --format text most most | has 'no significance is claimed'
}

@test "memory follows the distinct stacks, and not the size of the input" {
  cap_memory 200
  repeated 12000000 "$(sample 'app 7 1.000000: 1 cpu-clock:' leaf middle main)" |
    fgraph collapse --jobs 8 | is 'app;main;middle;leaf 3000000'
}

@test "running out of memory leaves no half-written file" {
  cap_memory 150
  refuses 1 'out of memory' render -o out/graph.svg < <(seq -f 'main;f%.0f 1' 100000000)
  old_output_is_all_that_is_left
}

@test "a full disk is an error, and leaves no half-written file" {
  write text 'main;work 1'
  for words in 'collapse text' 'render text' 'top text' 'diff text text' --help --version 'top --help'; do
    read -ra words <<<"$words"
    run -1 bash -c '"$@" >/dev/full' - "$FGRAPH" "${words[@]}"
    has 'standard output: cannot write it: No space left' <<<"$output"
  done
  run -1 bash -c 'ulimit -f 8 && "$@"' - "$FGRAPH" render text -o out/graph.svg
  has 'graph.svg: cannot write it: File too large' <<<"$output"
  old_output_is_all_that_is_left
}

@test "a closed pipe ends the run without a word" {
  # The output must not fit in the pipe, which fgraph enlarges to 1 MiB.
  seq -f 'main;a_function_with_a_long_name_%.0f 1' 300000 >text
  for command in collapse render; do
    ended=0
    env --default-signal=PIPE "$FGRAPH" $command text 2>said | head -c 1 >first || ended=$?
    ((ended == 141))
    [[ -s first ]]
    is_empty <said
  done
}

@test "a signal leaves no half-written file" {
  mkfifo pipe
  "$FGRAPH" render pipe -o out/graph.svg 3>&- &
  exec 4>pipe # returns once fgraph opens the pipe, which is after it creates its output
  compgen -G 'out/graph.svg.*'
  kill -TERM $!
  ended=0
  wait $! || ended=$?
  ((ended == 143))
  old_output_is_all_that_is_left
}

@test "a diff of many runs takes memory only for the stacks that each run has" {
  awk 'BEGIN {
    for (run = 0; run < 600; run++) {
      file = (run % 2 ? "after" : "before") run
      printf "main;steady 1001\nmain;other 1000\nmain;slower %d\n", run % 2 ? 300 : 200 >file
      for (i = 0; i < 50; i++) printf "main;rare%d;f%d 1\n", run, i >file
      close(file)
    }
  }'
  cap_memory 200
  fgraph diff -j 1 --format json before* --vs after* >report
  jq '[.functions[] | select(.significant) | .name]' --compact-output report | is '["slower"]'
}

# Writes the file `in`: expanding KIND SIZE.
expanding() {
  needs /usr/bin/python3
  /usr/bin/python3 "$PROGRAMS/expanding.py" "$@" >in
}

@test "the limit of depth holds for pprof, SVG and speedscope" {
  cap_memory 400
  for case in 'pprof-deep 1000' 'speedscope-deep 1000000'; do
    expanding "${case% *}" "${case#* }"
    fgraph render in | fgraph collapse | tr ';' '\n' | wc -l | is 1000000
  done
  for case in 'pprof-deep 1001' 'pprof-deep 30000' 'speedscope-deep 1000001' 'svg-chain 1000001' 'svg-chain 3000000'; do
    expanding "${case% *}" "${case#* }"
    refuses 1 'deeper than the limit of 1,000,000 frames' top in
  done
}

@test "a small file that expands without bound is refused, from a pipe too" {
  cap_memory 600
  for case in 'pprof-wide 50' 'pprof-repeated 1000' 'pprof-locations 5000000' 'pprof-name 1000000' \
    'pprof-warnings 10000' 'svg-chain 5000000' 'svg-timeline 10000000'; do
    expanding "${case% *}" "${case#* }"
    refuses 1 'expands to more than the limit of 256 MiB plus 1024 times its size' render in
  done
  expanding pprof-locations 5000000
  refuses 1 'expands to more than the limit' render < <(cat in)
}

@test "an output that is quadratic in the depth is refused, and top still works" {
  cap_memory 400
  expanding svg-chain 100000
  fgraph top --format json in | jq -c '.functions[] | [.name, .self]' | is '["a",100000]'
  refuses 1 'folded stacks are over the limit of 4,409,604,096 bytes' collapse in
  for words in 'collapse --format pprof' 'collapse --format speedscope' 'render --reverse' 'diff in'; do
    read -ra words <<<"$words"
    refuses 1 'the stacks are over the limit of 1,025,600,256 frames' "${words[@]}" in
  done
  expanding svg-distinct 6000
  refuses 1 'merged from their leaves, the stacks are over the limit of 8,384,064' render --reverse in
  expanding svg-chart 100000
  refuses 1 'samples of the flame chart are over the limit' render --flamechart in
  expanding svg-comb 100000
  for format in text json; do
    refuses 1 'the stacks are over the limit' top --format $format --callers b in
  done
  fgraph top --callers a in | has '100.00% .*no caller'
}

@test "deep recursion that merges from its leaves is drawn" {
  expanding svg-chain 6000
  fgraph render --reverse in | boxes | has '^all \(6,000 '
}

@test "XML that would be slow to parse is refused" {
  refuses 1 'over the limit of 1000 attributes' collapse <<<"<svg><g $(seq -f "a%.0f='>'" 1001)/></svg>"
  refuses 1 'nested deeper than the limit of 100' collapse <<<"<svg>$(repeated 100 '<g>')"
}

@test "a symbol that stands for an endless name stays mangled" {
  cap_memory 400
  symbol=_Z1fI1x1pIS0_S0_E
  for digit in {2..9} {A..Z}; do symbol+=S1_IS${digit}_S${digit}_E; done
  sample 'app 7 1.000000: 1 cpu-clock:' "${symbol}Evv" | fgraph collapse | is "app;${symbol}Evv 1"
}

# Quadratic matching would take half an hour, so the limit on CPU time is not a close one.
@test "a pattern is matched against a name of 1 MB in one pass" {
  long=$(head -c 1000000 /dev/zero | tr '\0' x)
  write text "main;$long 1" "main;${long}y) 2"
  ulimit -t 120
  for pattern in 'x.*y' 'z|x+y' 'x.*y)$' '^x{2,}[)y]\)'; do
    fgraph collapse --focus "$pattern" text | weight | is 2
    fgraph collapse --ignore "$pattern" text | weight | is 1
    fgraph collapse --hide "$pattern" text | has '^main 2$'
  done
  fgraph collapse --show 'x.*y' text | has '^x+y\) 2$'
  write text "${long:0:200}abab 1" "${long:0:200}abba 2"
  fgraph collapse --focus 'x*(ab)\1' text | weight | is 1
}

@test "a tooltip does not repeat all of a huge name" {
  write text "$(head -c 1000000 /dev/zero | tr '\0' x) 1"
  fgraph render text >graph.svg
  between "$(boxes <graph.svg | wc -c)" 16384 16500
  fgraph collapse graph.svg | cmp text -
}
