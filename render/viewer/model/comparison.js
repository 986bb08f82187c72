// What has changed between two sides, and whether chance could explain it. Each box and function is
// judged by the stacks that it shows, under the rules of render/picture/shades.c and
// src/diff/verdict.c.

import { Evidence } from './evidence.js';
import { isChargedToCaller } from './frames.js';
import { noiseTest } from './noise.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Extent } from './evidence.js' */
/** @import { Frame } from './frames.js' */
/** @import { FunctionTotals } from './functions.js' */
/** @import { Model } from './runs.js' */
/** @import { Amounts, Indices } from './sums.js' */
/** @import { CallTree } from './tree.js' */

/** @typedef {'self' | 'total'} Measure */

/** A box gets one shade more for each of these shares of its width that its change exceeds. */
const SHADE_STEPS = [1e-9, 0.04, 0.12, 0.3, 0.6];

/**
 * How much more the side after weighs than the scaled baseline, in stored units.
 * @param {Amounts} amounts
 * @param {number} scale
 */
export function changeOf({ weight, baseline }, scale) {
  return scale === 1
    ? Number(weight - (baseline ?? 0n))
    : riseOf(scale * Number(baseline), Number(weight));
}

/**
 * The difference of two weights, or 0 if it is only the rounding of the scale.
 * @param {number} before scaled
 * @param {number} after
 */
export function riseOf(before, after) {
  return Math.abs(after - before) <= before * 1e-12 ? 0 : after - before;
}

export class Comparison {
  #tree;
  #scale;
  #model;
  #functionsOf;
  /** @type {Evidence | null} */
  #evidence = null;
  /** @type {Record<Measure, WeakMap<Box, boolean>>} */
  #realBoxes = { self: new WeakMap(), total: new WeakMap() };
  /** @type {Record<Measure, Map<number, boolean>>} */
  #realFunctions = { self: new Map(), total: new Map() };

  /**
   * @param {CallTree} tree
   * @param {{scale: number, model: Model | null, ramp: string[]}} method
   * @param {() => FunctionTotals} functionsOf the tree's, which are summed only if needed
   */
  constructor(tree, { scale, model, ramp }, functionsOf) {
    this.#tree = tree;
    this.#scale = scale;
    this.#model = model;
    this.#functionsOf = functionsOf;
    /** From the largest fall to the largest rise. */
    this.ramp = ramp;
    /** If not, no change is called noise and none significant. */
    this.isTested = model !== null;
  }

  /**
   * From -1 to 1. The change is taken as a share of the box's width, so that a wide box with little
   * weight of its own is not strongly coloured when that weight doubles.
   * @param {Box} box
   * @param {Measure} measure
   * @param {boolean} withNoise
   */
  shade(box, measure, withNoise) {
    const total = box.layout.total(box);
    const width = Math.max(Number(total.weight), this.#scale * Number(total.baseline));
    const change = changeOf(amountsOf(box, measure), this.#scale);
    const steps = SHADE_STEPS.filter((step) => Math.abs(change) > step * width).length;
    if (!steps || !(withNoise || this.isReal(box, measure))) return 0;
    return (Math.sign(change) * steps) / SHADE_STEPS.length;
  }

  /**
   * Whether a box's change is more than noise. Without a test, any change is.
   * @param {Box} box
   * @param {Measure} measure
   */
  isReal(box, measure) {
    if (!this.isTested) return true;
    const known = this.#realBoxes[measure];
    const isReal = known.get(box) ?? this.#judgeBox(box, measure);
    known.set(box, isReal);
    return isReal;
  }

  /**
   * @param {FunctionTotals} functions
   * @param {number} id
   * @param {Measure} measure
   */
  isNoise(functions, id, measure) {
    if (!this.isTested) return false;
    const known = this.#realFunctions[measure];
    const isReal = known.get(id) ?? this.#judgeFunction(functions, id, measure);
    known.set(id, isReal);
    return !isReal;
  }

  /**
   * A change that is spread over many callers shows in none of them alone. So a box takes the
   * verdict of its function, if it moved at least half as far.
   * @param {Box} box
   * @param {Measure} measure
   */
  #judgeBox(box, measure) {
    const { extent, id, within } = sourceOf(box, measure, this.#tree.frames);
    const moved = this.#relativeChange(amountsOf(box, measure));
    if (this.#isSignificant(moved, box.members, extent)) return true;
    if (id === 0) return false;
    const functions = this.#functionsOf();
    const whole = this.#relativeChange(functions[within].sum([id]));
    return moved / whole >= 0.5 && !this.isNoise(functions, id, within);
  }

  /**
   * @param {FunctionTotals} functions
   * @param {number} id
   * @param {Measure} measure
   */
  #judgeFunction(functions, id, measure) {
    const change = changeOf(functions[measure].sum([id]), this.#scale);
    const nodes = functions.nodesOf(id, measure);
    return this.#isSignificant(change, nodes, measure === 'self' ? 'ending' : 'total');
  }

  /**
   * Samples may differ in weight, so their number can rise where the weight falls. A verdict counts
   * only if the weight moved the same way.
   * @param {number} change
   * @param {Indices} nodes
   * @param {Extent} extent
   */
  #isSignificant(change, nodes, extent) {
    if (!this.#model || !change) return false;
    this.#evidence ??= new Evidence(this.#model, this.#tree);
    return change * noiseTest(this.#model.noise, this.#evidence.tally(nodes, extent)).verdict > 0;
  }

  /** @param {Amounts} amounts */
  #relativeChange(amounts) {
    const sum = Number(amounts.weight) + this.#scale * Number(amounts.baseline);
    return changeOf(amounts, this.#scale) / sum;
  }
}

/**
 * Merged from the leaves, a box holds whole stacks, and only their sum is judged.
 * @param {Box} box
 * @param {Measure} measure
 */
export function amountsOf(box, measure) {
  const { layout } = box;
  return (measure === 'self' && !layout.fromLeaf && layout.self(box)) || layout.total(box);
}

/**
 * Where a box's weight comes from: the extent of its members, and the function, if there is one,
 * `within` whose self or total weight it lies.
 * @param {Box} box
 * @param {Measure} measure
 * @param {Frame[]} frames
 * @returns {{extent: Extent, id: number, within: Measure}}
 */
function sourceOf(box, measure, frames) {
  if (box.layout.fromLeaf) {
    const first = box.path().find(({ frame }) => frames[frame].functionId !== 0);
    const id = frames[first?.frame ?? 0].functionId;
    const isOfOneFunction = box.layout.root.frame !== 0;
    return isOfOneFunction
      ? { extent: 'total', id, within: 'total' }
      : { extent: 'ending', id, within: 'self' };
  }
  const within = frames[box.frame].isCharged ? 'self' : measure;
  let owner = box;
  while (within === 'self' && owner.parent && isChargedToCaller(frames[owner.frame])) {
    owner = owner.parent;
  }
  return { extent: measure, id: frames[owner.frame].functionId, within };
}
