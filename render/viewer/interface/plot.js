// Where a grid's cells are on a canvas, and what every picture of a grid draws.

import { snap } from './dom.js';

/** @import { TimeLabels } from '../model/clock.js' */
/** @import { Theme } from '../model/colors.js' */
/** @import { Block, Cell, Grid } from '../model/grid.js' */

/**
 * @typedef {object} PlotStyle
 * @property {CanvasRenderingContext2D} context
 * @property {Theme} theme
 * @property {(index: number) => boolean} isSelected true for every cell if there is no selection
 * @property {Float64Array | null} matches for each cell, how much of its count a search found
 */

export const TICK_LENGTH = 4;
const TIME_AXIS_HEIGHT = 20;
const TAG_HEIGHT = 15;

export class Plot {
  /**
   * @param {Grid} grid
   * @param {{left: number, top: number}} margin
   * @param {number} width of the canvas
   * @param {number} height
   */
  constructor(grid, { left, top }, width, height) {
    this.grid = grid;
    this.left = left;
    this.top = top;
    this.bottom = height - TIME_AXIS_HEIGHT;
    this.width = Math.max(1, width - left - 1);
    this.height = Math.max(1, this.bottom - top);
    this.pixelRatio = devicePixelRatio;
  }

  /** @param {number} column */
  x(column) {
    return snap(this.left + (column * this.width) / this.grid.columns, this.pixelRatio);
  }

  /** @param {number} row */
  y(row) {
    return snap(this.bottom - (row * this.height) / this.grid.rows, this.pixelRatio);
  }

  /**
   * The cell nearest to a point of the canvas, and whether the point is in it.
   * @param {number} x
   * @param {number} y
   */
  locate(x, y) {
    const column = Math.floor(((x - this.left) / this.width) * this.grid.columns);
    const row = Math.floor(((this.bottom - y) / this.height) * this.grid.rows);
    return { cell: this.grid.cell(column, row), isInside: this.grid.has({ column, row }) };
  }

  /** @param {Cell} cell */
  bounds({ column, row }) {
    const [x, y] = [this.x(column), this.y(row + 1)];
    return { x, y, width: this.x(column + 1) - x, height: this.y(row) - y };
  }

  /**
   * @param {PlotStyle} style
   * @param {Block} block
   */
  outline({ context, theme }, block) {
    const corners = this.#corners(block);
    context.beginPath();
    for (const [column, row] of corners) context.lineTo(this.x(column), this.y(row));
    context.closePath();
    context.lineWidth = 1.5;
    context.strokeStyle = theme.text;
    context.stroke();
  }

  /**
   * Names a block at its corner: inside it if there is ample room, as above it may be another block.
   * @param {PlotStyle} style
   * @param {Block} block
   * @param {string} tag
   */
  tag({ context, theme }, block, tag) {
    const width = context.measureText(tag).width + 8;
    const x = Math.min(this.x(block.first.column), this.left + this.width - width);
    const [[, floor], [, ceiling]] = this.#corners(block);
    const hasRoom = this.y(floor) - this.y(ceiling) >= 2 * TAG_HEIGHT;
    const y = Math.max(this.top, this.y(ceiling) - (hasRoom ? 0 : TAG_HEIGHT));
    context.fillStyle = theme.text;
    context.fillRect(x, y, width, TAG_HEIGHT);
    context.fillStyle = theme.panel;
    context.textAlign = 'left';
    context.fillText(tag, x + 4, y + TAG_HEIGHT / 2);
  }

  /**
   * @param {PlotStyle} style
   * @param {TimeLabels} labels
   */
  paintTimeAxis({ context, theme }, labels) {
    const { start, columns, columnTime, wraps } = this.grid;
    const duration = columns * columnTime;
    const spacing = (duration * labels.tickSpacing) / this.width;
    const minStep = Math.max(wraps ? columnTime : 1, spacing);

    context.fillStyle = theme.muted;
    context.textAlign = 'left';
    for (const { time, label } of labels.ticks({ from: start, to: start + duration }, minStep)) {
      const x = this.x(this.grid.columnAt(time));
      if (x + TICK_LENGTH + context.measureText(label).width > this.left + this.width) break;
      context.fillRect(x, this.bottom, 1, TICK_LENGTH);
      context.fillText(label, x + TICK_LENGTH, this.bottom + TIME_AXIS_HEIGHT / 2);
    }
  }

  /** @param {Block} block */
  #corners({ first, last }) {
    const [left, right] = [first.column, last.column + 1];
    const [low, high] = [first.row, last.row + 1];
    const isStepped = this.grid.wraps && first.column < last.column;
    const [floor, ceiling] = isStepped ? [0, this.grid.rows] : [low, high];
    return [
      [left, low],
      [left, ceiling],
      [right - 1, ceiling],
      [right - 1, high],
      [right, high],
      [right, floor],
      [left + 1, floor],
      [left + 1, low],
    ];
  }
}
