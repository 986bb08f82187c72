// What the breadcrumbs show beside a selection of the heat map or the time strip.

import { button, html } from './dom.js';

/** @import { Scene } from '../layout/scene.js' */

/**
 * Makes the selection the side before, so that the next one is compared with it.
 * @param {Scene} scene
 */
export function keepSelection({ state, store }) {
  if (state.cells) store.update({ versus: state.cells, cells: '' });
}

/** @param {Scene} scene */
export function buildCompareButton(scene) {
  if (!scene.selection || scene.versus) return null;
  const title = 'Keep this as the side before, then select the side after (v, or Shift and drag)';
  return button({ class: 'link', title }, () => keepSelection(scene), 'Compare with…');
}

/**
 * What to do next or, where there is one, the option that makes the same selection.
 * @param {Scene} scene
 */
export function selectionHint({ map, selection, versus, isSelectable, times, pickedThreads }) {
  if (!map || !isSelectable) return null;
  if (!selection) {
    return `Drag over the ${map.label.toLowerCase()} to select ${versus ? 'the side after' : 'a part'}`;
  }
  if (versus || pickedThreads.length || !map.isLikeTimeOption) return null;
  const { from, to } = map.period(selection);
  const ends = [from, to].map((time) => times.option(time));
  return html('code', { title: 'The same choice on the command line' }, `--time ${ends}`);
}
