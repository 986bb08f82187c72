// The cells of a heat map, and which entries of the timeline fall in each.

import { bisect, clamp } from './numbers.js';
import { formatInstant } from './units.js';

/** @import { Profile } from './profile.js' */
/** @import { Search } from './search.js' */
/** @import { HeatmapSettings } from './settings.js' */

/** @typedef {{column: number, row: number}} Cell rows count from the bottom */

/**
 * The cells between two corners, both included. In a latency map they form a rectangle. In a
 * subsecond map time runs up each column and on to the next, and they are a stretch of that.
 * @typedef {{first: Cell, last: Cell}} Block
 */

export class HeatGrid {
  /** @type {Int32Array | null} */
  #cellOfEntry = null;

  /**
   * @param {Profile} profile
   * @param {HeatmapSettings} settings
   * @param {{counts: Float64Array, shades: Uint8Array}} heat
   */
  constructor(profile, { isLatency, columns, columnTime, edges }, { counts, shades }) {
    this.timeline = profile.timeline;
    this.nanosecondsPerWeight = Number(profile.step) / 10 ** profile.decimals;
    this.isLatency = isLatency;
    this.columns = columns;
    this.rows = edges.length - 1;
    this.columnTime = columnTime;
    this.edges = edges;
    this.counts = counts;
    this.shades = shades;
    /** Without stacks there is nothing to draw of a selection. */
    this.isSelectable = profile.timeline !== null && profile.shape.size > 1;
  }

  /** @param {Cell} cell */
  indexOf({ column, row }) {
    return column * this.rows + row;
  }

  /**
   * The nearest cell that exists.
   * @param {number} column
   * @param {number} row
   */
  cell(column, row) {
    return { column: clamp(column, 0, this.columns - 1), row: clamp(row, 0, this.rows - 1) };
  }

  /**
   * @param {number[]} corners a column and a row for each, in either order
   * @returns {Block | null}
   */
  block(corners) {
    if (corners.length !== 4 || !this.isSelectable) return null;
    const [first, last] = [
      this.cell(corners[0], corners[1]),
      this.cell(corners[2], corners[3]),
    ].sort((a, b) => this.indexOf(a) - this.indexOf(b));
    if (this.isLatency && first.row > last.row) [first.row, last.row] = [last.row, first.row];
    return { first, last };
  }

  /**
   * @param {Block} block
   * @param {number} index of a cell
   */
  covers({ first, last }, index) {
    const row = index % this.rows;
    const isInRows = !this.isLatency || (first.row <= row && row <= last.row);
    return isInRows && this.indexOf(first) <= index && index <= this.indexOf(last);
  }

  /**
   * @param {Block} block
   * @param {number} entry
   */
  holds(block, entry) {
    return this.covers(block, this.#cells()[entry]);
  }

  /**
   * The block's stretch of time and, in a latency map, of lengths.
   * @param {Block} block
   */
  describe({ first, last }) {
    const { columnTime, edges } = this;
    /** @type {(from: number, to: number) => string} */
    const range = (from, to) => `${formatInstant(from)} to ${formatInstant(to)}`;
    const [start, end] = [first.column * columnTime, last.column * columnTime];
    const [low, high] = [edges[first.row], edges[last.row + 1]];
    if (!this.isLatency) return [range(start + low, end + high)];
    return [range(start, end + columnTime), `lasting ${range(low, high)}`];
  }

  /**
   * For each cell, how many of its entries pass through a matching frame and the filters.
   * @param {Search} search
   */
  countMatches({ nearestAbove, tree }) {
    const matches = new Float64Array(this.counts.length);
    const cells = this.#cells();
    this.timeline?.node.forEach((node, entry) => {
      if (nearestAbove[node] !== 0 && tree.kept?.[node] !== 0) matches[cells[entry]]++;
    });
    return matches;
  }

  #cells() {
    if (this.#cellOfEntry) return this.#cellOfEntry;
    const { timeline, edges, columnTime } = this;
    if (!timeline) return new Int32Array();
    const weights = timeline.ledger.weight.values;
    return (this.#cellOfEntry = Int32Array.from(timeline.time, (time, entry) => {
      const value = this.isLatency ? weights[entry] * this.nanosecondsPerWeight : time % columnTime;
      const row = bisect(edges.length, (i) => edges[i] > value) - 1;
      return this.indexOf(this.cell(Math.floor(time / columnTime), row));
    }));
  }
}
