#!/usr/bin/env bats
# fgraph view, driven by keys in tmux.

load common
load terminal

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs tmux
  write app.folded 'app;main;parse;lex 30' 'app;main;parse 10' 'app;main;draw;lex 20' \
    'app;main;draw;fill 39' 'app;main;draw;operator[] 1'
}

teardown() {
  close_terminal
  sanitizers_found_nothing
}

# Ten seconds of 100 samples each. In the sixth, half of them are in "stall".
timed() {
  local i leaf
  for ((i = 0; i < 1000; i++)); do
    leaf=work
    ((i < 500 || i >= 600 || i % 2)) || leaf=stall
    sample "app 7 $((100 + i / 100)).$(printf %02d $((i % 100)))0000: 10000000 cpu-clock:" $leaf main
  done >timed.txt
}

@test "boxes are as wide as their weights, and stand on their callers" {
  open_terminal 'fgraph view app.folded'
  shows '^▏draw {43}▏parse$' '^▏fill {26}▏lex {12}▏▏lex$' '^total 100.00% 100 samples'
  (($(row_of '▏fill') + 1 == $(row_of '▏draw')))
  press i
  eventually is_shown '^▸all' -S 2 -E 2
  (($(row_of '▏fill') - 1 == $(row_of '▏draw')))
  press q
  shows '^status 0'
  is_restored
}

@test "the arrows move, Enter zooms, and percentages stay those of the whole" {
  open_terminal 'fgraph view app.folded'
  shows '^▸all'
  press Up Up Up Right
  shows '^parse$' '^total 40.00% 40 samples · self 10.00% 10 samples'
  press Enter
  shows '^all › … › parse' '^▸parse$' '^total 40.00%'
  is_gone draw
  press BSpace
  shows '▏draw'
  press o $'\033OF' # End, as xterm sends it
  shows '^total 39.00% 39 samples'
}

@test "the table and the callers have the numbers of fgraph top" {
  open_terminal 'fgraph view app.folded'
  shows '^▸all'
  press t
  shows '50.00% +50 +50.00% +50  lex' '10.00% +10 +40.00% +40  parse' '^lex$'
  press Enter
  shows 'Callers \(2\)' '30.00% +30  parse' '20.00% +20  draw' 'Callees \(0\)'
  press Down Enter
  shows 'Callees \(3\)' '39.00% +39  fill' '60.00% +60  main'
  press BSpace
  shows 'Callers \(2\)'
  press Escape
  shows 'Self %'
  press Right
  shows '^app$'
}

@test "a search takes a name as it is shown, or a regular expression, and n goes to it" {
  open_terminal 'fgraph view app.folded'
  shows '^▸all'
  press / LEX Enter
  shows '/LEX no match'
  press / 'lex|pars' Enter
  shows '/lex\|pars 60.00% 60 samples'
  press / 'operator[]' Enter n
  shows '/operator\[\] 1.00%' '▸operator\[\]' 'Match 1 of 1'
  press / lex Enter N
  shows 'Match 2 of 2' '^total 20.00%'
}

@test "filters act on the frame under the cursor, and Escape undoes them" {
  open_terminal 'fgraph view app.folded'
  shows '^▸all'
  press t h
  shows 'hide lex' '40.00% +40 +40.00% +40  parse'
  press x
  shows 'ignore parse' '^60 samples' '39.00% +39 +39.00% +39  fill'
  press Escape
  shows '^100 samples'
  press Escape
  shows '50.00% +50  lex'
  press t r o Up
  shows 'callers first' '^lex$' '^total 50.00%'
}

@test "the view is saved with its zoom and its filters, and never over another file" {
  echo keep >flame.svg
  open_terminal 'fgraph view app.folded'
  shows '^▸all'
  press Up Up Up Enter Up x S
  shows 'Saved flame-2.svg'
  press s
  shows 'Saved flame.folded'
  is keep <flame.svg
  is 'app;main;draw;lex 20' 'app;main;draw;operator[] 1' <flame.folded
  fgraph collapse flame-2.svg | diff - flame.folded
  has 'zoomed in · ignore fill' <flame-2.svg
}

@test "a selection on the strip has the stacks of the --time that it shows" {
  timed
  open_terminal 'fgraph view timed.txt'
  shows '^▸all' '█{70}'
  press ']' ']' ']' ']' ']' ']' t
  shows '--time 5,6$' '50.00% .*  stall'
  press s
  shows 'Saved flame.folded'
  fgraph collapse --time 5,6 timed.txt | diff - flame.folded
  press Escape
  shows ' 5.00% .*  stall'
}

@test "the mouse zooms, and drags a selection; Shift and the arrows extend one" {
  timed
  open_terminal 'fgraph view timed.txt'
  shows '▏work'
  mouse 0 40 "$(row_of ▏work)" M
  mouse 0 40 "$(row_of '[▏▸]work')" m
  shows '^all › … › work'
  mouse 0 1 3 M
  mouse 0 10 4 m
  shows '--time 0,1.3$'
  press a Right S-Right S-Right
  shows '--time 1.3,1.69$' '^1.56 to 1.69$'
}

@test "a baseline shows what changed between two selections" {
  timed
  open_terminal 'fgraph view timed.txt'
  shows '^▸all'
  press ']' v ']' t
  shows 'No function changed by more than noise'
  press ']' ']' ']' ']'
  shows '\+50.00% .*  stall' ' -50.00% .*  work'
  is_gone ' main'
}

@test "a diff is red and blue, and without colour has signs" {
  write old 'main;grew 1000' 'main;same 3000' 'main;other 3000' 'main;shrank 2000'
  write new 'main;grew 2000' 'main;same 3001' 'main;other 3000' 'main;shrank 1000'
  fgraph diff old new -o saved.svg
  for inputs in 'old --vs new' saved.svg; do
    open_terminal "fgraph view $inputs"
    shows '▏grew'
    screen -e | has '48;5;(124|160|16[67]|20[39])m.{0,12}▏grew'
    screen -e | has '48;5;(2[56]|68|7[45])m.{0,12}▏shrank'
    press t
    shows '\+11.11% +2,000 .* grew' ' -11.11% +1,000 .* shrank'
    is_gone same
    press z
    shows 'same +noise'
  done
  open_terminal 'NO_COLOR=1 fgraph view saved.svg'
  shows '\[\+grew *\]\[other *\]\[same *\]\[−shrank *\]'
  screen -e | lacks '\[([0-9]+;)*[34][0-8](;[0-9]+)*m'
}

@test "the C locale gets only ASCII, and a small or a resized terminal is filled" {
  timed
  open_terminal 'LC_ALL=C fgraph view timed.txt'
  shows '^>all' '#{70}' '\|work'
  screen | lacks '[^ -~]'
  tmux_here resize-window -x 150 -y 40
  shows '#{135}'
  eventually is_shown 'q quit' -S 39 -E 39
  for size in '3 2' '1 1' '20 7'; do
    tmux_here resize-window -x "${size% *}" -y "${size#* }"
    press t Down Enter '?' Down x H a Left Enter Up 0 t n
  done
  press q
  tmux_here resize-window -x 80 -y 24
  shows 'status 0'
}

@test "names cannot send escape sequences or reorder a line" {
  printf 'main;a\033]2;taken\007b\033[31m 5\nmain;x\342\200\256y\302\233z 5\n' >odd.folded
  open_terminal 'fgraph view odd.folded'
  shows '▏a�\]2'
  press t
  shows 'x�+y�+z' 'taken�b�\[31m'
  tmux_here display-message -p '#{pane_title}' | lacks taken
}

@test "a latency map selects by time and by length" {
  open_terminal "fgraph view --off-cpu '$ROOT/samples/stall-waits.data'"
  shows '▸'
  press H a
  shows ' ms +.*[░▒▓█]' 'of all: p50 .* max '
  press Enter t
  shows ', lasting [0-9.]+ m?s to ' '· [0-9]+ waits? ·|, [0-9]+ waits? '
}

@test "values without stacks show as a map" {
  seq 1 200 | awk '{ print $1 / 10, $1 == 150 ? 900 : 5 }' >latency.txt
  open_terminal 'fgraph view latency.txt'
  shows '^200 values' '^count 1 · of all: p50 5, .*max 900'
  press t
  shows 'That key does nothing here'
}

@test "it reads a pipe, and restores the terminal however it ends" {
  for signal in TERM:143 INT:130 HUP:129 ALRM:142; do
    open_terminal 'trap : INT; fgraph view <app.folded'
    shows '^▸all'
    kill -"${signal%:*}" "$(fgraph_pid)"
    shows "status ${signal#*:}"
    is_restored
  done
}

@test "without a usable terminal it says what to use instead" {
  refuses 1 'no terminal; fgraph top prints a table' view app.folded
  refuses 2 'need two sides' view --scale none app.folded
  open_terminal 'TERM=dumb fgraph view app.folded'
  shows "cannot move its cursor" 'status 1'
}
