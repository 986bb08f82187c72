// The waits on a timeline.

import { isWait } from './profile.js';
import { samplesOf } from './timeline.js';

/** @import { Profile } from './profile.js' */
/** @import { Timeline } from './timeline.js' */

/**
 * For each entry, the nanoseconds that it lasts: 0 for a sample. Null if none has a length.
 * A sum of waits has no one length, so it counts at its start as a sample does. So does a wait
 * within a call, which has the call's time.
 * @param {Profile} profile
 * @param {Timeline} timeline
 */
export function waitLengths(profile, timeline) {
  if (!profile.hasWaits || profile.bucket || profile.calls) return null;
  const { sums, node } = timeline;
  return sums.weight.values.map((weight, entry) =>
    isWait(profile, node[entry]) ? (weight * profile.quantum) / samplesOf(timeline, entry) : 0,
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
