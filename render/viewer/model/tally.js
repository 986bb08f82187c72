// What the test of significance takes: a model of the noise, and the tally of one function or
// stack. src/diff/noise.h has the same types.

/**
 * @typedef {object} NoiseRun
 * @property {number} period the weight of one sample; 1 where the model has sizes
 * @property {number} length what an unchanged item's count is proportional to
 * @property {number} blocks
 * @property {boolean} isBaseline
 */

/**
 * The noise of one comparison. Each variance is that of a logarithm.
 * @typedef {object} Noise
 * @property {NoiseRun[]} runs
 * @property {boolean} isPaired the nth runs of the two sides met the same conditions
 * @property {boolean} hasSizes an event is a wait or an allocation, and its weight is its size
 * @property {number} alpha
 * @property {number} whole the weight of all runs, as tallies count it
 * @property {number} drift the variance of a typical function from run to run, beyond sampling
 * @property {number} burst so many events may have one chance cause, such as an interrupt
 * @property {number} lengthVariance of the ratio of the two sides' lengths
 * @property {number} lengthFreedom
 */

/**
 * What an item has in each part of the comparison. The parts are the blocks of both runs if there
 * is one run a side, and otherwise the runs. Without sizes, both columns are the effective number
 * of samples.
 * @typedef {{events: Float64Array, weight: Float64Array}} Tally
 */

/**
 * A tally, summed by side.
 * @typedef {object} Item
 * @property {Noise} noise
 * @property {Tally} tally
 * @property {number[]} events
 * @property {number[]} weight
 * @property {number[]} length
 * @property {number} chance that an event falls on the side after, if nothing changed
 */

export const AFTER = 0;
export const BEFORE = 1;

/** @param {Noise} noise */
export function hasReplicates(noise) {
  return noise.runs.length > 2;
}

/**
 * @param {Noise} noise
 * @param {number} r the index of a run
 */
export function sideOf(noise, r) {
  return noise.runs[r].isBaseline ? BEFORE : AFTER;
}

/**
 * @param {Noise} noise
 * @param {number} r
 */
export function partsOf(noise, r) {
  return hasReplicates(noise) ? 1 : noise.runs[r].blocks;
}

/** @param {Noise} noise */
export function partCount(noise) {
  return hasReplicates(noise) ? noise.runs.length : partsOf(noise, 0) + partsOf(noise, 1);
}

/**
 * @param {Noise} noise
 * @param {Tally} tally
 * @returns {Item}
 */
export function sumSides(noise, tally) {
  const item = { noise, tally, events: [0, 0], weight: [0, 0], length: [0, 0], chance: 0 };
  for (let r = 0, part = 0; r < noise.runs.length; r++) {
    const side = sideOf(noise, r);
    item.length[side] += noise.runs[r].length;
    for (let left = partsOf(noise, r); left; left--, part++) {
      item.events[side] += tally.events[part];
      item.weight[side] += tally.weight[part];
    }
  }
  item.chance = item.length[AFTER] / both(item.length);
  return item;
}

/** @param {number[]} bySide */
export function both(bySide) {
  return bySide[AFTER] + bySide[BEFORE];
}
