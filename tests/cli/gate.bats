# fgraph diff --fail-above: what trips it, and what it says.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  # The second run is twice as long. On top of that, "slower" doubles, "gone" is removed and "added" is new.
  write before 'main;a 1000' 'main;b 2000' 'main;c 700' 'main;gone 300' 'main;slower 500'
  write after 'main;a 2000' 'main;added 400' 'main;b 4000' 'main;c 1400' 'main;slower 2000'
}

# Compares two runs of equal work, and prints only the messages.
gate() {
  fgraph diff --scale none --fail-above 5 -o report.txt "$@" before after
}

@test "--fail-above exits with 3, after writing the output" {
  run -3 fgraph diff --fail-above 10 -o report.md before after
  has 'slower regressed by 11.11%' <<<"$output"
  has '^\| \+11.11% \| \+100.0% \| 500 \| 2,000 \| .slower. \|$' <report.md
  for format in svg folded json text; do
    run -3 fgraph diff -q --fail-above 10% --format $format before after
    run -0 fgraph diff --fail-above 12 --format $format before after
  done
}

@test "--fail-above is tripped neither by noise nor by an improvement" {
  fgraph diff --fail-above 0 "$DATA"/real/diff-A[12].folded >out
  write after 'main;a 1000' 'main;b 2000' 'main;c 700'
  fgraph diff --fail-above 0 before after >out
}

@test "a slowdown spread over many functions trips it" {
  seq -f 'main;handlers;h%g 1001' 40 >before
  seq -f 'main;handlers;h%g 2001' 40 >after
  run -3 gate
  has 'the whole profile regressed by 99.90%.* under main → handlers$' <<<"$output"
  gate --gate self
}

@test "an automatic scale that hides a slowdown says so" {
  seq -f 'main;h%g 1001' 40 >before
  seq -f 'main;h%g 2001' 40 >after
  run -0 fgraph diff --fail-above 5 -o report.txt before after
  has 'passed after scaling, but the total rose by 100%.*--scale none' <<<"$output"
}

@test "a function's total trips it, even if the whole is no slower" {
  { seq -f 'main;handlers;h%g 1001' 40 && echo 'main;other 50000'; } >before
  { seq -f 'main;handlers;h%g 2001' 40 && echo 'main;other 10000'; } >after
  run -3 gate
  has 'handlers regressed by 44.42%' <<<"$output"
}

@test "a faster replacement passes, except with --gate self" {
  write before 'main;slow_sort 700' 'main;other 301'
  write after 'main;fast_sort 100' 'main;other 301'
  gate
  run -3 gate --gate self
  has 'fast_sort regressed by 9.99%' <<<"$output"
}

@test "a faster replacement passes although it calls old code" {
  write before 'main;slow_sort 700' 'main;other;memcpy 301'
  write after 'main;fast_sort;memcpy 200' 'main;other;memcpy 301'
  gate
}

@test "a new wrapper passes, unless what it wraps is slower" {
  write before 'main;work 700' 'main;other 301'
  write after 'main;wrapper;work 700' 'main;other 301'
  gate
  write after 'main;wrapper;work 1400' 'main;other 301'
  run -3 gate
  has 'the whole profile regressed by 69.93%' <<<"$output"
}

@test "new code is charged to its caller, and named" {
  write before 'main;serve;parse 700' 'main;other 1301'
  write after 'main;serve;parse 700' 'main;serve;audit;hash 400' 'main;other 901'
  run -3 gate
  has 'serve regressed by 19.99%.* under main → serve → audit → hash$' <<<"$output"
}

@test "a part is gated as a share of itself" {
  run -3 fgraph diff --focus slower --fail-above 50 -o report.txt before after
  has 'slower regressed by 100.00%' <<<"$output"
}

@test "new code that has no caller on both sides counts towards the whole" {
  write before 'main;a 3001' 'main;b 5000'
  write after 'main;a 3001' 'main;b 5000' 'worker;spin 4000'
  run -3 gate
  has 'the whole profile regressed by 49.99%.* under worker → spin$' <<<"$output"
}

@test "a faster replacement and a new wrapper pass together" {
  write before 'main;slow_sort 700' 'main;other;memcpy 301' 'main;serve;work 1000'
  write after 'main;fast_sort;memcpy 300' 'main;other;memcpy 301' 'main;serve;wrapper;work 1000'
  gate
}

@test "a renamed caller is not blamed for the work that it always did" {
  write before 'main;run;hot 1001' 'main;run;steady 3003'
  write after 'main;run2;hot 2001' 'main;run2;steady 3003'
  run -3 gate
  has 'regressed by 24.98%.* under main$' <<<"$output"
}

@test "a pass says if a rise above the limit may be noise" {
  write before 'main;a 31' 'main;b 40' 'main;c 50'
  write after 'main;a 45' 'main;b 40' 'main;c 50'
  run -0 gate
  has 'passed, but a rose by 11.57% .*may be noise' <<<"$output"
}

@test "--gate needs --fail-above" {
  refuses 2 'give that too' diff --gate self before after
}

@test "work where the baseline has none trips it" {
  write before 'main;other 1001'
  write after 'main;other 1001' 'main;audit 400'
  run -3 gate --focus audit
  has 'regressed by 100.00%' <<<"$output"
}

@test "Markdown and JSON carry the verdict" {
  run -3 fgraph diff --fail-above 10 -o report.md before after
  has '^The gate failed: slower regressed by 11.11%' <report.md
  run -3 fgraph diff --fail-above 10 -o report.json before after
  jq -r '.gate | "\(.failed) \(.message)"' report.json | has '^true slower regressed'
  fgraph diff --fail-above 12 --format json before before | jq -c .gate |
    is '{"failed":false,"message":"--fail-above passed"}'
}
