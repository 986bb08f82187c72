// Finds the runs of frames that only lead to the next, and are drawn as one row.

import { owningNode } from '../model/owners.js';

/** @import { Box } from './box.js' */
/** @import { Scene } from './scene.js' */
/** @import { CallTree } from '../model/tree.js' */

const MIN_RUN_LENGTH = 3;
/** Merged from the leaf, these first rows are the hot code and its nearest callers. */
const LEAF_ROWS = 3;

export class Folding {
  #scene;
  #search;
  #comparison;
  #owners;
  /** @type {Set<Box>} */
  #kept = new Set();

  /**
   * @param {Scene} scene
   * @param {Uint8Array} owners from `markOwners`
   * @param {(Box | null)[]} shown boxes that must have rows, as the search's matches do
   */
  constructor(scene, owners, shown) {
    this.#scene = scene;
    this.#search = scene.search;
    this.#comparison = scene.comparison;
    this.#owners = owners;
    /** @type {Set<Box>} */
    const visited = new Set();
    for (let box of shown) {
      if (box) this.#kept.add(box);
      // A fold would hide the branch that leads to it.
      for (; box?.parent && !visited.has(box); box = box.parent) {
        visited.add(box);
        if (box.parent.successor !== box) this.#kept.add(box.parent);
      }
    }
  }

  /**
   * The run that begins with a box, if it is long enough to be folded.
   * @param {Box} first
   */
  runFrom(first) {
    const run = [];
    for (let box = first; box.successor && this.#canFold(box); box = box.successor) run.push(box);
    return run.length >= MIN_RUN_LENGTH ? run : null;
  }

  /** @param {Box} box which has a successor */
  #canFold(box) {
    const { frame, depth, layout, children, successor } = box;
    if (depth <= (layout.fromLeaf ? LEAF_ROWS : 0) || this.#kept.has(box)) return false;
    if (layout.tree.frames[frame].kind === 'thread' || this.#owners[frame]) return false;
    if (this.#search?.marks[frame] || this.#showsChange(box)) return false;
    return children.every((child) => child === successor || this.#canHide(child));
  }

  /** @param {Box} box */
  #showsChange(box) {
    return this.#comparison && (this.#shade(box, 'self') || this.#scene.presence(box));
  }

  /** @param {Box} stray a branch off a run */
  #canHide(stray) {
    if (this.#search && stray.layout.matchedWidth(stray, this.#search) > 0) return false;
    return !this.#shade(stray, 'total');
  }

  /**
   * @param {Box} box
   * @param {'self' | 'total'} measure
   */
  #shade(box, measure) {
    return this.#comparison?.shade(box, measure, this.#scene.state.noise);
  }
}

/**
 * For each frame, 1 if it owns a wait or an allocation.
 * @param {CallTree} tree
 */
export function markOwners(tree) {
  const { owners, hasCharged, frames, shape, own, kept } = tree;
  const marks = new Uint8Array(frames.length);
  if (!owners && !hasCharged) return marks;
  for (let node = 1; node < shape.size; node++) {
    // A comparison has no owners, and flags the frames above them.
    const isOwned = owners
      ? owners.isMemory || owners.kind[node]
      : frames[shape.frame[node]].isCharged;
    if (!isOwned || !own.hasWeight(node) || kept?.[node] === 0) continue;
    let owner = owningNode(tree, node);
    while (owner && frames[shape.frame[owner]].isCharged) owner = tree.caller(owner);
    marks[shape.frame[owner]] = 1;
  }
  return marks;
}
