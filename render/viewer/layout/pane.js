// What the state says about one graph: its zoom, its opened folds and the user's place in it.

import { addressOf, locate } from './box.js';
import { Memo } from '../model/memo.js';
import { PANE_FIELDS, parseNumbers } from '../model/state.js';

/** @import { Box, Layout } from './box.js' */
/** @import { Scene } from './scene.js' */

export class Pane {
  #memo = new Memo();
  #scene;
  #fields;

  /**
   * @param {Scene} scene
   * @param {keyof typeof PANE_FIELDS} name
   * @param {Layout} layout
   */
  constructor(scene, name, layout) {
    this.#scene = scene;
    this.#fields = PANE_FIELDS[name];
    this.name = name;
    this.layout = layout;
  }

  get icicle() {
    return this.name === 'main' ? this.#scene.state.icicle : this.name === 'callees';
  }

  /** Callers and callees are not folded, since a run begins with the very frame that is asked for. */
  get folds() {
    return this.name === 'main' && !this.#scene.state.unfolded;
  }

  get zoomed() {
    return this.#boxIn('zoom') ?? this.layout.root;
  }

  /** The weight that the graph's full width stands for. */
  get span() {
    const { zoomed } = this;
    return (this.name === 'main' && zoomed.depth === 0 && this.#scene.statedSpan) || zoomed.width;
  }

  /** The keyboard's frame. */
  get cursor() {
    return this.#boxIn('at');
  }

  /** How many rows are scrolled out of view, or null until the user scrolls. */
  get scroll() {
    const rows = parseFloat(this.#scene.state[this.#fields.scroll]);
    return Number.isFinite(rows) ? rows : null;
  }

  /** The boxes of the folds that have been opened. */
  get opened() {
    const addresses = this.folds ? this.#scene.state.opened : [];
    return this.#memo.get('opened', [addresses.join()], () => {
      const boxes = [];
      for (const address of addresses) {
        let box = locate(this.layout, parseNumbers(address));
        for (; box.successor; box = box.successor) boxes.push(box);
      }
      return boxes;
    });
  }

  /** @param {Box} box */
  zoomTo(box) {
    this.#scene.store.update({ [this.#fields.zoom]: box.depth ? addressOf(box) : '' });
  }

  /** @param {Box} first of a fold */
  open(first) {
    const { state, store } = this.#scene;
    store.update({ opened: [...state.opened, addressOf(first)] });
  }

  /** @param {Box | null} box */
  noteCursor(box) {
    this.#scene.store.note({ [this.#fields.at]: box ? addressOf(box) : '' });
  }

  /** @param {number} rows */
  noteScroll(rows) {
    this.#scene.store.note({ [this.#fields.scroll]: String(Number(rows.toFixed(2))) });
  }

  /** @param {'zoom' | 'at'} field */
  #boxIn(field) {
    const address = this.#scene.state[this.#fields[field]];
    return this.#memo.get(field, [address], () =>
      address ? locate(this.layout, parseNumbers(address)) : null,
    );
  }
}
