#!/usr/bin/env bats
# What fgraph compare and fgraph diff find in real runs.

# bats file_tags=unsanitized
# shellcheck disable=SC2016 # for the shells that the tests start

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  build request
}

# The functions whose self weight changed significantly and by over 5% of the total, in a JSON report.
changed() {
  jq --raw-output '[.functions[] | select(.significant and (.change | fabs) > 0.05) |
    (if .change > 0 then "+" else "-" end) + .name] | join(" ")'
}

@test "it finds more work, stops once it is sure, and trips the gate" {
  run -3 fgraph compare --no-inline --format json -o report --fail-above 10 './request 1' './request 5'
  has 'checksum regressed' <<<"$output"
  changed <report | is +checksum
  between "$(jq .cpu_time.change report)" 0.4 0.8
  jq -c '[.cpu_time.significant, .runs_before < 30]' report | is '[true,true]'
}

@test "a longer sleep trips the gate by wall time, and points to --wall" {
  run -3 fgraph compare --runs 6 -F 999 -o report.txt --fail-above 50 './request 0 0' './request 0 20'
  has 'the wall time regressed' <<<"$output"
  has ' --wall compares the waits' <report.txt
}

@test "a longer sleep trips the gate when both run together, and under --hide" {
  run -3 fgraph compare --together --hide parse --runs 4 -F 999 -o report.txt --fail-above 50 \
    './request 0 0' './request 0 40'
  has 'the wall time regressed' <<<"$output"
}

@test "the shell does not wait beside a single program" {
  needs_root
  fgraph compare -q --off-cpu --runs 1 -w 0 --format json 'sleep 0.2 2>&1' 'sleep 0.2' >report
  between "$(jq .total_before report)" 190000000 350000000
}

@test "a longer wait is charged to the function that waits, and to no other" {
  needs_root
  for mode in --wall --off-cpu; do
    fgraph record -q --no-inline $mode -o before.data ./request 1 5
    fgraph record -q --no-inline $mode -o after.data ./request 1 30
    fgraph diff --no-inline --format json before.data after.data >report
    changed <report | is +query
    between "$(jq .scale report)" 0.8 1.25
  done
}

@test "larger allocations are charged to the function that allocates" {
  needs_root
  fgraph record -q --alloc -o before.data ./request 0 0 1000
  fgraph record -q --alloc -o after.data ./request 0 0 3000
  fgraph diff --format json before.data after.data >report
  changed <report | is +query
  jq .scale report | is 1
}

@test "the manual's CI job comments on a pull request, and fails it if it is slower" {
  needs git
  put_fgraph_on_path
  write bin/gh '#!/bin/sh' 'echo "$@" >posted; for last; do :; done; cat "$last" >>posted'
  chmod +x bin/gh
  awk '/^```/ { is_inside = 0 } is_inside; /name: Compare/ { is_step = 1 } is_step && /run: \|/ { is_inside = 1 }' \
    "$ROOT/docs/compare.md" >job
  git init -q project && cd project
  cp "$PROGRAMS"/{request.c,common.h} .
  write Makefile 'benchmark:' $'\tcc -O2 -D_GNU_SOURCE request.c -o benchmark'
  commit() { git add . && git -c user.name=test -c user.email=test@localhost commit -qm "$1"; }
  commit base
  sed -i 's/words, 1, 1)/words, 1, 6)/' request.c
  commit slower
  BASE=HEAD~ NUMBER=7 run -3 bash -e ../job
  has '^pr comment 7 ' <posted
  has '^CPU time: ' <posted
  has '^\| \+[0-9.]+% \| .* .checksum. \|$' <posted
}
