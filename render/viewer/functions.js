// Self and total weight by function, over all its callers.

import { indicesWhere } from './numbers.js';

/** @import { CallTree } from './tree.js' */

/** @typedef {ReturnType<typeof sumByFunction>} FunctionTotals */

/**
 * A function's id is its row in both the self and the total sums.
 * @param {CallTree} tree
 */
export function sumByFunction(tree) {
  const { shape, frames, host } = tree;
  const functionOfFrame = Int32Array.from(frames, (frame) => frame.functionId);
  const functionOf = new Int32Array(shape.size);
  for (let node = 0; node < shape.size; node++) {
    if (host[node] === node) functionOf[node] = functionOfFrame[shape.frame[node]];
  }

  // A call within a call of the same function is already part of the outer one's total.
  const coveredUntil = new Int32Array(frames.length);
  const outermost = indicesWhere(shape.size, (node) => {
    if (functionOf[node] === 0 || node < coveredUntil[functionOf[node]]) return false;
    coveredUntil[functionOf[node]] = shape.end[node];
    return true;
  });
  const leaves = indicesWhere(shape.size, (node) => tree.self.hasWeight(node));
  const total = tree.total.collect(outermost, functionOf, frames.length);

  // A wait's stack ends in its state, and its time belongs to the function that waited.
  for (const node of leaves) {
    if (frames[shape.frame[node]].kind === 'state')
      functionOf[node] = functionOf[tree.caller(node)];
  }
  const self = tree.self.collect(leaves, functionOf, frames.length);
  return { self, total, ids: indicesWhere(frames.length, (id) => total.hasWeight(id)) };
}
