// The numbers in a row of the table of functions.

import { changeOf } from '../model/comparison.js';
import { html } from './dom.js';
import { runningOf } from '../model/sums.js';
import { formatShare, formatShortShare, formatSigned } from '../model/units.js';

/** @import { Measure } from '../model/comparison.js' */
/** @import { Scene } from '../layout/scene.js' */

/**
 * @param {Scene} scene
 * @param {number} id of a function
 * @param {Measure} measure
 * @param {number} largest the size that fills the cell's bar
 */
export function measureCell(scene, id, measure, largest) {
  const { units, whole, functions, comparison, noun } = scene;
  const amounts = functions[measure].sum([id]);
  if (!comparison) {
    const { weight, waits } = amounts;
    const title = waits
      ? `Running: ${units.describe(runningOf(amounts), noun)}\nWaiting: ${units.describe(waits, 'wait')}`
      : units.amount(weight);
    const cell = barCell(formatShare(weight, whole), title, Number(weight) / largest);
    if (waits)
      cell.style.setProperty('--waiting', `${(100 * Number(waits.weight)) / largest || 0}%`);
    return cell;
  }

  const change = changeOf(amounts, scene.scale);
  const cell = barCell(
    formatSigned(change, (size) => formatShortShare(size, whole)),
    formatSigned(change, (size) => units.estimate(size)),
    Math.abs(change) / largest,
  );
  if (comparison.isNoise(functions, id, measure)) cell.classList.add('noise');
  else cell.style.setProperty('--bar', comparison.ramp.at(change > 0 ? -1 : 0) ?? '');
  return cell;
}

/**
 * In a wall-clock profile, how long a function ran and how long it waited. Its total stands in for a
 * self weight of 0.
 * @param {Scene} scene
 * @param {number} id
 * @param {Measure} measure
 */
export function splitLine({ units, functions, comparison }, id, measure) {
  const shown = functions[measure].hasWeight(id) ? measure : 'total';
  const amounts = functions[shown].sum([id]);
  const { waits } = amounts;
  if (!waits || comparison) return null;
  const { weight } = runningOf(amounts);
  const parts = [
    weight > 0n && `${units.amount(weight)} running`,
    waits.weight > 0n && `${units.amount(waits.weight)} waiting`,
  ];
  return html('div', { class: 'split' }, `${shown}: ${parts.filter(Boolean).join(', ')}`);
}

/**
 * @param {string} text
 * @param {string} title
 * @param {number} share how much of the cell its bar fills
 */
function barCell(text, title, share) {
  const cell = html('td', { title }, text);
  cell.style.setProperty('--share', `${100 * share || 0}%`);
  return cell;
}
