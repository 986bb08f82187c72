// Ranks the boxes that match a search, widest first, finding each only when it is asked for.

/** @import { Box, Layout } from './box.js' */
/** @import { Search } from '../model/search.js' */

/** @typedef {{box: Box, width: number, order: number}} Lead a box with `width` of matches in it */

export class Matches {
  /** @type {Box[]} */
  #found = [];
  /** @type {Lead[]} a binary heap, with the widest first */
  #leads = [];
  #leadCount = 0;
  #search;

  /**
   * @param {Layout[]} layouts
   * @param {Search} search
   */
  constructor(layouts, search) {
    this.#search = search;
    for (const { root } of layouts) this.#enter(root);
  }

  /**
   * The match at a rank, from 0. Ranks wrap around. Returns nothing only if nothing matches.
   * @param {number} rank
   */
  at(rank) {
    const found = this.#found;
    // A best-first walk: no match beyond a box is wider than all of them together.
    while ((rank < 0 || rank >= found.length) && this.#leads.length > 0) {
      const { box } = this.#takeWidest();
      if (this.#search.marks[box.frame]) found.push(box);
      else this.#enter(box);
    }
    if (found.length === 0) return undefined;
    const wrapped = rank < 0 ? found.length - 1 : rank < found.length ? rank : 0;
    return { box: found[wrapped], rank: wrapped };
  }

  /** @param {Box} parent */
  #enter(parent) {
    const leads = this.#leads;
    for (const box of parent.children) {
      const width = box.layout.matchedWidth(box, this.#search);
      if (width === 0) continue;
      const lead = { box, width, order: this.#leadCount++ };
      let at = leads.length;
      for (; at > 0 && precedes(lead, leads[(at - 1) >> 1]); at = (at - 1) >> 1) {
        leads[at] = leads[(at - 1) >> 1];
      }
      leads[at] = lead;
    }
  }

  #takeWidest() {
    const leads = this.#leads;
    const [widest] = leads;
    const last = leads[leads.length - 1];
    let at = 0;
    for (let child = 1; child < leads.length; at = child, child = 2 * at + 1) {
      if (child + 1 < leads.length && precedes(leads[child + 1], leads[child])) child++;
      if (!precedes(leads[child], last)) break;
      leads[at] = leads[child];
    }
    leads[at] = last;
    leads.pop();
    return widest;
  }
}

/**
 * @param {Lead} a
 * @param {Lead} b
 */
function precedes(a, b) {
  return a.width === b.width ? a.order < b.order : a.width > b.width;
}
