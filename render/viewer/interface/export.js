// Copying to the clipboard, saving a file and opening a link.

import { html } from './dom.js';
import { writeFolded } from '../model/folded.js';
import { writeSvg } from './saved-svg.js';
import { drawStill } from './still.js';

/** @import { Command } from './commands.js' */
/** @import { Overlay } from './overlay.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Viewer } from './viewer.js' */

/** Time for the browser to start reading a saved file before its address is revoked. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** @returns {Record<string, Command>} by key */
export function saveCommands() {
  return {
    s: {
      label: 'Save as folded text',
      run: saving('.folded', ({ scene }) =>
        writeFolded(scene.profile, scene.tree, shownStacks(scene)),
      ),
    },
    S: {
      label: 'Save as an SVG',
      run: saving('-view.svg', (viewer) => writeSvg(viewer, shownStacks(viewer.scene))),
    },
    P: {
      label: 'Save as a PNG',
      run: saving('.png', async ({ element }) => {
        const canvas = await drawStill(element);
        return new Promise((done) => canvas.toBlob(done));
      }),
      applies: () => true,
    },
  };
}

/**
 * Pages served over plain HTTP have no clipboard, and there the text is offered for copying.
 * @param {Overlay} overlay
 * @param {string} what
 * @param {string} text
 */
export async function copyText(overlay, what, text) {
  try {
    await navigator.clipboard.writeText(text);
    overlay.notify(`Copied the ${what}`);
  } catch {
    const field = html('textarea', { readonly: '', rows: '8', 'aria-label': what }, text);
    overlay.openDialog(`Copy the ${what}`, field);
    field.focus();
    field.select();
  }
}

/**
 * The stacks that pass through the zoomed frame or the picked function, as filtered.
 * @param {Scene} scene
 */
function shownStacks({ butterfly, zoomed }) {
  const box = butterfly?.callees.root ?? zoomed;
  const stacks = box.layout.stacks(box);
  const { weight, baseline } = stacks.totals;
  if (!weight && !baseline) throw new Error('no stacks are left');
  return stacks;
}

/**
 * A command that saves a file, and says how that went.
 * @param {string} suffix
 * @param {(viewer: Viewer) => Blob | Promise<Blob | null>} write
 * @returns {Command['run']}
 */
function saving(suffix, write) {
  return async (viewer) => {
    try {
      const blob = await write(viewer);
      if (!blob) throw new Error('it is too large');
      const [href, download] = [URL.createObjectURL(blob), fileStem() + suffix];
      html('a', { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
      // A sandbox drops a download without telling the script.
      const mayBeSandboxed = top !== window || (origin === 'null' && location.protocol !== 'file:');
      const advice = '. If nothing arrives, this page forbids downloads: open the SVG by itself';
      viewer.overlay.notify(`Saving ${download}${mayBeSandboxed ? advice : ''}`);
    } catch (error) {
      viewer.overlay.notify(`Not saved: ${/** @type {Error} */ (error).message}`);
    }
  };
}

/** The name of this file, without its extension. */
function fileStem() {
  const stem = /([^/]+)\.svgz?$/i.exec(location.pathname)?.[1] ?? 'profile';
  try {
    return decodeURIComponent(stem);
  } catch {
    return stem;
  }
}

/** @param {{href: string, target: string} | undefined} link */
export function openLink(link) {
  if (link?.href) html('a', { href: link.href, target: link.target, rel: 'noreferrer' }).click();
}
