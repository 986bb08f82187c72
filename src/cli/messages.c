#include "cli/messages.h"

#include "base/number.h"
#include "cli/streams.h"

#include <time.h>
#include <unistd.h>

static bool is_silenced, has_bar;

void fg_silence_messages(void)
{
    is_silenced = true;
}

static void print_line(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

static void print_line(const char *format, va_list arguments)
{
    char *message = fg_format_list(format, arguments);
    for (char *tab = message; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    struct fg_buffer line = {0};
    fg_buffer_add(&line, FG_TEXT("fgraph: "));
    fg_buffer_add_printable(&line, fg_text_of(message));
    fg_vector_push(&line, '\n');
    fg_clear_progress();
    fg_write_stderr(fg_buffer_string(&line));
    fg_buffer_free(&line);
    free(message);
}

void fg_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!is_silenced)
        print_line(format, arguments);
    va_end(arguments);
}

void fg_say_new_notes(struct fg_profile *latest, struct fg_profile *said)
{
    fg_profile_drop_similar_notes(latest, said);
    fg_say_notes(latest);
    fg_profile_take_notes(said, latest);
}

void fg_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

void fg_say_notes(const struct fg_profile *profile)
{
    for (size_t i = 0; i < profile->notes.count; i++) {
        const struct fg_note *note = &profile->notes.items[i];
        if (note->source && note->repeats)
            fg_say("%s and %zu more: %s", note->source, note->repeats, note->text);
        else if (note->source)
            fg_say("%s: %s", note->source, note->text);
        else
            fg_say("%s", note->text);
    }
}

int fg_failed(const struct fg_error *error)
{
    fg_complain("%s", error->message);
    return FG_EXIT_FAILED;
}

int fg_misused(const struct fg_command *command, const struct fg_error *error)
{
    fg_complain("%s", error->message);
    char *advice =
        fg_format("See fgraph %s%s--help.\n", command ? command->name : "", command ? " " : "");
    fg_write_stderr(advice);
    free(advice);
    return FG_EXIT_USAGE;
}

void fg_show_progress(uint64_t done, uint64_t size)
{
    static const char bar[] = "##############################";
    static uint64_t next_time;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    uint64_t now = fg_nanoseconds(clock);
    if (now < next_time)
        return;
    bool is_first = !next_time;
    next_time = now + (is_first ? FG_SECOND / 2 : FG_SECOND / 10);
    /* In a pipeline, the command before may be writing to the terminal too. */
    if (is_first || is_silenced || !size || !isatty(STDERR_FILENO))
        return;
    int width = sizeof bar - 1,
        filled = (int)((double)width * (double)FG_MIN(done, size) / (double)size);
    char *line =
        fg_format("\r[%-*.*s] of %s\033[K", width, filled, bar, fg_number_bytes((double)size).text);
    fg_write_stderr(line);
    free(line);
    has_bar = true;
}

void fg_show_status(const char *format, ...)
{
    if (is_silenced || !isatty(STDERR_FILENO))
        return;
    va_list arguments;
    va_start(arguments, format);
    char *status = fg_format_list(format, arguments), *line = fg_format("\r%s\033[K", status);
    va_end(arguments);
    fg_write_stderr(line);
    free(line);
    free(status);
    has_bar = true;
}

void fg_clear_progress(void)
{
    if (has_bar)
        fg_write_stderr("\r\033[K");
    has_bar = false;
}
