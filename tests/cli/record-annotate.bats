#!/usr/bin/env bats
# fgraph annotate, and the lines that recordings, SVGs and pprof files keep.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  mkdir src
  cp "$PROGRAMS/lines.c" src
  touch -d '1 hour ago' src/lines.c
}

# Builds ./lines with a compiler and its flags, and records its page faults: record NAME FAULTS CC...
record() {
  "${@:3}" -O2 -g -D_GNU_SOURCE src/lines.c -o lines
  fgraph record -q -e page-faults:u -c 1 --call-graph dwarf,512 -o "$1" ./lines "$2"
}

line() {
  grep -n "/\* $1 \*/" src/lines.c | cut -d : -f 1
}

# Prints the self and total weight of a marked line: weights MARK FUNCTION ARGUMENT...
weights() {
  fgraph annotate -q --format json "${@:2}" |
    jq -r --argjson line "$(line "$1")" '.functions[0].lines[] | select(.line == $line) | "\(.self) \(.total)"'
}

has_right_lines() {
  weights FIRST work "$1" | is '1000 1000'
  weights SECOND work "$1" | is '500 500'
  weights INLINE_CALL work "$1" | is '0 300'
  weights CALL work "$1" | is '0 200'
  weights INLINED touch_inline "$1" | is '300 300'
  weights RECURSION touch_called "$1" | is '0 200'
  weights LEAF touch_called "$1" | is '200 200'
}

@test "lines have their self and total weights, in every format, after the program is gone" {
  record run.data 500 cc
  weights INLINED work run.data | is '300 300'
  rm lines
  fgraph render -q run.data -o run.svg
  fgraph render -q run.svg -o again.svg
  fgraph collapse -q run.data -o run.pb.gz
  for file in run.data run.svg again.svg run.pb.gz; do
    has_right_lines $file
    fgraph collapse -q $file | diff - <(fgraph collapse -q run.data)
  done
  weights FIRST work run.svg run.data | is '2000 2000'
  fgraph annotate work run.data 2>&1 | has 'instructions need the one build of .*/lines'
}

@test "the text has the source, the inlined lines and the instructions" {
  record run.data 500 cc
  fgraph annotate work run.data >text
  has "^ *4[0-9.]+% +4[0-9.]+% +$(line FIRST) +\*\(page .*FIRST" <text
  has '^Inlined into it: touch_inline, in .*/src/lines.c$' <text
  has "; lines.c:$(line INLINED) \(touch_inline\)" <text
  has '^ +9\.[0-9]+% +[0-9a-f]+  (callq|bl) .* <touch_called>$' <text
  fgraph annotate --format json work run.data | jq -c '[.functions[0].instructions[].self | select(. > 9)] | sort' | is '[300,500,1000]'
  fgraph annotate touch_inline run.data | has '^Instructions, inlined into work$'
  fgraph annotate --percent-limit 40 work run.data >hot
  lacks INLINE_CALL <hot
  has '^ +[0-9.]+% +\.\.\.$' <hot
}

@test "filters apply to the lines of a recording, and an SVG says that they cannot" {
  record run.data 500 cc
  weights CALL work --focus touch_called run.data | is '0 200'
  weights FIRST work --focus touch_called run.data | is_empty
  weights LEAF touch_called --fold-recursion run.data | is '200 200'
  fgraph render -q run.data -o run.svg
  refuses 1 'cannot be filtered' annotate --focus touch_called work run.svg
  fgraph render --focus touch_called run.svg -o part.svg 2>&1 | has 'lines cannot be filtered'
}

@test "the shares of instructions are those of perf annotate" {
  needs_perf
  needs objdump
  cc -O2 -g -D_GNU_SOURCE src/lines.c -o lines
  perf_record -e page-faults:u -c 1 ./lines
  perf annotate --stdio -i perf.data -s work 2>/dev/null | awk '$2 == ":" && $1 > 1 { print "0x" $3, $1 }' >theirs
  wc -l <theirs | is 3
  fgraph annotate -q --format json work perf.data | jq -r '.functions[0].instructions[] | select(.self > 9) | "\(.address): \(.self)"' |
    awk '{ printf "%s %.2f\n", $1, $2 / 18 }' | diff - theirs
}

@test "--source-path finds moved files, and a changed one is said to be so" {
  record run.data 500 cc
  mv src moved
  fgraph annotate work run.data | has 'lines.c, which was not found; give its directory with --source-path'
  for path in moved "$PWD/src=$PWD/moved"; do
    fgraph annotate --source-path "$path" work run.data | tee text | has FIRST
    lacks which <text
    has "/src/lines.c, read from .*moved/lines.c" <text
  done
  touch -d '1 minute' moved/lines.c
  fgraph annotate --source-path moved work run.data | has 'which is newer than the code that ran'
}

@test "a file that only has the same name is not preferred to the one that was compiled" {
  record run.data 500 cc
  mkdir -p other/src
  seq -f 'STRANGER %g' 100 >other/lines.c
  fgraph annotate --source-path other work run.data | tee text | has FIRST
  lacks 'STRANGER|read from' <text
  mv other/lines.c other/src
  fgraph annotate --source-path other work run.data | has STRANGER
}

@test "a checksum decides, whatever the file's time" {
  needs clang
  record run.data 500 clang -gdwarf-5 -fno-unroll-loops
  touch -d '1 minute' src/lines.c
  fgraph annotate work run.data | lacks which
  echo >>src/lines.c
  touch -d '1 hour ago' src/lines.c
  fgraph annotate work run.data | has 'which is not the file that was compiled'
}

@test "an SVG has source only with --source, only of sampled functions, and lists the files" {
  record run.data 500 cc
  fgraph render run.data -o plain.svg
  fgraph render --source run.data -o source.svg 2>&1 | has "embedded lines of $PWD/src/lines.c"
  fgraph render source.svg -o again.svg
  mv src moved
  fgraph annotate work source.svg | tee text | has '[0-9] +\*\(page .*SECOND'
  has '<touch_called>' <text
  lacks 'void work' <text
  for file in plain.svg again.svg; do
    fgraph annotate work $file | lacks 'SECOND|Instructions'
  done
  refuses 2 'needs an SVG with its viewer' render --source run.data -o x.folded
  refuses 2 'needs --source' render --source-path moved run.data
}

@test "debug information cannot make it read a pipe, a device or /proc" {
  mkfifo pipe
  for path in "$PWD/pipe" /dev/zero /proc/self/environ; do
    { echo "#line 1 \"$path\"" && cat "$PROGRAMS/lines.c"; } >src/lines.c
    record run.data 500 cc
    fgraph render --source run.data -o run.svg 2>&1 | lacks 'embedded lines of /(dev|proc|.*pipe)'
    fgraph annotate work run.data | has "^$path, which was not found"
  done
}

@test "a diff shows which line changed, also after the function has moved" {
  record old.data 500 cc
  record same.data 500 cc
  sed -i '1a\\n\n\n\n' src/lines.c
  record new.data 1500 cc
  fgraph annotate work old.data --vs new.data 2>said >text
  has 'moved by \+5 lines' <said
  grep -E '% \* +[0-9]' text | tee changed | has "^ *\+4[0-9.]+% \* +\+4[0-9.]+% \* +$(line SECOND) .*SECOND"
  wc -l <changed | is 1
  fgraph annotate --format json work old.data --vs same.data | jq '[.functions[0].lines[].significant] | any' | is false
  fgraph annotate work old.data new.data 2>&1 | has 'do not all have the same build of .*lines, so lines that moved are mixed up'
  fgraph annotate work old.data same.data 2>&1 | lacks 'mixed up'
}

@test "a side without lines is refused, and not taken for one without weight" {
  record run.data 500 cc
  fgraph render -q run.data -o run.svg
  fgraph collapse -q run.data -o run.folded
  refuses 1 'run.svg: its stacks have no lines of work' annotate work run.svg --vs run.data
  refuses 1 'run.folded: its stacks have no lines of work' annotate work run.data --vs run.data run.folded
}

@test "Python's functions have lines, and may be named without their files" {
  needs_x86
  needs /usr/bin/python3
  write app.py 'def outer():' '    inner()' 'def inner():' '    for i in range(20_000_000): pass' 'outer()'
  fgraph record -q -o run.data /usr/bin/python3 app.py
  fgraph annotate -q outer run.data | has '[5-9][0-9]\.[0-9]+% +2 +inner\(\)'
  fgraph render -q run.data -o run.svg
  fgraph annotate -q inner run.svg | has '^ *[5-9][0-9]\.[0-9]+% +[5-9][0-9]\.[0-9]+% +4 +for i'
}

@test "it says why there is nothing to show" {
  record run.data 500 cc
  refuses 1 "no function 'workk'; did you mean work" annotate workk run.data
  refuses 1 'did you mean work' annotate 'app::work(char *)' run.data
  refuses 2 'name a function' annotate
  write in 'main;work 5'
  refuses 1 'neither lines nor instructions: the input has none' annotate work in
  cc -O2 -D_GNU_SOURCE src/lines.c -o lines
  fgraph record -q -e page-faults:u -c 1 --call-graph dwarf,512 -o run.data ./lines
  fgraph annotate work run.data 2>said | has '<touch_called>'
  has 'work has no lines: build it with -g' <said
}
