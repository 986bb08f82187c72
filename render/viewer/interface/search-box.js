// The search field, and what it has found.

import { html, icon } from './dom.js';
import { commandButton } from './toolbar.js';

/** @import { Scene } from '../layout/scene.js' */
/** @import { Search } from '../model/search.js' */
/** @import { Viewer } from './viewer.js' */

export class SearchBox {
  #input = html('input', {
    type: 'search',
    placeholder: 'Search by name or pattern',
    'aria-label': 'Search',
    spellcheck: 'false',
    autocapitalize: 'off',
    autocomplete: 'off',
  });
  #result = html('output');

  /** @param {Viewer} viewer */
  constructor(viewer) {
    const input = this.#input;
    this.scene = viewer.scene;
    this.element = html(
      'div',
      { class: 'search', role: 'search' },
      icon('search'),
      input,
      this.#result,
      commandButton(viewer, 'N', 'up'),
      commandButton(viewer, 'n', 'down'),
    );

    // What is typed between one Enter or focus and the next is one step of the history.
    let typing = {};
    input.addEventListener('focus', () => (typing = {}));
    input.addEventListener('input', () =>
      this.scene.store.update({ search: input.value, found: '' }, typing),
    );
    input.addEventListener('keydown', (event) => {
      if (event.key === 'Enter') {
        typing = {};
        viewer.stepMatch(event.shiftKey ? -1 : 1);
      } else if (event.key === 'Escape') {
        this.scene.store.update({ search: '' });
        viewer.stage.focus();
      } else if (event.key === 'ArrowDown') {
        event.preventDefault();
        viewer.stage.focus();
      }
    });
  }

  focus() {
    this.#input.focus();
    this.#input.select();
  }

  render() {
    const { state, search, units } = this.scene;
    if (this.#input.value !== state.search) this.#input.value = state.search;
    const notes = [
      search && describeMatches(search, this.scene),
      search?.isPlainText && 'as text',
      search && describeRank(parseInt(state.match)),
    ];
    this.#result.textContent = notes.filter(Boolean).join(' · ');
    this.#result.title = search ? units.amount(search.matched.weight) : '';
    this.element.classList.toggle('found', Boolean(search?.hits.length));
  }
}

/** @param {number} rank negative if it counts from the end */
function describeRank(rank) {
  if (rank < 0) return rank === -1 ? 'last' : `#${-rank} from last`;
  return rank > 0 && `#${rank}`;
}

/**
 * @param {Search} search
 * @param {Scene} scene
 */
function describeMatches({ hits, matched }, scene) {
  if (hits.length === 0) return 'No match';
  const { before, after } = scene.shares(matched);
  return before ? `${before} → ${after}` : after;
}
