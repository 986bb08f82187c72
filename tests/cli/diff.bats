# fgraph diff: the scale, the noise, the matching of names and the picture.

load common

GREY='rgb(220,220,220)'

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  # The second run is twice as long. On top of that, "slower" doubles, "gone" is removed and "added" is new.
  write before 'main;a 1000' 'main;b 2000' 'main;c 700' 'main;gone 300' 'main;slower 500'
  write after 'main;a 2000' 'main;added 400' 'main;b 4000' 'main;c 1400' 'main;slower 2000'
}

# The functions whose self weight changed significantly, each prefixed with the sign of its change.
flagged() {
  fgraph diff --format json "$@" | jq --raw-output \
    '[.functions[] | select(.significant) | (if .change > 0 then "+" else "-" end) + .name] | sort | join(" ")'
}

field() {
  fgraph diff --format json "${@:2}" | jq --compact-output "$1"
}

@test "two real runs of one program do not differ" {
  flagged "$DATA"/real/diff-A[12].folded | is ''
  fgraph diff "$DATA"/real/diff-A[12].folded | xpath '//g[@id="picture"]/g/rect/@fill' | sort -u |
    is " fill=\"$GREY\""
}

@test "a real removal is found, and a rise within the noise still ranks first" {
  flagged "$DATA"/real/diff-{A1,B}.folded | is -legacy_cache
  field '.functions[0] | [.name, .self_before, .self_after]' "$DATA"/real/diff-{A1,B}.folded |
    is '["checksum",355355355,426426426]'
}

@test "a longer run colours no untouched function" {
  field .scale before after | is 2
  flagged before after | is '+added +slower -gone'
}

@test "one large optimisation colours no untouched function" {
  write before 'main;hot 90000' 'main;a 3000' 'main;b 4000' 'main;c 3000'
  write after 'main;hot 9001' 'main;a 3000' 'main;b 4000' 'main;c 3000'
  flagged before after | is -hot
  flagged --scale total before after | is '+a +b +c -hot'
}

@test "a few large functions that all slowed down do not outvote many small ones" {
  { seq -f 'main;large%g 5001' 5 && seq -f 'main;small%g 100' 20; } >before
  { seq -f 'main;large%g 15001' 5 && seq -f 'main;small%g 100' 20; } >after
  flagged before after | is '+large1 +large2 +large3 +large4 +large5'
}

@test "--scale takes the totals, the runs as measured, or a factor" {
  field '.scale * 4500 | round' --scale total before after | is 9800
  field '.scale * 4500 | round' -n before after | is 9800
  flagged --scale none before after | is '+a +added +b +c +slower -gone'
  flagged --scale 4 before after | is '+added -a -b -c -gone'
}

@test "every format states the scale and both totals" {
  for format in text markdown svg; do
    fgraph diff --format $format before after >out
    has 'before 4,500 samples · after 9,800 samples' <out
    has 'before × 2, going by' <out
    has 'a margin of ±[0-9]+% for drift between the two runs; several runs a side would be surer' <out
  done
  field '[.scale, .total_before, .total_after]' before after | is '[2,4500,9800]'
}

@test "a diff names its inputs, also when it is read back" {
  for format in text markdown svg; do
    fgraph diff --format $format before after | has 'before \(before\) vs after \(after\)'
  done
  fgraph diff after after after --vs before -o diff.svg
  fgraph diff --format text diff.svg | has ' after and 2 more \(before\) vs before \(after\)'
}

@test "an automatic scale far from 1 says how far the total moved" {
  for format in text markdown svg; do
    fgraph diff --format $format before after | has 'the total rose by 118%.*--scale none'
  done
  fgraph diff --format text after before | has 'the total fell by 54%'
  fgraph diff --format text --scale none before after | lacks 'use --scale none'
  fgraph diff --format text before --vs before before | lacks 'use --scale none'
}

@test "the report names the one call path that explains a rise" {
  write before 'main;serve;parse;a 1000' 'main;serve;parse;b 1000' 'main;serve;log 2000'
  write after 'main;serve;parse;a 1500' 'main;serve;parse;b 1500' 'main;serve;log 2001'
  fgraph diff --format text --scale none before after >out
  has 'The total rose by 25.02%' <out
  has '\+25.00% +main → serve → parse$' <out
  fgraph diff --format text --scale none after before | lacks 'Call path'
  fgraph diff --format text --scale none --sort total before after >out
  has 'not counting 2 callers that one callee explains' <out
  lacks '[0-9] +(main|serve)$' <out
}

@test "the JSON has each function's weights, and its change as a share of the total before" {
  field '.functions[] | select(.name == "slower") |
    [.self_before, .self_after, .total_before, .total_after, (.change * 4500 | round), .significant]' \
    before after | is '[500,2000,500,2000,500,true]'
  field '.functions[] | select(.name == "main") | [.self_after, .total_after, .change, .significant]' \
    before after | is '[0,9800,0,false]'
  field .unit "$DATA"/real/perf-node-jit.txt{,} | is '"nanoseconds"'
}

@test "a function is tested summed over its callers" {
  for caller in $(seq 40); do
    printf 'main;f%s 500\nmain;f%s;spread 50\n' "$caller" "$caller" >&3
    printf 'main;f%s 500\nmain;f%s;spread 60\n' "$caller" "$caller" >&4
  done 3>before 4>after
  flagged before after | is +spread
}

@test "noise is judged on samples, and not on their periods" {
  write before 'main;a 10010010' 'main;b 30030030' 'main;c 31031031'
  write after 'main;a 15015015' 'main;b 30030030' 'main;c 31031031'
  flagged before after | is ''
  fgraph diff --format text before after | has 'a sample taken to weigh 1,001,001'
  flagged --period 1001 before after | is +a
}

# Prints samples of cycles: so many of a period in a function.
cycles() {
  yes "$(sample "app 7 1.000000: $2 cycles:" "$3")"$'\n' | head -n $((3 * $1)) || true
}

@test "samples with tiny periods are no evidence" {
  { cycles 480 9 starting && cycles 500 3000000 hot && cycles 500 3000000 cold; } >before
  { cycles 120 9 starting && cycles 525 3000000 hot && cycles 475 3000000 cold; } >after
  { cycles 120 9 starting && cycles 700 3000000 hot && cycles 500 3000000 cold; } >slower
  field '[.total_before, .test]' before after | is '[3000004320,"samples"]'
  flagged --scale none before after | is ''
  flagged --scale none before slower | is +hot
}

@test "one sample with a huge period neither is evidence nor hides any" {
  { cycles 500 1000000 hot && cycles 500 1000000 cold; } >before
  { cat before && cycles 1 300000000 spike; } >spiked
  { cat spiked && cycles 300 1000000 hot; } >slower
  flagged --scale none before spiked | is ''
  flagged --scale none spiked slower | is +hot
}

@test "runs of different periods state them all, whichever comes last" {
  write fast 'main;a 10010010' 'main;b 31031031'
  write counts 'main;a 10' 'main;b 31'
  for runs in 'fast counts' 'counts fast'; do
    read -ra runs <<<"$runs"
    fgraph diff --format text "${runs[@]}" >out
    has 'a sample taken to weigh 1 to 1,001,001, by run' <out
    has 'before [0-9,]+ units' <out
  done
}

@test "weights without a period claim no significance, and the gate goes by size" {
  write before 'main;a 123456789' 'main;b 200000003' 'main;c 51234567'
  write after 'main;a 123456789' 'main;b 300000007' 'main;c 51234567'
  flagged before after | is ''
  run -3 fgraph diff --format text --fail-above 5 before after
  has 'no significance is claimed' <<<"$output"
  has 'goes by size alone' <<<"$output"
  has 'before 374,691,359 units' <<<"$output"
  fgraph diff --format text --fail-above 30 before after
}

@test "the margin is learnt from the functions that hardly moved" {
  # spread PERCENT prints functions that are in turn so much above and below 10,000 samples.
  spread() { seq 20 | awk -v by="$1" '{ print "main;f" $1, 10001 + ($1 % 2 ? 100 : -100) * by }'; }
  { spread 0 && echo 'main;risen 20000'; } >before
  for case in 0:0:0.01:+risen 2:0.1:0.12: 15:0.3:0.4:; do
    IFS=: read -r percent low high found <<<"$case"
    { spread "$percent" && echo 'main;risen 23000'; } >after
    between "$(field .margin --scale none before after)" "$low" "$high"
    flagged --scale none before after | is "$found"
  done
}

@test "a function that comes and goes within a run is tested against that" {
  # run_of A B prints 32 spells, in which "f" has A or B of 100 samples in turn.
  run_of() {
    awk -v a="$1" -v b="$2" 'BEGIN { for (i = 0; i < 3200; i++)
      printf "app 7 %.6f: 1000000 cpu-clock:\n\t1000 %s+0x10 (/app)\n\n", 1 + i / 1000,
        i % 100 < (int(i / 100) % 2 ? a : b) ? "f" : "other" i % 4 }'
  }
  run_of 16 16 >steady-before && run_of 28 28 >steady-after
  run_of 0 32 >erratic-before && run_of 0 56 >erratic-after
  flagged steady-{before,after} | is +f
  flagged erratic-{before,after} | is ''
}

@test "a box that merges a rise and a larger fall is blue" {
  write before 'main;hot;copy 10000' 'main;init;copy 2000' 'main;other 20001' 'main;more 15003'
  write after 'main;hot;copy 10800' 'main;other 20001' 'main;more 15003'
  fgraph diff --reverse before after | hue copy | is blue
}

@test "a report without findings says what it could have found" {
  fgraph diff --format text "$DATA"/real/diff-A[12].folded |
    has 'with 10% of the total, a rise of about [5-9][0-9]% would have been found'
}

@test "several runs a side discount a function that varies between runs" {
  for run in a1:1000:1001 a2:2000:1003 a3:3000:998 b1:1500:1500 b2:3500:1502 b3:2500:1499; do
    IFS=: read -r name erratic steady <<<"$run"
    write "$name" "main;erratic $erratic" "main;steady $steady" main\;{x,y,z}' 5000'
  done
  flagged a1 b1 | is '+erratic +steady'
  flagged a1 a2 a3 --vs b1 b2 b3 | is +steady
  fgraph diff --format text a1 a2 a3 --vs b1 b2 | has 'variation between 3 \+ 2 runs'
}

@test "different events or units are an error" {
  sample 'app 7 1.000000: 100 cycles:' f >cycles
  sample 'app 7 1.000000: 100 instructions:' f >instructions
  sample 'app 7 1.000000: 100 cpu-clock:' f >clock
  refuses 1 'cycles and instructions: .*--event' diff cycles instructions
  refuses 1 'cycles.* cpu-clock' diff cycles clock
  fgraph diff --samples --format folded cycles clock | is 'app;f 1 1'
}

@test "what differs between builds is neither removed nor added" {
  write before 'app-4312/4315;parse.isra.0;lex.llvm.123 500' 'app-4312/4315;0x7f12ab 500' \
    'app-4312/4315;JS:~run /a.js:10:2 500' 'app-4312/4315;core::fmt::write::h0123456789abcdef 500' \
    'app-4312/4315;[perf-4312.map] 500' 'app-4312/4315;sum.constprop.0.cold 501'
  write after 'app-977/980;parse.isra.3;lex.llvm.98765 500' 'app-977/980;0x55e0 500' \
    'app-977/980;JS:*run /a.js:14:2 500' 'app-977/980;core::fmt::write::hfedcba9876543210 500' \
    'app-977/980;[perf-977.map] 500' 'app-977/980;sum 501'
  field '[.functions[] | select(.total_before != .total_after)]' before after | is '[]'
  field '.functions | length' before after | is 8
}

@test "a function that only one build inlines gets a warning, which is saved once" {
  write before 'main;parse 500' 'main;parse;lex 2000' main\;{x,y,z}' 1001'
  write after 'main;parse 2400' main\;{x,y,z}' 1001'
  for sides in 'before after' 'after before'; do
    read -ra sides <<<"$sides"
    fgraph diff "${sides[@]}" -o diff.svg 2>said
    has 'lex is on one side only.* parse .*inline differently' <said
    field '.warnings | length' diff.svg | is 1
  done
  write after 'main;parse 500' main\;{x,y,z}' 1001'
  field .warnings before after | is '[]'
}

@test "a C++ scope is not taken for one of V8's tags" {
  write before 'Function::call 500' 'Function:^run 500' 'Builtin:Add 500'
  field '[.functions[].name] | sort' before before | is '["Builtin:Add","Function::call","JS:run"]'
}

@test "a root keeps a number that is no pid" {
  write before 'sha-256 500' 'sha-512 500' 'crc-128 500' 'app-4312;f 500'
  write after 'sha-256 500' 'sha-512 500' 'aes-192 500' 'app-977;f 500'
  field '[.functions[].name] | sort' before after |
    is '["aes-192","app","crc-128","f","sha-256","sha-512"]'
}

@test "a root with a pid and a tid is a thread, even where both sides have it" {
  write one 'app-700/700;f 500'
  write other 'app-900/900;f 500'
  fgraph diff one other --vs one one | boxes | cut -d ' ' -f 1 | is all app f
}

@test "a recording's threads lose their ids, even those that both sides have" {
  { sample 'app 700/700 1.000000: 1 cpu-clock:' f && sample 'app 700/701 1.001000: 1 cpu-clock:' f; } >before
  { sample 'app 700/700 1.000000: 1 cpu-clock:' f && sample 'app 700/702 1.001000: 1 cpu-clock:' f; } >after
  fgraph diff --group-by tid before after | boxes | cut -d ' ' -f 1 | is all app f
}

@test "the stand-in for a missing root is no function" {
  write before 'app;[truncated];f 500' 'app;[truncated] 7'
  field '[.functions[] | [.name, .self_after]]' before before | is '[["f",500],["app",0]]'
}

@test "the sides may be of different formats" {
  text=$DATA/real/perf-node-jit.txt
  fgraph render "$text" -o old.svg
  fgraph collapse "$text" | gzip >new.gz
  for other in "$text" new.gz; do
    field '[.scale, ([.functions[].change] | unique)]' old.svg "$other" | is '[1,[0]]'
  done
}

@test "--format folded is what difffolded.pl prints, with -n and -s" {
  write before 'main;f 0x12ab 3' 'main;gone 4'
  write after 'main;f 0x34cd 9' 'main;new 1'
  fgraph diff --format folded before after |
    is 'main;f 0x12ab 3 0' 'main;f 0x34cd 0 9' 'main;gone 4 0' 'main;new 0 1'
  fgraph diff --format folded -s before after | is 'main;f 0x... 3 9' 'main;gone 4 0' 'main;new 0 1'
  fgraph diff --format folded -n -s before after | is 'main;f 0x... 4 9' 'main;gone 5 0' 'main;new 0 1'
}

@test "the picture marks removed and new code, and --negate swaps red and blue" {
  fgraph diff before after -o diff.svg
  boxes <diff.svg | has '^gone \(0 samples.*before 300 samples; -6.67%\) removed$'
  boxes <diff.svg | has '^added \(400 samples.*\+4.44%\) new$'
  between "$(box gone width <diff.svg)" 30 50
  box a fill <diff.svg | is "$GREY"
  hue slower <diff.svg | is red
  hue gone <diff.svg | is blue
  fgraph diff --negate before after | hue slower | is blue
}

@test "--reverse colours the function that changed, and its callers with it" {
  echo 'main;jitter 1000' >>before
  echo 'main;jitter 2041' >>after
  fgraph diff --reverse before after -o diff.svg
  hue slower <diff.svg | is red
  hue gone <diff.svg | is blue
  for steady in all a jitter; do
    box $steady fill <diff.svg | is "$GREY"
  done
  # Each box of main has the colour of the function beneath it: a, b, c and jitter are grey.
  xpath "count(//g[starts-with(title, 'main (')]/rect[@fill = '$GREY'])" <diff.svg | is 4
  boxes <diff.svg | has '^gone .* removed$'
}

@test "the picture's footnotes go by self weight, whatever --sort" {
  write before main\;{x,y,z}' 5000' 'main;a 1000' 'main;a;b 2000'
  write after main\;{x,y,z}' 5000' 'main;a 1500' 'main;a;b 4000'
  fgraph diff --sort total before after | labels | has '^More, as a share of all: b \+11.11%, a \+2.78%'
}

@test "merged comparisons keep no sample counts and no scale that hold for only one" {
  sample 'app 7 1.000000: 100 cpu-clock:' f >recording
  fgraph diff --scale 3 recording recording -o counted.svg
  fgraph diff before after -o folded.svg
  fgraph render counted.svg counted.svg | xpath 'string(//profile/@scale)' | is 3
  fgraph render counted.svg folded.svg -o merged.svg 2>said
  has 'were not judged alike' <said
  xpath 'count(//section[contains(@name, "samples")])' <merged.svg | is 0
  xpath 'string(//profile/@scale)' <merged.svg | is 1
}

@test "a diff's SVG reads back with both sides and its verdicts" {
  fgraph diff before before --vs after after --alpha 0.01 -o diff.svg
  fgraph collapse diff.svg | cmp - <(fgraph diff --format folded before before --vs after after)
  fgraph render diff.svg | cmp - diff.svg
  flagged diff.svg | is '+added +slower -gone'
  field .test diff.svg | is '"runs"'
}

@test "--focus keeps the scale of the whole" {
  field '[.scale, .functions[0].name, .functions[0].significant]' --focus slower before after |
    is '[2,"slower",true]'
}

@test "a wrong list of runs is a usage error" {
  refuses 2 'name two profiles' diff
  refuses 2 'name two profiles' diff before after after
  refuses 2 'name two profiles' diff before after --vs
  refuses 2 'given twice' diff before --vs after --vs after
  refuses 2 'between 0 and 1' diff --alpha 5 before after
  refuses 1 'before: it is one profile' diff before
  refuses 1 'missing: cannot open it' diff before missing
}

@test "two functions that trade places do not set the scale" {
  write before 'main;a 900' 'main;b 101'
  write after 'main;a 100' 'main;b 901'
  flagged before after | is '+b -a'
  write after 'main;a 90' 'main;b 101'
  flagged before after | is -a
}

@test "functions with a handful of samples do not outvote a large one" {
  write before 'main;serve 57001' 'main;a 3' 'main;b 3' 'main;c 1'
  write after 'main;serve 57002' 'main;a 2' 'main;b 2' 'main;c 1'
  between "$(field .scale before after)" 0.99 1.01
}

@test "the report shows a rise that is spread over many callees" {
  { seq -f 'main;parse;f%g 21' 100 && echo 'main;idle 5000'; } >before
  { seq -f 'main;parse;f%g 31' 100 && echo 'main;idle 4000'; } >after
  fgraph diff --format text --scale none before after | has '^\+14.08% +\+47.6% +2,100 +3,100 +parse$'
}

@test "a library's own thread is charged where it enters the kernel" {
  wait_in() {
    sample "app 7 1.000000: $1 offcpu-time:" "${@:2}" 'futex_wait ([kernel.kallsyms])' \
      'pthread_cond_wait (/lib/libc.so.6)' 'start_thread (/lib/libc.so.6)'
  }
  wait_in 2000000000 >before
  wait_in 2000000000 'schedule ([kernel.kallsyms])' >after
  field '[.functions[] | select(.self_after > 0) | [.name, .change]]' before after |
    is '[["pthread_cond_wait",0]]'
}

@test "a picture states a change of the total that no function has" {
  rm -f before after
  for i in {1..64}; do
    echo "main;h$i $((100 + i))" >>before
    echo "main;h$i $((200 + 2 * i))" >>after
  done
  fgraph diff before after --scale none -o diff.svg
  has '<text.*The total rose significantly, by 100.00%' <diff.svg
  fgraph diff diff.svg --scale none | grep -c 'label="the total" value="rose' | is 1
  fgraph diff after before --scale none | has 'The total fell significantly, by 50.00%'
  fgraph diff before before --scale none | lacks 'The total (rose|fell)'
}

@test "after a filter, the shares say that they are of what it kept" {
  write before 'main;parse 1001' main\;{x,y,z}' 1000'
  write after 'main;parse 2002' main\;{x,y,z}' 1000'
  fgraph diff before after --format text | has 'Of all'
  fgraph diff before after --format text --focus parse >report
  has 'Of kept' <report
  lacks 'Of all' <report
}

@test "a few samples are no sign of inlining" {
  write before 'main;parse 1' 'main;parse;lex 3' 'main;x 5'
  write after 'main;parse 4' 'main;x 5'
  field .warnings before after | is '[]'
}
