// The functions that waits and allocations belong to. fgraph finds them, in src/profile/owners.c.

import { compareText } from './collections.js';

/** @import { Section } from './section.js' */
/** @import { CallTree } from './tree.js' */

/** @typedef {ReturnType<typeof readOwners>} Owners */

const MAX_WAIT_KINDS = 3;
const MIN_WAIT_PERCENT = 10;
const NEARLY_ALL_PERCENT = 95;

/**
 * For each node: the nodes of its owner and of its waker, or 0, and its kind of wait, or 0.
 * @param {Section} section
 * @param {number} size the number of nodes
 * @param {Element} source the `profile` element
 */
export function readOwners(section, size, source) {
  const kindNames = (source.getAttribute('wait-kinds') ?? '').split(',');
  const readAncestors = () =>
    new Int32Array(size).map((_, node) => {
      const distance = section.index(node + 1);
      return distance && node + 1 - distance;
    });
  return {
    owner: readAncestors(),
    waker: readAncestors(),
    kind: section.indices(size, kindNames.length),
    kindNames,
    isMemory: source.getAttribute('unit') === 'bytes',
  };
}

/**
 * The node whose function has the weight that ends at `node` as its self weight. An owner that is
 * hidden or folded away passes it on to the next.
 * @param {CallTree} tree
 * @param {number} node
 */
export function owningNode({ owners, shape, host }, node) {
  if (!owners || !(owners.isMemory || owners.kind[node])) return host[node];
  let owner = owners.owner[node];
  while (owner && host[owner] !== owner) owner = owners.owner[shape.parent[owner]];
  return owner || host[node];
}

/**
 * For each function, 1 if it is the program's and 0 if it is system code. Null if that is unknown.
 * @param {CallTree} tree
 */
export function markProgramFunctions({ owners, shape, frames }) {
  if (!owners) return null;
  const marks = new Uint8Array(frames.length);
  owners.owner.forEach((owner, node) => {
    if (owner === node) marks[frames[shape.frame[node]].functionId] = 1;
  });
  return marks;
}

/**
 * What some stacks waited for, as `fgraph top` words it, and who ended most of that.
 * @param {CallTree} tree
 * @param {Int32Array} nodes where the stacks end
 */
export function describeWaits({ owners, own, frames, shape, nativeShape }, nodes) {
  if (!owners) return { kinds: '', waker: '' };
  const byKind = owners.kindNames.map((name) => ({ name, weight: 0 }));
  /** @type {Map<string, number>} */
  const byWaker = new Map();
  let all = 0;
  for (const node of nodes) {
    const weight = own.weight.values[node];
    const waker = owners.waker[node];
    all += weight;
    byKind[owners.kind[node]].weight += weight;
    if (!waker || !weight) continue;
    const { name } = frames[shape.frame[waker] || nativeShape.frame[waker]];
    byWaker.set(name, (byWaker.get(name) ?? 0) + weight);
  }

  const kinds = byKind
    .slice(1)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_WAIT_KINDS)
    .map(({ name, weight }) => ({ name, percent: Math.round((100 * weight) / all) }))
    .filter(({ percent }) => percent >= MIN_WAIT_PERCENT)
    .map(({ name, percent }) => (percent < NEARLY_ALL_PERCENT ? `${name} ${percent}%` : name));
  const [most] = [...byWaker].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
  return { kinds: kinds.join(', '), waker: most?.[0] ?? '' };
}
