// The samples or waits in order of time.

import { Column, Sums } from './sums.js';
import { bisect, sequence } from './numbers.js';

/** @import { Section } from './section.js' */

/**
 * @typedef {object} Timeline
 * @property {Float64Array} time for each entry, nanoseconds since the start
 * @property {Int32Array} node for each entry, where its stack ends
 * @property {Sums} sums for each entry, what it weighs
 * @property {Column | undefined} threadIds for each entry, the id of its thread or 0
 * @property {Int32Array} entries those that count, in order: all of them, or a selection
 */

/**
 * @param {Section} section
 * @param {Section | undefined} sampleSection present if entries are sums, or stand for several
 * @param {Section | undefined} threadSection
 * @param {Sums} own
 * @returns {Timeline}
 */
export function readTimeline(section, sampleSection, threadSection, own) {
  const time = section.times();
  const size = time.length;
  const node = section.indices(size, own.weight.values.length);
  const weights = section.column(size);

  // A line of folded text is one entry, however many samples it stands for.
  const isOneEach = own.samples?.total === BigInt(size);
  const ones = isOneEach ? new Column({ low: new Float64Array(size).fill(1) }) : null;
  const sums = new Sums(weights, sampleSection?.column(size) ?? ones);
  const threadIds = threadSection && new Column(() => ({ low: threadSection.numbers(size) }));
  return { time, node, sums, threadIds, entries: sequence(size) };
}

/**
 * The entries from one time up to, but not at, another.
 * @param {Timeline} timeline
 * @param {{from: number, to: number}} period
 */
export function entriesDuring({ time, entries }, { from, to }) {
  /** @param {number} bound */
  const firstAt = (bound) => bisect(entries.length, (i) => time[entries[i]] >= bound);
  return entries.subarray(firstAt(from), firstAt(to));
}

/**
 * For each node, what the entries that end there weigh.
 * @param {Timeline} timeline
 * @param {number} nodeCount
 */
export function sumByNode({ sums, entries, node }, nodeCount) {
  return sums.collect(entries, node, nodeCount);
}

/**
 * @param {Timeline} timeline
 * @param {number} entry
 */
export function samplesOf({ sums }, entry) {
  return sums.samples?.values[entry] ?? 1;
}
