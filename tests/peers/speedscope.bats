# speedscope reads fgraph's files. It needs npm's speedscope, and the tools of the browser tests.

load ../cli/common

@test "speedscope loads fgraph's file, and exports the same stacks" {
  needs speedscope node
  [[ -d $ROOT/tests/node_modules ]] || skip 'needs tests/setup --tests'
  page=$(dirname "$(realpath "$(command -v speedscope)")")/../dist/release/index.html
  for input in "$DATA"/real/{perf-dwarf-inline-cpp.txt,diff-A1.folded,bpftrace-malloc-bytes.txt}; do
    fgraph collapse -q "$input" -o ours.speedscope.json
    node "$BATS_TEST_DIRNAME/speedscope.js" "$page" ours.speedscope.json theirs.json
    fgraph collapse -q "$input" | diff - <(fgraph collapse -q theirs.json)
  done
}
