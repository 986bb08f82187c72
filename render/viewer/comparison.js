// What has changed between two sides, and whether chance could explain it.

import { sumAt } from './sums.js';
import { Memo } from './memo.js';

/** @import { Box } from './box.js' */
/** @import { FunctionTotals } from './functions.js' */
/** @import { Amounts } from './sums.js' */
/** @import { DiffResult, Profile } from './profile.js' */
/** @import { CallTree } from './tree.js' */

/** @typedef {'self' | 'total'} Measure */

/**
 * @typedef {object} Comparison
 * @property {string[]} ramp from the largest fall to the largest rise
 * @property {boolean} isTested if not, no change is called noise and none significant
 * @property {(box: Box, measure: Measure, withNoise: boolean) => number} shade from -1 to 1
 * @property {(functions: FunctionTotals, id: number, measure: Measure) => boolean} isNoise
 */

const FALSE_ALARM_RATE = 0.05;

/**
 * How much more the side after weighs than the scaled baseline, in stored units.
 * @param {Amounts} amounts
 * @param {number} scale
 */
export function changeOf({ weight, baseline }, scale) {
  return scale === 1
    ? Number(weight - (baseline ?? 0n))
    : Number(weight) - scale * Number(baseline);
}

/**
 * Two profiles, which `fgraph diff` has tested node by node.
 * @implements {Comparison}
 */
export class StoredComparison {
  #memo = new Memo();

  /**
   * @param {Profile} profile
   * @param {DiffResult} diffResult
   * @param {string[]} ramp
   * @param {CallTree} tree
   */
  constructor(profile, diffResult, ramp, tree) {
    this.own = profile.own;
    this.diffResult = diffResult;
    this.tree = tree;
    this.ramp = ramp;
    this.isTested = diffResult.isTested;
  }

  /**
   * A box that merges several nodes takes the mean of their shades, by weight.
   * @param {Box} box
   * @param {Measure} measure
   * @param {boolean} withNoise
   */
  shade({ members, layout }, measure, withNoise) {
    // Merged from the leaves, boxes hold whole stacks, whose change is their last frame's own.
    if (layout.fromLeaf) measure = layout.root.frame === 0 ? 'self' : 'total';
    const shades = this.diffResult[withNoise ? 'noise' : 'change'][measure];
    const { totalWeight, weightedShade } = this.#memo.get(`${measure} ${withNoise}`, [], () =>
      this.#weigh(shades, measure),
    );
    return sumAt(weightedShade, members) / sumAt(totalWeight, members) || 0;
  }

  /**
   * @param {FunctionTotals} _
   * @param {number} id
   * @param {Measure} measure
   */
  isNoise(_, id, measure) {
    return this.isTested && (this.diffResult.verdicts[id] & (measure === 'self' ? 1 : 2)) === 0;
  }

  /**
   * A skipped node's own weight has moved to its host, but no total has moved.
   * @param {Uint8Array} shades
   * @param {Measure} measure
   */
  #weigh(shades, measure) {
    const { tree } = this;
    const isSelf = measure === 'self';
    const { weight, baseline } = isSelf ? this.own : tree.total;
    const middle = (this.ramp.length - 1) / 2;
    const totalWeight = new Float64Array(shades.length);
    const weightedShade = new Float64Array(shades.length);
    for (let node = 0; node < shades.length; node++) {
      if (isSelf && tree.kept?.[node] === 0) continue;
      const row = isSelf ? tree.host[node] : node;
      const bothSides = weight.values[node] + (baseline?.values[node] ?? 0);
      totalWeight[row] += bothSides;
      weightedShade[row] += bothSides * (shades[node] / middle - 1);
    }
    return { totalWeight, weightedShade };
  }
}

/**
 * Two selections of one timeline, scaled to the same total.
 * @implements {Comparison}
 */
export class SelectionComparison {
  /**
   * @param {Amounts} whole of both selections
   * @param {string[]} ramp
   * @param {CallTree} tree
   * @param {boolean} isSampled whether the sample counts can be used to test significance
   */
  constructor(whole, ramp, tree, isSampled) {
    this.ramp = ramp;
    this.scale = scaleToTotal(whole);
    this.isTested = isSampled && whole.samples !== null;
    this.shareAfter =
      Number(whole.samples) / Number((whole.samples ?? 0n) + (whole.baselineSamples ?? 0n));

    let tests = 1;
    for (let node = 1; node < tree.shape.size; node++) tests += Number(tree.total.hasWeight(node));
    this.threshold = Math.log((2 * tests) / FALSE_ALARM_RATE);
  }

  /**
   * Follows the share of the box that has changed, since its width already shows its size.
   * @param {Box} box
   * @param {Measure} measure
   * @param {boolean} withNoise
   */
  shade(box, measure, withNoise) {
    const { layout } = box;
    const total = layout.total(box);
    const amounts = (measure === 'self' && layout.self(box)) || total;
    if (!withNoise && this.#isWithinNoise(amounts)) return 0;
    const larger = Math.max(Number(total.weight), this.scale * Number(total.baseline));
    const share = changeOf(amounts, this.scale) / larger || 0;
    return Math.sign(share) * Math.sqrt(Math.abs(share));
  }

  /**
   * @param {FunctionTotals} functions
   * @param {number} id
   * @param {Measure} measure
   */
  isNoise(functions, id, measure) {
    return this.#isWithinNoise(functions[measure].sum([id]));
  }

  /**
   * If nothing has changed, the samples split binomially between the sides. Chernoff's bound on
   * that
   * holds for counts however small, and the threshold allows for every frame being tested.
   * @param {Amounts} amounts
   */
  #isWithinNoise({ samples, baselineSamples }) {
    if (!this.isTested) return false;
    const [after, before] = [Number(samples), Number(baselineSamples)];
    /** @type {(count: number, share: number) => number} */
    const divergence = (count, share) =>
      count && count * Math.log(count / (after + before) / share);
    return (
      divergence(after, this.shareAfter) + divergence(before, 1 - this.shareAfter) < this.threshold
    );
  }
}

/**
 * The factor that scales the baseline to the total after, or 1 if a side is empty.
 * @param {Amounts} whole
 */
export function scaleToTotal({ weight, baseline }) {
  return weight && baseline ? Number(weight) / Number(baseline) : 1;
}
