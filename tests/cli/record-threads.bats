#!/usr/bin/env bats
# fgraph record: the recorder's own threads.

# bats file_tags=tsan

load common
load recording

@test "the thread that empties the recorder's buffers hands its samples over" {
  needs_permission
  build threads
  fgraph record -e cpu-clock -o threads.data ./threads 4 0.4
  between "$(fgraph collapse threads.data | weight ';worker')" 0.2e9 0.8e9
}
