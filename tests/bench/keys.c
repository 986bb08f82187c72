/* Types keys at a full-screen program, and prints how long each took to change the screen.
 *
 *     keys 'KEY KEY ...' COMMAND...
 *
 * ncurses writes a screen at once, when it is complete, so the first byte marks the answer. */
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 100, START_MS = 60000, ANSWER_MS = 3000 };

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* Returns the time until the first byte, or -1 if none came, and reads on until it is quiet. */
static double await_screen(int terminal, int patience_ms, int quiet_ms)
{
    char bytes[65536];
    double start = now_ms(), first = -1;
    while (poll(&(struct pollfd){terminal, POLLIN}, 1, first < 0 ? patience_ms : quiet_ms) > 0 &&
           read(terminal, bytes, sizeof bytes) > 0)
        first = first < 0 ? now_ms() - start : first;
    return first;
}

static const char *bytes_of(const char *key)
{
    static const char *const names[][2] = {
        {"Up", "\033OA"},   {"Down", "\033OB"}, {"Right", "\033OC"},
        {"Left", "\033OD"}, {"Enter", "\n"},    {"Backspace", "\177"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (!strcmp(key, names[i][0]))
            return names[i][1];
    }
    return key;
}

int main(int count, char **words)
{
    int terminal;
    pid_t pid = count > 2 ? forkpty(&terminal, NULL, NULL, &(struct winsize){50, 200}) : -1;
    if (pid == 0)
        execvp(words[2], words + 2);
    if (pid <= 0 || await_screen(terminal, START_MS, ANSWER_MS) < 0)
        return 1;
    for (char *key = strtok(words[1], " "); key; key = strtok(NULL, " ")) {
        dprintf(terminal, "%s", bytes_of(key));
        printf("%s %.1f\n", key, await_screen(terminal, ANSWER_MS, QUIET_MS));
    }
    return kill(pid, SIGTERM) != 0;
}
