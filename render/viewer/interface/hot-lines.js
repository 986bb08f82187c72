// The picked function's source lines and instructions, above its callers and callees.

import { html, setContent } from './dom.js';
import { shortName } from '../layout/labels.js';
import { Memo } from '../model/memo.js';
import { formatShare } from '../model/units.js';

/** @import { Frame } from '../model/frames.js' */
/** @import { CodeRow, Listing } from '../model/lines.js' */
/** @import { Scene } from '../layout/scene.js' */

/** A row is hot from this share of the function's hottest on. */
const HOT_SHARE = 0.02;
const CONTEXT_ROWS = 2;

export class HotLines {
  element = html('section', { class: 'hot-lines', 'aria-label': 'Hot lines', tabindex: '0' });
  #caveat = html('p', {}, 'Of the whole profile: lines do not follow selections or filters');
  #memo = new Memo();

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  render() {
    const { butterfly, profile, tree, own, recorded } = this.scene;
    const frame = butterfly && profile.frames[butterfly.callees.root.frame];
    this.#caveat.hidden = own === recorded && !tree.kept;
    this.#memo.get('rows', [frame], () => this.#fill(frame));
  }

  /** @param {Frame | null} frame */
  #fill(frame) {
    const { lines } = this.scene.profile;
    const listings = frame ? lines.listingsOf(frame) : [];
    const instructions = frame ? lines.instructionsOf(frame) : [];
    const limit = HOT_SHARE * hottest(listings.flatMap(({ rows }) => rows));
    const hot = listings.filter(({ rows }) => hottest(rows) >= limit);
    const summary = html('summary', {}, 'Instructions');
    setContent(this.element, [
      this.#caveat,
      ...hot.flatMap((listing) => [buildFileName(listing), this.#buildTable(listing.rows, limit)]),
      instructions.length > 0 &&
        html(
          'details',
          {},
          summary,
          this.#buildTable(instructions, HOT_SHARE * hottest(instructions)),
        ),
    ]);
    this.element.hidden = hot.length === 0 && instructions.length === 0;
    const first = this.element.querySelector('.hottest');
    const top = first instanceof HTMLElement ? first.offsetTop : 0;
    this.element.scrollTop = top > this.element.clientHeight - 60 ? top - 40 : 0;
  }

  /**
   * The rows that are left out keep their weight, in one row for each stretch.
   * @param {CodeRow[]} rows
   * @param {number} limit
   */
  #buildTable(rows, limit) {
    const { profile } = this.scene;
    const whole = Number(profile.own.totals.weight) * Number(profile.step);
    const most = hottest(rows);
    /** @type {CodeRow[]} */
    const shown = [];
    rows.forEach((row, i) => {
      const reach = row.text === undefined ? 0 : CONTEXT_ROWS;
      const last = shown.at(-1);
      if (hottest(rows.slice(Math.max(i - reach, 0), i + reach + 1)) >= limit) shown.push(row);
      else if (last?.line !== -1) shown.push({ line: -1, self: row.self, total: row.total });
      else Object.assign(last, { self: last.self + row.self, total: last.total + row.total });
    });
    const headings = ['Self', 'Total', 'address' in rows[0] ? 'Address' : 'Line', ''];
    const body = shown.map(({ self, total, line, address, text }) => {
      const place = line < 0 ? '…' : (address?.toString(16) ?? String(line));
      const cells = [
        ...[self, total].map((weight) => (weight ? formatShare(weight, whole) : '')),
        place,
        text,
      ];
      const attributes = { class: total === most ? 'hottest' : '' };
      const element = html('tr', attributes, ...cells.map((cell) => html('td', {}, cell)));
      element.style.setProperty('--share', `${(100 * total) / most}%`);
      return element;
    });
    return html(
      'table',
      {},
      html('tr', {}, ...headings.map((each) => html('th', {}, each))),
      ...body,
    );
  }
}

/** @param {CodeRow[]} rows */
function hottest(rows) {
  return rows.reduce((most, { total }) => Math.max(most, total), 0);
}

/** @param {Listing} listing */
function buildFileName({ inlined, file, problem }) {
  return html(
    'h3',
    {},
    inlined && `${shortName(inlined)}, inlined from `,
    file,
    problem && html('b', {}, ` is ${problem}`),
  );
}
