// A graph on the page: it follows its size and its pane, and tells which tile is pointed at.

import { Callouts } from './callouts.js';
import { readTheme } from '../model/colors.js';
import { html, placeOutline, prepareCanvas } from './dom.js';
import { boxColoring } from './emphasis.js';
import { Folding, markOwners } from '../layout/folding.js';
import { Memo } from '../model/memo.js';
import { Painter } from './painter.js';
import { Tiling } from '../layout/tiles.js';
import { Viewport } from './viewport.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Pane } from '../layout/pane.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Tile } from '../layout/tiles.js' */

/** @typedef {{x: number, y: number}} Point in the window */

/**
 * @typedef {object} GraphListener
 * @property {(graph: Graph) => void} point the graph's `pointed` or `anchor` has changed
 * @property {(graph: Graph, event: MouseEvent) => void} activate
 * @property {(box: Box, point: Point) => void} openMenu
 */

export class Graph {
  #canvas = html('canvas');
  #outline = html('div', { class: 'outline' });
  #memo = new Memo();
  /** @type {Tiling | null} */
  #tiling = null;
  /** @type {Point | null} where the mouse is, unless the keyboard has taken over */
  #mouse = null;
  /** @type {Box | null} the box of the tile that the keyboard is on */
  #cursor = null;
  /** @type {Pane | null} null while the graph is hidden */
  pane = null;
  /** @type {Tile | null} under the mouse, or reached by the keyboard */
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
    this.viewport = new Viewport(label, scene, () => {
      this.#noteScroll();
      this.#paint();
    });
    this.scroller = this.viewport.scroller;
    const layers = [this.#canvas, this.callouts.element, this.#outline, this.scroller];
    this.element = html('div', { class: 'graph' }, ...layers, this.viewport.hint);
    this.#listen();
  }

  /** @param {Pane | null} pane null releases the boxes while the graph is hidden */
  show(pane) {
    if (!pane && !this.pane) return;
    this.pane = pane;
    if (pane) {
      this.#cursor = pane.cursor;
      this.element.classList.toggle('icicle', pane.icicle);
      this.#place();
    } else {
      this.#tiling = this.#mouse = this.#cursor = this.pointed = null;
      this.#memo = new Memo();
      this.viewport.clear();
      this.callouts.clear();
      this.listener.point(this);
    }
  }

  /**
   * Points at a box as the keyboard does, and scrolls to it.
   * @param {Box | null} box
   */
  pointAt(box) {
    const tile = this.#tiling?.find(box);
    const { offset } = this.viewport;
    this.#mouse = null;
    this.#cursor = box;
    this.pane?.noteCursor(tile?.fold ? null : box);
    if (tile) this.viewport.reveal(tile.row);
    if (offset !== this.viewport.offset) this.#noteScroll();
    this.#paint();
  }

  /**
   * Returns false if there is no tile in that direction.
   * @param {number} across 1 for right, -1 for left
   * @param {number} down 1 for down, -1 for up
   */
  move(across, down) {
    const { pane, pointed, viewport } = this;
    const tiling = this.#tiling;
    if (!pane || !tiling) return false;
    const firstInView = Math.max(tiling.zoomedRow, Math.ceil(viewport.offset / viewport.rowHeight));
    const to = pointed
      ? tiling.beside(pointed, across, pane.icicle ? down : -down)
      : tiling.row(firstInView).reduce(widerTile, undefined);
    this.pointAt((to ?? pointed)?.box ?? pane.zoomed);
    return to !== undefined;
  }

  /** Opens the fold that is pointed at, or zooms to the frame. */
  activate() {
    if (!this.pointed) return;
    const { box, fold } = this.pointed;
    if (fold) {
      this.#noteScroll();
      this.pane?.open(box);
      if (!this.#mouse) this.pointAt(box);
    } else {
      this.pane?.zoomTo(box);
    }
  }

  /** @param {Box} box */
  pixelsOf(box) {
    const tile = this.#tiling?.find(box);
    return tile ? tile.right - tile.left : 0;
  }

  #noteScroll() {
    this.pane?.noteScroll(this.viewport.offset / this.viewport.rowHeight);
  }

  #listen() {
    const { scroller, listener } = this;
    let isTouch = false;
    /** @param {MouseEvent} event */
    const follow = (event) => {
      if (this.#cursor) this.pointAt(null);
      this.#mouse = { x: event.clientX, y: event.clientY };
      this.#track();
      // A finger does not stay over whatever comes to lie under it.
      if (isTouch) this.pointAt(this.pointed?.box ?? null);
      return this.pointed;
    };
    /** @param {PointerEvent} event */
    const noteDevice = (event) => (isTouch = event.pointerType === 'touch');
    scroller.addEventListener('pointerdown', noteDevice);
    scroller.addEventListener('pointermove', noteDevice);
    scroller.addEventListener('mousemove', (event) => isTouch || follow(event));
    scroller.addEventListener('mouseleave', () => {
      this.#mouse = null;
      this.#track();
    });
    scroller.addEventListener('click', (event) => {
      // The first click of two has moved the frames, so the second would hit another.
      if (event.detail <= 1 && follow(event)) listener.activate(this, event);
    });
    scroller.addEventListener('contextmenu', (event) => {
      const tile = event.button === 2 || isTouch || this.#mouse ? follow(event) : this.pointed;
      if (!tile || tile.fold) return;
      event.preventDefault();
      listener.openMenu(tile.box, this.anchor);
    });
    new ResizeObserver(() => this.#place()).observe(this.element);
  }

  #place() {
    if (!this.pane) return;
    const { zoomed, span, folds, opened, cursor, icicle, scroll } = this.pane;
    const { search, state, tree } = this.scene;
    const width = this.scroller.clientWidth;
    const inputs = [zoomed, span, width, folds, opened, cursor, search, state.change, state.noise];
    this.#tiling = this.#memo.get('tiling', inputs, () => {
      const unfolded = new Tiling(zoomed, span, width, null);
      if (!folds) return unfolded;
      const labelled = this.callouts.boxesToLabel(unfolded, this.#theme);
      const owners = this.#memo.get('owners', [tree], () => markOwners(tree));
      const folding = new Folding(this.scene, owners, [zoomed, cursor, ...opened, ...labelled]);
      return new Tiling(zoomed, span, width, folding);
    });
    this.viewport.show(this.#tiling, icicle, scroll);
    this.#paint();
  }

  get #theme() {
    return readTheme(this.element);
  }

  #paint() {
    const tiling = this.#tiling;
    if (!this.pane || !tiling) return;
    const { clientWidth, clientHeight } = this.scroller;
    const { icicle } = this.pane;
    const { search } = this.scene;
    const { offset, rowHeight } = this.viewport;
    const theme = this.#theme;
    const appearance = [icicle, rowHeight, theme.isDark, devicePixelRatio];

    this.#memo.get('paint', [tiling, offset, clientHeight, ...appearance], () => {
      const coloring = boxColoring(this.scene, theme);
      const isComparison = this.scene.comparison !== null;
      const zoomDepth = tiling.zoomed.depth;
      const style = { theme, coloring, search, isComparison, rowHeight, zoomDepth };
      const last = Math.floor((offset + clientHeight + 1) / rowHeight);
      prepareCanvas(this.#canvas, clientWidth, clientHeight);
      this.painter.setFont(theme);
      for (let row = Math.floor(offset / rowHeight); row <= last; row++) {
        this.painter.paintRow(tiling.row(row), this.viewport.topOf(row), style);
      }
      if (tiling.row(last).length > 0) this.painter.fadeOut(icicle ? clientHeight : 0, clientWidth);
      const bounds = { x: 0, y: offset, width: clientWidth, height: clientHeight };
      this.callouts.show({ tiling, bounds, rowHeight, icicle, theme });
    });
    this.#track();
  }

  /** Brings the outline and the listener up to date, after the mouse or the boxes have moved. */
  #track() {
    const { viewport } = this;
    const bounds = this.scroller.getBoundingClientRect();
    const mouse = this.#mouse;
    const tile = mouse
      ? this.#tiling?.at(viewport.rowAt(mouse.y - bounds.top), mouse.x - bounds.left)
      : this.#tiling?.find(this.#cursor);

    this.pointed = tile ?? null;
    if (tile) {
      const { rowHeight } = viewport;
      const top = viewport.topOf(tile.row);
      const width = tile.right - tile.left - 1;
      placeOutline(this.#outline, { x: tile.left, y: top, width, height: rowHeight - 1 });
      this.anchor = mouse ?? { x: bounds.left + tile.left, y: bounds.top + top + rowHeight / 2 };
    }
    this.#outline.hidden = !tile;
    this.scroller.classList.toggle('pointing', Boolean(tile));
    this.listener.point(this);
  }
}

/**
 * @param {Tile | undefined} a
 * @param {Tile} b
 */
function widerTile(a, b) {
  return a && a.box.width >= b.box.width ? a : b;
}
