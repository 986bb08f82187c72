#!/usr/bin/env bats
# perf.data of kinds that need other hardware, or a newer perf, put together by forge.js.

load common

# Prints the folded stacks of a kind of recording.
forged() {
  needs node
  mkdir -p root/tmp
  write root/tmp/perf-4242.map '10000 100 main' '10100 100 outer' '0x10200 0x100 leaf'
  write kallsyms 'ffffffff81000000 T _text' 'ffffffff810000f0 T __pfx_vfs_read' \
    'ffffffff81000100 T vfs_read' 'ffffffff81001000 T _etext' \
    $'ffffffffc0000000 t play\t[snd_hda]' $'ffffffffc0002000 t ext4_read\t[ext4]'
  node "$PROGRAMS/forge.js" "$1" snapshot >forged.data
  fgraph collapse --symfs root --kallsyms kallsyms forged.data "${@:2}" >folded
}

@test "the other byte order" {
  forged big-endian
  is 'app;main;outer;leaf 5' 'app;main;outer;vfs_read 7' <folded
}

@test "the second kind of compressed record" {
  needs zstd
  forged compressed2
  is 'app;main;outer;leaf 5' 'app;main;outer;vfs_read 7' <folded
}

@test "the core types of a hybrid CPU are one event" {
  forged hybrid
  is 'app;main;leaf 12' <folded
}

@test "LBR call stacks" {
  forged lbr
  is 'app;main;outer;leaf 5' <folded
}

@test "a stack that fills the LBR is marked as cut" {
  for kind in full-lbr full-hybrid-lbr; do
    forged $kind
    is 'app;[truncated];outer;outer;leaf 5' 'app;main;leaf 7' <folded
  done
}

@test "a stack at the kernel's depth limit is marked as cut, with one warning" {
  forged depth-limit 2>said
  sed -E 's/(outer;)+/outer;/' folded | is 'app;[truncated];outer;leaf 15' 'app;main;outer;leaf 7'
  has "75(.0+)?% of the stacks reach the kernel's limit" <said
  lacks 'could not be followed' <said
}

@test "samples that perf record --filter dropped are not lost" {
  forged filtered 2>said
  has 'lost 3 records' <said
}

@test "a module whose range covers the next one ends where that starts" {
  forged overlapping-modules
  is 'app;play;ext4_read 5' <folded
}

@test "deferred call chains, and one that never comes" {
  forged deferred
  is 'app;main;outer 7' 'app;main;outer;vfs_read 5' 'app;vfs_read 9' <folded
}

@test "a kernel that KASLR has moved, with a frame that was interrupted at its first instruction" {
  forged moved
  is 'app;vfs_read;vfs_read 5' <folded
}

@test "a kernel module" {
  forged module --kernel
  is 'app;vfs_read_[k];play_[k] 5' <folded
}

@test "a mapping splits the one that it overlaps, from its time on" {
  forged overlap
  is 'app;main;[late.so];leaf 7' 'app;main;outer;leaf 5' <folded
}

@test "perf record --off-cpu, in its old form and its new" {
  forged off-cpu-summed --off-cpu
  is 'app;main;outer;[blocked] 3000000' <folded
  forged off-cpu-direct --off-cpu
  is 'app;main;outer;[blocked] 603000000' <folded
}

@test "aarch64 is unwound, with and without frame pointers and signed return addresses" {
  needs clang ld.lld qemu-aarch64
  mkdir root
  for flag in -fomit-frame-pointer -fno-omit-frame-pointer -mbranch-protection=pac-ret; do
    clang --target=aarch64-linux-gnu -O2 $flag -fasynchronous-unwind-tables -ffreestanding -nostdlib -static \
      -fuse-ld=lld -Wl,--image-base=0x400000,--no-rosegment,--eh-frame-hdr "$PROGRAMS/aarch64.c" -o root/aarch64
    qemu-aarch64 -cpu max root/aarch64 >snapshot
    forged aarch64
    is 'app;_start;main;descend;descend;descend;varying_frame;large_frame;stop 1' <folded
  done
  fgraph annotate -q --symfs root large_frame forged.data | has '^ +100.00% +[0-9a-f]+  bl +#0x[0-9a-f]+ <stop>$'
}
