# The labels that a diff's static picture gives to changes in narrow boxes.

load common

CHANGED='rect/@fill != //g[starts-with(title, "all ")]/rect/@fill or rect/@stroke'

# Of 1,000,000 samples, checksum gains 15,000 under two callers, and legacy_cache loses its 8,000.
setup() {
  cd "$BATS_TEST_TMPDIR" || return
  local steady=('main;'{a,b,c}';steady 300000' 'main;b;tiny_and_steady 2000')
  write before "${steady[@]}" 'main;a;checksum 2000' 'main;c;checksum 3000' \
    'main;b;legacy_cache 8000' 'main;wide 85000'
  write after "${steady[@]}" 'main;a;checksum 8000' 'main;c;checksum 12000' 'main;wide 255000'
}

compare() {
  fgraph diff --period 1 --scale none before after "$@"
}

# Adds a narrow function that grows to COUNT samples from 1,000: grow STACK COUNT.
grow() {
  echo "$1 1000" >>before
  echo "$1 $2" >>after
}

callouts() {
  xpath '//g[@id="callouts"]//text/text()'
}

# Prints x, y, width and height for each rectangle that an XPath expression finds.
rectangles() {
  xpath "$1/@*[name() = 'x' or name() = 'y' or name() = 'width' or name() = 'height']" |
    tr -d 'a-z="' | paste - - - -
}

# Fails if a label in FILE leaves the picture, or overlaps another label, the legend or a box. A
# second argument is an XPath condition that chooses the boxes.
labels_are_clear() {
  local boxes="//g[title][${2:-true()}]/rect"
  {
    rectangles '//g[@id="callouts"]//rect' <"$1" | sed 's/^/label /'
    rectangles '//g[@id="picture"]/rect[1]' <"$1" | sed 's/^/picture /'
    rectangles "($boxes | //g[@id='picture']/rect[position() > 1])" <"$1" | sed 's/^/box /'
  } | awk '{
    for (i = 1; i <= count; i++) {
      if ($1 == "picture") bad = left[i] < 0 || top[i] < 60 || right[i] > $4 || bottom[i] > $5
      else bad = left[i] < $2 + $4 && $2 < right[i] && top[i] < $3 + $5 && $3 < bottom[i]
      if (bad) print "label " i " against " $0
    }
    if ($1 == "label") { left[++count] = $2; top[count] = $3; right[count] = $2 + $4; bottom[count] = $3 + $5 }
  }' | is_empty
}

# Fails unless the first leader in FILE starts in the box whose tooltip starts with TITLE.
first_points_at() {
  local x y width height
  read -r x y width height < <(rectangles "//g[starts-with(title, '$2')]/rect" <"$1")
  between "$(xpath "//g[@id='callouts']/line[1]/@x1 - $x" <"$1")" 0 "$width"
  between "$(xpath "//g[@id='callouts']/line[1]/@y1 - $y" <"$1")" 0 "$height"
}

@test "a change in narrow boxes is labelled once, at its widest box, in every layout" {
  for layout in '' --icicle --reverse '--reverse --icicle'; do
    # shellcheck disable=SC2086
    compare $layout -o diff.svg
    callouts <diff.svg | is 'checksum +1.50%' 'legacy_cache -0.80%'
    if [[ $layout == --reverse* ]]; then
      labels_are_clear diff.svg 'contains(title, "checksum") or contains(title, "legacy_cache")'
      first_points_at diff.svg 'checksum (20,000'
    else
      labels_are_clear diff.svg
      first_points_at diff.svg 'checksum (12,000'
    fi
  done
}

@test "a function that can be read in a coloured box has no label, but a grey box does not count" {
  grow 'main;a;wide' 9000
  echo 'main;checksum 100000' | tee -a before >>after
  grow 'main;b;checksum' 19000
  compare -o diff.svg
  callouts <diff.svg | lacks wide
  callouts <diff.svg | has '^checksum \+'
}

@test "a picture without narrow changes has no labels, and no room for them" {
  write before 'main;a 50000' 'main;b 10000'
  write after 'main;a 50000' 'main;b 40000'
  compare -o diff.svg
  xpath 'count(//g[@id="callouts"])' <diff.svg | is 0
  box b y <diff.svg | is "$(fgraph render after | box b y)"
}

@test "the six largest of many neighbouring changes are labelled, and no label covers a change" {
  for i in {1..9}; do
    grow "main;b;neighbour_$i" $((10000 + 1000 * i))
  done
  for options in '' --icicle '--height 4' '--fontsize 16'; do
    # shellcheck disable=SC2086
    compare $options -o diff.svg
    callouts <diff.svg | cut -d ' ' -f 1 | is neighbour_{9,8,7} checksum neighbour_{6,5}
    labels_are_clear diff.svg "$CHANGED"
  done
}

@test "between tall stacks a label stays near its box, and covers only unchanged ones" {
  local tower
  tower=$(printf ';f%d' {1..30})
  printf '%s\n' "main;x$tower 2000000" "main;z$tower 2000000" | tee -a before >>after
  echo 'main;y;new_caller;new_callee 50000' >>after
  compare -o diff.svg
  callouts <diff.svg | has '^new_callee \+'
  first_points_at diff.svg new_callee
  between "$(xpath '//g[@id="callouts"]/line[1]/@y1 - //g[@id="callouts"]/line[1]/@y2' <diff.svg)" -50 50
  labels_are_clear diff.svg "$CHANGED"
}

@test "a change is labelled even if its box is left out as too thin or too deep" {
  compare --minwidth 20 -o diff.svg
  xpath 'count(//g[starts-with(title, "checksum")])' <diff.svg | is 0
  callouts <diff.svg | is 'checksum +1.50%' 'legacy_cache -0.80%'
  grow "main$(printf ';f%d' {1..60});deep" 21000
  compare --no-javascript -o diff.svg
  xpath 'count(//g[starts-with(title, "deep")])' <diff.svg | is 0
  callouts <diff.svg | has '^deep \+2.00%'
  labels_are_clear diff.svg
  # Folding brings the box into the picture, and the label with it.
  compare -o diff.svg
  xpath 'count(//g[starts-with(title, "deep")])' <diff.svg | is 1
  callouts <diff.svg | has '^deep \+2.00%'
  labels_are_clear diff.svg
}

@test "labels stay inside a narrow picture" {
  grow 'main;a;a_long_name_at_the_left_edge' 9000
  compare --width 200 -o diff.svg
  callouts <diff.svg | has '^a_long_name.*\.\. \+'
  labels_are_clear diff.svg "$CHANGED"
}

@test "names stay text, and scripts find only the boxes" {
  grow 'main;b;<title>&"x"</title>' 30000
  compare -o diff.svg
  xpath 'string(//g[@id="callouts"]//text)' <diff.svg | is '<title>&"x"</title> +2.90%'
  xpath 'count(//g[@id="callouts"]//title)' <diff.svg | is 0
  xpath 'count(//g[@id="picture"]/g/rect) - count(//g[@id="picture"]/g/title)' <diff.svg | is 0
}

@test "a label's border has the colour of its change, and follows --negate" {
  local border='string(//g[@id="callouts"]/g[%d]/rect/@stroke)'
  compare | xpath "${border/\%d/1}" >rise
  compare | xpath "${border/\%d/2}" | lacks "$(<rise)"
  compare --negate | xpath "${border/\%d/2}" | is "$(<rise)"
}
