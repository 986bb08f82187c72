// Two selections of a timeline as the two runs of a comparison, so that they can be tested as
// `fgraph diff` tests two recordings.

import { eventsOf } from './evidence.js';
import { bisect, sequence } from './numbers.js';
import { DEFAULT_ALPHA, isWait } from './profile.js';
import { MAX_BLOCKS, newEntries } from './runs.js';
import { sumAll, sumAt } from './sums.js';
import { samplesOf, sumByNode } from './timeline.js';

/** @import { Block } from './grid.js' */
/** @import { HeatMap } from './heat-map.js' */
/** @import { Profile } from './profile.js' */
/** @import { Model, Run } from './runs.js' */
/** @import { TimeStrip } from './time-strip.js' */
/** @import { Timeline } from './timeline.js' */

/** @typedef {{from: number, to: number}} Period in nanoseconds */

/** The drift that src/diff/drift.c assumes between two runs. */
const SELECTION_DRIFT = 0.05 ** 2 / 2;

export class SelectionPair {
  /**
   * @param {Profile} profile
   * @param {Timeline} timeline before any times are selected
   * @param {HeatMap | TimeStrip} map
   * @param {Block[]} selections before and after
   */
  constructor(profile, timeline, map, selections) {
    const sides = selections.map((cells) => map.select(timeline, cells));
    const [before, after] = sides.map((side) => sumByNode(side, profile.shape.size));
    const recorded = recordedPeriod(profile, timeline);
    this.own = after.against(before);
    this.durations = selections.map((cells) => durationOf(map.period(cells), recorded));
    const calls = selections.map((cells) => ('callsIn' in map ? map.callsIn(cells) : 0));
    /** The number of calls on each side, if the sides are compared per call. */
    this.calls = calls.includes(0) ? null : calls;
    const lengths = this.calls ?? this.durations;
    /** Scaling to equal totals instead would hide that one side is idle. */
    this.scale = lengths[1] / lengths[0];
    this.model = modelOfSelections(profile, sides, lengths);
  }
}

/**
 * The time from the start of the first sample or wait to the end of the last.
 * @param {Profile} profile
 * @param {Timeline} timeline the whole of it
 * @returns {Period}
 */
function recordedPeriod(profile, timeline) {
  const { time, node, sums } = timeline;
  let to = Math.max(profile.duration, time[time.length - 1] + (profile.bucket || 1));
  for (let entry = 0; profile.hasWaits && !profile.bucket && entry < time.length; entry++) {
    if (!isWait(profile, node[entry])) continue;
    to = Math.max(
      to,
      time[entry] + (sums.weight.values[entry] * profile.quantum) / samplesOf(timeline, entry),
    );
  }
  return { from: time[0], to };
}

/**
 * How long a selection lasts. A map's first and last columns reach beyond the recording, and that
 * part would pass for idle time, so it counts only if nothing else is selected.
 * @param {Period} selected
 * @param {Period} recorded
 */
function durationOf({ from, to }, recorded) {
  const inside = Math.min(to, recorded.to) - Math.max(from, recorded.from);
  return inside > 0 ? inside : to - from;
}

/**
 * Returns null if the timeline has no sample counts.
 * @param {Profile} profile
 * @param {Timeline[]} sides before and after
 * @param {number[]} lengths the duration of each, or its number of calls
 * @returns {Model | null}
 */
function modelOfSelections(profile, sides, lengths) {
  if (!sides[0].sums.samples) return null;
  const hasSizes =
    profile.unit === 'bytes' ||
    (profile.unit === 'nanoseconds' && (profile.hasWaits || profile.calls !== null));
  const runs = sides.map((side, r) => runOfSelection(profile, side, r === 0));
  const typical = runs.map((run) => (hasSizes ? 1 : typicalPeriod(run)));
  // An idle side has no samples to show its period.
  const periods = typical.map((period) => period || Math.max(...typical, 1));
  const noise = {
    runs: runs.map(({ blocks, isBaseline }, r) => ({
      period: periods[r],
      length: lengths[r] / periods[r],
      blocks,
      isBaseline,
    })),
    isPaired: false,
    hasSizes,
    alpha: DEFAULT_ALPHA,
    whole: runs.reduce((sum, run, r) => sum + evidenceWeight(run, periods[r], hasSizes), 0),
    drift: SELECTION_DRIFT,
    burst: 1,
    lengthVariance: 0,
    lengthFreedom: Infinity,
  };
  // Between two recordings preemption shows only the machine's load. Within one it can be the stall.
  return { runs, noise, omitsPreemption: false };
}

/**
 * Cuts a selection into blocks that have equally many samples, as src/profile/run.c does.
 * @param {Profile} profile
 * @param {Timeline} timeline
 * @param {boolean} isBaseline
 * @returns {Run}
 */
function runOfSelection(profile, { entries, node, sums }, isBaseline) {
  const weights = sums.weight.values;
  const samples = sums.samples?.values ?? weights;
  const total = Math.max(sumAt(samples, entries), 1);
  const blocks = Math.min(total, MAX_BLOCKS);
  const run = newEntries(entries.length);
  /** For each node, its latest row of the run. */
  const latest = new Int32Array(profile.shape.size).fill(-1);
  let size = 0;
  let earlier = 0;
  for (const entry of entries) {
    const block = Math.min(Math.floor((earlier * blocks) / total), blocks - 1);
    let row = latest[node[entry]];
    if (row < 0 || run.block[row] !== block) row = latest[node[entry]] = size++;
    run.node[row] = node[entry];
    run.block[row] = block;
    run.weight[row] += weights[entry];
    run.samples[row] += observedAmong(profile, node[entry], samples[entry]);
    earlier += samples[entry];
  }
  return {
    isBaseline,
    hasSamples: true,
    blocks,
    node: run.node.slice(0, size),
    block: run.block.slice(0, size),
    weight: run.weight.slice(0, size),
    samples: run.samples.slice(0, size),
  };
}

/**
 * An event that was kept to stand for several is one observation. A bucket's sum has the share of
 * its stack, as in src/profile/counts.c.
 * @param {Profile} profile
 * @param {number} node
 * @param {number} samples of one entry
 */
function observedAmong({ bucket, unobserved, own }, node, samples) {
  if (!bucket) return 1;
  if (!unobserved || !own.samples) return samples;
  return Math.max(1, samples - Math.floor((samples * unobserved[node]) / own.samples.values[node]));
}

/**
 * The median period by weight, as in src/diff/period.c, or 0 if the run is empty.
 * @param {Run} run
 */
function typicalPeriod({ weight, samples }) {
  const periods = weight.map((value, entry) => value / Math.max(samples[entry], 1));
  const order = sequence(periods.length).sort((a, b) => periods[a] - periods[b]);
  let below = 0;
  const sums = Float64Array.from(order, (entry) => (below += weight[entry]));
  return periods[order[bisect(sums.length, (i) => sums[i] >= below / 2)]] ?? 0;
}

/**
 * @param {Run} run
 * @param {number} period
 * @param {boolean} hasSizes
 */
function evidenceWeight(run, period, hasSizes) {
  const { weight } = run;
  return sumAll(hasSizes ? weight : weight.map((_, i) => eventsOf(run, i, period, false)));
}
