#!/usr/bin/env bats
# A recording with more waits than a timeline keeps.

# bats file_tags=parallel,unsanitized

load common
load recording

@test "over a million waits are summed as they are read, and none is lost" {
  needs_root
  build switches
  fgraph record --off-cpu --switch-events --call-graph fp -o many.data taskset -c 0 ./switches 1250000
  fgraph heatmap many.data -o many.svg 2>said
  has 'over a million samples, so their times are kept to' <said
  grep -c million said | is 1
  for flags in --off-cpu --samples; do
    fgraph collapse $flags many.data >stacks
    fgraph collapse --time 0, ${flags#--off-cpu} many.svg | diff - stacks
  done
}
