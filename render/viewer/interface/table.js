// The table of functions. A comparison has two: what rose and what fell.

import { compareText } from '../model/collections.js';
import { riseOf } from '../model/comparison.js';
import { button, html, setContent } from './dom.js';
import { isMajorChange, markLateRows } from './emphasis.js';
import { distinctNames, shortName } from '../layout/labels.js';
import { LatencyTable } from './latency-table.js';
import { CalleeLayout } from '../layout/layout-callees.js';
import { Memo } from '../model/memo.js';
import { describeWaits } from '../model/owners.js';
import { searchFunction } from '../model/search.js';
import { measureCell, splitLine } from './table-cells.js';
import { groupDigits } from '../model/units.js';

/** @import { Measure } from '../model/comparison.js' */
/** @import { Frame } from '../model/frames.js' */
/** @import { Viewer } from './viewer.js' */

/** Rows are added this many at a time, as the user nears the last one. */
const TABLE_PAGE = 100;

export class FunctionPanel {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.scene = viewer.scene;
    this.tables = [
      new FunctionTable(viewer, 'Functions', 0),
      new FunctionTable(viewer, 'Regressions', 1),
      new FunctionTable(viewer, 'Improvements', -1),
    ];
    this.latencies = this.scene.profile.latencies.length > 0 ? new LatencyTable(this.scene) : null;
    const elements = this.tables.map((table) => table.element);
    this.element = html('aside', { class: 'functions' }, this.latencies?.element, ...elements);
  }

  focus() {
    this.element.querySelector('section:not([hidden]) tbody')?.querySelector('tr')?.focus();
  }

  /** The row that has the focus, with a box that merges all calls of its function. */
  get focusedRow() {
    const element = document.activeElement;
    if (!(element instanceof HTMLTableRowElement) || !this.element.contains(element))
      return undefined;
    const { tree, state } = this.scene;
    const calls = searchFunction(tree, Number(element.dataset.id))?.hits;
    return calls?.length
      ? { element, box: new CalleeLayout(tree, state.order, calls).root }
      : undefined;
  }

  render() {
    const { state, comparison, butterfly } = this.scene;
    this.element.hidden = !state.table;
    this.element.classList.toggle('beside-callers', butterfly !== null);
    if (state.table) this.latencies?.render();
    for (const table of this.tables) {
      table.element.hidden = !state.table || Boolean(comparison) !== Boolean(table.sign);
      if (!table.element.hidden) table.render();
    }
  }
}

class FunctionTable {
  #body = html('tbody');
  #count = html('small');
  #footnote = html('p');
  #memo = new Memo();
  /** @type {number[]} function ids, in the order shown */
  #ranked = [];
  /** @type {Text[]} the name in each row */
  #labels = [];
  /** The sizes that fill a cell's bar. */
  #largest = { self: 0, total: 0 };

  /**
   * @param {Viewer} viewer
   * @param {string} title
   * @param {-1 | 0 | 1} sign of the changes that it lists, or 0 to list weights
   */
  constructor(viewer, title, sign) {
    this.viewer = viewer;
    this.scene = viewer.scene;
    this.sign = sign;
    const delta = sign ? 'Δ ' : '';
    this.headings = {
      self: this.#heading('self', `${delta}Self`),
      total: this.#heading('total', `${delta}Total`),
      name: this.#heading('name', title, this.#count),
    };
    const head = html('thead', {}, html('tr', {}, ...Object.values(this.headings)));
    const table = html('table', { 'aria-label': title }, head, this.#body);
    this.element = html('section', {}, table, this.#footnote);

    this.element.addEventListener('scroll', () => {
      const { scrollTop, clientHeight, scrollHeight } = this.element;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.#addRows();
    });
    this.#body.addEventListener('keydown', (event) => this.#handleKey(event));
  }

  render() {
    const { state, functions, textSearch, sort } = this.scene;
    this.#memo.get('rows', [functions, textSearch, sort, state.sort, state.noise], () =>
      this.#fill(),
    );
    for (const row of this.#body.rows) {
      row.setAttribute('aria-current', String(row.dataset.id === (state.picked || state.found)));
    }
    for (const [column, heading] of Object.entries(this.headings)) {
      const [normal, reversed] =
        column === 'name' ? ['ascending', 'descending'] : ['descending', 'ascending'];
      const order = { [column]: normal, [`-${column}`]: reversed }[sort];
      heading.setAttribute('aria-sort', order ?? 'none');
    }
  }

  /**
   * @param {string} column
   * @param {(string | Node)[]} content
   */
  #heading(column, ...content) {
    const { scene } = this;
    const sort = () => scene.store.amend({ sort: scene.sort === column ? `-${column}` : column });
    return html('th', {}, button({}, sort, ...content));
  }

  #fill() {
    const { functions, comparison, state, sort } = this.scene;
    const hadFocus = this.#body.contains(document.activeElement);
    const measure = sort.endsWith('total') ? 'total' : 'self';
    const all = this.#rank(measure);
    this.#ranked = all.filter(
      (id) =>
        state.noise ||
        !comparison?.isNoise(functions, id, measure) ||
        isMajorChange(this.scene, functions[measure].sum([id])),
    );
    for (const column of /** @type {const} */ (['self', 'total'])) {
      const sizes = this.#sizes(column);
      this.#largest[column] = this.#ranked.reduce(
        (max, id) => Math.max(max, Math.abs(sizes[id])),
        0,
      );
    }

    const left = all.length - this.#ranked.length;
    const more = this.#ranked.length > 0 ? 'more ' : '';
    const footnote = left ? `${groupDigits(left)} ${more}may be noise` : all.length ? '' : 'None';
    setContent(this.#footnote, [footnote]);
    setContent(this.#count, [groupDigits(this.#ranked.length)]);
    setContent(this.#body, []);
    this.#labels = [];
    this.#addRows();
    this.element.scrollTop = 0;
    if (hadFocus) this.#body.rows[0]?.focus();
  }

  /**
   * For each function, its weight or else how far it has moved in this table's direction.
   * @param {Measure} measure
   */
  #sizes(measure) {
    const { functions, scale } = this.scene;
    const { weight, baseline } = functions[measure];
    if (!baseline) return weight.values;
    return weight.values.map((after, id) => this.sign * riseOf(scale * baseline.values[id], after));
  }

  /** @param {Measure} measure */
  #rank(measure) {
    const { functions, textSearch, sort, profile } = this.scene;
    const direction = sort.startsWith('-') ? -1 : 1;
    const byName = sort.endsWith('name');
    const sizes = this.#sizes(measure);
    // The system code above an owner has the same total as the owner, and comes after it.
    const selves = profile.owners ? this.#sizes('self') : sizes;
    const totals = profile.owners ? this.#sizes('total') : sizes;
    const isLate = markLateRows(this.scene, sizes, this.#sizes('self'));
    /** @type {(a: number, b: number) => number} */
    const compareNames = (a, b) => compareText(profile.frames[a].name, profile.frames[b].name);

    return [...functions.ids]
      .filter((id) => (!textSearch || textSearch.marks[id]) && (!this.sign || sizes[id] > 0))
      .sort(
        (a, b) =>
          isLate[a] - isLate[b] ||
          direction *
            (byName
              ? compareNames(a, b)
              : sizes[b] - sizes[a] || selves[b] - selves[a] || totals[b] - totals[a]) ||
          compareNames(a, b),
      );
  }

  /** A new row may look like an earlier one, so all are named again. */
  #addRows() {
    const first = this.#labels.length;
    const ids = this.#ranked.slice(0, first + TABLE_PAGE);
    if (ids.length === first) return;
    const names = distinctNames(ids.map((id) => this.scene.profile.frames[id].name));
    ids.forEach((id, i) => {
      const label = (this.#labels[i] ??= new Text());
      label.data = names[i];
      if (i >= first) this.#body.append(this.#row(id, label));
    });
  }

  /**
   * @param {number} id
   * @param {Text} label
   */
  #row(id, label) {
    const { functions, profile, tree, comparison, sort, state } = this.scene;
    const { kinds, waker } = tree.owners
      ? describeWaits(tree, functions.nodesOf(id, 'ending'))
      : {};
    const frame = profile.frames[id];
    const { weight, baseline } = functions.total.sum([id]);
    const presence = weight === 0n ? 'removed' : baseline === 0n && 'new';
    const measure = sort.endsWith('total') ? 'total' : 'self';
    const isDoubtful = !state.noise && comparison?.isNoise(functions, id, measure);
    const row = html(
      'tr',
      { tabindex: id === this.#ranked[0] ? '0' : '-1', 'data-id': String(id) },
      measureCell(this.scene, id, 'self', this.#largest.self),
      measureCell(this.scene, id, 'total', this.#largest.total),
      html(
        'td',
        { title: frame.name },
        isDoubtful
          ? html('em', { title: 'Large, but too few to be sure' }, 'unsure')
          : presence && html('em', {}, presence),
        label,
        html('small', {}, originOf(frame)),
        splitLine(this.scene, id, measure),
        (kinds || waker) &&
          html(
            'div',
            { class: 'wait', title: waker ? `Woken mostly by ${waker}` : '' },
            kinds && html('em', {}, kinds),
            waker && html('span', {}, `woken by ${shortName(waker)}`),
          ),
      ),
    );
    row.addEventListener('click', () => (this.sign ? this.viewer.find(id) : this.viewer.pick(id)));
    return row;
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

/**
 * Where a function is from, in a word. An unnamed frame is called after its module already.
 * @param {Frame} frame
 */
function originOf({ name, kind, isUnnamed, module }) {
  const file = module.split('/').at(-1);
  if (isUnnamed || name.endsWith(` (${file})`)) return '';
  return kind === 'kernel' ? kind : file;
}
