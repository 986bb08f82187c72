// The test of significance. With tally.js and dispersion.js it is src/diff/noise.c, function by
// function, and tests/data/noise-vectors.txt holds both to the same results.

import { dispersionOf, runDispersion } from './dispersion.js';
import { binomialP, studentP } from './statistics.js';
import { AFTER, BEFORE, both, hasReplicates, partsOf, sideOf, sumSides } from './tally.js';

/** @import { Dispersion } from './dispersion.js' */
/** @import { Item, Noise, Tally } from './tally.js' */

/**
 * How far an item moved from before to after, and how uncertain that is.
 * @typedef {object} Shift
 * @property {number} logRatio
 * @property {number} variance
 * @property {number} imprecision the variance squared, over its degrees of freedom
 */

/** Fewer samples could not pass the test. */
const MIN_SAMPLES = 8;
const DRIFT_FREEDOM = 8;
/** The self and the total weights of functions and of stacks. */
const ITEM_KINDS = 4;
/** By how much of its size one wait or allocation is assumed to vary, at least. */
const MIN_SIZE_DEVIATION = 0.2;

/**
 * The degrees of freedom of a sum of variances follow Welch and Satterthwaite.
 * @param {Shift} shift
 * @param {number} variance
 * @param {number} freedom
 */
function addVariance(shift, variance, freedom) {
  shift.variance += variance;
  shift.imprecision += variance > 0 ? (variance * variance) / freedom : 0;
}

/** @param {Shift} shift */
function pOf({ logRatio, variance, imprecision }) {
  const maxFreedom = 1000;
  const freedom = Math.min((variance * variance) / imprecision, maxFreedom);
  return studentP(logRatio / Math.sqrt(variance), freedom);
}

/**
 * @param {Item} item
 * @param {Dispersion} spread
 */
function shiftOfEvents({ events, chance }, { dispersion, freedom }) {
  const odds = chance / (1 - chance);
  const sampling = 1 / (both(events) * chance * (1 - chance));
  // One more event, shared as chance would have it, keeps the ratio finite.
  const logRatio = Math.log((events[AFTER] + chance) / (events[BEFORE] + 1 - chance) / odds);
  const shift = { logRatio, variance: 0, imprecision: 0 };
  addVariance(shift, dispersion * sampling, dispersion > 1 ? freedom : Infinity);
  return shift;
}

/**
 * Adds the variance of the mean size on one side, from the spread between its parts.
 * @param {Shift} shift
 * @param {Item} item
 * @param {number} side
 */
function addSizeVariance(shift, { noise, tally, events, weight }, side) {
  const mean = weight[side] / events[side];
  let squares = 0;
  let parts = 0;
  for (let r = 0, part = 0; r < noise.runs.length; r++) {
    for (let left = partsOf(noise, r); left; left--, part++) {
      if (sideOf(noise, r) !== side || tally.events[part] <= 0) continue;
      squares += ((tally.weight[part] - mean * tally.events[part]) / weight[side]) ** 2;
      parts++;
    }
  }
  addVariance(shift, (MIN_SIZE_DEVIATION * MIN_SIZE_DEVIATION) / events[side], Infinity);
  if (parts > 1) addVariance(shift, (squares * parts) / (parts - 1), parts - 1);
}

/** @param {Item} item */
function hasSizesOnBothSides({ noise, weight }) {
  return noise.hasSizes && weight[AFTER] > 0 && weight[BEFORE] > 0;
}

/**
 * Weight is number times size. Chance in the number explains no more than the number moved, so ten
 * waits that each became longer are judged by their lengths alone.
 * @param {Item} item
 * @param {Shift} ofEvents
 */
function shiftOfWeight(item, ofEvents) {
  const odds = item.chance / (1 - item.chance);
  const number = Math.log(item.events[AFTER] / item.events[BEFORE] / odds);
  const explained = Math.min(1, (number * number) / ofEvents.variance);
  const shift = {
    logRatio: Math.log(item.weight[AFTER] / item.weight[BEFORE] / odds),
    variance: explained * ofEvents.variance,
    imprecision: explained * explained * ofEvents.imprecision,
  };
  addSizeVariance(shift, item, AFTER);
  addSizeVariance(shift, item, BEFORE);
  return shift;
}

/**
 * Replicates show the drift in each item's own dispersion.
 * @param {Shift} shift
 * @param {Noise} noise
 */
function addModelVariance(shift, noise) {
  addVariance(shift, noise.lengthVariance, noise.lengthFreedom);
  if (!hasReplicates(noise)) addVariance(shift, 2 * noise.drift, DRIFT_FREEDOM);
}

/**
 * Alpha is shared out by weight among the items of a kind, so that it bounds the chance of any
 * false alarm.
 * @param {Noise} noise
 * @param {number} share
 */
function thresholdOf(noise, share) {
  return (noise.alpha / ITEM_KINDS) * Math.min(share, 1);
}

/**
 * A wait or an allocation that only one side has cannot be judged by its size. It counts as an
 * event for each percent of the whole that it weighs, unless other runs of its side lack it.
 * @param {Item} item
 * @param {Dispersion} spread
 */
function countLargeEvents(item, spread) {
  const factor = Math.max(1, (200 * both(item.weight)) / item.noise.whole / both(item.events));
  item.events[AFTER] *= factor;
  item.events[BEFORE] *= factor;
  if (hasReplicates(item.noise)) {
    const counted = sumSides(item.noise, item.tally);
    spread.dispersion = Math.max(spread.dispersion, factor * runDispersion(counted).dispersion);
  }
}

/**
 * The verdict is 1 for a significant rise, -1 for a fall, and otherwise 0.
 * @param {Noise} noise
 * @param {Tally} tally
 * @param {boolean} wantsP without it, the p-value of what is noise anyway may be too low
 */
export function noiseTest(noise, tally, wantsP = false) {
  const item = sumSides(noise, tally);
  const { events, weight, chance } = item;
  if (both(weight) <= 0 || (!noise.hasSizes && both(events) < MIN_SAMPLES)) {
    return { verdict: 0, p: 1 };
  }
  const bySize = hasSizesOnBothSides(item);
  const spread = dispersionOf(item);
  if (noise.hasSizes && !bySize) countLargeEvents(item, spread);
  let shift = shiftOfEvents(item, spread);
  if (bySize) shift = shiftOfWeight(item, shift);
  addModelVariance(shift, noise);
  let p = pOf(shift);
  const threshold = thresholdOf(noise, both(weight) / noise.whole);
  // The t-test is too bold about small counts, of which the binomial test is exact.
  if (!bySize && (p <= threshold || wantsP)) {
    const cluster = Math.max(spread.dispersion, noise.burst);
    p = Math.max(p, binomialP(events[AFTER] / cluster, events[BEFORE] / cluster, chance));
  }
  return { verdict: p <= threshold ? Math.sign(shift.logRatio) : 0, p };
}
