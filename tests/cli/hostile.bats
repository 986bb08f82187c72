# Names, titles and links that try to inject markup, script or terminal escape sequences.

load common

CONTROLS=$'[\x01-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]'

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  printf 'main;%b 100\n' '</title><script>alert(1)</script>' ']]><evil/>' '--><evil/>' '&evil' \
    '" onload="alert(1)' 'cut\xe2\x82' '\xff\xfe\xed\xa0\x80' '\xef\xbf\xbe' 'a\x00b' \
    '\x1b]0:title\x07\x1b[2J' '\xc2\x9b31m' 'a\rb' | LC_ALL=C sort >names
}

# Fails unless the SVG on standard input is well-formed, and has no script but the viewer and its loader.
is_harmless() {
  xpath 'concat(count(//script), count(//evil), count(//@*[starts-with(name(), "on")]))' | is 200
}

@test "no name becomes markup, and each is read back as it was" {
  write plain 'main;a 100'
  fgraph render names | is_harmless
  fgraph render --flamechart --reverse names | is_harmless
  fgraph diff plain names | is_harmless
  fgraph render names | fgraph collapse | cmp names -
  fgraph render names | xpath 'string(//g[title][contains(., "&evil")]/text)' | is '&evil'
}

@test "every byte may stand in a name" {
  for byte in $(seq 0 255); do
    ((byte == 10 || byte == 59)) || printf 'main;<%b> 1\n' "\\x$(printf %02x "$byte")"
  done >names
  fgraph render names | is_harmless
  fgraph render names | fgraph collapse | cmp names -
  fgraph top --format json names | jq '.functions | length' | is 255
}

@test "no title, note or other text becomes markup" {
  for text in '</title></desc></text><evil/>' '" onload="x' "' onload='x" ']]>--><evil/>' $'\x01\xff'; do
    fgraph render names --{title,subtitle,notes,countname,nametype,fonttype}="$text" | is_harmless
    printf '1 2\n3 4\n' | fgraph heatmap --{title,unitslabel}="$text" | is_harmless
  done
}

@test "no thread, event, module or skipped line becomes markup" {
  {
    echo '# hostname : "><evil/>'
    sample '<evil/> 7 1.000000: 1 "><evil/>:' 'f+0x1 (/<evil/>)'
    echo ']]><evil/>'
  } >text
  fgraph render text | is_harmless
  fgraph heatmap text | is_harmless
}

@test "a link from --nameattr cannot run script" {
  write text 'main;f 1'
  for href in 'javascript:alert(1)' ' JaVaScRiPt:alert(1)' $'java\rscript:alert(1)' \
    $'\x01javascript:alert(1)' 'data:text/html,alert(1)' 'vbscript:alert(1)'; do
    printf 'f\thref=%s\n' "$href" >links
    fgraph render --nameattr links text 2>said | lacks 'alert\(1\)'
    has 'ignored an href' <said
  done
  printf 'f\tonclick=alert(1)\tg_extra=onclick="alert(1)"\ta_extra=onclick="alert(1)"\n' >links
  fgraph render --nameattr links text 2>said | lacks 'alert\(1\)'
  has 'ignored onclick' <said
}

@test "a colour from palette.map cannot become markup" {
  echo 'main->red" onload="alert(1)' >palette.map
  refuses 1 'palette.map: line 1' render --cp names
}

@test "tables and messages put no control sequence on a terminal" {
  write plain 'main;a 100'
  for format in text markdown json; do
    fgraph top --format $format names | lacks "$CONTROLS"
    { fgraph diff --format $format --fail-above 0 plain names 2>&1 || (($? == 3)); } | lacks "$CONTROLS"
  done
  printf 'main;a 1\n\x1b[2J\xc2\x9b\n' >$'\x1b[31m'
  fgraph top $'\x1b[31m' 2>&1 | lacks "$CONTROLS"
  refuses 2 'no option' top $'--\x1b[31m'
  lacks "$CONTROLS" <refused.err
}

@test "folded text has no control sequence on a terminal, and is exact elsewhere" {
  needs script
  script --quiet --return --command "$FGRAPH collapse names" /dev/null </dev/null | tr -d '\r' | lacks "$CONTROLS"
  fgraph collapse names | cmp names -
}

@test "names stay text in Markdown" {
  # shellcheck disable=SC2016
  write names 'a|b 4' '`<img src=x>` 3' '[x](https://example.org) @someone 2' 'a\|*b* 1'
  # shellcheck disable=SC2016
  fgraph top --format markdown names | tail -n 4 | cut -d '|' -f 6- |
    is ' <code>a&#124;b</code> |' ' <code>&#96;&#60;img src=x&#62;&#96;</code> |' \
      ' `[x](https://example.org) @someone` |' ' <code>a&#92;&#124;&#42;b&#42;</code> |'
}

# Every direction override, and the line and paragraph separators.
MOVERS=$'\xd8\x9c|\xe2\x80[\x8e\x8f\xa8-\xae]|\xe2\x81[\xa6-\xa9]'

@test "no direction override or line separator reaches a reader" {
  needs script
  name=$'a\xd8\x9c\xe2\x80\x8e\xe2\x80\x8f\xe2\x80\xa8\xe2\x80\xa9\xe2\x80\xaa\xe2\x80\xae\xe2\x81\xa6\xe2\x81\xa9z'
  sample "$name 7 1.000000: 9 $name:" "$name+0x1 (/$name)"$'\n'"  $name.c:3" main >"$name"
  sample "app 7 1.000000: 9 $name:" main >plain
  for format in text markdown json; do
    for options in '' --tree '--by module' '--by thread' "--callers $name" '--callees main' --srcline; do
      read -ra options <<<"$options"
      fgraph top --format $format "${options[@]}" "$name" 2>&1 | lacks "$MOVERS"
    done
    { fgraph diff --format $format --fail-above 0 plain "$name" 2>&1 || (($? == 3)); } | lacks "$MOVERS"
    fgraph annotate --format $format work "$DATA"/svg/version-1-lines.svg --countname "$name" 2>&1 | lacks "$MOVERS"
  done
  fgraph top "$name" | has $'a(\xef\xbf\xbd)+z'
  fgraph render --title "$name" "$name" 2>&1 | lacks "$MOVERS"
  fgraph heatmap "$name" 2>&1 | lacks "$MOVERS"
  fgraph heatmap --format text "$name" 2>&1 | lacks "$MOVERS"
  fgraph diff plain "$name" 2>&1 | lacks "$MOVERS"
  refuses 1 . annotate "${name}x" "$name"
  lacks "$MOVERS" <refused.err
  script --quiet --return --command "$FGRAPH collapse $name" /dev/null </dev/null | lacks "$MOVERS"
  fgraph render "$name" | fgraph collapse | is "$name;main;$name 9"
}
