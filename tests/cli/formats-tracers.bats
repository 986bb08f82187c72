# What bpftrace, bcc, DTrace and SystemTap print. The files in tests/data/formats are real output.

load common

REAL=$DATA/formats
READ='__libc_start_call_main;main;__libc_read'
KERNEL='entry_SYSCALL_64_after_hwframe_[k];do_syscall_64_[k];ksys_read_[k];vfs_read_[k];read_zero_[k]'

# The stacks of each map of bpftrace-keys.txt, under the given root.
is_shop() {
  is "$1;__libc_start_call_main;clock_nanosleep 2" \
    "$1;$READ;$KERNEL 5" \
    "$1;__libc_start_call_main;shop::Cache<int, double>::operator() 2" \
    "$1;__libc_start_call_main;shop::Cache<int, double>::put 3"
}

# The cells of the heat map on standard input, as "time 1 s, 2 ms to 4 ms, count 104".
cells() {
  grep -o '<title>time [^<]*' | sed 's/<title>//'
}

@test "bpftrace: the order of the keys and perf mode change no stack" {
  for map in a @b perf; do
    fgraph collapse --kernel --map "$map" "$REAL/bpftrace-keys.txt" | is_shop shop
  done
}

@test "bpftrace: other keys become roots, names before numbers" {
  fgraph collapse --kernel --map c "$REAL/bpftrace-keys.txt" | is_shop 'shop;13465'
  fgraph collapse --kernel --map c --group-by none "$REAL/bpftrace-keys.txt" |
    sed 's/^/none;/' | is_shop none
}

@test "bpftrace: a C++ name is one key, for all its commas" {
  fgraph collapse --map f "$REAL/bpftrace-keys.txt" | grep put | cut -d';' -f1 |
    is 'shop::Cache<int,_double>::put(int,_double)'
}

@test "bpftrace: the first map with stacks is kept, and the others are named" {
  fgraph collapse --kernel "$REAL/bpftrace-keys.txt" 2>err | is_shop shop
  grep -q 'kept @a and left out @b, @c, @f, @perf; choose with --map' err
  refuses 1 "no map 'z', only @a, @b" collapse --map z "$REAL/bpftrace-keys.txt"
}

@test "bpftrace: an empty stack keeps its count" {
  fgraph collapse --kernel "$REAL/bpftrace-kstack.txt" | is '[unknown] 9' "$KERNEL 3"
}

@test "bpftrace: every count of a real run is kept" {
  for input in "$DATA"/real/bpftrace-*.txt; do
    fgraph collapse "$input" | weight | is "$(weight ']: ' <"$input")"
  done
}

@test "bpftrace: stats() weighs by its total" {
  grep -o 'total [0-9]*$' "$REAL/bpftrace-stats.txt" | weight >want
  fgraph collapse --map stats "$REAL/bpftrace-stats.txt" | weight | diff want -
}

@test "bpftrace: a map's name gives its unit" {
  fgraph top "$DATA/real/bpftrace-malloc-bytes.txt" | has '212 MiB'
  fgraph top "$DATA/real/bpftrace-offcpu.txt" | has '1,853,725 microseconds'
}

@test "bpftrace: source lines and inlined calls" {
  printf '%s\n' '@[' '    [inlined] hash@/go/mod/x@v1/hash.go:7' \
    '    write@@GLIBC_2.2.5+12@/src/a@b/io.c:30' '    main+4@app.c:3' ']: 2' >in
  fgraph collapse in | is 'main;write@@GLIBC_2.2.5;hash 2'
  fgraph collapse --srcline --no-inline in | is 'main:app.c:3;write@@GLIBC_2.2.5:io.c:30 2'
  printf '%s\n' '@[' '	401134 hash (inlined)' '	401134 main+4 (/bin/app)' ']: 2' >in
  fgraph collapse --no-inline in | is 'main 2'
}

@test "bpftrace: a stack that is cut off is reported" {
  printf '%s\n' '@[' '    a+1' ']: 2' '@[' '    b+1' | fgraph collapse 2>err | is 'a 2'
  grep -q 'ends within a stack' err
}

@test "bpftrace: output without usable stacks says why" {
  printf 'Attaching 1 probe...\n^C\n' >in
  refuses 1 'printed no map' collapse in
  printf '@calls[bash]: 3\n' >in
  refuses 1 'put kstack or ustack among the keys of @calls' collapse in
  printf '@[\n    main+1\n]: -3\n' >in
  refuses 1 'the value -3 is negative' collapse in
  printf '@[\n    main+1\n@[\n    main+1\n]: 3\n' >in
  refuses 1 'line 3: the entry before this one has no end' collapse in
  refuses 1 'draw it with fgraph heatmap' collapse "$REAL/bpftrace-hist.txt"
}

@test "hist(): each printing is a column, and each bucket a cell" {
  fgraph heatmap --map us "$REAL/bpftrace-hist.txt" | cells >got
  awk '/^@/ { on = /^@us/ } on && /^\[/ && $3 { print $3 }' "$REAL/bpftrace-hist.txt" >want
  sed 's/.* //' got | diff want -
  grep -qx 'time 0, 512 µs to 1.024 ms, count 104' got
  grep -qx 'time 1 s, 32.768 ms to 65.536 ms, count 7' got
}

@test "hist(): the histograms of several keys are summed" {
  bucket() { printf '@ns[%s]:\n[2, 4)  %d |@@|\n\n' "$@"; }
  { bucket a 1 b 2 && bucket a 10 b 20; } | fgraph heatmap 2>err | cells |
    is 'time 0, 2 ns to 4 ns, count 3' 'time 1 s, 2 ns to 4 ns, count 30'
  grep -q 'call time() before print()' err
}

@test "hist(): an interval in which nothing was printed stays empty, also past midnight" {
  printf '%s\n@ns:\n[1]  %d |@@|\n\n' 23:59:54 1 23:59:56 2 23:59:58 3 00:00:04 4 |
    fgraph heatmap | cells | sed 's/,.*,//' |
    is 'time 0 count 1' 'time 2 s count 2' 'time 4 s count 3' 'time 10 s count 4'
}

@test "hist(): --time picks printings" {
  fgraph heatmap --time 1,3 "$REAL/bpftrace-hist.txt" | cells >got
  fgraph heatmap "$REAL/bpftrace-hist.txt" | cells | grep '^time [12] s' | diff - got
  refuses 1 'left after --time' heatmap --time 9, "$REAL/bpftrace-hist.txt"
}

@test "hist(): running totals are reported" {
  printf '@:\n[1]  %d |@@|\n\n' {1..8} | fgraph heatmap 2>err >out.svg
  grep -q 'clear() the map after print()' err
}

@test "lhist(): values beyond its range are drawn and reported" {
  input=$REAL/bpftrace-hist.txt
  fgraph heatmap --map ms "$input" 2>err | cells >got
  grep -qx 'time 0, 2 ms to 3 ms, count 5' got
  grep -q "$(awk '/^\[8, \.\.\.\)/ { sum += $3 } END { print sum }' "$input") values are beyond" err
}

@test "hist() and lhist(): no count is lost at the edges" {
  input=$REAL/bpftrace-hist-edges.txt
  for map in @ @l; do
    awk -F'|' -v map="$map:" '/^@/ { on = index($0, map) == 1 } on && NF > 1 { print $1 }' "$input" |
      weight >want
    fgraph heatmap --map "$map" "$input" | cells | weight | diff want -
  done
}

@test "bcc: offcputime, with and without -v" {
  tail='clock_nanosleep;entry_SYSCALL_64_after_hwframe_\[k\];.*;__schedule_\[k\];'
  fgraph collapse --kernel "$REAL/bcc-offcputime.txt" | weight "^io_worker;.*;worker;$tail" | is 992646
  fgraph collapse --kernel "$REAL/bcc-offcputime-verbose.txt" |
    weight "^io_worker;.*;worker;$tail" | is 983124
  fgraph collapse --tid "$REAL/bcc-offcputime.txt" | cut -d';' -f1 | is io_worker-13467 shop-13465
}

@test "bcc: profile's banner, divider and missed stacks" {
  cat >in <<'END'
Sampling at 49 Hertz of all threads by user + kernel stack... Hit Ctrl-C to end.
^C
    copy_page
    --
    main
    -                web server (12)
        5

    [Missed Kernel Stack]
    [Missed User Stack]
    -                app (13)
        2

WARNING: 2 stack traces could not be displayed. Consider increasing --stack-storage-size.
END
  fgraph collapse --kernel --samples in 2>err |
    is 'app;[Missed User Stack];[Missed Kernel Stack] 2' 'web_server;main;copy_page_[k] 5'
  is 'fgraph: in: bcc says: 2 stack traces could not be displayed. Consider increasing --stack-storage-size.' <err
}

@test "bcc: folded output, with a banner and a warning around it" {
  printf '%s\n' 'Tracing off-CPU time (us) of all threads by user + kernel stack for 5 secs.' \
    'app;[Missed User Stack];-;schedule 7' 'WARNING: 1 stack traces lost and could not be displayed.' |
    fgraph collapse 2>err | is 'app;[Missed User Stack];-;schedule 7'
  grep -q 'skipped 2 lines' err
}

@test "bcc: stackcount's intervals are summed, with or without a thread" {
  round=$'\n12:00:01\n  submit_bio\n  ksys_write+0x1\n    b\'tar\' [12]\n    3\n\n  submit_bio\n    4\n'
  printf 'Tracing 1 functions for "submit_bio"... Hit Ctrl-C to end.\n%s%s\nDetaching...\n' \
    "$round" "$round" | fgraph collapse 2>err | is 'submit_bio 8' 'tar;ksys_write;submit_bio 6'
  [[ ! -s err ]]
}

@test "bcc: old offcputime's threads are roots, and its unit is kept" {
  printf '%s\n' 'Tracing off-CPU time (us) of all threads by kernel stack for 5 secs.' \
    '    schedule' '    chmod' '        1500' >in
  fgraph collapse in | is 'chmod;schedule 1500'
  fgraph top in | has '1,500 microseconds'
}

@test "bcc: both threads of a wake-up stand where -f puts them" {
  printf '    %s\n' 'waker:           cat 7' 'pipe_write' 'try_to_wake_up' '--               --' \
    'schedule' 'pipe_read' 'target:          wc 8' '    30' | fgraph collapse |
    is 'wc;pipe_read;schedule;--;try_to_wake_up;pipe_write;cat 30'
  printf '    %s\n' 'target:          wc' 'ffffffff810b5462 try_to_wake_up' \
    'ffffffff810b54d9 pipe_write' 'waker:           cat' '    30' | fgraph collapse |
    is 'cat;pipe_write;try_to_wake_up;wc 30'
}

@test "bcc: a banner alone says that nothing was counted" {
  echo 'Sampling at 49 Hertz of PID [12] by user + kernel stack for 1 secs.' >in
  refuses 1 'no counted stack' collapse in
}

# shellcheck disable=SC2016 # DTrace's names have backticks
@test "DTrace: other keys, an empty stack and no header" {
  cat >in <<'END'

  httpd                                                    12
              libc.so.1`read+0x15
              httpd`main+0x1a
                4

                3

              unix`idle+0x2
  sched                 9
END
  fgraph collapse in 2>err |
    is '[unknown] 3' 'httpd;12;httpd`main;libc.so.1`read 4' 'sched;unix`idle 9'
  [[ ! -s err ]]
}

@test "SystemTap: stacks with their counts after them" {
  cat >in <<'END'
Pass 5: starting run.
 0xffffffff8103ce3b : native_safe_halt+0xb/0x10 [kernel]
 0xffffffff8101c6a3 : default_idle+0x53/0x1d0 [kernel] (inexact)
	2404
 0x401134 : work+0x4/0x30 [/usr/bin/app]
 0x401200
	3
work+0x4 [app]
main+0x1a [app]
	5
END
  fgraph collapse --kernel in 2>err |
    is '0x401200;work 3' 'default_idle_[k];native_safe_halt_[k] 2404' 'main;work 5'
  [[ ! -s err ]]
}

@test "SystemTap: stacks with their counts before them" {
  printf '%s\n' '--- 9 samples recorded:' '7 hits on cpu 0' 'vfs_read+0x6 [kernel]' \
    'sys_read+0x31 [kernel]' '' '2 hits on cpu 1' 'main+0x1 [app]' |
    fgraph collapse --kernel 2>err | is 'main 2' 'sys_read_[k];vfs_read_[k] 7'
  [[ ! -s err ]]
}

@test "bpftrace: maps are read among the script's own lines, and lost events are reported" {
  { repeated 500 'opened /srv/app/data' && printf '%s\n' 'Lost 7 events' '@[' '    main' ']: 2'; } |
    fgraph collapse 2>err | is 'main 2'
  grep -q 'skipped 500 lines' err
  grep -q 'bpftrace lost 7 events' err
}

@test "bpftrace: a map that is left over does not hide printed values" {
  { seq 100 | sed 's/$/ 5/' && echo '@start[12]: 99'; } >in
  fgraph heatmap in | cells | weight | is 100
}

@test "-f json: every map is what the text of the same script gives" {
  for map in calls bytes stats avg all; do
    fgraph collapse --map "$map" --format speedscope <"$REAL/bpftrace-maps.txt" >want
    fgraph collapse --map "$map" --format speedscope <"$REAL/bpftrace-maps.json" | diff want -
  done
  for map in us ms; do
    fgraph heatmap --map "$map" "$REAL/bpftrace-maps.txt" | cells >want
    weight <want | is 100
    fgraph heatmap --map "$map" "$REAL/bpftrace-maps.json" | cells | diff want -
  done
}

@test "-f json: a key that two processes share is counted twice" {
  fgraph collapse --map calls "$REAL/bpftrace-maps.json" |
    is 'shop;__libc_start_call_main;main;request;shop::Cache<int, double>::put 100'
}

@test "-f json: each printing of a histogram is a column at its time" {
  fgraph heatmap "$REAL/bpftrace-hist.json" 2>err | cells | grep ' 512 µs to' |
    is 'time 0, 512 µs to 1.024 ms, count 294' 'time 1 s, 512 µs to 1.024 ms, count 279' \
      'time 2 s, 512 µs to 1.024 ms, count 284'
  [[ ! -s err ]]
}

@test "-f json: lost events and other messages are counted" {
  write in '{"type": "printf", "data": "opened\n"}' '{"type": "lost_events", "data": {"events": 3}}' \
    'WARNING: something' '{"type": "lost_events", "count": 4, "data": {"events": 4}}' \
    '{"type":"map","data":{"@":{"\nread+1\nmain+2\n,caf\uffffffc3\uffffffa9":"9007199254740993"}}}'
  fgraph collapse in 2>err | is 'café;main;read 9007199254740993'
  grep -q 'bpftrace lost 7 events' err
  grep -q 'skipped 2 lines' err
}

@test "-f json: output without usable stacks says why" {
  write in '{"type": "attached_probes", "data": {"probes": 1}}'
  refuses 1 'printed no map' collapse in
  write in '{"type": "map", "data": {"@": {"\n    main+1\n": 3, "\n    ma'
  refuses 1 'line 1: it is not one whole message' collapse in
  write in '{"type": "map", "data": {"@": {"\n    main+1\n": -3}}}'
  refuses 1 'the value -3 is negative' collapse in
  write in '{"type": "map", "data": {"@": {"\n\t401134add+4(/bin/app)\n": 3}}}'
  refuses 1 'joins addresses to names' collapse in
  write in '{"type": "hist", "data": {"@": [{"count": 3}]}}'
  refuses 1 'a bucket without a count or a range' heatmap in
  write in "{\"type\": \"hist\", \"data\": {\"@\": [$(repeated 100000 '{},' | tr -d '\n'){}]}}"
  refuses 1 'longer than the limit of 256 KiB' heatmap in
}

# bcc_histogram LABEL RANGE COUNT...
bcc_histogram() {
  printf '     %-19s : count     distribution\n' "$1"
  printf '%20s : %-8d |**   |\n' "${@:2}"
}

@test "bcc's histograms: each interval is a column, and each bucket a cell" {
  input=$REAL/bcc-hist-runqlat.txt
  fgraph heatmap "$input" 2>err | cells >got
  [[ ! -s err ]]
  sed 's/.* //' got | diff <(awk '$2 == "->" && $5 { print $5 }' "$input") -
  has '^time 2 s, 4 µs to 8 µs, ' <got
  refuses 1 'draw it with fgraph heatmap' collapse "$input"
}

@test "bcc's histograms: keys are summed, and times place the columns" {
  for time in 10:00:00 10:00:05: '[10:00:15]' 10:00:20; do
    printf '\n%s\n\ndisk = sda\n' "$time" && bcc_histogram msecs '0 -> 1' 1
    printf '\np:c:write()\n' && bcc_histogram 'latency (msecs)' '0 -> 1' 2
  done >in
  fgraph heatmap in 2>err | cells | sed 's/, 0 to 2 ms,//' |
    is 'time 0 count 3' 'time 5 s count 3' 'time 15 s count 3' 'time 20 s count 3'
  is 'fgraph: in: the histograms of up to 2 keys are summed' <err
  fgraph heatmap --time 5,16 in | cells | weight | is 6
}

@test "bcc's histograms: a linear one, without times" {
  { bcc_histogram runqlen 0 5 1 0 2 7 && bcc_histogram runqlen 1 4; } | fgraph heatmap 2>err | cells |
    is 'time 0, 0 runqlen to 1 runqlen, count 5' 'time 0, 2 runqlen to 3 runqlen, count 7' \
      'time 1 s, 1 runqlen to 2 runqlen, count 4'
  grep -q 'run the tool with -T' err
}

@test "bcc's histograms: running totals are reported, and mixed units refused" {
  fgraph heatmap "$REAL/bcc-hist-funclatency.txt" 2>err >out.svg
  grep -q 'the counts only ever grow' err
  { bcc_histogram usecs '0 -> 1' 1 && bcc_histogram msecs '0 -> 1' 1; } >in
  refuses 1 'line 3: it has histograms of both usecs and msecs' heatmap in
}

@test "bcc: runs in different units are not summed" {
  { cat "$REAL/bcc-offcputime.txt" && echo 'Tracing off-CPU time (us) of all threads'; } >in
  echo 'Sampling at 49 Hertz of all threads' >>in
  refuses 1 'in another unit' collapse in
}

# shellcheck disable=SC2016 # DTrace's names have backticks
@test "frames without a count do not join the next stack" {
  printf '%s\n' '    stray' 'a title' '    main' '    -   app (1)' '        2' | fgraph collapse 2>err |
    is 'app;main 2'
  grep -q 'left out 1 stack without a count' err
  printf '%s\n' '              a`stray' '  0  12  :END' '              a`main' '                2' |
    fgraph collapse | is 'a`main 2'
  printf '%s\n' 'stray+0x1 [app]' 'a title' 'main+0x1 [app]' 2 | fgraph collapse | is 'main 2'
}

# shellcheck disable=SC2016 # DTrace's names have backticks
@test "DTrace: output without counted stacks says why" {
  heading=('CPU     ID                    FUNCTION:NAME' '  2  71234                        :tick-10s')
  write in "${heading[@]}" ''
  refuses 1 'DTrace caught no stacks' collapse in
  write in "${heading[@]}" '              app`main+0x1a'
  refuses 1 'its stacks have no counts' collapse in
  printf '%s\n' '' '           value  ------------- Distribution ------------- count' \
    '             512 |@@@@                                     3' >>in
  refuses 1 'quantize' collapse in
}

@test "a few lines like a tracer's do not make a file its output" {
  { repeated 20 'some words.' && printf '%s\n' '  retries' '    3' '' '@name[key]: x' &&
    bcc_histogram usecs 1 2; } >in
  refuses 1 'no stacks in a format' collapse in
  for input in "$REAL"/{bcc-offcputime,bpftrace-keys}.txt; do
    { printf '\1\0\2\0\n' && cat "$input"; } >in
    refuses 1 'binary data' collapse in
    { repeated 5000 'main;work 1' && cat "$input"; } | fgraph collapse | weight '^main;work ' | is 5000
  done
}

# shellcheck disable=SC2016 # DTrace's names have backticks
@test "a tracer's stack may not be deeper than the limit" {
  too_deep() { refuses 1 'limit of 1,000,000 frames' collapse "$@"; }
  too_deep < <(echo '@[' && yes '    a+1')
  too_deep < <(yes '              a`b')
  too_deep --input-format bcc < <(yes $'    a\n    --')
  too_deep --input-format systemtap < <(yes 'a+0x1 [b]')
  too_deep < <(printf '@[%s]: 1\n' "$(repeated 1000001 a | paste -sd,)")
  too_deep < <(printf '{"type": "map", "data": {"@": {"%s": 1}}}\n' "$(repeated 1000001 '\na' | tr -d '\n')")
  { echo '@[' && repeated 1000000 '    a+1' && echo ']: 3'; } | fgraph collapse | weight | is 3
}
