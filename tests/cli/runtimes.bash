# Helpers for the tests of Python, Java and JavaScript. Load it after recording.
#
# A file sets PROGRAM to the command of its tests/programs/shares, without the mode and the seconds.

# A reader that preempts its target looks falsely accurate, so the two get different CPUs.
read -ra CPUS < <(awk '/^Cpus_allowed_list/ { gsub(/[-,]/, " "); print $2, $NF }' /proc/self/status)
RECORDER=("$FGRAPH")

# Makes record_mode run without root. The program is found again by a user who may see less.
without_root() {
  needs_permission
  ((EUID == 0)) || return 0
  needs_nobody
  as_nobody "${PROGRAM[@]}" shares 0 || skip "needs a ${PROGRAM[0]} that other users can run"
  RECORDER=(setpriv --reuid 65534 --regid 65534 --clear-groups ./fgraph)
}

# Records a mode of the program into ./stacks and ./said: record_mode MODE SECONDS [OPTION...]
record_mode() {
  taskset --cpu-list "${CPUS[0]}" "${RECORDER[@]}" record --format folded "${@:3}" -- \
    taskset --cpu-list "${CPUS[1]}" "${PROGRAM[@]}" "$1" "$2" >stacks 2>said
  cat said
}

# The same, with so many samples that chance moves a share by only about one point.
record_shares() {
  record_mode "$@" -F 2999
}

# Prints the percentage that matches PART, of the weight in ./stacks that matches WHOLE.
share_of() {
  grep -E -- "$2" stacks >part
  share part "$1"
}

# Fails unless the three patterns have 50%, 30% and 20% of their sum, give or take some points.
has_shares() {
  local slack=$1 all="$2|$3|$4"
  between "$(share_of "$2" "$all")" $((50 - slack)) $((50 + slack))
  between "$(share_of "$3" "$all")" $((30 - slack)) $((30 + slack))
  between "$(share_of "$4" "$all")" $((20 - slack)) $((20 + slack))
}

# Prints the number of the line of a file that has a text.
line_of() {
  grep --line-number --max-count 1 --fixed-strings -- "$2" "$1" | cut -d : -f 1
}

# Records the program's shares from outside a container, into ./stacks. Its files are only there.
record_in_container() {
  needs_root
  needs unshare
  mkdir box
  # shellcheck disable=SC2016 # for the inner shell
  start unshare --mount --pid --fork --kill-child --mount-proc sh -c \
    'mount -t tmpfs none box && cp -r "$0" box && cd box && exec "$@"' "$@" shares 100
  await pgrep -P "$STARTED" >pid
  await has_run_for "$(cat pid)" 50
  fgraph record -p "$(cat pid)" --duration 0.5 --format folded >stacks
}

# Whether a process has used so many hundredths of a second of CPU time.
has_run_for() {
  (($(awk '{ print $14 }' "/proc/$1/stat") >= $2))
}

# Fails unless fgraph survives damage to the memory that it reads, and still names some frames that
# match a pattern. FUZZ_SECONDS makes a longer test of it.
survives_damage() {
  needs_permission
  compile bad_memory -shared -fPIC -o bad_memory.so
  RECORDER=(env LD_PRELOAD="$PWD/bad_memory.so" BAD_MEMORY_ODDS="${BAD_MEMORY_ODDS:-8}"
    ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0" "${RECORDER[@]}")
  record_mode "$1" "${FUZZ_SECONDS:-1}" -F 2999
  has "$2" <stacks
  has '\[unknown [A-Z]|\[truncated\]' <stacks
}
