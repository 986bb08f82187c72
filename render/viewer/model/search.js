// Finds the frames whose names match a pattern, in the whole tree, whether drawn or not.

import { markFrames } from './frames.js';
import { bisect } from './numbers.js';
import { sumSubtrees } from './tree.js';

/** @import { Box, Layout } from '../layout/box.js' */
/** @import { CallTree } from './tree.js' */

export class Search {
  /** @type {Float64Array | null} */
  #widthBeneath = null;
  /** @type {Int32Array | null} */
  #nearestAbove = null;

  /**
   * @param {CallTree} tree
   * @param {Uint8Array} marks a byte for each frame: 1 if it matches
   * @param {boolean} isPlainText whether an invalid pattern was taken literally
   */
  constructor(tree, marks, isPlainText = false) {
    this.tree = tree;
    this.marks = marks;
    this.isPlainText = isPlainText;
    this.hits = tree.outermost(this.marks);
    this.matched = tree.total.sum(this.hits);
  }

  /** For each node, the width of the outermost matches at or beneath it. */
  get widthBeneath() {
    if (!this.#widthBeneath) {
      const { shape, totalWidth } = this.tree;
      const widths = new Float64Array(shape.size);
      for (const node of this.hits) widths[node] = totalWidth[node];
      this.#widthBeneath = sumSubtrees(shape, widths);
    }
    return this.#widthBeneath;
  }

  /** For each node, the last match on the way from the root to it, or 0. */
  get nearestAbove() {
    if (!this.#nearestAbove) {
      const { shape, host } = this.tree;
      const nearest = new Int32Array(shape.size);
      for (let node = 1; node < shape.size; node++) {
        const matches = this.marks[shape.frame[node]] && host[node] === node;
        nearest[node] = matches ? node : nearest[shape.parent[node]];
      }
      this.#nearestAbove = nearest;
    }
    return this.#nearestAbove;
  }
}

/**
 * @param {CallTree} tree
 * @param {string} text a regular expression or, failing that, plain text
 */
export function searchText(tree, text) {
  const pattern = compilePattern(text);
  const marks = markFrames(tree.frames, ({ name }) =>
    pattern ? pattern.test(name) : name.toLowerCase().includes(text.toLowerCase()),
  );
  return new Search(tree, marks, !pattern);
}

/**
 * Case matters only in a pattern with a capital letter. Returns null for an invalid pattern.
 * @param {string} text
 */
function compilePattern(text) {
  const hasCapital = /\p{Lu}/u.test(text.replace(/\\./g, ''));
  try {
    return new RegExp(text, hasCapital ? '' : 'i');
  } catch {
    return null;
  }
}

/** Steps through a layout's matching boxes, widest first, finding each only when it is reached. */
export class MatchCursor {
  /** @type {Box[]} */
  #found = [];
  /** The place of the current match, from 0; -1 before the first step. */
  position = -1;

  /**
   * @param {Layout} layout
   * @param {Search} search
   */
  constructor(layout, search) {
    this.remaining = widestMatches(layout, search);
  }

  /**
   * Moves forward or back, and wraps around. Returns nothing only if nothing matches.
   * @param {1 | -1} direction
   * @returns {Box | undefined}
   */
  step(direction) {
    const wanted = this.position + direction;
    while (wanted < 0 || wanted >= this.#found.length) {
      const next = this.remaining.next();
      if (next.done) break;
      this.#found.push(next.value);
    }
    this.position = wanted < 0 || wanted >= this.#found.length ? this.#wrap(direction) : wanted;
    return this.#found[this.position];
  }

  /** @param {1 | -1} direction */
  #wrap(direction) {
    return direction > 0 && this.#found.length > 0 ? 0 : this.#found.length - 1;
  }
}

/**
 * A best-first walk: no match beyond a box is wider than all of them together.
 * @param {Layout} layout
 * @param {Search} search
 */
function* widestMatches(layout, search) {
  /** @type {{box: Box, width: number}[]} narrowest first */
  const frontier = [];
  /** @param {Box} parent */
  const enter = (parent) => {
    for (const box of parent.children) {
      const width = layout.matchedWidth(box, search);
      if (width === 0) continue;
      const place = bisect(frontier.length, (i) => frontier[i].width >= width);
      frontier.splice(place, 0, { box, width });
    }
  };

  enter(layout.root);
  for (let next = frontier.pop(); next; next = frontier.pop()) {
    if (search.marks[next.box.frame]) yield next.box;
    else enter(next.box);
  }
}
