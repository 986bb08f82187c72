#!/usr/bin/env bats
# fgraph compare: how it runs its two commands, and what it does when they fail.

# bats file_tags=parallel
# shellcheck disable=SC2016 # for the shells that the tests start

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  build request
}

# Runs a light comparison of two commands that are added to a busy one.
compare() {
  fgraph compare -F 999 "${@:1:$#-2}" "./request 0; ${*: -2:1}" "./request 0; ${*: -1}"
}

@test "it warms up, then alternates as ABBA, and prepares before every run" {
  compare --runs 2 --prepare 'printf p >>log' 'printf A >>log' 'printf B >>log' >report
  echo >>log
  is pApBpApBpBpA <log
  has 'between 2 pairs of runs, made in turn' <report
  has "printf A >>log' \(before\) vs .*printf B >>log' \(after\)" <report
}

@test "each side can have its own --prepare, and the warm-up can be left out" {
  compare -r 1 -w 0 -p 'printf a >>log' -p 'printf b >>log' 'printf A >>log' 'printf B >>log' >report
  echo >>log
  is aAbB <log
  has '^Wall time: .*one pair of runs gives no interval' <report
  has 'the variation within each run' <report
}

@test "the commands get no input, and their output stays out of the report" {
  echo secret | compare -q --runs 1 'cat >>input; echo loud' 'echo louder >&2' >report 2>said
  is_empty <input
  is_empty <said
  lacks '^loud' <report
}

@test "--together runs both at once on one CPU" {
  mkfifo pipe
  # The warm-up runs are in turn. After them, each command waits for the other.
  compare --together --runs 1 -p 'echo >>prepared' \
    'grep Cpus_allowed_list /proc/self/status >a; [ "$(wc -l <prepared)" -le 2 ] || echo >pipe' \
    'grep Cpus_allowed_list /proc/self/status >b; [ "$(wc -l <prepared)" -le 2 ] || cat pipe' >report
  has ':\s+[0-9]+$' <a
  cmp a b
  has '^Wall time: .*while sharing CPUs' <report
}

@test "a command that fails stops it, with its output and without a report" {
  refuses 1 "exit 7' failed with exit status 7" compare -o report.md ./request \
    'seq 100; printf "\033[2Jbroken\n" >&2; exit 7'
  has '^fgraph: \| 100$' <refused.err
  has 'broken$' <refused.err
  lacks $'\033|\\| 5$' <refused.err
  [[ ! -e report.md ]]
  refuses 1 'not found' compare ./request ./missing
  refuses 1 "'false' failed" compare --prepare false ./request ./request
}

@test "a failure while both run ends the other" {
  refuses 1 'exit status 1' compare --together --runs 1 \
    '[ ! -e warm ] || { echo $$ >pid; exec sleep 100; }' \
    '[ -e warm ] || exec touch warm; until [ -s pid ]; do sleep 0.01; done; false'
  [[ ! -e /proc/$(<pid) ]]
}

@test "an interruption reports the pairs so far, and does not pass a gate" {
  local command='./request 0; echo >>runs; [ "$(wc -l <runs)" -lt 5 ] || { kill -TERM $PPID; sleep 100; }'
  fgraph compare -F 999 -w 0 "$command" "$command" >report 2>said
  has 'between 2 pairs' <report
  has 'interrupted' <said
  rm runs
  run -1 fgraph compare -F 999 -w 0 --fail-above 1000 "$command" "$command"
  has 'cannot pass' <<<"$output"
  refuses 1 'interrupted before' compare "$command" "$command"
}

@test "a spent --duration ends it after one pair" {
  compare --duration 1ms --format json : : | jq -c '[.runs_before, .runs_after, .scale]' | is '[1,1,1]'
  compare --duration 1ms --fail-above 10 -o report.txt : 'sleep 1' 2>said || (($? == 3))
  has 'the time ran out after 1 pair' <said
  has 'passed, but .* may be noise|regressed' <said
}

@test "its SVG gives the same report again" {
  compare -q --runs 2 -o diff.svg : :
  fgraph render -q diff.svg | cmp - diff.svg
  fgraph diff --format text diff.svg >report
  has '^CPU time: .* with 99% confidence' <report
  has 'before × 1, .*2 pairs of runs' <report
}

@test "wrong usage is refused before anything runs" {
  refuses 2 'name two shell commands' compare 'touch ran'
  refuses 2 'exclude each other' compare --runs 2 --duration 2 'touch ran' :
  refuses 2 'once for each' compare -p : -p : -p : 'touch ran' :
  refuses 2 'needs a warm-up' compare --together -w 0 'touch ran' :
  refuses 2 'option of fgraph diff' compare --scale 2 'touch ran' :
  refuses 1 'missing/report.md' compare -o missing/report.md 'touch ran' :
  [[ ! -e ran ]]
}

@test "the shell that holds a command leaves it no trace of the gate" {
  compare -r 1 -w 0 'env >variables' 'ls -l /proc/$$/fd/ >files' >report
  lacks FGRAPH_GATE <variables
  has ' 0 -> /dev/null' <files
}

@test "a picture has both timings, and they are said unless -q" {
  compare -r 2 -w 0 -o diff.svg true true 2>said
  for clock in Wall CPU; do
    has "$clock time: .* a run" <said
    has "<text.*$clock time: .* a run" <diff.svg
  done
  compare -q -r 1 -w 0 -o diff.svg true true 2>said
  is_empty <said
}
