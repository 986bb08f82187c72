// Weight and live memory over time, for a flame graph that has either and no heat map.

import { Grid } from './grid.js';
import { Column, Sums } from './sums.js';
import { clamp, roundUp } from './numbers.js';
import { isWait } from './profile.js';
import { entriesDuring } from './timeline.js';
import { formatBytes } from './units.js';
import { waitColor, waitLengths } from './waits.js';

/** @import { TimeLabels } from './clock.js' */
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
   * @param {Timeline | null} timeline null if there are only levels
   * @param {Units} units
   */
  constructor(profile, timeline, units) {
    this.#units = units;
    this.#lengths = timeline && waitLengths(profile, timeline);
    this.levels = profile.levels;
    /** Whether the stacks are of blocks that were never freed, each at its allocation. */
    this.isOfUnfreed = profile.event === 'alloc-live';
    /** The bytes that a weight of 1 stands for, or 0 if weights are not bytes. */
    this.bytesPerWeight = profile.unit === 'bytes' ? profile.quantum : 0;
    /** Whether `--time` chooses the same stacks as a selection does. */
    this.isLikeTimeOption = !profile.hasWaits || this.#lengths !== null || profile.calls !== null;

    const time = timeline?.time ?? new Float64Array();
    const spans = [time, this.levels?.time ?? []].filter((times) => times.length > 0);
    const first = Math.min(...spans.map((times) => times[0]));
    let end = Math.max(profile.duration, ...spans.map((times) => times[times.length - 1] + 1));
    this.#lengths?.forEach((length, entry) => (end = Math.max(end, time[entry] + length)));
    const bars = clamp(time.length / ENTRIES_PER_BAR, MIN_BARS, MAX_BARS);
    const bucket = profile.bucket || 1;
    const columnTime = bucket * roundUp(Math.max(1, (end - first) / bars / bucket));
    const start = first - (first % columnTime);
    this.grid = new Grid(Math.ceil((end - start) / columnTime), 1, { start, columnTime }, false);
    this.counts = timeline
      ? this.countByCell(timeline, () => true)
      : new Float64Array(this.grid.columns);
    /** In a wall-clock profile: for each bar, how much of its weight is running and not waiting. */
    this.split =
      timeline && profile.hasWaits && !profile.waits
        ? {
            running: this.countByCell(timeline, (node) => !isWait(profile, node)),
            waitColor: waitColor(profile),
          }
        : null;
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

  /**
   * @param {Block} block
   * @param {TimeLabels} labels
   */
  describe(block, labels) {
    const period = this.period(block);
    const times = labels.period(period);
    const what = this.isOfUnfreed ? `allocated from ${times} and never freed` : times;
    if (!this.levels) return [what];
    const { time, bytes } = this.levels;
    const peak = bytes.reduce(
      (most, level, i) =>
        time[i] < period.to && (time[i + 1] ?? Infinity) > period.from
          ? Math.max(most, level)
          : most,
      0,
    );
    return [what, `up to ${formatBytes(peak)} live`];
  }

  /**
   * @param {Block} block
   * @param {number} time at which a call began
   */
  hasCall(block, time) {
    const { from, to } = this.period(block);
    return from <= time && time < to;
  }

  /** @param {number} weight */
  formatCount(weight) {
    return this.#units.estimate(weight);
  }

  /** @param {Block} block */
  summarize(block) {
    const all = this.grid.sum(block, this.counts);
    if (!this.split) return this.formatCount(all);
    const running = this.grid.sum(block, this.split.running);
    return `${this.formatCount(running)} running, ${this.formatCount(all - running)} waiting`;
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
