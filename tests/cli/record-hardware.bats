#!/usr/bin/env bats
# fgraph record on PMUs that this machine lacks. fake_pmu.c and a private /sys stand in for them.
# bats file_tags=parallel

load common
load recording

# Describes a PMU in ./devices: pmu NAME TYPE [CPUS].
pmu() {
  mkdir -p "devices/$1"/{format,events}
  write "devices/$1/type" "$2"
  [[ ! ${3:-} ]] || write "devices/$1/cpus" "$3"
  write "devices/$1/format/event" config:0-7,32-35
  write "devices/$1/format/umask" config:8-15
  write "devices/$1/format/inv" config:23
  write "devices/$1/format/ldlat" config1:0-15
  write "devices/$1/events/mem-loads" event=0xcd,umask=0x1,ldlat=3
}

# Describes CPU 0 as one core type, and the others as a second.
hybrid() {
  [[ $(</sys/devices/system/cpu/online) =~ ^0-([0-9]+)$ ]] || skip "needs two CPUs"
  pmu "$1" 4 0
  pmu "$2" 10 "1-${BASH_REMATCH[1]}"
  export PMU_HYBRID=1
}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  needs_root
  build shares
  local library=$BATS_FILE_TMPDIR/fake_pmu.so
  [[ -e $library ]] || { compile fake_pmu -shared -fPIC -o fake_pmu.so && mv fake_pmu.so "$library"; }
  # shellcheck disable=SC2016 # for the inner shell
  ON_FAKE=(unshare --mount sh -c 'mount --bind devices /sys/bus/event_source/devices && exec "$@"' -
    env LD_PRELOAD="$library" ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0" "$FGRAPH" record)
}

# Records a short run on CPU 0, or on $CPU, into ./table and ./said.
record() {
  rm -f opened
  "${ON_FAKE[@]}" --format text "$@" taskset -c "${CPU:-0}" ./shares 0.05 >table 2>said
}

# The hardware events that were opened to sample on CPUs 0 and 1. The standby event for short tasks
# repeats the first.
sampled() {
  sed -n 's/^sample \(cpu=[01] \)/\1/p' opened | awk '!seen[$0]++'
}

@test "on a hybrid CPU, cycles go to the PMU of each core" {
  hybrid cpu_core cpu_atom
  CPU=1 record
  sampled | is 'cpu=0 type=0 config=400000000 config1=0 precise=0' 'cpu=1 type=0 config=a00000000 config1=0 precise=0'
  has ' burn' <table
}

@test "big.LITTLE is recorded by a kernel that refuses the extended types" {
  hybrid armv8_cortex_a76 armv8_cortex_a55
  CPU=1 PMU_PLAIN_TYPES=1 record
  sampled | is 'cpu=0 type=0 config=0 config1=0 precise=0' 'cpu=1 type=0 config=0 config1=0 precise=0'
  has ' burn' <table
  has '^count cpu=1 type=0 config=1 ' <opened
}

@test "a raw event, and an event that both PMUs list, cover the E-cores too" {
  hybrid cpu_core cpu_atom
  CPU=1 record -e r01c4
  sampled | is 'cpu=0 type=4 config=1c4 config1=0 precise=0' 'cpu=1 type=10 config=1c4 config1=0 precise=0'
  has ' burn' <table
  record -e mem-loads:p
  sampled | is 'cpu=0 type=4 config=1cd config1=3 precise=1' 'cpu=1 type=10 config=1cd config1=3 precise=1'
  run -1 grep -E 'exists on only|drew only' said
}

@test "an event of one core type is said to miss the others" {
  hybrid cpu_core cpu_atom
  record -e ref-cycles
  sampled | is 'cpu=0 type=0 config=400000009 config1=0 precise=0'
  has 'ref-cycles exists on only 1 of the [0-9]+ CPUs' <said
  lacks multiplexed <said
  CPU=1 record -e cpu_atom/instructions/
  sampled | is 'cpu=1 type=0 config=a00000001 config1=0 precise=0'
}

@test ":P is the highest precision that every core has" {
  pmu cpu 4
  record -e cycles:P
  sampled | has '^cpu=0 .* precise=2$'
  hybrid cpu_core cpu_atom
  record -e cycles:P
  sampled | cut -d ' ' -f 1,5 | is 'cpu=0 precise=1' 'cpu=1 precise=1'
}

@test "multiplexing is reported, for a command and for whole CPUs" {
  pmu cpu 4
  for target in -g -a; do
    record $target -F 999
    run -1 grep multiplexed said
    PMU_SHARED=1 record $target -F 999
    has 'cycles was multiplexed, and sampled for only (49|50)[.0-9]*% of the time' <said
  done
}

@test "the header's counters are left out if they would displace a sampled event" {
  pmu cpu 4
  PMU_COUNTERS=4 record -e cycles,branches
  grep ^count opened | cut -d ' ' -f 4 | is config=0 config=1
  PMU_COUNTERS=4 record -e cycles,branches,branch-misses
  lacks ^count <opened
  ON_FAKE=(taskset -c 0 "${ON_FAKE[@]}")
  PMU_COUNTERS=4 PMU_PINNED=1 record -e cycles,branches
  lacks ^count <opened
}

@test "terms are stored in the bits that the PMU names" {
  pmu cpu 4
  record -e 'cpu/event=0x1c4,umask=2,inv/,cpu/mem-loads,ldlat=30/pp,cpu/r1a8,config1=7/'
  sampled | grep cpu=0 | is 'cpu=0 type=4 config=1008002c4 config1=0 precise=0' \
    'cpu=0 type=4 config=1cd config1=1e precise=2' 'cpu=0 type=4 config=1a8 config1=7 precise=0'
  run -1 record -e cpu/umask=256/
  has 'umask=256 does not fit in config:8-15' <said
  run -1 record -e cpu/edge/
  has "term 'edge' is not supported" <said
}

@test "a group is opened as one, and refused if it does not fit" {
  pmu cpu 4
  record -e '{cycles,instructions}:p,branches'
  sampled | grep cpu=0 | cut -d ' ' -f 3,5- |
    is 'config=0 precise=1' 'config=1 precise=1 member' 'config=4 precise=0'
  PMU_COUNTERS=2 run -1 record -e '{cycles,instructions,branches}'
  has 'branches does not fit in its group' <said
}
