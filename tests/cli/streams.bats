#!/usr/bin/env bats
# Standard streams that are closed, or whose reader has left.

load common
load recording

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  write noisy 'main;work 2' 'not a stack' 'main;rest 1'
}

# Runs a command whose standard error is a pipe with no reader, and for which SIGPIPE is fatal.
without_stderr_reader() {
  [[ -p pipe ]] || mkfifo pipe
  # shellcheck disable=SC2094
  env --default-signal=PIPE "$@" 8<>pipe 2>pipe 8<&-
}

@test "with standard error closed, warnings do not land in the output" {
  fgraph collapse noisy >want 2>warnings
  [[ -s warnings ]]
  fgraph collapse noisy -o out 2>&-
  cmp want out
  fgraph collapse noisy >out 2>&-
  cmp want out
  fgraph collapse noisy -o out <&- >&- 2>&-
  cmp want out
}

@test "a closed standard output or input is an error" {
  for arguments in 'collapse noisy' 'collapse noisy -o /dev/stdout' --version; do
    status=0
    # shellcheck disable=SC2086
    "$FGRAPH" $arguments >&- 2>errors || status=$?
    ((status == 1))
    has 'cannot write it: (Bad file descriptor|Is a directory)' <errors
  done
  status=0
  "$FGRAPH" collapse -o out <&- 2>errors || status=$?
  ((status == 1))
  has 'standard input: cannot read it: Bad file descriptor' <errors
  [[ ! -e out ]]
}

@test "when the reader of standard error leaves, the output and the exit status stay" {
  fgraph render noisy >want.svg
  without_stderr_reader "$FGRAPH" render noisy -o out.svg
  cmp want.svg out.svg
  run -1 without_stderr_reader "$FGRAPH" render missing
  run -2 without_stderr_reader "$FGRAPH" render --nonsense
  run -2 without_stderr_reader "$FGRAPH"
  write slower 'main;work 200' 'main;rest 1'
  run -3 without_stderr_reader "$FGRAPH" diff noisy slower --scale none --fail-above 1 -o out.md
  has work <out.md
}

@test "when the reader of standard output leaves, fgraph ends quietly" {
  seq -f 'main;work%.0f 1' 300000 >long
  {
    env --default-signal=PIPE "$FGRAPH" collapse long 2>errors || echo $? >exit-status
  } | head -1 | is 'main;work1 1'
  is 141 <exit-status
  is_empty <errors
}

SPIN='for ((i = 0; i < 50000; i++)); do :; done'
# --encoding makes sure that there is a message, after the recording and before it is saved.
RECORD=(record --encoding latin1 -o out.svg -- bash -c "$SPIN")

@test "a recording survives a closed standard error" {
  needs_permission
  fgraph "${RECORD[@]}" 2>errors
  has 'ignored --encoding' <errors
  fgraph "${RECORD[@]}" 2>&-
  lacks 'ignored --encoding' <out.svg
  fgraph collapse out.svg | has bash
}

@test "a recording survives the reader of standard error" {
  needs_permission
  without_stderr_reader "$FGRAPH" "${RECORD[@]}"
  fgraph collapse out.svg | has bash
}

@test "a recorded command inherits the ignored signals and the closed descriptors" {
  needs_permission
  # shellcheck disable=SC2016
  report=(awk '/^SigIgn/ { print >"found"; while (i++ < 3000000); }' /proc/self/status)
  for signals in --default-signal --ignore-signal=PIPE --ignore-signal=HUP,INT,TERM,CHLD; do
    env $signals "${report[@]}"
    mv found want
    env $signals "$FGRAPH" record -o out.svg -- "${report[@]}"
    cmp want found
  done
  "$FGRAPH" record -o out.svg -- bash -c "$SPIN; [[ ! -e /dev/fd/0 && ! -e /dev/fd/2 ]]" <&- 2>&-
}
