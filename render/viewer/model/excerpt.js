// The sections of a profile that has only some of this one's stacks. Frames and names that those
// stacks do not use are left out, since people share these files.

import { compareText, groupBy } from './collections.js';
import { inflateSections } from './profile.js';
import { sumSubtrees } from './tree.js';

/** @import { Sums } from './sums.js' */
/** @import { CallTree } from './tree.js' */

/**
 * A node of the excerpt. Filters may have merged several of the tree's into it.
 * @typedef {{frame: number, depth: number, members: number[]}} ExcerptNode
 */

/**
 * @param {Element} source the `profile` element
 * @param {CallTree} tree
 * @param {Sums} stacks for each node, the weight that ends there
 * @returns {Promise<Record<string, (number | bigint | Uint8Array)[] | null | undefined>>} by name
 */
export async function excerptSections(source, tree, stacks) {
  const { required } = await inflateSections(source);
  const nodes = mergeNodes(tree, stacks);
  const [nameSection, frameSection, colorSection] = ['names', 'frames', 'colors'].map(required);
  const names = Array.from({ length: nameSection.count() }, () =>
    nameSection.take(nameSection.number()),
  );
  const frames = Array.from({ length: frameSection.count() }, () => ({
    fields: [...frameSection.numbers(4)],
    color: colorSection.take(3),
  }));
  const hiddenName = names.push(new TextEncoder().encode('[hidden]')) - 1;
  frames.push({ fields: [hiddenName, 0, 0, 0], color: Uint8Array.of(190, 190, 190) });

  const usedFrames = renumber(nodes.map(({ frame }) => frame));
  const rows = usedFrames.old.map((frame) => frames[frame]);
  const usedNames = renumber([0, ...rows.flatMap(({ fields }) => fields.slice(0, 2))]);
  const [weights, samples, baseline, baselineSamples] = [
    stacks.weight,
    stacks.samples,
    stacks.baseline,
    stacks.baselineSamples,
  ].map((column) => column && nodes.map(({ members }) => column.sum(members)));
  return {
    names: [usedNames.old.length, ...usedNames.old.flatMap((id) => [names[id].length, names[id]])],
    frames: [
      rows.length,
      ...rows.flatMap(({ fields: [name, dso, ...rest] }) => [
        ...[name, dso].map(usedNames.idOf),
        ...rest,
      ]),
    ],
    colors: rows.map(({ color }) => color),
    shape: [nodes.length, ...nodes.map(({ depth }, i) => i && nodes[i - 1].depth + 1 - depth)],
    nodes: nodes.map(({ frame }) => usedFrames.idOf(frame)),
    weights,
    samples,
    'baseline-weights': baseline,
    'baseline-samples': baselineSamples,
    owners: baseline ? null : moveOwners(tree, nodes),
  };
}

/**
 * In preorder. The root has no weight in a file, so stacks whose frames are all hidden get a frame
 * that follows the tree's.
 * @param {CallTree} tree
 * @param {Sums} stacks
 */
function mergeNodes(tree, stacks) {
  const { frames, shape } = tree;
  const beneath = stacks.changed((values) => sumSubtrees(shape, values));
  /** @type {ExcerptNode[]} */
  const nodes = [];
  const pending = [{ frame: 0, depth: 0, members: [0] }];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    /** @type {number[]} */
    const callees = [];
    for (const member of node.members) tree.addCallees(member, callees);
    const wanted = callees.filter((callee) => beneath.hasWeight(callee));
    const groups = [...groupBy(wanted, (callee) => shape.frame[callee])];
    groups.sort(([a], [b]) => compareText(frames[b].name, frames[a].name));
    for (const [frame, members] of groups) pending.push({ frame, depth: node.depth + 1, members });
  }
  nodes[0].members = [];
  if (stacks.hasWeight(0)) nodes.push({ frame: frames.length, depth: 1, members: [0] });
  return nodes;
}

/**
 * Numbers the distinct ids in order of appearance.
 * @param {number[]} ids
 */
function renumber(ids) {
  const old = [...new Set(ids)];
  const numbers = new Map(old.map((id, i) => [id, i]));
  return { old, idOf: (/** @type {number} */ id) => numbers.get(id) ?? 0 };
}

/**
 * The section `owners` for the new nodes.
 * @param {CallTree} tree
 * @param {ExcerptNode[]} nodes
 */
function moveOwners(tree, nodes) {
  const { owners, host, own, shape } = tree;
  if (!owners) return null;
  const moved = new Int32Array(host.length);
  nodes.forEach(({ members }, id) => members.forEach((member) => member && (moved[member] = id)));
  const [owner, waker, kind] = [0, 1, 2].map(() => new Int32Array(nodes.length));
  host.forEach((shown, old) => {
    const id = moved[shown];
    if (!id || (shown !== old && !own.hasWeight(old))) return;
    /** @param {number} ancestor */
    const distance = (ancestor) => moved[ancestor] && id + 1 - moved[ancestor];
    // An owner that is hidden passes its waits on to the next.
    let above = owners.owner[old];
    while (host[above] !== above) above = owners.owner[shape.parent[above]];
    owner[id] = distance(above);
    waker[id] ||= distance(owners.waker[old]);
    kind[id] ||= owners.kind[old];
  });
  return [...owner, ...waker, ...kind];
}
