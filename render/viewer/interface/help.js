// The list of keys.

import { html } from './dom.js';

/** @import { Viewer } from './viewer.js' */

/**
 * @param {Viewer} viewer
 * @param {Record<'general' | 'onFrame' | 'switches', {key: string, label: string}[]>} keys
 */
export function showHelp({ scene, overlay }, { general, onFrame, switches }) {
  const { hasStacks, map, isSelectable } = scene;
  const arrows = '← ↑ ↓ →';
  const moving = hasStacks ? [{ key: arrows, label: 'Move from frame to frame' }] : [];
  const selecting = [
    { key: 'Shift', label: 'Hold to select while moving' },
    { key: 'Enter', label: 'Select the cell' },
    { key: 'Shift-drag', label: 'Select a side after, and compare' },
  ];
  const onMap = [
    { key: arrows, label: 'Move from cell to cell' },
    ...(isSelectable ? selecting : []),
  ];
  overlay.openDialog(
    'Keys',
    html(
      'div',
      { class: 'keys' },
      keyList('Getting around', [...moving, ...general]),
      hasStacks && keyList('On a frame', onFrame),
      hasStacks && keyList('Switches', switches),
      map && keyList(map.label, onMap),
    ),
  );
}

/**
 * @param {string} heading
 * @param {{key: string, label: string}[]} commands
 */
function keyList(heading, commands) {
  const rows = commands.map(({ key, label }) => html('li', {}, label, html('kbd', {}, key)));
  return html('section', {}, html('h3', {}, heading), html('ul', {}, ...rows));
}
