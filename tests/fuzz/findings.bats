#!/usr/bin/env bats
# Replays each input that fuzzing found to crash or hang fgraph. Some fail only under the sanitizers.

@test "no finding of the fuzzers comes back" {
  cd "$BATS_TEST_DIRNAME/seeds/kallsyms"
  for finding in "$BATS_TEST_DIRNAME"/findings/*/*; do
    run "$REPLAY" "$(basename "${finding%/*}")" "$finding"
    ((status == 0)) || { echo "$finding: status $status" && false; }
  done
}
