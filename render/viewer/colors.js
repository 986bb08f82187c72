// What colour a box has, and what can be read on it.

import { sumAt } from './ledger.js';

/** @import { Box } from './box.js' */
/** @import { Ledger } from './ledger.js' */
/** @import { Profile } from './profile.js' */
/** @import { CallTree } from './tree.js' */

/** @typedef {(box: Box) => string} Coloring */

/**
 * Colours a comparison. The file judges each node's change; a box that merges several nodes
 * takes the mean of their places on the ramp, by weight.
 * @param {Profile} profile
 * @param {CallTree} tree
 * @param {Uint8Array} shades each node's place on the ramp
 * @param {string[]} ramp
 * @param {boolean} isTotal whether the shades are of totals, which skipping a node does not move
 * @returns {Coloring}
 */
export function colorByChange(profile, tree, shades, ramp, isTotal) {
  const ledger = isTotal ? tree.total : profile.own;
  const middle = (ramp.length - 1) / 2;
  const mass = new Float64Array(shades.length);
  const moment = new Float64Array(shades.length);
  for (let node = 0; node < shades.length; node++) {
    if (!isTotal && tree.kept?.[node] === 0) continue;
    const row = isTotal ? node : tree.host[node];
    const weight = bothSides(ledger, node);
    mass[row] += weight;
    moment[row] += weight * (shades[node] - middle);
  }
  return ({ members }) => {
    const offset = sumAt(moment, members) / sumAt(mass, members) || 0;
    return ramp[Math.round(middle + offset)];
  };
}

/**
 * @param {Ledger} ledger
 * @param {number} row
 */
function bothSides({ weight, baseline }, row) {
  return weight.values[row] + (baseline?.values[row] ?? 0);
}

/**
 * Black or white, whichever has more contrast.
 * @param {string} fill as `#rrggbb`
 */
export function inkOn(fill) {
  const [red, green, blue] = [1, 3, 5].map(
    (at) => (parseInt(fill.slice(at, at + 2), 16) / 255) ** 2.2,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.2 ? '#ffffff' : '#1a1410';
}

/** @typedef {ReturnType<typeof readTheme>} Theme */

/**
 * The style sheet's colours and font, for drawing on a canvas.
 * @param {Element} element
 */
export function readTheme(element) {
  const style = getComputedStyle(element);
  /** @param {string} name */
  const color = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    text: color('text'),
    muted: color('muted'),
    panel: color('panel'),
    root: color('root'),
    match: color('match'),
    sliverOpacity: Number(style.getPropertyValue('--sliver-opacity')),
    fontFamily: style.fontFamily,
  };
}
