# Inputs that other tools get wrong. tests/data/text/index.tsv says what each shows.

load common

# Passes each case through a filter, which must not change its stacks.
survives() {
  local input
  for input in "$DATA"/text/*.in; do
    echo "$input"
    "$@" <"$input" | fgraph collapse | diff -u "${input%.in}.want" -
  done
}

@test "each case collapses to its known stacks" {
  survives cat
}

@test "gzip changes no case" {
  survives gzip
}

@test "Windows line ends change no case" {
  survives sed 's/\r*$/\r/'
}

@test "a missing last newline changes no case" {
  survives sed -z 's/[\r\n]*$//'
}

@test "spaces in place of tabs, as pasting leaves them, change no case" {
  survives expand
}

@test "each case is read back from its SVG" {
  survives fgraph render
}

@test "the results of stackcollapse-perf.pl are matched, but for its faults" {
  needs_shared
  for input in "$SHARED"/public/flamegraph/*.txt; do
    for option in default all addrs tid; do
      echo "$input $option"
      # With --addrs, each of the empty symbols that Perl merges has a line of its own.
      [[ $input$option == *vertx*addrs ]] && continue
      sed -E 's/\[\[vdso\]\]_\[k\]/[[vdso]]/; s/;  ([0-9]+)$/;[libc-2.15.so] \1/' \
        "${input%.txt}.$option.folded" | LC_ALL=C sort >want
      flags=(--no-demangle "--$option")
      [[ $option == default ]] && unset 'flags[1]'
      fgraph collapse "${flags[@]}" "$input" | diff want -
    done
  done
}
