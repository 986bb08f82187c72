#include "symbol/zip.h"

#include "base/cursor.h"

#include <sys/stat.h>
#include <unistd.h>

enum { END_SIZE = 22, LOCAL_HEADER_SIZE = 30, MAX_READ = 1 << 30, STORED = 0 };

struct archive {
    int descriptor;
    uint64_t prefix; /* the length of what precedes the archive in its file, such as a launcher */
    struct fg_buffer directory;
    struct fg_cursor entries; /* those that are left */
};

struct member {
    struct fg_text name;
    uint64_t header, size;
};

static bool read_at(int descriptor, uint64_t offset, uint64_t size, struct fg_buffer *bytes)
{
    if (!size || size > MAX_READ)
        return false;
    fg_vector_reserve(bytes, bytes->count + size);
    if (pread(descriptor, bytes->items + bytes->count, size, (off_t)offset) != (ssize_t)size)
        return false;
    bytes->count += size;
    return true;
}

static struct fg_cursor little_endian(struct fg_text bytes)
{
    return fg_cursor_over(bytes, __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__);
}

/* The end record is followed only by a comment. `offset` is that of `tail` in the file. */
static void read_directory(struct archive *archive, struct fg_text tail, uint64_t offset)
{
    for (size_t at = tail.length; at--;) {
        struct fg_text rest = fg_text_from(tail, tail.data + at);
        if (!fg_text_drop_prefix(&rest, "PK\5\6"))
            continue;
        struct fg_cursor end = little_endian(rest);
        fg_cursor_bytes(&end, 8);
        uint64_t size = fg_cursor_u32(&end), start = fg_cursor_u32(&end);
        uint64_t comment_length = fg_cursor_u16(&end);
        if (end.overrun || comment_length != fg_cursor_left(&end) || start + size > offset + at)
            continue;
        archive->prefix = offset + at - size - start;
        read_at(archive->descriptor, archive->prefix + start, size, &archive->directory);
        return;
    }
}

/* Any other file has no entries. The caller frees the directory. */
static struct archive open_archive(int descriptor)
{
    struct archive archive = {.descriptor = descriptor};
    struct fg_buffer tail = {0};
    struct stat status;
    uint64_t size = fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
    uint64_t length = FG_MIN(size, END_SIZE + UINT16_MAX);
    if (read_at(descriptor, size - length, length, &tail))
        read_directory(&archive, fg_buffer_text(&tail), size - length);
    fg_buffer_free(&tail);
    archive.entries = little_endian(fg_buffer_text(&archive.directory));
    return archive;
}

static bool next_stored(struct archive *archive, struct member *member)
{
    struct fg_cursor *entry = &archive->entries;
    while (fg_text_is(fg_cursor_bytes(entry, 4), "PK\1\2")) {
        fg_cursor_bytes(entry, 6);
        uint16_t method = fg_cursor_u16(entry);
        fg_cursor_bytes(entry, 8);
        member->size = fg_cursor_u32(entry);
        fg_cursor_u32(entry);
        uint64_t name_length = fg_cursor_u16(entry), extra_length = fg_cursor_u16(entry);
        uint64_t comment_length = fg_cursor_u16(entry);
        fg_cursor_bytes(entry, 8);
        member->header = archive->prefix + fg_cursor_u32(entry);
        member->name = fg_cursor_padded(entry, name_length);
        fg_cursor_bytes(entry, extra_length + comment_length);
        if (method == STORED && !entry->overrun)
            return true;
    }
    return false;
}

/* The padding that aligns a member is only in its local header. */
static bool find_contents(int descriptor, const struct member *member, uint64_t *start)
{
    char bytes[LOCAL_HEADER_SIZE];
    if (pread(descriptor, bytes, sizeof bytes, (off_t)member->header) != sizeof bytes)
        return false;
    struct fg_cursor header = little_endian((struct fg_text){bytes, sizeof bytes});
    bool is_header = fg_text_starts(fg_cursor_bytes(&header, 26), "PK\3\4");
    uint64_t name_length = fg_cursor_u16(&header), extra_length = fg_cursor_u16(&header);
    *start = member->header + sizeof bytes + name_length + extra_length;
    return is_header;
}

bool fg_zip_find(int descriptor, uint64_t offset, struct fg_buffer *name, uint64_t *start)
{
    struct archive archive = open_archive(descriptor);
    struct member last = {0};
    for (struct member member; next_stored(&archive, &member);) {
        if (member.header <= offset && member.header >= last.header)
            last = member;
    }
    bool is_found =
        last.size && find_contents(descriptor, &last, start) && offset - *start < last.size;
    if (is_found)
        fg_buffer_add(name, last.name);
    fg_buffer_free(&archive.directory);
    return is_found;
}

bool fg_zip_read(int descriptor, struct fg_text name, struct fg_buffer *contents)
{
    struct archive archive = open_archive(descriptor);
    bool is_read = false;
    uint64_t start;
    for (struct member member; !is_read && next_stored(&archive, &member);)
        is_read = fg_text_equal(member.name, name) && find_contents(descriptor, &member, &start) &&
                  read_at(descriptor, start, member.size, contents);
    fg_buffer_free(&archive.directory);
    return is_read;
}
