// Finds the frames whose names match a pattern, in the whole tree, whether drawn or not.

import { markFrames } from './frames.js';

/** @import { CallTree } from './tree.js' */

export class Search {
  /** @type {Float64Array | null} */
  #widthBeneath = null;
  /** @type {Float64Array | null} */
  #thinnestBeneath = null;
  /** @type {Int32Array | null} */
  #nearestAbove = null;

  /**
   * @param {CallTree} tree
   * @param {Uint8Array} marks a byte for each frame: 1 if it matches
   * @param {boolean} isPlainText whether text that looks like a pattern was taken literally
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
    return (this.#widthBeneath ??= this.#gatherWidths((a, b) => a + b));
  }

  /** For each node, the width of the thinnest of those matches, or 0. */
  get thinnestBeneath() {
    return (this.#thinnestBeneath ??= this.#gatherWidths((a, b) => (a && a < b ? a : b)));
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

  /** @param {(sofar: number, width: number) => number} combine */
  #gatherWidths(combine) {
    const { marks } = this;
    const { shape, host, totalWidth } = this.tree;
    const { size, frame, parent } = shape;
    const widths = new Float64Array(size);
    for (let node = size - 1; node > 0; node--) {
      if (marks[frame[node]] && host[node] === node) widths[node] = totalWidth[node];
      if (widths[node] !== 0) widths[parent[node]] = combine(widths[parent[node]], widths[node]);
    }
    return widths;
  }
}

/**
 * @param {CallTree} tree
 * @param {number} id a function's, or anything else for no search
 */
export function searchFunction(tree, id) {
  if (!tree.frames[id]?.functionId) return null;
  return new Search(
    tree,
    markFrames(tree.frames, (frame) => frame.functionId === id),
  );
}

/**
 * Finds the names that contain the text or, if none does, those that it matches as a regular
 * expression. src/tui/search.c has the same rule.
 * @param {CallTree} tree
 * @param {string} text
 */
export function searchText(tree, text) {
  const ignoresCase = text === text.toLowerCase();
  const containing = markFrames(tree.frames, ({ name }) =>
    (ignoresCase ? name.toLowerCase() : name).includes(text),
  );
  const pattern = containing.includes(1) ? null : compilePattern(text);
  if (!pattern) return new Search(tree, containing, /[\\^$*+?()[\]{}|]/.test(text));
  return new Search(
    tree,
    markFrames(tree.frames, ({ name }) => pattern.test(name)),
  );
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
