// Columns of time cut into rows, and the blocks of cells that can be selected among them.

import { clamp } from './numbers.js';

/** @typedef {{column: number, row: number}} Cell rows count from the bottom */

/**
 * The cells between two corners, both included.
 * @typedef {{first: Cell, last: Cell}} Block
 */

export class Grid {
  /**
   * @param {number} columns
   * @param {number} rows
   * @param {{start: number, columnTime: number}} times in nanoseconds
   * @param {boolean} wraps whether time runs up each column and on to the next, which makes a block
   * a time range and not a rectangle
   */
  constructor(columns, rows, { start, columnTime }, wraps) {
    this.columns = columns;
    this.rows = rows;
    this.start = start;
    this.columnTime = columnTime;
    this.wraps = wraps;
  }

  /** @param {Cell} cell */
  indexOf({ column, row }) {
    return column * this.rows + row;
  }

  /** @param {number} index */
  cellOf(index) {
    return { column: Math.floor(index / this.rows), row: index % this.rows };
  }

  /** @param {Cell} cell */
  has({ column, row }) {
    return 0 <= column && column < this.columns && 0 <= row && row < this.rows;
  }

  /**
   * The nearest cell that exists.
   * @param {number} column
   * @param {number} row
   * @returns {Cell}
   */
  cell(column, row) {
    return { column: clamp(column, 0, this.columns - 1), row: clamp(row, 0, this.rows - 1) };
  }

  /**
   * @param {number[]} corners a column and a row for each, in either order
   * @returns {Block | null}
   */
  block(corners) {
    if (corners.length !== 4) return null;
    const ends = [this.cell(corners[0], corners[1]), this.cell(corners[2], corners[3])];
    const [first, last] = ends.sort((a, b) => this.indexOf(a) - this.indexOf(b));
    if (!this.wraps && first.row > last.row) [first.row, last.row] = [last.row, first.row];
    return { first, last };
  }

  /**
   * @param {Block} block
   * @param {number} index of a cell
   */
  covers({ first, last }, index) {
    const row = index % this.rows;
    const isInRows = this.wraps || (first.row <= row && row <= last.row);
    return isInRows && this.indexOf(first) <= index && index <= this.indexOf(last);
  }

  /**
   * @param {Block} block
   * @param {Float64Array} counts one for each cell
   */
  sum(block, counts) {
    return counts.reduce((sum, count, i) => (this.covers(block, i) ? sum + count : sum), 0);
  }

  /**
   * The time that a block's columns take up.
   * @param {Block} block
   */
  period({ first, last }) {
    return { from: this.timeOf(first.column), to: this.timeOf(last.column + 1) };
  }

  /** @param {number} column */
  timeOf(column) {
    return this.start + column * this.columnTime;
  }

  /**
   * The column in which a time falls, with a fraction for how far into it.
   * @param {number} time
   */
  columnAt(time) {
    return (time - this.start) / this.columnTime;
  }
}
