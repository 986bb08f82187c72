#include "record/maps.h"

#include "base/files.h"
#include "record/system.h"

#include <inttypes.h>

/* A process whose first thread has exited shows its maps only through the others. */
struct fg_text fg_read_maps(struct fg_buffer *buffer, int32_t pid)
{
    struct fg_text maps = fg_system_read(buffer, "/proc/%d/maps", pid);
    struct fg_ids threads = {0};
    if (!maps.length)
        fg_list_threads(pid, &threads);
    if (threads.count > 1)
        maps = fg_system_read(buffer, "/proc/%d/task/%d/maps", pid, fg_vector_last(&threads));
    free(threads.items);
    return maps;
}

static bool take_pair(struct fg_text *line, char separator, uint64_t *first, uint64_t *second)
{
    struct fg_text word = fg_text_take_word(line);
    return fg_text_to_hex(fg_text_take_until(&word, separator), first) &&
           fg_text_to_hex(word, second);
}

bool fg_take_mapped_code(struct fg_text *maps, struct fg_mapped_code *code)
{
    while (maps->length) {
        struct fg_text line = fg_text_take_until(maps, '\n');
        if (take_pair(&line, '-', &code->start, &code->end) &&
            fg_text_first(fg_text_take_word(&line), 'x') &&
            fg_text_to_hex(fg_text_take_word(&line), &code->offset) &&
            take_pair(&line, ':', &code->major, &code->minor) &&
            fg_text_to_decimal(fg_text_take_word(&line), &code->inode)) {
            code->path = fg_text_trim(line);
            return true;
        }
    }
    return false;
}

int fg_open_mapped_code(int32_t pid, const struct fg_mapped_code *code)
{
    return fg_open_formatted(AT_FDCWD, "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, code->start,
                             code->end);
}
