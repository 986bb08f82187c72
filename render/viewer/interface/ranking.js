// The list beside the callers or the callees: those next to the picked function, widest first.

import { changeOf } from '../model/comparison.js';
import { button, html, setContent } from './dom.js';
import { shortName } from '../layout/labels.js';
import { Memo } from '../model/memo.js';
import { formatShare, formatShortShare, formatSigned, groupDigits } from '../model/units.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Pane } from '../layout/pane.js' */
/** @import { Scene } from '../layout/scene.js' */

const MAX_RANKED = 200;

export class Ranking {
  #list = html('ol');
  #footnote = html('p');
  #memo = new Memo();
  /** @type {{box: Box, element: HTMLElement}[]} */
  #rows = [];

  /**
   * @param {string} title
   * @param {Scene} scene
   */
  constructor(title, scene) {
    this.scene = scene;
    this.element = html(
      'section',
      { class: 'ranking', 'aria-label': `Ranked ${title.toLowerCase()}` },
      html('h2', {}, title),
      this.#list,
      this.#footnote,
    );
  }

  /** The row that has the focus. */
  get focused() {
    return this.#rows.find(({ element }) => element === document.activeElement);
  }

  /**
   * Moves the focus up or down, or else to the first row.
   * @param {number} down
   */
  move(down) {
    const { focused } = this;
    this.#rows[focused ? this.#rows.indexOf(focused) + down : 0]?.element.focus();
  }

  /** @param {Pane | null} pane */
  show(pane) {
    this.#memo.get('rows', [pane, this.scene.textSearch], () => this.#fill(pane));
    const current = pane?.zoomed.path()[1];
    for (const { box, element } of this.#rows) {
      element.setAttribute('aria-current', String(box === current));
    }
  }

  /** @param {Pane | null} pane */
  #fill(pane) {
    const { textSearch } = this.scene;
    const ranked = (pane?.layout.root.children ?? [])
      .filter((box) => !textSearch || box.layout.matchedWidth(box, textSearch) > 0)
      .sort((a, b) => b.width - a.width);
    this.#rows = ranked.slice(0, MAX_RANKED).map((box, i) => {
      const { name } = this.scene.profile.frames[box.frame];
      const element = button(
        { title: name, tabindex: i === 0 ? '0' : '-1' },
        () => pane?.zoomTo(box === pane.zoomed ? pane.layout.root : box),
        html('b', {}, this.#sizeOf(box)),
        html('span', {}, shortName(name)),
      );
      element.style.setProperty('--share', `${(100 * box.width) / box.layout.root.width}%`);
      return { box, element };
    });
    const left = ranked.length - this.#rows.length;
    setContent(
      this.#list,
      this.#rows.map(({ element }) => html('li', {}, element)),
    );
    setContent(this.#footnote, [left ? `${groupDigits(left)} more` : !ranked.length && 'None']);
  }

  /** @param {Box} box */
  #sizeOf(box) {
    const { comparison, scale, whole } = this.scene;
    const amounts = box.layout.total(box);
    if (!comparison) return formatShare(amounts.weight, whole);
    const change = formatSigned(changeOf(amounts, scale), (size) => formatShortShare(size, whole));
    const isNoise = !comparison.isReal(box, 'total');
    return html('span', isNoise ? { class: 'noise', title: 'May be noise' } : {}, change);
  }
}
