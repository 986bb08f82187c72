// The waits on a timeline.

import { isWait } from './profile.js';
import { countWaitsOnce } from './run-queue.js';
import { samplesOf } from './timeline.js';

/** @import { Profile } from './profile.js' */
/** @import { Sums } from './sums.js' */
/** @import { Timeline } from './timeline.js' */

/**
 * For each entry, the nanoseconds that it lasts: 0 for a sample. Null if none has a length.
 * A sum of waits has no one length, so it counts at its start as a sample does. So does a wait
 * within a call, which has the call's time.
 * @param {Profile} profile
 * @param {Timeline} timeline
 */
export function waitLengths(profile, timeline) {
  if (!hasWaitLengths(profile)) return null;
  return timeline.time.map((_, entry) => waitLength(profile, timeline, entry));
}

/**
 * The same for one entry.
 * @param {Profile} profile
 * @param {Timeline} timeline
 * @param {number} entry
 */
export function waitLength(profile, timeline, entry) {
  if (!hasWaitLengths(profile) || !isWait(profile, timeline.node[entry])) return 0;
  return (timeline.sums.weight.values[entry] * profile.quantum) / samplesOf(timeline, entry);
}

/** @param {Profile} profile */
export function hasWaitLengths({ hasWaits, bucket, calls }) {
  return hasWaits && !bucket && !calls;
}

/**
 * The same sums, in which each wait counts once. In a wall-clock profile they also tell the waits
 * from the samples.
 * @param {Profile} profile
 * @param {Sums} sums
 * @param {Int32Array} [nodes] that of each row, if the rows are not the nodes
 */
export function countWaits(profile, sums, nodes) {
  const counted = countWaitsOnce(profile, sums, nodes);
  if (!profile.hasWaits || profile.waits) return counted;
  return counted.withWaits((values) =>
    values.map((value, row) => (isWait(profile, nodes?.[row] ?? row) ? value : 0)),
  );
}

/**
 * The colour of waiting in a wall-clock graph: that of being blocked, if any thread was.
 * @param {Profile} profile
 */
export function waitColor({ frames }) {
  const waiting = frames.filter(({ isWaiting }) => isWaiting);
  return (waiting.find(({ name }) => name === '[blocked]') ?? waiting[0]).color;
}
