# Profiles in their language's terms: folded interpreter frames, V8's names, --native and --show.

load common

# Turns folded text into a profile of Python. Names that start with _Py are flagged as internal, and
# those with a file are the language's.
flagged() {
  printf '%s\n' "$@" | fgraph collapse --format speedscope | jq -c '.shared.frames[] |=
    if .name == "python" then .fgraph = "<thread>"
    elif .name | startswith("_Py") then .fgraph = "<native internal>"
    elif .name | endswith("(app.py)") then .fgraph = "<jit>" | .file = "/srv/shop/app.py"
    else . end'
}

MAIN='python;_PyRun;main (app.py);_PyEval'
STACKS=("$MAIN 100" "$MAIN;walk (app.py);_PyEval;walk (app.py);_PyEval 300"
  "$MAIN;pack (app.py);_PyEval;_PyCall;deflate 599" 'python;_PyRun 1')
FOLDED=('python 1' 'python;main (app.py) 100' 'python;main (app.py);pack (app.py);deflate 599'
  'python;main (app.py);walk (app.py);walk (app.py) 300')

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  flagged "${STACKS[@]}" >python
  local map='(/tmp/perf-7.map)' top='JS:~ /srv/my app/main.js:1:1'
  {
    sample 'node 7 1.000000: 10 cpu-clock:' "JS:~parse /srv/lib/a.js:3:9 $map" Builtins_Call "$top $map"
    sample 'node 7 2.000000: 20 cpu-clock:' "JS:*parse /srv/lib/a.js:3:9 $map" "$top $map"
    sample 'node 7 3.000000: 40 cpu-clock:' "BytecodeHandler:Add $map" "JS:^parse /srv/lib/a.js:3:9 $map" "$top $map"
    sample 'node 7 4.000000: 80 cpu-clock:' collect "Builtin:CEntry $map" "$top $map"
  } >node
}

# The names of the boxes in the static picture of the SVG on standard input.
names() {
  boxes | sed -e 's/ ([^(]*)$//' -e 's/&lt;/</; s/&gt;/>/'
}

# The self share and the name in each row of the text table on standard input.
rows() {
  awk -F '  +' '{ sub(/^ +/, "") } $1 ~ /^[0-9.]+%$/ { print $1, $NF }'
}

@test "internal frames are folded away in every format, and --native keeps them with their flag" {
  for format in folded pprof speedscope svg; do
    fgraph collapse --format $format python | fgraph collapse | is "${FOLDED[@]}"
    fgraph collapse --format $format --native python >saved
    fgraph collapse --native saved | sort | diff - <(printf '%s\n' "${STACKS[@]}" | sort)
    [[ $format == folded ]] || fgraph collapse saved | is "${FOLDED[@]}"
  done
  fgraph collapse --format pprof python | fgraph collapse --native | is "${FOLDED[@]}"
  fgraph top python | rows | is '59.90% deflate' '30.00% walk (app.py)' '10.00% main (app.py)' '0.00% pack (app.py)'
  fgraph top python | has 'interpreter frames folded'
  fgraph top --native python | lacks 'folded'
  fgraph top --format json python | jq -c '[.functions[].name]' |
    is '["deflate","walk (app.py)","main (app.py)","pack (app.py)"]'
}

@test "an SVG draws the folded stacks, holds them all, and is still of version 1" {
  fgraph render python -o graph.svg
  names <graph.svg | is all python 'main (app.py)' 'pack (app.py)' deflate 'walk (app.py)' 'walk (app.py)'
  labels <graph.svg | has 'interpreter frames folded'
  labels <graph.svg | has '^interpreted or JIT$'
  hue 'main (app.py)' <graph.svg | is green
  hue deflate <graph.svg | has 'red|orange'
  xpath 'string(//profile/@version)' <graph.svg | is 1
  fgraph render graph.svg | cmp graph.svg -
  fgraph render --native graph.svg | cmp - <(fgraph render --native python)
  fgraph render --native python | names | has '^_PyEval$'
  fgraph render --reverse python | names | lacks _Py
}

@test "the flag survives merging, also with a frame that has the same name and no flag" {
  write plain 'other;_PyEval 5'
  fgraph render python python plain | fgraph collapse --focus 'other|deflate' |
    is 'other;_PyEval 5' 'python;main (app.py);pack (app.py);deflate 1198'
}

@test "a stack of nothing but internal frames keeps its weight" {
  flagged '_PyRun;_PyEval 3' 'main 4' >rootless
  fgraph collapse rootless | is '[hidden] 3' 'main 4'
  fgraph render rootless | names | is all '[hidden]' main
}

@test "filters see the internal frames" {
  fgraph collapse --focus _PyCall python | is "${FOLDED[2]}"
  fgraph collapse --ignore _PyEval python | is 'python 1'
  fgraph collapse --skip-after _PyCall --focus deflate python | is 'deflate 599'
}

@test "--fold-recursion merges calls that have only folded frames between them" {
  for format in folded svg; do
    fgraph collapse --fold-recursion --focus walk --format $format python | fgraph collapse |
      is 'python;main (app.py);walk (app.py) 300'
  done
  fgraph collapse --fold-recursion --focus walk --native python | is "${STACKS[1]}"
}

@test "a comparison and its gate are of what is shown" {
  flagged "$MAIN;_PyAdd 1000" "$MAIN;_PyMul 3001" 'python;rest 5000' >before
  flagged "$MAIN;_PyAdd 3001" "$MAIN;_PyMul 1000" 'python;rest 5000' >after
  fgraph diff --format folded before after | is 'python;main (app.py) 4001 4001' 'python;rest 5000 5000'
  fgraph diff --format folded --focus _PyAdd before after | is 'python;main (app.py) 1000 3001'
  fgraph diff --scale none --fail-above 5 before after -o diff.svg
  fgraph collapse --native diff.svg | lacks _Py
  fgraph diff diff.svg | labels | grep -o 'interpreter frames folded' | is 'interpreter frames folded'
  run -3 fgraph diff --scale none --fail-above 5 --native before after -o native.svg
  has '_PyAdd regressed' <<<"$output"
  fgraph render native.svg | names | is all python 'main (app.py)' rest
}

@test "a JavaScript function is one box and one row, whatever its tier" {
  fgraph render node | names | is all node '<anonymous>:1 (main.js)' collect 'parse (a.js)'
  fgraph top node | rows | is '53.33% collect' '46.67% parse (a.js)' '0.00% <anonymous>:1 (main.js)'
  fgraph top --format markdown node | has '46.67%.*parse \(a.js\)'
  fgraph collapse node | fgraph top | rows | has '^46.67% parse \(a.js\)$'
  fgraph top --native node | rows | has '^13.33% JS:\*parse /srv/lib/a.js:3:9$'
  fgraph render --colors js node | hue 'parse (a.js)' | is green
  fgraph diff node node | names | has '^Builtins_'
}

@test "output for programs keeps V8's names, also from an SVG" {
  fgraph collapse node | has ';Builtins_Call;JS:~parse /srv/lib/a.js:3:9 10$'
  fgraph render node -o graph.svg
  fgraph heatmap node -o heat.svg
  for command in 'collapse --format '{folded,pprof,speedscope} 'top --format json'; do
    read -ra command <<<"$command"
    fgraph "${command[@]}" --native node >want
    for input in node graph.svg heat.svg; do
      fgraph "${command[@]}" $input | cmp want -
    done
  done
}

@test "built-ins stay where no JavaScript function has a name" {
  write text 'node;Builtins_JSEntry;[perf-7.map] 3' 'node;Script:update 2'
  fgraph render text | names | is all node Builtins_JSEntry '[perf-7.map]' Script:update
}

@test "a filter matches a renamed function by either name" {
  for pattern in '^parse \(' '^JS:.parse'; do
    fgraph top --ignore "$pattern" node | rows | is '100.00% collect' '0.00% <anonymous>:1 (main.js)'
  done
  fgraph render --skip-after 'parse (a.js)' --ignore collect node | names | is all 'parse (a.js)'
}

@test "--show keeps functions by name or module, and threads, states and all weight" {
  for pattern in '\.py' srv/shop; do
    fgraph collapse --show "$pattern" --focus deflate python | is 'python;main (app.py);pack (app.py) 599'
  done
  fgraph collapse --show deflate --show ^main python |
    is 'python 1' 'python;main (app.py) 400' 'python;main (app.py);deflate 599'
  fgraph collapse --show _PyCall --native python | is 'python 401' 'python;_PyCall 599'
  write waits '[truncated];f;g;[blocked] 2' 'h 3'
  fgraph collapse --show '^f' waits | is '[hidden] 3' '[truncated];f;[blocked] 2'
  fgraph top --show '^/srv/lib/' node | rows | is '46.67% parse (a.js)'
  fgraph diff --format folded --show deflate python python | is 'python 401 401' 'python;deflate 599 599'
}
