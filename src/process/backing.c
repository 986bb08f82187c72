#include "process/backing.h"

#include "base/files.h"
#include "base/number.h"
#include "process/loaded_image.h"
#include "process/mapped_file.h"
#include "process/mmap.h"
#include "process/moved_text.h"

#include <sys/mman.h>
#include <unistd.h>

void fg_backing_free(struct fg_backing *backing)
{
    for (size_t i = 0; i < backing->early.entries.count; i++)
        free(backing->early.entries.items[i].value.pointer);
    fg_map_free(&backing->early);
    fg_map_free(&backing->jit_memfds);
    fg_map_free(&backing->unfilled);
    fg_maps_free(&backing->maps);
}

/* `time` is that of the mapping, or 0 if it was there before the recording. The time of the last
 * change of status is checked too, since a modification time can be set to anything. */
static uint32_t stamp_at(int descriptor, uint64_t time)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return FG_STAMP_NONE;
    uint64_t now = fg_clock(CLOCK_REALTIME), mapped = now - (fg_now() - time);
    uint64_t written = FG_MIN(fg_nanoseconds(status.st_mtim), fg_nanoseconds(status.st_ctim));
    return time && mapped < written && written <= now ? FG_STAMP_OVERWRITTEN : fg_stamp_of(&status);
}

static void identify_file(struct fg_backing *backing, struct fg_event *event)
{
    struct fg_mmap *mmap = &event->mmap;
    int descriptor = fg_open_mapped_inode(backing->roots, event->pid, mmap);
    if (descriptor < 0)
        return;
    fg_identity_set_stamp(&mmap->identity, stamp_at(descriptor, event->time));
    fg_mmap_enter_archive(mmap, backing->dsos, descriptor);
    close(descriptor);
}

/* A memfd counts as JIT code unless it gets a stamp. */
static void identify_memfd(struct fg_backing *backing, struct fg_event *event)
{
    struct fg_mmap *mmap = &event->mmap;
    if (fg_map_find(&backing->jit_memfds, mmap->identity.inode))
        return;
    struct fg_elf_file file;
    if (fg_elf_open(&file, fg_open_mapped_inode(backing->roots, event->pid, mmap)))
        fg_identity_set_stamp(&mmap->identity, stamp_at(file.descriptor, event->time));
    else if (fg_open_loaded_image(&file, event->pid, mmap))
        fg_identity_set_stamp(&mmap->identity, FG_STAMP_IN_MEMORY);
    else
        fg_map_at(&backing->jit_memfds, mmap->identity.inode);
    fg_elf_close(&file);
}

/* A build id says all there is to know. */
static bool needs_identifying(const struct fg_mmap *mmap)
{
    return !mmap->in_kernel && !mmap->identity.id.length && mmap->identity.inode &&
           (fg_mmap_is_memfd(mmap) || !fg_mmap_is_jit(mmap));
}

static void identify(struct fg_backing *backing, struct fg_event *event)
{
    (fg_mmap_is_memfd(&event->mmap) ? identify_memfd : identify_file)(backing, event);
}

static uint64_t key_of(const struct fg_event *event)
{
    return fg_hash_pair(fg_hash_pair((uint32_t)event->tid, event->time), event->mmap.start);
}

struct fg_mmap fg_backing_look_ahead(struct fg_backing *backing, const struct fg_event *event)
{
    if (!needs_identifying(&event->mmap))
        return event->mmap;
    struct fg_event corrected = *event;
    identify(backing, &corrected);
    const struct fg_dso *dso = fg_mmap_resolve(&corrected.mmap, backing->dsos).dso;
    if (!dso)
        return event->mmap;
    corrected.mmap.path = fg_text_of(dso->path); /* which outlives the record */
    union fg_value *early = fg_map_at(&backing->early, key_of(event));
    if (!early->pointer)
        early->pointer = FG_NEW(struct fg_mmap, 1);
    return *(struct fg_mmap *)early->pointer = corrected.mmap;
}

/* The mappings that a process had before the recording come together, without a time. Text may be
 * copied in only after its mapping is reported, so that is looked at again when it is protected. */
static void find_moved_text(struct fg_backing *backing, struct fg_event *event, bool replaces_file)
{
    struct fg_mmap *mmap = &event->mmap;
    uint64_t key = fg_hash_pair((uint32_t)event->pid, mmap->start);
    bool was_unfilled = fg_map_remove(&backing->unfilled, key).number;
    if (event->time && !replaces_file && !was_unfilled)
        return;
    if (event->time || backing->maps.pid != event->pid)
        fg_maps_read(&backing->maps, event->pid);
    fg_find_moved_text(mmap, &backing->maps, backing->roots);
    if (replaces_file && mmap->protection & PROT_WRITE && fg_mmap_is_anonymous(mmap))
        fg_map_at(&backing->unfilled, key)->number = true;
}

void fg_backing_correct(struct fg_backing *backing, struct fg_event *event, bool replaces_file)
{
    struct fg_mmap *early = fg_map_remove(&backing->early, key_of(event)).pointer;
    if (early) {
        event->mmap = *early;
        free(early);
        return;
    }
    if (fg_mmap_is_anonymous(&event->mmap))
        find_moved_text(backing, event, replaces_file);
    if (needs_identifying(&event->mmap))
        identify(backing, event);
}
