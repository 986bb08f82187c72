#!/usr/bin/env bats
# The manual's commands run, and its links lead somewhere. A block that is fenced as sh needs nothing
# but the checkout; the others, which are indented, show commands for the reader's own files.

# bats file_tags=unsanitized

load common
load recording

run_page() {
  echo "$1"
  awk '/^```/ { is_inside = /sh$/; next } is_inside' "$1" >commands
  bash -e -o pipefail commands >printed
}

prepare() {
  put_fgraph_on_path
  ln -s "$ROOT/samples" samples
}

@test "the commands that read and draw" {
  prepare
  for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
    [[ $page == */recording.md ]] || run_page "$page"
  done
}

@test "the commands that record" {
  needs_permission
  prepare
  run_page "$ROOT/docs/recording.md"
  sed 1d printed | has gzip # the first line quotes the command
}

@test "the walk-through finds the stall" {
  prepare
  run_page "$ROOT/docs/off-cpu.md"
  has '100.00% .* queue_take' <printed
  has '(9[0-9]|100)\.[0-9]*% .* compact_journal' <printed
}

@test "every flag that a command in it has exists" {
  for command in record collapse render diff compare heatmap top; do
    fgraph $command --help >help
    has "fgraph $command" <help
    grep -ohE "fgraph $command [^|\`>#\"]*" "$ROOT/README.md" "$ROOT"/docs/*.md | sed 's/ -- .*//' |
      { grep -oE -- ' --[a-z-]+' || :; } | sort -u >flags
    while read -r flag; do
      has "$flag\b" <help
    done <flags
  done
}

@test "every link leads to a file, and to a heading" {
  for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
    grep -oP '\]\(\K(?!http)[^)]+' "$page" >links || :
    while IFS='#' read -r file heading; do
      target=${file:+${page%/*}/$file}
      ls "${target:=$page}"
      [[ -z $heading ]] || tr -d ,. <"$target" | tr 'A-Z ' 'a-z-' | has "^#+-$heading$"
    done <links
  done
}
