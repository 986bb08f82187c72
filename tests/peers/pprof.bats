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
