#!/usr/bin/env bats
# The tables of top: callers, callees, the call tree, and sums by module, thread and file.
# bats file_tags=parallel

load common

# The weights add up to 100. walk is recursive.
calls() {
  write in 'main;load;alloc 30' 'main;load 5' 'main;walk;alloc 10' 'main;walk;walk;alloc 20' \
    'main;walk;walk 15' 'main;walk 12' 'alloc 8'
}

# Two threads in two modules. init is in both.
threads() {
  local lib=/lib/libz.so
  {
    sample 'app 1/1 1.000000: 50 cycles:' "deflate+0x1 ($lib)" work main
    sample 'app 1/1 1.100000: 20 cycles:' callback "deflate+0x1 ($lib)" work main
    sample 'pool 1/2 1.200000: 20 cycles:' "init+0x1 ($lib)" run
    sample 'pool 1/3 1.300000: 10 cycles:' init run
  } >in
}

# What top prints after its header, with single spaces and no empty lines.
rows() {
  fgraph top -q "$@" | sed -E '1d; /^$/d; s/ +/ /g; s/^ //'
}

json() {
  local filter=$1
  shift
  fgraph top -q --format json "$@" | jq -r "$filter"
}

@test "callers add up to the function's total" {
  calls
  rows --callers alloc in | is 'Callers of alloc, whose total is 68 samples (68.00%):' \
    'Share Total % Total Caller' '44.12% 30.00% 30 load' '44.12% 30.00% 30 walk' '11.76% 8.00% 8 (no caller)'
  json '.callers_of[] | .name, .total, .no_caller, (.callers[] | "\(.name) \(.total)")' --callers alloc in |
    is alloc 68 8 'load 30' 'walk 30'
}

@test "recursion counts once: a function is its own callee, but not its own caller" {
  calls
  rows --callers walk --callees walk in | is \
    'Callers of walk, whose total is 57 samples (57.00%):' 'Share Total % Total Caller' '100.00% 57.00% 57 main' \
    'Callees of walk, whose total is 57 samples (57.00%):' 'Share Total % Total Callee' \
    '61.40% 35.00% 35 walk' '17.54% 10.00% 10 alloc' '21.05% 12.00% 12 (self)'
  json '.callees_of[] | .total, .self, (.callees[] | "\(.name) \(.total)")' --callees walk in |
    is 57 12 'walk 35' 'alloc 10'
}

@test "--limit and the filters apply to callers" {
  calls
  rows --callers alloc --limit 1 in | tail -n 3 |
    is '44.12% 30.00% 30 load' '11.76% 8.00% 8 (no caller)' 'and 1 more; --limit 2 lists all'
  json '.callers_of[].callers[] | "\(.name) \(.total)"' --callers alloc --hide 'load|walk' in | is 'main 60'
}

@test "a name in two modules has a table for each" {
  threads
  json '.callers_of[] | "\(.module) \(.total) \(.callers[].name)"' --callers init in |
    is '/lib/libz.so 20 run' '/usr/bin/app 10 run'
  rows --callers init in | grep -o '^Callers of [^,]*' | is 'Callers of init in libz.so' 'Callers of init in app'
}

@test "a name that is not there gets suggestions" {
  calls
  refuses 1 "no function 'aloc'; did you mean alloc\?" top --callers aloc in
  refuses 1 "no function 'load'" top --callees load --ignore load in
}

@test "the tree indents only at forks" {
  calls
  fgraph top --tree in | is '100 samples' '' \
    'Total %  Total  Self %  Calls' \
    '100.00%    100          all' \
    ' 92.00%     92          + main' \
    ' 57.00%     57  12.00%  | + walk' \
    ' 35.00%     35  15.00%  | | + walk' \
    ' 20.00%     20  20.00%  | | | alloc' \
    ' 10.00%     10  10.00%  | | + alloc' \
    ' 35.00%     35   5.00%  | + load' \
    ' 30.00%     30  30.00%  |   alloc' \
    '  8.00%      8   8.00%  + alloc'
}

@test "past eight forks, a number stands for the outer levels" {
  stack=main
  for i in {1..10}; do
    echo "$stack;leaf$i 10"
    stack+=";f$i"
  done >in
  echo "$stack 20" >>in
  fgraph top --tree in >tree
  has '  (\| ){7}\+ f8$' <tree
  has '  <3  (\| ){5}\+ f9$' <tree
  has '  <4  (\| ){5}\+ f10$' <tree
}

@test "a pruned tree accounts for what it leaves out" {
  calls
  rows --tree --limit 2 in | is 'Total % Total Self % Pruned Calls' '100.00% 100 8.00% all' \
    '92.00% 92 35.00% main' '57.00% 57 12.00% 45.00% walk' 'pruned 6 of 8 frames; --limit 8 lists all'
  rows --tree --limit 8 in | lacks '[Pp]runed'
  json '.tree[] | "\(.depth) \(.name) \(.total) \(.self) \(.pruned)"' --tree --limit 2 in |
    is '0 all 100 0 8' '1 main 92 0 35' '2 walk 57 12 45'
}

@test "frames under 1% are pruned unless --limit is given, and never in JSON" {
  write in 'main;big 995' 'main;small 5'
  rows --tree in | lacks small
  rows --tree --limit 3 in | has small
  json '.tree[].name' --tree in | is all main big small
}

@test "a long chain is cut in its middle" {
  write in "$(echo f{1..50} | tr ' ' ';') 7"
  rows --tree in | sed 's/.* 7 //' | is 'Total % Total Self % Pruned Calls' all f1 f2 '(45 frames) ... f48' f49 \
    '100.00% f50' 'pruned 45 of 50 frames; --limit 50 lists all'
  json '.tree | length, last.depth' --tree in | is 51 50
}

@test "a chain keeps the function that waits" {
  fgraph top -q --tree --min-wait 100ms --limit 14 --focus queue_take "$ROOT/samples/stall-waits.data" >tree
  has ' queue_take$' <tree
  grep -A1 ' queue_take$' tree | has '\([0-9]+ frames\) \.\.\. \[blocked\]$'
}

@test "the trees of callers and callees" {
  calls
  json '.callers_of[].tree[] | "\(.depth) \(.name) \(.total)"' --callers alloc --tree in |
    is '0 alloc 68' '1 load 30' '2 main 30' '1 walk 30' '2 walk 20' '3 main 20' '2 main 10'
  rows --callees walk --tree in | sed 1d | is 'Total % Total Self % Calls' '57.00% 57 12.00% walk' \
    '35.00% 35 15.00% + walk' '20.00% 20 20.00% | alloc' '10.00% 10 10.00% + alloc'
}

@test "--by module counts a stack once in each module" {
  threads
  rows --by module in | is 'Self % Self Total % Total Module' '70.00% 70 90.00% 90 /lib/libz.so' \
    '30.00% 30 100.00% 100 /usr/bin/app'
  json '.by, (.groups[] | "\(.name) \(.self) \(.total)")' --by module --sort total in |
    is module '/usr/bin/app 30 100' '/lib/libz.so 70 90'
}

@test "--by thread follows --group-by" {
  threads
  rows --by thread in | is 'Total % Total Thread' '70.00% 70 app' '30.00% 30 pool'
  json '.groups[] | "\(.name) \(.total)"' --by thread --tid in | is 'app-1/1 70' 'pool-1/2 20' 'pool-1/3 10'
}

@test "a recording's sums agree with its folded stacks" {
  data=$ROOT/samples/stall-cpu.data
  fgraph collapse -q "$data" >folded
  for by in module thread; do
    json '[.groups[].self] | add' --by $by "$data" | is "$(weight <folded)"
  done
  json '.callees_of[].total' --callees compact_journal "$data" | is "$(weight ';compact_journal[; ]' <folded)"
  json '[.tree[].self] | add' --tree "$data" | is "$(weight <folded)"
}

@test "--by file sums a language's functions, also over several inputs" {
  data=$ROOT/samples/python.data
  total=$(fgraph collapse -q "$data" | weight '\(sync\.py\)')
  ((total > 0))
  filter='.groups[] | select(.name // "" | endswith("/gunicorn/workers/sync.py")).total'
  json "$filter" --by file "$data" | is "$total"
  json "$filter" --by file "$data" "$data" | is $((2 * total))
  json '.groups[0] | .unknown, .name' --by file "$data" | is true null
}

@test "Markdown has tables, and the tree in a fence" {
  calls
  # shellcheck disable=SC2016
  rows --format markdown --callers load in | tail -n 1 | is '| 100.00% | 35.00% | 35 | `main` |'
  rows --format markdown --tree in | sed -n '1p; $p' | is '```' '```'
}

@test "names cannot send escape sequences or reorder text" {
  name=$'a\e[31m\xe2\x80\xae\xc2\x9bz'
  sample "$name 1 1.000000: 1 cycles:" "$name+0x1 (/$name)" middle "$name+0x1 (/$name)" >in
  for format in text markdown json; do
    for options in --tree '--callers middle' '--callees middle --tree' '--by module' '--by thread'; do
      # shellcheck disable=SC2086
      fgraph top --format $format $options in >out
      has '31m' <out
      lacks $'\e|\xe2\x80\xae|\xc2\x9b' <out
    done
  done
}

@test "what cannot be shown is refused" {
  calls
  refuses 2 'exclude each other' top --by module --tree in
  refuses 2 'ranks by total weight' top --callers alloc --sort self in
  refuses 2 'needs --group-by' top --by thread --group-by none in
  refuses 2 'exclude each other' top --by file --srcline in
  refuses 1 'does not say which module' top --by module in
  refuses 1 'does not say which frames are threads' top --by thread in
  refuses 1 'does not say which source file' top --by file in
  fgraph diff -q in in -o diff.svg
  refuses 1 'is a comparison' top --tree diff.svg
}

@test "a running target points to fgraph live" {
  refuses 2 'use fgraph live -p 1234$' top -p 1234
  refuses 2 'use fgraph live -p 1234$' top --pid 1234
  refuses 2 'use fgraph live -a$' top -a
}
