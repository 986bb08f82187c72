# Helpers for every test file. Each test runs in its own empty directory.

bats_require_minimum_version 1.5.0

# A pipeline fails if any of its commands does. So do not end one with a command that stops reading
# early, such as grep -q or head: the writer would sometimes die of SIGPIPE. Use has and lacks.
set -o pipefail

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
FGRAPH=${FGRAPH:-$ROOT/build/fgraph}
SHARED=${SHARED:-$ROOT/../shared}
export DATA=$ROOT/tests/data PROGRAMS=$ROOT/tests/programs

# Even with pipefail, the shell drops the status of <(...) and of $(...) in an argument. So crashes and
# sanitizer reports also go to files, which teardown checks. gcc's UBSan ignores log_path, so it is
# told to abort, and ASan reports the abort.
REPORTS=${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR}/.sanitizer
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:handle_abort=1:log_path='$REPORTS'"
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-}:abort_on_error=1:log_path='$REPORTS'"
export TSAN_OPTIONS="${TSAN_OPTIONS:-}:log_path='$REPORTS'"

setup() {
  cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
  sanitizers_found_nothing
}

# Fails if fgraph crashed or a sanitizer reported an error. It ignores warnings, which a process
# leaves if it is killed during the leak check.
sanitizers_found_nothing() {
  grep -Eqs 'ERROR|SUMMARY|FATAL|fatal error|CHECK failed' "$REPORTS".* || return 0
  cat "$REPORTS".* && false
}

# Runs fgraph, and logs a crash for teardown. A test that expects such a status runs "$FGRAPH" itself.
fgraph() {
  local status=0
  "$FGRAPH" "$@" || status=$?
  case $status in
  132 | 134 | 135 | 136 | 139) echo "ERROR: fgraph $* died of SIG$(kill -l $status)" >>"$REPORTS.crash" ;;
  esac
  return $status
}

# Every build has these names as strings, so only the symbols tell.
is_sanitized() {
  nm --dynamic "$FGRAPH" 2>/dev/null | has '__[at]san_init' >/dev/null
}

# For commands that call fgraph by its name.
put_fgraph_on_path() {
  mkdir bin
  ln -s "$FGRAPH" bin/fgraph
  PATH=$PWD/bin:$PATH
}

INSTALLED_BY_SETUP=' clang dpkg-shlibdeps dwz g++ gdc git go java javac ld.lld musl-gcc node /usr/bin/python3 objcopy parallel perf qemu-aarch64 readelf rsvg-convert tmux xz zip zstd '

# Skips the test unless each of the programs is installed. With NO_SKIPS it fails instead, if
# tests/setup should have installed the program. It does not work within a pipeline.
needs() {
  local program
  for program; do
    command -v "$program" >/dev/null && continue
    [[ ${NO_SKIPS:-} && $INSTALLED_BY_SETUP == *" $program "* ]] || skip "needs $program"
    echo "$program is missing, though tests/setup --tests installs it"
    return 1
  done
}

# Skips the test unless other projects' test files are in ../shared, or in $SHARED.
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

# Fails unless fgraph exits with STATUS, prints no output, and prints a message that matches PATTERN.
refuses() {
  local wanted=$1 pattern=$2 status=0
  shift 2
  fgraph "$@" >refused.out 2>refused.err || status=$?
  cat refused.err
  ((status == wanted)) && [[ ! -s refused.out ]] && grep -Eq -- "$pattern" refused.err
}

# Fails, showing standard input, unless a line of it matches the pattern.
has() {
  local text
  text=$(cat)
  grep -Eq -- "$1" <<<"$text" || { echo "no '$1' in: ${text:0:2000}" && false; }
}

# Fails if standard input is empty, or has lines that match the pattern. It prints those lines.
lacks() {
  cat >lacks.in
  [[ -s lacks.in ]] && ! LC_ALL=C grep -aE -- "$1" lacks.in
}

# Fails unless standard input is empty. It prints what is there.
is_empty() {
  ! grep -a ''
}

# Prints LINE, COUNT times: repeated COUNT LINE. Unlike yes | head, it succeeds under pipefail.
repeated() {
  head -n "$1" < <(yes "$2")
}

# Writes each further argument as a line of FILE.
write() {
  local file=$1
  shift
  printf '%s\n' "$@" >"$file"
}

# The value of an XPath expression in the SVG on standard input, whose namespaces it may leave out.
xpath() {
  sed 's/ xmlns="[^"]*"//' | xmllint --huge --xpath "$1" -
}

# The tooltip of each box in the static picture of the SVG on standard input.
boxes() {
  xpath '//g[@id="picture"]//title/text()'
}

# An attribute of the first box of function NAME in the SVG on standard input.
box() {
  xpath "string(//*[starts-with(title, '$1 (')]/rect/@$2)"
}

# The name of the colour of function NAME in the SVG on standard input.
hue() {
  box "$1" fill | awk -F '[(,)]' '{
    split("red orange yellow green aqua blue purple red", names, " ")
    split("18 45 70 160 195 260 335 361", ends, " ")
    angle = (atan2(sqrt(3) * ($3 - $4), 2 * $2 - $3 - $4) * 57.3 + 360) % 360
    for (i = 1; angle >= ends[i]; i++);
    print (($2 - $3) ^ 2 + ($3 - $4) ^ 2 < 150 ? "grey" : names[i])
  }'
}

# The labels in the static picture of the SVG on standard input, one on each line.
labels() {
  xpath '//g[@id="picture"]//text/text()'
}

# Prints a sample as perf script does: sample 'COMM TID TIME: PERIOD EVENT:' LEAF CALLER...
sample() {
  local frame
  echo "$1 "
  shift
  for frame; do
    [[ $frame == *' ('*')' ]] || frame="$frame+0x10 (/usr/bin/app)"
    printf '\t%16x %s\n' 4096 "$frame"
  done
  echo
}
