#!/usr/bin/env bats
# A .data keeps the whole recording, and what it saves of the options are only defaults.
# bats file_tags=parallel

load common
load recording

@test "no filter is applied to a .data, and each is named" {
  needs_permission
  build shares
  fgraph record --no-inline --skip-after holder --fold-recursion --comm nothing --time 9, --srcline \
    -o whole.data ./shares 0.3 2>said
  has 'without --no-inline, --skip-after, --fold-recursion, --comm, --time, --srcline;' <said
  rm shares
  fgraph collapse whole.data >stacks
  has ';main;holder;inlined;' <stacks
  has ';large_frames;large_frames;' <stacks
  fgraph collapse --no-inline whole.data | lacks ';inlined'
}

@test "options that a .data does honour are not named" {
  needs_permission
  fgraph record --off-cpu --min-wait 1ms --state blocked -o waits.data sleep 0.1 2>said
  sed -n '/saved without/p' said | is_empty
  fgraph collapse waits.data | has '^sleep;.*\[blocked\]'
}

@test "--min-wait 0 and --state any clear the saved defaults" {
  needs_permission
  fgraph record --off-cpu --min-wait 1000 -o long.data sleep 0.1
  refuses 1 'no stack is left after --min-wait; .*saved with, by --min-wait 0' collapse long.data
  fgraph collapse --min-wait 0 long.data | has '^sleep;.*\[blocked\]'

  fgraph record --off-cpu --state preempted -o preempted.data sleep 0.1
  { fgraph collapse preempted.data || :; } | weight '\[blocked\]' | is 0
  between "$(fgraph collapse --state any preempted.data | weight '\[blocked\]')" 0.09e9 60e9
}

@test "--event wall-clock means the same for a .data as for its SVG" {
  needs_permission
  build shares
  fgraph record --wall -o wall.data sh -c './shares 0.1; sleep 0.1'
  fgraph render wall.data -o wall.svg
  fgraph collapse --event wall-clock wall.svg >wanted
  has '\[blocked\]' <wanted
  has ';holder' <wanted
  fgraph collapse --event wall-clock wall.data | diff wanted -
  fgraph collapse --event wall-clock --min-wait 1ms wall.data | has ';holder'
  refuses 1 "wall-clock" collapse --event wall-clock --off-cpu --min-wait 1ms wall.data
  refuses 1 "no event 'wall-clock'" collapse --event wall-clock "$ROOT/samples/stall-cpu.data"
}

@test "in a diff, unnamed functions match by offset only if the build is the same" {
  needs_permission
  build stripped -s -Wl,--build-id=0x1111111111111111
  fgraph record -q -o before.data ./stripped 0.25 0.05
  fgraph record -q -o after.data ./stripped 0.05 0.25
  fgraph diff -q --scale none before.data after.data -o diff.svg
  fgraph diff -q --scale none --format text diff.svg >report
  has '^ *\+[0-9]{2}\.[0-9]+% .* stripped\+0x[0-9a-f]+$' <report
  has '^ *-[0-9]{2}\.[0-9]+% .* stripped\+0x[0-9a-f]+$' <report
  build stripped -s -Wl,--build-id=0x2222222222222222
  fgraph record -q -o rebuilt.data ./stripped 0.05 0.25
  fgraph diff -q --format json before.data rebuilt.data >report
  has '\[stripped\]' <report
  lacks 'stripped\+0x' <report
}
