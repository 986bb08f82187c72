# flamegraph.pl's flags and palettes, in the static picture.

load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  write text 'main;work;read 30' 'main;idle 50' 'main;work 19' 'main;thin 1'
}

draw() {
  fgraph render text "$@"
}

@test "a box is as wide as its share, and stands on its caller" {
  draw >out.svg
  boxes <out.svg | is 'all (100 samples, 100.00%)' 'main (100 samples, 100.00%)' \
    'idle (50 samples, 50.00%)' 'thin (1 samples, 1.00%)' 'work (49 samples, 49.00%)' \
    'read (30 samples, 30.00%)'
  between "$(box idle width <out.svg)" 589 590
  box read x <out.svg | is "$(box work x <out.svg)"
  (($(box read y <out.svg) + 16 == $(box work y <out.svg)))
}

@test "--inverted and --icicle put the root at the top" {
  draw --inverted >out.svg
  (($(box read y <out.svg) - 16 == $(box work y <out.svg)))
  labels <out.svg | has '^Icicle Graph$'
  draw --icicle | cmp - out.svg
}

@test "--reverse merges from the leaf, and leaves the saved stacks alone" {
  draw --reverse >out.svg
  boxes <out.svg | has '^work \(19 samples'
  (($(box read y <out.svg) + 16 == $(box all y <out.svg)))
  fgraph collapse out.svg | diff - <(sort text)
}

@test "--flamechart keeps the order, and merges only neighbours" {
  write text 'main;z 1' 'main;z 2' 'main;a 4' 'main;z 8'
  draw --flamechart >out.svg
  boxes <out.svg | grep '^. ' | cut -d , -f 1 | is 'z (3 samples' 'a (4 samples' 'z (8 samples'
  box z x <out.svg | is 10
  fgraph render --flamechart out.svg | cmp - out.svg
}

@test "--title, --subtitle, --notes, --countname and --nametype set texts" {
  draw --title 'A & B' --subtitle=second --notes 'a <note>' --countname bytes --nametype File: >out.svg
  xpath 'string(/svg/title)' <out.svg | is 'A & B'
  labels <out.svg | has '^second$'
  xpath 'string(/svg/desc)' <out.svg | is 'a <note>'
  boxes <out.svg | has '^idle \(50 bytes'
  xpath 'string(//view/@name-type)' <out.svg | is File:
}

@test "--width, --height and the font's flags set sizes" {
  draw --width 420 --height 30 --fonttype Courier --fontsize 20 >out.svg
  xpath 'string(/svg/@width)' <out.svg | is 420
  between "$(box idle width <out.svg)" 199 200
  box idle height <out.svg | is 29
  xpath 'concat(//g/@font-family, " ", //g/@font-size)' <out.svg | is 'Courier 20'
  draw | labels | has '^read$'
  draw --fontwidth 10 | labels | lacks '^read$'
}

@test "--minwidth, in pixels or percent, thins only the picture" {
  for width in 12 2%; do
    draw --minwidth $width >out.svg
    boxes <out.svg | lacks '^thin'
    fgraph collapse out.svg | has 'thin 1'
  done
  draw --minwidth 11 | boxes | has '^thin'
}

@test "--total widens the scale, unless it is too small, and --factor multiplies the counts" {
  draw --total 200 >out.svg
  boxes <out.svg | has '^idle \(50 samples, 25.00%\)'
  between "$(box all width <out.svg)" 589 590
  draw --total 10 2>said | boxes | has '^idle \(50 samples, 50.00%\)'
  has 'ignored --total' <said
  draw --factor 0.25 | boxes | has '^idle \(12.5 samples, 50.00%\)'
}

@test "bare weights are called samples only if they may be" {
  fgraph render <<<'a 12345' | boxes | has '^a \(12,345 samples'
  fgraph render <<<'a 1234567' | boxes | has '^a \(1,234,567 units'
  fgraph render <<<$'a 3003003\nb 2002002' | boxes | has '^a \(3,003,003 units'
  fgraph render <<<$'a 31415926\nb 27182819' | boxes | has '^a \(31,415,926 units'
}

@test "each plain palette has its hue" {
  for pair in hot:orange mem:green io:blue wakeup:aqua chain:blue \
    red:red green:green blue:blue aqua:aqua yellow:yellow purple:purple orange:orange; do
    draw --colors "${pair%:*}" | hue work | is "${pair#*:}"
  done
}

@test "the palettes of languages tell their kinds of code apart" {
  write text 'main;ns::f;java/util/Map.get;run_[j];small_[i];read_[k];waker_[w] 1' \
    'main;f /app/a.js:1_[j];Perl_run 1'
  hues() {
    local name
    for name in "${@:2}"; do draw --minwidth 0 --color="$1" | hue "$name"; done | paste -sd ' '
  }
  hues java main ns::f java/util/Map.get run small read | is 'red yellow green green aqua orange'
  hues js main ns::f 'f /app/a.js:1' run read | is 'red yellow green aqua orange'
  hues perl main ns::f Perl_run read | is 'red yellow green orange'
  hues chain main waker | is 'blue aqua'
  hues hot run read | is 'green aqua'
  draw | labels | has '^kernel$'
}

@test "--bgcolors takes a gradient's name or a colour" {
  draw --bgcolors blue | xpath 'string(//stop[2]/@stop-color)' | is '#e0e0ff'
  draw --bgcolors '#102030' | xpath 'string(//g/rect/@fill)' | is '#102030'
  refuses 2 'not yellow, blue' render --bgcolors '"><x>' text
}

@test "a colour follows the name, unless it is --random" {
  color=$(draw --hash | box work fill)
  echo 'other;work 1' | fgraph render | box work fill | is "$color"
  draw --random >first.svg
  draw --random >second.svg
  run -1 cmp -s first.svg second.svg
}

@test "--cp takes colours from palette.map, and adds the new ones" {
  echo 'work->rgb(1,2,3)' >palette.map
  draw --cp --random >first.svg
  box work fill <first.svg | is 'rgb(1,2,3)'
  has '^work->rgb\(1,2,3\)$' <palette.map
  grep ^idle palette.map | is "idle->$(box idle fill <first.svg)"
  draw --cp --colors blue | box idle fill | is "$(box idle fill <first.svg)"
}

@test "--nameattr gives frames titles and links" {
  printf 'idle\ttitle=asleep\nwork\thref=https://example.org/?a=1&b=2\ttarget=_blank\tclass=c\n' >names
  draw --nameattr names >out.svg
  boxes <out.svg | has '^asleep$'
  xpath 'concat(//a/@href, " ", //a/@target, " ", //a/@class)' <out.svg |
    is 'https://example.org/?a=1&b=2 _blank c'
  printf 'work\thref=manual.html\n' >names
  draw --nameattr names | xpath 'concat(//a/@target, " ", //link/@target)' | is '_top _top'
  echo 'idle title=asleep' >names
  refuses 1 'names: line 1: it has no tab' render --nameattr names text
}

@test "--encoding is accepted, with a word if it is not UTF-8" {
  draw --encoding utf-8 2>&1 | cmp - <(draw)
  draw --encoding ISO-8859-1 2>&1 >out.svg | has 'ignored --encoding'
}

@test "flags may have one dash or be shortened, as in Perl" {
  draw -title=x -inv --count ms | cmp - <(draw --title x --inverted --countname ms)
}
