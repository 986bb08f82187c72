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

  /** The last row that half of the stacks reach. */
  get medianRow() {
    /** @param {number} row */
    const pixelsIn = (row) => this.row(row).reduce((sum, tile) => sum + tile.right - tile.left, 0);
    let row = this.zoomedRow;
    while (2 * pixelsIn(row + 1) > pixelsIn(0)) row++;
    return row;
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
   * Where a box within the zoomed one lies, even if it is too thin to be drawn.
   * @param {Box} box
   */
  project(box) {
    if (!box.path().includes(this.zoomed)) return undefined;
    return this.#column(box, this.#edge(box.start), this.#edge(box.start + box.width)).at(-1);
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
    const row = [];
    for (const parent of this.#rows[this.#rows.length - 1]) {
      for (const box of lastBoxOf(parent).children) {
        const left = this.#edge(box.start);
        const right = this.#edge(box.start + box.width);
        if (left < right) row.push(this.#tile(box, this.#rows.length, left, right));
      }
    }
    if (row.length > 0) this.#rows.push(row);
    else this.#isComplete = true;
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
