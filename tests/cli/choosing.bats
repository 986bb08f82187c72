# The options that choose stacks, and fgraph top.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  {
    sample 'app 7 100.000000: 10 cpu-clock:' leaf walk walk main
    sample 'app 7 101.000000: 20 cpu-clock:' malloc parse main
    sample 'logger 8 102.000000: 40 cpu-clock:' malloc flush
  } >text
  fgraph render text -o graph.svg
}

# Fails unless both the text and its SVG collapse to the given lines: collapses_to 'OPTIONS' LINE...
collapses_to() {
  local input options
  read -ra options <<<"$1"
  shift
  for input in text graph.svg; do
    fgraph collapse "${options[@]}" $input | is "$@"
  done
}

@test "--samples weighs each sample 1" {
  collapses_to --samples 'app;main;parse;malloc 1' 'app;main;walk;walk;leaf 1' 'logger;flush;malloc 1'
}

@test "--comm matches threads, and not functions" {
  collapses_to '--comm ^l' 'logger;flush;malloc 40'
}

@test "--time holds its start but not its end, and either may be left out" {
  collapses_to '--time 1,2' 'app;main;parse;malloc 20'
  collapses_to '--time ,1' 'app;main;walk;walk;leaf 10'
  collapses_to '--time 1500ms,' 'logger;flush;malloc 40'
}

@test "--focus and --ignore keep and drop whole stacks" {
  collapses_to '--focus mal+oc --ignore ^flush$' 'app;main;parse;malloc 20'
  collapses_to '--focus leaf --focus flush' 'app;main;walk;walk;leaf 10' 'logger;flush;malloc 40'
}

@test "--hide drops frames, and no weight" {
  collapses_to '--hide malloc|walk' 'app;main;leaf 10' 'app;main;parse 20' 'logger;flush 40'
  collapses_to '--hide .' '[hidden] 70'
}

@test "--skip-after makes a function the root" {
  collapses_to '--skip-after malloc' 'app;main;walk;walk;leaf 10' 'malloc 60'
}

@test "--fold-recursion makes one frame of a function's calls to itself" {
  collapses_to '--fold-recursion --focus walk' 'app;main;walk;leaf 10'
}

@test "a choice that leaves nothing is an error that names it" {
  refuses 1 'no stack is left after --focus' render --focus nowhere text
  refuses 1 'no stack is left after --time' top --time 50,60 text
  fgraph collapse text >folded
  refuses 1 'no times for --time' collapse --time 0,1 folded
}

@test "--comm takes a name with its spaces, or with the underscores of folded text" {
  sample 'my app 9 103.000000: 5 cpu-clock:' work >>text
  fgraph render text -o graph.svg
  fgraph collapse text >folded
  for input in text graph.svg folded; do
    fgraph collapse --comm 'my app' $input | is 'my_app;work 5'
    fgraph collapse --comm my_app $input | is 'my_app;work 5'
  done
}

@test "--group-by none takes no function for a thread" {
  fgraph render --group-by none text -o bare.svg
  fgraph collapse --group-by none --focus flush bare.svg | is 'flush;malloc 40'
  fgraph collapse text | fgraph render -o folded.svg
  fgraph collapse --group-by none --focus flush folded.svg | is 'flush;malloc 40'
}

@test "a choice that the input cannot meet is an error, and never ignored" {
  fgraph render --off-cpu "$DATA/real/perf-switch-events.txt" -o waits.svg
  refuses 1 'no single waits for --min-wait' collapse --min-wait 1ms waits.svg
  refuses 1 'no single waits for --state' collapse --state blocked waits.svg
  refuses 1 'both running and waiting for --wall' collapse --wall graph.svg
  refuses 1 "no event 'nosuch' that tells of waits.*context-switches" \
    collapse --off-cpu --event nosuch "$DATA/real/perf-switch-events.txt"
  write values '1 10' '2 20'
  refuses 1 'no names for --focus' heatmap --focus main values
  refuses 1 'no names for .*--comm' heatmap --comm app values
  refuses 2 'no stack would be on both sides' diff --group-by file text graph.svg
}

@test "a heat map is of the event that is asked for, even beside waits" {
  local time
  time=$(grep -Eo -m1 '[0-9]+\.[0-9]{6}:' "$DATA/real/perf-switch-events.txt" | sed -n 1p)
  { sample "app 7 $time 10 cycles:" busy && cat "$DATA/real/perf-switch-events.txt"; } >both
  fgraph heatmap --event cycles both | fgraph collapse | is 'app;busy 10'
  fgraph heatmap --event context-switches both | fgraph collapse | has '\[blocked\]'
}

@test "times of day go on past midnight" {
  write clock '23:59:58 1' '23:59:59.5 2' '00:00:00.5 3' '23:59:59.75 4' '00:00:02 5'
  write seconds '0 1' '1.5 2' '2.5 3' '1.75 4' '4 5'
  fgraph heatmap clock 2>err | cmp - <(fgraph heatmap seconds)
  has 'taken to pass midnight' <err
  write clock '06:00:00 1' '21:00:00 2'
  write seconds '0 1' '54000 2'
  fgraph heatmap clock | cmp - <(fgraph heatmap seconds)
}

@test "times of day in no order pass no midnight" {
  write shuffled '21:00:00 1' '06:00:00 2' '20:00:00 3' '12:00:00 4'
  fgraph heatmap shuffled | cmp - <(sort shuffled | fgraph heatmap)
}

@test "top ranks by self weight" {
  fgraph top --limit 2 text | is 'cpu-clock · 70 ns, 3 samples · over 2.00 s' '' \
    'Self %   Self  Total %  Total  Module  Function' \
    '85.71%  60 ns   85.71%  60 ns  app     malloc' \
    '14.29%  10 ns   14.29%  10 ns  app     leaf' '' \
    'and 4 more; --limit 6 lists all'
}

@test "top counts recursion once in a total" {
  fgraph top --sort total --format json text |
    jq --raw-output '.functions[] | "\(.name) \(.self) \(.total)"' |
    is 'malloc 60 60' 'flush 0 40' 'main 0 30' 'parse 0 20' 'leaf 10 10' 'walk 0 10'
}

@test "top takes its format from the extension, and its unit from the options" {
  fgraph top --countname pages --factor 2 -o top.md text
  has '^\| 85.71% \| 120 \| 85.71% \| 120 \| .app. \| .malloc. \|$' <top.md
  has '140 pages' <top.md
}
