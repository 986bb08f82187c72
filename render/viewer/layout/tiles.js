// Decides which row and which pixels each box gets.
//
// A box is drawn if it covers the centre of a column of pixels. Frames thinner than a pixel are
// thus sampled and not dropped: together they fill their share of the picture.

import { bisect } from '../model/numbers.js';

/** @import { Box } from './box.js' */
/** @import { Folding } from './folding.js' */

/**
 * @typedef {object} Tile
 * @property {Box} box of a fold, the first
 * @property {Box[] | null} fold the boxes that share this tile, if there are several
 * @property {number} row
 * @property {number} left
 * @property {number} right
 */

const MIN_READABLE_PIXELS = 28;

/** The tiles of each row, from left to right. A row is placed when it is first asked for. */
export class Tiling {
  /** @type {Tile[][]} */
  #rows;
  #folding;
  #isComplete = false;

  /**
   * @param {Box} zoomed
   * @param {number} span the weight that `width` stands for
   * @param {number} width in pixels
   * @param {Folding | null} folding which must keep the zoomed box
   */
  constructor(zoomed, span, width, folding) {
    this.zoomed = zoomed;
    this.pixelsPerWeight = width / span;
    this.#folding = folding;
    const right = span > 0 ? this.#edge(zoomed.start + zoomed.width) : width;
    this.#rows = this.#column(zoomed, 0, right).map((tile) => [tile]);
    this.zoomedRow = this.#rows.length - 1;
  }

  /** How many rows have been placed so far. */
  get placed() {
    return this.#rows.length;
  }

  /**
   * The first of the `count` rows in which most of the width ends, and of those the nearest to the
   * root. Only tiles that are wide enough to read count, or a thin tower would draw the eye.
   * @param {number} count
   * @param {number} spare how many of them to leave empty beyond that width, if not all fits
   */
  hottestRows(count, spare) {
    const covered = [];
    for (let tiles = this.#rows[0]; tiles.length > 0;) {
      covered.push(tiles.reduce((sum, { left, right }) => sum + right - left, 0));
      tiles = this.#above(tiles, MIN_READABLE_PIXELS);
    }
    if (covered.length <= count) return 0;
    const length = Math.max(1, count - spare);
    const ending = covered.map((pixels, first, all) => pixels - (all[first + length] ?? 0));
    return ending.reduce((best, pixels, first) => (pixels > ending[best] ? first : best), 0);
  }

  /** @param {number} row */
  row(row) {
    while (row >= this.#rows.length && !this.#isComplete) this.#placeRow();
    return this.#rows[row] ?? [];
  }

  /**
   * @param {number} row
   * @param {number} x
   */
  at(row, x) {
    const tiles = this.row(row);
    const tile = tiles.at(bisect(tiles.length, (i) => tiles[i].right > x));
    return tile && tile.left <= x ? tile : undefined;
  }

  /** @param {Box | null} box */
  find(box) {
    if (!box) return undefined;
    const x = Math.max(0, this.#edge(box.start) || 0);
    let tile = this.at(0, x);
    while (tile && tile.box.depth < box.depth) tile = this.at(tile.row + 1, x);
    return tile?.box === box ? tile : undefined;
  }

  /**
   * Where a box within the zoomed one lies, even if it is too thin to be drawn, unless it is folded
   * away.
   * @param {Box} box
   */
  project(box) {
    const path = box.path();
    if (path[this.zoomed.depth] !== this.zoomed) return undefined;
    const tiles = this.#column(box, this.#edge(box.start), this.#edge(box.start + box.width));
    const isShown = tiles.every((tile) => path[lastBoxOf(tile).depth] === lastBoxOf(tile));
    return isShown ? tiles.at(-1) : undefined;
  }

  /**
   * The tile that an arrow key leads to: a neighbour in the row, the parent or the widest child.
   * @param {Tile} tile
   * @param {number} across -1, 0 or 1
   * @param {number} deeper -1, 0 or 1
   * @returns {Tile | undefined}
   */
  beside(tile, across, deeper) {
    const row = this.row(tile.row + deeper);
    if (across !== 0) return row[row.indexOf(tile) + across];
    if (deeper < 0) return this.at(tile.row - 1, tile.left);
    const children = row.filter(({ box }) => box.parent === lastBoxOf(tile));
    return children.sort((a, b) => b.box.width - a.box.width)[0];
  }

  /**
   * The tiles from the root to a box.
   * @param {Box} box
   * @param {number} left
   * @param {number} right
   */
  #column(box, left, right) {
    const path = box.path();
    /** @type {Tile[]} */
    const tiles = [];
    for (let depth = 0; depth < path.length; depth += tiles.at(-1)?.fold?.length ?? 1) {
      tiles.push(this.#tile(path[depth], tiles.length, left, right));
    }
    return tiles;
  }

  #placeRow() {
    const row = this.#above(this.#rows[this.#rows.length - 1], 1);
    if (row.length > 0) this.#rows.push(row);
    else this.#isComplete = true;
  }

  /**
   * The tiles of the next row that stand on these.
   * @param {Tile[]} parents
   * @param {number} minPixels
   */
  #above(parents, minPixels) {
    const tiles = [];
    for (const parent of parents) {
      for (const box of lastBoxOf(parent).children) {
        const left = this.#edge(box.start);
        const right = this.#edge(box.start + box.width);
        if (right - left >= minPixels) tiles.push(this.#tile(box, parent.row + 1, left, right));
      }
    }
    return tiles;
  }

  /**
   * @param {Box} box
   * @param {number} row
   * @param {number} left
   * @param {number} right
   * @returns {Tile}
   */
  #tile(box, row, left, right) {
    return { box, fold: this.#folding?.runFrom(box) ?? null, row, left, right };
  }

  /** @param {number} weight */
  #edge(weight) {
    return Math.round((weight - this.zoomed.start) * this.pixelsPerWeight);
  }
}

/** @param {Tile} tile */
export function lastBoxOf({ box, fold }) {
  return fold ? fold[fold.length - 1] : box;
}
