// What a thread was doing over time.

import { isWait } from './profile.js';
import { hasWaitLengths } from './waits.js';

/** @import { Profile } from './profile.js' */
/** @import { Thread } from './threads.js' */
/** @import { Timeline } from './timeline.js' */

/** @typedef {{from: number, to: number}} Period in nanoseconds */

export const THREAD_STATES = ['running', 'runnable', 'preempted', 'blocked'];
const RUNNING = THREAD_STATES.indexOf('running');
const BLOCKED = THREAD_STATES.indexOf('blocked');

export class Activity {
  #profile;
  #timeline;
  #stateOfFrame;
  #hasExactWaits;

  /**
   * @param {Profile} profile
   * @param {Timeline} timeline the whole of it
   */
  constructor(profile, timeline) {
    this.#profile = profile;
    this.#timeline = timeline;
    this.#hasExactWaits = hasWaitLengths(profile);
    this.#stateOfFrame = profile.frames.map(({ kind, name }) => {
      const state = kind === 'state' ? THREAD_STATES.indexOf(name.slice(1, -1)) : -1;
      return state < 0 ? BLOCKED : state;
    });
    const present = new Set();
    for (const entry of timeline.entries) present.add(this.#stateOf(entry));
    /** The indices in `THREAD_STATES` of those that occur. */
    this.states = [...THREAD_STATES.keys()].filter((state) => present.has(state));
  }

  /**
   * For each state: its weight within a period, and the share that it fills of each of the period's
   * equal slices. A slice's shares add up to 1 at most.
   * @param {Thread} thread
   * @param {Period} period
   * @param {number} slices
   */
  trace({ entries }, { from, to }, slices) {
    const { unit, quantum } = this.#profile;
    const weights = this.#timeline.sums.weight.values;
    const sliceTime = (to - from) / slices;
    const traces = THREAD_STATES.map(() => ({ weight: 0, shares: new Float64Array(slices) }));
    for (const entry of entries) {
      const state = this.#stateOf(entry);
      const { start, length } = this.#spanOf(entry, state);
      if (start >= to || start + length <= from) continue;
      const trace = traces[state];
      const [left, right] = [Math.max(start, from) - from, Math.min(start + length, to) - from];
      const time = this.#timeline.time[entry];
      // As in a selection, a wait is cut to the period, and anything else counts at its time.
      const isCut = this.#hasExactWaits && state !== RUNNING;
      const inside = isCut ? (right - left) / length : Number(from <= time && time < to);
      trace.weight += weights[entry] * inside;

      // A weight that is not a time only says that the thread ran.
      const density = unit === 'nanoseconds' ? (weights[entry] * quantum) / length : Infinity;
      const end = Math.min(slices, right / sliceTime);
      for (let slice = Math.floor(left / sliceTime); slice < end; slice++) {
        const overlap = Math.min(end, slice + 1) - Math.max(left / sliceTime, slice);
        trace.shares[slice] += density === Infinity ? 1 : density * overlap;
      }
    }
    this.#fit(traces.map(({ shares }) => shares));
    return traces;
  }

  /** @param {number} entry */
  #stateOf(entry) {
    const node = this.#timeline.node[entry];
    const profile = this.#profile;
    return isWait(profile, node) ? this.#stateOfFrame[profile.shape.frame[node]] : RUNNING;
  }

  /**
   * A sample stands for the time before it. A wait, a call and a bucket have the time of their start.
   * @param {number} entry
   * @param {number} state
   */
  #spanOf(entry, state) {
    const { unit, quantum, bucket, calls } = this.#profile;
    const time = this.#timeline.time[entry];
    if (bucket || unit !== 'nanoseconds') return { start: time, length: bucket || 1 };
    const length = this.#timeline.sums.weight.values[entry] * quantum || 1;
    return { start: state === RUNNING && !calls ? time + 1 - length : time, length };
  }

  /**
   * Samples are inexact in time, so they give way to waits whose times are known.
   * @param {Float64Array[]} shares for each state
   */
  #fit(shares) {
    const running = shares[RUNNING];
    for (let slice = 0; slice < running.length; slice++) {
      const waiting = shares.reduce((sum, each) => sum + each[slice], 0) - running[slice];
      if (this.#hasExactWaits) running[slice] = Math.min(running[slice], Math.max(0, 1 - waiting));
      const all = Math.max(1, waiting + running[slice]);
      for (const each of shares) each[slice] /= all;
    }
  }
}
