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
