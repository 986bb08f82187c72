// Weight over time, for a flame graph that has a timeline and no heat map.

import { Grid } from './grid.js';
import { Column, Sums } from './sums.js';
import { clamp, roundUp } from './numbers.js';
import { isWait } from './profile.js';
import { entriesDuring } from './timeline.js';
import { formatPeriod } from './units.js';

/** @import { Block } from './grid.js' */
/** @import { Profile } from './profile.js' */
/** @import { Timeline } from './timeline.js' */
/** @import { Units } from './units.js' */

const MIN_BARS = 50;
const MAX_BARS = 400;
/** With fewer in each bar, the strip would show mostly noise. */
const ENTRIES_PER_BAR = 8;

export class TimeStrip {
  label = 'Time strip';
  #units;
  /** For each entry, the nanoseconds that it lasts: 0 for a sample. Null if all are samples. */
  #lengths;

  /**
   * @param {Profile} profile
   * @param {Timeline} timeline
   * @param {Units} units
   */
  constructor(profile, timeline, units) {
    this.#units = units;
    this.#lengths = waitLengths(profile, timeline);
    /** Whether `--time` chooses the same stacks as a selection does. */
    this.isLikeTimeOption = !profile.hasWaits || this.#lengths !== null;

    const { time } = timeline;
    let end = Math.max(profile.duration, time[time.length - 1] + 1);
    this.#lengths?.forEach((length, entry) => (end = Math.max(end, time[entry] + length)));
    const bars = clamp(time.length / ENTRIES_PER_BAR, MIN_BARS, MAX_BARS);
    const bucket = profile.bucket || 1;
    const columnTime = bucket * roundUp(Math.max(1, (end - time[0]) / bars / bucket));
    const start = time[0] - (time[0] % columnTime);
    this.grid = new Grid(Math.ceil((end - start) / columnTime), 1, { start, columnTime }, false);
    this.counts = this.countByCell(timeline, () => true);
  }

  /** @param {Block} block */
  period(block) {
    return this.grid.period(block);
  }

  /**
   * Waits are cut down to the block, as `--time` cuts them.
   * @param {Timeline} timeline
   * @param {Block} block
   * @returns {Timeline}
   */
  select(timeline, block) {
    const period = this.period(block);
    if (!this.#lengths) return { ...timeline, entries: entriesDuring(timeline, period) };

    const { weight, samples } = timeline.sums;
    const inside = weight.values.map((value, entry) =>
      Math.round(value * this.#shareDuring(timeline, entry, period)),
    );
    const entries = timeline.entries.filter((entry) => inside[entry] > 0);
    return { ...timeline, sums: new Sums(new Column({ low: inside }), samples), entries };
  }

  /**
   * For each bar, the weight of the wanted stacks. A wait is spread over the bars that it spans.
   * @param {Timeline} timeline
   * @param {(node: number) => boolean} isWanted
   */
  countByCell(timeline, isWanted) {
    const { grid } = this;
    const { time, node, sums } = timeline;
    const bars = new Float64Array(grid.columns);
    for (let entry = 0; entry < time.length; entry++) {
      if (!isWanted(node[entry])) continue;
      const end = time[entry] + (this.#lengths?.[entry] ?? 0);
      const last = Math.min(grid.columns - 1, grid.columnAt(end));
      for (let bar = Math.floor(grid.columnAt(time[entry])); bar <= last; bar++) {
        const period = { from: grid.timeOf(bar), to: grid.timeOf(bar + 1) };
        bars[bar] += sums.weight.values[entry] * this.#shareDuring(timeline, entry, period);
      }
    }
    return bars;
  }

  /** @param {Block} block */
  describe(block) {
    return [formatPeriod(this.period(block))];
  }

  /** @param {number} weight */
  formatCount(weight) {
    return this.#units.estimate(weight);
  }

  /**
   * @param {Timeline} timeline
   * @param {number} entry
   * @param {{from: number, to: number}} period
   */
  #shareDuring({ time }, entry, { from, to }) {
    const start = time[entry];
    const length = this.#lengths?.[entry];
    if (!length) return Number(from <= start && start < to);
    return Math.max(0, Math.min(start + length, to) - Math.max(start, from)) / length;
  }
}

/**
 * A sum of waits has no one length, so it counts at its start as a sample does.
 * @param {Profile} profile
 * @param {Timeline} timeline
 */
function waitLengths(profile, { sums, node }) {
  if (!profile.hasWaits || profile.bucket) return null;
  return sums.weight.values.map((weight, entry) =>
    isWait(profile, node[entry]) ? weight * profile.quantum : 0,
  );
}
