# A small fleet, for the tests of merging.

# Lists real profiles in four formats, N times over. All are in nanoseconds and have sample counts.
fleet() {
  local copy
  fgraph render -q "$DATA/real/perf-node-jit.txt" -o 'a host.svg'
  fgraph collapse -q "$DATA/real/perf-dwarf-inline-cpp.txt" -o partial.pb.gz
  for ((copy = 0; copy < $1; copy++)); do
    printf '%s\n' "$PWD/a host.svg" "$PWD/partial.pb.gz" "$DATA"/formats/go-cpu.pb.gz \
      "$DATA"/real/{perf-dwarf-inline-cpp.txt,perf-node-jit.txt,node.cpuprofile}
  done
}
