// Decides which pixels each box gets.
//
// A box is drawn if it covers the centre of a column of pixels. Frames thinner than a pixel are
// thus sampled and not dropped: together they fill their share of the picture.

import { bisect } from '../model/numbers.js';

/** @import { Box } from './box.js' */

/** @typedef {{box: Box, left: number, right: number}} Tile */

/** The tiles of each depth, from left to right. A row is placed when it is first asked for. */
export class Tiling {
  /** @type {Tile[][]} */
  #rows;
  #isComplete = false;

  /**
   * @param {Box} zoomed
   * @param {number} span the weight that `width` stands for
   * @param {number} width in pixels
   */
  constructor(zoomed, span, width) {
    this.zoomed = zoomed;
    this.pixelsPerWeight = width / span;
    const right = span > 0 ? this.#edge(zoomed.start + zoomed.width) : width;
    this.#rows = zoomed.path().map((box) => [{ box, left: 0, right }]);
  }

  /** How many rows have been placed so far. */
  get placed() {
    return this.#rows.length;
  }

  /** @param {number} depth */
  row(depth) {
    while (depth >= this.#rows.length && !this.#isComplete) this.#placeRow();
    return this.#rows[depth] ?? [];
  }

  /**
   * @param {number} depth
   * @param {number} x
   */
  at(depth, x) {
    const row = this.row(depth);
    const tile = row.at(bisect(row.length, (i) => row[i].right > x));
    return tile && tile.left <= x ? tile : undefined;
  }

  /** @param {Box | null} box */
  find(box) {
    return box ? this.row(box.depth).find((tile) => tile.box === box) : undefined;
  }

  /**
   * Where a box within the zoomed one lies, even if it is too thin to be drawn.
   * @param {Box} box
   * @returns {Tile | undefined}
   */
  project(box) {
    if (!box.path().includes(this.zoomed)) return undefined;
    return { box, left: this.#edge(box.start), right: this.#edge(box.start + box.width) };
  }

  /**
   * The tile that an arrow key leads to: a neighbour in the row, the parent or the widest child.
   * @param {Tile} tile
   * @param {number} across -1, 0 or 1
   * @param {number} deeper -1, 0 or 1
   * @returns {Tile | undefined}
   */
  beside(tile, across, deeper) {
    const row = this.row(tile.box.depth + deeper);
    if (across !== 0) return row[row.indexOf(tile) + across];
    if (deeper < 0) return this.find(tile.box.parent);
    const children = row.filter(({ box }) => box.parent === tile.box);
    return children.sort((a, b) => b.box.width - a.box.width)[0];
  }

  #placeRow() {
    const row = [];
    for (const parent of this.#rows[this.#rows.length - 1]) {
      for (const box of parent.box.children) {
        const left = this.#edge(box.start);
        const right = this.#edge(box.start + box.width);
        if (left < right) row.push({ box, left, right });
      }
    }
    if (row.length > 0) this.#rows.push(row);
    else this.#isComplete = true;
  }

  /** @param {number} weight */
  #edge(weight) {
    return Math.round((weight - this.zoomed.start) * this.pixelsPerWeight);
  }
}
