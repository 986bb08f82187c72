// A heat map's cells, and which entries of the timeline fall in each.

import { callAt } from './calls.js';
import { Grid } from './grid.js';
import { bisect } from './numbers.js';
import { isWait } from './profile.js';
import { entriesDuring, samplesOf } from './timeline.js';
import { formatCount, formatInstant, groupDigits } from './units.js';
import { waitLengths } from './waits.js';

/** @import { TimeLabels } from './clock.js' */
/** @import { Block } from './grid.js' */
/** @import { Profile } from './profile.js' */
/** @import { HeatmapSettings } from './settings.js' */
/** @import { Timeline } from './timeline.js' */

const NO_CELL = -1;

export class HeatMap {
  label = 'Heat map';
  #profile;
  #valueUnit;
  /** @type {Float64Array | null} of the waits, once they are needed */
  #lengths = null;

  /**
   * @param {Profile} profile
   * @param {HeatmapSettings} settings
   * @param {{counts: Float64Array, shades: Uint8Array}} heat
   * @param {string} noun what a cell counts, in the singular
   */
  constructor(profile, { isLatency, columns, start, columnTime, edges, valueUnit }, heat, noun) {
    this.#profile = profile;
    this.#valueUnit = valueUnit;
    /** The timed calls, if those are what the cells count. */
    this.calls = isLatency ? profile.calls : null;
    this.noun = this.calls ? 'call' : noun;
    this.grid = new Grid(columns, edges.length - 1, { start, columnTime }, !isLatency);
    /** Whether `--time` chooses the same stacks as a selection does. */
    this.isLikeTimeOption = !isLatency && (!profile.hasWaits || profile.calls !== null);
    this.edges = edges;
    this.counts = heat.counts;
    this.shades = heat.shades;
    const { runQueue, timeline } = profile;
    const showsWaits = isLatency ? !this.calls : profile.waits;
    /** For each cell, how much of its count is run-queue delays. Null if the map has none. */
    this.runQueue =
      showsWaits && runQueue && timeline
        ? {
            color: runQueue.color,
            counts: this.countByCell(timeline, (node) => runQueue.isQueued[node] === 1),
          }
        : null;
    const valueLabel = valueUnit === null ? 'Latency' : 'Value';
    this.rowLabel = isLatency ? valueLabel : `Offset in each ${formatInstant(columnTime)}`;
  }

  /** @param {Block} block */
  period(block) {
    const { from, to } = this.grid.period(block);
    if (!this.grid.wraps) return { from, to };
    const [low, high] = this.#rowBounds(block);
    return { from: from + low, to: to - this.grid.columnTime + high };
  }

  /**
   * A wait or a call belongs, whole, to the cell in which it began.
   * @param {Timeline} timeline
   * @param {Block} block
   * @returns {Timeline}
   */
  select(timeline, block) {
    const entries = entriesDuring(timeline, this.period(block));
    if (this.grid.wraps) return { ...timeline, entries };
    /** @param {number} entry */
    const isInBlock = (entry) => this.grid.covers(block, this.#cellOf(timeline, entry));
    return { ...timeline, entries: entries.filter(isInBlock) };
  }

  /**
   * For each cell, how much of its count is of the wanted stacks.
   * @param {Timeline} timeline
   * @param {(node: number) => boolean} isWanted
   */
  countByCell(timeline, isWanted) {
    const counts = new Float64Array(this.counts.length);
    const { calls } = this;
    let counted = -1;
    for (const entry of timeline.entries) {
      const cell = isWanted(timeline.node[entry]) ? this.#cellOf(timeline, entry) : NO_CELL;
      if (cell === NO_CELL) continue;
      // A call counts once, however many of its entries are wanted.
      const time = timeline.time[entry];
      if (!calls) counts[cell] += samplesOf(timeline, entry);
      else if (time !== counted) counts[cell] += calls.count[callAt(calls, time)];
      counted = time;
    }
    return counts;
  }

  /**
   * The number of calls in a block, or 0 if the map is not of calls.
   * @param {Block} block
   */
  callsIn(block) {
    return this.calls ? this.grid.sum(block, this.counts) : 0;
  }

  /**
   * A wait is drawn only where it began, and leaves the rest of its time blank. If nothing began
   * during a block, this is the latest wait that was under way then.
   * @param {Block} block
   */
  spanningWait(block) {
    const { timeline } = this.#profile;
    const period = this.period(block);
    if (!timeline || entriesDuring(timeline, period).length > 0) return null;
    const lengths = (this.#lengths ??= waitLengths(this.#profile, timeline));
    if (!lengths) return null;
    for (let entry = entriesDuring(timeline, { from: 0, to: period.from }).length; entry--;) {
      const from = timeline.time[entry];
      const to = from + lengths[entry];
      const index = to > period.from ? this.#cellOf(timeline, entry) : NO_CELL;
      if (index !== NO_CELL)
        return { from, to, node: timeline.node[entry], cell: this.grid.cellOf(index) };
    }
    return null;
  }

  /**
   * @param {Block} block
   * @param {number} time at which a call began
   * @param {number} duration
   */
  hasCall(block, time, duration) {
    const { grid } = this;
    const cell = this.#cellAt(time, grid.wraps ? time % grid.columnTime : duration);
    return cell !== NO_CELL && grid.covers(block, cell);
  }

  /**
   * The block's stretch of time and, in a latency map, of lengths.
   * @param {Block} block
   * @param {TimeLabels} labels
   */
  describe(block, labels) {
    const times = labels.period(this.period(block));
    if (this.grid.wraps) return [times];
    const [low, high] = this.#rowBounds(block).map((edge) => this.formatEdge(edge));
    return [times, `${this.#valueUnit === null ? 'lasting' : 'values'} ${low} to ${high}`];
  }

  /**
   * Without a noun if the map counts two things.
   * @param {number} count
   */
  formatCount(count) {
    return this.runQueue ? groupDigits(count) : formatCount(count, this.noun);
  }

  /** @param {Block} block */
  summarize(block) {
    const count = this.grid.sum(block, this.counts);
    const queued = this.runQueue ? this.grid.sum(block, this.runQueue.counts) : 0;
    const rest = formatCount(count - queued, this.noun);
    const delays = formatCount(queued, 'run-queue delay');
    return queued === 0 ? rest : queued === count ? delays : `${rest} and ${delays}`;
  }

  /** @param {number} edge */
  formatEdge(edge) {
    if (this.#valueUnit === null) return formatInstant(edge);
    return `${groupDigits(Number(edge.toPrecision(7)))} ${this.#valueUnit}`.trim();
  }

  /** @param {Block} block */
  #rowBounds({ first, last }) {
    return [this.edges[first.row], this.edges[last.row + 1]];
  }

  /**
   * An entry has none if it is beyond the map's bounds, or is running code in a map of waits.
   * @param {Timeline} timeline
   * @param {number} entry
   */
  #cellOf(timeline, entry) {
    const { grid, calls } = this;
    const time = timeline.time[entry];
    if (grid.wraps) return this.#cellAt(time, time % grid.columnTime);
    if (calls) return this.#cellAt(time, calls.duration[callAt(calls, time)]);
    if (!isWait(this.#profile, timeline.node[entry])) return NO_CELL;
    const weight = timeline.sums.weight.values[entry] * this.#profile.quantum;
    return this.#cellAt(time, weight / samplesOf(timeline, entry));
  }

  /**
   * @param {number} time
   * @param {number} value
   */
  #cellAt(time, value) {
    const { grid, edges } = this;
    const row = bisect(edges.length, (i) => edges[i] > value) - 1;
    const cell = { column: Math.floor(grid.columnAt(time)), row };
    return grid.has(cell) ? grid.indexOf(cell) : NO_CELL;
  }
}
