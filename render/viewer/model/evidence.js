// The runs of a comparison after the user's filters, arranged so that any box or function can be
// tallied. It follows src/diff/evidence.c.

import { markFrames } from './frames.js';
import { hasReplicates, partCount } from './tally.js';

/** @import { Measure } from './comparison.js' */
/** @import { Model, Run } from './runs.js' */
/** @import { Indices } from './sums.js' */
/** @import { Tally } from './tally.js' */
/** @import { CallTree } from './tree.js' */

/**
 * Which stacks of a node are tallied. `ending` is those that end there, and `self` adds those that
 * end in frames that are charged to it.
 * @typedef {Measure | 'ending'} Extent
 */

/**
 * The events that an entry is evidence of.
 * @param {Run} run
 * @param {number} entry
 * @param {number} period
 * @param {boolean} hasSizes
 */
export function eventsOf(run, entry, period, hasSizes) {
  const samples = Math.max(run.samples[entry], 1);
  if (hasSizes) return samples;
  // A sample, however long its period, is the evidence of at most two.
  return Math.min(run.weight[entry] / period, run.hasSamples ? 2 * samples : Infinity);
}

export class Evidence {
  #tree;
  /** For each node, its first observation. Nodes are in preorder, so a subtree's are one range. */
  #first;
  #observations;
  /** @type {Tally} */
  #tally;

  /**
   * @param {Model} model
   * @param {CallTree} tree
   */
  constructor(model, tree) {
    const rows = rowsOfNodes(model, tree);
    const parts = partCount(model.noise);
    this.#tree = tree;
    this.#first = placeObservations(model.runs, rows);
    this.#observations = gatherObservations(model, rows, this.#first);
    this.#tally = { events: new Float64Array(parts), weight: new Float64Array(parts) };
  }

  /**
   * The result is valid until the next call.
   * @param {Indices} nodes that the filters show, and whose extents do not overlap
   * @param {Extent} extent
   */
  tally(nodes, extent) {
    const { shape, hasCharged } = this.#tree;
    this.#tally.events.fill(0);
    this.#tally.weight.fill(0);
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      this.#addRange(node, extent === 'total' ? shape.end[node] : node + 1);
      if (extent === 'self' && hasCharged) this.#addCharged(node);
    }
    return this.#tally;
  }

  /** @param {number} node */
  #addCharged(node) {
    const { shape, frames } = this.#tree;
    for (const callee of this.#tree.addCallees(node, [])) {
      if (frames[shape.frame[callee]].isCharged) this.#addRange(callee, shape.end[callee]);
    }
  }

  /**
   * Adds the nodes from one up to, but not at, another.
   * @param {number} from
   * @param {number} to
   */
  #addRange(from, to) {
    const { part, events, weight } = this.#observations;
    const { events: eventSums, weight: weightSums } = this.#tally;
    for (let i = this.#first[from], end = this.#first[to]; i < end; i++) {
      eventSums[part[i]] += events[i];
      weightSums[part[i]] += weight[i];
    }
  }
}

/**
 * For each node, the one that its observations count for, or -1 if they do not count.
 * @param {Model} model
 * @param {CallTree} tree
 */
function rowsOfNodes({ omitsPreemption }, { shape, frames, host, kept }) {
  const omitted = markFrames(
    frames,
    ({ kind, name }) =>
      omitsPreemption && kind === 'state' && ['[preempted]', '[runnable]'].includes(name),
  );
  return host.map((row, node) => (kept?.[node] === 0 || omitted[shape.frame[row]] ? -1 : row));
}

/**
 * For each node, where its observations start. One more value marks the end.
 * @param {Run[]} runs
 * @param {Int32Array} rows
 */
function placeObservations(runs, rows) {
  const first = new Int32Array(rows.length + 1);
  for (const { node } of runs) {
    for (let i = 0; i < node.length; i++) if (rows[node[i]] >= 0) first[rows[node[i]] + 1]++;
  }
  for (let row = 0; row < rows.length; row++) first[row + 1] += first[row];
  return first;
}

/**
 * @param {Model} model
 * @param {Int32Array} rows
 * @param {Int32Array} first
 */
function gatherObservations({ runs, noise }, rows, first) {
  const count = first[rows.length];
  const part = new Int32Array(count);
  const events = new Float64Array(count);
  const weight = noise.hasSizes ? new Float64Array(count) : events;
  const places = first.slice();
  runs.forEach((run, r) => {
    for (let i = 0; i < run.node.length; i++) {
      if (rows[run.node[i]] < 0) continue;
      const place = places[rows[run.node[i]]]++;
      part[place] = hasReplicates(noise) ? r : r * runs[0].blocks + run.block[i];
      events[place] = eventsOf(run, i, noise.runs[r].period, noise.hasSizes);
      if (noise.hasSizes) weight[place] = run.weight[i];
    }
  });
  return { part, events, weight };
}
