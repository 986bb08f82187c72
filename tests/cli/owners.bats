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
