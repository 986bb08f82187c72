# Thread dumps, of gdb and of the JVM. The files in tests/data/formats are real output.

load common

REAL=$DATA/formats
SLEEP='usleep;__GI___nanosleep;__GI___clock_nanosleep'

@test "gdb: each backtrace of each thread is a sample" {
  fgraph collapse "$REAL/gdb.txt" 2>err | sed 's/;clone3;start_thread;\[libstdc++.so.6\];std.*();/;...;/' |
    is "io_worker;...;worker;request;shop::nap;$SLEEP 3" \
      'shop;main;shop::fill;__GI___libc_read;__GI___libc_read 1' "shop;main;$SLEEP 2"
  [[ ! -s err ]]
}

@test "gdb: C++ names are whole" {
  fgraph collapse "$REAL/gdb.txt" | grep -F ';std::__invoke_impl<void, main(int, char**)::<lambda()> >;'
}

@test "gdb: threads, inlined calls and source lines" {
  fgraph collapse --tid "$REAL/gdb.txt" | cut -d';' -f1 | uniq | is io_worker-10230 shop-10228
  fgraph collapse --no-inline "$REAL/gdb.txt" | weight ';worker;request;usleep;' | is 3
  fgraph collapse --srcline "$REAL/gdb.txt" | weight ';shop::nap:shop.cpp:16;' | is 3
}

@test "gdb: local variables change nothing" {
  fgraph collapse --comm worker "$REAL/gdb.txt" | sed 's/3$/1/' >want
  fgraph collapse --comm worker "$REAL/gdb-full.txt" | diff want -
}

@test "gdb: a backtrace that the terminal wrapped is the one that it did not" {
  fgraph collapse --srcline "$REAL/gdb-wrapped.txt" | sed 's/.*;//' |
    is '__GI___clock_nanosleep:clock_nanosleep.c:48 2'
}

@test "gdb: a terminal's colours change nothing" {
  sed -E 's/ in ([^ ]+) \(/ in \x1b[33m\1\x1b[m (/; s/^#[0-9]+ +/&\x1b[34m/; s/$/\x1b[K/' \
    "$REAL/gdb.txt" >in
  fgraph collapse "$REAL/gdb.txt" >want
  has '^shop;main;' <want
  fgraph collapse in | diff want -
}

@test "gdb: a backtrace without its root says so" {
  printf '%s\n' '#0  a () at a.c:1' '#1  0x00401134 in b () at a.c:2' \
    '(More stack frames follow...)' '#0  c () at a.c:3' '#1  0x00000000 in ?? ()' \
    'Backtrace stopped: Cannot access memory at address 0x8' | fgraph collapse |
    is '[truncated];[unknown];c 1' '[truncated];b;a 1'
}

@test "gdb: a signal handler's caller is not taken for inlined" {
  printf '%s\n' '#0  on_alarm (n=14) at a.c:1' '#1  <signal handler called>' '#2  main () at a.c:9' |
    fgraph collapse --no-inline | is 'main;<signal handler called>;on_alarm 1'
}

@test "jstack: each thread of each dump is a sample, and a deadlock's are counted once" {
  fgraph collapse "$REAL/jstack.txt" | grep Shop |
    is "left;java.lang.Thread.run;Shop\$\$Lambda\$1.run;Shop.lambda\$main\$0;Shop.cross 2" \
      'main;Shop.main;Shop.nap;java.lang.Thread.sleep 2' \
      "pricer:_1;java.lang.Thread.run;Shop\$\$Lambda\$3.run;Shop.price 2" \
      "right_\"hand\";java.lang.Thread.run;Shop\$\$Lambda\$2.run;Shop.lambda\$main\$1;Shop.cross 2"
}

@test "jstack: jcmd's dump is the same, also within a log" {
  fgraph collapse "$REAL/jstack.txt" | sed 's/2$/1/' >want
  trace=$'java.io.IOException: closed\n\tat Log.write(Log.java:3)'
  printf '%s\n' "$trace" "$(<"$REAL/jcmd.txt")" "$trace" | fgraph collapse | diff want -
}

@test "jstack: --event picks a state" {
  fgraph collapse --event blocked "$REAL/jstack.txt" | cut -d';' -f1 | is left 'right_"hand"'
  fgraph collapse --event RUNNABLE "$REAL/jstack.txt" | cut -d';' -f1 | is Reference_Handler pricer:_1
  refuses 1 "no thread is in the state 'busy'" collapse --event busy "$REAL/jstack.txt"
}

@test "jstack: the dumps' times and the threads' ids are kept" {
  fgraph collapse --time 2, --tid --comm left "$REAL/jstack.txt" | sed 's/;.* / /' |
    is "left-$((0x2983)) 1"
}

@test "gdb: a frame that is printed again, or a line of a log, is no caller" {
  printf '%s\n' '#0  a () at a.c:1' '#1  0x00401134 in b () at a.c:2' '#1  0x00401134 in b () at a.c:2' \
    '#7 retrying' '    ' '    #2 0x401200 in other a.c:3' | fgraph collapse 2>err | is 'b;a 1'
  grep -q 'skipped 2 lines' err
}

# The root and the leaf of each stack, with its count.
ends() {
  sed 's/;.*;/ /'
}

@test "jstack: a virtual thread stands on its carrier, and is runnable" {
  fgraph collapse --event runnable --comm worker "$REAL/jstack-virtual-25.txt.gz" >got
  ends <got | is 'ForkJoinPool-1-worker-1 Orders.price 1'
  has '^[^;]*;[a-z.]*ForkJoinWorkerThread.run;.*Continuation.run;[a-z.]*Continuation.enter;' <got
  id=$(zgrep '^"ForkJoinPool-1-worker-1"' "$REAL/jstack-virtual-25.txt.gz" | sed 's/[^[]*.//; s/].*//')
  fgraph collapse --tid "$REAL/jstack-virtual-25.txt.gz" | weight "^ForkJoinPool-1-worker-1-$id;" | is 1
}

@test "jstack: a virtual thread that sleeps while it is pinned is not runnable" {
  fgraph collapse --event runnable "$REAL/jstack-pinned-25.txt.gz" | lacks Pinned
  fgraph collapse --event timed_waiting --comm worker "$REAL/jstack-pinned-25.txt.gz" | ends |
    is 'ForkJoinPool-1-worker-1 jdk.internal.misc.Unsafe.park 1'
}

@test "jstack: JDK 21's carriers, which lack a state and their virtual thread, are reported" {
  fgraph collapse --event runnable "$REAL/jstack-virtual-21.txt.gz" 2>err | lacks worker
  grep -q 'frames of a virtual thread are missing in 2 samples' err
  grep -q 'left out 2 threads without a state' err
}

@test "dump_to_file: each virtual thread of each dump is a sample, and its carrier is not" {
  for input in "$REAL"/dump-to-file-*; do
    fgraph collapse "$input" >got
    grep -E '^(request|blocked);' got | is 'blocked;java.lang.VirtualThread.run;Orders.enter 2' \
      'request;java.lang.VirtualThread.run;Orders.handle;Orders.price 2'
    weight '^\[unnamed\];.*;Orders.nap;' <got | is 6
    weight '^holder_"one";' <got | is 2
    lacks 'Continuation.run|/' <got
  done
}

@test "dump_to_file: the plain form and JSON give the same stacks, ids and lines" {
  for version in 21 25; do
    fgraph collapse --tid --srcline "$REAL/dump-to-file-$version.txt.gz" | grep -v ^Attach >want
    has '^request-2[26];.*;Orders.price:Orders.java:5 2' <want
    fgraph collapse --tid --srcline "$REAL/dump-to-file-$version.json.gz" | grep -v ^Attach | diff want -
  done
}

@test "dump_to_file: --event picks a state, and is refused where there is none" {
  for form in txt json; do
    fgraph collapse --event blocked "$REAL/dump-to-file-25.$form.gz" | ends | is 'blocked Orders.enter 2'
    refuses 1 'no thread states for --event' collapse --event runnable "$REAL/dump-to-file-21.$form.gz"
  done
}

@test "dump_to_file: the dumps' times are kept" {
  for form in txt json; do
    for window in ,0.5 '0.5,'; do
      fgraph collapse --time "$window" --comm request "$REAL/dump-to-file-25.$form.gz" | weight | is 1
    done
  done
}

@test "dump_to_file: a class's loader and module are no part of its name" {
  printf '%s\n' '#1 "t"' '      app//a.B.c(B.java:1)' '      loader/m@1.0/a.B.d(Unknown Source)' \
    "      a.B\$\$Lambda/0x00007f01.run(Unknown Source)" |
    fgraph collapse | is "t;a.B\$\$Lambda.run;a.B.d;a.B.c 1"
}

@test "dump_to_file: an exception in the log after it joins no thread" {
  printf '%s\n' '#1 "t" RUNNABLE 2026-01-31T12:30:05Z' '    at A.run(A.java:1)' '' \
    'java.io.IOException: closed' $'\tat Log.write(Log.java:3)' '"GET /" 500' \
    'java.io.IOException: closed' $'\tat Log.write(Log.java:3)' | fgraph collapse | is 't;A.run 1'
}

@test "dump_to_file: JSON that is cut short is refused" {
  zcat "$REAL/dump-to-file-25.json.gz" | head -c -300 >in
  refuses 1 'it is cut short' collapse in
}

@test "a dump is read within a long log" {
  for input in "$REAL"/{jstack,gdb}.txt; do
    fgraph collapse "$input" >want
    { repeated 5000 'INFO served a request; it took long' && cat "$input"; } | fgraph collapse | diff want -
  done
}

@test "a dump within binary data, or among another format's stacks, is not taken for the file" {
  for input in "$REAL"/{jstack,gdb}.txt; do
    { printf '\1\0\2\0\n' && cat "$input"; } >in
    refuses 1 'binary data' collapse in
    { repeated 5000 'main;work 1' && cat "$input"; } | fgraph collapse | weight '^main;work ' | is 5000
  done
}

@test "other numbered frames are not gdb's" {
  write in '#0      main (file:///srv/app/main.dart:3:5)' '#1      start (dart:isolate:2:1)'
  refuses 1 'no (stacks|samples)' collapse in
}

@test "a thread dump's stack may not be deeper than the limit" {
  refuses 1 'limit of 1,000,000 frames' collapse < <(echo '#1 "t"' && repeated 1000000 '  a()')
  refuses 1 'limit of 1,000,000 frames' collapse < <(seq 0 1000000 | xargs printf '#%-2d a ()\n')
  refuses 1 'limit of 1,000,000 frames' collapse \
    < <(echo '{"threadDump": {"threadContainers": [{"threads": [{"stack": [' && yes '"a()",')
}

@test "the dumps of other programs have a sample for each thread" {
  fgraph collapse "$DATA/real/gdb-thread-apply-all-bt.txt" | cut -d';' -f1 |
    is fgu_consumer fgu_pc fgu_producer
  fgraph collapse "$DATA/real/jstack.txt" | weight ';Demo.spin ' | is 2
}

@test "endless blank lines are given up on" {
  refuses 1 'lines are blank or comments' collapse < <(yes '')
}

@test "UTF-16 is named, even without a byte-order mark" {
  iconv -t UTF-16LE "$REAL/jstack.txt" >in
  refuses 1 'it is UTF-16 text' collapse in
}

@test "Windows line ends and gzip change no real output" {
  for input in "$REAL"/*.txt; do
    echo "$input"
    command=collapse
    [[ $input == *hist* ]] && command=heatmap
    fgraph "$command" -q <"$input" >want
    sed 's/$/\r/' "$input" | gzip | fgraph "$command" -q | cmp want -
  done
}

@test "text with bare CR line ends is refused, whatever its format" {
  for input in "$REAL"/*.txt "$DATA"/text/{folded-duplicates,perf-ns,dtrace-basic}.in; do
    tr '\n' '\r' <"$input" >in
    refuses 1 'its lines end in a bare CR' collapse in
    echo >>in
    refuses 1 'its lines end in a bare CR' collapse --input-format folded in
  done
}
