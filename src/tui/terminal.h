/* terminal.h: taking over the terminal, reading its keys and mouse, and giving it back. */
#ifndef FG_TUI_TERMINAL_H
#define FG_TUI_TERMINAL_H

#include "base/error.h"
#include "base/text.h"

/* Any other key is its Unicode character. */
enum fg_special_key {
    FG_KEY_ENTER = '\n',
    FG_KEY_ESCAPE = 0x1b,
    FG_KEY_BACKSPACE = 0x7f,
    FG_KEY_NONE = 0x110000, /* the time is up */
    FG_KEY_REDRAW,          /* after a resize or Ctrl-Z */
    FG_KEY_HANGUP,
    FG_KEY_LEFT,
    FG_KEY_RIGHT,
    FG_KEY_UP,
    FG_KEY_DOWN,
    FG_KEY_PAGE_UP,
    FG_KEY_PAGE_DOWN,
    FG_KEY_HOME,
    FG_KEY_END,
    FG_KEY_PRESS, /* of the left button */
    FG_KEY_RELEASE,
    FG_KEY_RIGHT_PRESS,
    FG_KEY_WHEEL_UP,
    FG_KEY_WHEEL_DOWN,
};

#define FG_CONTROL(letter) ((letter)&0x1f)

struct fg_keystroke {
    int key;
    bool is_shifted; /* of an arrow */
    int row, column; /* of the mouse */
};

/* Fails if there is no controlling terminal, or its type cannot show screens. It leaves the
 * terminal alone, but may set $TERM and $TERMINFO, so the first call must precede any thread. */
bool fg_terminal_check(struct fg_error *error);

/* Uses /dev/tty, whatever the standard streams are, and takes LC_CTYPE from the environment. Until
 * it is closed, a fatal signal restores the terminal before it has its earlier effect. */
bool fg_terminal_open(struct fg_error *error);
void fg_terminal_close(void);

/* Restores an open terminal for a program that is about to die. It is async-signal-safe. */
void fg_terminal_abandon(void);

/* A negative timeout is none. */
struct fg_keystroke fg_terminal_read(int timeout_ms);

/* It is readable when a key has come. */
int fg_terminal_descriptor(void);

/* Asks the terminal to put the text on the clipboard. Not every terminal does. */
void fg_terminal_copy(struct fg_text text);

#endif
