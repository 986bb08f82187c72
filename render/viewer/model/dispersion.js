// How much more an item varies within a side than sampling alone would make it. The functions are
// those of src/diff/noise.c.

import { BEFORE, both, hasReplicates, partsOf, sideOf } from './tally.js';

/** @import { Item, Noise } from './tally.js' */

/** @typedef {{dispersion: number, freedom: number}} Dispersion */

/** The largest steps between blocks are taken for the ends of a phase of the program. */
const PHASE_EDGES = 4;
/** Capping those steps leaves about this much of the mean of true noise. */
const KEPT_BY_CAPPING = 0.75;
/** The weight of the typical variance when it is pooled with one item's own. */
const PRIOR_FREEDOM = 6;
const FEW_RUNS_FREEDOM = 4;

/**
 * The squared steps from block to block, over what sampling alone would give. Unlike deviations
 * from the mean, steps stay small in a function that runs in one phase only.
 * @param {Item} item
 * @returns {Dispersion}
 */
function blockDispersion({ noise, tally }) {
  let sum = 0;
  let count = 0;
  for (let r = 0, first = 0; r < 2; first += partsOf(noise, r++)) {
    const steps = [];
    for (let k = 1; k < partsOf(noise, r); k++) {
      const a = tally.events[first + k - 1];
      const b = tally.events[first + k];
      if (a + b > 0) steps.push(((a - b) * (a - b)) / (a + b));
    }
    if (steps.length <= PHASE_EDGES) continue;
    steps.sort((a, b) => a - b);
    for (let k = 0; k < steps.length; k++)
      sum += steps[Math.min(k, steps.length - 1 - PHASE_EDGES)];
    count += steps.length;
  }
  return {
    dispersion: count > 0 ? sum / count / KEPT_BY_CAPPING : 1,
    freedom: Math.max(count / 2, 1),
  };
}

/**
 * @param {Noise} noise
 * @param {number} r
 * @param {number} side
 */
function nextOnSide(noise, r, side) {
  while (r < noise.runs.length && sideOf(noise, r) !== side) r++;
  return r;
}

/**
 * How far a run's events per length are from those of its side.
 * @param {Item} item
 * @param {number} r
 * @param {number} side
 */
function residual(item, r, side) {
  return item.tally.events[r] / item.noise.runs[r].length - item.events[side] / item.length[side];
}

/**
 * @param {Item} item
 * @param {number} r
 * @param {number} side
 */
function samplingVarianceOfResidual(item, r, side) {
  return item.events[side] / item.length[side] / item.noise.runs[r].length;
}

/**
 * Pearson's statistic. In paired runs it is taken of the differences, in which what both met
 * cancels.
 * @param {Item} item
 * @returns {Dispersion}
 */
export function runDispersion(item) {
  const { noise } = item;
  let sum = 0;
  const freedom = noise.isPaired ? noise.runs.length / 2 - 1 : noise.runs.length - 2;
  for (let r = 0, partner = 0; r < noise.runs.length; r++) {
    const side = sideOf(noise, r);
    if (noise.isPaired && side === BEFORE) continue;
    let deviation = residual(item, r, side);
    let variance = samplingVarianceOfResidual(item, r, side);
    if (noise.isPaired) {
      partner = nextOnSide(noise, partner, BEFORE);
      deviation -= residual(item, partner, BEFORE);
      variance += samplingVarianceOfResidual(item, partner++, BEFORE);
    }
    sum += variance > 0 ? (deviation * deviation) / variance : 0;
  }
  return { dispersion: sum / freedom, freedom };
}

/**
 * A few runs give a poor estimate of one item's variance, so it is pooled with the typical
 * variance. The more the item exceeds that, the less weight the typical one gets.
 * @param {Item} item
 * @returns {Dispersion}
 */
function pooledDispersion(item) {
  const { noise } = item;
  const typical = 1 + (noise.drift * both(item.events)) / noise.runs.length;
  const { dispersion, freedom: ownFreedom } = runDispersion(item);
  // It takes more than a few runs to show that an item is steadier than most.
  const doubt = Math.min(1, (FEW_RUNS_FREEDOM / ownFreedom) ** 2);
  const own = Math.max(dispersion, 1 + (typical - 1) * doubt);
  const similarity = Math.min(1, (2 * typical) / own);
  const priorFreedom = PRIOR_FREEDOM * similarity * similarity;
  const freedom = ownFreedom + priorFreedom;
  return { dispersion: (ownFreedom * own + priorFreedom * typical) / freedom, freedom };
}

/**
 * @param {Item} item
 * @returns {Dispersion}
 */
export function dispersionOf(item) {
  const found = hasReplicates(item.noise) ? pooledDispersion(item) : blockDispersion(item);
  return { dispersion: Math.max(1, found.dispersion), freedom: found.freedom };
}
