# What the readers of JSON share, and the JSON writer.

load common

# Prints a speedscope file with one sample: its frame's members, its weight, and further members.
one_sample() {
  printf '{"shared": {"frames": [{%s}]}, "profiles": [{"samples": [[0]], "weights": [%s]}]%s}' \
    "$1" "${2:-1}" "${3:+, $3}"
}

# Prints TEXT, COUNT times: repeat COUNT TEXT
repeat() {
  head -n "$1" < <(yes -- "$2") | tr -d '\n'
}

@test "numbers are exact to 64 bits and 18 decimals" {
  one_sample '"name": "f"' 18446744073709551615 | fgraph collapse | is 'f 18446744073709551615'
  one_sample '"name": "f"' 900719925474099.301E+1 | fgraph collapse | is 'f 9007199254740993.01'
  one_sample '"name": "f"' 18446744073709551616 >in
  refuses 1 '"18446744073709551616" where a number from 0 to 2\^64 belongs' collapse in
  echo '{"nodes": [{"id": 1, "callFrame": {"functionName": "f"}, "hitCount": 18446744073709551615}]}' >in
  fgraph collapse in | is 'f 18446744073709551615'
  sed -i 's/615/616/' in
  refuses 1 'byte 89: it has "18446744073709551616" where a whole number belongs' collapse in
  echo '{"nodes": [{"id": [], "callFrame": {}}]}' >in
  refuses 1 'byte 20: it has "" where a whole number belongs' collapse in
}

@test "escapes are decoded in values and in keys" {
  one_sample '"name": "\"a\\\/\u00e9\ud83d\ude00\\"' | fgraph collapse | is '"a\/é😀\ 1'
  one_sample '"n\u0061me": "f", "name\u0000x": "g"' | fgraph collapse | is 'f 1'
}

@test "members may come in any order, repeat, or be unknown" {
  one_sample '"x": [1, "}", {"name": "g"}, null], "y": true, "name": "f", "z": {}' | fgraph collapse | is 'f 1'
  one_sample '"name": null, "x": "g", "name": "f"' | fgraph collapse | is 'f 1'
  one_sample '"name": "g", "name": "f"' | fgraph collapse | is 'f 1'
  # The same shape means something else at another path.
  one_sample '"name": "f"' 1 '"x": [{"name": "g"}]' | fgraph collapse | is 'f 1'
}

@test "malformed JSON is refused with its cause and offset" {
  while IFS='|' read -r members message; do
    one_sample "$members" >in
    refuses 1 "byte ${message%% *}: its JSON is damaged \(${message#* }\)" collapse in
  done <<'END'
"name": "f",|36 expected a key in double quotes
'name': "f"|24 expected a key in double quotes
"name" "f"|31 expected ':' after a key
"name": "f" "x": 1|36 expected ',' or '}'
"name": "\q"|32 a string has an invalid escape
"x": "\u12"|29 a string has an invalid escape
"x": 01|30 expected ',' or '}'
"x": 1.|31 a number lacks a digit
"x": -e1|30 a number lacks a digit
"x": NaN|29 expected a value
"x": tr ue|29 expected a value
"x": [1,]|32 expected a value
"x": [1 2]|32 expected ',' or ']'
"x": /**/ 1|29 expected a value
END
  one_sample $'"name": "a\tb"' >in
  refuses 1 'byte 34: .*a string has a control character' collapse in
  { one_sample '"name": "f"' && echo '{}'; } >in
  refuses 1 'more text follows its end' collapse in
}

@test "a file cut at any byte is refused" {
  one_sample '"name": "\u00e9", "x": [-1.5e+3]' 1.5 >whole
  for ((size = 22; size < $(wc -c <whole); size++)); do
    head -c $size whole >in
    refuses 1 "byte $size: its JSON is damaged \(it is cut short\)" collapse in
  done
}

@test "values may straddle the blocks in which the input is read" {
  # The first block ends at 256 KiB. Each length of padding puts that at another byte.
  tail='"name": "a\ud83d\ude00\\"}]}, "profiles": [{"samples": [[0]], "weights": [12.5e1]}]}'
  for ((i = 0; i <= ${#tail}; i++)); do
    printf '{"shared": {"frames": [{%*s%s' $((262144 - 24 - i)) '' "$tail" | fgraph collapse | is 'a😀\ 125'
  done
  # These tokens are longer than a block.
  one_sample "\"name\": \"$(repeat 300000 '\"')\"" "2.5$(repeat 600000 0)" | fgraph collapse |
    cmp - <(repeat 300000 '"' && echo ' 2.5')
}

@test "more distinct strings and shapes than the caches hold" {
  awk 'BEGIN {
    printf "{\"nodes\": [{\"id\": 1, \"callFrame\": {\"functionName\": \"f1\"}, \"hitCount\": 1}"
    for (i = 2; i <= 30000; i++)
      printf ",{\"id\": %d, \"%0150d\": 0, \"callFrame\": {\"functionName\": \"f%d\", \"url\": \"%0150d\"}, \"hitCount\": %d}", i, i, i, i, i
    print "]}"
  }' | fgraph collapse | awk '$1 == "f" $2 { right++ } END { print right, NR }' | is '30000 30000'
}

@test "nesting and the length of a token are limited" {
  one_sample '"name": "f"' 1 "\"x\": $(repeat 499 '[{"a":')[]$(repeat 499 '}]')" | fgraph collapse | is 'f 1'
  one_sample '"name": "f"' 1 "\"x\": $(repeat 500 '[{"a":')0$(repeat 500 '}]')" >in
  refuses 1 'nested deeper than the limit of 1000' collapse in
  start='{"shared": {"frames": '
  refuses 1 'nested deeper than the limit of 1000' collapse < <(echo "$start" && yes '[')
  refuses 1 'longer than the limit of 64 MiB' collapse < <(printf '%s"' "$start" && tr '\0' a </dev/zero)
}

@test "memory does not grow with the size of the input" {
  (ulimit -v 204800 && env -u ASAN_OPTIONS -u UBSAN_OPTIONS -u TSAN_OPTIONS "$FGRAPH" --version) &>/dev/null ||
    skip "sanitizers use memory of their own"
  # 16 MB of samples, and 18 MB of elements that the reader does not want.
  {
    printf '{"shared": {"frames": [{"name": "f"}]}, "x": ['
    repeat 500000 '{"type": "O", "frame": 0, "at": 1.5},'
    printf '0], "profiles": [{"samples": ['
    repeat 40000 "[$(repeat 199 0,)0],"
    printf '[0]], "weights": [%s1]}]}' "$(repeat 40000 2,)"
  } >large
  one_sample '"name": "f"' >small
  for input in small large; do
    command time --format %M --output $input.kib "$FGRAPH" collapse $input >out
  done
  weight <out | is 80001
  between "$(<large.kib)" 0 $(($(<small.kib) + 8192))
}

@test "the writer's layout and escapes" {
  printf 'a/"b\\\001é 1.5\n' >in
  fgraph top --format json in | tail -n +4 | is \
    '  "warnings": [' '' '  ],' '  "functions": [' '    {' '      "name": "a/\"b\\�é",' \
    '      "self": 1.5,' '      "total": 1.5' '    }' '  ]' '}'
  fgraph collapse --format speedscope in | has '"frames":\[\{"name":"a/\\"b\\\\�é"\}\]\},.*"samples":\[\[0\]\],"weights":\[1.5\]\}\]\}$'
}
