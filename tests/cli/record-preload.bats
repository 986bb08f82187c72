#!/usr/bin/env bats
# fgraph record --alloc on a command: the preloaded sampler.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_permission
  needs_x86
}

# is_about PATTERN BYTES PERCENT fails unless the matching lines of ./stacks weigh that much.
is_about() {
  between "$(weight "$1" <stacks)" $(($2 * (100 - $3) / 100)) $(($2 * (100 + $3) / 100))
}

# Prints the bytes that a command allocates under a function, and then those that it leaks.
allocated_and_leaked() {
  local mode
  for mode in --alloc --alloc=live; do
    fgraph record "$mode" --format folded "${@:2}" >stacks || return
    weight "$1" <stacks
  done
}

# checks_allocator LIBRARY. It is linked, since the sanitized fgraph could not start with it preloaded.
checks_allocator() {
  needs g++
  g++ -O2 -g "$PROGRAMS/operators.cpp" -o operators -Wl,--no-as-needed "-l:$1" || skip "needs $1"
  allocated_and_leaked ';by_new;operator new(\[\])? ' ./operators | is 101024 10512
  lacks 'mmap|operator new.*;operator new' <stacks
  build blocks -Wl,--no-as-needed "-l:$1"
  allocated_and_leaked ';by_[a-z]*;[a-z_]* ' ./blocks | is 1082360 167072
}

@test "a busy program is sampled, and its total stays within 3% and its small leak close" {
  build leak
  fgraph record --alloc -o all.data ./leak 2e6 2
  fgraph collapse all.data >stacks
  is_about ';churn;malloc ' 526000000 3
  is_about ';leak_small;malloc ' 400000 4
  weight ';leak_large;malloc ' <stacks | is 2097152
  fgraph render all.data | has 'preloaded sampler'
  fgraph render all.data | has 'sampled blocks'
  fgraph record --alloc=live --format folded ./leak 4e6 >stacks
  is_about ';leak_small;malloc ' 400000 4
  lacks churn <stacks
}

@test "a small leak stays close beside the churn of many threads" {
  build leak
  fgraph record --alloc --format folded ./leak 25e4 16 >stacks
  is_about ';leak_small;malloc ' 400000 2
  fgraph record --alloc --format folded ./leak 2e5 64 >stacks
  is_about ';leak_small;malloc ' 1280000 5
}

@test "a small leak stays close in a thread that does not churn" {
  build leak
  APART=1 fgraph record --alloc --format folded ./leak 15e5 3 >stacks
  is_about ';leak_small;malloc ' 300000 4
}

@test "every block is kept with --exact, and once they have become rare" {
  build leak
  fgraph record --alloc --exact --format folded ./leak 15000 | weight ';churn;' | is 1972500
  PAUSE=1 fgraph record --alloc --format folded ./leak 1e5 | weight ';leak_slowly;' | is 10000
}

@test "a child that has joined a thread is followed" {
  build joins
  allocated_and_leaked ';(before|after);malloc ' sh -c ./joins | is 2000000 1000000
}

@test "anonymous mappings count, and the header has the peak" {
  build regions
  allocated_and_leaked ';in_parts;mmap ' ./regions | is $((16 << 20)) $((5 << 20))
  fgraph record --alloc=live -o live.data ./regions
  fgraph collapse live.data | sed 's/.*;main;//' | is "by_mremap;mremap $((3 << 20))" "in_parts;mmap $((5 << 20))"
  fgraph render live.data | has 'peak.{1,20}16(\.0)? MiB'
}

@test "C++'s new counts, and still throws" {
  needs g++
  g++ -O2 -g "$PROGRAMS/operators.cpp" -o operators
  allocated_and_leaked ';by_new;.*operator new;(malloc|aligned_alloc|posix_memalign) ' ./operators | is 101024 10512
}

@test "jemalloc" {
  checks_allocator libjemalloc.so.2
}

@test "tcmalloc" {
  checks_allocator libtcmalloc_minimal.so.4
}

@test "Rust" {
  needs rustc
  rustc -O -g "$PROGRAMS/leaks.rs"
  allocated_and_leaked 'by_vec.*;malloc ' ./leaks | is 100000 10000
}

@test "musl" {
  needs musl-gcc
  CC=musl-gcc build blocks
  allocated_and_leaked ';by_[a-z]*;[a-z_]* ' ./blocks | is 1082360 167072
}

@test "errno, alignment, forks, signals and C++ that is loaded later are undisturbed" {
  needs g++
  build undisturbed
  g++ -O2 -g -shared -fPIC "$PROGRAMS/operators.cpp" -o operators.so
  fgraph record --alloc=live -o out.data ./undisturbed ./operators.so
}

@test "the user's LD_PRELOAD stays, and a child that outlives fgraph gets no message" {
  mkfifo go said
  ASAN_OPTIONS+=:verify_asan_link_order=0 LD_PRELOAD=libm.so.6 fgraph record -q --alloc -o out.data \
    sh -c '(read -r line <go; printenv LD_PRELOAD >said 2>&1) >/dev/null 2>&1 3>&- &'
  echo >go
  sed 's|^/.*/||' said | is fgraph-heap.so:libm.so.6
}

@test "a child without the library is named" {
  build blocks
  fgraph record --alloc -o out.svg env -i ./blocks 2>&1 | has "blocks ran without fgraph's library"
}

@test "a sanitized child still runs" {
  build joins -fsanitize=address || skip "needs AddressSanitizer"
  fgraph record --alloc -o out.data env ASAN_OPTIONS=detect_leaks=0 ./joins
}

@test "without root, a burst is whole and a static program is refused" {
  needs_nobody
  build blocks
  as_nobody ./fgraph record --alloc=live --format folded ./blocks 2>said | weight ';main;by_malloc;malloc ' | is 100000
  run -1 grep 'kernel frames' said
  build blocks -static || skip "needs a static libc"
  run -1 as_nobody ./fgraph record --alloc -o out.svg ./blocks
  has 'blocks is linked statically; run fgraph with sudo' <<<"$output"
}

@test "a child that changes its user is followed" {
  needs_nobody
  build blocks
  fgraph record --alloc --format folded setpriv --reuid 65534 ./blocks | weight ';by_malloc' | is 1000000
}

@test "a command that is setuid to another user is probed, and keeps its privileges" {
  needs_nobody
  build blocks
  cp "$(command -v id)" id
  chown 65534 blocks id
  chmod u+s blocks id
  [[ $(./id -u) == 65534 ]] || skip "needs a file system that honours setuid"
  fgraph record --alloc --format folded ./blocks | weight ';main;by_malloc' | is 1000000
  fgraph record -q -e page-faults -c 1 -o out.svg ./id -u | is 65534
  run -1 fgraph record -e no-such-event -o out.svg ./id -u
  [[ $output != *65534* ]]
}

@test "with a noexec /tmp, or a directory that others can write to, probes are used" {
  needs_root
  build blocks
  cp "$FGRAPH" fgraph
  for spoil in 'mount -o remount,noexec /tmp' 'mkdir -m 777 /tmp/fgraph-0'; do
    unshare --mount sh -c "mount -t tmpfs none /tmp && mkdir -p '$PWD' &&
      mount --no-canonicalize --bind . '$PWD' && cd '$PWD' && $spoil && ./fgraph record --alloc ./blocks" >out.svg
    has 'not preloaded.{1,20}/tmp' <out.svg
    fgraph collapse out.svg | weight ';by_malloc' | is 1000000
  done
}
