# The SVG as a saved profile, and as a picture without scripts.

load common

@test "an SVG reads back as the text that it was made from, however it is drawn" {
  for input in "$DATA"/real/perf-{dwarf-inline-cpp,node-jit,switch-events}.txt; do
    fgraph collapse --all "$input" >want
    for options in '' --reverse --flamechart '--minwidth 50%' '--factor 3' '--colors java'; do
      read -ra options <<<"$options"
      fgraph render "${options[@]}" "$input" | fgraph collapse --all | cmp want -
      fgraph render "${options[@]}" want | gzip | fgraph collapse | cmp want -
    done
  done
}

@test "an SVG keeps the unit, the modules, the times and the warnings" {
  input=$DATA/real/perf-dwarf-inline-cpp.txt
  fgraph render "$input" -o graph.svg
  fgraph render graph.svg | cmp graph.svg -
  fgraph top --format json graph.svg | cmp - <(fgraph top --format json "$input")
  fgraph heatmap graph.svg | cmp - <(fgraph heatmap "$input")
}

# Never regenerate these files. Their viewer was removed to save space, since no reader uses it.
@test "the files of every version are still read" {
  for graph in "$DATA"/svg/version-*.svg; do
    fgraph collapse --all "$graph" | diff "${graph%.svg}.want" -
  done
  fgraph collapse --samples --time 1,2 "$DATA"/svg/version-1-timed.svg | is 'app;main;run;small 1'
  fgraph annotate work "$DATA"/svg/version-1-lines.svg | has '^50.00% +50.00% +27 +\*\(page .*FIRST'
  fgraph diff --format json "$DATA"/svg/version-1-diff.svg | jq -c '[.scale, .test]' | is '[2,"runs"]'
  fgraph diff --format json "$DATA"/svg/version-2-compare.svg |
    jq -c '[.runs_before, .cpu_time.significant, (.functions[0] | .name, .significant)]' |
    is '[4,true,"checksum",true]'
}

@test "a later version, a damaged file and a mere picture are refused, each with its cause" {
  fgraph render "$DATA"/real/diff-B.folded -o graph.svg
  refuses 1 'a later fgraph wrote it' collapse <(sed '/<profile /s/version="1"/version="3"/' graph.svg)
  refuses 1 'cut short or damaged' collapse <(head -c 900 graph.svg)
  refuses 1 "section 'nodes' is missing or damaged" collapse <(sed 's/name="nodes">..../&AAAA/' graph.svg)
  refuses 1 'only a picture' collapse <(fgraph render --no-javascript graph.svg)
  refuses 1 'no flame graph' collapse <<<'<svg><rect/></svg>'
}

@test "sections and attributes of the future are passed over" {
  fgraph render "$DATA"/real/diff-B.folded |
    sed 's|<section name="nodes">|<section name="new" more="1">eJwDAAAAAAE=</section><new/>&|' |
    fgraph collapse | cmp - <(fgraph collapse "$DATA"/real/diff-B.folded)
}

@test "entities are not expanded, and no other file is read" {
  echo secret >private
  write graph.svg '<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY e SYSTEM "private">]><svg>' \
    '<g><title>all (1 samples, 100%)</title><rect x="0" y="20" width="100"/></g>' \
    '<g><title>&e; (1 samples, 100%)</title><rect x="0" y="0" width="100"/></g></svg>'
  refuses 1 "Entity 'e' not defined" collapse graph.svg
  lacks secret <refused.err
}

# Prints a graph like those of other tools. Each argument is a box: NAME COUNT X Y WIDTH.
foreign_graph() {
  local name count x y width
  echo '<svg xmlns="http://www.w3.org/2000/svg"><rect x="0" y="0" width="1200"/>'
  printf '%s\n' "$@" | while read -r name count x y width; do
    echo "<g><title>$name ($count samples, 1.00%)</title><rect x='$x' y='$y' width='$width'/></g>"
  done
  echo '</svg>'
}

@test "another tool's graph is read by its boxes, either way up, with a warning" {
  foreign_graph 'f&lt;a&gt; 500 10 20 295' 'g 1,000 600 20 590' 'main 1,000 10 36 590' \
    'other 1,000 600 36 590' 'all 2,000 10 52 1180' >flame.svg
  fgraph collapse flame.svg 2>said | is 'main 500' 'main;f<a> 500' 'other;g 1000'
  has 'left out its thin frames' <said
  foreign_graph 'all 4 0% 20 100%' 'main 3 25% 36 75%' 'f 1 75% 52 25%' |
    fgraph collapse | is '[too thin] 1' 'main 2' 'main;f 1'
}

@test "a box too thin to be placed counts for its caller" {
  foreign_graph 'all 100000 10 52 1180' 'a 50000 10 36 590' 'b 50000 600 36 590' 'f 1 600.0 20 0.0' |
    fgraph collapse | is 'a 50000' 'b 50000'
}

# Prints a graph like flamegraph.pl's before 2013. Each argument is a box: X Y WIDTH TOOLTIP.
early_graph() {
  local x y width tooltip
  echo '<svg xmlns="http://www.w3.org/2000/svg"><rect x="0" y="0" width="1200"/>'
  printf '%s\n' "$@" | while read -r x y width tooltip; do
    echo "<rect x='$x' y='$y' width='$width' onmouseover=\"s('$tooltip')\"/>"
    echo "<text onmouseover=\"s('$tooltip')\">label</text><rect x='0' y='5' width='9'/>"
  done
  echo '</svg>'
}

@test "an early graph of flamegraph.pl is read by its handlers, on boxes or on groups" {
  early_graph '10 49 826 f(1) &amp; g (7 samples, 70.00%)' '10 81 1180 all samples (10 samples, 100%)' \
    '10 65 1180 main (10 samples, 100.00%)' >graph.svg
  fgraph collapse graph.svg | is 'main 3' 'main;f(1) & g 7'
  sed -E 's|^(<rect .*) (onmouseover=.*)/>$|<g \2>\1/></g>|' graph.svg | fgraph collapse | is 'main 3' 'main;f(1) & g 7'
}

@test "an early differential graph gives its samples, and not their change" {
  early_graph '10 81 1180 all samples (10 samples, 100%)' '10 65 354 a (1 sample weight, 3 samples, 30.00%)' \
    '364 65 826 b (-2 sample weight, 7 samples, 70.00%)' | fgraph collapse 2>said | is 'a 3' 'b 7'
  has 'only the after profile' <said
}

@test "a hot/cold graph, a chart and an icon are refused, each with its cause" {
  refuses 1 'several flame graphs side by side' collapse <(
    early_graph '10 81 590 all (5 ms, 100%)' '600 81 590 all (5 ms, 100%)' '10 65 590 f (5 ms, 50%)'
  )
  refuses 1 'holds no flame graph' collapse <(foreign_graph 'north 3 0 10 30' 'south 4 0 20 40')
  refuses 1 'holds no flame graph' collapse <<<'<svg><g><title>all</title><rect y="9"/></g><g><title>a</title><rect/></g></svg>'
}

reads_back_from() {
  needs "$1"
  fgraph collapse "$DATA"/real/perf-dwarf-inline-cpp.txt >want
  "$1" want | fgraph collapse | cmp want -
  "$1" --inverted want | fgraph collapse | cmp want -
}

@test "a graph of flamegraph.pl reads back" {
  reads_back_from flamegraph.pl
}

@test "a graph of inferno reads back" {
  reads_back_from inferno-flamegraph
}

@test "--no-javascript writes the same picture, and nothing else" {
  fgraph render --minwidth 1 "$DATA"/real/diff-B.folded | xpath '//g[@id="picture"]' >want
  fgraph render --minwidth 1 --no-javascript "$DATA"/real/diff-B.folded >plain.svg
  xpath '//g[@id="picture"]' <plain.svg | cmp want -
  xpath 'count(//script | //style | //metadata)' <plain.svg | is 0
}

@test "one thin tower does not leave the picture blank" {
  # Each frame has a little self weight, so that the tower is not folded.
  awk 'BEGIN { print "main;wide 999000"; s = "main"
    for (i = 1; i <= 300; i++) print (s = s ";f" i), i < 300 ? 3 : 103 }' >text
  fgraph render text >graph.svg
  between "$(xpath 'string(/svg/@height)' <graph.svg)" 100 500
  labels <graph.svg | has 'Thin stacks go on for 282 more rows'
}

@test "rsvg-convert draws the picture, and the viewer adds nothing to it" {
  needs rsvg-convert
  for command in render heatmap; do
    words=("$command" --minwidth 1 "$DATA"/real/perf-node-jit.txt)
    fgraph "${words[@]}" | rsvg-convert >full.png
    fgraph "${words[@]}" --no-javascript | rsvg-convert | cmp full.png -
    between "$(wc -c <full.png)" 15000 1000000
  done
}
