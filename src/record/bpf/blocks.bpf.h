/* blocks.bpf.h: choosing among the blocks that an allocator hands out, and seeing those freed. */
#ifndef FG_BPF_BLOCKS_BPF_H
#define FG_BPF_BLOCKS_BPF_H

#include "record/bpf/threads.bpf.h"

enum { PROT_WRITE = 2, MAP_ANONYMOUS = 0x20, MAP_GROWSDOWN = 0x100, MAP_STACK = 0x20000 };

struct block {
    __u64 tgid, address;
};

/* The blocks that were reported and are not freed yet, each with the time of its report. */
struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __uint(max_entries, 1 << 20);
    __type(key, struct block);
    __type(value, __u64);
} blocks SEC(".maps");

static __always_inline struct block block_at(__u64 address)
{
    return (struct block){bpf_get_current_pid_tgid() >> 32, address};
}

/* Another thread may get the address before realloc returns. That block is newer than `since`. */
static __always_inline void release(void *context, __u64 address, __u64 since)
{
    struct block block = block_at(address);
    const __u64 *time = settings.tracks_frees ? bpf_map_lookup_elem(&blocks, &block) : 0;
    if (!time || *time > since)
        return;
    bpf_map_delete_elem(&blocks, &block);
    send_bare(context, &(struct fg_report){.kind = FG_REPORT_FREE, .count = 1, .address = address});
}

static __always_inline void enter_allocator(struct open_allocation *call, struct pt_regs *registers,
                                            __u32 role)
{
    __u64 first = registers->di, second = registers->si, third = registers->dx;
    __u64 kind = registers->cx & (MAP_ANONYMOUS | MAP_GROWSDOWN | MAP_STACK);
    if (role == FG_ROLE_MMAP && (kind != MAP_ANONYMOUS || !(third & PROT_WRITE)))
        return;
    *call = (struct open_allocation){
        .top = registers->sp, .function = registers->ip, .size = second, .role = role};
    if (role == FG_ROLE_MALLOC) {
        call->size = first;
    } else if (role == FG_ROLE_CALLOC) {
        call->size = first * second;
    } else if (role == FG_ROLE_REALLOC) {
        call->old = first;
        call->start = bpf_ktime_get_ns();
    } else if (role == FG_ROLE_POSIX_MEMALIGN) {
        call->result = first;
        call->size = third;
    }
}

static __always_inline void leave_allocator(struct pt_regs *registers, struct thread *thread)
{
    struct open_allocation *call = &thread->allocation;
    __u64 address = registers->ax, now = bpf_ktime_get_ns();
    bool is_mapping = call->role == FG_ROLE_MMAP;
    call->top = 0;
    if (call->role == FG_ROLE_POSIX_MEMALIGN)
        address = (int)address ? 0 : user_word(call->result);
    if (call->old && (address || !call->size))
        release(registers, call->old, call->start);
    if (!address || address == (__u64)-1)
        return;
    struct fg_report report = {
        .kind = FG_REPORT_ALLOC,
        .flags = FG_REPORT_RETURNED | (is_mapping ? FG_REPORT_MAPPING : 0),
        .count = is_mapping ? 1 : thin(&state.blocks, &thread->blocks, call->size, now),
        .key = call->function,
        .length = call->size,
        .address = address};
    if (!report.count)
        return;
    struct block block = block_at(address);
    if (settings.tracks_frees && !is_mapping && bpf_map_update_elem(&blocks, &block, &now, BPF_ANY))
        __sync_fetch_and_add(&state.untracked, 1);
    else
        send_with_stack(registers, thread, &report, sizeof report);
}

/* Allocators call each other, and mmap. An inner call is no higher on the stack. */
SEC("uprobe") int on_heap_probe(struct pt_regs *registers)
{
    struct thread *thread = current_thread();
    __u32 role = bpf_get_attach_cookie(registers);
    if (!thread || registers->sp <= thread->allocation.top)
        return 0;
    if (role == FG_ROLE_FREE)
        release(registers, registers->di, ~0ULL);
    else if (role == FG_ROLE_MUNMAP)
        send_bare(registers, &(struct fg_report){.kind = FG_REPORT_FREE,
                                                 .flags = FG_REPORT_MAPPING,
                                                 .count = 1,
                                                 .length = registers->si,
                                                 .address = registers->di});
    else if (role != FG_ROLE_ALLOCATED)
        enter_allocator(&thread->allocation, registers, role);
    else if (thread->allocation.top)
        leave_allocator(registers, thread);
    return 0;
}

#endif
