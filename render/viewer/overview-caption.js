// The line beneath the heat map or the time strip: what to do next, and what the colours mean.

import { button, html, rampBar } from './dom.js';
import { HeatMap } from './heat-map.js';
import { indicesWhere } from './numbers.js';
import { formatFixed, formatInstant, groupDigits } from './units.js';

/** @import { Scene } from './scene.js' */
/** @import { TimeStrip } from './time-strip.js' */

/**
 * @param {Scene} scene
 * @param {HeatMap | TimeStrip} map
 * @param {string[]} ramp
 */
export function captionOf(scene, map, ramp) {
  const { selection, versus, profile } = scene;
  const caption = [];
  if (selection && !versus) {
    const title = 'Keep this as the side before, then select the side after (v, or Shift and drag)';
    caption.push(button({ class: 'link', title }, () => keepSelection(scene), 'Compare with…'));
  }
  caption.push(html('span', { class: 'hint' }, scene.isSelectable && nextStep(scene, map)));
  if (profile.bucket) caption.push(`Times are kept to ${formatInstant(profile.bucket)}`);
  if (map instanceof HeatMap) caption.push(heatLegend(map, ramp));
  return caption;
}

/**
 * Makes the selection the side before, so that the next one is compared with it.
 * @param {Scene} scene
 */
export function keepSelection({ state, store }) {
  if (state.cells) store.update({ versus: state.cells, cells: '' });
}

/**
 * @param {Scene} scene
 * @param {HeatMap | TimeStrip} map
 */
function nextStep({ selection, versus }, map) {
  if (versus) return `Drag to select ${selection ? 'another' : 'the'} side after`;
  if (!selection) return 'Drag to draw the stacks of a part';
  const isTimeAlone = map.grid.wraps || !(map instanceof HeatMap);
  if (!isTimeAlone) return '';
  const { from, to } = map.period(selection);
  const seconds = [from, to].map((time) => formatFixed(BigInt(Math.round(time)), 9));
  return html('code', { title: 'The same choice on the command line' }, `--time ${seconds}`);
}

/**
 * @param {HeatMap} map
 * @param {string[]} ramp
 */
function heatLegend(map, ramp) {
  const { counts, shades } = map;
  const filled = indicesWhere(counts.length, (index) => counts[index] > 0);
  if (filled.length === 0) return '';
  filled.sort((a, b) => counts[a] - counts[b]);
  const [fewest, most] = [filled[0], filled[filled.length - 1]];
  return html(
    'span',
    { class: 'scale' },
    groupDigits(counts[fewest]),
    rampBar(ramp.slice(shades[fewest], shades[most] + 1)),
    `${map.formatCount(counts[most])} in a cell`,
  );
}
