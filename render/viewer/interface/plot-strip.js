// Draws the time strip's bars, and the live bytes behind them.

import { TICK_LENGTH } from './plot.js';
import { formatBytes } from '../model/units.js';

/** @import { Plot, PlotStyle } from './plot.js' */
/** @import { TimeStrip } from '../model/time-strip.js' */

export const STRIP_MARGIN = { left: 1, top: 1 };
export const LEVELS_MARGIN = { left: 72, top: 8 };
const LEVELS_OPACITY = 0.12;
const UNSELECTED_OPACITY = 0.4;
const MIN_BAR_WIDTH_WITH_GAP = 10;

/**
 * @param {Plot} plot
 * @param {TimeStrip} strip
 * @param {PlotStyle} style
 */
export function paintTimeStrip(plot, { counts, levels, split, bytesPerWeight }, style) {
  const { context, theme, isSelected, matches } = style;
  const peak = levels?.bytes.reduce((most, bytes) => Math.max(most, bytes), 1) ?? 0;
  // Bars of bytes share the scale of the levels.
  const tallest = Math.max(...counts, bytesPerWeight && peak / bytesPerWeight);
  const gap = Number(plot.width / counts.length >= MIN_BAR_WIDTH_WITH_GAP);
  /** @param {number} weight */
  const heightOf = (weight) => Math.ceil((plot.height * weight) / tallest);
  /**
   * @param {Float64Array} parts how much of each bar has the first colour, from the bottom
   * @param {string} color
   * @param {string} restColor
   */
  const paintBars = (parts, color, restColor) =>
    counts.forEach((count, column) => {
      const { x, width } = plot.bounds({ column, row: 0 });
      const part = heightOf(parts[column]);
      context.globalAlpha = isSelected(column) ? 1 : UNSELECTED_OPACITY;
      context.fillStyle = color;
      context.fillRect(x, plot.bottom, width - gap, -part);
      context.fillStyle = restColor;
      context.fillRect(x, plot.bottom - part, width - gap, part - heightOf(count));
    });

  context.fillStyle = theme.panel;
  context.fillRect(plot.left, plot.top, plot.width, plot.height);
  if (levels) paintLevels(plot, levels, tallest * bytesPerWeight || peak, style);
  if (matches) paintBars(matches, theme.match, theme.root);
  else paintBars(split?.running ?? counts, theme.strip, split?.waitColor ?? theme.strip);
  context.globalAlpha = 1;
}

/**
 * @param {Plot} plot
 * @param {{time: Float64Array, bytes: Float64Array}} levels
 * @param {number} ceiling the bytes at the top of the plot
 * @param {PlotStyle} style
 */
function paintLevels(plot, { time, bytes }, ceiling, { context, theme }) {
  const { grid } = plot;
  const columns = [...time.map((start) => grid.columnAt(start)), grid.columns];
  context.beginPath();
  bytes.forEach((level, i) => {
    context.lineTo(plot.x(columns[i]), plot.y(level / ceiling));
    context.lineTo(plot.x(columns[i + 1]), plot.y(level / ceiling));
  });
  context.lineWidth = 1.5;
  context.strokeStyle = context.fillStyle = theme.text;
  context.stroke();
  context.lineTo(plot.x(grid.columns), plot.bottom);
  context.lineTo(plot.x(columns[0]), plot.bottom);
  context.globalAlpha = LEVELS_OPACITY;
  context.fill();

  context.globalAlpha = 1;
  context.fillStyle = theme.muted;
  context.textAlign = 'right';
  const right = plot.left - 2 * TICK_LENGTH;
  context.fillText('live', right, plot.y(0.5));
  for (const share of [0, 1]) {
    context.fillRect(plot.left - TICK_LENGTH, plot.y(share) - 1, TICK_LENGTH, 1);
    context.fillText(formatBytes(share * ceiling), right, plot.y(share));
  }
}
