// Draws the time strip's bars.

/** @import { Plot, PlotStyle } from './plot.js' */
/** @import { TimeStrip } from './time-strip.js' */

export const STRIP_MARGIN = { left: 1, top: 1 };
const UNSELECTED_OPACITY = 0.4;
const MIN_BAR_WIDTH_WITH_GAP = 10;

/**
 * @param {Plot} plot
 * @param {TimeStrip} strip
 * @param {PlotStyle} style
 */
export function paintTimeStrip(plot, { counts }, { context, theme, isSelected, matches }) {
  const tallest = Math.max(...counts);
  const gap = Number(plot.width / counts.length >= MIN_BAR_WIDTH_WITH_GAP);
  /**
   * @param {Float64Array} weights
   * @param {string} color
   */
  const paintBars = (weights, color) => {
    context.fillStyle = color;
    weights.forEach((weight, column) => {
      const { x, width } = plot.bounds({ column, row: 0 });
      context.globalAlpha = isSelected(column) ? 1 : UNSELECTED_OPACITY;
      context.fillRect(x, plot.bottom, width - gap, -Math.ceil((plot.height * weight) / tallest));
    });
  };

  context.fillStyle = theme.panel;
  context.fillRect(plot.left, plot.top, plot.width, plot.height);
  paintBars(counts, matches ? theme.root : theme.strip);
  if (matches) paintBars(matches, theme.match);
  context.globalAlpha = 1;
}
