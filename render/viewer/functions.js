// Self and total weight by function, over all its callers.

import { isChargedToCaller } from './frames.js';
import { Memo } from './memo.js';
import { indicesWhere } from './numbers.js';

/** @import { Measure } from './comparison.js' */
/** @import { CallTree } from './tree.js' */

/** @typedef {ReturnType<typeof sumByFunction>} FunctionTotals */

/**
 * A function's id is its row in both the self and the total sums.
 * @param {CallTree} tree
 */
export function sumByFunction(tree) {
  const size = tree.frames.length;
  const sources = { self: sourcesOfSelf(tree), total: sourcesOfTotal(tree) };
  const self = tree.self.collect(sources.self.nodes, sources.self.functionOf, size);
  const total = tree.total.collect(sources.total.nodes, sources.total.functionOf, size);
  const memo = new Memo();

  return {
    self,
    total,
    ids: indicesWhere(size, (id) => total.hasWeight(id)),
    /**
     * The nodes whose self or total weights add up to a function's.
     * @param {number} id
     * @param {Measure} measure
     */
    nodesOf(id, measure) {
      const { first, sorted } = memo.get(measure, [], () => sortByFunction(sources[measure], size));
      return sorted.subarray(first[id], first[id + 1]);
    },
  };
}

/** @param {CallTree} tree */
function sourcesOfSelf(tree) {
  const { shape, frames, host } = tree;
  const functionOfFrame = Int32Array.from(frames, (frame) =>
    isChargedToCaller(frame) ? -1 : frame.functionId,
  );
  const functionOf = new Int32Array(shape.size);
  for (let node = 1; node < shape.size; node++) {
    const id = functionOfFrame[shape.frame[node]];
    if (host[node] === node) functionOf[node] = id < 0 ? functionOf[tree.caller(node)] : id;
  }
  return { nodes: indicesWhere(shape.size, (node) => tree.self.hasWeight(node)), functionOf };
}

/** @param {CallTree} tree */
function sourcesOfTotal({ shape, frames, host }) {
  const functionOfFrame = Int32Array.from(frames, (frame) => frame.functionId);
  const functionOf = new Int32Array(shape.size);
  for (let node = 0; node < shape.size; node++) {
    if (host[node] === node) functionOf[node] = functionOfFrame[shape.frame[node]];
  }

  // A call within a call of the same function is already part of the outer one's total.
  const coveredUntil = new Int32Array(frames.length);
  const nodes = indicesWhere(shape.size, (node) => {
    if (functionOf[node] === 0 || node < coveredUntil[functionOf[node]]) return false;
    coveredUntil[functionOf[node]] = shape.end[node];
    return true;
  });
  return { nodes, functionOf };
}

/**
 * A counting sort. `first` has where each function's nodes start, and then where the last ones end.
 * @param {{nodes: Int32Array, functionOf: Int32Array}} sources
 * @param {number} size the number of function ids
 */
function sortByFunction({ nodes, functionOf }, size) {
  const first = new Int32Array(size + 1);
  for (let i = 0; i < nodes.length; i++) first[functionOf[nodes[i]] + 1]++;
  for (let id = 0; id < size; id++) first[id + 1] += first[id];
  const places = first.slice();
  const sorted = new Int32Array(nodes.length);
  for (let i = 0; i < nodes.length; i++) sorted[places[functionOf[nodes[i]]]++] = nodes[i];
  return { first, sorted };
}
