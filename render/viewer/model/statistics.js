// The distributions behind the test of significance, as in src/diff/statistics.c. Each p-value is
// two-sided.

/**
 * The logarithm of the gamma function. Stirling's series is exact enough only for large arguments,
 * so a small one is stepped up first.
 * @param {number} x above 0
 */
function logGamma(x) {
  let product = 1;
  for (; x < 16; x++) product *= x;
  const z = 1 / (x * x);
  const series = (1 / 12 - z * (1 / 360 - z * (1 / 1260 - z / 1680))) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(Math.sqrt(2 * Math.PI) / product) + series;
}

/**
 * The continued fraction of the incomplete beta function, by Lentz's method.
 * @param {number} x
 * @param {number} a
 * @param {number} b
 */
function betaFraction(x, a, b) {
  const maxSteps = 100000;
  const tiny = 1e-300;
  let [value, upper, lower, term] = [tiny, tiny, 0, 1];
  for (let step = 1; step < maxSteps; step++) {
    lower = 1 + term * lower;
    lower = 1 / (Math.abs(lower) < tiny ? tiny : lower);
    upper = 1 + term / upper;
    upper = Math.abs(upper) < tiny ? tiny : upper;
    value *= upper * lower;
    if (step > 1 && Math.abs(upper * lower - 1) < 1e-10) break;
    const m = Math.floor(step / 2);
    term =
      step % 2
        ? (-(a + m) * (a + b + m) * x) / ((a + 2 * m) * (a + 2 * m + 1))
        : (m * (b - m) * x) / ((a + 2 * m - 1) * (a + 2 * m));
  }
  return value;
}

/**
 * The regularised incomplete beta function.
 * @param {number} x
 * @param {number} a
 * @param {number} b
 */
function betaProbability(x, a, b) {
  if (x <= 0 || b <= 0) return 0;
  if (x >= 1 || a <= 0) return 1;
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  const front = Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta);
  return x < (a + 1) / (a + b + 2)
    ? (front * betaFraction(x, a, b)) / a
    : 1 - (front * betaFraction(1 - x, b, a)) / b;
}

/**
 * The exact test that `hits` of `hits + misses` trials fit a chance of `chance` each. The counts
 * need not be whole.
 * @param {number} hits
 * @param {number} misses
 * @param {number} chance
 */
export function binomialP(hits, misses, chance) {
  const tail =
    hits > chance * (hits + misses)
      ? betaProbability(chance, hits, misses + 1)
      : betaProbability(1 - chance, misses, hits + 1);
  return Math.min(1, 2 * tail);
}

/**
 * @param {number} t
 * @param {number} freedom the degrees of freedom
 */
export function studentP(t, freedom) {
  return betaProbability(freedom / (freedom + t * t), freedom / 2, 0.5);
}
