// Decides which pixels each box gets.
//
// A box is drawn if it covers the centre of a column of pixels. Frames thinner than a pixel are
// thus sampled and not dropped: together they fill as much of the picture as they are worth.

import { bisect } from './numbers.js';

/** @import { Box } from './box.js' */

/** @typedef {{box: Box, left: number, right: number}} Tile */

/**
 * Returns the tiles of each depth, from left to right.
 * @param {Box} zoomed
 * @param {number} span the weight that `width` stands for
 * @param {number} width in pixels
 */
export function placeTiles(zoomed, span, width) {
  /** @param {number} weight */
  const edge = (weight) => Math.round(((weight - zoomed.start) / span) * width);
  const right = span > 0 ? edge(zoomed.start + zoomed.width) : width;
  /** @type {Tile[][]} */
  const rows = zoomed.path().map((box) => [{ box, left: 0, right }]);

  for (;;) {
    const row = [];
    for (const parent of rows[rows.length - 1]) {
      for (const box of parent.box.children) {
        const left = edge(box.start);
        const right = edge(box.start + box.width);
        if (left < right) row.push({ box, left, right });
      }
    }
    if (row.length === 0) return rows;
    rows.push(row);
  }
}

/**
 * @param {Tile[] | undefined} row
 * @param {number} x
 */
export function tileAt(row = [], x) {
  const tile = row.at(bisect(row.length, (i) => row[i].right > x));
  return tile && tile.left <= x ? tile : undefined;
}

/**
 * The tile that an arrow key leads to: a neighbour in the row, the parent or the widest child.
 * @param {Tile[][]} rows
 * @param {Tile} tile
 * @param {number} across -1, 0 or 1
 * @param {number} deeper -1, 0 or 1
 * @returns {Tile | undefined}
 */
export function tileBeside(rows, tile, across, deeper) {
  const row = rows[tile.box.depth + deeper] ?? [];
  if (across !== 0) return row[row.indexOf(tile) + across];
  if (deeper < 0) return row.find(({ box }) => box === tile.box.parent);
  const children = row.filter(({ box }) => box.parent === tile.box);
  return children.sort((a, b) => b.box.width - a.box.width)[0];
}
