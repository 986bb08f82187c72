// Draws a heat map's cells and the axis of its rows.

import { TICK_LENGTH } from './plot.js';

/** @import { HeatMap } from '../model/heat-map.js' */
/** @import { Plot, PlotStyle } from './plot.js' */

export const HEAT_MARGIN = { left: 72, top: 8 };
const ROW_TICK_SPACING = 24;
const MIN_CELL_SIZE_WITH_GAP = 7;

/**
 * @param {Plot} plot
 * @param {HeatMap} map
 * @param {string[]} ramp
 * @param {PlotStyle} style
 */
export function paintHeatMap(plot, map, ramp, style) {
  const { context, theme } = style;
  const { columns, rows } = map.grid;
  const gap = Number(Math.min(plot.width / columns, plot.height / rows) >= MIN_CELL_SIZE_WITH_GAP);
  context.fillStyle = theme.panel;
  context.fillRect(plot.left, plot.top, plot.width, plot.height);
  paintRowAxis(plot, map, style);

  map.counts.forEach((count, index) => {
    if (count === 0) return;
    const { x, y, width, height } = plot.bounds(map.grid.cellOf(index));
    Object.assign(context, cellStyle(map, index, ramp, style));
    context.fillRect(x, y, Math.max(1, width - gap), Math.max(1, height - gap));
  });
  context.globalAlpha = 1;
}

/**
 * Cells that are not selected or not found turn grey, and keep their differences.
 * @param {HeatMap} map
 * @param {number} index
 * @param {string[]} ramp
 * @param {PlotStyle} style
 */
function cellStyle({ counts, shades, runQueue }, index, ramp, { theme, isSelected, matches }) {
  if (matches?.[index]) {
    const strength = 0.4 + (0.6 * matches[index]) / counts[index];
    return { fillStyle: theme.match, globalAlpha: isSelected(index) ? strength : strength / 2 };
  }
  if (matches || !isSelected(index)) {
    return { fillStyle: theme.muted, globalAlpha: 0.15 + (0.45 * shades[index]) / ramp.length };
  }
  if (runQueue?.counts[index] === counts[index]) {
    return { fillStyle: runQueue.color, globalAlpha: 0.55 + (0.45 * shades[index]) / ramp.length };
  }
  return { fillStyle: ramp[shades[index]], globalAlpha: 1 };
}

/**
 * Rows need not be evenly spaced in value, so the roundest edges that fit are labelled. The top row
 * of a latency map may hold outliers far beyond the scale, so its bound comes first.
 * @param {Plot} plot
 * @param {HeatMap} map
 * @param {PlotStyle} style
 */
function paintRowAxis(plot, map, { context, theme }) {
  const { edges } = map;
  const byRoundness = [...edges.keys()].sort((a, b) => digitsOf(edges[a]) - digitsOf(edges[b]));
  /** @type {number[]} */
  const taken = [];
  context.textAlign = 'right';
  for (const row of map.grid.wraps ? byRoundness : [edges.length - 1, ...byRoundness]) {
    const y = plot.y(row) - 1;
    const isAwkward = digitsOf(edges[row]) > 9 && taken.length >= 4;
    if (isAwkward || taken.some((other) => Math.abs(other - y) < ROW_TICK_SPACING)) continue;
    taken.push(y);
    context.fillStyle = theme.root;
    if (!map.grid.wraps) context.fillRect(plot.left, y, plot.width, 1);
    context.fillStyle = theme.muted;
    context.fillRect(plot.left - TICK_LENGTH, y, TICK_LENGTH, 1);
    context.fillText(map.formatEdge(edges[row]), plot.left - 2 * TICK_LENGTH, y);
  }

  context.save();
  context.translate(6, plot.top + plot.height / 2);
  context.rotate(-Math.PI / 2);
  context.textAlign = 'center';
  context.fillText(map.rowLabel, 0, 0);
  context.restore();
}

/**
 * A number's significant digits: the smaller, the rounder.
 * @param {number} value
 */
function digitsOf(value) {
  return Number(
    Math.abs(value)
      .toExponential()
      .replace(/\.|e.*/g, ''),
  );
}
