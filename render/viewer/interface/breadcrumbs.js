// The ancestors of the zoomed frame, and a chip for each active filter or selection.

import { button, html, icon, setContent } from './dom.js';
import { shortName } from '../layout/labels.js';
import { buildCompareButton, selectionHint } from './selection.js';
import { threadLabel } from '../model/threads.js';
import { formatShare } from '../model/units.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Block } from '../model/grid.js' */
/** @import { State } from '../model/state.js' */
/** @import { Viewer } from './viewer.js' */

/** The root and this many of the nearest frames are listed. The graph itself shows the rest. */
const NEAREST_CRUMBS = 4;
/** More picked threads than this share one chip. */
const MAX_THREAD_CHIPS = 3;
const FILTER_LABELS = /** @type {const} */ ({ focus: 'Focus', ignore: 'Ignore', hide: 'Hide' });

export class Breadcrumbs {
  element = html('nav', { class: 'breadcrumbs', 'aria-label': 'Breadcrumbs' });

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.scene = viewer.scene;
  }

  render() {
    const { zoomed, butterfly, units, whole } = this.scene;
    const shown = butterfly?.callees.root ?? zoomed;
    const { weight, baseline } = shown.layout.total(shown);
    const size =
      baseline === null
        ? `${formatShare(weight, whole)} · ${units.amount(weight)}`
        : `${units.amount(baseline)} → ${units.amount(weight)}`;
    const hadFocus = this.element.contains(document.activeElement);
    const menu = button(
      { class: 'square', 'aria-label': 'Actions on this frame' },
      () => this.viewer.openMenu(shown, menu.getBoundingClientRect()),
      icon('more'),
    );

    setContent(this.element, [
      ...this.#chips(),
      !butterfly && html('ol', {}, ...this.#crumbs(zoomed)),
      html('span', { class: 'shown' }, size),
      shown.frame !== 0 && menu,
      html('span', { class: 'hint' }, selectionHint(this.scene)),
    ]);
    if (hadFocus) this.viewer.stage.focus();
  }

  /** @param {Box} zoomed */
  #crumbs(zoomed) {
    const [root, ...path] = zoomed.path();
    /** @param {Box} box */
    const crumb = (box) => {
      const { name } = this.scene.profile.frames[box.frame];
      return html(
        'li',
        {},
        button({ title: name }, () => this.scene.mainPane.zoomTo(box), shortName(name)),
      );
    };
    return [
      crumb(root),
      path.length > NEAREST_CRUMBS && html('li', {}, '…'),
      ...path.slice(-NEAREST_CRUMBS).map(crumb),
    ];
  }

  #chips() {
    const { state, selection, versus, map, butterfly, profile } = this.scene;
    const filters = /** @type {const} */ (['focus', 'ignore', 'hide']).flatMap((field) =>
      state[field].map((name) => {
        const others = state[field].filter((other) => other !== name);
        return this.#chip(FILTER_LABELS[field], shortName(name), { [field]: others });
      }),
    );
    const picked = butterfly && profile.frames[butterfly.callees.root.frame];
    const found = Number(state.found) ? profile.frames[Number(state.found)] : undefined;
    /** @param {Block} block */
    const describe = (block) => map?.describe(block, this.scene.times).join(', ') ?? '';
    return [
      versus && this.#chip('Before', describe(versus), { versus: '' }),
      selection && this.#chip(versus ? 'After' : 'Selected', describe(selection), { cells: '' }),
      buildCompareButton(this.scene),
      ...this.#threadChips(),
      ...filters,
      found && this.#chip('Found', shortName(found.name), { found: '' }),
      picked && this.#chip('Function', shortName(picked.name), { picked: '' }),
    ];
  }

  #threadChips() {
    const { pickedThreads: picked, state } = this.scene;
    if (picked.length > MAX_THREAD_CHIPS) {
      return [this.#chip('Threads', String(picked.length), { threads: [] })];
    }
    return picked.map((thread) => {
      const threads = state.threads.filter((key) => key !== thread.key);
      return this.#chip('Thread', threadLabel(thread), { threads });
    });
  }

  /**
   * @param {string} label
   * @param {string} text
   * @param {Partial<State>} removal
   */
  #chip(label, text, removal) {
    const remove = () => this.scene.store.update(removal);
    return button(
      { class: 'chip', title: 'Remove' },
      remove,
      `${label} `,
      html('b', {}, text),
      icon('close'),
    );
  }
}
