// The list of keys.

import { COMMANDS, FRAME_COMMANDS, switchesFor } from './commands.js';
import { html } from './dom.js';

/** @import { Viewer } from './viewer.js' */

/** @param {Viewer} viewer */
export function showHelp({ scene, overlay }) {
  const general = Object.entries(COMMANDS).map(([key, { label }]) => ({ key, label }));
  const heatmap = [
    { key: '← ↑ ↓ →', label: 'Move from cell to cell' },
    { key: 'Shift', label: 'Hold to select while moving' },
    { key: 'Enter', label: 'Select the cell' },
  ];
  overlay.openDialog(
    'Keys',
    html(
      'div',
      { class: 'keys' },
      keyList('Getting around', [
        { key: '← ↑ ↓ →', label: 'Move from frame to frame' },
        ...general,
      ]),
      keyList('On a frame', FRAME_COMMANDS),
      keyList('Switches', switchesFor(scene)),
      scene.grid && keyList('On the heat map', heatmap),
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
