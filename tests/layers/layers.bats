#!/usr/bin/env bats
# The check of the layers, on small trees that keep its rules and that break them.

load ../cli/common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  for folder in src/{cli,tui,record,perf,profile,base} collapse/format render; do
    mkdir -p "$folder"
    touch "$folder/api.h"
  done
}

# Writes and compiles FILE, which defines FUNCTION and calls the further ones: define FILE FUNCTION...
define() {
  local file=$1 name=$2 callee declarations='' calls=''
  for callee in "${@:3}"; do
    declarations+="void $callee(void); "
    calls+="$callee(); "
  done
  write "$file" "$declarations" "void $name(void) { $calls}"
  mkdir -p "build/${file%/*}"
  ${CC:-cc} -c "$file" -o "build/${file%.c}.o"
}

passes() {
  run -0 "$BATS_TEST_DIRNAME/check" build
  [[ -z $output ]]
}

# Fails unless the check fails, and prints exactly the given lines.
reports() {
  run -1 "$BATS_TEST_DIRNAME/check" build
  is "$@" <<<"$output"
}

@test "includes within a layer and downwards pass, and so do calls that go one way" {
  write src/cli/api.h '#include "tui/api.h"' '#include "collapse/format/api.h"' '#include "render/api.h"'
  write collapse/top.h '#include "collapse/format/api.h"' '#include "perf/api.h"'
  write src/base/more.h '#include "api.h"' '#include <stdio.h>' '#include <perf/of_the_system.h>'
  define src/cli/main.c start left right
  define render/left.c left bottom
  define render/right.c right bottom left
  define src/base/bottom.c bottom bottom in_a_library
  passes
}

@test "an include of a higher layer fails, however it is spelled" {
  write src/base/api.h '#include "profile/api.h"' '#  include "../cli/api.h"' '#include <render/api.h>' \
    '#include "src/perf/api.h"' '#include "profile/generated.pb-c.h"'
  reports 'src/base/api.h:1: src/base must not include src/profile/api.h' \
    'src/base/api.h:2: src/base must not include src/cli/api.h' \
    'src/base/api.h:3: src/base must not include render/api.h' \
    'src/base/api.h:4: src/base must not include src/perf/api.h' \
    'src/base/api.h:5: src/base must not include src/profile/generated.pb-c.h'
}

@test "collapse, render and src/record must not include each other" {
  write collapse/format/api.h '#include "render/api.h"' '#include "record/api.h"'
  write render/api.h '#include "collapse/format/api.h"' '#include "record/api.h"'
  write src/record/api.h '#include "collapse/format/api.h"' '#include "render/api.h"'
  reports 'collapse/format/api.h:1: collapse must not include render/api.h' \
    'collapse/format/api.h:2: collapse must not include src/record/api.h' \
    'render/api.h:1: render must not include collapse/format/api.h' \
    'render/api.h:2: render must not include src/record/api.h' \
    'src/record/api.h:1: src/record must not include collapse/format/api.h' \
    'src/record/api.h:2: src/record must not include render/api.h'
}

@test "a file in no layer fails" {
  mkdir src/misc
  touch src/misc/api.h src/loose.h
  reports 'src/loose.h: its folder is not in the list of layers' \
    'src/misc/api.h: its folder is not in the list of layers'
}

@test "two files that call each other fail" {
  define render/a.c a b
  define render/b.c b a
  reports 'a cycle of 2 files:' '  render/a.c uses b of render/b.c' '  render/b.c uses a of render/a.c'
}

@test "a cycle through a third file fails, and names only the files in it" {
  define src/cli/main.c start a
  define render/a.c a b
  define render/b.c b c
  define render/c.c c a bottom
  define src/base/bottom.c bottom
  reports 'a cycle of 3 files:' '  render/a.c uses b of render/b.c' '  render/b.c uses c of render/c.c' \
    '  render/c.c uses a of render/a.c'
}

@test "a missing object fails, and the object of a deleted file is ignored" {
  define render/a.c a b
  define render/b.c b a
  mv render/b.c b.c
  passes
  rm build/render/a.o
  define render/z.c z
  run ! "$BATS_TEST_DIRNAME/check" build
  has build/render/a.o <<<"$output"
}
