#!/usr/bin/env bats
# Names and stacks of code that is built or loaded in unusual ways.

# bats file_tags=parallel

load common
load recording

WHOLE=';_start;.*;main;outer;middle;leaf[; ]'
EXPORTED=';_start;.*;main;outer;[^;]*nested[^;]*;leaf[; ]'

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  RECORDER=(fgraph)
}

build_both() {
  build loader
  build nested -shared -fPIC "$@"
}

# Records into saved.data, and leaves its stacks in ./stacks and the recorder's messages in ./said.
record() {
  "${RECORDER[@]}" record -e cpu-clock -F 999 -o saved.data "$@" 2>said
  fgraph collapse -q saved.data >stacks
}

# Starts a command, and records it once it is ready.
attach() {
  rm -f ready
  start "$@"
  await test -e ready
  record -p "$STARTED" --duration 0.3
  kill "$STARTED"
}

mostly() {
  between "$(share stacks "$1")" 85 100 || { cat stacks said && false; }
}

without_root() {
  needs_nobody
  RECORDER=(as_nobody ./fgraph)
  NOBODY=(setpriv --reuid 65534 --regid 65534 --clear-groups)
}

@test "a program's text that is moved to anonymous memory keeps its names" {
  for flags in -pie -no-pie '-no-pie -Wl,-z,noseparate-code'; do
    # shellcheck disable=SC2086 # several flags
    build loader "$PROGRAMS/nested.c" -rdynamic $flags
    record ./loader moved self
    mostly "$WHOLE"
    attach ./loader moved self 20
    mostly "$WHOLE"
  done
}

@test "so does a library's" {
  build_both
  record ./loader moved ./nested 0.4
  mostly "$WHOLE"
  record ./loader refilled ./nested 0.4
  mostly "$WHOLE"
  attach ./loader moved ./nested 20
  mostly "$WHOLE"
}

@test "a program's moved text is named in perf's recording too" {
  needs_perf
  build loader "$PROGRAMS/nested.c" -rdynamic
  perf_record -e cpu-clock -F 999 --call-graph dwarf ./loader moved self
  fgraph collapse perf.data >stacks 2>said
  mostly "$WHOLE"
}

@test "generated code in the place of an unloaded library does not get its names" {
  needs_x86
  build_both
  record ./loader replaced ./nested
  mostly '\[perf-[0-9]+.map\]'
  lacks ';(outer|leaf)[; ]' <stacks
  has 'unnamed code.*; if that is generated code' <said
  grep unnamed said | lacks 'node|java|python'
}

@test "without root, a library in an open memfd has all its names" {
  without_root
  for id in sha1 none; do
    build_both -Wl,--build-id=$id
    record ./loader memfd ./nested
    mostly "$WHOLE"
    attach "${NOBODY[@]}" ./loader memfd ./nested 20
    mostly "$WHOLE"
  done
}

@test "without root, a library whose file is gone is unwound, and has its exported names" {
  without_root
  for how in deleted closed-memfd; do
    build_both
    attach "${NOBODY[@]}" ./loader $how ./nested 20
    mostly "$EXPORTED"
    has 'nested; its file is gone.*record as root' <said
    build_both
    record ./loader $how ./nested
    mostly "$EXPORTED|$WHOLE"
  done
}

# Stores ./nested in app.zip at offset 65536, after a member that pads it.
zip_library() {
  needs zip
  build_both -Wl,-e,outer
  head -c $((65536 - 30 - 3 - 30 - 6)) /dev/zero >pad
  zip -q -0 -X app.zip pad nested
  rm nested
}

@test "a library is named from within a zip" {
  zip_library
  record ./loader zip app.zip 0.2 65536
  mostly "$WHOLE"
  fgraph collapse --srcline saved.data | has ';leaf:nested.c:[0-9]+'
  attach ./loader zip app.zip 20 65536
  mostly "$WHOLE"
}

@test "and in perf's recording" {
  needs_perf
  zip_library
  perf_record -e cpu-clock -F 999 --call-graph dwarf ./loader zip app.zip 0.2 65536
  fgraph collapse perf.data >stacks 2>said
  mostly "$WHOLE"
}

@test "code that is mapped from any other file is unnamed, and the warning says why" {
  zip_library
  head -c -22 app.zip >cut.zip
  record ./loader zip cut.zip 0.2 65536
  mostly '\[cut.zip\]'
  has 'cut.zip; it is neither an ELF file nor a zip' <said
}

@test "a file without section headers is unwound, and has its exported names" {
  for hash in gnu sysv; do
    build_both -Wl,--hash-style=$hash
    # Clear e_shoff, and then e_shnum and e_shstrndx.
    dd if=/dev/zero of=nested bs=1 seek=40 count=8 conv=notrunc status=none
    dd if=/dev/zero of=nested bs=1 seek=60 count=4 conv=notrunc status=none
    record ./loader plain ./nested
    mostly "$EXPORTED"
    fgraph collapse -q --addrs saved.data | has ';outer;nested\+0x[0-9a-f]+;leaf'
  done
}

@test "DWARF that is compressed with zstd gives inlined calls and lines, or a warning if it is damaged" {
  needs objcopy readelf
  build shares
  objcopy --compress-debug-sections=zstd shares || skip "needs an objcopy with zstd"
  record ./shares 0.2
  has ';main;holder;inlined' <stacks
  fgraph collapse --srcline saved.data | has ';inlined:shares.c:[0-9]+'
  offset=$(readelf -SW shares | sed -n 's/.* \.debug_info *PROGBITS *[0-9a-f]* \([0-9a-f]*\) .*/\1/p')
  dd if=/dev/zero of=shares bs=1 seek=$((0x$offset + 24)) count=4 conv=notrunc status=none
  record ./shares 0.2
  lacks ';inlined' <stacks
  has 'in .*/shares are left out: its DWARF is damaged' <said
}

# Fails unless each address has the same frames with a .dwp as with the .dwo files that it is made of.
package_is_as_split() {
  local compiler=$1 packager=$2 name
  for name in nested shares; do
    CC=$compiler compile $name -c -gsplit-dwarf "${@:3}"
  done
  cc -pthread nested.o shares.o -o shares
  record ./shares 0.2
  fgraph collapse --srcline saved.data >with-dwo
  "$packager" nested.dwo shares.dwo -o shares.dwp
  rm ./*.dwo
  fgraph collapse --srcline saved.data | diff with-dwo -
  has ';holder:shares.c:[0-9]+;inlined:' <with-dwo
  rm shares.dwp
}

@test "a .dwp of DWARF 4 gives inlined calls" {
  needs dwp
  package_is_as_split cc dwp -gdwarf-4
}

@test "a .dwp of DWARF 5 gives inlined calls" {
  needs clang llvm-dwp
  package_is_as_split clang llvm-dwp -gdwarf-5
  package_is_as_split clang llvm-dwp -gdwarf-5 -ffunction-sections
}

@test "a file without a build id that is overwritten between two processes has each one's names" {
  build loader "$PROGRAMS/nested.c" -rdynamic -Wl,--build-id=none -DLEAF=new_leaf
  mv loader new
  build loader "$PROGRAMS/nested.c" -rdynamic -Wl,--build-id=none -DLEAF=old_leaf
  record sh -c './loader plain self 0.3; cat new >loader; ./loader plain self 0.3'
  fgraph collapse --group-by pid saved.data | sed -nE 's/(;.*)?;((old|new)_leaf)[; ].*/ \2/p' | sort -u >leaves
  cut -d ' ' -f 2 leaves | sort | is new_leaf old_leaf
  [[ $(cut -d ' ' -f 1 leaves | sort -u | wc -l) == 2 ]]
}

@test "--srcline keeps the lines of a program that has changed since the recording" {
  for id in sha1 none; do
    build shares -Wl,--build-id=$id
    record ./shares 0.1
    fgraph collapse --srcline saved.data | tee before | has ';holder:shares.c:'
    compile shares -O1 -Wl,--build-id=$id -o other
    cat other >shares
    touch saved.data
    fgraph collapse --srcline saved.data 2>said | diff - before
    [[ $(<said) != *changed* ]]
  done
}

@test "--srcline says so if a recording has no lines, and its program is gone" {
  fgraph collapse --srcline "$ROOT/tests/data/versions/1.data" 2>&1 >/dev/null |
    has 'source lines in .* are left out, as it has changed or gone'
}

@test "perf's recording of a JVM without a perf map is told about Java only" {
  needs java perf
  perf record -q -e cpu-clock -g -o saved.data java "$PROGRAMS/Spin.java"
  fgraph collapse saved.data 2>said >stacks
  has 'run java with .*DumpPerfMapAtExit' <said
  lacks 'node|python' <said
}
