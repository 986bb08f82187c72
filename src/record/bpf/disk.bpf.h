/* disk.bpf.h: timing block I/O, from when a thread hands a request to the queue. */
#ifndef FG_BPF_DISK_BPF_H
#define FG_BPF_DISK_BPF_H

#include "record/bpf/threads.bpf.h"

struct open_request {
    __u64 start;
    __s32 pid, tid;
    __u32 count;
};

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 1 << 14);
    __type(key, __u64);
    __type(value, struct open_request);
} requests SEC(".maps");

/* A request passes the first of these tracepoints, or the second, or both. */
static __always_inline int begin_request(void *context, __u64 key)
{
    struct thread *thread = current_thread();
    if (!thread || bpf_map_lookup_elem(&requests, &key))
        return 0;
    struct task_struct *task = bpf_get_current_task_btf();
    struct open_request request = {
        .start = bpf_ktime_get_ns(), .pid = (__s32)process_id_of(task), .tid = (__s32)id_of(task)};
    if ((request.count = count_beginning(thread, request.start)))
        send_beginning(context, thread, key, request.start);
    if (bpf_map_update_elem(&requests, &key, &request, BPF_ANY))
        __sync_fetch_and_add(&state.untracked, 1);
    return 0;
}

SEC("tp_btf/block_rq_insert") int BPF_PROG(on_insert, __u64 key)
{
    return begin_request(ctx, key);
}

SEC("tp_btf/block_rq_issue") int BPF_PROG(on_issue, __u64 key)
{
    return begin_request(ctx, key);
}

/* A request that is merged into another never completes by itself. */
SEC("tp_btf/block_rq_merge") int BPF_PROG(on_merge, __u64 key)
{
    bpf_map_delete_elem(&requests, &key);
    return 0;
}

SEC("tp_btf/block_rq_complete") int BPF_PROG(on_complete, __u64 key)
{
    const struct open_request *request = bpf_map_lookup_elem(&requests, &key);
    if (!request)
        return 0;
    struct fg_report report = {.kind = FG_REPORT_DISK,
                               .flags = FG_REPORT_REMOTE,
                               .pid = request->pid,
                               .tid = request->tid,
                               .key = key,
                               .start = request->start,
                               .length = bpf_ktime_get_ns() - request->start};
    /* A slow one is kept even if its beginning was not. */
    report.count = report.length >= state.calls.max_threshold ? 1 : request->count;
    bpf_map_delete_elem(&requests, &key);
    if (report.count)
        send_bare(ctx, &report);
    return 0;
}

#endif
