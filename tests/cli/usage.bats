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
    fgraph $command -h >want
    [[ -s want ]]
    fgraph help $command | cmp want -
  done
  refuses 2 '^Usage'
}

# The names of the long options in the help on standard input.
options_in() {
  grep -oP '^  (-\w, )?\K--[a-z-]+(, --[a-z-]+)*' | tr -d , | tr ' ' '\n'
}

# What bash offers for the last of the words.
completions() {
  bash -c 'source <("$0" --bash-completion); COMP_WORDS=(fgraph "$@"); COMP_CWORD=$#
    _fgraph fgraph "${*: -1}" "${*: -2:1}"; printf "%s\n" "${COMPREPLY[@]}"' "$FGRAPH" "$@"
}

@test "help opens with a dozen common options, and lists each option once" {
  for command in record collapse render diff compare heatmap top; do
    fgraph $command --help >help
    grep -E '^[A-Z][a-z ]+:$' help | sed -n 1,2p | is Examples: 'Common options:'
    sed -n '/^Common options:/,/^$/p' help >common
    between "$(grep -c '^  -' common)" 10 14
    has '^  -o, --output' <common
    options_in <help | sort | uniq -d | is_empty
  done
  fgraph record --help | sed -n '/^Common options:/,/^$/p' | has '^  -p, --pid'
}

@test "help and the completions list the same options" {
  for command in record collapse render diff compare heatmap top; do
    fgraph $command --help | options_in | sort >listed
    [[ -s listed ]]
    completions $command -- | sort | diff listed -
    fgraph --zsh-completion | sed -n "/^  $command) /,/;;/p" | grep -oP "^    '\*\K--[a-z-]+" |
      sort | diff listed -
  done
}

@test "an option that does nothing for a command is not listed, and gets one hint" {
  write timed '1 5' '2 7'
  while IFS='|' read -r arguments unused; do
    read -ra words <<<"$arguments"
    fgraph "${words[@]}" >want
    [[ -s want ]]
    # shellcheck disable=SC2086
    fgraph "${words[@]}" $unused >found 2>hint
    cmp want found
    names=$(grep -oE -- '--[a-z-]+' <<<"$unused" | paste -sd ' ')
    is "fgraph: no effect on what fgraph ${words[0]} shows: ${names// /, }" <hint
    fgraph "${words[0]}" --help | options_in | lacks "^(${names// /|})$"
  done <<'END'
diff text text --format text|--flamechart
diff text text --no-javascript|--color io --hash --random
heatmap timed|--minwidth 50
top text|--kernel --jit --all --fold-recursion
END
  fgraph top text --kernel --quiet 2>&1 >/dev/null | is_empty
  fgraph --man-page | has 'time order.*Not in: diff compare$'
}

@test "--group-by file is listed only where it works" {
  for command in collapse render heatmap; do
    fgraph $command --help | has '--group-by [a-z|]*\|file$'
    completions $command --group-by f | is file
  done
  for command in record diff compare top; do
    fgraph $command --help | has '--group-by [a-z|]*\|none$'
    completions $command --group-by '' | lacks file
  done
  refuses 2 'no stack would be on both sides' diff --group-by file text text
  fgraph top --group-by file text 2>&1 | has 'no effect .*: --group-by file$'
  fgraph top --group-by file --group-by none text 2>&1 | lacks 'no effect'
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
  refuses 2 'out.pdf: .*rsvg-convert' render -o out.pdf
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
  gzip <"$DATA"/real/perf-node-jit.txt >whole.gz
  head -c 2000 whole.gz >short.gz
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
  has '<svg' <out.svg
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
  refuses 2 'rsvg-convert' render in -o OUT.JPG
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
  run -1 in_terminal collapse
  has 'no input: name a file' <<<"$output"
  cp text perf.data
  in_terminal collapse | cmp text -
}
