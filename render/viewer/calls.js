// Timed calls and their percentiles.

import { bisect } from './numbers.js';

/** @import { Section } from './section.js' */

/**
 * In order of time. The entries of the timeline that belong to a call have its time.
 * @typedef {object} Calls
 * @property {Float64Array} time nanoseconds since the start
 * @property {Float64Array} duration nanoseconds
 * @property {Float64Array} count how many calls each stands for
 */

/** @typedef {ReturnType<typeof readLatency>} Latency */

export const PERCENTILES = ['p50', 'p90', 'p99', 'max'];

/**
 * @param {Section} section
 * @returns {Calls}
 */
export function readCalls(section) {
  const time = section.times();
  return { time, duration: section.numbers(time.length), count: section.numbers(time.length) };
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
