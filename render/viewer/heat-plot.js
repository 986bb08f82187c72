// Draws a heat map and its axes, and knows where each cell is.

import { snap } from './dom.js';
import { formatInstant } from './units.js';

/** @import { Theme } from './colors.js' */
/** @import { Block, Cell, HeatGrid } from './heat-grid.js' */

const PLOT_MARGIN = { left: 72, right: 1, top: 8, bottom: 22 };
const TICK_LENGTH = 4;
const TIME_TICK_SPACING = 80;
const ROW_TICK_SPACING = 26;

export class HeatPlot {
  /**
   * @param {HeatGrid} grid
   * @param {number} width of the canvas
   * @param {number} height
   */
  constructor(grid, width, height) {
    this.grid = grid;
    this.left = PLOT_MARGIN.left;
    this.bottom = height - PLOT_MARGIN.bottom;
    this.width = Math.max(1, width - PLOT_MARGIN.left - PLOT_MARGIN.right);
    this.height = Math.max(1, this.bottom - PLOT_MARGIN.top);
  }

  /**
   * The cell nearest to a point of the canvas, and whether the point is in it.
   * @param {number} x
   * @param {number} y
   */
  locate(x, y) {
    const column = Math.floor(((x - this.left) / this.width) * this.grid.columns);
    const row = Math.floor(((this.bottom - y) / this.height) * this.grid.rows);
    const cell = this.grid.cell(column, row);
    return { cell, isInside: cell.column === column && cell.row === row };
  }

  /** @param {Cell} cell */
  bounds({ column, row }) {
    const [x, y] = [this.#x(column), this.#y(row + 1)];
    return { x, y, width: this.#x(column + 1) - x, height: this.#y(row) - y };
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Theme} theme
   * @param {string[]} ramp
   * @param {Block | null} selection
   * @param {Float64Array | null} matches for each cell, how many of its entries a search found
   */
  paintCells(context, theme, ramp, selection, matches) {
    const { grid } = this;
    const gap = Math.min(this.width / grid.columns, this.height / grid.rows) >= 7 ? 1 : 0;
    context.fillStyle = theme.panel;
    context.fillRect(this.left, this.#y(grid.rows), this.width, this.height);

    grid.counts.forEach((count, index) => {
      if (count === 0) return;
      const { x, y, width, height } = this.bounds({
        column: Math.floor(index / grid.rows),
        row: index % grid.rows,
      });
      const matched = matches ? matches[index] / count : 0;
      const strength = matched ? 0.4 + 0.6 * Math.min(1, matched) : matches ? 0.25 : 1;
      context.globalAlpha = strength * (!selection || grid.covers(selection, index) ? 1 : 0.4);
      context.fillStyle = matched ? theme.match : ramp[grid.shades[index]];
      context.fillRect(x, y, Math.max(1, width - gap), Math.max(1, height - gap));
    });
    context.globalAlpha = 1;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Theme} theme
   * @param {Block} block
   */
  outline(context, theme, { first, last }) {
    const { isLatency, rows } = this.grid;
    const [floor, ceiling] = isLatency ? [first.row, last.row + 1] : [0, rows];
    const corners = [
      [first.column, first.row],
      ...(first.column < last.column
        ? [
            [first.column, ceiling],
            [last.column, ceiling],
          ]
        : []),
      [last.column, last.row + 1],
      [last.column + 1, last.row + 1],
      ...(first.column < last.column
        ? [
            [last.column + 1, floor],
            [first.column + 1, floor],
          ]
        : []),
      [first.column + 1, first.row],
    ];
    context.beginPath();
    for (const [column, row] of corners) context.lineTo(this.#x(column), this.#y(row));
    context.closePath();
    context.lineWidth = 1.5;
    context.strokeStyle = theme.text;
    context.stroke();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Theme} theme
   */
  paintAxes(context, theme) {
    context.font = `11px ${theme.fontFamily}`;
    context.fillStyle = theme.muted;
    context.textBaseline = 'middle';
    this.#paintTimeAxis(context);
    this.#paintRowAxis(context);

    context.save();
    context.translate(6, this.bottom - this.height / 2);
    context.rotate(-Math.PI / 2);
    context.textAlign = 'center';
    const { isLatency, columnTime } = this.grid;
    context.fillText(isLatency ? 'Latency' : `Offset in each ${formatInstant(columnTime)}`, 0, 0);
    context.restore();
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintTimeAxis(context) {
    const { columns, columnTime, isLatency } = this.grid;
    const duration = columns * columnTime;
    const finest = isLatency ? 1 : columnTime;
    const step = roundUp(Math.max(finest, (duration * TIME_TICK_SPACING) / this.width));
    const y = this.bottom + 14;

    context.textAlign = 'right';
    context.fillText('Time', this.left - 2 * TICK_LENGTH - 4, y);
    context.textAlign = 'center';
    for (let time = 0; time <= duration; time += step) {
      const x = this.#x(time / columnTime);
      const label = formatInstant(time);
      if (x + context.measureText(label).width / 2 > this.left + this.width) break;
      context.fillRect(x, this.bottom, 1, TICK_LENGTH);
      context.fillText(label, x, y);
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  #paintRowAxis(context) {
    const { edges } = this.grid;
    const byRoundness = [...edges.keys()].sort((a, b) => digitsOf(edges[a]) - digitsOf(edges[b]));
    /** @type {number[]} */
    const taken = [];
    context.textAlign = 'right';
    for (const row of byRoundness) {
      const y = this.#y(row);
      const isAwkward = digitsOf(edges[row]) > 9 && taken.length >= 4;
      if (isAwkward || taken.some((other) => Math.abs(other - y) < ROW_TICK_SPACING)) continue;
      taken.push(y);
      context.fillRect(this.left - TICK_LENGTH, y - 1, TICK_LENGTH, 1);
      context.fillText(formatInstant(edges[row]), this.left - 2 * TICK_LENGTH, y - 1);
    }
  }

  /** @param {number} column */
  #x(column) {
    return snap(this.left + (column * this.width) / this.grid.columns);
  }

  /** @param {number} row */
  #y(row) {
    return snap(this.bottom - (row * this.height) / this.grid.rows);
  }
}

/**
 * The next of 1, 2, 5, 10, 20 and so on.
 * @param {number} value
 */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= value) ?? 10);
}

/**
 * What is left of a whole number without its trailing zeros: the smaller, the rounder.
 * @param {number} value
 */
function digitsOf(value) {
  return Number(String(Math.round(value)).replace(/0+$/, ''));
}
