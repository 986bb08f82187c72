/* instant.bpf.c: copies a thread's Python frames at the instant of its sample.
 *
 * It runs just before the kernel writes each sample, and always lets that go ahead. */
#include "runtime/cpython/walker.bpf.h"

enum { KEEP_SAMPLE = 1 };

SEC("perf_event") int on_sample(void *context)
{
    copy_python_frames();
    return KEEP_SAMPLE;
}

SEC("uprobe") int on_probe(void *context)
{
    copy_python_frames();
    return KEEP_SAMPLE;
}
