// Ranks the boxes that match a search by width, from either end, finding each only when it is
// asked for.

import { Heap } from '../model/heap.js';

/** @import { Box, Layout } from './box.js' */
/** @import { Search } from '../model/search.js' */

/** @typedef {{box: Box, bound: number}} Lead no match in the box comes before one of this width */

export class Matches {
  #widest;
  #thinnest;

  /**
   * @param {Layout[]} layouts
   * @param {Search} search
   */
  constructor(layouts, search) {
    this.#widest = new MatchWalk(layouts, search, 1);
    this.#thinnest = new MatchWalk(layouts, search, -1);
  }

  /**
   * The next or the previous match, wrapping around. Returns null only if nothing matches.
   * @param {number} rank 1 is the widest, -1 the thinnest, and 0 lies between them
   * @param {1 | -1} direction
   */
  step(rank, direction) {
    for (const next of [rank + direction, direction]) {
      const box = next > 0 ? this.#widest.at(next - 1) : next < 0 && this.#thinnest.at(-next - 1);
      if (box) return { box, rank: next };
    }
    return null;
  }
}

/** A best-first walk. Matches of the same width follow each other from left to right. */
class MatchWalk {
  /** @type {Box[]} */
  #found = [];
  /** @type {Heap<Lead>} */
  #leads;
  #search;
  #direction;

  /**
   * @param {Layout[]} layouts
   * @param {Search} search
   * @param {1 | -1} direction 1 to begin with the widest, -1 for the reverse order
   */
  constructor(layouts, search, direction) {
    this.#search = search;
    this.#direction = direction;
    this.#leads = new Heap(
      (a, b) =>
        direction *
        (b.bound - a.bound ||
          layouts.indexOf(a.box.layout) - layouts.indexOf(b.box.layout) ||
          a.box.start - b.box.start),
    );
    for (const { root } of layouts) this.#leads.add({ box: root, bound: direction * Infinity });
  }

  /**
   * @param {number} index
   * @returns {Box | undefined}
   */
  at(index) {
    while (index >= this.#found.length && !this.#leads.isEmpty) {
      const { box } = this.#leads.take();
      if (box.parent && this.#search.marks[box.frame]) this.#found.push(box);
      else for (const child of box.children) this.#follow(child);
    }
    return this.#found[index];
  }

  /** @param {Box} box */
  #follow(box) {
    const { layout } = box;
    const width = layout.matchedWidth(box, this.#search);
    if (width === 0) return;
    const isBound = this.#direction > 0 || this.#search.marks[box.frame];
    this.#leads.add({ box, bound: isBound ? width : layout.thinnestMatch(box, this.#search) });
  }
}
