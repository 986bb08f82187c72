/* bpf_object.h: opening the BPF programs that are embedded in fgraph. */
#ifndef FG_BASE_BPF_OBJECT_H
#define FG_BASE_BPF_OBJECT_H

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

/* Returns an object that includes kernel.bpf.h, with none of its programs chosen for loading. Or it
 * returns NULL, with errno set to ENOTSUP unless fgraph lacks the permission. */
struct bpf_object *fg_bpf_object_open(const char *start, const char *end);

struct bpf_program *fg_bpf_object_choose(struct bpf_object *object, const char *program);

/* Sets the variables of a section, before loading. */
bool fg_bpf_object_set(struct bpf_object *object, const char *section, const void *value,
                       size_t size);

#endif
