# What the tests that profile real programs share. Load it after common.

PROGRAMS=$ROOT/tests/programs

# Builds tests/programs/NAME.c as ./NAME, optimised and without frame pointers unless flags say so.
build() {
  local name=$1
  shift
  "${CC:-cc}" -O2 -g -fomit-frame-pointer -fno-builtin -D_GNU_SOURCE -pthread "$PROGRAMS/$name.c" \
    -o "$name" "$@"
}

has_capability() {
  (($(awk '/^CapEff/ { print "0x" $2 }' /proc/self/status) >> $1 & 1))
}

# These ask the system and not fgraph, so that a broken recorder fails and is not skipped.
needs_leave() {
  has_capability 21 && return
  (($(cat /proc/sys/kernel/perf_event_paranoid || echo 9) <= 2)) || skip "needs leave to profile"
  grep -q '^Seccomp:.0' /proc/self/status || skip "needs leave to profile"
}

needs_root() {
  ((EUID == 0)) || skip "needs root"
  has_capability 21 || skip "needs CAP_SYS_ADMIN"
}

needs_x86() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
}

needs_perf() {
  needs_root
  perf --version >/dev/null 2>&1 || skip "needs perf"
}

# Makes the test's directory, and a copy of fgraph in it, usable by as_nobody.
needs_nobody() {
  needs_root
  needs setpriv
  (($(cat /proc/sys/kernel/perf_event_paranoid) == 2)) || skip "needs perf_event_paranoid at 2"
  cp "$FGRAPH" fgraph
  chmod 777 .
  local directory=$PWD
  while [[ $directory == "$BATS_RUN_TMPDIR"* ]]; do
    chmod o+x "$directory"
    directory=${directory%/*}
  done
}

as_nobody() {
  setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# perf record, which leaves the user's cache of binaries alone.
perf_record() {
  perf record --quiet --no-buildid-cache -o perf.data "$@"
}

# The percentage of a folded file's weight that is in lines that match a pattern.
share() {
  awk -v part="$(weight "$2" <"$1")" -v all="$(weight <"$1")" 'BEGIN { print 100 * part / all }'
}

# Starts a command that teardown ends, and sets STARTED to its pid.
start() {
  "$@" 3>&- &
  STARTED=$!
  ALL_STARTED+=("$STARTED")
}

# Waits up to 20 seconds for a command to succeed.
await() {
  local try
  for ((try = 0; try < 400; try++)); do
    "$@" && return
    sleep 0.05
  done
  false
}

is_named() {
  [[ $(cat "/proc/$1/comm") == "$2" ]]
}

teardown() {
  local pid
  for pid in "${ALL_STARTED[@]}"; do
    kill -KILL "$pid" 2>/dev/null || :
    wait "$pid" 2>/dev/null || :
  done
}

# Fails, showing it, if standard input has anything.
is_empty() {
  ! grep ''
}
