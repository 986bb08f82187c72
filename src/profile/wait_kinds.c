#include "profile/wait_kinds.h"

#include "profile/frames.h"

static const struct {
    const char *name;
    const char *prefixes; /* of a function's stem */
} kinds[FG_WAIT_KIND_COUNT] = {
    [FG_NO_WAIT] = {"", ""},
    [FG_WAIT_FOR_OTHER] = {"other", ""},
    [FG_WAIT_FOR_LOCK] = {"lock", "futex lll_ pthread_mutex pthread_cond pthread_rwlock "
                                  "pthread_barrier sem_ semtimedop mutex_lock rt_mutex rwsem_ "
                                  "flock locks_ fcntl_setlk runtime.futex"},
    [FG_WAIT_FOR_SLEEP] = {"sleep", "nanosleep clock_nanosleep hrtimer_nanosleep usleep sleep "
                                    "msleep timerfd_read"},
    [FG_WAIT_FOR_SIGNAL] = {"signal", "pause sigsuspend rt_sigsuspend sigtimedwait "
                                      "rt_sigtimedwait sigwait signalfd_ signal_stop"},
    [FG_WAIT_FOR_CHILD] = {"child", "wait4 waitpid waitid kernel_wait vfork wait_for_vfork "
                                    "kernel_clone"},
    [FG_WAIT_FOR_TERMINAL] = {"terminal", "tty_ n_tty_"},
    [FG_WAIT_FOR_PIPE] = {"pipe", "pipe_ anon_pipe_ fifo_ eventfd_"},
    [FG_WAIT_FOR_NETWORK] = {"network", "sock_ sk_ skb_ tcp_ udp_ inet_ inet6_ unix_ recv send "
                                        "accept connect"},
    [FG_WAIT_FOR_POLL] = {"poll", "poll ppoll epoll_ ep_poll select pselect core_sys_select "
                                  "io_cqring_wait"},
    [FG_WAIT_FOR_DISK] = {"disk", "io_schedule blk_ blkdev_ submit_bio folio_wait wait_on_page "
                                  "wait_on_buffer filemap_ iomap_ ext4_ jbd2_ xfs_ xlog_ btrfs_ "
                                  "f2fs_ nfs_ fsync fdatasync vfs_fsync balance_dirty_pages "
                                  "io_getevents"},
    [FG_WAIT_FOR_PAGE] = {"page fault", "asm_exc_page_fault exc_page_fault page_fault "
                                        "handle_mm_fault user_addr_fault"},
    [FG_WAIT_FOR_RUN_QUEUE] = {"run queue", FG_RUNNABLE},
    [FG_WAIT_FOR_PREEMPTION] = {"preempted", FG_PREEMPTED " irqentry_exit preempt_schedule "
                                                          "cond_resched sched_yield"},
};

/* "__x64_sys_futex", "do_futex" and "__GI___futex" all give "futex". */
static struct fg_text stem_of(struct fg_text name)
{
    static const char *const wrappers[] = {"_",   "GI_", "libc_", "x64_", "arm64_",
                                           "se_", "do_", "sys_",  "SyS_"};
    for (size_t i = 0; i < FG_COUNT(wrappers);)
        i = fg_text_drop_prefix(&name, wrappers[i]) ? 0 : i + 1;
    return name;
}

enum fg_wait_kind fg_wait_kind_of(struct fg_text name)
{
    struct fg_text stem = stem_of(name);
    enum fg_wait_kind kind = FG_WAIT_KIND_COUNT - 1;
    while (kind > FG_WAIT_FOR_OTHER && !fg_text_starts_any(stem, kinds[kind].prefixes))
        kind--;
    return kind;
}

const char *fg_wait_kind_name(enum fg_wait_kind kind)
{
    return kinds[kind].name;
}
