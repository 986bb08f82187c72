# The command line: help, mistakes, and where input comes from and output goes.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  write text 'main;work 1'
}

# Runs a shell command with a terminal for its input and output.
in_terminal() {
  FGRAPH=$FGRAPH script --quiet --return --command "\$FGRAPH $1" /dev/null </dev/null | tr -d '\r'
}

@test "there is a version, and each command has help with examples" {
  fgraph --version | has '^fgraph [0-9]+\.[0-9]+\.[0-9]+$'
  for command in collapse render diff heatmap top; do
    fgraph --help | has "^  $command "
    fgraph $command --help | sed -n '/^Examples/,$p' | has "fgraph $command"
    fgraph help $command | cmp - <(fgraph $command -h)
  done
  refuses 2 '^Usage'
}

@test "a mistyped command or flag gets a suggestion" {
  refuses 2 'did you mean render\?' rendr
  refuses 2 'did you mean diff\?' help dif
  refuses 2 'did you mean fgraph render text\?' text
  refuses 2 'did you mean --title\?' render --titel x
  refuses 2 'did you mean --fail-above\?' diff --fail_above=2
  refuses 2 '--title is an option of fgraph render' collapse --title x
  refuses 2 'there is no option -z$' top -z
}

@test "a wrong value is a usage error that names the flag" {
  refuses 2 '--width: it needs a value' render --width
  refuses 2 '--reverse: it takes no value' render --reverse=1
  refuses 2 "--colors: 'rde' is not one of hot, " render --colors rde
  refuses 2 '--focus: .* not a regular expression' top --focus '('
  refuses 2 '--time: .* ends before it starts' collapse --time 2,1
  refuses 2 '--minwidth: ' render --minwidth wide
  refuses 2 '--factor: ' render --factor nan
  refuses 2 '-j: ' collapse -j 0
  refuses 2 'does not write json; --format takes one of: svg' render -o out.json
  refuses 2 'out.png: .*rsvg-convert' render -o out.png
}

@test "input without stacks is an error that names the cause" {
  refuses 1 'standard input: it is empty' render </dev/null
  refuses 1 'missing: cannot open it: No such file' render missing
  mkdir folder
  refuses 1 'folder: it is a directory' render folder
  refuses 1 'it is a program, not a profile' render "$FGRAPH"
  write comments '# ========' '# captured on: today'
  refuses 1 'comments but no samples' render comments
  write prose 'Dear reader,' 'this is page 1' 'of a letter.'
  refuses 1 'line 1 is "Dear reader,"' render prose
  write zeros 'main;a 0'
  refuses 1 'no folded stack with a count above 0' render zeros
  gzip <"$DATA"/real/perf-node-jit.txt | head -c 2000 >short.gz
  refuses 1 'gzip data is cut short' render short.gz
}

@test "UTF-16 and old Macintosh line ends are named" {
  iconv -t UTF-16 text >wide
  refuses 1 'wide: it is UTF-16' collapse wide
  refuses 1 'wide: it is UTF-16' render --nameattr wide text
  printf 'a;b 1\ra;c 2\r' >old
  refuses 1 'bare CR' collapse old
}

@test "the extension picks the format, unless --format does" {
  fgraph render text -o out.folded
  cmp text out.folded
  fgraph collapse text -o out.svg
  fgraph render text | cmp - out.svg
  fgraph render text --format folded -o out.svg
  cmp text out.svg
}

@test "an extension counts in any case, and one that would mislead is refused" {
  write in 'main 1'
  fgraph collapse in -o OUT.SVG
  has '<svg' <OUT.SVG
  fgraph collapse in -o out.pprof
  gzip -t <out.pprof
  fgraph collapse in -o out.pprof.gz
  cmp out.pprof out.pprof.gz
  refuses 2 'pipe other output to gzip' collapse in -o out.folded.gz
  refuses 2 'rsvg-convert' render in -o OUT.PNG
}

@test "output replaces neither a descriptor's file nor a link that leads nowhere" {
  write in 'main 1'
  { echo first && fgraph collapse in -o /proc/self/fd/1; } >>out
  is first 'main 1' <out
  ln -s nowhere/file link
  refuses 1 'link: cannot write it: it is a link that leads nowhere' collapse in -o link
  [[ -L link ]]
}

@test "output is replaced through /proc/PID/root, and through links to links" {
  write in 'main 1'
  mkdir inner
  ln -s ../out inner/link
  ln -s "$PWD/inner/link" link
  for name in out inner/link link; do
    write out 'old 1'
    fgraph collapse in -o "/proc/$$/root$PWD/$name"
    is 'main 1' <out
  done
}

@test "a failure leaves the old output whole, and nothing else behind" {
  mkdir out
  echo old >out/graph.svg
  refuses 1 'cannot open' render text missing -o out/graph.svg
  cat out/* | is old
  refuses 1 'nowhere/graph.svg: cannot write it' render text -o nowhere/graph.svg
}

@test "output keeps the mode of the file that it replaces, and goes through links and pipes" {
  install -m 600 /dev/null private
  ln -s private link
  fgraph collapse text -o link
  stat -c '%a %F' private link | is '600 regular file' '777 symbolic link'
  fgraph collapse text -o >(cat) | cmp text -
}

@test "an SVG is not dumped on a terminal, and overwrites no earlier one" {
  needs script
  in_terminal 'render text' | is 'fgraph: wrote flame.svg'
  in_terminal 'render text' | is 'fgraph: wrote flame-2.svg'
  fgraph collapse flame-2.svg | cmp text -
}

@test "on a terminal the input is perf.data" {
  needs script
  in_terminal collapse | has 'no input: name a file'
  cp text perf.data
  in_terminal collapse | cmp text -
}
