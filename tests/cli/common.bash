# What every test file loads. Each test runs in an empty directory of its own.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
FGRAPH=${FGRAPH:-$ROOT/build/fgraph}
SHARED=$ROOT/../shared
export DATA=$ROOT/tests/data

setup() {
  cd "$BATS_TEST_TMPDIR" || return
}

fgraph() {
  "$FGRAPH" "$@"
}

# Skips the test unless each of the programs is installed.
needs() {
  local program
  for program; do
    command -v "$program" >/dev/null || skip "needs $program"
  done
}

# Skips the test unless other projects' test files lie beside the checkout.
needs_shared() {
  [[ -d $SHARED/public ]] || skip "needs ../shared"
}

# The sum of the counts of the folded lines on standard input that match a pattern.
weight() {
  PATTERN=${1:-} awk '$0 ~ ENVIRON["PATTERN"] { sum += $NF } END { printf "%.0f\n", sum }'
}

# Fails, showing the numbers, unless LOW <= VALUE <= HIGH.
between() {
  awk -v value="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(low <= value && value <= high) }' ||
    { echo "$1 is not between $2 and $3" && false; }
}

# Fails, showing the difference, unless standard input has exactly the given lines.
is() {
  diff -u <(printf '%s\n' "$@") -
}

# Fails unless fgraph exits with STATUS, prints no output, and says something that matches PATTERN.
refuses() {
  local wanted=$1 pattern=$2 status=0
  shift 2
  fgraph "$@" >refused.out 2>refused.err || status=$?
  cat refused.err
  ((status == wanted)) && [[ ! -s refused.out ]] && grep -Eq -- "$pattern" refused.err
}
