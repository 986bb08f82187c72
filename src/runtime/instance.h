/* instance.h: what the runtimes have in common: being found in a file, and making frames. */
#ifndef FG_RUNTIME_INSTANCE_H
#define FG_RUNTIME_INSTANCE_H

#include "runtime/runtime.h"

/* x86-64's registers, as DWARF numbers them. Runtimes are read on no other architecture. */
enum {
    FG_RAX = 0,
    FG_RBX = 3,
    FG_RBP = 6,
    FG_RSP = 7,
    FG_R13 = 13,
    FG_RIP = 16,
};

enum { FG_MAX_NAME_LENGTH = 1024, FG_MILLISECOND = 1000 * 1000 };

/* Whether the DSO exports the symbol. Only programs are searched, and libraries whose name starts
 * with one of the words in `libraries`. */
bool fg_runtime_is_in(const struct fg_dso *dso, const char *libraries, const char *symbol);

/* The file of a mapping that fg_runtime_is_in has accepted. It stays open from then on. */
struct fg_dso *fg_runtime_dso(struct fg_runtime_instance *instance, const struct fg_mmap *mmap);

/* What is added to that file's addresses in the process. */
uint64_t fg_runtime_bias(const struct fg_dso *dso, const struct fg_mmap *mmap);

/* Whether the process writes a perf map or a jitdump. */
bool fg_runtime_has_perf_map(const struct fg_runtime_instance *instance);

/* Warns that the language's frames have no names, and why. Each reason is given once. */
void fg_runtime_warn(struct fg_runtime_instance *instance, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Counts a sample that has the language's frames. Those stay readable for about `patience`
 * nanoseconds, so the session polls that often. */
void fg_runtime_count(struct fg_runtime_instance *instance, const struct fg_walk *walk,
                      uint64_t patience);

/* A frame is named by adding its function and any inlined calls, from the outermost in, and then
 * interning them. That gives its number, or 0 if none was added. An empty `file` is unknown. */
void fg_runtime_add_call(struct fg_runtime_instance *instance, struct fg_text name,
                         struct fg_text file, unsigned line);
uint32_t fg_runtime_intern(struct fg_runtime_instance *instance);

/* Adds a call with the name "function (file)", without the file's directory. */
void fg_runtime_add_script_call(struct fg_runtime_instance *instance, struct fg_text function,
                                struct fg_text file, unsigned line);

/* Drops the calls that were added, and returns 0. */
uint32_t fg_runtime_abandon(struct fg_runtime_instance *instance);

/* Interns a frame that has only a name. */
uint32_t fg_runtime_label(struct fg_runtime_instance *instance, const char *name);

/* Returns the frame with a number. For 0 that is the language's unnamed frame, and the walk gets
 * FG_DEFECT_UNREAD. */
struct fg_raw_frame fg_runtime_frame(struct fg_runtime_instance *instance, struct fg_walk *walk,
                                     uint32_t number);

/* Whether the sample in hand is of the code that is at an address now, as far as can be told. */
static inline bool fg_runtime_is_settled(struct fg_runtime_instance *instance, uint64_t address,
                                         uint64_t identity)
{
    return fg_reuse_is_settled(&instance->reuse, address, identity, instance->memory.not_before);
}

/* The same for machine code. New code often starts where the old did, but is hot elsewhere. */
static inline bool fg_runtime_is_code_settled(struct fg_runtime_instance *instance, uint64_t start,
                                              uint64_t address, uint64_t identity)
{
    bool is_start_settled = fg_runtime_is_settled(instance, start, identity);
    return fg_runtime_is_settled(instance, address, identity) && is_start_settled;
}

/* Returns a cache's slot, which is 0 if it is new. A full cache is emptied first. */
uint64_t *fg_cache_at(struct fg_map *cache, uint64_t key);

#endif
