// The count and the percentiles of each timed function, over the calls that are selected.

import { PERCENTILES, summarizeCalls } from '../model/calls.js';
import { html, setContent } from './dom.js';
import { shortName } from '../layout/labels.js';
import { Memo } from '../model/memo.js';
import { indicesWhere } from '../model/numbers.js';
import { formatDuration, groupDigits } from '../model/units.js';

/** @import { Latency } from '../model/calls.js' */
/** @import { Block } from '../model/grid.js' */
/** @import { Scene } from '../layout/scene.js' */

export class LatencyTable {
  #body = html('tbody');
  #memo = new Memo();

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    const headings = ['Timed function', 'Calls', ...PERCENTILES].map((text) =>
      html('th', {}, text),
    );
    const head = html('thead', {}, html('tr', {}, ...headings));
    const table = html('table', { 'aria-label': 'Calls' }, head, this.#body);
    this.element = html('div', { class: 'latencies' }, table);
  }

  render() {
    const { selection, versus } = this.scene;
    this.#memo.get('rows', [selection, versus], () =>
      setContent(
        this.#body,
        selection && versus
          ? [...this.#rows(versus, 'Before: '), ...this.#rows(selection, 'After: ')]
          : this.#rows(selection ?? versus, ''),
      ),
    );
  }

  /**
   * @param {Block | null} block
   * @param {string} side
   */
  #rows(block, side) {
    const [all, ...functions] = this.#latenciesIn(block);
    const listed = functions.length === 1 ? functions : [...functions, all];
    return listed.map(({ name, count, percentiles }) =>
      html(
        'tr',
        {},
        html(
          'td',
          { title: name === null ? '' : side + name },
          side + (name === null ? '(all)' : shortName(name)),
        ),
        html('td', {}, groupDigits(count)),
        ...percentiles.map((value) => html('td', {}, count ? formatDuration(value) : '')),
      ),
    );
  }

  /**
   * @param {Block | null} block
   * @returns {Latency[]} that of all calls, and then one for each function
   */
  #latenciesIn(block) {
    const { map, profile } = this.scene;
    const { calls, frames, latencies } = profile;
    if (!block || !map || !calls) return latencies;
    const { time, duration } = calls;
    const chosen = indicesWhere(time.length, (i) => map.hasCall(block, time[i], duration[i]));
    return summarizeCalls(calls, frames, chosen);
  }
}
