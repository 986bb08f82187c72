// Finds the functions that changed, each at its widest box in view that has the change's colour.

import { changeOf } from '../model/comparison.js';
import { Matches } from './matches.js';
import { Memo } from '../model/memo.js';
import { searchFunction } from '../model/search.js';
import { widthOf } from '../model/tree.js';

/** @import { Box, Layout } from './box.js' */
/** @import { Comparison, Measure } from '../model/comparison.js' */
/** @import { Frame } from '../model/frames.js' */
/** @import { Scene } from './scene.js' */
/** @import { Tile, Tiling } from './tiles.js' */

/** @typedef {{id: number, change: number, tile: Tile}} CalloutTarget */

export const MAX_CALLOUTS = 6;
/** A function that is wider than this in all is very likely to have a tile. */
const MAX_MISSED_PIXELS = 5;

export class CalloutTargets {
  #memo = new Memo();

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  /**
   * The largest change is first. Functions that a search has faded are left out.
   * @param {Comparison} comparison
   * @param {Tiling} tiling
   * @param {number} first the first row in view
   * @param {number} end the row after the last
   */
  find(comparison, tiling, first, end) {
    const { profile, search, state } = this.scene;
    const { layout } = tiling.zoomed;
    // Merged from the leaves, boxes are coloured by self change whatever the measure.
    const measure = layout.fromLeaf ? 'self' : this.scene.measure;
    const changes = this.#memo.get('changes', [comparison, measure, state.noise], () =>
      listedChanges(this.scene, comparison, measure),
    );
    const tiles = this.#thinTiles(changes, tiling).filter(({ row }) => row >= first && row < end);
    for (let row = first; row < end && tiling.row(row).length > 0; row++)
      tiles.push(...tiling.row(row));

    /** @type {Map<number, CalloutTarget>} */
    const found = new Map();
    for (const tile of tiles) {
      const id = ownerOf(tile.box, profile.frames, measure);
      const change = changes.get(id);
      if (!change || tile.fold || (search?.hits.length && !search.marks[id])) continue;
      if (tile.box.width <= (found.get(id)?.tile.box.width ?? 0)) continue;
      if (change * comparison.shade(tile.box, measure, state.noise) > 0)
        found.set(id, { id, change, tile });
    }
    return [...found.values()].sort(
      (a, b) => Math.abs(b.change) - Math.abs(a.change) || a.id - b.id,
    );
  }

  /**
   * A tiling can miss boxes that are thinner than a pixel, so those of the largest changes are
   * searched for.
   * @param {Map<number, number>} changes
   * @param {Tiling} tiling
   */
  #thinTiles(changes, tiling) {
    const { functions, scale, state } = this.scene;
    /** @param {number} id */
    const pixelsOf = (id) =>
      widthOf(functions.total.sum([id]), state.widths, scale) * tiling.pixelsPerWeight;
    return this.#memo.get('thin', [changes, tiling], () =>
      [...changes.keys()]
        .slice(0, MAX_CALLOUTS)
        .filter((id) => pixelsOf(id) < MAX_MISSED_PIXELS)
        .map((id) => widestBox(this.scene, tiling.zoomed.layout, id))
        .flatMap((box) => (box && tiling.project(box)) ?? []),
    );
  }
}

/**
 * The changes that the tables list, by function, the largest first.
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Measure} measure
 */
function listedChanges({ functions, scale, state }, comparison, measure) {
  const listed = [...functions.ids]
    .filter((id) => id !== 0 && (state.noise || !comparison.isNoise(functions, id, measure)))
    .map((id) => /** @type {const} */ ([id, changeOf(functions[measure].sum([id]), scale)]));
  return new Map(listed.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)));
}

/**
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {number} id
 */
function widestBox({ tree }, layout, id) {
  const search = searchFunction(tree, id);
  return search && new Matches([layout], search).step(0, 1)?.box;
}

/**
 * The function whose change gives a box its colour, or 0. Merged from the leaf, callers only repeat
 * the colour of the first function.
 * @param {Box} box
 * @param {Frame[]} frames
 * @param {Measure} measure
 */
function ownerOf(box, frames, measure) {
  if (box.layout.fromLeaf && nearestFunction(box.parent, frames) !== 0) return 0;
  return measure === 'self' ? nearestFunction(box, frames) : frames[box.frame].functionId;
}

/**
 * The function of the nearest box that has one, from `box` towards the root, or 0.
 * @param {Box | null} box
 * @param {Frame[]} frames
 */
function nearestFunction(box, frames) {
  while (box && frames[box.frame].functionId === 0) box = box.parent;
  return box ? frames[box.frame].functionId : 0;
}
