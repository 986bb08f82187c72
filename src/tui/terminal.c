#include "tui/terminal.h"

#include "base/base64.h"
#include "base/embed.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#define DEVICE "/dev/tty"

#define BUILT_IN_TYPE "xterm-256color"

/* Its description, in the form that ncurses accepts as the value of $TERMINFO. */
FG_EMBED(fg_terminfo, BUILT_IN_TYPE ".terminfo");
extern const char fg_terminfo[];

enum { ESCAPE_DELAY_MS = 25, SIGNAL_STACK_SIZE = 64 * 1024 };

static const int caught[] = {SIGTSTP, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                             SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGABRT, SIGSEGV,
                             SIGBUS,  SIGFPE,  SIGILL,  SIGTRAP, SIGSYS};

static struct {
    FILE *stream;
    int descriptor;
    SCREEN *screen;
    struct termios modes;   /* as they were found */
    struct fg_buffer reset; /* the escape sequences that leave the screens */
    struct sigaction actions[NSIG];
    atomic_bool is_taken, must_suspend;
    FG_VECTOR(MEVENT) clicks; /* not yet returned, the latest first */
} terminal;

void fg_terminal_abandon(void)
{
    if (!atomic_exchange(&terminal.is_taken, false))
        return;
    tcsetattr(terminal.descriptor, TCSANOW, &terminal.modes);
    ssize_t ignored = write(terminal.descriptor, terminal.reset.items, terminal.reset.count);
    (void)ignored;
}

static void on_signal(int number)
{
    if (number == SIGTSTP) {
        terminal.must_suspend = true;
        return;
    }
    fg_terminal_abandon();
    sigaction(number, &terminal.actions[number], NULL);
    raise(number);
}

/* The handlers have their own stack, so that they run after the program's has overflowed. */
static void catch_signals(void)
{
    static char stack[SIGNAL_STACK_SIZE];
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
    for (size_t i = 0; i < FG_COUNT(caught); i++) {
        sigaction(caught[i], NULL, &terminal.actions[caught[i]]);
        if (terminal.actions[caught[i]].sa_handler != SIG_IGN)
            sigaction(caught[i], &action, NULL);
    }
}

static void release_signals(void)
{
    for (size_t i = 0; i < FG_COUNT(caught); i++)
        sigaction(caught[i], &terminal.actions[caught[i]], NULL);
}

/* A container often has no descriptions of terminals, and a server none of a new kind of xterm. */
static bool load_description(int descriptor)
{
    const char *type = getenv("TERM");
    int status;
    if (setupterm(NULL, descriptor, &status) == OK)
        return true;
    if (!type || !fg_text_starts(fg_text_of(type), "xterm"))
        return false;
    setenv("TERM", BUILT_IN_TYPE, true);
    setenv("TERMINFO", fg_terminfo, true);
    return setupterm(NULL, descriptor, &status) == OK;
}

bool fg_terminal_check(struct fg_error *error)
{
    int descriptor = open(DEVICE, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return fg_fail(error, "there is no terminal (" DEVICE ": %s)", strerror(errno));
    bool is_known = load_description(descriptor);
    bool can_address = is_known && tigetstr("cup");
    if (is_known)
        del_curterm(cur_term);
    close(descriptor);
    const char *type = getenv("TERM");
    return can_address ||
           fg_fail(error, "the terminal type '%s' %s; try TERM=xterm", type ? type : "",
                   is_known ? "cannot move its cursor" : "is unknown");
}

static int add_to_reset(int byte)
{
    fg_vector_push(&terminal.reset, (char)byte);
    return byte;
}

/* endwin is not async-signal-safe, so what it would write is worked out beforehand. */
static void prepare_reset(void)
{
    static const char *const capabilities[] = {"sgr0", "op", "cnorm", "rmkx", "rmcup"};
    if (has_mouse())
        fg_buffer_add(&terminal.reset, FG_TEXT("\033[?1000;1006l"));
    for (size_t i = 0; i < FG_COUNT(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        if (sequence)
            tputs(sequence, 1, add_to_reset);
    }
}

static void set_modes(void)
{
    const char *no_color = getenv("NO_COLOR");
    if (has_colors() && !(no_color && *no_color)) {
        start_color();
        use_default_colors();
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    mouseinterval(0);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON3_PRESSED | BUTTON4_PRESSED |
                  BUTTON5_PRESSED,
              NULL);
}

/* For any other encoding glibc loads a library of the host's, which can crash fgraph-static. */
static void set_locale(void)
{
    if (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C");
}

bool fg_terminal_open(struct fg_error *error)
{
    if (!fg_terminal_check(error))
        return false;
    if (!(terminal.stream = fopen(DEVICE, "r+e")))
        return fg_fail(error, DEVICE ": %s", strerror(errno));
    terminal.descriptor = fileno(terminal.stream);
    tcgetattr(terminal.descriptor, &terminal.modes);
    set_locale();
    catch_signals(); /* first, or ncurses would install its own handlers */
    terminal.screen = fg_allocated(newterm(NULL, terminal.stream, terminal.stream));
    set_modes();
    prepare_reset();
    terminal.is_taken = true;
    return true;
}

void fg_terminal_close(void)
{
    endwin();
    terminal.is_taken = false;
    release_signals();
    delscreen(terminal.screen);
    fclose(terminal.stream);
    fg_buffer_free(&terminal.reset);
    free(terminal.clicks.items);
    memset(&terminal.clicks, 0, sizeof terminal.clicks);
    setlocale(LC_CTYPE, "C");
}

/* The next refresh takes the terminal again. */
static void suspend(void)
{
    endwin();
    struct sigaction own;
    sigaction(SIGTSTP, &terminal.actions[SIGTSTP], &own);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &own, NULL);
    refresh();
}

static struct fg_keystroke next_click(void)
{
    MEVENT click = terminal.clicks.items[--terminal.clicks.count];
    int key = click.bstate & BUTTON1_PRESSED    ? FG_KEY_PRESS
              : click.bstate & BUTTON1_RELEASED ? FG_KEY_RELEASE
              : click.bstate & BUTTON3_PRESSED  ? FG_KEY_RIGHT_PRESS
              : click.bstate & BUTTON4_PRESSED  ? FG_KEY_WHEEL_UP
              : click.bstate & BUTTON5_PRESSED  ? FG_KEY_WHEEL_DOWN
                                                : FG_KEY_REDRAW;
    return (struct fg_keystroke){.key = key, .row = click.y, .column = click.x};
}

static struct fg_keystroke translate(wint_t code)
{
    static const struct {
        wint_t code;
        struct fg_keystroke stroke;
    } keys[] = {
        {KEY_LEFT, {FG_KEY_LEFT}},     {KEY_SLEFT, {FG_KEY_LEFT, true}},
        {KEY_RIGHT, {FG_KEY_RIGHT}},   {KEY_SRIGHT, {FG_KEY_RIGHT, true}},
        {KEY_UP, {FG_KEY_UP}},         {KEY_SR, {FG_KEY_UP, true}},
        {KEY_DOWN, {FG_KEY_DOWN}},     {KEY_SF, {FG_KEY_DOWN, true}},
        {KEY_PPAGE, {FG_KEY_PAGE_UP}}, {KEY_NPAGE, {FG_KEY_PAGE_DOWN}},
        {KEY_HOME, {FG_KEY_HOME}},     {KEY_END, {FG_KEY_END}},
        {KEY_ENTER, {FG_KEY_ENTER}},   {KEY_BACKSPACE, {FG_KEY_BACKSPACE}},
    };
    for (size_t i = 0; i < FG_COUNT(keys); i++) {
        if (keys[i].code == code)
            return keys[i].stroke;
    }
    for (MEVENT click; code == KEY_MOUSE && getmouse(&click) == OK;)
        fg_vector_push(&terminal.clicks, click);
    return terminal.clicks.count ? next_click() : (struct fg_keystroke){FG_KEY_REDRAW};
}

static struct fg_keystroke read_at_once(void)
{
    if (terminal.clicks.count)
        return next_click();
    if (atomic_exchange(&terminal.must_suspend, false)) {
        suspend();
        return (struct fg_keystroke){FG_KEY_REDRAW};
    }
    wint_t code;
    int status = get_wch(&code);
    if (status != OK)
        return status == ERR ? (struct fg_keystroke){FG_KEY_NONE} : translate(code);
    if (code == FG_CONTROL('l'))
        clearok(curscr, true);
    return (struct fg_keystroke){code == '\b' ? FG_KEY_BACKSPACE : (int)code};
}

struct fg_keystroke fg_terminal_read(int timeout_ms)
{
    struct fg_keystroke stroke = read_at_once();
    if (stroke.key != FG_KEY_NONE)
        return stroke;
    struct pollfd input = {.fd = terminal.descriptor, .events = POLLIN};
    if (poll(&input, 1, timeout_ms) > 0 && input.revents & ~POLLIN)
        return (struct fg_keystroke){FG_KEY_HANGUP};
    return read_at_once();
}

int fg_terminal_descriptor(void)
{
    return terminal.descriptor;
}

void fg_terminal_copy(struct fg_text text)
{
    struct fg_buffer encoded = {0};
    fg_base64_encode(&encoded, text);
    dprintf(terminal.descriptor, "\033]52;c;%s\a", fg_buffer_string(&encoded));
    fg_buffer_free(&encoded);
}
