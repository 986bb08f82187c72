// The rectangles of a graph, and the interface that every layout implements.

import { compareText } from '../model/collections.js';

/** @import { Frame } from '../model/frames.js' */
/** @import { Amounts, Indices, Sums } from '../model/sums.js' */
/** @import { Search } from '../model/search.js' */
/** @import { CallTree } from '../model/tree.js' */

/**
 * A way to merge stacks into boxes. Boxes are made only when asked for, so the cost follows what
 * is drawn and not the size of the profile.
 * @typedef {object} Layout
 * @property {CallTree} tree
 * @property {Box} root
 * @property {boolean} fromLeaf whether a box's children are its callers
 * @property {(box: Box) => Box[]} expand the children, from left to right
 * @property {(box: Box) => Amounts} total
 * @property {(box: Box) => Amounts | null} self null where a box has no time of its own to show
 * @property {(box: Box) => Sums} stacks for each node, the weight that ends there within the box
 * @property {(box: Box, search: Search) => number} matchedWidth of the box and all beyond it
 * @property {(box: Box, search: Search) => number} thinnestMatch no match there is thinner
 * @property {(box: Box) => number[]} address is made of nodes and entries, which keep their
 * numbers under every filter
 * @property {(box: Box, address: number[]) => boolean} leadsTo whether it is that box or an
 * ancestor
 */

/** @type {Indices} */
const NO_CURSORS = [];
/** One part in this many of a box's weight may stray from the child that it leads on to. */
const STRAY_ONE_IN = 500;

export class Box {
  /** @type {Box[] | null} */
  #children = null;
  /** @type {Box | null | undefined} */
  #successor;
  /** Where the box starts, and how wide it is, in stored units of weight. */
  start = 0;
  width = 0;

  /**
   * @param {Layout} layout
   * @param {Box | null} parent
   * @param {number} frame
   * @param {Indices} members the rows of the layout's sums that are merged into this box
   * @param {Indices} cursors for each member, the node of its stack that this box shows
   */
  constructor(layout, parent, frame, members, cursors = NO_CURSORS) {
    this.layout = layout;
    this.parent = parent;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.frame = frame;
    this.members = members;
    this.cursors = cursors;
  }

  get children() {
    return (this.#children ??= this.layout.expand(this));
  }

  /**
   * The child that has nearly all of its weight, on each side of a comparison.
   * @returns {Box | null}
   */
  get successor() {
    if (this.#successor === undefined)
      this.#successor = this.children.find((child) => this.#leadsOnTo(child)) ?? null;
    return this.#successor;
  }

  /** The boxes from the root to this one. */
  path() {
    /** @type {Box[]} */
    const path = [this];
    for (let box = this.parent; box; box = box.parent) path.push(box);
    return path.reverse();
  }

  /** @param {Box} child */
  #leadsOnTo(child) {
    const { layout, width } = this;
    // Widths are the weights themselves, unless they mix two sides or are rounded.
    if (!layout.tree.own.baseline && Number.isSafeInteger(width))
      return (width - child.width) * STRAY_ONE_IN <= width;
    if (2 * child.width < width) return false;
    const [own, next] = [layout.total(this), layout.total(child)];
    return /** @type {const} */ (['weight', 'baseline']).every((side) => {
      const whole = own[side] ?? 0n;
      return (whole - (next[side] ?? 0n)) * BigInt(STRAY_ONE_IN) <= whole;
    });
  }
}

/**
 * Names a box in a link.
 * @param {Box} box
 */
export function addressOf(box) {
  return box.parent ? box.layout.address(box).join('.') : '0';
}

/**
 * The box at an address, or the nearest one to it that the layout has.
 * @param {Layout} layout
 * @param {number[]} address
 */
export function locate(layout, address) {
  for (let box = layout.root; ;) {
    const next = box.children.find((child) => layout.leadsTo(child, address));
    if (!next) return box;
    box = next;
  }
}

/**
 * The least of some widths that is not 0.
 * @param {Float64Array} widths
 * @param {Indices} indices
 */
export function thinnestAt(widths, indices) {
  let least = Infinity;
  for (const index of indices) if (widths[index] > 0) least = Math.min(least, widths[index]);
  return least;
}

/**
 * Sorts siblings and sets them side by side from their parent's left edge.
 * @param {Box[]} boxes
 * @param {number} start
 * @param {Frame[]} frames
 * @param {string} order `name` or `weight`
 */
export function placeSiblings(boxes, start, frames, order) {
  if (boxes.length > 1) {
    boxes.sort(
      (a, b) =>
        (order === 'weight' ? b.width - a.width : 0) ||
        compareText(frames[a.frame].name, frames[b.frame].name),
    );
  }
  for (const box of boxes) {
    box.start = start;
    start += box.width;
  }
  return boxes;
}
