// Timed calls and their percentiles.

import { compareText } from './collections.js';
import { bisect } from './numbers.js';

/** @import { Frame } from './frames.js' */
/** @import { Section } from './section.js' */

/**
 * In order of time. The entries of the timeline that belong to a call have its time.
 * @typedef {object} Calls
 * @property {Float64Array} time nanoseconds since the start
 * @property {Float64Array} duration nanoseconds
 * @property {Float64Array} count how many calls each stands for
 * @property {Int32Array} frame that of the function
 */

/** @typedef {ReturnType<typeof readLatency>} Latency */

export const PERCENTILES = ['p50', 'p90', 'p99', 'max'];
const PERCENTS = [50, 90, 99, 100];

/**
 * @param {Section} section
 * @param {number} frameCount
 * @returns {Calls}
 */
export function readCalls(section, frameCount) {
  const time = section.times();
  return {
    time,
    duration: section.numbers(time.length),
    count: section.numbers(time.length),
    frame: section.indices(time.length, frameCount),
  };
}

/**
 * The call that began at a time, or -1.
 * @param {Calls} calls
 * @param {number} time
 */
export function callAt(calls, time) {
  const call = bisect(calls.time.length, (i) => calls.time[i] >= time);
  return calls.time[call] === time ? call : -1;
}

/**
 * The name is null for all calls together.
 * @param {Element} element
 */
export function readLatency(element) {
  return {
    name: element.getAttribute('function'),
    count: Number(element.getAttribute('count')),
    percentiles: PERCENTILES.map((name) => Number(element.getAttribute(name))),
  };
}

/**
 * The latency of some calls together, and then of each function, as render/summary/latency.c has it.
 * @param {Calls} calls
 * @param {Frame[]} frames
 * @param {Int32Array} chosen
 * @returns {Latency[]}
 */
export function summarizeCalls(calls, frames, chosen) {
  const sorted = [...chosen].sort((a, b) => calls.duration[a] - calls.duration[b]);
  /** @type {Map<number, number[]>} */
  const byFunction = new Map();
  for (const call of sorted) {
    const id = frames[calls.frame[call]].functionId || calls.frame[call];
    if (!byFunction.has(id)) byFunction.set(id, []);
    byFunction.get(id)?.push(call);
  }
  const rows = [...byFunction]
    .map(([id, own]) => ({ name: frames[id].name, ...summarizeSorted(calls, own) }))
    .sort((a, b) => b.total - a.total || compareText(a.name, b.name));
  return [{ name: null, ...summarizeSorted(calls, sorted) }, ...rows];
}

/**
 * A percentile is the shortest duration that covers its share.
 * @param {Calls} calls
 * @param {number[]} sorted by duration
 */
function summarizeSorted(calls, sorted) {
  let count = 0;
  const seen = sorted.map((call) => (count += calls.count[call]));
  return {
    count,
    total: sorted.reduce((sum, call) => sum + calls.duration[call] * calls.count[call], 0),
    percentiles: PERCENTS.map(
      (percent) =>
        calls.duration[sorted[bisect(seen.length, (i) => 100 * seen[i] >= percent * count)]],
    ),
  };
}
