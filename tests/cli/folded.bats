# Folded text, including the untidy kinds that people have.

load common

@test "lines are sorted bytewise, whatever the locale" {
  write text 'a;b 1' 'a 1' 'B 1' 'a2 1' 'é 1' 'a b 1' '_ 1'
  fgraph collapse text >sorted
  is 'B 1' '_ 1' 'a 1' 'a b 1' 'a2 1' 'a;b 1' 'é 1' <sorted
  localedef -i de_DE -f ISO-8859-1 ./de_DE || { [[ ! ${NO_SKIPS:-} ]] && skip "needs the sources of locales"; }
  german=(env "LOCPATH=$PWD" LC_ALL=de_DE)
  printf '%s\n' B a | "${german[@]}" sort | is a B
  "${german[@]}" "$FGRAPH" collapse text | cmp sorted -
}

@test "titles, blank lines, trailing blanks and joined files give the clean result" {
  printf '\xef\xbb\xbfProfile of Tuesday\r\n\r\nmain;a 1  \r\n\n\xef\xbb\xbfmain;b\t2\t\nmain;a 3' |
    fgraph collapse | is 'main;a 4' 'main;b 2'
}

@test "the echo of Ctrl-C is no part of a name" {
  printf '^Cmain;a 1\nmain;a 2\n' | fgraph collapse | is 'main;a 3'
}

@test "warnings among the lines are counted, and the first is shown with its number" {
  write text 'main;a 1' 'Warning: lost 3' 'main;b 2' 'Use of uninitialized value at x.pl line 12.'
  fgraph collapse text 2>said | is 'main;a 1' 'main;b 2'
  is 'fgraph: text: skipped 2 lines that are no part of a stack; the first is line 2: Warning: lost 3' <said
}

@test "a clean run says nothing, and -q silences all but errors" {
  write text 'main;a 1'
  fgraph render text 2>&1 >out | is_empty
  boxes <out | has '^a \(1 samples'
  echo 'no count' >>text
  fgraph render -q text 2>&1 >out | is_empty
  boxes <out | has '^a \(1 samples'
  refuses 1 'cannot open' render -q missing
}

@test "weights are exact to 64 bits, and fractions are summed without loss" {
  write text 'a 18446744073709551614' 'a 1'
  fgraph render text | fgraph collapse | is 'a 18446744073709551615'
  repeated 1000 'a;b 0.1' | fgraph collapse | is 'a;b 100'
  write text 'a;b 0.000001' 'a;c 12.5'
  fgraph render text | fgraph collapse | diff text -
}

@test "a count that cannot be read for certain is an error that names its line" {
  write text 'a;b 1' 'a;c 1,234'
  refuses 1 'text: line 2: the count 1,234 .*thousands or decimals' collapse text
  write text 'a;b 1' 'a;c -5'
  refuses 1 'line 2: the count -5 is negative' collapse text
}

@test "several files, a pipe and gzip are merged" {
  write one 'a;b 1'
  write two 'a;b 2' 'a;c 4'
  gzip two
  echo 'a;c 8' | fgraph collapse one - two.gz | is 'a;b 3' 'a;c 12'
}

@test "two counts make a comparison, unless --input-format says that they end a name" {
  write text 'main;worker 1 10' 'main;worker 2 20'
  fgraph render text | boxes | has '^worker 2 \(20 samples'
  write text 'main;a 10 30' 'main;b 20 20'
  fgraph render text | boxes | has '^a \(30 samples, 60.00%; before 10 samples'
  fgraph render text | hue a | is red
  fgraph render text | hue b | is grey
  fgraph render --input-format folded text | boxes | has '^a 10 \(30 samples'
}

@test "weights that share a period are not called samples" {
  fgraph render "$DATA"/real/diff-A1.folded | boxes | lacks samples
}

@test "an option that cannot apply to summed stacks is refused, or said to change nothing" {
  write in 'main;work 3'
  for option in --off-cpu --wall --samples --event=cycles --map=@us; do
    fgraph collapse "$option" in 2>said | is 'main;work 3'
    has "${option%=*} changes nothing here" <said
  done
  refuses 1 'no waits for --off-cpu' collapse --off-cpu "$DATA/formats/go-cpu.pb.gz"
  refuses 1 'both running and waiting for --wall' collapse --wall "$DATA/formats/go-cpu.pb.gz"
}
