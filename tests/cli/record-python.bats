#!/usr/bin/env bats
# Recording Python. make test-runtimes sets PYTHON to each other version.

load common
load recording
load runtimes

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_x86
  needs "${PYTHON:=/usr/bin/python3}"
  # shellcheck disable=SC2153 # common.bash sets it
  cp "$PROGRAMS/shares.py" .
  PROGRAM=("$PYTHON" shares.py)
}

IN='\(shares\.py\)'
MAIN=";<module> $IN;main $IN"

has_python_shares() {
  has_shares "$1" "$MAIN;shares $IN;half $IN;spin" "$MAIN;shares $IN;(Order\.)?place $IN;spin" \
    "$MAIN;shares $IN;fifth $IN;spin"
}

@test "functions have their names and true shares, and the interpreter is folded away" {
  needs_bpf
  record_shares shares 2 -m 64M
  has_python_shares 5
  between "$(share_of "^python[^;]*;_start;.*;spin $IN" 'spin|unknown Python')" 98 100
  grep -E "$IN" stacks | lacks '_PyEval|_PyObject'
  is_empty <said
}

@test "a loop that computes and then sleeps is charged for its computing" {
  needs_bpf
  record_mode naps 1
  between "$(share_of ";compute $IN;spin" ';spin')" 100 100
  between "$(share_of ";compute $IN" ";naps $IN")" 80 100
}

@test "a .data keeps the names and lines, and Python's frames lie among the C ones" {
  needs_bpf
  fgraph record -o run.data "${PROGRAM[@]}" shares 0.3
  line=$(line_of shares.py 'total += i') call=$(line_of shares.py 'spin(5 * count)')
  rm shares.py
  fgraph collapse --srcline run.data | has ";half \(shares.py:$call\);spin \(shares.py:$line\)"
  fgraph collapse --native run.data >stacks
  has ";half $IN;(.*;)?spin $IN" <stacks
  has ";fifth $IN;.+;_PyEval_EvalFrameDefault;spin $IN" <stacks
  fgraph render run.data | fgraph collapse --native | diff - stacks
  fgraph collapse --show '\.py' run.data | has "^[^;]*$MAIN;shares $IN;half $IN;spin $IN [0-9]+$"
}

@test "a C library, the collector and the kernel stay, on top of the Python that called them" {
  needs_bpf
  record_mode compress 0.3
  between "$(share_of ";compress $IN;(.*;)?deflate" "$MAIN")" 80 100
  record_mode cycles 0.5
  between "$(share_of ";cycles $IN;(.*;)?(gc_collect_main|collect)" "$MAIN")" 40 100
  record_mode naps 0.5 --off-cpu
  between "$(share_of "$MAIN;naps $IN;nap $IN;.*;schedule" "$MAIN.*blocked")" 95 100
}

@test "allocations have their Python frames" {
  needs_bpf
  record_mode blocks 0.3 --alloc
  between "$(share_of "$MAIN;blocks $IN;allocate $IN;(m|c)alloc" "$MAIN")" 95 100
}

@test "short threads and forked workers are named from their first samples" {
  needs_bpf
  record_mode threads 0.5
  between "$(share_of "run \(threading.py\);worker $IN;spin" 'spin|unknown Python')" 95 100
  record_mode forks 0.5
  between "$(share_of "$MAIN;forks $IN;worker $IN;spin" 'spin|unknown Python')" 95 100
}

@test "a function does not get the name of one that had its address" {
  needs_bpf
  record_mode reused 1
  between "$(share_of ';odd \(odd.py\);spin' ';spin')" 1 82
  between "$(share_of ';even \(even.py\);spin' ';spin')" 1 32
  lacks 'odd \(even|even \(odd' <stacks
}

@test "deep recursion and a name beyond ASCII are kept" {
  needs_bpf
  record_mode recurse 0.3
  between "$(share_of "$MAIN$(repeated 301 ";recurse $IN" | tr -d '\n');spin" ';spin')" 95 100
  record_mode größe 0.2
  has ";größe $IN;spin" <stacks
}

@test "without root, a function's own share is still true, and the stacks are called approximate" {
  without_root
  record_mode naps 1.5
  between "$(share_of ";spin $IN" "$IN|unknown Python")" 88 100
  between "$(share_of "$MAIN;naps $IN;compute $IN;spin" ';spin')" 90 100
  # Before 3.11 each frame has an evaluator of its own, so the sample itself has them all.
  "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || return 0
  has 'of the Python stacks are approximate.*sudo' <said
}

@test "without root, a function is not drawn under another that C called at the same depth" {
  without_root
  record_mode callbacks 1
  has ";via_left $IN;left $IN;spin" <stacks
  between "$(share_of "via_left $IN;right|via_right $IN;left" ';spin')" 0 2
}

@test "without root, functions are named even if every stack is truncated" {
  without_root
  record_mode nested 0.5
  has ";nested $IN;spin $IN" <stacks
  # The frames are read after the sample, and under a sanitizer that comes too late for many.
  is_sanitized || between "$(share_of ";nested $IN;spin $IN" "$IN|unknown Python")" 30 100
}

@test "a running process is read from outside its container" {
  needs_bpf
  record_in_container shares.py "${PROGRAM[@]}"
  between "$(share stacks "$MAIN;shares $IN")" 97 100
}

@test "nothing is read through the /proc of another pid namespace" {
  needs_root
  needs unshare
  # shellcheck disable=SC2034 # for record_mode
  RECORDER=(unshare --pid --fork "$FGRAPH")
  record_mode shares 0.2
  grep --count 'functions are not named: .*unshare --mount-proc' said | is 1
  lacks "$IN|unknown Python" <stacks
}

@test "a stack beyond the limit is told the limit, and not to keep frame pointers" {
  needs_bpf
  record_mode abyss 0.3
  has 'Python stacks are deeper than the 1,536 frames' <said
  lacks '[0-9]{2}% of the Python stacks .* in time|frame-pointer' <said
  without_root
  record_mode abyss 0.3
  has 'Python stacks are deeper than the 1,536 frames' <said
  record_mode nested 0.3
  lacks 'frame-pointer' <said
}

@test "a uprobe's stacks stay exact after a thread has exited" {
  needs_bpf
  [[ -e /sys/bus/event_source/devices/uprobe ]] || skip "needs uprobes"
  record_mode asks 0.5 -e "uprobe:$(ldd "$PYTHON" | awk '/libc\.so/ { print $3 }'):getppid"
  between "$(share stacks "$MAIN;asks $IN;ask $IN")" 90 100
  is_empty <said
}

@test "a version that is not known gets a message, and no names" {
  needs_permission
  cat >python.c <<<'const unsigned long Py_Version = 0x036300f0; char _PyRuntime[4096];
    void _PyEval_EvalFrameDefault(void) { for (volatile long i = 0; i < 200000000; i++); }
    int main(void) { _PyEval_EvalFrameDefault(); }'
  run_cc -rdynamic python.c -o python
  fgraph record --format folded ./python >stacks 2>said
  has 'Python functions are not named: .*/python is 3.99' <said
  between "$(share stacks ';main;_PyEval_EvalFrameDefault')" 90 100
}

@test "damaged memory does no harm" {
  without_root
  survives_damage shares "spin $IN"
}

@test "Python 2 is told what would name its functions" {
  needs_permission
  run_cc -x c -o python2.7 - <<<'int main(void) { for (volatile long i = 0; i < 200000000; i++); }'
  fgraph record -o run.svg ./python2.7 2>&1 | has "Python 2's interpreter.*py-spy"
}

@test "Perl is told what would name its functions" {
  needs_permission
  needs perl
  # shellcheck disable=SC2016 # for Perl
  fgraph record -o run.svg perl -e '$sum += $_ for 1 .. 5e6' 2>&1 | has "Perl's interpreter.*NYTProf"
}
