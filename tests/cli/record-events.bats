#!/usr/bin/env bats
# fgraph record -e: globs, groups and terms.
# bats file_tags=parallel

load common
load recording

# The name, type, config and excluded levels of each event of a recording.
attrs() {
  perf evlist -v -i "$1" | grep -Eo '^[^ ]+|(type|config): [0-9a-fx]+,|exclude_(user|kernel)' | grep -v '^#'
}

@test "globs, groups and terms select what they do in perf" {
  needs_perf
  build blocks
  local events='faults/period=3,name=mine/u,software/config=5,period=9/,sched:sched_process_e[x]e*,'
  events+='{minor-faults/period=7/k,major-faults/period=1/}:u'
  perf_record -e "$events" ./blocks
  fgraph record -o own.data -e "$events" ./blocks
  diff <(attrs perf.data) <(attrs own.data)
}

@test "a glob takes every tracepoint that matches" {
  needs_root
  fgraph record -o run.data -e 'sched:sched_process_[ef][xo][er]?' sh -c '/bin/true; /bin/true; :'
  fgraph collapse --event sched:sched_process_fork run.data | weight | is 2
  fgraph collapse --event sched:sched_process_exec run.data | weight | is 3
  refuses 1 'no tracepoint sched:absent\*' record -e 'sched:absent*' true
}

@test "each event has its own period and name" {
  needs_root
  build blocks
  fgraph record -c 10 -o run.data -e '{page-faults/period=100,name=few/,minor-faults}' ./blocks
  between "$(fgraph collapse --samples --event few run.data | weight touch_pages)" 45 55
  between "$(fgraph collapse --samples --event minor-faults run.data | weight touch_pages)" 495 505
}

@test "the term freq overrides -F" {
  needs_permission
  build shares
  fgraph record -F 99 -e cpu-clock/freq=2000/ --format folded ./shares 0.05 >stacks
  awk '{ print $NF % 500000 }' stacks | uniq | is 0
  fgraph record -F 99 -e cpu-clock/freq=2000/ ./shares 0.05 | has '2,000 Hz'
}

@test "a term that cannot be honoured is refused" {
  needs_permission
  refuses 1 "term 'call-graph' is not supported" record -e cpu-clock/call-graph=no/ true
  refuses 1 'period needs a number' record -e faults/period=x/ true
  refuses 1 'more than 0' record -e faults/period=0/ true
  refuses 1 'at least 10000 nanoseconds' record -e cpu-clock/period=5/ true
  refuses 1 'above kernel.perf_event_max_sample_rate' record -e cpu-clock/freq=2000000000/ true
  refuses 1 'leave its period or freq out' record --off-cpu -e cs/period=5/ true
  refuses 1 'unknown modifier' record -e '{cpu-clock,faults}:S' true
  refuses 1 'lacks the slash' record -e cpu-clock/period=100000 true
  refuses 1 'lacks the brace' record -e '{cpu-clock,faults' true
  refuses 1 "no event 'absent/event=1/'" record -e absent/event=1/ true
}
