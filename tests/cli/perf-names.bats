#!/usr/bin/env bats
# The names and stacks of a perf.data: equal to perf's, and never wrong.

# bats file_tags=parallel

load common
load recording

# Removes the known differences from perf, which docs/perf-data.md lists.
normalise() {
  sed -E 's/@@?GLIBC_[0-9.]+//g; s/;\[truncated\]//; s/(;\[unknown\])+//; s/;cfree\b/;free/
    s/__restore_rt/[libc.so.6]/; s/;_dl_start_user;/;_start;/
    s/;(_init|[^;]*@plt|\[\[vdso\]\]) /;[stub] /; s/;(__GI_)?__(libc_)?/;/g'
}

# Records a command, and fails unless 99% of the weight is in stacks equal to perf's.
stacks_as_perf() {
  perf_record -e cpu-clock -F 999 "$@" >/dev/null
  # Some builds of perf put the return type before the name of a template.
  perf script -i perf.data --no-inline --no-demangle | fgraph collapse -q | normalise >theirs
  # perf names and unwinds the vDSO only if an earlier recording has left it in the user's cache.
  fgraph collapse -q --no-inline --ignore vdso perf.data | normalise >ours
  awk '{ weight = $NF; $NF = "" } FILENAME == "ours" { ours[$0] += weight; all += weight; next }
    { theirs[$0] += weight }
    END { for (stack in ours) same += ours[stack] < theirs[stack] ? ours[stack] : theirs[stack]
          print 100 * same / all }' ours theirs >same
  between "$(cat same)" 99 100 || { diff ours theirs | sed -n 1,20p; false; }
}

@test "C: PIE and not, linked by ld and by lld, by frame pointer and unwound" {
  needs_perf
  needs ld.lld
  for flags in '-fPIE -pie' '-fno-PIE -no-pie' '-fuse-ld=lld' '-fuse-ld=lld -no-pie'; do
    # shellcheck disable=SC2086 # several flags
    build shares -fno-omit-frame-pointer $flags
    stacks_as_perf -g ./shares 0.4
    has ';main;holder ' <ours
    [[ $flags == *lld* ]] || stacks_as_perf --call-graph dwarf ./shares 0.4
  done
}

@test "a signal, dlopen, fork and exec" {
  needs_perf
  build tangle -fno-omit-frame-pointer
  build plugin -fno-omit-frame-pointer -shared -fPIC
  stacks_as_perf -g ./tangle ./plugin
  perf_record -e cpu-clock --call-graph dwarf ./tangle ./plugin
  fgraph collapse perf.data >ours
  for path in 'interrupted;.*on_signal' plugged_in forked after_exec; do
    has ";main;$path" <ours
  done
}

@test "C++" {
  needs_perf
  needs g++
  g++ -O2 -g -fno-omit-frame-pointer "$PROGRAMS/shapes.cpp" -o shapes
  stacks_as_perf -g ./shapes
  has 'shapes::Grid<unsigned long>::operator\(\)' <ours
}

@test "Rust" {
  needs_perf
  needs rustc
  rustc -O -g -C force-frame-pointers=yes "$PROGRAMS/shapes.rs"
  stacks_as_perf -g ./shapes
  has 'shapes::Grid<.*>::shuffle' <ours
}

@test "node" {
  needs_perf
  needs node
  stacks_as_perf -g "${LISTING_MAP[@]}" node --perf-basic-prof-only-functions "$PROGRAMS/spin.js"
  has '(JS|LazyCompile):.*mix ' <ours
}

@test "Java" {
  needs_perf
  needs javac java
  javac -d . "$PROGRAMS/Spin.java"
  stacks_as_perf -g "${LISTING_MAP[@]}" java -XX:+PreserveFramePointer \
    -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Spin
  has 'Spin\.m(ix|ain)' <ours
}

@test "inlined calls and source lines, from gcc and from clang" {
  needs_perf
  needs clang
  line=$(grep -n '^    inlined();' "$PROGRAMS/shares.c" | cut -d: -f1)
  for compiler in cc clang; do
    CC=$compiler build shares
    perf_record -e cpu-clock --call-graph dwarf ./shares 0.2
    fgraph collapse perf.data | has ';main;holder;inlined(_\[i\])?;burn'
    fgraph collapse --no-inline perf.data | lacks ';burn'
    fgraph collapse --srcline perf.data | has ";holder:shares.c:$line;inlined"
    perf script -i perf.data --no-inline | fgraph collapse --inline | has ';main;holder;inlined(_\[i\])?;burn'
  done
}

@test "a rebuilt program gives no wrong name, and --symfs gives the right ones" {
  needs_perf
  for flag in --buildid-mmap --buildid-all --no-buildid; do
    build shares
    perf_record $flag -e cpu-clock -g ./shares 0.1
    mkdir -p "root$PWD"
    mv shares "root$PWD"
    build shares -O1
    fgraph collapse perf.data 2>said | lacks ';(holder|large_frames|compare)[; ]'
    has 'unnamed frames in .*/shares; .*build id.*--symfs' <said
    fgraph collapse --symfs root perf.data | has holder
  done
}

@test "another kernel's frames stay unnamed" {
  needs_shared
  fgraph collapse "$SHARED/public/perf-data/perf.data.hw_and_sw-3.4" 2>said >folded
  lacks ';[^[]' <folded
  has 'another kernel was recorded.*--kallsyms' <said
}

@test "a stripped program is told apart by function, or named by a file beside it" {
  needs_perf
  needs objcopy xz
  build shares -Wl,--build-id
  objcopy --only-keep-debug shares symbols
  strip shares
  cp shares bare
  perf_record -e cpu-clock --call-graph dwarf ./shares 0.2
  fgraph collapse perf.data 2>said | lacks ';holder[; ]'
  has 'unnamed code in .*/shares; install its debug symbols.*--debuginfod' <said
  start=$(nm symbols | sed -n 's/^0*\(.*\) t holder$/\1/p')
  fgraph collapse --addrs perf.data | has ";shares\+0x$start "

  objcopy --add-gnu-debuglink=symbols bare shares
  fgraph collapse perf.data | has ';main;holder;inlined'

  xz symbols
  objcopy --add-section .gnu_debugdata=symbols.xz bare shares
  fgraph collapse perf.data | has ';main;holder'

  id=$(readelf -n bare | sed -n 's|.*Build ID: \(..\)|\1/|p')
  mkdir -p "root$PWD" "root/usr/lib/debug/.build-id/${id%/*}"
  cp bare "root$PWD/shares"
  xz -dc symbols.xz >"root/usr/lib/debug/.build-id/$id.debug"
  fgraph collapse --symfs root perf.data | has ';holder;inlined'
}

@test "a program that is gone is found in perf's cache" {
  needs_perf
  build shares -Wl,--build-id
  HOME=$PWD perf record --quiet --no-bpf-event -o perf.data -e cpu-clock -g ./shares 0.1
  rm shares
  HOME=$PWD fgraph collapse perf.data | has ';holder'
}

@test "PLT stubs and the vDSO are named, and unwound through" {
  needs_perf
  for flags in '' '-fcf-protection -Wl,-z,ibtplt,-z,now'; do
    [[ -z $flags || $(uname -m) == x86_64 ]] || continue
    # shellcheck disable=SC2086 # several flags
    build stubs $flags
    perf_record -e cpu-clock --call-graph dwarf,1024 ./stubs
    fgraph collapse --no-inline perf.data >folded
    has ';main;labs@plt ' <folded
    has ';main;clock_gettime;.*vdso' <folded
  done
}

@test "a FIFO in a file's place does not hang it, and a link does not lead out of --symfs" {
  needs_perf
  build shares
  perf_record -e cpu-clock -g ./shares 0.1
  mv shares real
  mkfifo shares
  timeout 20 "$FGRAPH" collapse perf.data | lacks ';holder[; ]'
  mkdir -p "root$PWD"
  ln -s "$PWD/real" "root$PWD/shares"
  fgraph collapse --symfs root perf.data | lacks ';holder[; ]'
}

@test "split DWARF gives inlined calls, and a FIFO in its place does not hang it" {
  needs_perf
  mkdir bin
  build shares -gsplit-dwarf -c
  cc -pthread shares -o bin/shares
  perf_record -e cpu-clock -g bin/shares 0.1
  fgraph collapse perf.data | has ';holder;inlined'
  mkdir -p "root$PWD"
  cp -r bin "root$PWD"
  fgraph collapse --symfs root perf.data 2>said | has ';holder '
  has 'inlined calls in .*/shares are left out: they are in shares.dwo' <said
  mv shares.dwo real
  for place in shares.dwo bin/shares.dwo; do
    mkfifo $place
    timeout 20 "$FGRAPH" collapse perf.data | has ';holder '
    rm $place
  done
}

@test "what dwz has moved gives inlined calls, and a FIFO in its place does not hang it" {
  needs_perf
  needs dwz
  for name in shared "$PWD/shared"; do
    build shares
    cp shares twin
    dwz --multifile shared --multifile-name "$name" shares twin
    perf_record -e cpu-clock -g ./shares 0.1
    fgraph collapse perf.data | has ';holder;inlined'
    mkdir -p "root$PWD"
    mv shared "root$PWD"
    cp shares "root$PWD"
    mkfifo shared
    timeout 20 "$FGRAPH" collapse --symfs root perf.data | has ';holder;inlined'
    timeout 20 "$FGRAPH" collapse --srcline perf.data 2>said | has ';holder '
    has "inlined calls in .*/shares are left out: they are in $name," <said
    mv "root$PWD/shared" shared
    fgraph collapse --symfs root perf.data | has ';holder '
    rm shared
  done
}

@test "dwz's file is found from a debug file that lies under its build id" {
  needs_perf
  needs dwz objcopy readelf
  build shares -Wl,--build-id
  id=$(readelf -n shares | sed -n 's|.*Build ID: \(..\)|\1/|p')
  debug=root/usr/lib/debug
  mkdir -p "root$PWD" "$debug/.build-id/${id%/*}"
  cp shares twin
  dwz --multifile $debug/shared --multifile-name ../../shared shares twin
  objcopy --only-keep-debug shares "$debug/.build-id/$id.debug"
  objcopy --strip-all shares "root$PWD/shares"
  perf_record -e cpu-clock -g ./shares 0.1
  fgraph collapse --symfs root perf.data | has ';holder;inlined'
}

@test "debuginfod is asked only with --debuginfod" {
  needs_perf
  build shares -Wl,--build-id
  id=$(readelf -n shares | sed -n 's/.*Build ID: //p')
  mkdir -p "server/buildid/$id"
  cp shares "server/buildid/$id/debuginfo"
  strip shares
  perf_record -e cpu-clock -g ./shares 0.1
  export DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache
  fgraph collapse perf.data | lacks ';holder[; ]'
  ldconfig -p | grep libdebuginfod || skip "needs libdebuginfod"
  fgraph collapse --debuginfod perf.data | has holder
}

@test "stacks without callers, for want of frame pointers, are counted" {
  needs_perf
  build shares
  perf_record -e cpu-clock -g ./shares 0.2
  fgraph collapse perf.data 2>&1 | has 'of the stacks lack their callers.*fgraph record'
  build shares -fno-omit-frame-pointer
  perf_record -e cpu-clock -g ./shares 0.2
  fgraph collapse perf.data 2>&1 | lacks 'lack their callers'
}

@test "without build ids, a program that was overwritten in place gives no name" {
  needs_perf
  build shares
  build tangle
  perf_record -z -e cpu-clock -g ./shares 0.1
  sleep 0.1
  cat tangle >shares
  fgraph collapse perf.data 2>said | lacks ';(main|descend|forked|on_signal|interrupted|after_exec)[; ]'
  has 'seems to be another' <said
}

@test "a build id that perf took from another file at the path gets a warning" {
  needs_perf
  build shares
  build tangle
  perf_record -e cpu-clock -g sh -c './shares 0.1; mv tangle shares'
  fgraph collapse perf.data 2>&1 | has 'names in .*/shares may be wrong'
}
