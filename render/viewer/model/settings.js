// Reads the `view` element: how the profile's author wanted it shown.

import { childrenNamed } from './profile.js';

/** @typedef {ReturnType<typeof readSettings>} Settings */
/** @typedef {ReturnType<typeof readHeatmapSettings>} HeatmapSettings */

const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:', 'file:'];

/** @param {Element} source the `profile` element */
export function readSettings(source) {
  const [view] = childrenNamed(source, 'view');
  const [heatmap] = childrenNamed(view, 'heatmap');
  const [notes] = childrenNamed(document.documentElement, 'desc');
  /** @param {string} name */
  const text = (name) => view.getAttribute(name) ?? '';

  return {
    title: text('title'),
    subtitle: text('subtitle'),
    notes: notes?.textContent ?? '',
    icicle: text('icicle') === '1',
    reverse: text('reverse') === '1',
    chart: text('chart') === '1',
    clock: text('clock') === '1',
    native: text('native') === '1',
    unfolded: text('unfolded') === '1',
    countName: text('count-name'),
    nameType: text('name-type'),
    factor: Number(text('factor') || 1),
    total: Number(text('total')),
    frameHeight: Number(text('frame-height')),
    fontSize: Number(text('font-size')),
    fontFamily: text('font-family'),
    background: colorList(text('background')),
    widths: text('widths') || 'both',
    // Selections open with total change, since all their waits may end in one kernel function.
    change: text('change') || 'total',
    ramp: colorList(text('ramp')),
    selectionRamp: colorList(text('selection-ramp')),
    keys: childrenNamed(view, 'key').map((key) => ({
      color: colorList(key.getAttribute('color') ?? '')[0],
      label: key.getAttribute('label') ?? '',
    })),
    links: new Map(childrenNamed(view, 'link').map(readLink)),
    heatmap: heatmap ? readHeatmapSettings(heatmap) : null,
  };
}

/**
 * Only colours pass, for these end up in styles, where `url()` would make a request.
 * @param {string} text
 */
function colorList(text) {
  return text.split(' ').filter((color) => /^[#\w]+$/.test(color));
}

/** @param {Element} link */
function readLink(link) {
  const href = link.getAttribute('href') ?? '';
  return /** @type {const} */ ([
    Number(link.getAttribute('frame')),
    {
      title: link.getAttribute('title') ?? '',
      href: isSafeLink(href) ? href : '',
      target: link.getAttribute('target') ?? '',
    },
  ]);
}

/**
 * Uses the browser's URL parser, since that ignores tabs and control characters.
 * @param {string} href
 */
function isSafeLink(href) {
  try {
    return LINK_PROTOCOLS.includes(new URL(href, 'file:///').protocol);
  } catch {
    return false;
  }
}

/** @param {Element} heatmap */
function readHeatmapSettings(heatmap) {
  return {
    isLatency: heatmap.getAttribute('kind') === 'latency',
    columns: Number(heatmap.getAttribute('columns')),
    columnTime: Number(heatmap.getAttribute('column-time')),
    start: Number(heatmap.getAttribute('start')),
    edges: (heatmap.getAttribute('edges') ?? '').split(' ').map(Number),
    /** Null if the rows are of nanoseconds. */
    valueUnit: heatmap.getAttribute('value-unit'),
  };
}
