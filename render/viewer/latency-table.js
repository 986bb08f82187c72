// The count and the percentiles of each timed function, over the whole profile.

import { PERCENTILES } from './calls.js';
import { html } from './dom.js';
import { shortName } from './labels.js';
import { formatDuration, groupDigits } from './units.js';

/** @import { Latency } from './calls.js' */

/** @param {Latency[]} latencies that of all calls, and then one for each function */
export function buildLatencyTable([all, ...functions]) {
  if (!all) return null;
  const headings = ['Timed function', 'Calls', ...PERCENTILES].map((text) => html('th', {}, text));
  const rows = (functions.length > 1 ? [...functions, all] : functions).map(
    ({ name, count, percentiles }) =>
      html(
        'tr',
        {},
        html('td', { title: name ?? '' }, name === null ? '(all)' : shortName(name)),
        html('td', {}, groupDigits(count)),
        ...percentiles.map((value) => html('td', {}, formatDuration(value))),
      ),
  );
  const head = html('thead', {}, html('tr', {}, ...headings));
  const table = html('table', { 'aria-label': 'Calls' }, head, html('tbody', {}, ...rows));
  return html('div', { class: 'latencies' }, table);
}
