# Helpers for the tests that drive fgraph's screens in tmux. Load it after common.

tmux_here() {
  LC_ALL=C.UTF-8 tmux -u -S "$BATS_TEST_TMPDIR/.tmux" -f /dev/null "$@" 3>&-
}

# Runs a shell command on an 80 by 24 terminal, which afterwards shows its status and stays open.
open_terminal() {
  [[ -e bin/fgraph ]] || put_fgraph_on_path
  close_terminal
  tmux_here start-server \; set -g status off \; set -g escape-time 0 \; set -g default-shell /bin/sh \; \
    new-session -d -x 80 -y 24 "export TERM=xterm-256color; unset NO_COLOR; $1; echo status \$?; exec cat" \; \
    resize-window -x 80 -y 24
}

close_terminal() {
  local try
  tmux_here kill-server 2>/dev/null || :
  for ((try = 0; try < 400; try++)); do
    tmux_here has-session 2>/dev/null || break
    sleep 0.05
  done
  rm -f "$BATS_TEST_TMPDIR/.tmux"
}

screen() {
  tmux_here capture-pane -p "$@"
}

press() {
  tmux_here send-keys -- "$@"
}

# A report of the mouse at a column and a row, from 1: mouse BUTTON COLUMN ROW M|m
mouse() {
  tmux_here send-keys -l "$(printf '\033[<%s;%s;%s%s' "$@")"
}

# Waits up to 30 seconds for a command to succeed, and otherwise prints the screen.
eventually() {
  local try
  for ((try = 0; try < 600; try++)); do
    "$@" && return
    sleep 0.05
  done
  screen && false
}

is_shown() {
  LC_ALL=C.UTF-8 grep -Eq -- "$1" <<<"$(screen "${@:2}")"
}

is_gone() {
  ! is_shown "$@"
}

# Each pattern must come to match a line of the screen.
shows() {
  local pattern
  for pattern; do
    eventually is_shown "$pattern"
  done
}

# The row of the first line that matches, from 1.
row_of() {
  screen | LC_ALL=C.UTF-8 grep -En -- "$1" | awk -F : 'NR == 1 { print $1 }'
}

fgraph_pid() {
  local shell
  shell=$(tmux_here display-message -p '#{pane_pid}')
  awk '{ print $1 }' "/proc/$shell/task/$shell/children"
}

# Fails unless the terminal is back on its normal screen, with a cursor, and reports no mouse.
is_restored() {
  tmux_here display-message -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}' | is '0 1 0'
  stty -a -F "$(tmux_here display-message -p '#{pane_tty}')" | has ' echo '
  stty -a -F "$(tmux_here display-message -p '#{pane_tty}')" | has ' icanon'
}
