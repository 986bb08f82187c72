// The table of functions. In a comparison it ranks changes and not weights.

import { compareText } from './box.js';
import { button, html, setContent } from './dom.js';
import { Memo } from './scene.js';
import { shortName } from './trail.js';
import { changeOf, formatShare, formatSigned } from './units.js';

/** @import { Ledger } from './ledger.js' */
/** @import { Viewer } from './viewer.js' */

/** Rows are added this many at a time, as the reader nears the last one. */
const TABLE_PAGE = 100;
const TABLE_COLUMNS = { self: 'Self', total: 'Total', name: 'Function' };

export class FunctionTable {
  #body = html('tbody');
  #memo = new Memo();
  /** @type {number[]} function ids, in the order shown */
  #ranked = [];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.scene = viewer.scene;
    this.headings = Object.entries(TABLE_COLUMNS).map(([column, label]) => {
      const text = this.scene.profile.change && column !== 'name' ? `Δ ${label}` : label;
      return {
        column,
        cell: html(
          'th',
          {},
          button({}, () => this.#sortBy(column), text),
        ),
      };
    });
    const head = html('thead', {}, html('tr', {}, ...this.headings.map(({ cell }) => cell)));
    const table = html('table', { 'aria-label': 'Functions' }, head, this.#body);
    this.element = html('aside', { class: 'functions' }, table);

    this.element.addEventListener('scroll', () => {
      const { scrollTop, clientHeight, scrollHeight } = this.element;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.#addRows();
    });
    this.#body.addEventListener('keydown', (event) => this.#handleKey(event));
  }

  focus() {
    this.#body.rows[0]?.focus();
  }

  render() {
    const { state } = this.scene;
    this.element.hidden = !state.table;
    if (!state.table) return;

    this.#memo.get('rows', [this.scene.functions, this.scene.search, state.sort], () => {
      const hadFocus = this.#body.contains(document.activeElement);
      this.#ranked = this.#rank();
      setContent(this.#body, []);
      this.#addRows();
      this.element.scrollTop = 0;
      if (hadFocus) this.focus();
    });
    for (const row of this.#body.rows) {
      row.setAttribute('aria-current', String(row.dataset.id === state.picked));
    }
    for (const { column, cell } of this.headings) {
      const [usual, reversed] =
        column === 'name' ? ['ascending', 'descending'] : ['descending', 'ascending'];
      const order = { [column]: usual, [`-${column}`]: reversed }[state.sort];
      cell.setAttribute('aria-sort', order ?? 'none');
    }
  }

  /** @param {string} column */
  #sortBy(column) {
    this.scene.store.amend({ sort: this.scene.state.sort === column ? `-${column}` : column });
  }

  #rank() {
    const { functions, search, state, profile } = this.scene;
    const direction = state.sort.startsWith('-') ? -1 : 1;
    const byName = state.sort.endsWith('name');
    const { weight, baseline } = state.sort.endsWith('total') ? functions.total : functions.self;
    /** @param {number} id */
    const size = (id) => weight.values[id] - profile.scale * (baseline?.values[id] ?? 0);
    /** @type {(a: number, b: number) => number} */
    const compareNames = (a, b) => compareText(profile.frames[a].name, profile.frames[b].name);

    return [...functions.ids]
      .filter((id) => !search || search.marks[id])
      .sort(
        (a, b) =>
          direction * (byName ? compareNames(a, b) : size(b) - size(a)) || compareNames(a, b),
      );
  }

  #addRows() {
    const first = this.#body.rows.length;
    this.#body.append(...this.#ranked.slice(first, first + TABLE_PAGE).map((id) => this.#row(id)));
  }

  /** @param {number} id */
  #row(id) {
    const { functions, profile } = this.scene;
    const { name, module } = profile.frames[id];
    const row = html(
      'tr',
      { tabindex: id === this.#ranked[0] ? '0' : '-1', 'data-id': String(id) },
      this.#weightCell(functions.self, id),
      this.#weightCell(functions.total, id),
      html(
        'td',
        { title: name },
        shortName(name),
        ' ',
        html('small', {}, module.split('/').at(-1)),
      ),
    );
    row.addEventListener('click', () => this.viewer.pick(id));
    return row;
  }

  /**
   * @param {Ledger} ledger
   * @param {number} id
   */
  #weightCell(ledger, id) {
    const { units, whole, profile, settings } = this.scene;
    const amounts = ledger.sum([id]);
    const change = profile.change ? changeOf(amounts, profile.scale) : null;
    const part = change === null ? amounts.weight : Math.abs(change);
    const of = change === null ? whole.weight : profile.scale * Number(whole.baseline);

    const cell =
      change === null
        ? html('td', { title: units.amount(amounts.weight) }, formatShare(part, of))
        : html(
            'td',
            { title: formatSigned(change, (size) => units.estimate(size)) },
            formatSigned(change, (size) => formatShare(size, of)),
          );
    cell.style.setProperty('--share', `${Math.min(100, (100 * Number(part)) / Number(of))}%`);
    if (change) cell.style.setProperty('--bar', settings.ramp.at(change > 0 ? -1 : 0) ?? '');
    return cell;
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const row = event.target;
    if (!(row instanceof HTMLTableRowElement)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) this.#body.rows[row.sectionRowIndex + step]?.focus();
    else if (event.key === 'Enter') row.click();
    else return;
    event.preventDefault();
  }
}
