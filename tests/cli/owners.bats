# Tables of waits and allocations name the program's functions, the kinds of wait and the wakers.

load common

WAKERS=$DATA/svg/version-1-wakers.svg

# Prints each function that has weight of its own, with its main kind of wait and its waker.
owners() {
  fgraph top --format json "$@" |
    jq -r '[.functions | sort_by(-.own)[] | select(.own > 0) | [.name, .wait, .woken_by] | map(values) | join(" ")] | join(", ")'
}

@test "a recording's waits are ranked by the program's functions" {
  fgraph top --off-cpu "$ROOT"/samples/stall-waits.data > table
  awk 'NR > 3 && NR < 9 { printf "%s %s,", $NF, $7 } END { print "" }' table |
    is 'read_request sleep,consume sleep,send_reply sleep,queue_take lock,work preempted,'
  lacks schedule < table
}

@test "JSON keeps self weight where it was" {
  fgraph top --format json "$WAKERS" > top.json
  jq -c '.functions[0] | [.name, .self, .own]' top.json | is '["schedule",1400000000,0]'
  jq -c '.functions[] | select(.name == "queue_take") | [.self, .own, .waits]' top.json |
    is '[0,1000000000,{"lock":800000000,"run queue":200000000}]'
}

@test "a row names its waker, which gains no weight from that" {
  owners "$WAKERS" | is 'queue_take lock queue_put, queue_put sleep [interrupt]'
  fgraph top "$WAKERS" | has 'lock 80%, run queue 20%  queue_put'
  fgraph top --format json "$WAKERS" | jq '.functions[] | select(.name == "queue_put").total' | is 400000000
  fgraph collapse "$WAKERS" > folded
  owners folded | is 'queue_take lock queue_put, queue_put sleep [interrupt]'
}

@test "bcc's stacks have no modules, and are told by their names" {
  write dump 'Tracing blocked time (us) by user + kernel off-CPU and waker stack... Hit Ctrl-C to end.' ''
  printf '    %s\n' 'waker:           producer 11' produce queue_put write entry_SYSCALL_64 pipe_write \
    try_to_wake_up '--               --' schedule pipe_read vfs_read entry_SYSCALL_64 read queue_take \
    'target:          consumer 12' '    1500' >> dump
  owners dump | is 'queue_take pipe queue_put'
}

@test "kinds of wait, and a language's function before the native code that it calls" {
  local call='entry_SYSCALL_64;do_syscall_64' end='schedule;[blocked]'
  write folded "t;a;$call;tcp_recvmsg;sk_wait_data;$end 6" "t;b;$call;ep_poll;$end 5" \
    "t;c;$call;ext4_file_write_iter;rwsem_down_write_slowpath;$end 4" \
    "t;d;asm_exc_page_fault;io_schedule;$end 3" "t;e;$call;do_wait;__do_sys_wait4;$end 2" \
    "t;f_[j];sqlite3_step;usleep;$call;$end 1"
  owners folded | is 'a network, b poll, c disk, d page fault, e child, f sleep'
}

@test "memory belongs to the caller of the preloaded sampler" {
  owners "$DATA"/svg/version-1-levels.svg | is 'leaky, leak_mmap'
  fgraph top "$DATA"/svg/version-1-levels.svg | lacks malloc
}

@test "a sampled wait counts for those that it stands for" {
  fgraph heatmap "$WAKERS" -o map.svg
  has 'p50 100 µs · p99 100 µs · max 40.0 ms' < map.svg
  fgraph collapse --samples --time 0,0.1 --focus usleep map.svg | has ' 200'
}

@test "a saved comparison of sampled waits is judged as it was" {
  fgraph render --time 0,1 "$WAKERS" -o half.svg
  fgraph diff half.svg "$WAKERS" -o diff.svg
  has 'name="run-unobserved"' < diff.svg
  fgraph diff --format json diff.svg | is "$(fgraph diff --format json half.svg "$WAKERS")"
}

@test "the runnable part of a wait is no wait of its own" {
  fgraph collapse --samples "$WAKERS" | awk '{ all += $NF } END { print all }' | is 4040
  fgraph top "$WAKERS" | has '1.40 s, 4,020 waits'
  fgraph top --format json "$WAKERS" | jq -c '[.total, .samples]' | is '[1400000000,4020]'
  local layout
  for layout in --icicle --reverse --flamechart; do
    fgraph render "$layout" "$WAKERS" | has 'all \(1.40 s, 4,020 waits'
  done
  fgraph render "$WAKERS" | has '\[runnable\] \(200 ms, 14.29%\)'
}

@test "without blocked waits, the runnable parts are the waits" {
  fgraph top --ignore 'blocked' "$WAKERS" | has '200 ms, 20 waits'
  fgraph heatmap --ignore 'blocked' "$WAKERS" | has 'p50 10.0 ms'
}

@test "a heat map names run-queue delays, and leaves them out of its percentiles" {
  fgraph heatmap --focus queue_take "$WAKERS" -o map.svg
  has 'p50 40.0 ms · p99 40.0 ms · max 40.0 ms · longest run-queue delay 10.0 ms' < map.svg
  has 'count 1 \(1 run-queue delay\)' < map.svg
}

@test "runnable and preempted have different colours" {
  write folded 't;a;[runnable] 1' 't;a;[preempted] 1'
  fgraph render folded | grep -E '<key .*"(runnable|preempted)"' | cut -d '"' -f 2 | sort -u | wc -l | is 2
}

@test "every header gives the peak and says what was sampled" {
  local fact='<fact label="sampled blocks" value="those up to 227 B"/>' format
  sed "s|event=\"live\"|event=\"alloc-live\"|; 0,/<section /s|<section |$fact&|" \
    "$DATA"/svg/version-1-levels.svg > live.svg
  for format in text markdown; do
    fgraph top --format "$format" live.svg | has 'peak 22.9 MiB · sampled blocks: those up to 227 B'
  done
  fgraph render live.svg -o out.svg
  has 'peak 22.9 MiB · sampled blocks: those up to 227 B' < out.svg
  has '<title>Unfreed Memory Flame Graph' < out.svg
  fgraph render --width 400 live.svg | has '>peak 22.9 MiB · sampled blocks'
  fgraph top --format json out.svg | jq -c '[.peak, .facts]' |
    is '[23994368,[{"label":"sampled blocks","value":"those up to 227 B"}]]'
  fgraph render --time 0,0.1 out.svg | lacks '22.9 MiB'
}

@test "memory with no function of the program belongs to the allocator's caller" {
  printf '%s\n' 'Attaching 1 probe...' '@bytes[' '    malloc+0' '    operator new(unsigned long)+24' \
    '    std::locale::classic+9' '    __libc_start_main+5' ']: 72704' > dump
  fgraph render dump | sed 's/unit="[a-z]*"/unit="bytes"/' > memory.svg
  owners memory.svg | is 'std::locale::classic'
}
