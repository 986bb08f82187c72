// Reads the runs of a comparison, and the model of their noise.

/** @import { Section } from './section.js' */
/** @import { Noise } from './tally.js' */

/**
 * The columns have a row for each entry, which is what one stack has in one block of the run.
 * @typedef {object} Run
 * @property {boolean} isBaseline
 * @property {boolean} hasSamples
 * @property {number} blocks
 * @property {Int32Array} node
 * @property {Uint8Array} block
 * @property {Float64Array} weight in the unit of the model's periods
 * @property {Float64Array} samples
 */

/**
 * Everything that changes are tested against.
 * @typedef {object} Model
 * @property {Run[]} runs
 * @property {Noise} noise
 * @property {boolean} omitsPreemption whether waits for a CPU are no evidence of change
 */

export const MAX_BLOCKS = 32;

/**
 * @param {Element} element the `noise` element
 * @param {Section} section
 * @param {{alpha: number, step: number, nodeCount: number}} profile
 * @returns {Model}
 */
export function readModel(element, section, { alpha, step, nodeCount }) {
  const runs = Array.from({ length: section.count() }, () => readRun(section, step, nodeCount));
  const noise = readNoise(element, runs, alpha);
  const before = runs.filter((run) => run.isBaseline).length;
  const hasSides = noise.isPaired ? 2 * before === runs.length : before < runs.length;
  if (!before || !hasSides) throw new Error('the comparison lacks some of its runs');
  return { runs, noise, omitsPreemption: element.getAttribute('omits-preemption') === '1' };
}

/**
 * Columns for the entries of a run.
 * @param {number} size
 */
export function newEntries(size) {
  return {
    node: new Int32Array(size),
    block: new Uint8Array(size),
    weight: new Float64Array(size),
    samples: new Float64Array(size),
  };
}

/**
 * @param {Section} section
 * @param {number} step
 * @param {number} nodeCount
 * @returns {Run}
 */
function readRun(section, step, nodeCount) {
  const flags = section.number();
  const blocks = section.index(MAX_BLOCKS + 1);
  // The run's wall time and CPU time, which the header has as facts.
  section.numbers(2);
  const entries = newEntries(section.count());
  for (let i = 0, node = 0; i < entries.node.length; i++) {
    node += section.index(nodeCount - node);
    entries.node[i] = node;
    entries.block[i] = section.index(blocks);
    entries.weight[i] = section.number() * step;
    entries.samples[i] = section.number();
  }
  return { isBaseline: (flags & 1) !== 0, hasSamples: (flags & 2) !== 0, blocks, ...entries };
}

/**
 * @param {Element} element
 * @param {Run[]} runs
 * @param {number} alpha
 * @returns {Noise}
 */
function readNoise(element, runs, alpha) {
  const [periods, lengths] = ['periods', 'lengths'].map((name) =>
    (element.getAttribute(name) ?? '').split(' ').map(Number),
  );
  return {
    runs: runs.map(({ blocks, isBaseline }, r) => ({
      period: periods[r],
      length: lengths[r],
      blocks,
      isBaseline,
    })),
    isPaired: element.getAttribute('paired') === '1',
    hasSizes: element.getAttribute('sizes') === '1',
    alpha,
    whole: Number(element.getAttribute('whole')),
    drift: Number(element.getAttribute('drift')),
    burst: Number(element.getAttribute('burst')),
    lengthVariance: Number(element.getAttribute('length-variance')),
    lengthFreedom: Number(element.getAttribute('length-freedom') ?? Infinity),
  };
}
