# The static picture: folded runs, its heading, its colours, and PNGs.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  write text 'a;b;c;d;e;f;g;x 30' 'a;b;c;d;e;f;g;y 10' 'a;b;c;d;p;q;z 60'
}

names() {
  boxes | sed 's/ (.*//' | paste -sd ,
}

@test "three or more frames that only lead on are one row" {
  fgraph render text >out.svg
  names <out.svg | is 'all,3 frames: a … c,d,e,f,g,x,y,p,q,z'
  labels <out.svg | has '^3 frames: a … c$'
  boxes <out.svg | has '^3 frames: a … c \(100 samples, 100.00%\)$'
  (($(box d y <out.svg) + 32 == $(box all y <out.svg)))
  fgraph collapse out.svg | sort | is "$(sort text)"
  write text 'a;b;c;d;e;f;g;h 9' 'a;b;c 1'
  fgraph render text | names | is 'all,a,b,c,4 frames: d … g,h'
  fgraph render --reverse text | names | is 'all,c,b,a,h,g,f,4 frames: e … b,a'
}

@test "a run may lose 0.2% at each frame, which its row still counts" {
  write text 'a;b;c;d;x 998' 'a;b;a;stray 2'
  fgraph render text >out.svg
  names <out.svg | is 'all,4 frames: a … d,x'
  boxes <out.svg | has '^4 frames: a … d \(1,000 samples, 100.00%\)$'
  (($(box x y <out.svg) + 32 == $(box all y <out.svg)))
  write text 'a;b;c;d;x 997' 'a;b;a;stray 2'
  fgraph render text | names | is 'all,a,b,a,stray,c,d,x'
}

@test "the owner of a wait keeps its row" {
  for option in --inverted --reverse; do
    fgraph render $option "$BATS_TEST_DIRNAME/../data/svg/version-1-wakers.svg" | names |
      has ',queue_take,'
  done
}

@test "--minwidth, --no-javascript and flame charts draw every frame" {
  for option in '--minwidth 0.1' --no-javascript --flamechart; do
    # shellcheck disable=SC2086 # a list of words
    fgraph render $option text | boxes | wc -l | is 13
  done
  fgraph render --minwidth 0.1 text | xpath 'string(//view/@unfolded)' | is 1
  fgraph render text | xpath 'count(//view/@unfolded)' | is 0
}

@test "a thread and a frame with a link keep their rows" {
  sample 'app 1 1.000000: 1 cpu-clock:' e d c b a >script
  fgraph render script | names | is 'all,app,4 frames: a … d,e'
  printf 'a\thref=https://example.org/a\n' >links
  fgraph render --nameattr links script | names | is 'all,app,a,3 frames: b … d,e'
}

@test "a comparison folds only what passes weight on in both sides, and is not new" {
  write before 'a;b;c;d;e;f;g;h;x 5000' 'a;b;c;d 11'
  write after 'a;b;c;d;e;f;g;h;x 5000' 'n;o;p;q 5000'
  fgraph diff -q --scale none before after | names |
    is 'all,3 frames: a … c,d,4 frames: e … h,x,n,o,p,q'
}

@test "the viewer adds at most 101 KB" {
  fgraph render --minwidth 1 text >full.svg
  fgraph render --minwidth 1 --no-javascript text >plain.svg
  between $(($(wc -c <full.svg) - $(wc -c <plain.svg))) 20000 101000
}

@test "a PNG is the picture as rsvg-convert draws it" {
  needs rsvg-convert
  fgraph render text -o out.png
  fgraph render text | rsvg-convert | cmp - out.png
  fgraph render text --format png | cmp - out.png
  fgraph diff -q text text -o diff.PNG
  fgraph diff -q text text | rsvg-convert | cmp - diff.PNG
  fgraph heatmap -q --width 600 "$ROOT/samples/stall-cpu.data" -o heat.png
  fgraph heatmap -q --width 600 "$ROOT/samples/stall-cpu.data" | rsvg-convert | cmp - heat.png
}

@test "a PNG that cannot be drawn leaves no file, and says why" {
  needs rsvg-convert
  refuses 1 'rsvg-convert failed: .' render text --width 40000 -o out.png
  run -1 env PATH=/nonexistent "$FGRAPH" record -o out.png -- /bin/sh -c ': >ran'
  has 'install librsvg2-bin' <<<"$output"
  [[ ! -e ran && -z $(find . -name '*png*') ]]
}

@test "the heading has the part's totals and the filters, and the command last" {
  data=$ROOT/samples/stall-cpu.data
  fgraph render -q --time 1,2 --focus main --focus start "$data" >part.svg
  filters='--time 1,2 --focus main --focus start'
  labels <part.svg | has "^cpu-clock · [0-9.]+ m?s, [0-9,]+ samples · over 1.00 s · filters: $filters · "
  xpath 'string(//fact[@label="filters"]/@value)' <part.svg | is "$filters"
  xpath 'count(//fact[@label="CPU time"])' <part.svg | is 0
  xpath 'count(//fact[@label="CPU time of the whole run"])' <part.svg | is 1
  fgraph top -q --hide x part.svg | tr -s '\n ' ' ' | has "filters: $filters, then --hide x"
  fgraph top -q --time 1,2 --format json "$data" | jq -r '.facts[].label' | has '^CPU time$'
  fgraph heatmap -q "$ROOT/samples/stall-waits.data" | labels | has ' · max 203 ms · ./stall 10$'
  fgraph render -q "$data" | xpath 'count(//fact[@label="filters"])' | is 0
  fgraph diff -q --focus x text text | xpath 'string(//fact[@label="filters"]/@value)' | is '--focus x'
}

@test "text on the background suits the background" {
  ink() {
    fgraph render text --bgcolors "$1" | xpath "string(//text[.='$2']/@fill)"
  }
  ink '#102030' 'Flame Graph' | is '#ffffff'
  ink '#102030' '100 samples' | is '#b8b4b0'
  ink '#707070' '100 samples' | is '#ffffff'
  ink '#ffffff' '100 samples' | is '#6d6761'
}

@test "off the CPU, inlined, user and blocked differ in lightness" {
  fgraph render -q --off-cpu "$ROOT/samples/stall-waits.data" >out.svg
  for label in inlined user blocked; do
    color=$(xpath "string(//key[@label='$label']/@color)" <out.svg)
    echo $(((2 * 0x${color:1:2} + 7 * 0x${color:3:2} + 0x${color:5:2}) / 10))
  done | paste -sd ' ' | is '227 169 89'
}

@test "the row of outliers on a linear axis is labelled" {
  awk 'BEGIN { for (i = 1; i <= 1000; i++) print i * 1000, i == 500 ? 90000 : i % 100 }' >trace
  fgraph heatmap --linear --unitslabel us trace | labels | has '^≥ 150 µs$'
  fgraph heatmap --linear --unitslabel us --format text trace >map
  has '^ +150 us\+\|' <map
  has '^The top row holds all values of 150 us or more$' <map
  fgraph heatmap --linear --unitslabel us --maxlat 100000 trace | labels >texts
  run -1 grep ≥ texts
}

@test "a wall-clock graph has its own title, and counts samples and waits apart" {
  {
    sample 'app 1 1.000000: 1000000 cpu-clock:' work main
    sample 'app 1 1.001000: 1000000 cpu-clock:' work main
    sample 'app 1 1.002000: sched:sched_switch: prev_comm=app prev_pid=1 prev_prio=120 prev_state=S ==> next_comm=idle next_pid=0 next_prio=120' nap main
    sample 'idle 0 1.007000: sched:sched_switch: prev_comm=idle prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=app next_pid=1 next_prio=120' idle
  } >script
  fgraph render -q --wall script | labels >texts
  has '^Wall-Clock Flame Graph$' <texts
  has '^wall-clock · 7.00 ms, 2 samples, 1 wait · ' <texts
}
