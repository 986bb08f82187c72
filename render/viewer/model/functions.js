// Self and total weight by function, over all its callers.

import { isChargedToCaller } from './frames.js';
import { Memo } from './memo.js';
import { indicesWhere } from './numbers.js';
import { owningNode } from './owners.js';

/** @import { Measure } from './comparison.js' */
/** @import { CallTree } from './tree.js' */

/** @typedef {ReturnType<typeof sumByFunction>} FunctionTotals */

/**
 * A function's id is its row in both the self and the total sums.
 * @param {CallTree} tree
 */
export function sumByFunction(tree) {
  const size = tree.frames.length;
  const ending = sourcesOfEndings(tree, functionsOfSelf(tree));
  const sources = {
    ending,
    self: tree.host === tree.shape.nodes ? ending : sourcesOfSelf(tree, ending),
    total: sourcesOfTotal(tree),
  };
  const self = tree.own.collect(sources.ending.nodes, sources.ending.functionOf, size);
  const total = tree.total.collect(sources.total.nodes, sources.total.functionOf, size);
  const memo = new Memo();

  return {
    self,
    total,
    ids: indicesWhere(size, (id) => total.hasWeight(id)),
    /**
     * The nodes whose self or total weights add up to a function's. `ending` gives those of its
     * self weight as they were before any frame was hidden.
     * @param {number} id
     * @param {Measure | 'ending'} measure
     */
    nodesOf(id, measure) {
      const { first, sorted } = memo.get(measure, [], () => sortByFunction(sources[measure], size));
      return sorted.subarray(first[id], first[id + 1]);
    },
  };
}

/**
 * For each node that is shown, its function or else that of the caller that it is charged to.
 * @param {CallTree} tree
 */
function functionsOfSelf(tree) {
  const { shape, frames, host } = tree;
  const functionOfFrame = Int32Array.from(frames, (frame) =>
    isChargedToCaller(frame) ? -1 : frame.functionId,
  );
  const functionOf = new Int32Array(shape.size);
  for (let node = 1; node < shape.size; node++) {
    const id = functionOfFrame[shape.frame[node]];
    if (host[node] === node) functionOf[node] = id < 0 ? functionOf[tree.caller(node)] : id;
  }
  return functionOf;
}

/**
 * @param {CallTree} tree
 * @param {Int32Array} functionOf
 */
function sourcesOfEndings(tree, functionOf) {
  const { shape, own, kept } = tree;
  const nodes = indicesWhere(shape.size, (node) => own.hasWeight(node) && kept?.[node] !== 0);
  const ownerOf = new Int32Array(shape.size);
  for (const node of nodes) ownerOf[node] = functionOf[owningNode(tree, node)];
  return { nodes, functionOf: ownerOf };
}

/**
 * Where the endings are once frames are hidden. If those of several owners meet, the heaviest has them.
 * @param {CallTree} tree
 * @param {{nodes: Int32Array, functionOf: Int32Array}} endings
 */
function sourcesOfSelf({ shape, host, self, own }, endings) {
  const functionOf = new Int32Array(shape.size);
  const heaviest = new Float64Array(shape.size);
  for (const node of endings.nodes) {
    if (own.weight.values[node] < heaviest[host[node]]) continue;
    heaviest[host[node]] = own.weight.values[node];
    functionOf[host[node]] = endings.functionOf[node];
  }
  return { nodes: indicesWhere(shape.size, (node) => self.hasWeight(node)), functionOf };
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
