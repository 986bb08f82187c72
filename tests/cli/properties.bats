# Properties of every profile, tested on seeded random ones.

load common

SEEDS=(1 2 3 4 5 6)

# Writes perf script text to "text", and its folded stacks, computed without fgraph, to "want".
random_profile() {
  echo "seed $1"
  awk -v seed="$1" 'function pick(count) { return 1 + int(rand() ^ 2 * count) }
  BEGIN {
    srand(seed)
    threads = split("app|12|#1|a.b|x", thread, "|")
    names = split("f|f2|f 7|F|ns::g<int, 3>|é|a-b|[x]|0x10|operator<<|(*T).m|<&>|f!", name, "|")
    for (left = 3 ^ (seed + 2); left; left--) {
      stack = thread[pick(threads)]
      period = pick(10 ^ (seed + 2))
      printf "%s  4312 %12.6f: %10d cycles: \n", stack, 109 - 9 * left / 3 ^ (seed + 2), period >"text"
      frames = ""
      for (depth = pick(12) - 1; depth; depth--) {
        i = pick(names)
        stack = stack ";" name[i]
        frames = sprintf("\t%16x %s+0x%x (/bin/app)\n", 4096 + i, name[i], pick(9)) frames
      }
      print frames >"text"
      sum[stack] += period
    }
    for (stack in sum) printf "%s %.0f\n", stack, sum[stack]
  }' | sed -E 's/ ([0-9]+)$/\x01\1/' | LC_ALL=C sort | tr '\1' ' ' >want
}

@test "every stack and weight survives every writer and reader, and chains of them" {
  for seed in "${SEEDS[@]}"; do
    random_profile "$seed"
    cp text chained
    for format in svg pprof speedscope folded svg; do
      echo $format
      fgraph collapse --format $format text | fgraph collapse | diff want -
      fgraph collapse --format $format chained -o chained
      fgraph collapse chained | diff want -
    done
    fgraph heatmap text | fgraph collapse | diff want -
    fgraph top --format json text | jq .total | is "$(weight <want)"
  done
}

@test "the order of the samples and the number of threads change nothing" {
  for seed in "${SEEDS[@]}"; do
    random_profile "$seed"
    awk -v RS= '{ gsub("\n", "\r"); print }' text | shuf --random-source=text |
      sed 's/$/\r/' | tr '\r' '\n' >shuffled
    fgraph collapse --jobs "$seed" shuffled | diff want -
    shuf --random-source=text want | fgraph collapse --jobs "$seed" | diff want -
  done
}

@test "choices that complete each other add up to the whole" {
  for seed in "${SEEDS[@]}"; do
    random_profile "$seed"
    fgraph collapse <(fgraph collapse --time ,4 text) <(fgraph collapse --time 4, text) | diff want -
    fgraph collapse <(fgraph collapse --focus f2 text) <(fgraph collapse --ignore f2 text) | diff want -
    fgraph collapse --hide '^f' --fold-recursion --skip-after F text | weight | is "$(weight <want)"
  done
}

@test "a profile does not differ from itself" {
  for seed in "${SEEDS[@]}"; do
    random_profile "$seed"
    for runs in 'text text' 'want want' 'text text --vs text text text'; do
      read -ra runs <<<"$runs"
      fgraph diff --format json --fail-above 0 "${runs[@]}" >report
      jq -c '[.functions[] | select(.change != 0 or .significant or .total_significant)]' report | is '[]'
    done
  done
}
