# Helpers for the tests that profile real programs. Load it after common.
#
# Make runs a file that loads this with nothing else running, since its tests may measure time and
# shares. A file whose tests measure neither can opt out with the file tag "parallel".
#
# Any function of the kernel can turn up in a recording. So a pattern that must not match names a whole
# frame, as ';leaf[; ]' does: 'leaf' would also match split_huge_leaf.

# CC may have several words, as "ccache gcc" does.
run_cc() {
  ${CC:-cc} "$@"
}

compile() {
  run_cc -O2 -g -fomit-frame-pointer -fno-builtin -D_GNU_SOURCE -pthread "$PROGRAMS/$1.c" "${@:2}"
}

# Builds tests/programs/NAME.c as ./NAME, optimised and without frame pointers unless flags say so.
# Without flags, it is compiled once for each run of bats and then copied.
build() {
  local name=$1 compiler=${CC:-cc}
  local cached=$BATS_SUITE_TMPDIR/$name-${compiler##*/}
  if (($# > 1)); then
    compile "$name" -o "$name" "${@:2}"
  else
    [[ -e $cached ]] || { compile "$name" -o "$cached.$$" && mv "$cached.$$" "$cached"; }
    cp --remove-destination "$cached" "$name"
  fi
}

has_capability() {
  (($(awk '/^CapEff/ { print "0x" $2 }' /proc/self/status) >> $1 & 1))
}

# The needs_ functions query the system, not fgraph, so that a broken recorder fails instead of skipping.
needs_permission() {
  has_capability 21 && return
  (($(cat /proc/sys/kernel/perf_event_paranoid || echo 9) <= 2)) || skip "needs permission to profile"
  grep -q '^Seccomp:.0' /proc/self/status || skip "needs permission to profile"
}

needs_root() {
  ((EUID == 0)) || skip "needs root"
  has_capability 21 || skip "needs CAP_SYS_ADMIN"
}

needs_x86() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
}

needs_bpf() {
  needs_root
  needs_x86
  printf '5.17\n%s\n' "$(uname -r)" | sort -CV || skip "needs Linux 5.17"
  [[ -e /sys/kernel/btf/vmlinux ]] || skip "needs the kernel's BTF"
}

needs_perf() {
  needs_root
  needs perf
  perf --version >/dev/null 2>&1 || skip "needs a perf for this kernel"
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

# Runs perf record without touching the user's build id cache. The default buffer holds only 60 stack
# copies, so a busy machine would lose samples and mappings. perf's thread for BPF events would delay
# each exit by up to a second.
perf_record() {
  perf record --quiet --no-bpf-event --no-buildid-cache -m 16M -o perf.data "$@"
}

# Fails unless each event's samples and periods, by thread, are those that perf script prints.
counts_as_perf() {
  local file=$1 event
  perf script -f --no-itrace --hide-call-graph -i "$file" -F tid,period,event 2>/dev/null >printed
  [[ -s printed ]]
  mapfile -t events < <(awk '{ print $3 }' printed | sort -u)
  for event in "${events[@]}"; do
    awk -v event="$event" '$3 == event { samples[$1]++; sums[$1] += $2 }
      END { for (tid in sums) printf "%s %d %.0f\n", tid, samples[tid], sums[tid] }' printed | sort >theirs
    fgraph collapse -q --tid --event "$event" --samples "$file" >samples
    fgraph collapse -q --tid --event "$event" "$file" >sums
    awk '{ tid = $0; sub(/[; ].*/, "", tid); sub(/.*\//, "", tid) }
      FILENAME == "samples" { samples[tid] += $NF } FILENAME == "sums" { sums[tid] += $NF }
      END { for (tid in samples) printf "%s %d %.0f\n", tid, samples[tid], sums[tid] }' samples sums |
      sort | diff theirs - || { echo "in $file, $event" && false; }
  done
}

# The percentage of a folded file's weight that is in lines that match a pattern.
share() {
  awk -v part="$(weight "$2" <"$1")" -v all="$(weight <"$1")" 'BEGIN { print 100 * part / all }'
}

# Fails unless the stacks of shares.c in FILE reach main. The holes in large_frames cut its stacks until
# the recorder next polls, so their number is a measure of time. Most of them must be whole.
reaches_main() {
  grep -v ';\[truncated\];large_frames;' "$1" >without-holes
  between "$(share without-holes ';main;')" 99 100
  between "$(share "$1" ';\[truncated\];large_frames;')" 0 5
}

# Fails unless the folded stacks on standard input have the 5,000 page faults of blocks.c. With a small
# buffer, as without CAP_IPC_LOCK, the recorder samples every Nth fault on each CPU and may lose some.
has_faults_of_blocks() {
  local slack=50
  has_capability 14 && (($(getconf _NPROCESSORS_ONLN) <= 32)) || slack=500
  between "$(weight ';main;touch_pages')" $((5000 - slack)) $((5000 + slack))
}

# A prefix for a runtime's command. It adds /tmp/perf-PID.map to ./jit-maps, so that teardown removes it.
# shellcheck disable=SC2016,SC2034 # for the inner shell, and for the tests
LISTING_MAP=(sh -c 'echo /tmp/perf-$$.map >>jit-maps; exec "$@"' -)

# A prefix that writes how long a command took to ./elapsed, in nanoseconds. A wait within the command
# is held to that, and not to a fixed bound, which a stall of the machine would pass.
# shellcheck disable=SC2016,SC2034 # for the inner shell, and for the tests
TIMED=(bash -c 'start=${EPOCHREALTIME/[.,]/}; "$@"; echo $((${EPOCHREALTIME/[.,]/} - start))000 >elapsed' -)

# Starts a command in the background and sets STARTED to its pid. teardown kills it.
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

# Whether a process has COUNT threads in a STATE, which is a letter as ps shows it.
has_threads() {
  (($(grep -ls "^State:.$3" "/proc/$1"/task/*/status | wc -l) == $2))
}

teardown() {
  local pid
  for pid in "${ALL_STARTED[@]}"; do
    kill -KILL "$pid" 2>/dev/null || :
    wait "$pid" 2>/dev/null || :
  done
  [[ ! -e $BATS_TEST_TMPDIR/jit-maps ]] || xargs rm -f <"$BATS_TEST_TMPDIR/jit-maps"
  sanitizers_found_nothing
}
