// The call tree after the user's filters.
//
// Filters never renumber or merge nodes: they only zero weights and skip nodes. That makes each a
// pass or two over flat arrays, and leaves merging to the layouts, which do it for what is drawn.

import { markFrames } from './frames.js';

/** @import { Frame } from './frames.js' */
/** @import { Amounts, Sums } from './sums.js' */
/** @import { Profile, Shape } from './profile.js' */

/**
 * @typedef {object} Filters
 * @property {string[]} focus only stacks through all of these names count
 * @property {string[]} ignore stacks through any of these do not
 * @property {string[]} hide these frames are taken out of their stacks
 * @property {boolean} mergeThreads
 * @property {boolean} foldRecursion
 * @property {string} widths in a comparison: `before`, `after` or `both`
 */

export class CallTree {
  /** @type {(sums: Sums) => Float64Array} */
  #widthsOf;

  /**
   * @param {Profile} profile
   * @param {Shape} shape the profile's own, or the folded one
   * @param {Sums} own each node's weight before filtering
   * @param {number} scale for the baseline, in a comparison
   * @param {Filters} filters
   */
  constructor(profile, shape, own, scale, filters) {
    this.shape = shape;
    this.frames = profile.frames;
    this.nativeShape = profile.shape;
    this.owners = profile.owners;
    this.own = own;
    /** For each node, 1 if stacks that end there count. Null if all do. */
    this.kept = keptStacks(profile, filters);

    const host = findHosts(profile, shape, filters);
    /** For each node, the one that stands for it: itself or, if it is skipped, an ancestor. */
    this.host = host ?? this.shape.nodes;
    this.self = host || this.kept ? own.map((values) => this.#moveToHosts(values)) : own;
    this.total = this.self.changed((values) => sumSubtrees(this.shape, values));
    this.hasCharged = profile.hasCharged;
    /** The self weights that boxes state, which include the frames that are charged to them. */
    this.chargedSelf = this.hasCharged
      ? this.self.changed((values) => this.#chargeCallers(values))
      : this.self;
    this.#widthsOf = (sums) => widthsOf(sums, filters.widths, scale);
    this.totalWidth = this.#widthsOf(this.total);
  }

  selfWidths() {
    return this.#widthsOf(this.self);
  }

  /** @param {number} node */
  caller(node) {
    return this.host[this.shape.parent[node]];
  }

  /**
   * Appends the nodes that `node` calls to `callees`, in preorder. Several may share a frame.
   * @param {number} node
   * @param {number[]} callees
   */
  addCallees(node, callees) {
    const { end } = this.shape;
    for (let next = node + 1; next < end[node];) {
      if (this.host[next] === next) {
        callees.push(next);
        next = end[next];
      } else {
        next++;
      }
    }
    return callees;
  }

  /**
   * The nodes of marked frames that have no such node above them. Their totals add up to the
   * weight of the stacks through those frames, with recursion counted once.
   * @param {Uint8Array} marks a byte for each frame
   */
  outermost(marks) {
    const { size, frame, end } = this.shape;
    const nodes = [];
    for (let node = 1; node < size;) {
      if (marks[frame[node]] && this.host[node] === node) {
        if (this.total.hasWeight(node)) nodes.push(node);
        node = end[node];
      } else {
        node++;
      }
    }
    return nodes;
  }

  /** @param {Float64Array} values */
  #chargeCallers(values) {
    const { shape, frames } = this;
    for (let node = shape.size - 1; node > 0; node--) {
      if (frames[shape.frame[node]].isCharged) values[this.caller(node)] += values[node];
    }
  }

  /** @param {Float64Array} values */
  #moveToHosts(values) {
    const { host, kept } = this;
    const moved = new Float64Array(values.length);
    for (let node = 0; node < values.length; node++) {
      if (values[node] !== 0 && kept?.[node] !== 0) moved[host[node]] += values[node];
    }
    return moved;
  }
}

/**
 * The same nodes, each with the frame that is shown for it. Those that are folded away have frame 0.
 * @param {Profile} profile
 * @returns {Shape}
 */
export function foldShape({ shape, frames }) {
  const { size, parent, frame: native } = shape;
  const shownAs = Int32Array.from(frames, (frame) => frame.shownAs);
  const frame = new Int32Array(size);
  // The shown nodes from the root to the current one. A depth for each node would cost more.
  const path = new Int32Array(shape.height + 1);
  let depth = 0;
  let height = 0;
  for (let node = 1; node < size; node++) {
    const shown = (frame[node] = shownAs[native[node]]);
    while (path[depth] > parent[node]) depth--;
    if (shown !== 0) path[++depth] = node;
    if (depth > height) height = depth;
  }
  return { ...shape, frame, height };
}

/**
 * Adds to each node's value those of its descendants, in place.
 * @param {Shape} shape
 * @param {Float64Array} sums
 */
export function sumSubtrees({ size, parent }, sums) {
  for (let node = size - 1; node > 0; node--) {
    // In a selection most are empty, and a store would stall the next iteration's load.
    if (sums[node] !== 0) sums[parent[node]] += sums[node];
  }
  return sums;
}

/**
 * How much of a width the side after gives. The scaled baseline gives the rest.
 * @param {string} widths
 */
function shareOfAfter(widths) {
  return widths === 'before' ? 0 : widths === 'after' ? 1 : 0.5;
}

/**
 * @param {Amounts} amounts
 * @param {string} widths
 * @param {number} scale
 */
export function widthOf({ weight, baseline }, widths, scale) {
  const afterShare = baseline === null ? 1 : shareOfAfter(widths);
  return afterShare * Number(weight) + (1 - afterShare) * scale * Number(baseline);
}

/**
 * @param {Sums} sums
 * @param {string} widths
 * @param {number} scale
 */
function widthsOf({ weight, baseline }, widths, scale) {
  const afterShare = shareOfAfter(widths);
  if (!baseline || afterShare === 1) return weight.values;
  const [before, after] = [baseline.values, weight.values];
  const mixed = new Float64Array(after.length);
  for (let i = 0; i < mixed.length; i++) {
    mixed[i] = afterShare * after[i] + (1 - afterShare) * scale * before[i];
  }
  return mixed;
}

/**
 * A frame goes by its own name and by the one shown for it, so a filter outlasts a change of view.
 * @param {Frame[]} frames
 * @param {Frame} frame
 * @param {string[]} names
 */
function isCalled(frames, { name, shownAs }, names) {
  return names.includes(name) || (shownAs !== 0 && names.includes(frames[shownAs].name));
}

/**
 * @param {Profile} profile
 * @param {Filters} filters
 */
function keptStacks({ shape, frames }, { focus, ignore }) {
  if (focus.length + ignore.length === 0) return null;
  const kept = new Uint8Array(shape.size).fill(1);
  const through = new Uint8Array(shape.size);

  /**
   * @param {string[]} names
   * @param {number} wanted 1 to keep the stacks through them, 0 to keep the others
   */
  const narrow = (names, wanted) => {
    const marks = markFrames(frames, (frame) => isCalled(frames, frame, names));
    for (let node = 0; node < shape.size; node++) {
      through[node] = marks[shape.frame[node]] | through[shape.parent[node]];
      if (through[node] !== wanted) kept[node] = 0;
    }
  };
  for (const name of focus) narrow([name], 1);
  narrow(ignore, 0);
  return kept;
}

/**
 * @param {Profile} profile
 * @param {Shape} shape
 * @param {Filters} filters
 */
function findHosts(
  { shape: native, frames, hasThreads },
  shape,
  { hide, mergeThreads, foldRecursion },
) {
  if (shape === native && hide.length === 0 && !mergeThreads && !foldRecursion) return null;
  const hidden = markFrames(
    frames,
    (frame) => isCalled(frames, frame, hide) || (mergeThreads && frame.kind === 'thread'),
  );
  // Folded text does not say which frames are threads, but by custom the first one is.
  const skipsFirst = mergeThreads && !hasThreads;
  const functionOf = Int32Array.from(frames, (frame, id) => frame.functionId || ~id);

  const host = new Int32Array(shape.size);
  for (let node = 1; node < shape.size; node++) {
    const frame = shape.frame[node];
    const caller = host[shape.parent[node]];
    const isSkipped =
      frame === 0 ||
      hidden[native.frame[node]] ||
      (skipsFirst && shape.parent[node] === 0) ||
      (foldRecursion && functionOf[frame] === functionOf[shape.frame[caller]]);
    host[node] = isSkipped ? caller : node;
  }
  return host;
}
