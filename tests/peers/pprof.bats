# go tool pprof reads fgraph's files, and fgraph reads its files. It needs Go.

load ../cli/common

INPUTS=("$DATA"/real/{perf-dwarf-inline-cpp.txt,perf-node-jit.txt,node.cpuprofile,jstack.txt,diff-A1.folded}
  "$DATA"/formats/go-{cpu,block}.pb.gz)

pprof() {
  go tool pprof -symbolize=none "$@"
}

# Each function's self weight, as "weight name", from folded stacks and from a pprof file.
leaves_by_fgraph() {
  sed 's/.*;//' | awk '{ count = $NF; sub(/ [0-9]+$/, ""); sums[$0] += count }
    END { for (name in sums) printf "%.0f %s\n", sums[name], name }' | sort
}

leaves_by_go() {
  pprof -top -nodefraction=0 -unit=ns "$1" |
    sed -En 's/ \((partial-)?inline\)$//; s/^ *([1-9][0-9]*)(ns)? .*% +[0-9]+(ns)? +[0-9.]+%  /\1 /p' | sort
}

@test "go tool pprof gives each function the weight that fgraph does" {
  needs go
  for input in "${INPUTS[@]}"; do
    echo "$input"
    fgraph collapse -q "$input" -o out.pb.gz
    fgraph collapse -q "$input" | leaves_by_fgraph | diff - <(leaves_by_go out.pb.gz)
  done
}

@test "fgraph gives each function of Go's own profiles the weight that go tool pprof does" {
  needs go
  for input in "$DATA"/formats/go-{cpu,block}.pb.gz; do
    fgraph collapse -q "$input" | leaves_by_fgraph | diff - <(leaves_by_go "$input")
  done
}

@test "what go tool pprof merges is read back as what fgraph merges" {
  needs go
  fgraph collapse -q "${INPUTS[0]}" -o a.pb.gz
  fgraph collapse -q "${INPUTS[1]}" -o b.pb.gz
  pprof -proto a.pb.gz b.pb.gz >go.pb.gz
  for option in --all --samples; do
    fgraph collapse -q "$option" a.pb.gz b.pb.gz | diff - <(fgraph collapse -q "$option" go.pb.gz)
  done
}

# Prints the period, the time and the types of the pprof that fgraph writes with these arguments.
header_of() {
  fgraph collapse -q "$@" -o out.pb.gz
  TZ=UTC pprof -raw out.pb.gz | awk '/^(Period|Time)/ || is_next; { is_next = /^Samples:/ }'
}

@test "go tool pprof finds the period, the time and the lines" {
  needs go
  header_of "$DATA"/formats/go-cpu.pb.gz | is 'PeriodType: cpu nanoseconds' 'Period: 10000000' \
    'Time: 2026-12-25 14:28:00.660392647 +0000 UTC' 'samples/count cpu/nanoseconds'
  pprof -top -lines out.pb.gz | has 'Put .*shop.go:14'
  header_of --off-cpu "$DATA"/real/perf-switch-events.txt |
    is 'PeriodType: off_CPU nanoseconds' 'Period: 1' 'waits/count off_CPU/nanoseconds'
  header_of "$DATA"/real/diff-A1.folded | is 'PeriodType: samples count' 'Period: 1' 'samples/count'
}
