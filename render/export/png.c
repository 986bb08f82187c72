/* png.c: the writer of PNGs, which has rsvg-convert draw the static picture. */
#include "render/writer.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CONVERTER "rsvg-convert"

enum { INPUT, OUTPUT, MESSAGES, STREAM_COUNT };

/* The converter's standard streams are files in memory, so neither side can block the other. */
static bool open_streams(FILE **streams, struct fg_error *error)
{
    for (int i = 0; i < STREAM_COUNT; i++) {
        int descriptor = memfd_create("fgraph-png", MFD_CLOEXEC);
        if (descriptor < 0)
            return fg_fail(error, "cannot make a file for " CONVERTER ": %s", strerror(errno));
        streams[i] = fg_allocated(fdopen(descriptor, "r+"));
    }
    return true;
}

static void close_streams(FILE **streams)
{
    for (int i = 0; i < STREAM_COUNT && streams[i]; i++)
        fclose(streams[i]);
}

static bool start_converter(const char *option, FILE **streams, pid_t *pid, struct fg_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    char *words[] = {CONVERTER, (char *)option, NULL};
    int failure = posix_spawnp(pid, CONVERTER, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure == ENOENT)
        return fg_fail(error, "a PNG needs " CONVERTER "; install librsvg2-bin, or write an SVG");
    return !failure || fg_fail(error, "cannot run " CONVERTER ": %s", strerror(failure));
}

static bool run_converter(const char *option, FILE **streams, struct fg_error *error)
{
    if (fflush(streams[INPUT]) != 0 || fseek(streams[INPUT], 0, SEEK_SET) != 0)
        return fg_fail(error, "cannot write the picture for " CONVERTER ": %s", strerror(errno));
    pid_t pid;
    if (!start_converter(option, streams, &pid, error))
        return false;
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!status)
        return true;
    char line[256] = "";
    bool has_message = pread(fileno(streams[MESSAGES]), line, sizeof line - 1, 0) > 0;
    line[strcspn(line, "\n")] = '\0';
    return fg_fail(error, CONVERTER " failed%s%s", has_message ? ": " : "", line);
}

static bool copy_file(FILE *from, FILE *to, struct fg_error *error)
{
    char block[BUFSIZ];
    ssize_t size;
    for (off_t at = 0; (size = pread(fileno(from), block, sizeof block, at)) > 0; at += size)
        fwrite(block, 1, (size_t)size, to);
    return !size || fg_fail(error, "cannot read what " CONVERTER " drew: %s", strerror(errno));
}

static bool check_converter(struct fg_error *error)
{
    FILE *streams[STREAM_COUNT] = {0};
    bool works = open_streams(streams, error) && run_converter("--version", streams, error);
    close_streams(streams);
    return works;
}

static bool write_png(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    struct fg_render_options options = *subject->options;
    struct fg_subject picture = *subject;
    options.is_bitmap = true;
    picture.options = &options;
    FILE *streams[STREAM_COUNT] = {0};
    bool written =
        open_streams(streams, error) && fg_svg_writer.write(&picture, streams[INPUT], error) &&
        run_converter("--format=png", streams, error) && copy_file(streams[OUTPUT], stream, error);
    close_streams(streams);
    return written;
}

const struct fg_writer fg_png_writer = {
    .name = "png",
    .extension = ".png",
    .check = check_converter,
    .write = write_png,
    .is_picture = true,
    .shows_change = true,
    .has_times = true,
    .is_for_people = true,
    .applies_view = true,
};
