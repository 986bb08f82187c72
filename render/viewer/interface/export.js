// Copying to the clipboard, saving a file and opening a link.

import { html } from './dom.js';
import { writeFolded } from '../model/folded.js';

/** @import { Command } from './commands.js' */
/** @import { Overlay } from './overlay.js' */
/** @import { Viewer } from './viewer.js' */

/** Time for the browser to start reading a saved file before its address is revoked. */
const DOWNLOAD_MILLISECONDS = 60_000;

/** @returns {Record<string, Command>} by key */
export function saveCommands() {
  return { s: { label: 'Save as folded text', run: saveFolded } };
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
 * Saves the stacks that pass through the zoomed frame or the picked function, as filtered.
 * @param {Viewer} viewer
 */
function saveFolded({ scene }) {
  const box = scene.butterfly?.callees.root ?? scene.zoomed;
  const href = URL.createObjectURL(writeFolded(scene.profile, scene.tree, box.layout.stacks(box)));
  const stem = /([^/]+)\.svg$/.exec(location.pathname)?.[1] ?? 'profile';
  html('a', { href, download: `${stem}.folded` }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

/** @param {{href: string, target: string} | undefined} link */
export function openLink(link) {
  if (link?.href) html('a', { href: link.href, target: link.target, rel: 'noreferrer' }).click();
}
