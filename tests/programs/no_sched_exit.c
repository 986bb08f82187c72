/* Preloaded into fgraph, this makes the kernel look like one before 6.16, without sched_exit_tp. */
#include <errno.h>

int libbpf_find_vmlinux_btf_id(const char *name, int attach_type);

int libbpf_find_vmlinux_btf_id(const char *name, int attach_type)
{
    (void)name, (void)attach_type;
    return -ENOENT;
}
