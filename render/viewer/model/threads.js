// The threads of a timeline.

import { compareText } from './collections.js';
import { isWait } from './profile.js';

/** @import { Profile } from './profile.js' */
/** @import { Timeline } from './timeline.js' */

/**
 * One thread or, where ids are unknown, all the threads of one name.
 * @typedef {object} Thread
 * @property {string} key names it in a link: its id, or else its name
 * @property {string} name the last that it had, or empty
 * @property {number} id 0 if unknown
 * @property {number} running the weight of its entries that are not waits
 * @property {number[]} entries in order of time
 */

export class Threads {
  /**
   * @param {Profile} profile
   * @param {Timeline} timeline the whole of it
   */
  constructor(profile, timeline) {
    /** The busiest first: those that ran most, and then those that waited most often. */
    this.all = findThreads(profile, timeline).sort(
      (a, b) =>
        b.running - a.running ||
        b.entries.length - a.entries.length ||
        a.id - b.id ||
        compareText(a.name, b.name),
    );
    /** For each entry, its thread's index in `all`. */
    this.indexOf = new Int32Array(timeline.time.length);
    this.all.forEach(({ entries }, index) => {
      for (const entry of entries) this.indexOf[entry] = index;
    });
  }

  /**
   * The part of a timeline that belongs to some threads.
   * @param {Timeline} timeline
   * @param {Thread[]} threads
   * @returns {Timeline}
   */
  select(timeline, threads) {
    const wanted = new Set(threads);
    const isWanted = this.all.map((thread) => wanted.has(thread));
    const entries = timeline.entries.filter((entry) => isWanted[this.indexOf[entry]]);
    return { ...timeline, entries };
  }

  /**
   * The same entries thread by thread, and in their own order within each.
   * @param {Int32Array} entries
   */
  group(entries) {
    const { all, indexOf } = this;
    const next = new Int32Array(all.length + 1);
    for (const entry of entries) next[indexOf[entry] + 1]++;
    for (let index = 0; index < all.length; index++) next[index + 1] += next[index];
    const grouped = new Int32Array(entries.length);
    for (const entry of entries) grouped[next[indexOf[entry]]++] = entry;
    return grouped;
  }

  /**
   * Negative if the first entry comes before the second once they are grouped.
   * @param {number} a
   * @param {number} b
   */
  compare(a, b) {
    return this.indexOf[a] - this.indexOf[b] || a - b;
  }
}

/** @param {Thread} thread */
export function threadLabel({ name, id }) {
  return [name, id].filter(Boolean).join(' ');
}

/**
 * Entries without times keep the order of the input, so they count as one thread.
 * @param {Profile} profile
 * @param {Timeline} timeline
 */
function findThreads(profile, { time, node, sums, threadIds }) {
  const { frames, shape } = profile;
  /** For each node, the thread's frame that its stack begins with, or 0. */
  const threadFrame = new Int32Array(shape.size);
  const isTimed = Boolean(time.at(-1));
  for (let first = 1; isTimed && first < shape.size; first = shape.end[first]) {
    const frame = shape.frame[first];
    if (frames[frame].kind === 'thread') threadFrame.fill(frame, first, shape.end[first]);
  }

  const ids = isTimed ? threadIds?.values : undefined;
  const weights = sums.weight.values;
  /** @type {Map<number | string, Thread>} */
  const threads = new Map();
  for (let entry = 0; entry < time.length; entry++) {
    const frame = threadFrame[node[entry]];
    const name = frame ? frames[frame].name : '';
    const id = ids?.[entry] ?? 0;
    let thread = threads.get(id || name);
    if (!thread) {
      thread = { key: String(id || name), name, id, running: 0, entries: [] };
      threads.set(id || name, thread);
    }
    thread.name = name;
    thread.entries.push(entry);
    if (!isWait(profile, node[entry])) thread.running += weights[entry];
  }
  return [...threads.values()];
}
