// The part of a graph's rows that is scrolled into view.

import { html } from './dom.js';
import { clamp } from '../model/numbers.js';
import { formatCount } from '../model/units.js';

/** @import { Scene } from '../layout/scene.js' */
/** @import { Tiling } from '../layout/tiles.js' */

const MIN_ROW_HEIGHT = 19;
const MAX_ROW_HEIGHT = 26;
/** How many rows stay in view beyond the one that is scrolled to. */
const CONTEXT_ROWS = 2;
/** Rows out of view matter only to the scroll bar, which waits until the user pauses. */
const SETTLE_MILLISECONDS = 150;

export class Viewport {
  #extent = html('div', { class: 'extent' });
  /** @type {Tiling | null} */
  #tiling = null;
  #settleTimer = 0;
  #icicle = false;
  /** The offset that was last set or reported. */
  #known = 0;
  rowHeight = MIN_ROW_HEIGHT;
  /** Says how many rows lie beyond the root's edge. */
  hint = html('div', { class: 'more-rows' });

  /**
   * @param {string} label
   * @param {Scene} scene
   * @param {() => void} onScroll called when the user has scrolled
   */
  constructor(label, scene, onScroll) {
    this.scene = scene;
    this.scroller = html(
      'div',
      { class: 'scroller', tabindex: '0', role: 'application', 'aria-label': label },
      this.#extent,
    );
    this.scroller.addEventListener('scroll', () => {
      if (this.offset === this.#known) return;
      this.#noteOffset();
      onScroll();
    });
  }

  /** How far the root's edge is scrolled out of view. A flame's scroller counts from the bottom. */
  get offset() {
    return Math.abs(this.scroller.scrollTop);
  }

  set offset(pixels) {
    this.#reach(pixels + this.scroller.clientHeight);
    if (pixels !== this.offset)
      this.scroller.scrollTop = Math.max(0, Math.round(pixels)) * (this.#icicle ? 1 : -1);
    this.#noteOffset();
  }

  /**
   * @param {Tiling} tiling
   * @param {boolean} icicle
   * @param {number | null} scroll in rows, or null for the zoomed frame or else the hot code
   */
  show(tiling, icicle, scroll) {
    const { frameHeight, fontSize } = this.scene.settings;
    const fitting = Math.floor(this.scroller.clientHeight / (this.scene.shape.height + 1));
    this.rowHeight =
      frameHeight ||
      clamp(fitting, Math.max(MIN_ROW_HEIGHT, Math.ceil(fontSize) + 7), MAX_ROW_HEIGHT);
    if (tiling !== this.#tiling) {
      clearTimeout(this.#settleTimer);
      this.#settleTimer = setTimeout(() => this.#reach(Infinity), SETTLE_MILLISECONDS);
    }
    this.#tiling = tiling;
    this.#icicle = icicle;
    this.offset = Math.max(0, scroll ?? this.#firstRow(tiling)) * this.rowHeight;
  }

  clear() {
    this.#tiling = null;
  }

  /**
   * Scrolls as little as it takes to show a row.
   * @param {number} row
   */
  reveal(row) {
    const lowest = (row + 1 + CONTEXT_ROWS) * this.rowHeight - this.scroller.clientHeight;
    this.offset = Math.min(Math.max(this.offset, lowest), row * this.rowHeight);
  }

  /** @param {number} row */
  topOf(row) {
    const fromRoot = row * this.rowHeight - this.offset;
    return this.#icicle ? fromRoot : this.scroller.clientHeight - fromRoot - this.rowHeight + 1;
  }

  /** @param {number} y */
  rowAt(y) {
    const fromRoot = this.#icicle ? y : this.scroller.clientHeight - y;
    return Math.floor((fromRoot + this.offset) / this.rowHeight);
  }

  #noteOffset() {
    this.#known = this.offset;
    const rows = Math.round(this.#known / this.rowHeight);
    // Those before a zoomed frame are in the breadcrumbs.
    const isNews = rows > (this.#tiling?.zoomedRow ?? 0);
    const side = this.#icicle ? 'above' : 'below';
    const text = isNews ? `${formatCount(rows, 'more row')} ${side}` : '';
    if (text !== this.hint.textContent) this.hint.textContent = text;
  }

  /** @param {Tiling} tiling */
  #firstRow(tiling) {
    const { frame, layout } = tiling.zoomed;
    const rows = this.scroller.clientHeight / this.rowHeight;
    if (frame !== 0 || layout.fromLeaf)
      return tiling.zoomedRow - clamp(Math.floor(rows) - CONTEXT_ROWS, 0, CONTEXT_ROWS);
    return tiling.hottestRows(Math.floor(rows), CONTEXT_ROWS);
  }

  /**
   * Makes room to scroll to at least this distance from the root, if the graph is that tall.
   * @param {number} pixels
   */
  #reach(pixels) {
    if (!this.#tiling) return;
    this.#tiling.row(Math.ceil(pixels / this.rowHeight));
    this.#extent.style.height = `${this.#tiling.placed * this.rowHeight}px`;
  }
}
