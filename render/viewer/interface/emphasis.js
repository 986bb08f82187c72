// What stands out: the colours of boxes, the large changes that may be noise, and the rows that
// say little.

import { colorByChange, doubtColor } from '../model/colors.js';
import { amountsOf, changeOf } from '../model/comparison.js';
import { HeatMap } from '../model/heat-map.js';
import { markProgramFunctions } from '../model/owners.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Theme } from '../model/colors.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Amounts } from '../model/sums.js' */

/** Of the larger side of a comparison. */
const MIN_MAJOR_SHARE = 0.1;
/** A function with this share of both sides is a caller of everything that is compared. */
const MIN_COMMON_SHARE = 0.9;

/**
 * @param {Scene} scene
 * @param {Theme} theme
 * @returns {(box: Box) => string}
 */
export function boxColoring(scene, theme) {
  const { comparison, measure, profile, state } = scene;
  if (!comparison) return (box) => profile.frames[box.frame].color;
  const colorOf = colorByChange(comparison.ramp, theme);
  return (box) => {
    const shade = comparison.shade(box, measure, state.noise);
    const doubt = shade === 0 && doubtOfBox(scene, box);
    return doubt ? doubtColor(comparison.ramp, theme, doubt) : colorOf(shade);
  };
}

/**
 * Whether two selections of a latency map are compared. The slow side then has few events, and the
 * question is where their extra time went.
 * @param {Scene} scene
 */
export function comparesLatencies({ pair, map }) {
  return pair !== null && map instanceof HeatMap && !map.grid.wraps;
}

/**
 * Whether a change is so much of the comparison that it is shown, as unsure, even if it fails the
 * test.
 * @param {Scene} scene
 * @param {Amounts} amounts
 */
export function isMajorChange(scene, amounts) {
  if (!comparesLatencies(scene)) return false;
  const { scale, own } = scene;
  /** @param {Amounts} each */
  const larger = ({ weight, baseline }) => Math.max(Number(weight), scale * Number(baseline));
  const size = Math.abs(changeOf(amounts, scale));
  return size >= MIN_MAJOR_SHARE * larger(own.totals) && size >= larger(amounts) / 2;
}

/**
 * The sign of a box's change if that is major but may be noise, or else 0.
 * @param {Scene} scene
 * @param {Box} box
 */
export function doubtOfBox(scene, box) {
  const { comparison, measure, state, scale } = scene;
  if (!comparison || state.noise || !comparesLatencies(scene)) return 0;
  const amounts = amountsOf(box, measure);
  const isDoubtful = isMajorChange(scene, amounts) && !comparison.isReal(box, measure);
  return isDoubtful ? Math.sign(changeOf(amounts, scale)) : 0;
}

/**
 * The functions that come after the rest in a table: system code without self weight and, between
 * fast and slow, the callers that all share. There, choosing a column gives the plain order.
 * @param {Scene} scene
 * @param {Float64Array} sizes by which the table is ranked
 * @param {Float64Array} selves the same, of self weight
 */
export function markLateRows(scene, sizes, selves) {
  const { functions, tree, own, sort, state, comparison } = scene;
  const isLate = new Uint8Array(sizes.length);
  const isOfPair = comparesLatencies(scene) && !state.sort;
  if (!isOfPair && (comparison || sort !== 'self')) return isLate;
  const isProgram = markProgramFunctions(tree);
  const { weight, baseline } = functions.total;
  const whole = own.totals;
  for (const id of functions.ids) {
    if (selves[id] > 0 && selves[id] >= sizes[id] / 2) continue;
    const isCommon =
      isOfPair &&
      weight.values[id] >= MIN_COMMON_SHARE * Number(whole.weight) &&
      (baseline?.values[id] ?? 0) >= MIN_COMMON_SHARE * Number(whole.baseline);
    isLate[id] = Number(isCommon || isProgram?.[id] === 0);
  }
  return isLate;
}
