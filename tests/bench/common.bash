# What the benchmarks share. They time shell commands, whose output is thrown away.
#
# A time is the median of ROUNDS runs, with the input in the page cache. A pipeline's memory is the
# peak of its largest process. Each ratio is followed by its target, in parentheses.

set -euo pipefail
export LC_ALL=C

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
FGRAPH=$(realpath "${FGRAPH:-$ROOT/build/fgraph}")
CORPUS=$(realpath --canonicalize-missing "${CORPUS:-$ROOT/build/corpus}")
ROUNDS=${ROUNDS:-3}

SCRATCH=$(mktemp -d)
trap 'rm -r "$SCRATCH"' EXIT
ln -s "$FGRAPH" "$SCRATCH/fgraph"
PATH=$SCRATCH:$PATH

GNU_TIME=$(type -P time) || { echo "$0: it needs GNU time, of the package time" >&2 && exit 1; }

enter_corpus() {
  "$ROOT/tests/bench/make-corpus" "$CORPUS"
  cd "$CORPUS"
}

# Makes NAME.folded of NAME.data.
fold_once() {
  [[ $1.folded -nt $1.data ]] || fgraph collapse --quiet --no-inline "$1.data" -o "$1.folded"
}

# Prints the seconds and the megabytes that a command takes.
measure() {
  local round start
  for ((round = 0; round < ROUNDS; round++)); do
    start=$EPOCHREALTIME
    "$GNU_TIME" -f %M -o "$SCRATCH/peak" bash -o pipefail -c "$1" >/dev/null 2>"$SCRATCH/errors" ||
      { echo "failed: $1" && cat "$SCRATCH/errors" && exit 1; } >&2
    echo "$start $EPOCHREALTIME $(<"$SCRATCH/peak")"
  done | awk '{ print $2 - $1, $3 * 1024 / 1e6 }' | sort -g | sed -n "$(((ROUNDS + 1) / 2))p"
}

heading() {
  printf '\n%-30s %17s %17s %15s %15s\n' "$1" fgraph "$2" faster 'less memory'
}

# Prints the first program of a pipeline that is not on PATH.
first_missing() {
  local program
  while read -r program _; do
    command -v "$program" >/dev/null || { echo "$program" && return; }
  done <<<"${1//|/$'\n'}"
}

# compare LABEL OUR_COMMAND THEIR_COMMAND SPEED_TARGET [MEMORY_TARGET]
compare() {
  local ours theirs='' missing
  missing=$(first_missing "$3")
  ours=$(measure "$2")
  [[ $missing ]] || theirs=$(ROUNDS=${PEER_ROUNDS:-$ROUNDS} measure "$3")
  awk -v label="$1" -v speed="$4" -v memory="${5:-}" -v missing="$missing" '
    function cost(seconds, megabytes) { printf " %7.2f s %4.0f MB", seconds, megabytes }
    function ratio(value, target) {
      printf " %7." (value < 1 ? 2 : 1) "fx %-6s", value, target ? "(" target "x)" : ""
    }
    {
      printf "%-30s", label
      cost($1, $2)
      if (missing) {
        printf "   SKIPPED: %s is not on PATH", missing
      } else {
        cost($3, $4); ratio($3 / $1, speed); ratio($4 / $2, memory)
      }
      print ""
    }' <<<"$ours $theirs"
}

# serial_share COMMAND: prints the share of its CPU time during which the other cores were idle. It
# takes the run with the least, since other load only adds to it.
serial_share() {
  local round TIMEFORMAT='%3R %3U %3S'
  for ((round = 0; round < ROUNDS; round++)); do
    { time $1 &>/dev/null; } 2>&1
  done | awk -v cores="$(nproc)" -v label="${1#fgraph }" '
    cores > 1 { share = (cores * $1 / ($2 + $3) - 1) / (cores - 1) }
    NR == 1 || share < least { least = share }
    END { if (cores > 1) printf "%-36s %3.0f%% is serial (10%%)\n", label, 100 * least }'
}

# Reads the files, so that the first run does not wait for the disk.
warm() {
  cat "$@" >/dev/null
}
