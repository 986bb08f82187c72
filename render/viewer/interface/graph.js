// A graph on the page: it scrolls, follows its size, and tells which box is pointed at.

import { Callouts } from './callouts.js';
import { readTheme } from '../model/colors.js';
import { html, placeOutline, prepareCanvas } from './dom.js';
import { boxColoring } from './emphasis.js';
import { Memo } from '../model/memo.js';
import { clamp } from '../model/numbers.js';
import { Painter } from './painter.js';
import { Tiling } from '../layout/tiles.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Scene } from '../layout/scene.js' */

/** @typedef {{x: number, y: number}} Point in the window */

/**
 * @typedef {object} GraphListener
 * @property {(graph: Graph) => void} point the graph's `pointed` or `anchor` has changed
 * @property {(box: Box, event: MouseEvent) => void} activate
 * @property {(box: Box, point: Point) => void} openMenu
 */

const MIN_ROW_HEIGHT = 19;
const MAX_ROW_HEIGHT = 26;
/** How many ancestors stay in view after a zoom. */
const CONTEXT_ROWS = 2;
/** Rows out of view matter only to the scroll bar, which waits until the user pauses. */
const SETTLE_MILLISECONDS = 150;

export class Graph {
  #canvas = html('canvas');
  #outline = html('div', { class: 'outline' });
  #extent = html('div', { class: 'extent' });
  #memo = new Memo();
  /** @type {Tiling | null} */
  #tiling = null;
  #settleTimer = 0;
  #rowHeight = MIN_ROW_HEIGHT;
  /** @type {{zoomed: Box, span: number, icicle: boolean} | null} */
  #shown = null;
  /** @type {Point | null} where the mouse is, unless the keyboard has taken over */
  #mouse = null;
  /** @type {Box | null} under the mouse, or reached by the keyboard */
  pointed = null;
  /** @type {Point} where to show something about `pointed` */
  anchor = { x: 0, y: 0 };

  /**
   * @param {string} label
   * @param {Scene} scene
   * @param {GraphListener} listener
   */
  constructor(label, scene, listener) {
    this.scene = scene;
    this.listener = listener;
    this.painter = new Painter(this.#canvas, scene);
    this.callouts = new Callouts(scene, this.painter);
    this.scroller = html(
      'div',
      { class: 'scroller', tabindex: '0', role: 'application', 'aria-label': label },
      this.#extent,
    );
    const layers = [this.#canvas, this.callouts.element, this.#outline, this.scroller];
    this.element = html('div', { class: 'graph' }, ...layers);
    this.#listen();
  }

  /**
   * @param {Box} zoomed
   * @param {number} span the weight that the full width stands for
   * @param {boolean} icicle
   */
  show(zoomed, span, icicle) {
    const hasMoved = zoomed !== this.#shown?.zoomed || icicle !== this.#shown.icicle;
    this.#shown = { zoomed, span, icicle };
    this.element.classList.toggle('icicle', icicle);
    this.#place();
    if (hasMoved) this.#offset = (zoomed.depth - CONTEXT_ROWS) * this.#rowHeight;
    this.#paint();
  }

  /** Releases the boxes while the graph is hidden. */
  clear() {
    if (!this.#shown) return;
    this.#shown = this.#tiling = this.#mouse = this.pointed = null;
    this.#memo = new Memo();
    this.callouts.clear();
    this.listener.point(this);
  }

  /**
   * Points at a box as the keyboard does, and scrolls to it.
   * @param {Box | null} box
   */
  pointAt(box) {
    this.#mouse = null;
    this.pointed = box;
    if (box) {
      const lowest = (box.depth + 1 + CONTEXT_ROWS) * this.#rowHeight - this.scroller.clientHeight;
      this.#offset = Math.min(Math.max(this.#offset, lowest), box.depth * this.#rowHeight);
    }
    this.#paint();
  }

  /**
   * @param {number} across 1 for right, -1 for left
   * @param {number} down 1 for down, -1 for up
   */
  move(across, down) {
    if (!this.#shown) return;
    const from = this.#tiling?.find(this.pointed);
    const to = from && this.#tiling?.beside(from, across, this.#shown.icicle ? down : -down);
    this.pointAt((to ?? from)?.box ?? this.#shown.zoomed);
  }

  /** @param {Box} box */
  pixelsOf(box) {
    const tile = this.#tiling?.find(box);
    return tile ? tile.right - tile.left : 0;
  }

  /** How far the root's edge is scrolled out of view. A flame's scroller counts from the bottom. */
  get #offset() {
    return Math.abs(this.scroller.scrollTop);
  }

  set #offset(pixels) {
    this.#reach(pixels + this.scroller.clientHeight);
    this.scroller.scrollTop = Math.max(0, pixels) * (this.#shown?.icicle ? 1 : -1);
  }

  #listen() {
    const { scroller, listener } = this;
    /** @param {MouseEvent} event */
    const follow = (event) => {
      this.#mouse = { x: event.clientX, y: event.clientY };
      this.#track();
      return this.pointed;
    };
    scroller.addEventListener('mousemove', follow);
    scroller.addEventListener('mouseleave', () => {
      if (!this.#mouse) return;
      this.#mouse = this.pointed = null;
      this.#track();
    });
    scroller.addEventListener('click', (event) => {
      const box = follow(event);
      if (box) listener.activate(box, event);
    });
    scroller.addEventListener('contextmenu', (event) => {
      const box = event.button === 2 || this.#mouse ? follow(event) : this.pointed;
      if (!box) return;
      event.preventDefault();
      listener.openMenu(box, this.anchor);
    });
    scroller.addEventListener('scroll', () => this.#paint());
    new ResizeObserver(() => {
      this.#place();
      this.#paint();
    }).observe(this.element);
  }

  #place() {
    if (!this.#shown) return;
    const { zoomed, span } = this.#shown;
    const { clientWidth, clientHeight } = this.scroller;
    const { frameHeight, fontSize } = this.scene.settings;
    const fitting = Math.floor(clientHeight / (this.scene.shape.height + 1));
    this.#rowHeight =
      frameHeight ||
      clamp(fitting, Math.max(MIN_ROW_HEIGHT, Math.ceil(fontSize) + 7), MAX_ROW_HEIGHT);
    this.#tiling = this.#memo.get('tiling', [zoomed, span, clientWidth], () => {
      clearTimeout(this.#settleTimer);
      this.#settleTimer = setTimeout(() => this.#reach(Infinity), SETTLE_MILLISECONDS);
      return new Tiling(zoomed, span, clientWidth);
    });
    this.#reach(this.#offset + clientHeight);
  }

  /**
   * Makes room to scroll to at least this distance from the root, if the graph is that tall.
   * @param {number} pixels
   */
  #reach(pixels) {
    if (!this.#tiling) return;
    this.#tiling.row(Math.ceil(pixels / this.#rowHeight));
    this.#extent.style.height = `${this.#tiling.placed * this.#rowHeight}px`;
  }

  #paint() {
    const tiling = this.#tiling;
    if (!this.#shown || !tiling) return;
    const { clientWidth, clientHeight } = this.scroller;
    const { zoomed, icicle } = this.#shown;
    const { search, state } = this.scene;
    const theme = readTheme(this.element);
    const offset = this.#offset;
    const appearance = [icicle, search, state.change, state.noise, theme.isDark, devicePixelRatio];

    this.#memo.get('paint', [tiling, offset, clientHeight, ...appearance], () => {
      const rowHeight = this.#rowHeight;
      const coloring = boxColoring(this.scene, theme);
      const isComparison = this.scene.comparison !== null;
      const style = { theme, coloring, search, isComparison, rowHeight, zoomDepth: zoomed.depth };
      const last = Math.floor((offset + clientHeight + 1) / rowHeight);
      prepareCanvas(this.#canvas, clientWidth, clientHeight);
      for (let depth = Math.floor(offset / rowHeight); depth <= last; depth++) {
        this.painter.paintRow(tiling.row(depth), this.#topOf(depth), style);
      }
      if (tiling.row(last).length > 0) this.painter.fadeOut(icicle ? clientHeight : 0, clientWidth);
      const bounds = { x: 0, y: offset, width: clientWidth, height: clientHeight };
      this.callouts.show({ tiling, bounds, rowHeight, icicle, theme });
    });
    this.#track();
  }

  /** Brings the outline and the listener up to date, after the mouse or the boxes have moved. */
  #track() {
    const bounds = this.scroller.getBoundingClientRect();
    const mouse = this.#mouse;
    const tile = mouse
      ? this.#tiling?.at(this.#depthAt(mouse.y - bounds.top), mouse.x - bounds.left)
      : this.#tiling?.find(this.pointed);

    this.pointed = tile?.box ?? null;
    this.#outline.hidden = !tile;
    this.scroller.classList.toggle('pointing', Boolean(tile));
    if (tile) {
      const top = this.#topOf(tile.box.depth);
      const width = tile.right - tile.left - 1;
      placeOutline(this.#outline, { x: tile.left, y: top, width, height: this.#rowHeight - 1 });
      this.anchor = mouse ?? {
        x: bounds.left + tile.left,
        y: bounds.top + top + this.#rowHeight / 2,
      };
    }
    this.listener.point(this);
  }

  /** @param {number} depth */
  #topOf(depth) {
    const fromRoot = depth * this.#rowHeight - this.#offset;
    return this.#shown?.icicle
      ? fromRoot
      : this.scroller.clientHeight - fromRoot - this.#rowHeight + 1;
  }

  /** @param {number} y */
  #depthAt(y) {
    const fromRoot = this.#shown?.icicle ? y : this.scroller.clientHeight - y;
    return Math.floor((fromRoot + this.#offset) / this.#rowHeight);
  }
}
