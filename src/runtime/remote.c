#include "runtime/remote.h"

#include "base/files.h"
#include "base/index.h"
#include "base/number.h"
#include "base/proc.h"

#include <errno.h>
#include <unistd.h>

enum { BLOCK_SIZE = 512, BLOCK_COUNT = 4096, PAGE = 4096, ADDRESS_BITS = 57 };

struct fg_remote_block {
    uint64_t serial, start, time;
    bool is_readable;
    char bytes[BLOCK_SIZE];
};

void fg_remote_init(struct fg_remote *memory, struct fg_remote_cache *cache, int32_t pid)
{
    *memory =
        (struct fg_remote){.cache = cache, .pid = pid, .descriptor = -1, .serial = ++cache->users};
}

void fg_remote_close(struct fg_remote *memory)
{
    fg_close(memory->descriptor);
    free(memory->shared.items);
}

void fg_remote_cache_free(struct fg_remote_cache *cache)
{
    free(cache->blocks);
    cache->blocks = NULL;
}

/* The main thread may have exited, which makes its mem file unreadable, so it is tried last if
 * there are others. The descriptor is bound to one address space, so it never reads the memory of a
 * later exec, or of another process with the same pid. */
static void open_memory(struct fg_remote *memory)
{
    struct fg_ids threads = {0};
    fg_list_threads(memory->pid, &threads);
    fg_vector_push(&threads, memory->pid);
    for (size_t i = threads.count > 2; i < threads.count && memory->descriptor < 0; i++) {
        char *path = fg_format("/proc/%d/mem", threads.items[i]);
        memory->descriptor = open(path, O_RDONLY | O_CLOEXEC);
        memory->error = memory->descriptor < 0 ? errno : 0;
        free(path);
    }
    free(threads.items);
}

static void list_shared_mappings(struct fg_remote *memory)
{
    struct fg_buffer buffer = {0};
    struct fg_text maps = fg_proc_read_maps(&buffer, memory->pid);
    memory->shared.count = 0;
    for (struct fg_proc_mapping mapping; fg_proc_next_any_mapping(&maps, &mapping);) {
        if (!mapping.is_private)
            fg_vector_push(&memory->shared,
                           (struct fg_range){.start = mapping.start, .end = mapping.end});
    }
    fg_ranges_seal(&memory->shared);
    memory->listed_at = fg_now();
    fg_buffer_free(&buffer);
}

static bool is_shared(const struct fg_remote *memory, uint64_t address, size_t size)
{
    for (size_t done = 0; done < size + address % PAGE; done += PAGE) {
        if (fg_ranges_find(&memory->shared, address - address % PAGE + done, NULL))
            return true;
    }
    return false;
}

/* Unlike process_vm_readv, /proc/PID/mem fails where it would have to wait for userfaultfd. */
static bool read_now(struct fg_remote *memory, uint64_t address, void *bytes, size_t size)
{
    if (memory->descriptor < 0 && !memory->error)
        open_memory(memory);
    if (!memory->error && fg_now() > memory->listed_at + FG_SECOND)
        list_shared_mappings(memory);
    return !memory->error && !is_shared(memory, address, size) &&
           pread(memory->descriptor, bytes, size, (off_t)address) == (ssize_t)size;
}

static const char *block_at(struct fg_remote *memory, uint64_t start)
{
    struct fg_remote_cache *cache = memory->cache;
    if (start < PAGE || start >> ADDRESS_BITS)
        return NULL;
    if (!cache->blocks)
        cache->blocks = FG_NEW(struct fg_remote_block, BLOCK_COUNT);
    struct fg_remote_block *block =
        &cache->blocks[fg_hash_pair(start, memory->serial) % BLOCK_COUNT];
    if (block->start != start || block->serial != memory->serial ||
        block->time < memory->not_before) {
        block->serial = memory->serial;
        block->start = start;
        block->time = fg_now();
        block->is_readable = read_now(memory, start, block->bytes, BLOCK_SIZE);
    }
    return block->is_readable ? block->bytes : NULL;
}

bool fg_remote_read(struct fg_remote *memory, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t offset = (address + done) % BLOCK_SIZE;
        size_t length = FG_MIN(size - done, BLOCK_SIZE - offset);
        const char *block = block_at(memory, address + done - offset);
        if (!block) {
            memset(bytes, 0, size);
            return false;
        }
        memcpy((char *)bytes + done, block + offset, length);
        done += length;
    }
    return true;
}

bool fg_remote_copy(struct fg_remote *memory, uint64_t address, size_t size,
                    struct fg_buffer *bytes)
{
    fg_vector_reserve(bytes, size);
    bool is_read = (size > PAGE ? read_now : fg_remote_read)(memory, address, bytes->items, size);
    bytes->count = is_read ? size : 0;
    return is_read;
}

void fg_remote_add_string(struct fg_remote *memory, uint64_t address, size_t limit,
                          struct fg_buffer *text)
{
    char byte;
    for (size_t i = 0; i < limit && fg_remote_read(memory, address + i, &byte, 1) && byte; i++)
        fg_vector_push(text, byte);
}

bool fg_remote_add_characters(struct fg_remote *memory, uint64_t address, size_t count,
                              size_t width, struct fg_buffer *text)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t code = (uint32_t)fg_remote_number(memory, address + i * width, width);
        if (width == 2 && code >> 10 == 0xd800 >> 10 && ++i < count)
            code =
                0x10000 + ((code & 0x3ff) << 10 | (fg_remote_u16(memory, address + i * 2) & 0x3ff));
        if (!code || code > 0x10ffff)
            return false;
        fg_buffer_add_character(text, code);
    }
    return true;
}
