# The layouts of perf script text, and stackcollapse-perf.pl's flags.

load common

NAMES=(app 123 'a b) 12 [x]' '#hash' x 'worker 1' 'tmux: server' 'v1 2.000: x' '[003]' 'cycles:'
  'Warning:' ffff 'kworker/0:1H' 'é☃' -1 1.5)

# Records a shell that takes each of the names in turn. The arguments are perf record's.
record_names() {
  local IFS=$'\n'
  needs perf
  # shellcheck disable=SC2016
  perf record -o perf.data --quiet --no-bpf-event --no-buildid -e cpu-clock -F 997 --sample-cpu "$@" -- bash -c \
    'for name; do printf %s "$name" >/proc/self/comm; for ((i = 0; i < 4000; i++)); do :; done; done' \
    - "${NAMES[@]}" || skip "needs permission to profile"
}

@test "a thread may have any name, with or without call graphs" {
  for name in "${NAMES[@]}"; do
    sample "$(printf '%s %5d [001] 12345.000001: %10d cpu-clock:' "$name" 4312 5)" f
  done >chains
  for name in "${NAMES[@]}"; do
    printf '%16s %5d [001] 12345.000001: %10d cpu-clock:  %16x f+0x1 (/app)\n' "$name" 4312 5 4096
  done >lines
  printf '%s;f 5\n' "${NAMES[@]// /_}" | LC_ALL=C sort >want
  fgraph collapse chains | diff want -
  fgraph collapse lines | diff want -
}

@test "what perf script prints besides the stacks changes nothing" {
  for chains in -g --no-inherit; do
    record_names $chains --data -k CLOCK_MONOTONIC
    perf script -i perf.data | fgraph collapse >want
    has '^a_b\)_12_\[x\];' <want
    for options in -F+{pid,misc,tod,addr,flags} -F-symoff --ns --header --reltime \
      --show-{task,mmap}-events; do
      echo "$chains $options"
      perf script -i perf.data "$options" | fgraph collapse | diff want -
    done
  done
}

@test "any subset of the header's fields gives the same stacks" {
  NAMES=(app 'a b) 12 [x]' '#hash' x 'worker 1' 'tmux: server' ffff -1)
  for chains in -g --no-inherit; do
    record_names $chains
    perf script -i perf.data | fgraph collapse --samples >want
    for fields in comm{,\,tid}{,\,time}{,\,period}{,\,event} comm,pid,tid,cpu; do
      echo "$chains $fields"
      perf script -i perf.data -F "$fields,ip,sym,dso" | fgraph collapse --samples | diff want -
    done
    perf script -i perf.data -F ip,sym,dso | fgraph collapse | diff - <(fgraph collapse --group-by none want)
  done
}

@test "a warning inside a sample, or inside a line, is skipped and shown" {
  {
    printf 'app  4312 12345.000001:          5 cpu-clock: \n'
    printf '\t            1000 leaf+0x10 (/usr/bin/app)\n'
    printf 'Failed to open /lib/gone.so, continuing without symbols\n'
    printf '\t            2000 midWarning:\nProcessed 9 events and lost 2 chunks!\n\n'
    printf 'Check IO/CPU overload!\n\ndle+0x10 (/usr/bin/app)\n'
    printf '\t            3000 main+0x10 (/usr/bin/app)\n\n'
  } >text
  fgraph collapse text 2>said | is 'app;main;middle;leaf 5'
  has 'text: skipped 4 lines .* the first is line 3: Failed to open /lib/gone.so' <said
}

@test "a recording without call graphs is drawn, with a hint" {
  run -0 fgraph render "$DATA"/text/perf-oneline.in -o out.svg
  has 'record with -g' <<<"$output"
  fgraph collapse out.svg | diff "$DATA"/text/perf-oneline.want -
}

@test "of several events the first is kept, and the others are named" {
  {
    sample 'app 7 1.000000: 10 cycles:u:' a
    sample 'app 7 1.000001: 20 instructions:u:' b
  } >text
  fgraph collapse text 2>said | is 'app;a 10'
  has instructions <said
  fgraph collapse --event-filter=instructions:u text | is 'app;b 20'
  fgraph collapse --event instructions text | is 'app;b 20'
  refuses 1 'faults.*cycles.*instructions' collapse --event faults text
}

@test "the copies of an event on a hybrid CPU are one event" {
  {
    sample 'app 7 1.000000: 10 cpu_core/cycles/:' a
    sample 'app 7 1.000001: 20 cpu_atom/cycles/:' a
  } | fgraph collapse | is 'app;a 30'
}

@test "a tracepoint's or a probe's payload is no frame" {
  {
    sample 'dd  4312 [000] 12345.000001: probe:vfs_read: (ffffffff812345f0) count=0x200' a
    sample 'dd  4312 [000] 12345.000002: probe:vfs_read: (ffffffff812345f0 <- ffffffff81000000) a="1.5: x"' a
  } | fgraph collapse | is 'dd;a 2'
}

@test "the names of other languages survive" {
  sample 'app 7 1.000000: 1 cpu-clock:' \
    'py::Worker.run:/srv/my app/main.py+0x6 (/tmp/perf-7.map)' \
    'instance void [App] App.Program::Run(int32)[OptimizedTier1]+0x6 (/tmp/perf-7.map)' \
    'RegExp:^(\d+)-(a|b)$+0x6 (/tmp/perf-7.map)' \
    'main.(*T[go.shape.struct { a int; b int }]).Get.func1+0x6 (/app)' \
    '<fn(u8) -> u8 as core::ops::FnOnce<(u8,)>>::call_once+0x6 (/app)' >text
  fgraph collapse text | tr ';' '\n' | is app \
    '<fn(u8) -> u8 as core::ops::FnOnce<(u8,)>>::call_once' \
    'main.(*T[go.shape.struct { a int: b int }]).Get.func1' 'RegExp:^(\d+)-(a|b)$' \
    'instance void [App] App.Program::Run' 'py::Worker.run:/srv/my app/main.py 1'
}

@test "--pid, --tid and --group-by choose the first frame" {
  sample 'my app  4312/4315  [002] 12345.000001:          5 cpu-clock:' f >text
  fgraph collapse --pid text | is 'my_app-4312;f 5'
  fgraph collapse --tid --pid text | is 'my_app-4312/4315;f 5'
  fgraph collapse --group-by tid text | is 'my_app-4312/4315;f 5'
  fgraph collapse --group-by cpu text | has '^cpu-0*2;f 5$'
  fgraph collapse --group-by none text | is 'f 5'
  sample 'app  4315 12345.000001:          5 cpu-clock:' f | fgraph collapse --tid | is 'app-?/4315;f 5'
}

@test "--kernel, --jit and --all mark frames, and --addrs tells unnamed ones apart" {
  sample 'app 7 1.000000: 1 cpu-clock:' 'xfs_read+0x1 (/lib/modules/6.1/xfs.ko)' \
    'read+0x1 ([kernel.kallsyms])' 'time+0x1 ([vdso])' 'run+0x1 (/tmp/perf-7.map)' \
    '[unknown] (/usr/lib/libz.so)' >text
  fgraph collapse text | is 'app;[libz.so];run;time;read;xfs_read 1'
  fgraph collapse --kernel text | is 'app;[libz.so];run;time;read_[k];xfs_read_[k] 1'
  fgraph collapse --jit text | is 'app;[libz.so];run_[j];time;read;xfs_read 1'
  fgraph collapse --all --addrs text | is 'app;[libz.so <1000>];run_[j];time;read_[k];xfs_read_[k] 1'
}

@test "--srcline adds the lines that the text has, or says that it has none" {
  printf 'app 7 1.000000: 1 cpu-clock: \n\t1000 f+0x1 (/app)\n  a.c:12\n\t2000 main+0x1 (/app)\n  a.c:30\n' |
    fgraph collapse --srcline | is 'app;main:a.c:30;f:a.c:12 1'
  sample 'app 7 1.000000: 1 cpu-clock:' f | fgraph collapse --srcline 2>&1 | has 'F \+srcline'
}

@test "--no-inline and --no-demangle leave frames as the symbol table has them" {
  sample 'app 7 1.000000: 1 cpu-clock:' 'small+0x1 (inlined)' _ZN2ns3runEi >text
  fgraph collapse text | is 'app;ns::run;small 1'
  fgraph collapse --no-inline --no-demangle text | is 'app;_ZN2ns3runEi 1'
}

@test "samples from before the first are not moved in silence" {
  { sample 'app 1 9.000000: 1 cycles:' late && sample 'app 1 2.000000: 1 cycles:' early; } >joined.txt
  fgraph collapse --time 0,1 joined.txt 2>&1 | has '1 of the samples are earlier than the first'
  fgraph collapse joined.txt 2>&1 | lacks earlier
}
